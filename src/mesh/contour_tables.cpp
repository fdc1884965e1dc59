#include "mesh/contour_tables.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// A corner of a face, and the edge that leads on from it: -1 for one that the surface never crosses.
struct Turn {
  int corner;
  int edge;
};

/// Anticlockwise from outside.
using Face = std::vector<Turn>;
using Place = std::array<int, 3>;

struct Cell {
  std::vector<Face> faces;
  std::vector<Place> middles;  ///< Of the edges, doubled.

  template <class Edges>
  void add_face(const std::vector<int>& corners, const Edges& edges) {
    Face& face = faces.emplace_back();
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const int next = corners[(i + 1) % corners.size()];
      const auto found = std::ranges::find_if(edges, [&](const auto& ends) {
        return ends[0] == std::min(corners[i], next) && ends[1] == std::max(corners[i], next);
      });
      face.push_back({corners[i], found == edges.end() ? -1 : static_cast<int>(found - edges.begin())});
    }
  }

  /// The cost of a diagonal between the vertices on two edges: its squared length, plus a penalty if it lies in a face.
  /// The neighbouring cell could draw the same diagonal in that face, and four triangles would then share it.
  [[nodiscard]] int cost_of(int from, int to) const {
    int cost = 0;
    for (const Face& face : faces)
      cost +=
          std::ranges::count(face, from, &Turn::edge) > 0 && std::ranges::count(face, to, &Turn::edge) > 0 ? 1000 : 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int apart = middles[static_cast<std::size_t>(from)][axis] - middles[static_cast<std::size_t>(to)][axis];
      cost += apart * apart;
    }
    return cost;
  }
};

/// Triangulates a loop of edges at the least total `cost_of`, by dynamic programming.
void span_loop(const Cell& cell, const std::vector<int>& loop, std::vector<int>& triangles) {
  constexpr std::size_t longest = 16;
  KNOLL_ASSERT(loop.size() >= 3 && loop.size() <= longest);
  std::array<std::array<int, longest>, longest> costs{};
  std::array<std::array<std::size_t, longest>, longest> tips{};
  for (std::size_t gap = 2; gap < loop.size(); ++gap) {
    for (std::size_t from = 0, to = gap; to < loop.size(); ++from, ++to) {
      const auto through = [&](std::size_t tip) { return costs[from][tip] + costs[tip][to]; };
      std::size_t best = from + 1;
      for (std::size_t tip = from + 2; tip < to; ++tip) best = through(tip) < through(best) ? tip : best;
      tips[from][to] = best;
      costs[from][to] = through(best) + cell.cost_of(loop[from], loop[to]);
    }
  }
  std::vector<std::array<std::size_t, 2>> open{{0, loop.size() - 1}};
  while (!open.empty()) {
    const auto [from, to] = open.back();
    open.pop_back();
    if (to - from < 2) continue;
    const std::size_t tip = tips[from][to];
    triangles.insert(triangles.end(), {loop[from], loop[tip], loop[to]});
    open.insert(open.end(), {{from, tip}, {tip, to}});
  }
}

template <std::size_t Most>
Contour<Most> contour_of(const Cell& cell, unsigned pattern) {
  const auto is_solid = [&](const Turn& turn) { return (pattern >> turn.corner & 1U) != 0; };
  std::vector<int> next(cell.middles.size(), -1);
  for (const Face& face : cell.faces) {
    for (std::size_t entry = 0; entry < face.size(); ++entry) {
      std::size_t last = entry + 1;
      if (is_solid(face[entry]) || !is_solid(face[last % face.size()])) continue;
      while (is_solid(face[(last + 1) % face.size()])) ++last;
      next[static_cast<std::size_t>(face[entry].edge)] = face[last % face.size()].edge;
    }
  }
  std::vector<int> triangles;
  for (std::size_t start = 0; start < next.size(); ++start) {
    std::vector<int> loop;
    for (std::size_t edge = start; next[edge] >= 0; edge = static_cast<std::size_t>(loop.back())) {
      loop.push_back(next[edge]);
      next[edge] = -1;
    }
    if (loop.size() > 2) span_loop(cell, loop, triangles);
  }
  Contour<Most> contour;
  for (const int edge : triangles) contour.edges.at(contour.count++) = static_cast<std::uint8_t>(edge);
  return contour;
}

}  // namespace

const std::array<Contour<15>, 256>& cube_contours() {
  static const auto contours = [] {
    Cell cube;
    for (const auto [a, b] : cube_edges) cube.middles.push_back({a % 2 + b % 2, a / 2 % 2 + b / 2 % 2, a / 4 + b / 4});
    for (const std::vector<int>& corners : std::vector<std::vector<int>>{
             {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 4, 6, 2}, {1, 3, 7, 5}})
      cube.add_face(corners, cube_edges);
    std::array<Contour<15>, 256> all;
    for (unsigned pattern = 0; pattern < all.size(); ++pattern) all[pattern] = contour_of<15>(cube, pattern);
    return all;
  }();
  return contours;
}

const std::array<Contour<42>, 512>& transition_contours() {
  static const auto contours = [] {
    // The coarse square gets separate corner numbers: those of its samples, plus 9.
    auto edges = transition_edges;
    Cell transition;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      auto& [a, b] = edges[edge];
      transition.middles.push_back({a % 3 + b % 3, a / 3 + b / 3, 0});
      if (edge < 12) continue;
      a += 9;
      b += 9;
    }
    for (const int first : {0, 1, 3, 4}) transition.add_face({first, first + 3, first + 4, first + 1}, edges);
    for (const std::vector<int>& corners : std::vector<std::vector<int>>{
             {9, 11, 17, 15}, {0, 1, 2, 11, 9}, {2, 5, 8, 17, 11}, {8, 7, 6, 15, 17}, {6, 3, 0, 9, 15}})
      transition.add_face(corners, edges);
    std::array<Contour<42>, 512> all;
    for (unsigned pattern = 0; pattern < all.size(); ++pattern)
      all[pattern] = contour_of<42>(transition, pattern | pattern << 9U);
    return all;
  }();
  return contours;
}

}  // namespace knoll
