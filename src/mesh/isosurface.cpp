#include "mesh/isosurface.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "mesh/contour_tables.hpp"
#include "mesh/solid_rows.hpp"

namespace knoll {
namespace {

using Sample = std::array<std::size_t, 3>;

constexpr std::uint64_t cell_bits = (std::uint64_t{1} << cube_cells) - 1;
constexpr std::size_t most_vertices = 3 * cube_samples * cube_samples * cube_samples;
constexpr std::size_t most_indices = 15 * cube_cells * cube_cells * cube_cells;

/// Vertices are numbered row by row, and within a row axis by axis, so a cell finds its own by counting.
class Mesher {
 public:
  Mesher(const CubeSamples& samples, const SolidRows& rows, float cell, Scratch& scratch)
      : samples_(samples),
        rows_(rows),
        cell_(cell),
        positions_(scratch.take<Vec3>(most_vertices + most_vertices / 16)),
        normals_(scratch.take<Vec3>(positions_.size())),
        crossings_(scratch.take<Crossing>(positions_.size())),
        indices_(scratch.take<std::uint32_t>(most_indices)) {}

  Isosurface run() {
    for (std::size_t z = 0; z < cube_samples; ++z) {
      for (std::size_t y = 0; y < cube_samples; ++y) {
        add_vertices<0>(y, z);
        add_vertices<1>(y, z);
        add_vertices<2>(y, z);
      }
    }
    std::uint32_t* end = indices_.data();
    for (std::size_t z = 0; z < cube_cells; ++z) {
      for (std::size_t y = 0; y < cube_cells; ++y) end = add_triangles(y, z, end);
    }
    Isosurface surface;
    surface.seams[static_cast<std::size_t>(Side::west)].coarse = transition({2, 1, 0}, 0);
    surface.seams[static_cast<std::size_t>(Side::east)].coarse = transition({1, 2, 0}, cube_cells);
    surface.seams[static_cast<std::size_t>(Side::below)].coarse = transition({0, 2, 1}, 0);
    surface.seams[static_cast<std::size_t>(Side::above)].coarse = transition({2, 0, 1}, cube_cells);
    surface.seams[static_cast<std::size_t>(Side::north)].coarse = transition({1, 0, 2}, 0);
    surface.seams[static_cast<std::size_t>(Side::south)].coarse = transition({0, 1, 2}, cube_cells);
    for (Vec3& normal : normals_.first(count_)) normal = normal * (1 / length(normal)) + Vec3(0);
    surface.mesh.positions.assign(positions_.data(), positions_.data() + count_);
    surface.mesh.normals.assign(normals_.data(), normals_.data() + count_);
    surface.mesh.indices.assign(indices_.data(), end);
    surface.crossings.assign(crossings_.data(), crossings_.data() + count_);
    return surface;
  }

 private:
  /// Bit x is set if the surface crosses the edge that leads from that sample along the axis.
  [[nodiscard]] std::uint64_t crossed(std::size_t axis, std::size_t y, std::size_t z) const {
    const std::uint64_t row = rows_[z][y];
    if (axis == 0) return (row ^ row >> 1U) & cell_bits;
    if (axis == 1) return y < cube_cells ? row ^ rows_[z][y + 1] : 0;
    return z < cube_cells ? row ^ rows_[z + 1][y] : 0;
  }

  [[gnu::always_inline]] void add_vertex(const Sample& at, std::size_t axis, int reach) {
    const auto whole = [&](std::size_t along) { return static_cast<int>(at[along]); };
    const std::ptrdiff_t from = whole(0) + whole(1) * samples_.strides[1] + whole(2) * samples_.strides[2];
    const std::ptrdiff_t to = from + reach * samples_.strides[axis];
    const float share = share_between(samples_.first[from], samples_.first[to]);
    Vec3 position(whole(0), whole(1), whole(2));
    position[static_cast<int>(axis)] += share * static_cast<float>(reach);
    Vec3 normal = samples_.outward(from) * (1 - share) + samples_.outward(to) * share;
    if (dot(normal, normal) < 1e-30F) {
      normal = Vec3(0);
      normal[static_cast<int>(axis)] = samples_.first[from] > 0 ? 1 : -1;
    }
    positions_[count_] = position * cell_;
    normals_[count_] = normal;
    crossings_[count_++] = {static_cast<std::int32_t>(from), static_cast<std::int32_t>(to), share};
  }

