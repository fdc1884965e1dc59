#pragma once

// Finds where many points meet one mesh.

#include <cstdint>
#include <span>
#include <vector>

#include "base/vector.hpp"

namespace knoll {

struct GroundTriangles {
  std::vector<DVec3> vertices;
  std::vector<std::uint32_t> indices;
};

/// Where a point meets the ground.
struct GroundContact {
  std::size_t point = 0;  ///< Its index.
  DVec3 position{0};
  /// Of several contacts of one point, the one with the least error counts. For a vertical it is 0 inside the triangle,
  /// and otherwise how far outside it passes as a share of the triangle. In a volume it is the distance.
  double error = 0;
};

/// A set of points, sorted so that each piece of a ground is tested only against those that are near it.
class GroundSearch {
 public:
  /// How a point reaches the ground: along Y, along the line through the origin, or by the shortest way.
  enum class Way : std::uint8_t { vertical, radial, shortest };

  /// `reach` is how long the shortest way may be. The points must outlive the search.
  GroundSearch(std::span<const DVec3> points, Way way, double reach);

  /// Whether any point might meet a mesh that has these vertices. On a height field their altitudes do not matter.
  [[nodiscard]] bool may_meet(std::span<const DVec3> vertices) const;
  /// The best contact of each point that meets the mesh.
  [[nodiscard]] std::vector<GroundContact> contacts_with(const GroundTriangles& mesh) const;

 private:
  struct Box;
  struct Entry {
    DVec3 place;  ///< See `place_of`.
    std::size_t point;
  };

  /// Maps a point to a space in which all the points of one vertical coincide.
  [[nodiscard]] DVec3 place_of(const DVec3& point) const;
  /// Widens the bounds of some vertices in that space, to hold the triangles between them too.
  [[nodiscard]] Box widened(Box box) const;
  [[nodiscard]] std::vector<Entry> entries_near(std::span<const DVec3> vertices) const;

  std::span<const DVec3> points_;
  Way way_;
  double reach_;
  std::vector<Entry> entries_;  ///< Sorted by the X of their places.
};

}  // namespace knoll
