#pragma once

// Geomorphing, for any mesh whose vertices can be given places on the meshes of the coarser levels.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "scene/chunk.hpp"

namespace knoll {

/// A vertex morphs through two levels, and a skirt's copy of a coarser neighbour's vertex reaches one level further.
constexpr int morph_levels = 3;

/// A place on a mesh, as a blend of three of its vertices. If the place is a vertex, that one comes first.
struct MeshPlace {
  std::array<std::uint32_t, 3> vertices = {};
  std::array<float, 3> weights{1, 0, 0};
};

/// The vertices that a coarser level has within a chunk, relative to that chunk's origin.
struct CoarseLevel {
  std::vector<Vec3> positions = {};
  std::vector<Vec3> normals = {};
  /// Where each vertex of the next finer level goes. Vertices beyond the end of this list stay where they are.
  std::vector<MeshPlace> places = {};
};

struct SkirtCorner {
  std::uint32_t vertex = 0;
  bool is_coarse = false;  ///< It stands for the vertex of the next level that `vertex` morphs to.
};

struct Skirt {
  Side side = Side::north;
  std::vector<SkirtCorner> corners = {};  ///< Three for each triangle.
};

/// Whether a side of a chunk is on its parent's border. Only there can a neighbour be coarser.
bool is_outer_side(const ChunkKey& key, Side side);

/// Fills `out`, and appends the skirts' vertices to the mesh. Returns the vertex that each of those was made from.
/// `levels` go from fine to coarse. There are fewer than `morph_levels` near the top of a bounded world's tree.
std::vector<std::uint32_t> add_morphs(Mesh& mesh, std::span<const CoarseLevel> levels, std::span<const Skirt> skirts,
                                      Morphs& out);

}  // namespace knoll
