#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "world/world.hpp"

namespace knoll::bench {

/// The noise that every library is asked for: samples are 1 apart.
constexpr int wavelength = 256;
constexpr int octaves = 6;
constexpr int side_2d = 256;
constexpr int side_3d = 64;
constexpr std::size_t samples_2d = std::size_t{side_2d} * side_2d;
constexpr std::size_t samples_3d = std::size_t{side_3d} * side_3d * side_3d;

template <class Number>
using Points = std::array<std::vector<Number>, 3>;

/// 65,536 random points on a sphere.
Points<double> sphere_points();
/// One chunk of a planet whose samples are about 1 apart, away from the middle of its face.
Points<double> patch_points();
Points<float> to_floats(const Points<double>& points);

/// Ends the program if the recipe has a fault.
World world_of(std::string_view recipe);

constexpr std::size_t chunks_a_side = 16;
/// A square of finest chunks, from the world's home to the south-east.
std::vector<ChunkKey> square_of_chunks(const Domain& domain);

/// Times `work`, which fills `count` floats that are aligned for any vector.
template <class Work>
void measure(benchmark::State& state, std::size_t count, const Work& work) {
  Scratch scratch;
  const Buffer<> out = scratch.take(count);
  while (state.KeepRunning()) {
    work(std::span<float>(out));
    benchmark::DoNotOptimize(out.data());
    benchmark::ClobberMemory();
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
}

}  // namespace knoll::bench
