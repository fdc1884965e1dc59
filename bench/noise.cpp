// Knoll's noise, through the same compiled Field that a recipe's stack becomes.

#include <fmt/format.h>

#include <numeric>

#include "cases.hpp"

namespace knoll::bench {
namespace {

void measure_noise(benchmark::State& state, std::string_view basis, int levels, const Positions& positions) {
  const World world = world_of(
      fmt::format("format = 1\nkind = 'endless'\nheight = [{{type = 'noise', noise = '{}', scale = {}, octaves = {}}}]",
                  basis, wavelength, levels));
  Diagnostics faults;
  const Field field = FieldCompiler({.dimensions = positions.dimensions}, {}, {}, {}, faults)
                          .stack(world.settings().height, {}, Stage::shape);
  Scratch scratch;
  measure(state, positions.size(), [&](std::span<float> out) { field.sample(positions, out, scratch); });
}

void grid(benchmark::State& state, std::string_view basis, int levels, std::size_t dimensions) {
  std::vector<double> axis(dimensions == 2 ? side_2d : side_3d);
  std::iota(axis.begin(), axis.end(), 0.0);
  measure_noise(state, basis, levels, {dimensions, true, {axis, axis, axis}});
}

void points(benchmark::State& state, Points<double> (*make)(), std::size_t row_length) {
  const auto [x, y, z] = make();
  measure_noise(state, "perlin", octaves, {3, false, {x, y, z}, row_length});
}

BENCHMARK_CAPTURE(grid, , "perlin", octaves, 2)->Name("fbm2d_grid/knoll");
BENCHMARK_CAPTURE(grid, , "perlin", octaves, 3)->Name("fbm3d_grid/knoll");
BENCHMARK_CAPTURE(grid, , "simplex", 1, 2)->Name("simplex2d_grid/knoll");
BENCHMARK_CAPTURE(grid, , "cellular", 1, 2)->Name("cellular2d_grid/knoll");
BENCHMARK_CAPTURE(points, , sphere_points, 0)->Name("fbm3d_points/knoll");
BENCHMARK_CAPTURE(points, , patch_points, chunk_cells + 1)->Name("fbm3d_patch/knoll");

}  // namespace
}  // namespace knoll::bench
