// Follows a ray over the cells of the finest mesh, a few dozen at a time.

#include "world/heights/ray_walk.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "world/domain/bounds.hpp"
#include "world/ground/ground_point.hpp"

namespace knoll {
namespace {

constexpr std::size_t exhaustive_steps = 8192;  ///< Steps of half a cell before any are skipped.
constexpr double longest_ray = 1 << 22;         ///< In cells that are tested.

class RayWalk {
 public:
  RayWalk(const HeightDomain& domain, const Range& heights, const DVec3& origin, const DVec3& direction)
      : domain_(domain), origin_(origin), direction_(direction) {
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
      if (steps_ >= exhaustive_steps && outside > stride()) {
        distance_ += outside;
        continue;
      }
      const ChartPoint from = domain_.place_of(domain_.scale().to_recipe(point()));
      distance_ = std::min(distance_ + stride(), end);
      const ChartPoint to = domain_.place_of(domain_.scale().to_recipe(point()));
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
    const double from_centre = std::max(length(point()), (1 - HeightSampler::deepest) / 2 / domain_.curvature());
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

  const HeightDomain& domain_;
  DVec3 origin_;
  DVec3 direction_;
  Range band_;
  double distance_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

Result<std::optional<double>> distance_to_ground(const HeightDomain& domain, const HeightSampler& ground,
                                                 const Range& heights, const RaySegment& ray, Scratch& scratch) {
  const DVec3& origin = ray.origin;
  const DVec3& way = ray.direction;
  double end = ray.length;
  if (const std::optional<DVec2> corner = far_corner(domain); corner && (way.x != 0 || way.z != 0)) {
    const double furthest = length(DVec2(origin.x, origin.z)) + length(*corner) + domain.spacing(0);
    end = std::min(end, furthest / std::max(length(DVec2(way.x, way.z)), 1e-12));
  }
  RayWalk walk(domain, heights, origin, way);
  std::optional<double> nearest;
  for (std::size_t count = 32; walk.distance() < nearest.value_or(end);
       count = std::min<std::size_t>(2 * count, 1024)) {
    if (static_cast<double>(walk.steps()) > 2 * longest_ray)
      return failure("the ray skims over four million cells without meeting the ground", "give it a shorter length");
    for (const MeshCell& cell : ground.cells(walk.advance(count, end), scratch)) {
      for (const MeshCell::Triangle& triangle : cell.triangles()) {
        const std::optional<double> distance =
            intersect(origin, way, {cell.corners[triangle[0]], cell.corners[triangle[1]], cell.corners[triangle[2]]});
        if (distance && *distance >= 0 && *distance <= nearest.value_or(end)) nearest = distance;
      }
    }
  }
  return nearest;
}

}  // namespace knoll
