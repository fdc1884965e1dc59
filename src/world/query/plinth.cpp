#include "world/query/plinth.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "scene/color.hpp"
#include "world/domain/bounds.hpp"

namespace knoll {
namespace {

struct Stratum {
  double depth = 0;  ///< As a share of the way from the ground to the floor.
  Color color;
};

constexpr std::array<Stratum, 10> strata{{{0, rgb(0x33261B)},
                                          {0.14, rgb(0x4A3624)},
                                          {0.16, rgb(0x7C5A38)},
                                          {0.38, rgb(0x8E6C44)},
                                          {0.40, rgb(0xAA9168)},
                                          {0.52, rgb(0x9C825C)},
                                          {0.54, rgb(0x76604A)},
                                          {0.70, rgb(0x6E5E4E)},
                                          {0.72, rgb(0x6A6862)},
                                          {1, rgb(0x45464A)}}};

/// The ripple of a stratum's boundary, from -1 to 1. It depends only on world position, so neighbouring chunks agree.
double waviness(const DVec3& place, double side, std::size_t stratum) {
  const double angle = 360 * (place.x - 1.3 * place.z) / side + 80 * std::ceil(static_cast<double>(stratum) / 2);
  return 0.55 * sin_degrees(3.1 * angle) + 0.3 * sin_degrees(7.3 * angle) + 0.15 * sin_degrees(19 * angle);
}

/// Gives the last vertex of the roads a share of the morphs of a vertex of the ground.
void follow_morphs(std::size_t top, float share, Chunk& chunk) {
  Morphs& own = chunk.road_morphs;
  own.morphs.push_back(chunk.morphs[top] * share);
  own.far_morphs.push_back(chunk.far_morphs[top] * share);
  own.skirt_flags.push_back(0);
  KNOLL_ASSERT(own.skirt_flags.size() == chunk.roads.mesh.positions.size());
}

/// Adds a wall of strata from the ground down to `floor`. `tops` are vertices of the ground, from left to right as seen
/// from outside.
void add_wall(std::span<const std::size_t> tops, const Vec3& normal, double floor, double side, Chunk& chunk) {
  Mesh& mesh = chunk.roads.mesh;
  constexpr auto rows = static_cast<std::uint32_t>(strata.size());
  chunk.roads.colors.resize(mesh.positions.size(), Vec3(1));
  for (std::size_t column = 0; column < tops.size(); ++column) {
    const Vec3& top = chunk.ground.positions[tops[column]];
    for (std::uint32_t row = 0; row < rows; ++row) {
      const bool is_end = row == 0 || row + 1 == rows;
      const double depth = strata[row].depth + (is_end ? 0 : 0.05 * waviness(chunk.origin + DVec3(top), side, row));
      const auto own = static_cast<std::uint32_t>(mesh.positions.size());
      mesh.positions.emplace_back(top.x, mix(static_cast<double>(top.y), floor - chunk.origin.y, depth), top.z);
      mesh.normals.push_back(normal);
      chunk.roads.colors.push_back(to_linear(strata[row].color));
      if (!chunk.morphs.empty()) follow_morphs(tops[column], static_cast<float>(1 - depth), chunk);
      if (column > 0 && row > 0)
        mesh.indices.insert(mesh.indices.end(), {own, own - 1, own - 1 - rows, own, own - 1 - rows, own - rows});
    }
  }
}

}  // namespace

void add_plinth(const World& world, Chunk& chunk) {
  const std::optional<DVec2> corner = far_corner(world.domain());
  if (!corner || world.sea_level() || chunk.heights.values.empty()) return;
  const double side = std::max(corner->x, corner->y);
  const Range heights = world.height_range();
  const double base = heights.at(-0.1) - 0.05 * side;

  // Anticlockwise as seen from above: the south side, then the east, north and west.
  const auto width = static_cast<std::ptrdiff_t>(chunk.heights.width);
  const std::array<std::ptrdiff_t, 4> steps{1, -width, -1, width};
  const std::array<Vec3, 4> normals{{{0, 0, 1}, {1, 0, 0}, {0, 0, -1}, {-1, 0, 0}}};
  const std::array<double, 4> edges{corner->y, corner->x, 0, 0};
  KNOLL_ASSERT(chunk.ground.positions.size() >= chunk.heights.width * chunk.heights.rows);
  const std::array<std::ptrdiff_t, 2> counts{width, static_cast<std::ptrdiff_t>(chunk.heights.rows)};
  std::ptrdiff_t first = width * (counts[1] - 1);
  for (std::size_t i = 0; i < steps.size(); first += (counts[i % 2] - 1) * steps[i], ++i) {
    std::vector<std::size_t> tops(static_cast<std::size_t>(counts[i % 2]));
    for (std::size_t along = 0; along < tops.size(); ++along)
      tops[along] = static_cast<std::size_t>(first + static_cast<std::ptrdiff_t>(along) * steps[i]);
    const std::vector<Vec3>& ground = chunk.ground.positions;
    if (dot(chunk.origin + DVec3(ground[tops[0]]), DVec3(normals[i])) < edges[i] - 0.01 * world.domain().spacing(0))
      continue;
    add_wall(tops, normals[i], base, side, chunk);
    for (const Vec3& top : {ground[tops.front()], ground[tops.back()]}) {
      const DVec3 foot(chunk.origin.x + top.x, base, chunk.origin.z + top.z);
      chunk.bounds.radius = std::max(chunk.bounds.radius, length(foot - chunk.bounds.centre));
    }
  }
}

}  // namespace knoll
