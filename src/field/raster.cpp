#include "field/raster.hpp"

#include <functional>
#include <utility>

#include "base/assert.hpp"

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
  KNOLL_ASSERT(to.width == from.width && to.rows == from.rows);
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
  KNOLL_ASSERT(to.values.size() == from.values.size());
  to.width = from.rows;
  to.rows = from.width;
  constexpr std::size_t strip = 16;
  for (std::size_t first = 0; first < from.rows; first += strip) {
    for (std::size_t x = 0; x < from.width; ++x) {
      for (std::size_t y = first; y < std::min(first + strip, from.rows); ++y) to.at(y, x) = from.at(x, y);
    }
  }
}

/// Catmull-Rom interpolation along one axis. `index` is the sample at or before the place, and `share` is the fraction
/// of the way to the next.
struct CubicAxis {
  CubicAxis(double place, std::size_t count) : last(static_cast<std::int64_t>(count) - 1) {
    place = std::clamp(place, 0.0, static_cast<double>(last));
    // A sample's own position may have been rounded on its way to metres and back.
    index = static_cast<std::int64_t>(place + 1e-7);
    const double beyond = place - static_cast<double>(index);
    share = beyond > 1e-7 ? static_cast<float>(beyond) : 0;
  }

  template <class At>
  [[nodiscard]] float blend(const At& at) const {
    const float from = at(static_cast<std::size_t>(index));
    if (share == 0) return from;
    const auto rise_to = [&](std::int64_t other) { return at(static_cast<std::size_t>(other)) - from; };
    const float next = rise_to(index + 1);
    const float before = index > 0 ? rise_to(index - 1) : -next;
    const float after = index + 1 < last ? rise_to(index + 2) : 2 * next;
    return curve(from, before, next, after);
  }

  /// Whether `blend` takes four samples, and so gives what `through` gives for those.
  [[nodiscard]] bool is_between_four() const { return share != 0 && index > 0 && index + 1 < last; }
  [[nodiscard]] float through(float before, float from, float next, float after) const {
    return curve(from, before - from, next - from, after - from);
  }

  /// The last three are rises from `from`.
  [[nodiscard]] float curve(float from, float before, float next, float after) const {
    return from + 0.5F * share *
                      (next - before + share * (2 * before + 4 * next - after + share * (after - before - 3 * next)));
  }

  std::int64_t last;
  std::int64_t index;
  float share;
};

/// One axis of `bilinear`.
struct LinearAxis {
  LinearAxis(double place, std::size_t count) {
    place = std::clamp(place, 0.0, static_cast<double>(count - 1));
    index = static_cast<std::uint32_t>(static_cast<int>(place));
    next = std::min(index + 1, static_cast<std::uint32_t>(count - 1));
    share = static_cast<float>(place - index);
  }

  std::uint32_t index;
  std::uint32_t next;
  float share;
};

/// What the rows of a grid share.
template <class Axis>
std::vector<Axis> columns_of(const Positions& grid, double cell, std::size_t map_width) {
  std::vector<Axis> columns;
  columns.reserve(grid.axes[0].size());
  for (const double place : grid.axes[0]) columns.emplace_back(place / cell, map_width);
  return columns;
}

/// A map's rows, sampled at a grid's columns. Any `Count` consecutive rows are kept together.
template <std::size_t Count>
class MapLines {
 public:
  using Sample = std::function<void(std::size_t row, float* line)>;
  MapLines(std::size_t width, Sample sample) : width_(width), values_(Count * width), sample_(std::move(sample)) {
    held_.fill(SIZE_MAX);
  }

  const float* at(std::size_t row) {
    float* const own = values_.data() + row % Count * width_;
    if (std::exchange(held_[row % Count], row) != row) sample_(row, own);
    return own;
  }

 private:
  std::size_t width_;
  std::vector<float> values_;
  Sample sample_;
  std::array<std::size_t, Count> held_{};
};

}  // namespace

template <class T>
void sample_linear(const Grid<T>& map, double cell, const Positions& positions, float factor, std::span<float> out) {
  if (map.empty() || out.empty()) {
    std::ranges::fill(out, 0.0F);
    return;
  }
  if (!positions.is_grid) {
    for_each_place(positions, cell,
                   [&](std::size_t i, double column, double row) { out[i] = bilinear(map, column, row) * factor; });
    return;
  }
  const std::vector<LinearAxis> columns = columns_of<LinearAxis>(positions, cell, map.width);
  const std::size_t width = columns.size();
  MapLines<2> lines(width, [&](std::size_t row, float* own) {
    const T* const values = &map.at(0, row);
    std::ranges::transform(columns, own, [&](const LinearAxis& at) {
      return mix(static_cast<float>(values[at.index]), static_cast<float>(values[at.next]), at.share);
    });
  });
  for (std::size_t row = 0; row < positions.axes[1].size(); ++row) {
    const LinearAxis down(positions.axes[1][row] / cell, map.rows);
    const float* const upper = lines.at(down.index);
    const float* const lower = lines.at(down.next);
    for (std::size_t i = 0; i < width; ++i) out[row * width + i] = mix(upper[i], lower[i], down.share) * factor;
  }
}

template void sample_linear(const Grid<float>&, double, const Positions&, float, std::span<float>);
template void sample_linear(const Grid<std::uint8_t>&, double, const Positions&, float, std::span<float>);

void sample_cubic(const Grid<float>& map, double cell, const Positions& positions, std::span<float> out) {
  KNOLL_ASSERT(!map.empty());
  KNOLL_ASSERT(out.size() == positions.size());
  if (!positions.is_grid) {
    for_each_place(positions, cell, [&](std::size_t i, double column, double row) {
      const CubicAxis across(column, map.width);
      const CubicAxis down(row, map.rows);
      if (across.is_between_four() && down.is_between_four()) {
        const float* const first =
            &map.at(static_cast<std::size_t>(across.index) - 1, static_cast<std::size_t>(down.index) - 1);
        std::array<float, 4> lines{};
        for (std::size_t y = 0; y < 4; ++y) {
          const float* const line = first + y * map.width;
          lines[y] = across.through(line[0], line[1], line[2], line[3]);
        }
        out[i] = down.through(lines[0], lines[1], lines[2], lines[3]);
        return;
      }
      out[i] = down.blend([&](std::size_t y) { return across.blend([&](std::size_t x) { return map.at(x, y); }); });
    });
    return;
  }
  const std::vector<CubicAxis> columns = columns_of<CubicAxis>(positions, cell, map.width);
  const std::size_t width = columns.size();
  MapLines<4> lines(width, [&](std::size_t row, float* own) {
    const float* const values = &map.at(0, row);
    std::ranges::transform(columns, own,
                           [&](const CubicAxis& at) { return at.blend([&](std::size_t x) { return values[x]; }); });
  });
  for (std::size_t row = 0; row < positions.axes[1].size(); ++row) {
    const CubicAxis down(positions.axes[1][row] / cell, map.rows);
    const auto index = static_cast<std::size_t>(down.index);
    float* const own = out.data() + row * width;
    if (!down.is_between_four()) {
      for (std::size_t i = 0; i < width; ++i) own[i] = down.blend([&](std::size_t y) { return lines.at(y)[i]; });
      continue;
    }
    const std::array<const float*, 4> near{lines.at(index - 1), lines.at(index), lines.at(index + 1),
                                           lines.at(index + 2)};
    for (std::size_t i = 0; i < width; ++i) own[i] = down.through(near[0][i], near[1][i], near[2][i], near[3][i]);
  }
}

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