  template <std::size_t Axis>
  void add_vertices(std::size_t y, std::size_t z) {
    firsts_[z][y][Axis] = static_cast<std::uint32_t>(count_);
    for (std::uint64_t left = crossed(Axis, y, z); left != 0; left &= left - 1)
      add_vertex({static_cast<std::size_t>(std::countr_zero(left)), y, z}, Axis, 1);
  }

  std::uint32_t* add_triangles(std::size_t y, std::size_t z, std::uint32_t* out) const {
    const std::array solid{rows_[z][y], rows_[z][y + 1], rows_[z + 1][y], rows_[z + 1][y + 1]};
    const std::uint64_t any = solid[0] | solid[1] | solid[2] | solid[3];
    const std::uint64_t all = solid[0] & solid[1] & solid[2] & solid[3];
    std::uint64_t left = (any | any >> 1U) & ~(all & all >> 1U) & cell_bits;
    if (left == 0) return out;
    std::array<std::uint32_t, 12> vertices{firsts_[z][y][0],
                                           firsts_[z][y + 1][0],
                                           firsts_[z + 1][y][0],
                                           firsts_[z + 1][y + 1][0],
                                           0,
                                           firsts_[z][y][1],
                                           0,
                                           firsts_[z + 1][y][1],
                                           0,
                                           firsts_[z][y][2],
                                           0,
                                           firsts_[z][y + 1][2]};
    for (; left != 0; left &= left - 1) {
      const int x = std::countr_zero(left);
      const auto pattern = static_cast<unsigned>((solid[0] >> x & 3U) | (solid[1] >> x & 3U) << 2U |
                                                 (solid[2] >> x & 3U) << 4U | (solid[3] >> x & 3U) << 6U);
      const auto is_crossed = [&](std::size_t edge) {
        return (pattern >> cube_edges[edge][0] ^ pattern >> cube_edges[edge][1]) & 1U;
      };
      // The previous cell's far edges are this cell's near edges, so their vertex numbers carry over.
      for (std::size_t edge = 4; edge < 12; edge += 2) {
        vertices[edge] = vertices[edge + 1];
        vertices[edge + 1] += is_crossed(edge);
      }
      const Contour<15>& contour = contours_[pattern];
      for (std::size_t i = 0; i < 9; ++i) out[i] = vertices[contour.edges[i]];
      for (std::size_t i = 9; i < contour.count; ++i) out[i] = vertices[contour.edges[i]];
      out += contour.count;
      for (std::size_t edge = 0; edge < 4; ++edge) vertices[edge] += is_crossed(edge);
    }
    return out;
  }

  /// The solid bits of one side of the cube. The side is at `level` on `axes[2]`. Bits run along the lower of the other
  /// two axes, and rows along the higher.
  [[nodiscard]] std::array<std::uint64_t, cube_samples> side_rows(const Sample& axes, std::size_t level) const {
    std::array<std::uint64_t, cube_samples> side{};
    for (std::size_t v = 0; v < cube_samples; ++v) {
      if (axes[2] != 0) {
        side[v] = axes[2] == 1 ? rows_[v][level] : rows_[level][v];
        continue;
      }
      for (std::size_t u = 0; u < cube_samples; ++u) side[v] |= (rows_[v][u] >> level & 1U) << u;
    }
    return side;
  }

