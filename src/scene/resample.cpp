#include "scene/resample.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "scene/void_markers.hpp"

namespace knoll {
namespace {

constexpr float no_height = std::numeric_limits<float>::quiet_NaN();

template <class Sample>
float height_in(const Grid<Sample>& grid, const Raster& raster, const DVec2& pixel) {
  const auto column = static_cast<std::size_t>(std::clamp(pixel.x, 0.0, static_cast<double>(grid.width - 1)));
  const auto row = static_cast<std::size_t>(std::clamp(pixel.y, 0.0, static_cast<double>(grid.rows - 1)));
  const auto height = static_cast<float>(grid.at(column, row));
  const bool is_void = height == raster.nodata || (std::is_same_v<Sample, std::int16_t> && height == -32768) ||
                       std::fabs(height) > limits::field_value ||
                       (raster.has_alpha && grid.at(column, row, grid.channels - 1) == 0);
  return is_void ? no_height : height;
}

template <class Sample>
float height_between(const Grid<Sample>& grid, const Raster& raster, const DVec2& place) {
  const DVec2 first(std::floor(place.x), std::floor(place.y));
  const auto at = [&](double right, double below) { return height_in(grid, raster, first + DVec2(right, below)); };
  if (first == place) return at(0, 0);
  const Vec2 share(place - first);
  const float blended = mix(mix(at(0, 0), at(1, 0), share.x), mix(at(0, 1), at(1, 1), share.x), share.y);
  return std::isnan(blended) ? at(share.x < 0.5F ? 0 : 1, share.y < 0.5F ? 0 : 1) : blended;
}

}  // namespace

Raster blank_like(const Raster& like, std::size_t width, std::size_t rows) {
  Raster blank{
      .bits = 32, .is_metres = like.is_metres, .cell = like.cell, .place = like.place, .height_unit = like.height_unit};
  if (like.is_metres) {
    blank.samples = Grid<float>(width, rows, 1, no_height);
    return blank;
  }
  blank.bits = like.bits;
  blank.nodata = like.nodata;
  blank.has_alpha = like.has_alpha;
  std::visit(
      [&]<class Sample>(const Grid<Sample>& grid) {
        blank.samples = Grid<Sample>(width, rows, grid.channels, static_cast<Sample>(like.nodata.value_or(0)));
      },
      like.samples);
  return blank;
}

bool can_hold(const Raster& blank, const Raster& raster) {
  if (blank.is_metres || raster.is_metres) return blank.is_metres && raster.is_metres;
  return blank.samples.index() == raster.samples.index() && blank.channels() == raster.channels() &&
         blank.bits == raster.bits;
}

void copy_sample(const Raster& from, const DVec2& place, Raster& onto, std::size_t column, std::size_t row) {
  std::visit(
      [&]<class Sample>(const Grid<Sample>& grid) {
        const DVec2 end(grid.width, grid.rows);
        const DVec2 nearest = place + 0.5;
        const bool is_inside = nearest.x >= 0 && nearest.y >= 0 && nearest.x < end.x && nearest.y < end.y;
        if (!is_inside) return;
        if (!onto.is_metres) {
          std::copy_n(&grid.at(static_cast<std::size_t>(nearest.x), static_cast<std::size_t>(nearest.y)), grid.channels,
                      &std::get<Grid<Sample>>(onto.samples).at(column, row));
        } else if (const float height = height_between(grid, from, place); !std::isnan(height)) {
          std::get<Grid<float>>(onto.samples).at(column, row) = height;
        }
      },
      from.samples);
}

Raster as_plain_heights(const Raster& raster) {
  KNOLL_ASSERT(raster.is_metres);
  Raster heights = blank_like(raster, raster.width(), raster.rows());
  for (std::size_t row = 0; row < raster.rows(); ++row) {
    for (std::size_t column = 0; column < raster.width(); ++column)
      copy_sample(raster, DVec2(column, row), heights, column, row);
  }
  void_markers(std::get<Grid<float>>(heights.samples));
  return heights;
}

}  // namespace knoll
