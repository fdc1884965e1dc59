// Whole chunks of each preset at the finest level: heights, normals, weights and triangles.

#include <fmt/core.h>

#include "cases.hpp"
#include "world/presets.hpp"

namespace knoll::bench {
namespace {

void chunks(benchmark::State& state, std::string_view recipe, int threads) {
  constexpr std::int64_t side = 16;
  const World world = world_of(recipe);
  const Domain& domain = world.domain();
  std::vector<ChunkKey> keys;
  for (ChunkKey row = domain.key_at(domain.home(), 0); keys.size() < side * side;
       row = domain.neighbour(row, Side::south)) {
    keys.push_back(row);
    while (keys.size() % side != 0) keys.push_back(domain.neighbour(keys.back(), Side::east));
  }
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(Jobs{.threads = threads}.for_each("", keys.size(), [&](std::size_t i, Scratch& scratch) {
      benchmark::DoNotOptimize(world.generate(keys[i], scratch));
    }));
  }
  state.SetItemsProcessed(state.iterations() * side * side);
}

const bool registered = [] {
  for (const EmbeddedFile& preset : presets()) {
    for (const int threads : {1, 2}) {
      const std::string name = fmt::format("chunks_{}{}/knoll", preset.name, threads == 1 ? "" : "_2_threads");
      benchmark::RegisterBenchmark(name.c_str(), chunks, preset.text, threads)
          ->UseRealTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  return true;
}();

}  // namespace
}  // namespace knoll::bench
