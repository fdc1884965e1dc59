#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "world/domain/domain.hpp"
#include "world/ground/edits.hpp"
#include "world/ground/ground_point.hpp"
#include "world/ground/object_rule.hpp"

namespace knoll {

class HeightGround;
class ScatterRule;
class VoxelGround;

/// Vertices of the ground, shaped and painted.
struct Patch {
  Surface surface;
  Paint paint;
  Grid<float> heights = {};  ///< The altitude of each sample of a sheet's window, in game metres.
  /// The altitudes in recipe metres. These choose each cell's diagonal, because scaling rounds the heights and could
  /// change which diagonal wins a tie.
  Grid<float> recipe_heights = {};
};

/// Options for mesh simplification. Ground that cannot be simplified ignores them.
struct SimplifyOptions {
  std::optional<double> max_error = {};  ///< How far the ground may move along its up, in game metres.
  std::span<const Object> objects = {};  ///< The ground under these stays where it is.
};

/// One mesh of a bake's ground, small enough for an engine to cull.
struct GroundPiece {
  Patch patch;
  std::vector<std::uint32_t> indices;
  /// The index in `Atlas::meshes` of the sheet that `window` belongs to. If it is empty, the vertices form no grid and
  /// cannot be textured.
  std::optional<std::size_t> sheet = {};
  Window window = {};
  Mesh sea = {};  ///< Relative to the origin of the atlas, like `water`.
  Mesh water = {};
};
using PieceMaker = std::function<GroundPiece(Scratch&)>;

/// A world's solid ground, as some edits have left it. It never changes, and any number of threads may use it.
///
/// Chunks, placement, queries and bakes are written against this, and do not know what the ground is made of. It takes
/// and gives game metres. Callers have set the exact floating-point mode, and have checked all points.
class Ground : public Seating {
 public:
  [[nodiscard]] virtual const Domain& domain() const = 0;
  [[nodiscard]] virtual const Edits& edits() const = 0;
  [[nodiscard]] virtual std::shared_ptr<const Ground> with(Edits edits) const = 0;
  /// Downcasts, for the operations that only one sort of ground has. Each returns null for the other sort.
  [[nodiscard]] virtual const HeightGround* heights() const { return nullptr; }
  [[nodiscard]] virtual const VoxelGround* voxels() const { return nullptr; }

  /// Whether a chunk and all the finer ones in it are known to be empty.
  [[nodiscard]] virtual bool is_void(const ChunkKey& /*key*/, Scratch& /*scratch*/) const { return false; }
  /// Returns whether the cached tiles that a chunk is made from are all there. If not, and if `may_work`, it makes one
  /// of them. A caller that must not stall repeats this before it asks for the chunk, or about the ground in it.
  [[nodiscard]] virtual bool prepare(const ChunkKey& /*key*/, bool /*may_work*/) const { return true; }
  /// Roughly where a chunk's surface is, for a fiftieth of the work of making it.
  [[nodiscard]] virtual Ball estimate_bounds(const ChunkKey& key, Scratch& scratch) const = 0;
  /// A chunk's ground and water, without objects or roads.
  [[nodiscard]] virtual Chunk mesh(const ChunkKey& key, const SimplifyOptions& simplifying, Scratch& scratch) const = 0;
  /// Gives the meshes that `mesh` made their morphs and skirts. The world has `coarser_levels` above the chunk's.
  virtual void add_morphs(Chunk& chunk, int coarser_levels, Scratch& scratch) const = 0;
  /// Returns one function for each piece of a bake's ground. They must not outlive this ground or the atlas.
  [[nodiscard]] virtual std::vector<PieceMaker> pieces(const Atlas& atlas,
                                                       const SimplifyOptions& simplifying) const = 0;

  /// Lays out a scatter rule's spots on this sort of ground, and has the rule fill them. `search` is the greatest
  /// `Vicinity::distance` to expect, or 0 if nothing will look for its objects.
  [[nodiscard]] virtual Scatterer scatter(std::shared_ptr<const ScatterRule> rule, double search) const = 0;
  /// Whether it is known to seat objects just as the ground does that it was edited from.
  [[nodiscard]] virtual bool is_same_as(const Ground& /*earlier*/) const { return false; }
  /// A rule's objects in a box. Digging never adds one, or moves one sideways.
  [[nodiscard]] virtual std::vector<Placement> produce(const Producer& producer, const CellBox& box,
                                                       Scratch& scratch) const {
    return producer(*this, box, scratch);
  }
  /// Moves points that lie within a cell of the surface onto the finest mesh.
  [[nodiscard]] virtual std::vector<DVec3> settle(std::span<const DVec3> points, Scratch& scratch) const = 0;
  /// `is_dug` tells whether any edit may have moved the ground under objects or roads. `is_dug_at` tests one point.
  [[nodiscard]] virtual bool is_dug() const { return false; }
  [[nodiscard]] virtual bool is_dug_at(const DVec3& /*point*/, Scratch& /*scratch*/) const { return false; }

  /// The finest mesh above or below each point. Where there is none, the normal is 0.
  [[nodiscard]] virtual std::vector<GroundPoint> ground_at(std::span<const DVec3> points, Scratch& scratch) const = 0;
  /// `direction` is a unit vector.
  [[nodiscard]] virtual Result<std::optional<RayHit>> cast_ray(const DVec3& origin, const DVec3& direction,
                                                               double max_distance, Scratch& scratch) const = 0;
  /// The traits, which are the built-in masks, at each point.
  [[nodiscard]] virtual Surface surface_at(std::span<const DVec3> points, Scratch& scratch) const = 0;
  /// The way up for someone who stands at a point.
  [[nodiscard]] virtual DVec3 up_at(const DVec3& point, Scratch& scratch) const = 0;

  /// `sample_chunks` lists the chunks that the world's hash covers. `hash_into` hashes anything that those chunks may
  /// miss.
  [[nodiscard]] virtual std::vector<ChunkKey> sample_chunks() const { return domain().sample_chunks(); }
  virtual void hash_into(Digest& /*digest*/) const {}
};

}  // namespace knoll
