#include "io/gdal/reprojection.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "base/exact.hpp"
#include "io/gdal/datum_shift.hpp"
#include "io/gdal/units.hpp"
#include "scene/resample.hpp"

namespace knoll {
namespace {

// PROJ's last bits differ between machines. So it places only a lattice of points, which are rounded to a share of a
// pixel, and exact arithmetic does the rest.
constexpr std::size_t lattice_step = 16;
constexpr double shares_of_a_pixel = 256;

DVec2 snapped(const DVec2& point, double step) {
  return DVec2(std::floor(point.x / step + 0.5), std::floor(point.y / step + 0.5)) * step;
}

/// A grid of `pixels` in the system `to` that holds all of the map at `place`.
std::optional<Georeference> grid_around(const Georeference& place, const DVec2& pixels, const gdal::System& from,
                                        const gdal::System& to, const gdal::Pipeline& pipeline) {
  Grid<DVec2> points(33, 33);
  for (std::size_t i = 0; i < points.values.size(); ++i) {
    const std::size_t row = i / points.width;
    points.values[i] = place.to_map(DVec2(i % points.width, row) / 32.0 * pixels - 0.5);
  }
  if (!gdal::transform(from, to, points.values, pipeline)) return std::nullopt;
  const bool is_angles = KNOLL_GDAL(OSRIsGeographic)(to.get()) != 0;
  const double middle = points.at(16, 16).x;
  DVec2 low(1e300);
  DVec2 high(-1e300);
  for (DVec2 point : points.values) {
    if (std::isnan(point.x)) continue;
    // A map may straddle longitude 180.
    if (is_angles && std::fabs(point.x - middle) > 180.001) point.x += point.x < middle ? 360 : -360;
    low = DVec2(std::min(low.x, point.x), std::min(low.y, point.y));
    high = DVec2(std::max(high.x, point.x), std::max(high.y, point.y));
  }
  if (low.x >= high.x || low.y >= high.y) return std::nullopt;
  const double step = std::ldexp(1 / shares_of_a_pixel, std::ilogb((high.x - low.x) / pixels.x));
  low = snapped(low, step);
  high = snapped(high, step);
  const DVec2 cell = (high - low) / pixels;
  return Georeference{.origin = {low.x + cell.x / 2, high.y - cell.y / 2}, .across = {cell.x, 0}, .down = {0, -cell.y}};
}

}  // namespace

Result<Raster> reprojected(Raster raster, const std::string& system) {
  if (!raster.place || raster.place->system.empty() || system.empty()) return raster;
  if (const Status loaded = gdal::load(); !loaded) return failure(loaded);
  const gdal::Faults unheard;
  const gdal::System from = gdal::system_of(raster.place->system);
  const gdal::System to = from && system == own_degrees ? gdal::degrees_of(from) : gdal::system_of(system);
  const auto unrelated = [] {
    return failure("its coordinates cannot be converted to those of the world", "give it a 'position' or a 'size'");
  };
  if (!from || !to) return unrelated();
  constexpr std::array<const char*, 3> likeness{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                                "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", nullptr};
  if (KNOLL_GDAL(OSRIsSameEx)(from.get(), to.get(), likeness.data()) != 0) return raster;

  const DVec2 pixels(raster.width(), raster.rows());
  const std::optional<gdal::Pipeline> pipeline =
      system == own_degrees ? gdal::Pipeline{} : gdal::pipeline_without_grids(from, to, *raster.place, pixels);
  if (!pipeline) return unrelated();
  std::optional<Georeference> place = grid_around(*raster.place, pixels, from, to, *pipeline);
  if (!place) return unrelated();
  place->system = gdal::text_of(to.get());
  gdal::describe_system(*place);

  Grid<DVec2> lattice(raster.width() / lattice_step + 2, raster.rows() / lattice_step + 2);
  for (std::size_t row = 0; row < lattice.rows; ++row) {
    for (std::size_t column = 0; column < lattice.width; ++column) {
      // The last points lie on the last pixels, since beyond them there may be no planet.
      lattice.at(column, row) = place->to_map(
          DVec2(std::min(column * lattice_step, raster.width() - 1), std::min(row * lattice_step, raster.rows() - 1)));
    }
  }
  if (!gdal::transform(to, from, lattice.values, {pipeline->steps, true})) return unrelated();
  const double middle = raster.place->to_map(pixels / 2.0).x;
  for (DVec2& point : lattice.values) {
    if (raster.place->is_degrees) point.x -= 360 * std::floor((point.x - middle) / 360 + 0.5);
    point = snapped(raster.place->to_pixel(point), 1 / shares_of_a_pixel);
  }

  const auto share = [](std::size_t pixel, std::size_t count) {
    const std::size_t past = pixel % lattice_step;
    return past == 0
               ? 0
               : static_cast<double>(past) / static_cast<double>(std::min(lattice_step, count - 1 - (pixel - past)));
  };
  if (raster.is_metres) raster = as_plain_heights(raster);
  Raster result = blank_like(raster, raster.width(), raster.rows());
  for (std::size_t row = 0; row < raster.rows(); ++row) {
    for (std::size_t column = 0; column < raster.width(); ++column) {
      const auto along = [&](std::size_t line) {
        return mix(lattice.at(column / lattice_step, line), lattice.at(column / lattice_step + 1, line),
                   share(column, raster.width()));
      };
      copy_sample(raster, mix(along(row / lattice_step), along(row / lattice_step + 1), share(row, raster.rows())),
                  result, column, row);
    }
  }
  result.cell = gdal::cell_of(*place, pixels);
  result.place = std::move(place);
  return result;
}

}  // namespace knoll
