// Whole chunks of each preset at the finest level: heights, normals, weights, triangles and objects.

#include <fmt/format.h>

#include "cases.hpp"
#include "world/settings/presets.hpp"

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

/// Every finest chunk of a planet, in samples a second. The argument is its radius.
void whole_planet(benchmark::State& state) {
  const World world =
      world_of(fmt::format("format = 1\nkind = 'planet'\nradius = {}\nscatter = [{{}}]\n"
                           "height = [{{type = 'continents'}}, {{type = 'gullies', scale = 60, depth = 3}}]",
                           state.range(0)));
  const std::int64_t side = std::int64_t{1} << world.domain().roots({}, 0)[0].level;
  Scratch scratch;
  while (state.KeepRunning()) {
    for (std::int64_t i = 0; i < 6 * side * side; ++i)
      benchmark::DoNotOptimize(world.generate({i % side, i / side / side, i / side % side, 0}, scratch));
  }
  state.SetItemsProcessed(state.iterations() * 6 * side * side * chunk_cells * chunk_cells);
}
BENCHMARK(whole_planet)->Name("whole_planet/knoll")->Arg(80)->Arg(320)->Arg(1280)->Unit(benchmark::kMillisecond);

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
