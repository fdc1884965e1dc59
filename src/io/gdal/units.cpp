#include "io/gdal/units.hpp"

#include <cpl_vsi.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string_view>

#include "base/exact.hpp"
#include "io/codecs/geography.hpp"

namespace knoll::gdal {
namespace {

constexpr double survey_foot = 1200.0 / 3937;

/// Databases write the survey foot with more or fewer digits.
double exact_unit(double metres) { return std::fabs(metres - survey_foot) < 1e-9 ? survey_foot : metres; }

/// Keeps 20 bits, far fewer than those on which the maths libraries of two machines agree.
double rounded_length(double metres) {
  int exponent = 0;
  const double share = std::frexp(metres, &exponent);
  return std::ldexp(std::floor(std::ldexp(share, 20) + 0.5), exponent - 20);
}

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

/// All of the Earth's datums count as one, since they differ by less than a map's cells do from north to south.
Ellipsoid planet_of(const System& system) {
  const double equator = KNOLL_GDAL(OSRGetSemiMajor)(system.get(), nullptr);
  const double squash = KNOLL_GDAL(OSRGetSemiMinor)(system.get(), nullptr) / equator;
  if (std::fabs(equator / Ellipsoid{}.equator_radius - 1) < 0.002) return {};
  return {equator, 1 - squash * squash};
}

double degrees_in_unit(const System& system) {
  const double degrees = KNOLL_GDAL(OSRGetAngularUnits)(system.get(), nullptr) * 180 / pi;
  return std::fabs(degrees - 1) < 1e-6 ? 1 : degrees;
}

/// A netCDF file need not name a system, and says by the unit of an axis that it is in degrees.
bool has_longitudes(GDALDatasetH dataset) {
  for (const char* const* item = KNOLL_GDAL(GDALGetMetadata)(dataset, nullptr); item != nullptr && *item != nullptr;
       ++item) {
    const std::string text = lower_case(*item);
    if (text.find("#units=degrees_e") != std::string::npos || text.find("#units=degree_e") != std::string::npos)
      return true;
  }
  return false;
}

DVec2 cell_with(const Georeference& place, const DVec2& unit) {
  return {length(DVec3(place.across * unit, 0)), length(DVec3(place.down * unit, 0))};
}

DVec2 projected_cell(const Georeference& place, const System& system, const DVec2& middle) {
  const std::string_view code = or_empty(KNOLL_GDAL(OSRGetAuthorityCode)(system.get(), "PROJCS"));
  if (code == "3857" || code == "3395") return cell_with(place, DVec2(place.metres * mercator_scale(middle.y)));

  const DVec2 stated = cell_with(place, DVec2(place.metres));
  std::array points{middle - place.across * 0.5, middle + place.across * 0.5, middle - place.down * 0.5,
                    middle + place.down * 0.5};
  if (!transform(system, degrees_of(system), points)) return stated;
  const Ellipsoid planet = planet_of(system);
  // Chords in space, since longitudes jump at a pole and at 180 degrees.
  const auto in_space = [&](const DVec2& degrees) {
    const double sine = sin_degrees(degrees.y);
    const double normal = planet.equator_radius / std::sqrt(1 - planet.eccentricity_squared * sine * sine);
    const double ring = cos_degrees(degrees.y);
    return DVec3(ring * cos_degrees(degrees.x), ring * sin_degrees(degrees.x),
                 sine * (1 - planet.eccentricity_squared)) *
           normal;
  };
  if (std::ranges::any_of(points, [](const DVec2& point) { return std::isnan(point.x); })) return stated;
  const DVec2 measured(rounded_length(length(in_space(points[1]) - in_space(points[0]))),
                       rounded_length(length(in_space(points[3]) - in_space(points[2]))));
  // A survey's grid is made to be true to scale, and its users expect its own round numbers.
  const DVec2 error = measured / stated - 1.0;
  return std::max(std::fabs(error.x), std::fabs(error.y)) < 0.02 ? stated : measured;
}

}  // namespace

std::string text_of(OGRSpatialReferenceH system) {
  if (system == nullptr || KNOLL_GDAL(OSRIsLocal)(system) != 0) return {};
  const System flat(KNOLL_GDAL(OSRClone)(system));
  KNOLL_GDAL(OSRStripVertical)(flat.get());
  char* wkt = nullptr;
  constexpr std::array<const char*, 2> format{"FORMAT=WKT2_2018", nullptr};
  KNOLL_GDAL(OSRExportToWktEx)(flat.get(), &wkt, format.data());
  const std::string text(or_empty(wkt));
  KNOLL_GDAL(VSIFree)(wkt);
  return text;
}

void describe_system(Georeference& place) {
  const System system = system_of(place.system);
  if (!system) return;
  const bool is_geographic = KNOLL_GDAL(OSRIsGeographic)(system.get()) != 0;
  place.is_degrees = is_geographic && degrees_in_unit(system) == 1;
  place.metres = is_geographic ? 1 : exact_unit(KNOLL_GDAL(OSRGetLinearUnits)(system.get(), nullptr));
}

std::optional<Georeference> place_of(GDALDatasetH dataset) {
  std::array<double, 6> terms{};
  if (KNOLL_GDAL(GDALGetGeoTransform)(dataset, terms.data()) != CE_None) return std::nullopt;
  OGRSpatialReferenceH system = KNOLL_GDAL(GDALGetSpatialRef)(dataset);
  Georeference place{.system = system == nullptr && has_longitudes(dataset) ? "EPSG:4326" : text_of(system),
                     .across = {terms[1], terms[4]},
                     .down = {terms[2], terms[5]}};
  const DVec2 corner(terms[0], terms[3]);
  place.origin = corner + (place.across + place.down) * 0.5;
  const DVec2 pixel = place.to_pixel(corner);
  if (!std::isfinite(pixel.x + pixel.y)) return std::nullopt;
  describe_system(place);
  if (system == nullptr && place.system.empty()) {
    // Nobody surveys the ground every 2 cm within a few metres of the origin, or maps just 360 by 180 m around it.
    const double width = std::fabs(terms[1]) * KNOLL_GDAL(GDALGetRasterXSize)(dataset);
    const bool is_whole_globe = std::fabs(width - 360) < 1e-3 && corner.y == 90;
    place.is_degrees =
        is_whole_globe || (std::fabs(terms[1]) < 0.02 && std::fabs(corner.x) <= 360 && std::fabs(corner.y) <= 90.02);
  } else if (place.system.empty()) {
    place.metres = exact_unit(KNOLL_GDAL(OSRGetLinearUnits)(system, nullptr));
  }
  return place;
}

std::optional<DVec2> cell_of(const Georeference& place, const DVec2& pixels) {
  const DVec2 corner = place.origin - (place.across + place.down) * 0.5;
  const DVec2 middle = corner + (place.across * pixels.x + place.down * pixels.y) * 0.5;
  const System system = system_of(place.system);
  DVec2 cell = cell_with(place, DVec2(place.metres));
  if (system ? KNOLL_GDAL(OSRIsGeographic)(system.get()) != 0 : place.is_degrees) {
    const double unit = system ? degrees_in_unit(system) : 1;
    if (!(std::fabs(middle.y * unit) < 90)) return std::nullopt;
    cell = cell_with(place, metres_of_degrees(DVec2(unit), middle.y * unit, system ? planet_of(system) : Ellipsoid{}));
  } else if (system) {
    cell = projected_cell(place, system, middle);
  }
  const auto is_sane = [](double metres) { return metres > 1e-6 && metres < 1e7; };
  return is_sane(cell.x) && is_sane(cell.y) ? std::optional(cell) : std::nullopt;
}

std::optional<double> height_unit_of(GDALDatasetH dataset) {
  // Programs spell units in many ways: "ft", "Foot_US", "US survey foot", "meters".
  std::string name = lower_case(or_empty(KNOLL_GDAL(GDALGetRasterUnitType)(KNOLL_GDAL(GDALGetRasterBand)(dataset, 1))));
  std::erase_if(name, [](char letter) { return letter < 'a' || letter > 'z'; });
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (has("foot") || has("feet") || name.starts_with("ft") || name.ends_with("ft"))
    return has("us") || has("survey") ? survey_foot : 0.3048;
  struct Unit {
    const char* symbol;
    const char* start;
    double metres;
  };
  for (const Unit& unit : {Unit{"m", "met", 1}, Unit{"dm", "decimet", 0.1}, Unit{"cm", "centimet", 0.01},
                           Unit{"mm", "millimet", 0.001}, Unit{"km", "kilomet", 1000}, Unit{"fath", "fathom", 1.8288},
                           Unit{"yd", "yard", 0.9144}, Unit{"in", "inch", 0.0254}}) {
    if (name == unit.symbol || name.starts_with(unit.start)) return unit.metres;
  }
  OGRSpatialReferenceH system = KNOLL_GDAL(GDALGetSpatialRef)(dataset);
  if (system == nullptr || KNOLL_GDAL(OSRIsVertical)(system) == 0) return std::nullopt;
  return exact_unit(KNOLL_GDAL(OSRGetTargetLinearUnits)(system, "VERT_CS", nullptr));
}

bool holds_depths(GDALDatasetH dataset) {
  // A BAG's numbers grow upward, although its vertical system is often one of depths.
  if (or_empty(KNOLL_GDAL(GDALGetDriverShortName)(KNOLL_GDAL(GDALGetDatasetDriver)(dataset))) == "BAG") return false;
  GDALRasterBandH band = KNOLL_GDAL(GDALGetRasterBand)(dataset, 1);
  if (lower_case(or_empty(KNOLL_GDAL(GDALGetMetadataItem)(band, "positive", nullptr))) == "down") return true;
  OGRSpatialReferenceH system = KNOLL_GDAL(GDALGetSpatialRef)(dataset);
  OGRAxisOrientation direction = OAO_Up;
  if (system != nullptr && KNOLL_GDAL(OSRIsVertical)(system) != 0)
    KNOLL_GDAL(OSRGetAxis)(system, "VERT_CS", 0, &direction);
  return direction == OAO_Down;
}

System degrees_of(const System& system) {
  System degrees(KNOLL_GDAL(OSRCloneGeogCS)(system.get()));
  if (!degrees) return degrees;
  if (degrees_in_unit(degrees) != 1) KNOLL_GDAL(OSRSetAngularUnits)(degrees.get(), SRS_UA_DEGREE, pi / 180);
  KNOLL_GDAL(OSRSetAxisMappingStrategy)(degrees.get(), OAMS_TRADITIONAL_GIS_ORDER);
  return degrees;
}

bool transform(const System& from, const System& to, std::span<DVec2> points, const Pipeline& pipeline) {
  if (!from || !to) return false;
  const Faults unheard;
  OGRCoordinateTransformationOptionsH options = KNOLL_GDAL(OCTNewCoordinateTransformationOptions)();
  if (!pipeline.steps.empty()) KNOLL_GDAL(OCTCoordinateTransformationOptionsSetOperation)
  (options, pipeline.steps.c_str(), pipeline.is_reversed ? 1 : 0);
  OGRCoordinateTransformationH change = KNOLL_GDAL(OCTNewCoordinateTransformationEx)(from.get(), to.get(), options);
  KNOLL_GDAL(OCTDestroyCoordinateTransformationOptions)(options);
  if (change == nullptr) return false;
  const auto apply = KNOLL_GDAL(OCTTransform);
  for (DVec2& point : points) {
    if (apply(change, 1, &point.x, &point.y, nullptr) == 0 || !std::isfinite(point.x + point.y))
      point = DVec2(std::numeric_limits<double>::quiet_NaN());
  }
  KNOLL_GDAL(OCTDestroyCoordinateTransformation)(change);
  return true;
}

}  // namespace knoll::gdal
