#pragma once

// Marching-cubes tables, generated from one rule: on every face of a cell, each run of adjacent solid corners is cut
// off separately. The two cells that share a face therefore cut it alike, and solid corners connect only along the
// edges of cells, never across a diagonal.

#include <array>
#include <cstdint>

namespace knoll {

template <std::size_t Most>
struct Contour {
  std::uint8_t count = 0;  ///< Of edges: three for each triangle.
  std::array<std::uint8_t, Most> edges = {};
};

/// Corner c of a cube is at (c & 1, c >> 1 & 1, c >> 2). Edges 0 to 3 run along X, 4 to 7 along Y and 8 to 11 along Z.
constexpr std::array<std::array<std::uint8_t, 2>, 12> cube_edges{
    {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6}, {3, 7}}};

/// Bit c of a pattern is set if corner c is solid.
const std::array<Contour<15>, 256>& cube_contours();

/// The edges of a transition cell, which joins four fine squares to one coarse square, like a Transvoxel transition
/// cell but with no thickness. Sample s is at (s % 3, s / 3), as seen from the coarse side. The first twelve edges are
/// fine, and the last four coarse.
constexpr std::array<std::array<std::uint8_t, 2>, 16> transition_edges{{{0, 1},
                                                                        {1, 2},
                                                                        {3, 4},
                                                                        {4, 5},
                                                                        {6, 7},
                                                                        {7, 8},
                                                                        {0, 3},
                                                                        {3, 6},
                                                                        {1, 4},
                                                                        {4, 7},
                                                                        {2, 5},
                                                                        {5, 8},
                                                                        {0, 2},
                                                                        {6, 8},
                                                                        {0, 6},
                                                                        {2, 8}}};

const std::array<Contour<42>, 512>& transition_contours();

}  // namespace knoll
