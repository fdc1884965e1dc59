#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <vector>

#include "base/vector.hpp"
#include "scene/cover.hpp"
#include "scene/image.hpp"
#include "scene/material.hpp"
#include "scene/model.hpp"

namespace knoll {

/// Cells along a side of a chunk of ground.
constexpr std::int64_t chunk_cells = 64;
/// Cells along a side of a chunk of voxels.
constexpr std::int64_t cube_cells = 32;

/// Names a chunk. Level 0 is the finest, and each level above has cells twice as wide.
struct ChunkKey {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t z = 0;
  int level = 0;

  friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

/// The sides of a grid: its first row, last column, last row and first column. A cube of voxels has two more.
enum class Side : std::uint8_t { north, east, south, west, below, above };
constexpr std::array<Side, 4> all_sides{Side::north, Side::east, Side::south, Side::west};
constexpr std::array<Side, 6> cube_sides{Side::north, Side::east, Side::south, Side::west, Side::below, Side::above};

/// Bit n is set if the neighbour on Side n is one level coarser.
using CoarseSides = unsigned;

/// The triangles along one side of a chunk, in two versions, so that the mesh meets any neighbour without cracks.
struct Seam {
  std::vector<std::uint32_t> level;   ///< Indices for a neighbour of the same level, or a finer one.
  std::vector<std::uint32_t> coarse;  ///< Indices for a coarser neighbour. Their number may differ from `level`'s.
};

using Seams = std::array<Seam, cube_sides.size()>;

/// One byte for each cell in a chunk's part of a tile map. `column` and `row` locate the first cell in the whole map.
struct NamedGrid {
  std::string name;
  std::int64_t column = 0;
  std::int64_t row = 0;
  Grid<std::uint8_t> cells = {};
};

/// How the vertices of a mesh move onto the meshes of the next two coarser levels (geomorphing). Two levels are needed
/// because a chunk is so wide that its parent's far side is already morphing when the parent splits. Every list is
/// empty unless `World::add_morphs` has filled it. look/shaders/morph.glsl applies them.
struct Morphs {
  std::vector<Vec3> morphs = {};             ///< From each vertex to its place on the parent's mesh.
  std::vector<Vec3> morph_normals = {};      ///< The parent's normal there. Empty where normals do not morph.
  std::vector<Vec3> far_morphs = {};         ///< How that place moves when the parent morphs.
  std::vector<Vec3> far_morph_normals = {};  ///< The normal of the morphed parent there, or empty too.
  /// A skirt is a strip of triangles that joins one side of the mesh to a coarser neighbour, however far either has
  /// morphed. It has vertices of its own, so that a shader can collapse it while there is no such neighbour.
  std::vector<std::uint32_t> skirts = {};
  /// For each vertex: 0, or the bit of the Side whose skirt it belongs to, perhaps with `coarse_vertex_flag`.
  std::vector<std::uint8_t> skirt_flags = {};
};

/// Marks a skirt's copy of a vertex of the coarser neighbour. It morphs at that neighbour's distances.
constexpr std::uint8_t coarse_vertex_flag = 1U << cube_sides.size();

/// A piece of a world. It depends on the recipe and its key, and on nothing that happened before. The morphs that it
/// inherits are those of its ground.
struct Chunk : Morphs {
  ChunkKey key;
  DVec3 origin{0};
  Ball bounds;  ///< Around the ground and its objects.
  /// Positions are relative to `origin`. The indices leave out the seams.
  Mesh ground;
  Seams seams;
  Paint paint;
  Grid<float> heights;  ///< The altitude of each sample of a grid. Empty for voxels.
  /// The objects that stand on this chunk, grouped by rule. A coarse chunk leaves out the rules whose objects are too
  /// small for its level.
  std::vector<Object> objects = {};
  /// Empty unless some of the ground is under the sea. Its indices leave out the seams too.
  Mesh sea = {};
  Seams sea_seams = {};
  /// The surface of rivers and lakes, which reaches under their banks.
  Mesh water = {};
  /// The roads of towns, which lie just over the ground.
  ModelPart roads = {};
  std::vector<NamedGrid> grids = {};
  /// The metres of water under each vertex of `sea` and of `water`. They are negative under dry ground.
  std::vector<float> sea_depths = {};
  std::vector<float> water_depths = {};
  std::vector<Vec3> water_flows = {};  ///< The current at each vertex of `water`, in metres a second.
  Morphs sea_morphs = {};
  Morphs water_morphs = {};
  Morphs road_morphs = {};
  /// The altitude of each of the ground's vertices, once those are no longer the samples of `heights`.
  std::vector<float> altitudes = {};
  /// Empty unless `add_cover` has filled it.
  std::vector<CoverGroup> cover = {};

  /// The altitude of each of the ground's vertices. Empty for voxels.
  [[nodiscard]] std::span<const float> vertex_altitudes() const {
    return altitudes.empty() ? heights.values : altitudes;
  }
  /// Gives the vertices that have been appended to the ground the paint and the altitudes of those with these numbers.
  void copy_paint(std::span<const std::uint32_t> sources);
  /// Takes out the ground's vertices that no triangle uses, whatever the neighbours are.
  void drop_unused_vertices();

  /// The ground's vertices, in the world.
  [[nodiscard]] std::vector<DVec3> points() const;
  /// All the ground's triangles, for the given neighbours.
  [[nodiscard]] std::vector<std::uint32_t> triangles(CoarseSides coarse = 0) const;
  /// The memory that the chunk holds, in bytes.
  [[nodiscard]] std::size_t bytes() const;
};

/// Returns a mesh's indices followed, for each side, by the version of the seam that fits the neighbour there.
std::vector<std::uint32_t> stitched(const Mesh& mesh, const Seams& seams, CoarseSides coarse);

}  // namespace knoll
