// Knoll's meshes as the arrays that Godot takes. Godot winds its triangles the other way.
#pragma once

#include <knoll/knoll.h>

#include "value.hpp"

namespace knoll::godot {

/// A mesh of a chunk, for ArrayMesh.add_surface_from_arrays, or nil if it is empty. shaders/chunk.gdshaderinc unpacks
/// it.
Value chunk_arrays(const knoll_mesh& mesh);
/// The same for a part of a model, and shaders/object.gdshaderinc.
Value part_arrays(const knoll_mesh& mesh);
/// The corners of all triangles, for a ConcavePolygonShape3D.
Value faces_of(const float* positions, std::span<const std::uint32_t> indices);

}  // namespace knoll::godot
