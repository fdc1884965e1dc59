#include "field/raster.hpp"

namespace knoll {
namespace {

/// A box whose two end samples count in part, so that it can have any variance (Gwosdek and others 2011).
struct Box {
  explicit Box(double variance) : radius(floor_to_int(std::sqrt(12 * variance + 1) / 2 - 0.5)) {
    const auto r = static_cast<double>(radius);
    ends = (2 * r + 1) * (r * (r + 1) - 3 * variance) / (6 * (variance - (r + 1) * (r + 1)));
    scale = 1 / (2 * r + 1 + 2 * ends);
  }

  std::int64_t radius;
  double ends;
  double scale;
};

void blur_columns(const Grid<float>& from, const Box& box, Grid<float>& to) {
  const auto rows = static_cast<std::int64_t>(from.rows);
  const auto line = [&](std::int64_t row) {
    return &from.at(0, static_cast<std::size_t>(std::clamp<std::int64_t>(row, 0, rows - 1)));
  };
  std::vector<double> sums(from.width);
  for (std::int64_t row = -box.radius; row <= box.radius; ++row) {
    for (std::size_t x = 0; x < sums.size(); ++x) sums[x] += line(row)[x];
  }
  for (std::int64_t row = 0; row < rows; ++row) {
    const float* const before = line(row - box.radius - 1);
    const float* const first = line(row - box.radius);
    const float* const after = line(row + box.radius + 1);
    float* const out = &to.at(0, static_cast<std::size_t>(row));
    for (std::size_t x = 0; x < sums.size(); ++x) {
      out[x] = static_cast<float>((sums[x] + box.ends * (double{before[x]} + after[x])) * box.scale);
      sums[x] += double{after[x]} - first[x];
    }
  }
}

void transpose(const Grid<float>& from, Grid<float>& to) {
  to.width = from.rows;
  to.rows = from.width;
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < from.rows; first += strip) {
    for (std::size_t x = 0; x < from.width; ++x) {
      for (std::size_t y = first; y < std::min(first + strip, from.rows); ++y) to.at(y, x) = from.at(x, y);
    }
  }
}

}  // namespace

void blur(Grid<float>& map, double deviation) {
  if (deviation <= 0) return;
  deviation = std::min(deviation, 2.0 * static_cast<double>(std::max(map.width, map.rows)));
  const Box box(deviation * deviation / 3);
  Grid<float> other(map.width, map.rows);
  for (int axis = 0; axis < 2; ++axis) {
    other.width = map.width;
    other.rows = map.rows;
    blur_columns(map, box, other);
    blur_columns(other, box, map);
    blur_columns(map, box, other);
    transpose(other, map);
  }
}

Grid<float> noise_map(const Noise& noise, std::size_t width, std::size_t rows, double cell) {
  Grid<float> map(width, rows);
  std::vector<double> places(std::max(width, rows));
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = static_cast<double>(i) * cell;
  const std::span<const double> axis = places;
  Scratch scratch;
  constexpr std::size_t band = 64;
  for (std::size_t row = 0; row < rows; row += band) {
    const std::size_t count = std::min(band, rows - row);
    noise.sample({.is_grid = true, .axes = {axis.first(width), axis.subspan(row, count)}},
                 std::span(map.values).subspan(row * width, count * width), scratch);
  }
  return map;
}

}  // namespace knoll
