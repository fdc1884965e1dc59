// Whole chunks of each preset at the finest level: heights, normals, weights, triangles and objects.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <iterator>

#include "cases.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

/// The first finest chunks of a volume that have any triangles. Most of its chunks are all air or all rock.
std::vector<ChunkKey> chunks_with_surface(const World& world) {
  const Domain& domain = world.domain();
  std::vector<ChunkKey> keys;
  Scratch scratch;
  for (std::vector<ChunkKey> open = domain.roots(domain.home(), 1e9);
       !open.empty() && keys.size() < chunks_a_side * chunks_a_side;) {
    const ChunkKey key = open.back();
    open.pop_back();
    if (!domain.has(key) || world.ground().is_void(key, scratch)) continue;
    if (key.level > 0) {
      std::ranges::copy(domain.children(key), std::back_inserter(open));
    } else if (!world.generate(key, scratch).ground.indices.empty()) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::vector<ChunkKey> keys_for(const World& world) {
  return world.abilities().has_voxels ? chunks_with_surface(world) : square_of_chunks(world.domain());
}

void generate_all(const World& world, std::span<const ChunkKey> keys, int threads) {
  benchmark::DoNotOptimize(Jobs{.threads = threads}.for_each("", keys.size(), [&](std::size_t i, Scratch& scratch) {
    benchmark::DoNotOptimize(world.generate(keys[i], scratch));
  }));
}

/// The same chunks on one thread and on two. Each gets a new world, so that both have to fill its caches. `cpu_ratio`
/// shows work that two threads do twice, or spend on contention, even on a busy machine.
void scaling(benchmark::State& state, std::string_view recipe) {
  const std::vector<ChunkKey> keys = keys_for(world_of(recipe));
  std::array<double, 2> seconds{};
  std::array<double, 2> ticks{};
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < 2; ++i) {
      const World world = world_of(recipe);
      const std::clock_t used = std::clock();
      const auto start = std::chrono::steady_clock::now();
      generate_all(world, keys, static_cast<int>(i) + 1);
      seconds[i] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      ticks[i] += static_cast<double>(std::clock() - used);
    }
  }
  const auto count = static_cast<double>(state.iterations() * std::ssize(keys));
  state.counters["one_thread"] = count / seconds[0];
  state.counters["two_threads"] = count / seconds[1];
  state.counters["scaling"] = seconds[0] / seconds[1];
  state.counters["cpu_ratio"] = ticks[1] / ticks[0];
}

void chunks(benchmark::State& state, std::string_view recipe, int threads) {
  World world = world_of(recipe);
  const bool has_voxels = world.abilities().has_voxels;
  const std::vector<ChunkKey> keys = keys_for(world);
  while (state.KeepRunning()) {
    if (has_voxels) {
      // A world caches its voxels, so only a new one shows what they cost.
      state.PauseTiming();
      world = world_of(recipe);
      state.ResumeTiming();
    }
    generate_all(world, keys, threads);
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(keys));
}

/// `share` is the processor time that morphs take, over that of making the same chunks.
void morphs(benchmark::State& state, std::string_view recipe) {
  const std::vector<ChunkKey> keys = keys_for(world_of(recipe));
  std::array<double, 2> ticks{};
  Scratch scratch;
  while (state.KeepRunning()) {
    const World world = world_of(recipe);
    for (const ChunkKey& key : keys) {
      const std::clock_t start = std::clock();
      Chunk chunk = world.generate(key, scratch);
      const std::clock_t made = std::clock();
      world.add_morphs(chunk, scratch);
      ticks[0] += static_cast<double>(made - start);
      ticks[1] += static_cast<double>(std::clock() - made);
    }
  }
  state.counters["share"] = ticks[1] / ticks[0];
  state.counters["morph_ms"] =
      1000 * ticks[1] / CLOCKS_PER_SEC / static_cast<double>(state.iterations() * std::ssize(keys));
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
    benchmark::RegisterBenchmark(fmt::format("morphs_{}/knoll", preset.name).c_str(), morphs, preset.text)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
    benchmark::RegisterBenchmark(fmt::format("scaling_{}/knoll", preset.name).c_str(), scaling, preset.text)
        ->Iterations(1)
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace knoll::bench
