#pragma once

#include <optional>
#include <span>
#include <vector>

#include "field/field.hpp"
#include "place/ground_rect.hpp"
#include "scene/chunk.hpp"
#include "world/domain/atlas.hpp"
#include "world/domain/scale.hpp"

namespace knoll {

/// Where a world ends, in game metres. An endless plane has none of these.
struct WorldBounds {
  double radius = 0;               ///< Of a planet.
  std::optional<DVec2> size = {};  ///< Of a bounded plane, from (0, 0).
  std::optional<DVec3> box = {};   ///< Of a volume, around the origin.
};

/// The space that a world fills, cut into a tree of chunks. It knows nothing of the ground in that space.
/// Lengths are game metres, unless they are said to be the recipe's.
class Domain {
 public:
  explicit Domain(Scale scale) : scale_(scale) {}
  virtual ~Domain() = default;

  [[nodiscard]] const Scale& scale() const { return scale_; }
  /// The space that fields are compiled for, in recipe metres.
  [[nodiscard]] virtual Space space() const = 0;
  /// The width of the largest cell of the finest level, in recipe metres.
  [[nodiscard]] virtual double cell() const = 0;
  [[nodiscard]] WorldBounds bounds() const;
  /// No coordinate of a point that is asked about may be further than this from 0.
  [[nodiscard]] double coordinate_limit() const;

  /// One over a planet's radius, or 0 for any other world.
  [[nodiscard]] virtual double curvature() const = 0;
  /// A place at altitude 0 to start from.
  [[nodiscard]] virtual DVec3 home() const = 0;
  [[nodiscard]] virtual double altitude(const DVec3& point) const = 0;
  [[nodiscard]] virtual Compass compass(const DVec3& point) const = 0;
  /// The centre to give `is_touched` for a change at a point. On a height field it is the point's foot, at altitude 0.
  /// In a volume it is the point itself.
  [[nodiscard]] virtual DVec3 anchor(const DVec3& point) const = 0;
  /// Where fields are sampled for each point, in the recipe's metres.
  [[nodiscard]] virtual OwnedPositions project(std::span<const DVec3> points, Scratch& scratch) const;

  /// Metres between the samples of a chunk.
  [[nodiscard]] virtual double spacing(int level) const = 0;
  /// Cells along a side of a chunk.
  [[nodiscard]] virtual std::int64_t cells() const = 0;
  /// The chunk that holds a point, or on a height field lies above or below it.
  [[nodiscard]] virtual ChunkKey key_at(const DVec3& point, int level) const = 0;
  /// Whether there is such a chunk. A bounded world has none beyond its edges.
  [[nodiscard]] virtual bool has(const ChunkKey& /*key*/) const { return true; }
  /// The sides on which chunks have neighbours.
  [[nodiscard]] virtual std::span<const Side> sides() const = 0;
  [[nodiscard]] virtual ChunkKey neighbour(const ChunkKey& key, Side side) const;
  /// The chunks that one splits into. The domain may not have all of them.
  [[nodiscard]] virtual std::vector<ChunkKey> children(const ChunkKey& key) const = 0;
  [[nodiscard]] virtual ChunkKey parent(const ChunkKey& key) const = 0;
  /// The middle of a chunk; on a height field, at altitude 0.
  [[nodiscard]] virtual DVec3 middle(const ChunkKey& key) const = 0;
  /// Whether a change inside a ball around an `anchor` can alter a chunk.
  [[nodiscard]] virtual bool is_touched(const ChunkKey& key, const Ball& change) const = 0;
  /// A level at which a few chunks cover all ground within `distance` of any point.
  [[nodiscard]] virtual int root_level(double distance) const = 0;
  /// Chunks that cover all ground within `distance`, at a level that `root_level` gave.
  [[nodiscard]] virtual std::vector<ChunkKey> cover(const DVec3& point, double distance, int level) const = 0;
  [[nodiscard]] std::vector<ChunkKey> roots(const DVec3& point, double distance) const {
    return cover(point, distance, root_level(distance));
  }
  /// A fixed sample of chunks, near and far, fine and coarse, that stand for the world in its hash.
  [[nodiscard]] virtual std::vector<ChunkKey> sample_chunks() const = 0;

  /// The finest cells that a chunk covers.
  [[nodiscard]] virtual CellBox cells_of(const ChunkKey& key) const = 0;
  /// Boxes that hold all of an area, at any height. The area is in the recipe's metres; see `recipe_area`.
  [[nodiscard]] virtual std::vector<CellBox> cells_under(const GroundRect& area) const = 0;
  /// Parts of a box that are about `side` cells wide, in a fixed order, to bound the memory that a search needs.
  [[nodiscard]] virtual std::vector<CellBox> split(const CellBox& box, double side) const = 0;
  /// Selects the places in a box, in recipe metres. The result refers to this domain, and must not outlive it.
  [[nodiscard]] virtual Selection select(const CellBox& box) const = 0;
  /// Converts an area from game metres to recipe metres, and moves its centre to altitude 0.
  [[nodiscard]] GroundRect recipe_area(const GroundRect& area) const;

  /// Lays out the sheets for a bake. `resolution` is the number of samples along the longer side. An argument that is
  /// empty gets the domain's default.
  [[nodiscard]] virtual Result<Atlas> atlas(std::optional<Area> area, std::optional<std::size_t> resolution) const = 0;

 private:
  Scale scale_;
};

}  // namespace knoll
