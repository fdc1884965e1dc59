#include "simplify.hpp"

#include <algorithm>

#include "mesh/simplify.hpp"

namespace knoll::bench {

const SimplifyJob& simplify_job() {
  static const SimplifyJob job = [] {
    const World world = world_of("format = 1\nkind = 'endless'\nheight = [{type = 'noise', scale = 256, octaves = 8}]");
    const Sheet map = world.domain().atlas({}, 1025)->map;
    Scratch scratch;
    Grid<float> heights = world.patch(map, map.whole(), scratch).heights;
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
BENCHMARK(whole_grid)->Name("simplify/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
