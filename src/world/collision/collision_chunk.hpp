#pragma once

#include <vector>

#include "world/world.hpp"

namespace knoll {

/// A finest chunk with only what a physics engine needs: the collision meshes of its ground and roads, the objects of
/// solid rules, a height field's altitudes and a tile map's cells. It has no normals, paint, water or seams.
Chunk collision_chunk(const World& world, const ChunkKey& key, Scratch& scratch);

/// The finest chunks that may reach within `distance` of a point that moves by `way`, or on a height field of the
/// places under it. It follows the way for at most four times the distance or a chunk's width, whichever is more. Some
/// chunks may be listed twice.
std::vector<ChunkKey> finest_chunks_near(const Domain& domain, const DVec3& point, const DVec3& way, double distance);

}  // namespace knoll