  /// The triangles of the transition cells on the side at `level` on `axes[2]`. Seen from outside, the turn from
  /// `axes[0]` to `axes[1]` is anticlockwise.
  std::vector<std::uint32_t> transition(const Sample& axes, std::size_t level) {
    // The bits of a row run along the lower axis. If that is `axes[1]`, each 3 by 3 pattern is transposed.
    const bool is_turned = axes[0] > axes[1];
    const auto side = side_rows(axes, level);
    std::array<std::array<std::array<std::uint32_t, 2>, cube_cells / 2 + 1>, cube_cells / 2 + 1> coarse{};
    std::vector<std::uint32_t> triangles;
    for (std::size_t row = 0; row < cube_cells; row += 2) {
      const std::uint64_t any = side[row] | side[row + 1] | side[row + 2];
      const std::uint64_t all = side[row] & side[row + 1] & side[row + 2];
      const std::uint64_t mixed = (any | any >> 1U | any >> 2U) & ~(all & all >> 1U & all >> 2U);
      // `cell_bits / 3` is 0101...01 in binary, which selects the even columns.
      for (std::uint64_t left = mixed & cell_bits / 3; left != 0; left &= left - 1) {
        const auto column = static_cast<std::size_t>(std::countr_zero(left));
        std::size_t pattern = 0;
        for (std::size_t s = 0; s < 9; ++s)
          pattern |= (side[row + (is_turned ? s % 3 : s / 3)] >> (column + (is_turned ? s / 3 : s % 3)) & 1U) << s;
        const Contour<42>& contour = transition_contours()[pattern];
        for (const std::uint8_t edge : std::span(contour.edges).first(contour.count)) {
          const auto [from, to] = transition_edges[edge];
          const std::size_t way = to - from < 3 ? 0 : 1;
          Sample at{};
          at[axes[0]] = (is_turned ? row : column) + from % 3U;
          at[axes[1]] = (is_turned ? column : row) + from / 3U;
          at[axes[2]] = level;
          triangles.push_back(edge < 12 ? fine_vertex(at, axes[way])
                                        : coarse_vertex(at, axes[way], coarse[at[axes[0]] / 2][at[axes[1]] / 2][way]));
        }
      }
    }
    return triangles;
  }

  [[nodiscard]] std::uint32_t fine_vertex(const Sample& at, std::size_t axis) const {
    const std::uint64_t before = crossed(axis, at[1], at[2]) & ((std::uint64_t{1} << at[0]) - 1);
    return firsts_[at[2]][at[1]][axis] + static_cast<std::uint32_t>(std::popcount(before));
  }

  /// `known` caches the vertex's number, and is 0 until the vertex is made. Vertex 0 is always a fine vertex.
  std::uint32_t coarse_vertex(const Sample& at, std::size_t axis, std::uint32_t& known) {
    if (known == 0) {
      known = static_cast<std::uint32_t>(count_);
      add_vertex(at, axis, 2);
    }
    return known;
  }

  const CubeSamples samples_;
  const SolidRows& rows_;
  const std::array<Contour<15>, 256>& contours_ = cube_contours();
  float cell_;
  Buffer<Vec3> positions_;
  Buffer<Vec3> normals_;
  Buffer<Crossing> crossings_;
  Buffer<std::uint32_t> indices_;
  std::size_t count_ = 0;
  std::array<std::array<std::array<std::uint32_t, 3>, cube_samples>, cube_samples> firsts_{};
};

}  // namespace

Isosurface isosurface(const CubeSamples& samples, float cell, Scratch& scratch) {
  KNOLL_ASSERT(samples.first != nullptr && samples.strides[0] == 1);
  SolidRows rows;
  return find_solid_rows(samples, rows) ? Mesher(samples, rows, cell, scratch).run() : Isosurface();
}

std::vector<CellVertex> cell_triangles(const CubeSamples& samples) {
  std::array<std::int32_t, 8> offsets{};
  std::size_t pattern = 0;
  for (std::uint8_t corner = 0; corner < 8; ++corner) {
    offsets[corner] =
        static_cast<std::int32_t>(corner % 2 + corner / 2 % 2 * samples.strides[1] + corner / 4 * samples.strides[2]);
    pattern |= static_cast<std::size_t>(samples.first[offsets[corner]] > 0) << corner;
  }
  const Contour<15>& contour = cube_contours()[pattern];
  std::vector<CellVertex> corners(contour.count);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto [from, to] = cube_edges[contour.edges[i]];
    const float share = share_between(samples.first[offsets[from]], samples.first[offsets[to]]);
    corners[i] = {DVec3(from & 1U, from >> 1U & 1U, from >> 2U), {offsets[from], offsets[to], share}};
    corners[i].position[contour.edges[i] / 4] += share;
  }
  return corners;
}

}  // namespace knoll
