#pragma once

#include "mesh/isosurface.hpp"

namespace knoll {

/// Gives a chunk its morphs and skirts. Its ground is the `isosurface` of the samples, with cells `cell` metres wide,
/// and the world has `coarser_levels` above it.
///
/// Each vertex goes to the nearest point of the coarser surface. A feature that the coarser level lacks shrinks onto
/// its own samples. A vertex on a face of the cube stays in that face and reads no sample outside it, so all chunks
/// that have the vertex move it alike.
void add_voxel_morphs(Chunk& chunk, const CubeSamples& samples, float cell, int coarser_levels);

}  // namespace knoll
