// The domain of flat worlds. Y is up.

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll {
namespace {

/// `coordinate(axis, index)` gives the place of a column (axis 0) or a row.
template <class Coordinate>
Sheet grid_sheet(std::size_t width, std::size_t rows, double spacing, Coordinate coordinate) {
  return {width, rows, spacing, [coordinate](const Window& window, Scratch& scratch) {
            OwnedPositions grid{{.dimensions = 2, .is_grid = true}};
            for (std::size_t axis = 0; axis < 2; ++axis) {
              std::int64_t index = axis == 0 ? window.column : window.row;
              for (double& place : grid.allocate(axis, axis == 0 ? window.width : window.rows, scratch)) {
                place = coordinate(axis, index++);
              }
            }
            return grid;
          }};
}

/// Row by row, both corners included.
std::vector<ChunkKey> keys_between(const ChunkKey& first, const ChunkKey& last) {
  std::vector<ChunkKey> keys;
  for (std::int64_t z = first.z; z <= last.z; ++z) {
    for (std::int64_t x = first.x; x <= last.x; ++x) keys.push_back({x, 0, z, first.level});
  }
  return keys;
}

class Plane : public HeightDomain {
 public:
  Plane(double spacing, Scale scale) : HeightDomain(scale), spacing_(spacing) {}

  [[nodiscard]] Space space() const override { return {.dimensions = 2}; }
  [[nodiscard]] double curvature() const override { return 0; }
  [[nodiscard]] double spacing(int level) const override { return std::ldexp(scale().to_game(spacing_), level); }
  [[nodiscard]] DVec3 home() const override { return {0, 0, 0}; }
  [[nodiscard]] Compass compass(const DVec3& /*point*/) const override { return {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}; }
  [[nodiscard]] double altitude(const DVec3& point) const override { return point.y; }

  [[nodiscard]] ChunkKey key_at(const DVec3& point, int level) const override {
    const double side = spacing(level) * chunk_cells;
    return {floor_to_int(point.x / side), 0, floor_to_int(point.z / side), level};
  }

  [[nodiscard]] Layout layout() const override { return {.cell = spacing_}; }
  [[nodiscard]] DVec3 foot(const ChartPoint& point) const override {
    return {point.u * spacing_, 0, point.v * spacing_};
  }
  [[nodiscard]] ChartPoint place_of(const DVec3& point) const override {
    return {0, point.x / spacing_, point.z / spacing_};
  }
  void places_of(std::span<const DVec3> points, std::span<ChartPoint> places) const override {
    std::ranges::transform(points, places.begin(), [cell = spacing_](const DVec3& point) {
      const DVec2 place = DVec2(point.x, point.z) / cell;
      return ChartPoint{0, place.x, place.y};
    });
  }
  [[nodiscard]] double cell_area(const ChartPoint& /*point*/) const override { return 1; }

  void locate(const PlaceList& places) const override {
    const auto to_metres = [cell = spacing_](double cells) { return cells * cell; };
    std::ranges::transform(places.u, places.feet[0].begin(), to_metres);
    std::ranges::fill(places.feet[1], 0.0);
    std::ranges::transform(places.v, places.feet[2].begin(), to_metres);
    std::ranges::fill(places.cell_areas, 1.0);
  }

  [[nodiscard]] double cells_spanned(double distance) const override { return distance / spacing_; }
  [[nodiscard]] std::vector<ChartRect> around(const ChartRect& rect, double distance) const override {
    return {rect.grown(cells_spanned(distance))};
  }

  [[nodiscard]] int root_level(double distance) const override {
    int level = 0;
    while (spacing(level) * chunk_cells < distance) ++level;
    return level;
  }

  [[nodiscard]] std::vector<ChunkKey> cover(const DVec3& point, double distance, int level) const override {
    return keys_between(key_at(point - distance, level), key_at(point + distance, level));
  }

  [[nodiscard]] std::vector<ChunkKey> sample_chunks() const override {
    const std::int64_t far = floor_to_int(0.9 * limits::coordinate / (spacing_ * chunk_cells));
    return {{0, 0, 0, 0},  {-1, 0, -1, 0}, {5, 0, -9, 0},  {-3, 0, 2, 1},        {0, 0, -1, 3},
            {-1, 0, 0, 5}, {0, 0, 0, 7},   {-1, 0, -1, 9}, {far, 0, -far / 3, 0}};
  }

  [[nodiscard]] Sheet sheet(const ChunkKey& key, std::int64_t cells) const override {
    KNOLL_ASSERT(cells > 0 && chunk_cells % cells == 0);
    // Positions are computed from whole numbers of finest cells, so chunks that share a vertex get identical bits.
    const std::int64_t stride = (chunk_cells / cells) << key.level;
    const auto side = static_cast<std::size_t>(cells + 1);
    return grid_sheet(side, side, spacing(0) * static_cast<double>(stride),
                      [key, cells, stride, finest = spacing_](std::size_t axis, std::int64_t index) {
                        return static_cast<double>(((axis == 0 ? key.x : key.z) * cells + index) * stride) * finest;
                      });
  }

  [[nodiscard]] Result<Atlas> atlas(std::optional<Area> wanted, std::optional<std::size_t> resolution) const override {
    const double half = 512 * spacing(0);
    const Area area = wanted.value_or(Area{{-half, half}, {-half, half}});
    if (std::max({-area.across.low, area.across.high, -area.down.low, area.down.high}) > coordinate_limit()) {
      return failure(fmt::format("the area reaches beyond the limit of {:g} m from the origin", coordinate_limit()));
    }
    const auto samples = fit_samples(area.across.width(), area.down.width(), spacing(0), resolution);
    if (!samples) return failure(samples);
    return atlas_of(area, *samples);
  }

  [[nodiscard]] DVec3 foot_under(const DVec3& place) const override { return {place.x, 0, place.z}; }

  [[nodiscard]] Sheet map_sheet(const Area& area, std::size_t width, std::size_t rows) const override {
    const std::array ranges{area.across, area.down};
    const std::array last{static_cast<double>(width - 1), static_cast<double>(rows - 1)};
    const std::array steps{area.across.width() / last[0], area.down.width() / last[1]};
    return grid_sheet(width, rows, steps[0], [=, scale = scale()](std::size_t axis, std::int64_t index) {
      const auto line = static_cast<double>(index);
      return scale.to_recipe(line == last[axis] ? ranges[axis].high : ranges[axis].low + line * steps[axis]);
    });
  }

  void lift(const Positions& positions, std::span<const float> heights, std::span<DVec3> points,
            std::span<Vec3> ups) const override {
    KNOLL_ASSERT(heights.size() == points.size() && ups.size() == points.size());
    const Scale units = scale();
    const std::size_t width = positions.is_grid ? positions.axes[0].size() : 1;
    for (std::size_t row = 0; row < positions.axes[1].size(); ++row) {
      for (std::size_t column = 0; column < width; ++column) {
        const std::size_t i = row * width + column;
        points[i] = units.to_game(
            DVec3(positions.axes[0][positions.is_grid ? column : row], heights[i], positions.axes[1][row]));
      }
    }
    std::ranges::fill(ups, Vec3(0, 1, 0));
  }

 protected:
  [[nodiscard]] Atlas atlas_of(const Area& area, const std::array<std::size_t, 2>& samples) const {
    const Sheet map = map_sheet(area, samples[0], samples[1]);
    const auto cells = [&](const Range& metres) { return Range{metres.low / spacing(0), metres.high / spacing(0)}; };
    return Atlas{
        area, {area.across.low, 0, area.down.low}, map, {map}, boxes_of({{0, cells(area.across), cells(area.down)}}),
        {}};
  }

 private:
  double spacing_;
};

class BoundedPlane final : public Plane {
 public:
  BoundedPlane(double spacing, Scale scale, std::array<std::int64_t, 2> cells, std::optional<std::size_t> rows)
      : Plane(spacing, scale), cells_(cells), rows_(rows) {
    while (chunks_along(0, top_level_) > 1 || chunks_along(1, top_level_) > 1) ++top_level_;
  }

  [[nodiscard]] Space space() const override {
    return {.dimensions = 2, .size = DVec2(cells_[0], cells_[1]) * layout().cell};
  }
  [[nodiscard]] DVec3 home() const override { return DVec3(cells_[0], 0, cells_[1]) * (spacing(0) / 2); }

  [[nodiscard]] bool has(const ChunkKey& key) const override {
    return key.level >= 0 && key.level <= top_level_ && key.y == 0 && key.x >= 0 && key.z >= 0 &&
           key.x < chunks_along(0, key.level) && key.z < chunks_along(1, key.level);
  }

  [[nodiscard]] int root_level(double distance) const override {
    return std::min(Plane::root_level(distance), top_level_);
  }

  [[nodiscard]] std::vector<ChunkKey> cover(const DVec3& point, double distance, int level) const override {
    const ChunkKey first = key_at(point - distance, level);
    const ChunkKey last = key_at(point + distance, level);
    return keys_between(
        {std::max<std::int64_t>(first.x, 0), 0, std::max<std::int64_t>(first.z, 0), level},
        {std::min(last.x, chunks_along(0, level) - 1), 0, std::min(last.z, chunks_along(1, level) - 1), level});
  }

  [[nodiscard]] std::vector<ChunkKey> sample_chunks() const override {
    std::vector<ChunkKey> keys = cover(home(), length(home()), std::max(top_level_ - 1, 0));
    for (const DVec2& share : {DVec2(0), DVec2(0.3, 0.35), DVec2(0.7, 0.2), DVec2(0.4, 0.8), DVec2(0.9999), DVec2(0.5)})
      keys.push_back(key_at(2.0 * home() * DVec3(share.x, 0, share.y), 0));
    return keys;
  }

  [[nodiscard]] Result<Atlas> atlas(std::optional<Area> wanted, std::optional<std::size_t> resolution) const override {
    const DVec3 end = 2.0 * home();
    const Area area = wanted.value_or(Area{{0, end.x}, {0, end.z}});
    if (!wanted && !resolution && rows_) return atlas_of(area, {static_cast<std::size_t>(cells_[0]) + 1, *rows_});
    // The hint below prints a rounded size, and a user who copies that size must not be refused.
    constexpr double slack = 1 + 1e-11;
    if (area.across.low < 0 || area.down.low < 0 || area.across.high > slack * end.x || area.down.high > slack * end.z)
      return failure("the area reaches beyond the edge of the map",
                     fmt::format("the whole map is 0,0,{:.12g},{:.12g}", end.x, end.z));
    return Plane::atlas(area, resolution);
  }

 private:
  [[nodiscard]] std::int64_t chunks_along(std::size_t axis, int level) const {
    return ((cells_[axis] - 1) / chunk_cells >> level) + 1;
  }

  std::array<std::int64_t, 2> cells_;
  std::optional<std::size_t> rows_;
  int top_level_ = 0;  ///< The level at which one chunk holds the whole map.
};

}  // namespace

std::unique_ptr<HeightDomain> make_bounded_plane(double spacing, Scale scale, std::array<std::int64_t, 2> cells,
                                                 std::optional<std::size_t> rows) {
  return std::make_unique<BoundedPlane>(spacing, scale, cells, rows);
}

std::unique_ptr<HeightDomain> make_plane(double spacing, Scale scale) {
  return std::make_unique<Plane>(spacing, scale);
}

}  // namespace knoll
