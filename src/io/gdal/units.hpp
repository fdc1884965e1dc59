#pragma once

// What a dataset's coordinates and numbers mean on the ground.

#include <optional>
#include <span>
#include <string>

#include "io/gdal/library.hpp"
#include "scene/raster.hpp"

namespace knoll::gdal {

/// Where the pixels lie as they are stored, which need not be north first.
std::optional<Georeference> place_of(GDALDatasetH dataset);

/// Fills in what follows from `place.system`.
void describe_system(Georeference& place);

/// Metres on the ground between the columns and between the rows, at the middle of a map of `pixels`.
std::optional<DVec2> cell_of(const Georeference& place, const DVec2& pixels);

/// Metres in the first band's unit, if the file names one.
std::optional<double> height_unit_of(GDALDatasetH dataset);

/// Whether the numbers grow downward.
bool holds_depths(GDALDatasetH dataset);

/// The steps between two systems, as PROJ writes them. Systems on one datum need none to be given.
struct Pipeline {
  std::string steps = {};
  bool is_reversed = false;
};

/// The same points in another system. Those that have no place there become NaN. Returns false if the systems have
/// nothing to do with each other, such as those of two planets.
bool transform(const System& from, const System& to, std::span<DVec2> points, const Pipeline& pipeline = {});

/// Longitude and latitude in degrees on the same datum.
System degrees_of(const System& system);

/// WKT, or nothing for a system that has no place on a planet.
std::string text_of(OGRSpatialReferenceH system);

}  // namespace knoll::gdal
