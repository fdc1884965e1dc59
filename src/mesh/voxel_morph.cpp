#include "mesh/voxel_morph.hpp"

#include <algorithm>
#include <bit>
#include <glm/ext/vector_int3.hpp>
#include <limits>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/segment.hpp"
#include "mesh/contour_tables.hpp"
#include "mesh/morph.hpp"

namespace knoll {
namespace {

using GridCorner = glm::ivec3;

GridCorner step_along(int axis) { return {axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0}; }
GridCorner cube_corner(int number) { return {number & 1, number >> 1 & 1, number >> 2}; }

/// Finds the point of some vertices, edges and triangles that is nearest to a given point. Of equals the first wins.
class NearestPlace {
 public:
  NearestPlace(const std::vector<Vec3>& positions, const Vec3& point) : positions_(&positions), point_(point) {}

  void try_vertex(std::uint32_t a) { offer(offset_of(a), {{a, a, a}, {1, 0, 0}}); }

  void try_edge(std::uint32_t a, std::uint32_t b) {
    const DVec3 from = offset_of(a);
    const DVec3 along = offset_of(b) - from;
    const double share = nearest_share(-from, along);
    offer(from + along * share, {{a, b, b}, {static_cast<float>(1 - share), static_cast<float>(share), 0}});
  }

  void try_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    const std::array corners{offset_of(a), offset_of(b), offset_of(c)};
    const DVec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
    const DVec3 areas(dot(cross(corners[1], corners[2]), normal), dot(cross(corners[2], corners[0]), normal),
                      dot(cross(corners[0], corners[1]), normal));
    if (areas.x <= 0) try_edge(b, c);
    if (areas.y <= 0) try_edge(c, a);
    if (areas.z <= 0) try_edge(a, b);
    if (areas.x <= 0 || areas.y <= 0 || areas.z <= 0) return;
    const DVec3 shares = areas / (areas.x + areas.y + areas.z);
    const Vec3 weights(shares);
    offer(corners[0] * shares.x + corners[1] * shares.y + corners[2] * shares.z,
          {{a, b, c}, {weights.x, weights.y, weights.z}});
  }

  [[nodiscard]] bool is_found() const { return squared_ < std::numeric_limits<double>::infinity(); }
  [[nodiscard]] const MeshPlace& place() const { return place_; }

 private:
  /// The difference is exact, so the choice does not depend on which chunk's corner the positions are measured from.
  [[nodiscard]] DVec3 offset_of(std::uint32_t vertex) const { return DVec3((*positions_)[vertex]) - point_; }

  void offer(const DVec3& offset, const MeshPlace& place) {
    if (dot(offset, offset) >= squared_) return;
    squared_ = dot(offset, offset);
    place_ = place;
  }

  const std::vector<Vec3>* positions_;
  DVec3 point_;
  double squared_ = std::numeric_limits<double>::infinity();
  MeshPlace place_;
};

/// The marching-cubes surface of every `stride`th sample of a cube. Positions are in the cube's own cells.
class CoarseSurface {
 public:
  CoarseSurface(const CubeSamples& samples, int stride)
      : samples_(samples), stride_(stride), cells_(static_cast<int>(cube_cells) / stride) {
    vertices_.resize(index_of(GridCorner(cells_)) + 1);
    for_each(GridCorner(0), GridCorner(cells_), [&](const GridCorner& corner) {
      for (int axis = 0; axis < 3; ++axis) {
        if (is_crossed(corner, axis)) add_vertex(corner, axis);
      }
    });
  }

  /// Finds places for the vertices of the level with cells half as wide.
  CoarseLevel take(std::span<const Vec3> finer, std::span<const Vec3> finer_normals) && {
    level_.places.reserve(finer.size());
    for (std::size_t i = 0; i < finer.size(); ++i) level_.places.push_back(place_of(finer[i], finer_normals[i]));
    return std::move(level_);
  }

  [[nodiscard]] const CoarseLevel& level() const { return level_; }

