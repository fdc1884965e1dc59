#pragma once

#include <optional>

#include "io/gdal/units.hpp"

namespace knoll::gdal {

/// The best way to bring a map of `pixels` at `place` from one system into another without a shift grid. Left to
/// itself PROJ would use whichever grids a machine has installed, and the world would differ between machines. There is
/// none if the systems have nothing to do with each other.
std::optional<Pipeline> pipeline_without_grids(const System& from, const System& to, const Georeference& place,
                                               const DVec2& pixels);

}  // namespace knoll::gdal
