#pragma once

// Questions about a world that need no chunk, and whose answers agree with the finest mesh.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "base/limits.hpp"
#include "world/world.hpp"

namespace knoll {

struct GroundPoint {
  DVec3 position{0};
  Vec3 normal{0};  ///< Of its triangle.
  double altitude = 0;
  double water_depth = 0;      ///< 0 on dry ground.
  std::uint32_t material = 0;  ///< The strongest.
  std::array<float, limits::materials> weights = {};
};

/// Fails for a point that is not finite, or is beyond the limit of coordinates.
Status check_points(const World& world, std::span<const DVec3> points);

/// The ground above or below each point, which passes `check_points`. In a volume there may be none: then the normal is
/// 0.
std::vector<GroundPoint> ground_at(const World& world, std::span<const DVec3> points, Scratch& scratch);

/// A field at each point, which passes `check_points`. One that reads built-in masks gets them from the finest mesh.
void sample_field(const World& world, const Field& field, std::span<const DVec3> points, std::span<float> out,
                  Scratch& scratch);

struct RayHit {
  double distance = 0;
  GroundPoint ground;
};

/// Where a ray first meets the ground, from either side. It tests every triangle under its first 4,096 cells, and after
/// those it skips what lies well outside the height range.
Result<std::optional<RayHit>> cast_ray(const World& world, const DVec3& origin, const DVec3& direction,
                                       double max_distance, Scratch& scratch);

/// A tract in the recipe's metres, or why it is not a tract to ask about.
Result<Tract> unscaled(const World& world, const Tract& tract);

/// The objects of one rule, or of all, that stand in a tract.
Result<std::vector<Object>> objects_in(const World& world, const Tract& tract, std::optional<std::size_t> rule,
                                       Scratch& scratch);

/// The middle lines, on the finest mesh, of the stretches of lane in the planning cells under some rectangles.
/// A stretch ends where the next begins.
std::vector<std::vector<DVec3>> lanes_under(const World& world, std::span<const ChartRect> rects, Scratch& scratch);

/// A warning for each of those planning cells in which a lane or some sites did not fit.
Diagnostics shortfalls_under(const World& world, std::span<const ChartRect> rects, Scratch& scratch);

}  // namespace knoll
