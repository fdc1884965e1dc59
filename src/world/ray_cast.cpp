// Follows a ray over the cells of the finest mesh, a few dozen at a time.

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "world/bounds.hpp"
#include "world/volume_queries.hpp"

namespace knoll {
namespace {

constexpr std::size_t trusting_steps = 8192;  ///< Each of half a cell.
constexpr double longest_ray = 1 << 22;       ///< In cells that are tested.

class RayWalk {
 public:
  RayWalk(const World& world, const DVec3& origin, const DVec3& direction)
      : domain_(world.domain()), origin_(origin), direction_(direction), scale_(world.settings().world_scale) {
    const Range heights = world.height_range();
    const double margin = heights.width() + 64 * domain_.spacing(0);
    band_ = {heights.low - margin, heights.high + margin};
  }

  [[nodiscard]] double distance() const { return distance_; }
  [[nodiscard]] std::size_t steps() const { return steps_; }

  /// Moves on by up to `count` steps, and lists a place in each cell that it passed over.
  std::vector<ChartPoint> advance(std::size_t count, double end) {
    std::vector<ChartPoint> cells;
    for (std::size_t i = 0; i < count && distance_ < end; ++i, ++steps_) {
      const double altitude = domain_.altitude(point());
      const double outside = std::max(altitude - band_.high, band_.low - altitude);
      if (steps_ >= trusting_steps && outside > stride()) {
        distance_ += outside;
        continue;
      }
      const ChartPoint from = domain_.place_of(point() / scale_);
      distance_ = std::min(distance_ + stride(), end);
      const ChartPoint to = domain_.place_of(point() / scale_);
      if (from.face == to.face) {
        add_cells(from, to, 1e-3, cells);
      } else {
        for (const ChartPoint& place : {from, to}) add_cells(place, place, 1, cells);
      }
    }
    return cells;
  }

 private:
  [[nodiscard]] DVec3 point() const { return origin_ + direction_ * distance_; }

  /// The distance that carries the ray at most half a cell across the ground.
  [[nodiscard]] double stride() const {
    const double sideways = std::max(length(cross(direction_, domain_.compass(point()).up)), 1e-12);
    const double half_cell = domain_.spacing(0) * domain_.layout().narrowest / 2;
    if (domain_.curvature() == 0) return half_cell / sideways;
    const double from_centre = std::max(length(point()), (1 - Ground::deepest) / 2 / domain_.curvature());
    return from_centre * std::min(half_cell * domain_.curvature() / sideways, 0.1);
  }

  void add_cells(const ChartPoint& from, const ChartPoint& to, double margin, std::vector<ChartPoint>& cells) const {
    const double face = domain_.layout().face_cells;
    const auto index = [&](double at) { return floor_to_int(face > 0 ? std::clamp(at, 0.0, face - 1) : at); };
    for (auto v = index(std::min(from.v, to.v) - margin); v <= index(std::max(from.v, to.v) + margin); ++v) {
      for (auto u = index(std::min(from.u, to.u) - margin); u <= index(std::max(from.u, to.u) + margin); ++u) {
        const ChartPoint cell{from.face, static_cast<double>(u), static_cast<double>(v)};
        if (!on_map(domain_, {cell.face, {cell.u, cell.u + 1}, {cell.v, cell.v + 1}})) continue;
        const auto recent = std::span(cells).last(std::min<std::size_t>(cells.size(), 4));
        const auto is_same = [&](const ChartPoint& other) {
          return other.face == cell.face && other.u == cell.u && other.v == cell.v;
        };
        if (std::ranges::none_of(recent, is_same)) cells.push_back(cell);
      }
    }
  }

  const Domain& domain_;
  DVec3 origin_;
  DVec3 direction_;
  double scale_;
  Range band_;
  double distance_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

// Möller and Trumbore. Edges are a hair wide, so that none leaks.
std::optional<double> meeting(const DVec3& origin, const DVec3& direction, const std::array<DVec3, 3>& corners) {
  const DVec3& corner = corners[0];
  const DVec3 first = corners[1] - corner;
  const DVec3 second = corners[2] - corner;
  const DVec3 across = cross(direction, second);
  const double determinant = dot(first, across);
  if (determinant == 0) return {};
  const DVec3 offset = origin - corner;
  const DVec3 other = cross(offset, first);
  const double a = dot(offset, across) / determinant;
  const double b = dot(direction, other) / determinant;
  constexpr double hair = 1e-7;
  if (a < -hair || b < -hair || a + b > 1 + hair) return {};
  return dot(second, other) / determinant;
}

Result<std::optional<RayHit>> cast_ray(const World& world, const DVec3& origin, const DVec3& direction,
                                       double max_distance, Scratch& scratch) {
  const ExactFloatMode mode;
  if (const Status status = check_points(world, std::array{origin}); !status) return failure(status);
  const DVec3 way = unit(direction);
  if (!(length(way) > 0.5)) return failure("a ray's direction must be finite, and not zero");
  if (!(max_distance > 0)) return failure(fmt::format("a ray's length must be over 0, not {}", max_distance));

  double end = std::min(max_distance, limits::coordinate);
  if (!world.has_heights()) return cast_through_voxels(world, origin, way, end, scratch);
  if (const std::optional<DVec2> corner = far_corner(world.domain()); corner && (way.x != 0 || way.z != 0)) {
    const double furthest = length(DVec2(origin.x, origin.z)) + length(*corner) + world.domain().spacing(0);
    end = std::min(end, furthest / std::max(length(DVec2(way.x, way.z)), 1e-12));
  }
  RayWalk walk(world, origin, way);
  std::optional<double> nearest;
  for (std::size_t count = 32; walk.distance() < nearest.value_or(end);
       count = std::min<std::size_t>(2 * count, 1024)) {
    if (static_cast<double>(walk.steps()) > 2 * longest_ray)
      return failure("the ray skims over four million cells without meeting the ground", "give it a shorter length");
    for (const MeshCell& cell : world.ground().cells(walk.advance(count, end), scratch)) {
      for (const MeshCell::Triangle& triangle : cell.triangles()) {
        const std::optional<double> distance =
            meeting(origin, way, {cell.corners[triangle[0]], cell.corners[triangle[1]], cell.corners[triangle[2]]});
        if (distance && *distance >= 0 && *distance <= nearest.value_or(end)) nearest = distance;
      }
    }
  }
  if (!nearest) return std::nullopt;
  return RayHit{*nearest, ground_at(world, std::array{origin + way * *nearest}, scratch)[0]};
}

}  // namespace knoll
