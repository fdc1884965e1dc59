// Built only where FastNoise2 is installed. The guard lets the linter pass where it is not.
#if __has_include(<FastNoise/FastNoise.h>)

#include <FastNoise/FastNoise.h>

#include <cstdlib>

#include "cases.hpp"

namespace knoll::bench {
namespace {

/// KNOLL_SIMD caps the peer too, so that both run on the same instruction set.
FastSIMD::FeatureSet cap() {
  const char* variable = std::getenv("KNOLL_SIMD");
  const std::string_view name = variable != nullptr ? variable : "";
  if (name == "sse4") return FastSIMD::FeatureSet::SSE41;
  return name == "avx2" ? FastSIMD::FeatureSet::AVX2 : FastSIMD::FeatureSet::Max;
}

template <class Generator>
FastNoise::SmartNode<> one_octave() {
  auto generator = FastNoise::New<Generator>(cap());
  generator->SetScale(wavelength);
  return generator;
}

FastNoise::SmartNode<> fbm() {
  auto fractal = FastNoise::New<FastNoise::FractalFBm>(cap());
  fractal->SetSource(one_octave<FastNoise::Perlin>());
  fractal->SetOctaveCount(octaves);
  return fractal;
}

void grid_2d(benchmark::State& state, FastNoise::SmartNode<> (*make)()) {
  const auto noise = make();
  measure(state, samples_2d,
          [&](std::span<float> out) { noise->GenUniformGrid2D(out.data(), 0, 0, side_2d, side_2d, 1, 1, 1); });
}

void grid_3d(benchmark::State& state) {
  const auto noise = fbm();
  measure(state, samples_3d, [&](std::span<float> out) {
    noise->GenUniformGrid3D(out.data(), 0, 0, 0, side_3d, side_3d, side_3d, 1, 1, 1, 1);
  });
}

void points(benchmark::State& state, Points<double> (*make)()) {
  const auto noise = fbm();
  const Points<float> at = to_floats(make());
  measure(state, at[0].size(), [&](std::span<float> out) {
    noise->GenPositionArray3D(out.data(), static_cast<int>(out.size()), at[0].data(), at[1].data(), at[2].data(), 0, 0,
                              0, 1);
  });
}

BENCHMARK_CAPTURE(grid_2d, , fbm)->Name("fbm2d_grid/fastnoise2");
BENCHMARK(grid_3d)->Name("fbm3d_grid/fastnoise2");
BENCHMARK_CAPTURE(grid_2d, , one_octave<FastNoise::Simplex>)->Name("simplex2d_grid/fastnoise2");
BENCHMARK_CAPTURE(grid_2d, , one_octave<FastNoise::CellularDistance>)->Name("cellular2d_grid/fastnoise2");
BENCHMARK_CAPTURE(points, , sphere_points)->Name("fbm3d_points/fastnoise2");
BENCHMARK_CAPTURE(points, , patch_points)->Name("fbm3d_patch/fastnoise2");

}  // namespace
}  // namespace knoll::bench

#endif
