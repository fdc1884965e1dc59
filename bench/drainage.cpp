// Fills the hollows of a map, routes its water and adds up each sample's catchment, on one thread.

#include "hydro/drainage.hpp"

#include "drainage.hpp"
#include "field/noise/noise.hpp"

namespace knoll::bench {

Grid<float> drainage_map() {
  Grid<float> map(2048, 2048);
  std::vector<double> places(map.width);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = static_cast<double>(i);
  Scratch scratch;
  Noise({.scale = 256, .octaves = 6}, 2, {}, 100)
      .sample({.is_grid = true, .axes = {places, places}}, map.values, scratch);
  return map;
}

namespace {

void drainage(benchmark::State& state) {
  const Grid<float> map = drainage_map();
  while (state.KeepRunning()) {
    Grid<float> filled = map;
    Drainage drainage;
    drainage.route(filled, {}, {.threads = 1});
    drainage.fill(filled);
    std::vector<std::uint32_t> catchments(map.values.size(), 1);
    drainage.accumulate(catchments);
    benchmark::DoNotOptimize(catchments.data());
    benchmark::DoNotOptimize(filled.values.data());
  }
  state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(map.values.size()));
}

BENCHMARK(drainage)->Name("drainage/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