 private:
  template <class Visit>
  static void for_each(const GridCorner& low, const GridCorner& high, const Visit& visit) {
    for (int z = low.z; z <= high.z; ++z) {
      for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) visit(GridCorner(x, y, z));
      }
    }
  }

  [[nodiscard]] std::size_t index_of(const GridCorner& corner) const {
    const int index = (corner.z * (cells_ + 1) + corner.y) * (cells_ + 1) + corner.x;
    return static_cast<std::size_t>(index);
  }
  [[nodiscard]] float sample(const GridCorner& fine) const {
    return samples_.first[fine.x + fine.y * samples_.strides[1] + fine.z * samples_.strides[2]];
  }
  [[nodiscard]] bool is_solid(const GridCorner& corner) const { return sample(corner * stride_) > 0; }
  [[nodiscard]] bool is_crossed(const GridCorner& corner, int axis) const {
    return corner[axis] < cells_ && is_solid(corner) != is_solid(corner + step_along(axis));
  }
  [[nodiscard]] std::uint32_t vertex_on(const GridCorner& corner, int axis) const {
    return vertices_[index_of(corner)][static_cast<std::size_t>(axis)];
  }

  /// Across a face of the cube there is only the apron of one fine sample to take a difference over.
  [[nodiscard]] Vec3 outward(const GridCorner& corner) const {
    Vec3 slope(0);
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_on_face = corner[axis] % cells_ == 0;
      const GridCorner step = step_along(axis) * (is_on_face ? 1 : stride_);
      slope[axis] = (sample(corner * stride_ - step) - sample(corner * stride_ + step)) *
                    static_cast<float>(is_on_face ? stride_ : 1);
    }
    return slope;
  }

  void add_vertex(const GridCorner& corner, int axis) {
    const GridCorner next = corner + step_along(axis);
    const float share = share_between(sample(corner * stride_), sample(next * stride_));
    const Vec3 along(step_along(axis));
    vertices_[index_of(corner)][static_cast<std::size_t>(axis)] = static_cast<std::uint32_t>(level_.positions.size());
    level_.positions.push_back((Vec3(corner) + along * share) * static_cast<float>(stride_));
    level_.normals.push_back(
        unit(outward(corner) * (1 - share) + outward(next) * share, is_solid(corner) ? along : -along));
  }

  /// Each run of solid corners is cut off alone, as in contour_tables.hpp.
  void try_square(const GridCorner& low, int across, NearestPlace& nearest) const {
    const int u = (across + 1) % 3;
    const int v = (across + 2) % 3;
    const std::array corners{low, low + step_along(u), low + step_along(u) + step_along(v), low + step_along(v)};
    const std::array solid{is_solid(corners[0]), is_solid(corners[1]), is_solid(corners[2]), is_solid(corners[3])};
    const std::array edges{vertex_on(low, u), vertex_on(corners[1], v), vertex_on(corners[3], u), vertex_on(low, v)};
    for (std::size_t entry = 0; entry < 4; ++entry) {
      std::size_t last = entry + 1;
      if (solid[entry] || !solid[last % 4]) continue;
      while (solid[(last + 1) % 4]) ++last;
      nearest.try_edge(edges[entry], edges[last % 4]);
    }
  }

  void try_cell(const GridCorner& low, NearestPlace& nearest) const {
    std::size_t pattern = 0;
    for (int corner = 0; corner < 8; ++corner) pattern |= is_solid(low + cube_corner(corner)) ? 1U << corner : 0U;
    const Contour<15>& contour = contours_[pattern];
    const auto vertex = [&](std::size_t i) {
      return vertex_on(low + cube_corner(cube_edges[contour.edges[i]][0]), contour.edges[i] / 4);
    };
    for (std::size_t i = 0; i < contour.count; i += 3) nearest.try_triangle(vertex(i), vertex(i + 1), vertex(i + 2));
  }

  /// Tries a box of cells. If `pinned` has the bit of one axis it tries only the squares across that axis, and if it
  /// has two bits only the edges along the third axis.
  void search(const GridCorner& low, const GridCorner& high, unsigned pinned, NearestPlace& nearest) const {
    for_each(low, high, [&](const GridCorner& corner) {
      if (pinned == 0) return try_cell(corner, nearest);
      if (std::has_single_bit(pinned)) return try_square(corner, std::countr_zero(pinned), nearest);
      if (const int axis = std::countr_one(pinned); is_crossed(corner, axis))
        nearest.try_vertex(vertex_on(corner, axis));
    });
  }

  /// Tries the cells around a point. The search keeps within a block of cells, because finer chunks, which have only
  /// an eighth or less of this one's samples, must find the same place. A point on a block's border stays on it.
  void search_around(const GridCorner& cell, unsigned on_planes, NearestPlace& nearest) const {
    const auto is_on_multiple = [&](int axis, int size) {
      return (on_planes >> axis & 1U) != 0 && cell[axis] % std::min(size, cells_) == 0;
    };
    const int block = is_on_multiple(0, 8) || is_on_multiple(1, 8) || is_on_multiple(2, 8) ? 4 : std::min(8, cells_);
    GridCorner low = cell;
    GridCorner high = cell;
    unsigned pinned = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (is_on_multiple(axis, block)) {
        pinned |= 1U << axis;
        continue;
      }
      if (cell[axis] % block > 0) --low[axis];
      if ((cell[axis] + 1) % block > 0 && (on_planes >> axis & 1U) == 0) ++high[axis];
    }
    search(low, high, pinned, nearest);
  }

  MeshPlace place_of(const Vec3& point, const Vec3& normal) {
    const GridCorner cell = GridCorner(point) / stride_;
    unsigned on_planes = 0;
    for (int axis = 0; axis < 3; ++axis)
      on_planes |= point[axis] == static_cast<float>(cell[axis] * stride_) ? 1U << axis : 0U;
    KNOLL_ASSERT(on_planes != 7);
    // Vertices on the edges and faces of coarse cells stay there if they can, so that they trace the coarse triangles.
    NearestPlace nearest(level_.positions, point);
    search(cell, cell, on_planes, nearest);
    if (!nearest.is_found()) search_around(cell, on_planes, nearest);
    if (nearest.is_found()) return nearest.place();

    // Of the two samples that the vertex lies between, it goes to the one that the coarse surface overlooks.
    const int half = stride_ / 2;
    GridCorner end = GridCorner(point) / half * half;
    const bool is_overlooked = (sample(end) > 0) != is_solid(cell);
    for (int axis = 0; axis < 3 && !is_overlooked; ++axis)
      end[axis] += point[axis] > static_cast<float>(end[axis]) ? half : 0;
    const auto vertex = static_cast<std::uint32_t>(level_.positions.size());
    level_.positions.emplace_back(end);
    level_.normals.push_back(normal);
    return {{vertex, vertex, vertex}, {1, 0, 0}};
  }

  CubeSamples samples_;
  int stride_;
  int cells_;
  std::span<const Contour<15>> contours_ = cube_contours();
  std::vector<std::array<std::uint32_t, 3>> vertices_;  ///< Those on the three edges that lead on from each corner.
  CoarseLevel level_;
};

