#include "mesh/delaunay.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {
namespace {

constexpr std::array<std::uint32_t, 3> next_corner{1, 2, 0};
constexpr std::array<std::uint32_t, 3> previous{2, 0, 1};

/// Positive if the points turn anticlockwise.
int turn(GridPoint a, GridPoint b, GridPoint c) {
  return (b.row - a.row) * (c.column - a.column) - (b.column - a.column) * (c.row - a.row);
}

bool is_in_circle(GridPoint a, GridPoint b, GridPoint c, GridPoint point) {
  const auto term = [&](GridPoint corner, GridPoint second, GridPoint third) {
    const std::int64_t across = corner.column - point.column;
    const std::int64_t down = corner.row - point.row;
    return (across * across + down * down) * turn(point, second, third);
  };
  return term(a, b, c) + term(b, c, a) + term(c, a, b) > 0;
}

}  // namespace

bool is_in_circle(const GridTriangle& triangle, GridPoint point) {
  return is_in_circle(triangle[0], triangle[1], triangle[2], point);
}

Delaunay::Delaunay(std::size_t width, std::size_t rows) {
  KNOLL_ASSERT(width >= 2 && rows >= 2);
  const GridPoint north_west;
  const GridPoint south_east{static_cast<std::int16_t>(width - 1), static_cast<std::int16_t>(rows - 1)};
  faces_ = {{{north_west, {0, south_east.row}, south_east}, {no_edge, no_edge, 4}},
            {{north_west, south_east, {south_east.column, 0}}, {2, no_edge, no_edge}}};
}

const GridPoint* Delaunay::opposite(std::uint32_t triangle, std::uint32_t edge) const {
  const std::uint32_t twin = faces_[triangle].twins[edge];
  return twin == no_edge ? nullptr : &faces_[twin / 4].corners[previous[twin % 4]];
}

std::uint32_t Delaunay::locate(GridPoint point, std::uint32_t triangle) const {
  // In a Delaunay triangulation this walk cannot go round in a circle (Edelsbrunner).
  for (std::uint32_t edge = 0; edge < 3;) {
    const Face& face = faces_[triangle];
    if (turn(face.corners[edge], face.corners[next_corner[edge]], point) >= 0) {
      ++edge;
    } else {
      triangle = face.twins[edge] / 4;
      edge = 0;
    }
  }
  return triangle;
}

/// Takes the triangles beyond an edge into the cavity for as long as their circles hold the point.
void Delaunay::grow_cavity(GridPoint point, Rim edge) {
  while (true) {
    if (edge.twin != no_edge) {
      const Face& beyond = faces_[edge.twin / 4];
      const std::uint32_t start = edge.twin % 4;
      const GridPoint apex = beyond.corners[previous[start]];
      if (is_in_circle(edge.to, edge.from, apex, point)) {
        fan_.push_back(edge.twin / 4);
        pending_.push_back({apex, edge.to, beyond.twins[previous[start]]});
        edge = {edge.from, apex, beyond.twins[next_corner[start]]};
        continue;
      }
    }
    rim_.push_back(edge);
    if (pending_.empty()) return;
    edge = pending_.back();
    pending_.pop_back();
  }
}

std::span<const std::uint32_t> Delaunay::insert(GridPoint point, std::uint32_t near) {
  const std::uint32_t home = locate(point, near);
  const Face face = faces_[home];
  fan_.assign(1, home);
  rim_.clear();
  // A point on the border leaves the fan open there, so the rim starts after that edge.
  std::uint32_t first = 0;
  bool is_open = false;
  for (std::uint32_t edge = 0; edge < 3; ++edge) {
    if (face.twins[edge] != no_edge || turn(face.corners[edge], face.corners[next_corner[edge]], point) != 0) continue;
    first = next_corner[edge];
    is_open = true;
  }
  const auto rim_of = [&](std::uint32_t edge) {
    return Rim{face.corners[edge], face.corners[next_corner[edge]], face.twins[edge]};
  };
  if (!is_open) pending_.push_back(rim_of(previous[first]));
  pending_.push_back(rim_of(next_corner[first]));
  grow_cavity(point, rim_of(first));

  while (fan_.size() < rim_.size()) {
    fan_.push_back(size());
    faces_.emplace_back();
  }
  for (std::size_t i = 0, before = fan_.size() - 1; i < fan_.size(); before = i++) {
    const Rim& edge = rim_[i];
    Face& made = faces_[fan_[i]];
    made.corners = {edge.from, edge.to, point};
    made.twins[0] = edge.twin;
    made.twins[2] = 4 * fan_[before] + 1;
    faces_[fan_[before]].twins[1] = 4 * fan_[i] + 2;
    if (edge.twin != no_edge) faces_[edge.twin / 4].twins[edge.twin % 4] = 4 * fan_[i];
  }
  if (is_open) faces_[fan_.front()].twins[2] = faces_[fan_.back()].twins[1] = no_edge;
  return fan_;
}

}  // namespace knoll
