#pragma once

#include <memory>

#include "world/ground/ground.hpp"
#include "world/heights/height_sampler.hpp"

namespace knoll {

class Watershed;

/// Ground that has one altitude over each place of a plane or a sphere.
class HeightGround final : public Ground {
 public:
  /// What all edited copies share. Lengths are the recipe's metres.
  struct Base {
    std::shared_ptr<const HeightDomain> domain;
    Field height;
    Range heights;
    std::optional<double> sea_level;
    std::shared_ptr<const Painter> painter;
    Earthworks built;                            ///< Those of towns, drawn roads and placed objects.
    std::shared_ptr<const Watershed> watershed;  ///< Null unless the land is eroded tile by tile.
  };
  HeightGround(std::shared_ptr<const Base> base, Edits edits) : base_(std::move(base)), edits_(std::move(edits)) {}

  [[nodiscard]] const HeightDomain& domain() const override { return *base_->domain; }
  [[nodiscard]] const Edits& edits() const override { return edits_; }
  [[nodiscard]] std::shared_ptr<const Ground> with(Edits edits) const override;
  [[nodiscard]] const HeightGround* heights() const override { return this; }

  [[nodiscard]] bool prepare(const ChunkKey& key, bool may_work) const override;
  [[nodiscard]] Ball estimate_bounds(const ChunkKey& key, Scratch& scratch) const override;
  [[nodiscard]] Chunk mesh(const ChunkKey& key, const SimplifyOptions& simplifying, Scratch& scratch) const override;
  /// Gives the objects that simplifying must respect. It gets a ground that is quick to seat them on.
  using Populate = std::function<std::span<const Object>(const Ground&)>;
  /// The same, but a coarse chunk is darker under the trees of these rules.
  [[nodiscard]] Chunk wooded_mesh(const ChunkKey& key, std::optional<double> max_error, const Populate& populate,
                                  std::span<const ObjectRule> rules, Scratch& scratch) const;
  void add_morphs(Chunk& chunk, int coarser_levels, Scratch& scratch) const override;
  [[nodiscard]] std::vector<PieceMaker> pieces(const Atlas& atlas, const SimplifyOptions& simplifying) const override;

  [[nodiscard]] Surface seat(std::span<const Spot> spots, Scratch& scratch) const override;
  [[nodiscard]] Compass compass_at(const Spot& spot, const Vec3& up) const override;
  [[nodiscard]] const Painter& painter() const override { return *base_->painter; }
  [[nodiscard]] Scatterer scatter(std::shared_ptr<const ScatterRule> rule, double search) const override;
  [[nodiscard]] std::vector<DVec3> settle(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] bool is_same_as(const Ground& earlier) const override;
  /// Rules see the ground without craters, since other slopes or materials would make them place other objects.
  [[nodiscard]] std::vector<Placement> produce(const Producer& producer, const CellBox& box,
                                               Scratch& scratch) const override;
  [[nodiscard]] bool is_dug() const override { return !craters().is_empty(); }
  [[nodiscard]] bool is_dug_at(const DVec3& point, Scratch& scratch) const override;

  [[nodiscard]] std::vector<GroundPoint> ground_at(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] Result<std::optional<RayHit>> cast_ray(const DVec3& origin, const DVec3& direction, double max_distance,
                                                       Scratch& scratch) const override;
  [[nodiscard]] Surface surface_at(std::span<const DVec3> points, Scratch& scratch) const override;
  [[nodiscard]] DVec3 up_at(const DVec3& point, Scratch& scratch) const override;

  // What only a height field can do. These set the floating-point mode themselves.

  /// Samples a window of a sheet. `bare_patch` leaves out the materials, and `patch` paints them.
  [[nodiscard]] Patch bare_patch(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  [[nodiscard]] Patch patch(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  /// Gives a piece the water over its patch.
  void add_water(GroundPiece& piece, const DVec3& origin) const;
  /// The ground above or below each point, without lanes and pads. It is much quicker than `ground_at`. A
  /// search over wide land gives the `spacing` of its points, so that it need not wait for the finest erosion.
  [[nodiscard]] std::vector<DVec3> drop(std::span<const DVec3> points, Scratch& scratch, double spacing = 0) const;

  [[nodiscard]] const Craters& craters() const { return edits_.earthworks.craters(); }
  [[nodiscard]] HeightGround without_craters() const;
  /// Tells for each triangle of a road whether a crater has undermined or buried any of it. The caller has set the
  /// floating-point mode.
  [[nodiscard]] std::vector<bool> broken_triangles(const Mesh& road, const DVec3& origin, Scratch& scratch) const;

  /// Samplers with all earthworks, and without those of lanes and sites. Neither may outlive this ground.
  [[nodiscard]] HeightSampler levelled() const { return {domain(), base_->height, edits_.earthworks, known_}; }
  [[nodiscard]] HeightSampler without_sites() const { return {domain(), base_->height, base_->built}; }

  /// A range that holds the finest mesh's altitudes in a rectangle, in the recipe's metres, if one is at hand.
  [[nodiscard]] std::optional<Range> known_altitudes(const ChartRect& rect) const;

  /// Cells along a side of a bake's piece: few enough for 16-bit indices.
  static constexpr std::size_t piece_cells = 128;

 private:
  [[nodiscard]] std::optional<double> sea_level() const;
  /// Makes a chunk's seams for coarser neighbours meet them, where the next level's ground is not the same.
  void meet_coarser_level(Chunk& chunk, Scratch& scratch) const;

  std::shared_ptr<const Base> base_;
  Edits edits_;
  KnownVertices known_;  ///< Only the copy that `wooded_mesh` lends out knows any.
};

}  // namespace knoll