/// The skirts are the transition cells. Only those use the last vertices of the mesh, which are the coarse ones.
std::vector<Skirt> voxel_skirts(const Chunk& chunk) {
  const std::uint32_t last_fine = std::ranges::max(chunk.ground.indices);
  std::vector<Skirt> skirts;
  for (const Side side : cube_sides) {
    if (!is_outer_side(chunk.key, side)) continue;
    Skirt& skirt = skirts.emplace_back(Skirt{side});
    for (const std::uint32_t vertex : chunk.seams[static_cast<std::size_t>(side)].coarse)
      skirt.corners.push_back({vertex, vertex > last_fine});
  }
  return skirts;
}

}  // namespace

void add_voxel_morphs(Chunk& chunk, const CubeSamples& samples, float cell, int coarser_levels) {
  KNOLL_ASSERT(!chunk.ground.indices.empty());
  // In cells, a vertex is at a multiple of 1/4096, so rounding gives back its exact place; see `share_between`.
  std::vector<Vec3> points(chunk.ground.positions.size());
  std::ranges::transform(chunk.ground.positions, points.begin(), [per_metre = 4096.0 / cell](const Vec3& position) {
    return Vec3(GridCorner(DVec3(position) * per_metre + 0.5)) / 4096.0F;
  });
  std::vector<CoarseLevel> levels;
  std::size_t count = 0;  // The vertices of the last level that are on its surface.
  for (int i = 0; i < std::min(coarser_levels, morph_levels); ++i) {
    CoarseSurface surface(samples, 2 << i);
    const std::span<const Vec3> finer = i == 0 ? std::span(points) : std::span(levels.back().positions).first(count);
    count = surface.level().positions.size();
    levels.push_back(std::move(surface).take(finer, i == 0 ? chunk.ground.normals : levels.back().normals));
  }
  for (CoarseLevel& level : levels) {
    for (Vec3& position : level.positions) position *= cell;
  }
  chunk.copy_paint(add_morphs(chunk.ground, levels, voxel_skirts(chunk), chunk));
}

}  // namespace knoll
