#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"
#include "field/field.hpp"
#include "place/chart.hpp"
#include "scene/chunk.hpp"

namespace knoll {

/// A rectangle of a Sheet's samples.
struct Window {
  std::int64_t column = 0;
  std::int64_t row = 0;
  std::size_t width = 0;
  std::size_t rows = 0;

  [[nodiscard]] Window with_apron() const { return {column - 1, row - 1, width + 2, rows + 2}; }
};

/// A grid of samples laid over the ground, such as a chunk or a map. Seen from above, columns go right and rows down.
struct Sheet {
  std::size_t width = 0;
  std::size_t rows = 0;
  double spacing = 0;  ///< Metres between samples; the mean, if it varies.
  /// Where fields are sampled. The window may reach one sample beyond the sheet.
  std::function<OwnedPositions(const Window&, Scratch&)> positions = {};
  std::string_view face = {};  ///< The name of the cube face that it is on, if it is on one.

  [[nodiscard]] Window whole() const { return {0, 0, width, rows}; }
};

/// A part of the ground, by the map coordinates of its domain: X and Z in metres, or longitude and latitude.
struct Area {
  Range across;
  Range down;
};

/// What a bake covers.
struct Atlas {
  Area area;
  DVec3 origin{0};
  Sheet map;                                   ///< For the images.
  std::vector<Sheet> meshes;                   ///< Sheets that together make the ground.
  std::vector<ChartRect> cover;                ///< They hold every place in the area.
  std::function<bool(const DVec3&)> contains;  ///< Empty if they hold nothing else.
};

/// The shape that a world's ground is laid on. It takes and gives finished metres, with `world_scale` applied, while
/// the Positions that it makes for fields are in the recipe's metres.
class Domain : public Chart {
 public:
  [[nodiscard]] virtual Space space() const = 0;
  /// One over the radius of the level at altitude 0.
  [[nodiscard]] virtual double curvature() const = 0;
  /// Metres between the samples of a chunk.
  [[nodiscard]] virtual double spacing(int level) const = 0;
  /// A place at altitude 0 to start from.
  [[nodiscard]] virtual DVec3 home() const = 0;
  [[nodiscard]] virtual double altitude(const DVec3& point) const = 0;

  /// The chunk above or below a point.
  [[nodiscard]] virtual ChunkKey key_at(const DVec3& point, int level) const = 0;
  /// Whether there is such a chunk. A bounded map has none beyond its edges.
  [[nodiscard]] virtual bool has(const ChunkKey& /*key*/) const { return true; }
  [[nodiscard]] virtual ChunkKey neighbour(const ChunkKey& key, Side side) const = 0;
  /// The sides on which chunks have neighbours.
  [[nodiscard]] virtual std::span<const Side> sides() const { return all_sides; }
  /// Cells along a side of a chunk.
  [[nodiscard]] virtual std::int64_t cells() const { return chunk_cells; }
  /// The chunks that one splits into, some of which the domain may not have, and the one that it is part of.
  [[nodiscard]] virtual std::vector<ChunkKey> children(const ChunkKey& key) const;
  [[nodiscard]] virtual ChunkKey parent(const ChunkKey& key) const;
  /// The middle of a chunk, at altitude 0 if it is a grid.
  [[nodiscard]] virtual DVec3 middle(const ChunkKey& key) const;
  /// Whether a change inside a ball can alter a chunk. For grids the ball is at altitude 0.
  [[nodiscard]] virtual bool is_touched(const ChunkKey& key, const Ball& change) const;
  /// A level at which a few chunks cover all ground within `distance` of any point.
  [[nodiscard]] virtual int root_level(double distance) const = 0;
  /// Chunks that cover all ground within `distance`, at a level that `root_level` gave.
  [[nodiscard]] virtual std::vector<ChunkKey> cover(const DVec3& point, double distance, int level) const = 0;
  [[nodiscard]] std::vector<ChunkKey> roots(const DVec3& point, double distance) const {
    return cover(point, distance, root_level(distance));
  }
  /// Chunks near and far, fine and coarse, that stand for the world in its hash.
  [[nodiscard]] virtual std::vector<ChunkKey> witnesses() const = 0;

  /// `cells` is `chunk_cells`, or a smaller power of two for a rough look.
  [[nodiscard]] virtual Sheet sheet(const ChunkKey& key, std::int64_t cells) const = 0;
  /// `resolution` is the number of samples along the longer side. What is left out gets a usual value.
  [[nodiscard]] virtual Result<Atlas> atlas(std::optional<Area> area, std::optional<std::size_t> resolution) const = 0;

  /// Where fields are sampled for the ground above or below each point.
  [[nodiscard]] virtual OwnedPositions project(std::span<const DVec3> points, Scratch& scratch) const = 0;
  /// Lifts each of `positions` to its height, which is in the recipe's metres.
  virtual void lift(const Positions& positions, std::span<const float> heights, std::span<DVec3> points,
                    std::span<Vec3> ups) const = 0;
};

std::unique_ptr<Domain> make_plane(double spacing, double world_scale);

/// A plane from (0, 0) to so many finest cells along X and Z. `rows` is that of its usual bake, if not one a sample.
std::unique_ptr<Domain> make_bounded_plane(double spacing, double world_scale, std::array<std::int64_t, 2> cells,
                                           std::optional<std::size_t> rows = {});

/// Its finest cells are at most `spacing` wide, and more than half that unless a face has only one chunk.
std::unique_ptr<Domain> make_sphere(double radius, double spacing, double world_scale);

/// The next chunk on the same face, as if that had no end.
ChunkKey step_from(const ChunkKey& key, Side side);
ChartRect rect_of(const ChunkKey& key);

/// The four chunks that a chunk splits into, and the one that it is a quarter of.
std::array<ChunkKey, 4> children_of(const ChunkKey& key);
ChunkKey parent_of(const ChunkKey& key);

/// A sheet's width and rows, and the error if they pass the limit.
Result<std::array<std::size_t, 2>> fit_samples(double width, double depth, double spacing,
                                               std::optional<std::size_t> resolution);

}  // namespace knoll
