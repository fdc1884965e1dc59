#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace knoll {

/// A sample of a grid.
struct GridPoint {
  std::int16_t column = 0;
  std::int16_t row = 0;

  friend bool operator==(const GridPoint&, const GridPoint&) = default;
};

/// Anticlockwise from above, where columns go right and rows down.
using GridTriangle = std::array<GridPoint, 3>;

/// Whether a point is strictly inside the circle through a triangle's corners. It is exact.
bool is_in_circle(const GridTriangle& triangle, GridPoint point);

/// A Delaunay triangulation of some of a grid's samples, which grows one at a time (Bowyer and Watson).
class Delaunay {
 public:
  /// Starts from the corners of a grid of 2 to 16,385 samples a side.
  Delaunay(std::size_t width, std::size_t rows);

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(faces_.size()); }
  [[nodiscard]] const GridTriangle& operator[](std::uint32_t triangle) const { return faces_[triangle].corners; }

  /// Adds a point that is not yet a vertex, searching from the triangle `near`. Returns the numbers of the new
  /// triangles, which reuse those of the removed ones. The span is valid until the next insertion.
  std::span<const std::uint32_t> insert(GridPoint point, std::uint32_t near);

  /// The corner of the triangle that lies across the edge from corner `edge` to the next; null on the border.
  [[nodiscard]] const GridPoint* opposite(std::uint32_t triangle, std::uint32_t edge) const;

 private:
  /// An edge's number is four times its triangle's, plus the corner that it starts at.
  static constexpr std::uint32_t no_edge = ~0U;
  struct Face {
    GridTriangle corners;
    std::array<std::uint32_t, 3> twins;
  };
  struct Rim {
    GridPoint from;
    GridPoint to;
    std::uint32_t twin;
  };

  [[nodiscard]] std::uint32_t locate(GridPoint point, std::uint32_t triangle) const;
  void grow_cavity(GridPoint point, Rim edge);

  std::vector<Face> faces_;
  std::vector<Rim> pending_;
  std::vector<Rim> rim_;  ///< The boundary of the cavity that an insertion opens, in order.
  std::vector<std::uint32_t> fan_;
};

}  // namespace knoll
