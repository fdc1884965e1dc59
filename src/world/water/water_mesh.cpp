#include "world/water/water_mesh.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "field/blend.hpp"
#include "mesh/grid_mesh.hpp"

namespace knoll {

namespace {

constexpr std::size_t sea_stride = 4;

/// The sample of the ground that a vertex of the sea lies over.
std::size_t sample_under_sea(const Grid<float>& heights, std::size_t column, std::size_t row) {
  return std::min(row * sea_stride, heights.rows - 1) * heights.width +
         std::min(column * sea_stride, heights.width - 1);
}

}  // namespace

Mesh sea_over(const Patch& patch, double level, const DVec3& origin, std::vector<float>* vertex_depths) {
  const Grid<float>& heights = patch.heights;
  if (extremes_of(heights.values)[0] >= level) return {};
  const Grid<float> flat((heights.width + sea_stride - 2) / sea_stride + 1,
                         (heights.rows + sea_stride - 2) / sea_stride + 1);
  Mesh mesh{.positions = {}, .normals = {}, .indices = grid_triangles(flat)};
  for (std::size_t row = 0; row < flat.rows; ++row) {
    for (std::size_t column = 0; column < flat.width; ++column) {
      const std::size_t i = sample_under_sea(heights, column, row);
      mesh.positions.emplace_back(patch.surface.positions[i] - origin +
                                  DVec3(patch.surface.ups[i]) * (level - heights.values[i]));
      mesh.normals.push_back(patch.surface.ups[i]);
      if (vertex_depths != nullptr) vertex_depths->push_back(static_cast<float>(level - heights.values[i]));
    }
  }
  return mesh;
}

std::vector<std::uint32_t> wet_triangles(const Patch& patch, std::optional<double> sea_level, const Scale& scale,
                                         std::span<const std::uint32_t> triangles) {
  const std::vector<float>& depths = patch.surface.traits.of(Trait::water_depth);
  const double sea = sea_level.value_or(-1e300) + scale.to_game(1e-3);
  const auto is_wet = [&](std::uint32_t i) {
    return depths[i] > 0 && scale.to_game(patch.recipe_heights.values[i]) + scale.to_game(depths[i]) > sea;
  };
  std::vector<std::uint32_t> wet;
  for (std::size_t first = 0; first < triangles.size(); first += 3) {
    const auto corners = triangles.subspan(first, 3);
    if (std::ranges::any_of(corners, is_wet)) wet.insert(wet.end(), corners.begin(), corners.end());
  }
  wet.shrink_to_fit();
  return wet;
}

Mesh fresh_water_over(const Patch& patch, std::optional<double> sea_level, const Scale& scale, const DVec3& origin,
                      std::vector<float>* vertex_depths) {
  const std::vector<float>& depths = patch.surface.traits.of(Trait::water_depth);
  if (!has_any(depths)) return {};
  const Grid<float>& heights = patch.heights;
  const auto up_at = [&](std::size_t i) { return DVec3(patch.surface.ups[i]); };
  const auto surface_at = [&](std::size_t i) {
    return patch.surface.positions[i] + up_at(i) * scale.to_game(depths[i]);
  };
  const auto level_at = [&](std::size_t i) {
    return scale.to_game(patch.recipe_heights.values[i]) + scale.to_game(depths[i]);
  };

  Mesh mesh;
  mesh.indices = wet_triangles(patch, sea_level, scale, grid_triangles(patch.recipe_heights));
  std::vector<std::uint32_t> numbers(depths.size());
  for (const std::uint32_t corner : mesh.indices) numbers[corner] = 1;
  const auto count = static_cast<std::size_t>(std::ranges::count(numbers, 1U));
  mesh.positions.reserve(count);
  mesh.normals.reserve(count);
  if (vertex_depths != nullptr) vertex_depths->reserve(count);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (numbers[i] == 0) continue;
    numbers[i] = static_cast<std::uint32_t>(mesh.positions.size());
    const std::size_t column = i % heights.width;
    const std::size_t row = i / heights.width;
    // Only the water's own slope counts, and not that of the dry ground around.
    const auto toward = [&](bool is_there, std::size_t other) {
      if (!is_there) return surface_at(i);
      return surface_at(other) +
             up_at(other) * (depths[other] > 0 && depths[i] > 0 ? 0 : level_at(i) - level_at(other));
    };
    const DVec3 south = toward(row + 1 < heights.rows, i + heights.width) - toward(row > 0, i - heights.width);
    const DVec3 east = toward(column + 1 < heights.width, i + 1) - toward(column > 0, i - 1);
    mesh.positions.emplace_back(surface_at(i) - origin);
    if (vertex_depths != nullptr) vertex_depths->push_back(static_cast<float>(scale.to_game(depths[i])));
    mesh.normals.emplace_back(unit(cross(south, east), up_at(i)));
  }
  for (std::uint32_t& index : mesh.indices) index = numbers[index];
  return mesh;
}

void add_sea(Chunk& chunk, const Patch& patch, double level) {
  chunk.sea = sea_over(patch, level, chunk.origin, &chunk.sea_depths);
  if (chunk.sea.positions.empty()) return;
  const Grid<float> flat(chunk_cells / sea_stride + 1, chunk_cells / sea_stride + 1);
  KNOLL_ASSERT(chunk.sea.positions.size() == flat.values.size());
  chunk.sea.indices = grid_triangles(flat, 1);
  chunk.sea_seams = grid_seams(flat);
}

}  // namespace knoll
