#pragma once

#include "mesh/isosurface.hpp"
#include "world/density.hpp"
#include "world/world.hpp"

namespace knoll {

std::unique_ptr<Domain> make_box(const Settings& settings);

/// The ground of a world of voxels, levelled for its towns. Lengths are the recipe's metres.
class Volume {
 public:
  /// The towns outlive it. Faults in the recipe's strokes go to `faults`.
  Volume(std::shared_ptr<const Density> density, const Towns& towns, const Settings& settings, const Names& materials,
         const Jobs& jobs, Diagnostics& faults);

  [[nodiscard]] const Density& density() const { return *density_; }
  [[nodiscard]] const Towns& towns() const { return *towns_; }
  [[nodiscard]] const Voxels& voxels() const { return voxels_; }
  [[nodiscard]] const VoxelSpace& space() const { return voxels_.space(); }
  /// What the recipe's strokes did, and the dropping of crumbs. A game's edits start from these.
  [[nodiscard]] const Bricks& strokes() const { return strokes_; }

  /// Its positions are finished metres. Slopes are those of `normals`, which may have any length.
  [[nodiscard]] Surface surface_at(const Positions& points, std::span<const Vec3> normals,
                                   std::span<const float> depths, Scratch& scratch) const;

  /// For world/volume_objects.cpp: by rule and tile.
  Memo<std::pair<std::size_t, Voxel>, std::vector<Spot>> candidates{4096};
  Memo<std::pair<std::size_t, Voxel>, std::vector<Object>> placed{4096};

 private:
  void apply_strokes(const Settings& settings, const Names& materials, Diagnostics& faults);
  void drop_crumbs(double volume, const Jobs& jobs, Diagnostics& faults);

  std::shared_ptr<const Density> density_;
  const Towns* towns_;
  double scale_;
  Voxels voxels_;
  Bricks strokes_;
};

/// Vertices of a volume's mesh, and the voxels around them.
struct VoxelVertices {
  std::span<const DVec3> points;  ///< In the recipe's metres.
  std::span<const Crossing> crossings;
  CubeSamples natural;
  const std::uint8_t* coats;  ///< Laid out like those. Null if all are bare.
};

/// Materials depend on the place alone, so a dig shows what was there.
Paint paint_vertices(const World& world, const VoxelVertices& vertices, Scratch& scratch);

/// See `World::generate`.
Chunk generate_cube(const World& world, const ChunkKey& key, Scratch& scratch);

struct SolidVoxel {
  Voxel place;  ///< In steps of its level.
  std::uint8_t material;
  std::uint8_t tone;
};

/// Those at the low corners of a chunk's cells, each with its strongest material.
std::vector<SolidVoxel> solid_voxels(const World& world, const ChunkKey& key, Scratch& scratch);

/// The finest cells that a chunk covers.
VoxelBox cells_of(const ChunkKey& key);

/// Whether a chunk and all within it are known to be empty.
bool is_void(const World& world, const ChunkKey& key, Scratch& scratch);

/// One rule's objects that stand in a box of cells, less those that are removed or have lost their footing.
std::vector<Object> objects_among(const World& world, std::size_t rule, const VoxelBox& cells, Scratch& scratch);

/// Whether the ground under an object is as it was when the object was placed.
bool is_standing(const World& world, const Object& object, Scratch& scratch);

/// Takes out the triangles of a road, in finished metres from `origin`, whose ground has been changed.
void drop_undermined(const World& world, const DVec3& origin, Mesh& road, Scratch& scratch);

}  // namespace knoll
