#pragma once

// Questions about a world that need no chunk, and whose answers agree with the finest mesh.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "world/world.hpp"

namespace knoll {

/// Fails for a point that is not finite, or is beyond the limit of coordinates.
Status check_points(const World& world, std::span<const DVec3> points);

/// The ground above or below each point. The points must pass `check_points`. In a volume a point may have no ground
/// above or below it, and its normal is then 0.
std::vector<GroundPoint> ground_at(const World& world, std::span<const DVec3> points, Scratch& scratch);

/// Samples a field at points that pass `check_points`. If the field reads traits, they come from the finest mesh.
void sample_field(const World& world, const Field& field, std::span<const DVec3> points, std::span<float> out,
                  Scratch& scratch);

/// A field at each vertex of a chunk. Built-in masks come from that very mesh where they can, which is much quicker.
std::vector<float> sample_field(const World& world, const Field& field, const Chunk& chunk, Scratch& scratch);

/// Where a ray first meets the ground, from either side.
Result<std::optional<RayHit>> cast_ray(const World& world, const DVec3& origin, const DVec3& direction,
                                       double max_distance, Scratch& scratch);

/// Checks an area in game metres against the limits of a query, and converts it to recipe metres.
Result<GroundRect> checked_area(const World& world, const GroundRect& area);

/// The objects of one rule, or of all, that stand in an area.
Result<std::vector<Object>> objects_in(const World& world, const GroundRect& area, std::optional<std::size_t> rule,
                                       Scratch& scratch);

/// The width of a world's lanes in game metres, and the area of one of their planning cells in finest cells.
/// `lane_size` returns nothing for a world without lanes.
struct LaneSize {
  double width;
  double cell_area;
};
std::optional<LaneSize> lane_size(const World& world);

/// The middle lines, on the finest mesh, of the stretches of lane in the planning cells under some boxes.
/// A stretch ends where the next begins.
std::vector<std::vector<DVec3>> lanes_under(const World& world, std::span<const CellBox> boxes, Scratch& scratch);

/// A warning for each planning cell under the boxes in which a lane or some sites did not fit.
Diagnostics shortfalls_under(const World& world, std::span<const CellBox> boxes, Scratch& scratch);

}  // namespace knoll
