#include "simplify.hpp"

#include <algorithm>

#include "mesh/simplify.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll::bench {

const SimplifyJob& simplify_job() {
  static const SimplifyJob job = [] {
    const World world = world_of("format = 1\nkind = 'endless'\nheight = [{type = 'noise', scale = 256, octaves = 8}]");
    const Sheet map = world.domain().atlas({}, 1025)->map;
    Scratch scratch;
    Grid<float> heights = world.heights().patch(map, map.whole(), scratch).heights;
    const auto [low, high] = std::ranges::minmax(heights.values);
    return SimplifyJob{std::move(heights), 0.005 * (high - low)};
  }();
  return job;
}

namespace {

void whole_grid(benchmark::State& state) {
  Scratch scratch;
  measure_simplify(
      state, [&](const SimplifyJob& job) { return simplify({job.heights}, job.max_error, {}, scratch).size() / 3; });
}

/// As a bake does it: in pieces of 128 cells, whose borders cost some triangles.
void in_pieces(benchmark::State& state) {
  constexpr std::size_t cells = 128;
  Scratch scratch;
  Grid<float> piece(cells + 1, cells + 1);
  measure_simplify(state, [&](const SimplifyJob& job) {
    std::size_t triangles = 0;
    for (std::size_t top = 0; top + 1 < job.heights.rows; top += cells) {
      for (std::size_t left = 0; left + 1 < job.heights.width; left += cells) {
        for (std::size_t row = 0; row <= cells; ++row)
          std::copy_n(&job.heights.at(left, top + row), cells + 1, &piece.at(0, row));
        triangles += simplify({piece}, job.max_error, {}, scratch).size() / 3;
      }
    }
    return triangles;
  });
}

BENCHMARK(in_pieces)->Name("simplify_in_pieces/knoll")->Unit(benchmark::kMillisecond);
BENCHMARK(whole_grid)->Name("simplify/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
