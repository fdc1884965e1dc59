#pragma once

#include <memory>

#include "mesh/isosurface.hpp"
#include "world/domain/octree.hpp"
#include "world/ground/ground.hpp"
#include "world/volume/density.hpp"

namespace knoll {

/// Vertices of a volume's mesh, and the voxels around them.
struct VoxelVertices {
  std::span<const DVec3> points;  ///< In the recipe's metres.
  std::span<const Crossing> crossings;
  CubeSamples natural;
  /// The material that edits painted on each voxel, laid out like `natural`. Null if there are none.
  const std::uint8_t* coats;
};

struct SolidVoxel {
  Voxel place;  ///< In cells of its chunk's level.
  std::uint8_t material;
  std::uint8_t tone;
};

/// Ground that is a box of voxels, with caves and overhangs.
class VoxelGround final : public Ground {
 public:
  /// What all edited copies share. Lengths are the recipe's metres.
  struct Base {
    std::shared_ptr<const Domain> domain;
    std::shared_ptr<const Density> density;
    Voxels voxels;  ///< Levelled for the towns.
    std::shared_ptr<const Painter> painter;
  };
  VoxelGround(std::shared_ptr<const Base> base, Edits edits) : base_(std::move(base)), edits_(std::move(edits)) {}

  [[nodiscard]] const Domain& domain() const override { return *base_->domain; }
  [[nodiscard]] const Edits& edits() const override { return edits_; }
  [[nodiscard]] std::shared_ptr<const Ground> with(Edits edits) const override;
  [[nodiscard]] const VoxelGround* voxels() const override { return this; }

  [[nodiscard]] bool is_void(const ChunkKey& key, Scratch& scratch) const override;
  [[nodiscard]] Ball estimate_bounds(const ChunkKey& key, Scratch& scratch) const override;
  [[nodiscard]] Chunk mesh(const ChunkKey& key, const SimplifyOptions& simplifying, Scratch& scratch) const override;
  void add_morphs(Chunk& chunk, int coarser_levels, Scratch& scratch) const override;
  [[nodiscard]] std::vector<PieceMaker> pieces(const Atlas& atlas, const SimplifyOptions& simplifying) const override;

  [[nodiscard]] Surface seat(std::span<const Spot> spots, Scratch& scratch) const override;
  [[nodiscard]] Compass compass_at(const Spot& spot, const Vec3& up) const override;
  [[nodiscard]] const Painter& painter() const override { return *base_->painter; }
  [[nodiscard]] Scatterer scatter(std::shared_ptr<const ScatterRule> rule, double search) const override;
  [[nodiscard]] std::vector<DVec3> settle(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] bool is_dug() const override { return !edits_.bricks.by_place.is_empty(); }
  [[nodiscard]] bool is_dug_at(const DVec3& point, Scratch& scratch) const override;

  [[nodiscard]] std::vector<GroundPoint> ground_at(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] Result<std::optional<RayHit>> cast_ray(const DVec3& origin, const DVec3& direction, double max_distance,
                                                       Scratch& scratch) const override;
  [[nodiscard]] Surface surface_at(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] DVec3 up_at(const DVec3& point, Scratch& scratch) const override;

  [[nodiscard]] std::vector<ChunkKey> sample_chunks() const override;
  void hash_into(Digest& digest) const override;

  // What only voxels can do. Lengths are the recipe's metres.

  [[nodiscard]] const Density& density() const { return *base_->density; }
  /// The voxels before any stroke or dig.
  [[nodiscard]] const Voxels& natural() const { return base_->voxels; }
  [[nodiscard]] const VoxelSpace& space() const { return natural().space(); }
  /// The level of the chunks that a bake is made of.
  [[nodiscard]] int level_of(const Atlas& atlas) const;
  /// Paints vertices. Materials depend only on position in the natural voxels, so a dig exposes the material that was
  /// inside the rock. Painted coats are laid over that.
  [[nodiscard]] Paint paint(const VoxelVertices& vertices, Scratch& scratch) const;
  /// The solid voxels at the low corners of a chunk's cells, each with its strongest material.
  [[nodiscard]] std::vector<SolidVoxel> solid_voxels(const ChunkKey& key, Scratch& scratch) const;

 private:
  /// The slopes are those of `normals`, which may have any length. The result's positions are in game metres.
  [[nodiscard]] Surface surface_of(const Positions& points, std::span<const Vec3> normals,
                                   std::span<const float> depths, Scratch& scratch) const;
  /// The finest chunks that strokes or digs have changed.
  [[nodiscard]] std::vector<Voxel> edited_cubes() const;

  std::shared_ptr<const Base> base_;
  Edits edits_;
};

}  // namespace knoll
