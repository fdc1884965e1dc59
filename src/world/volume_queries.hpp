#pragma once

// What world/queries.hpp does for a world of voxels, with arguments that it has checked.

#include "world/queries.hpp"

namespace knoll {

/// How far along a ray it meets a triangle, from either side.
std::optional<double> meeting(const DVec3& origin, const DVec3& direction, const std::array<DVec3, 3>& corners);

/// `direction` is a unit vector.
std::optional<RayHit> cast_through_voxels(const World& world, const DVec3& origin, const DVec3& direction,
                                          double max_distance, Scratch& scratch);

GroundPoint voxel_ground_at(const World& world, const DVec3& point, Scratch& scratch);

/// What built-in masks are at points in space.
Surface voxel_surface_at(const World& world, const Positions& points, Scratch& scratch);

/// At any height.
std::vector<Object> voxel_objects_in(const World& world, const Tract& tract, std::size_t rule, Scratch& scratch);

}  // namespace knoll
