#pragma once

#include <optional>
#include <span>
#include <vector>

#include "voxel/voxels.hpp"

namespace knoll {

struct Seat {
  DVec3 position;
  Vec3 normal;
};

/// Each point's place on the finest natural mesh, in its own cell. Nothing where that has no triangle.
std::vector<std::optional<Seat>> seats_of(const Voxels& voxels, std::span<const DVec3> points, Scratch& scratch);

}  // namespace knoll
