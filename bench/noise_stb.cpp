#define STB_PERLIN_IMPLEMENTATION
#include <stb_perlin.h>

#include "cases.hpp"

namespace knoll::bench {
namespace {

/// It has only 3D noise, so a 2D grid is one slice of that.
float fbm(float x, float y, float z) {
  return stb_perlin_fbm_noise3(x / wavelength, y / wavelength, z / wavelength, 2, 0.5F, octaves);
}

void grid(benchmark::State& state, std::size_t side, std::size_t count) {
  measure(state, count, [&](std::span<float> out) {
    for (std::size_t i = 0, z = 0; i < count; ++z) {
      for (std::size_t y = 0; y < side; ++y) {
        for (std::size_t x = 0; x < side; ++x)
          out[i++] = fbm(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
      }
    }
  });
}

void stb_points(benchmark::State& state, Points<double> (*make)()) {
  const Points<float> at = to_floats(make());
  measure(state, at[0].size(), [&](std::span<float> out) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = fbm(at[0][i], at[1][i], at[2][i]);
  });
}

BENCHMARK_CAPTURE(grid, , side_2d, samples_2d)->Name("fbm2d_grid/stb_perlin");
BENCHMARK_CAPTURE(grid, , side_3d, samples_3d)->Name("fbm3d_grid/stb_perlin");
BENCHMARK_CAPTURE(stb_points, , sphere_points)->Name("fbm3d_points/stb_perlin");
BENCHMARK_CAPTURE(stb_points, , patch_points)->Name("fbm3d_patch/stb_perlin");

}  // namespace
}  // namespace knoll::bench
