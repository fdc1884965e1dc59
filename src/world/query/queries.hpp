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

/// The ground above or below each point, which passes `check_points`. In a volume there may be none: then the normal is
/// 0.
std::vector<GroundPoint> ground_at(const World& world, std::span<const DVec3> points, Scratch& scratch);

/// A field at each point, which passes `check_points`. One that reads built-in masks gets them from the finest mesh.
void sample_field(const World& world, const Field& field, std::span<const DVec3> points, std::span<float> out,
                  Scratch& scratch);

/// A field at each vertex of a chunk. Built-in masks come from that very mesh where they can, which is much quicker.
std::vector<float> sample_field(const World& world, const Field& field, const Chunk& chunk, Scratch& scratch);

/// Where a ray first meets the ground, from either side.
Result<std::optional<RayHit>> cast_ray(const World& world, const DVec3& origin, const DVec3& direction,
                                       double max_distance, Scratch& scratch);

/// An area in the recipe's metres, or why it cannot be asked about.
Result<GroundRect> checked_area(const World& world, const GroundRect& area);

/// The objects of one rule, or of all, that stand in an area.
Result<std::vector<Object>> objects_in(const World& world, const GroundRect& area, std::optional<std::size_t> rule,
                                       Scratch& scratch);

/// The width of a world's lanes, and the finest cells in a planning cell of theirs. Nothing if it has none.
struct LaneSize {
  double width;
  double cell_area;
};
std::optional<LaneSize> lane_size(const World& world);

/// The middle lines, on the finest mesh, of the stretches of lane in the planning cells under some boxes.
/// A stretch ends where the next begins.
std::vector<std::vector<DVec3>> lanes_under(const World& world, std::span<const CellBox> boxes, Scratch& scratch);

/// A warning for each of those planning cells in which a lane or some sites did not fit.
Diagnostics shortfalls_under(const World& world, std::span<const CellBox> boxes, Scratch& scratch);

}  // namespace knoll
