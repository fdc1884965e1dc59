#pragma once

#include <array>
#include <memory>

#include "world/domain/domain.hpp"

namespace knoll {

/// The domain of a height field: a quadtree of chunks, and the chart that the ground is laid on.
class HeightDomain : public Domain, public Chart {
 public:
  using Domain::Domain;

  [[nodiscard]] Compass compass(const DVec3& point) const override = 0;
  [[nodiscard]] double cell() const final { return layout().cell; }
  [[nodiscard]] DVec3 anchor(const DVec3& point) const final { return point - compass(point).up * altitude(point); }
  [[nodiscard]] std::int64_t cells() const final { return chunk_cells; }
  [[nodiscard]] std::span<const Side> sides() const final { return all_sides; }
  [[nodiscard]] std::vector<ChunkKey> children(const ChunkKey& key) const final;
  [[nodiscard]] ChunkKey parent(const ChunkKey& key) const final;
  [[nodiscard]] DVec3 middle(const ChunkKey& key) const final;
  [[nodiscard]] bool is_touched(const ChunkKey& key, const Ball& change) const final;
  [[nodiscard]] CellBox cells_of(const ChunkKey& key) const final;
  [[nodiscard]] std::vector<CellBox> cells_under(const GroundRect& area) const final;
  [[nodiscard]] std::vector<CellBox> split(const CellBox& box, double side) const final;
  [[nodiscard]] Selection select(const CellBox& box) const final;

  /// The point at altitude 0 above or below a place. Both are in recipe metres.
  [[nodiscard]] virtual DVec3 foot_under(const DVec3& place) const = 0;
  /// The spot above or below a point. Beyond the edge of a map it is the nearest on the map.
  [[nodiscard]] Spot spot_at(const DVec3& point) const;
  /// The samples of a chunk. `cells` is `chunk_cells`, or a smaller power of two for a rough look.
  [[nodiscard]] virtual Sheet sheet(const ChunkKey& key, std::int64_t cells) const = 0;
  /// Samples that are evenly spaced in the map coordinates of an area, with no limit on their number. The last column
  /// and row lie exactly on its edges, so the sheets of areas that touch share their samples there.
  [[nodiscard]] virtual Sheet map_sheet(const Area& area, std::size_t width, std::size_t rows) const = 0;
  /// Turns positions and their heights, both in the recipe's metres, into points of the game's world.
  virtual void lift(const Positions& positions, std::span<const float> heights, std::span<DVec3> points,
                    std::span<Vec3> ups) const = 0;
};

std::unique_ptr<HeightDomain> make_plane(double spacing, Scale scale);
/// A plane that spans `cells` finest cells along X and Z from (0, 0). `rows` overrides the number of rows in a default
/// bake, which otherwise has one row for each row of samples.
std::unique_ptr<HeightDomain> make_bounded_plane(double spacing, Scale scale, std::array<std::int64_t, 2> cells,
                                                 std::optional<std::size_t> rows = {});
/// A planet. Its finest cells are at most `spacing` wide, and more than half of `spacing` unless each cube face is a
/// single chunk.
std::unique_ptr<HeightDomain> make_sphere(double radius, double spacing, Scale scale);

}  // namespace knoll
