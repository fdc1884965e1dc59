// What ground cover adds to the making of a chunk.

#include "world/cover.hpp"

#include <ctime>

#include "cases.hpp"

namespace knoll::bench {
namespace {

/// Grassy hills, all of which each rule covers. The argument is the number of rules. Times are the processor's.
void cover(benchmark::State& state) {
  std::string recipe =
      "format = 2\nkind = 'endless'\nspacing = 2\nheight = [{type = 'noise', scale = 300, amplitude = 20}]\n"
      "materials = [{name = 'grass'}]\n";
  for (std::int64_t rule = 0; rule < state.range(0); ++rule) recipe += "[[cover]]\n";
  const World world = world_of(recipe);
  Scratch scratch;
  double ticks = 0;
  double patches = 0;
  double chunks = 0;
  while (state.KeepRunning()) {
    for (const ChunkKey& key : square_of_chunks(world.domain())) {
      Chunk chunk = world.generate(key, scratch);
      const std::clock_t start = std::clock();
      add_cover(world, chunk, scratch);
      ticks += static_cast<double>(std::clock() - start);
      for (const CoverGroup& group : chunk.cover) patches += static_cast<double>(group.patches.size());
      ++chunks;
    }
  }
  state.counters["cover_ms"] = 1000 * ticks / CLOCKS_PER_SEC / chunks;
  state.counters["patches"] = patches / chunks;
  state.counters["kb"] = patches * sizeof(CoverPatch) / 1000 / chunks;
}
BENCHMARK(cover)->Name("cover/knoll")->Arg(3)->Arg(30)->Iterations(1)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
