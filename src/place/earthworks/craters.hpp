#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "base/ball_index.hpp"
#include "base/limits.hpp"
#include "base/trie.hpp"
#include "place/chart.hpp"
#include "scene/material.hpp"

namespace knoll {

/// The vertices of the finest mesh in a rectangle of one face, both ends included.
struct VertexRect {
  std::int64_t face = 0;
  std::int64_t first_u = 0;
  std::int64_t first_v = 0;
  std::int64_t last_u = 0;
  std::int64_t last_v = 0;
};

/// The vertices of all cells that a rectangle touches, as far as its face goes.
VertexRect vertices_under(const Chart& chart, const ChartRect& rect);

/// The sum of all that a game's brushes have done to a height field: an offset and a coat for each vertex of the finest
/// mesh. No brush is kept, so reading costs the same however many there were. A copy is cheap.
///
/// Between vertices the values are interpolated. A vertex on the edge of a planet's face is held once for each face.
class Craters {
 public:
  /// How much of a vertex each material covers, out of 255. The recipe's materials show through the rest.
  using Coat = std::array<std::uint8_t, limits::materials>;
  struct Vertex {
    float offset = 0;  ///< Metres above the ground as all other earthworks leave it.
    Coat coat = {};

    bool operator==(const Vertex&) const = default;
  };
  using Visit = std::function<void(const ChartPoint& place, Vertex& vertex)>;

  /// `corner` is the far corner of a bounded map. Samples beyond its edges then read the nearest vertex on it.
  explicit Craters(std::optional<DVec2> corner = {}) : corner_(corner) {}

  [[nodiscard]] bool is_empty() const { return blocks_.is_empty(); }
  /// Returns false only if no foot in the ball has an offset or a coat.
  [[nodiscard]] bool may_reach(const Ball& feet) const;
  /// The same for a ball of a few cells, for which it is a much closer test.
  [[nodiscard]] bool may_reach_closely(const Chart& chart, const Ball& feet) const;
  /// No offset has ever been outside this range.
  [[nodiscard]] const Range& extremes() const { return extremes_; }

  /// Calls `visit` for each vertex, always in the same order, and keeps what it changes.
  void change(const Chart& chart, const VertexRect& rect, const Visit& visit);

  /// Calls `visit(index, offset)` for each foot whose offset is not 0.
  void for_each_offset(const Chart& chart, std::span<const DVec3> feet,
                       const std::function<void(std::size_t, float)>& visit) const;
  /// How far the ground at a foot has moved. Unlike in an offset, a rise and a fall in one cell do not cancel.
  [[nodiscard]] double movement_at(const Chart& chart, const DVec3& foot) const;
  /// Whether it has moved so far that nothing is left standing there.
  [[nodiscard]] bool undermines(const Chart& chart, const DVec3& foot) const {
    return movement_at(chart, foot) > 0.05 * chart.layout().cell;
  }
  [[nodiscard]] bool has_coats() const { return has_coats_; }
  /// Lays the coats over the materials of each foot.
  void coat(const Chart& chart, std::span<const DVec3> feet, Paint& paint) const;

 private:
  struct Tile;
  struct Block;
  class Reader;

  void store(const Chart& chart, const VertexRect& part, Tile tile);

  std::optional<DVec2> corner_;
  Trie<std::shared_ptr<const Block>> blocks_;
  BallIndex<std::uint64_t> index_;  ///< Has each block's key once, so that ground far from all is passed over quickly.
  Range extremes_{0, 0};
  bool has_coats_ = false;
};

}  // namespace knoll
