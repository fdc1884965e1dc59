// Craters in the `desert` preset, and passing them between players.

#include <algorithm>
#include <ctime>

#include "cases.hpp"
#include "world/edits/digging.hpp"
#include "world/persist/exchange.hpp"
#include "world/query/queries.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

/// Adds the processor time of a call to a counter, which is reported as the mean of all iterations.
template <class Call>
auto counted(benchmark::State& state, const char* name, const Call& call) {
  const std::clock_t start = std::clock();
  auto result = call();
  state.counters[name] = {state.counters[name] + 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC,
                          benchmark::Counter::kAvgIterations};
  return result;
}

/// A ball of 4 cells' radius at a random place on the ground, within `spread` cells of the middle of a chunk.
Brush shell(const World& world, int index, double spread, Scratch& scratch) {
  const auto along = [&](int axis) { return 32 + Random{}.with(index).with(axis).between(-spread, spread); };
  const double cell = world.domain().spacing(0);
  const DVec3 place = ground_at(world, std::array{DVec3(along(0), 0, along(1)) * cell}, scratch)[0].position;
  return {.position = place, .radius = 4 * cell};
}

/// The desert after brushes of every action.
World shelled_desert(std::size_t count, double spread, Scratch& scratch) {
  World world = world_of(preset_text("desert").value_or(""));
  for (int i = 0; world.history().size() < count; ++i) {
    Brush brush = shell(world, -1 - i, spread, scratch);
    brush.action = static_cast<Brush::Action>(i % 4);
    brush.material = static_cast<std::uint32_t>(i % 3);
    world = with_brush(world, brush, scratch)->world;
  }
  return world;
}

/// Each iteration is one dig anywhere in a chunk, with its report and every finest chunk that it touches.
void crater(benchmark::State& state, std::size_t earlier, double spread) {
  Scratch scratch;
  const World world = shelled_desert(earlier, spread, scratch);
  std::vector<Brush> brushes(512);
  for (std::size_t i = 0; i < brushes.size(); ++i)
    brushes[i] = shell(world, static_cast<int>(i), std::min(spread, 32.0), scratch);
  // A game has made the chunks that it digs into, and so has planned their sites and lanes.
  const std::vector<ChunkKey> keys =
      world.domain().cover(DVec3(32, 0, 32) * world.domain().spacing(0), 80 * world.domain().spacing(0), 0);
  for (const ChunkKey& key : keys) benchmark::DoNotOptimize(world.generate(key, scratch));
  double chunks = 0;
  for (std::size_t i = 0; state.KeepRunning(); ++i) {
    const World dug =
        counted(state, "call_ms", [&] { return with_brush(world, brushes[i % brushes.size()], scratch)->world; });
    const std::vector<Change> changes = dug.changes_from(world);
    for (const ChunkKey& key : keys) {
      if (std::ranges::none_of(changes, [&](const Ball& change) { return world.domain().is_touched(key, change); }))
        continue;
      benchmark::DoNotOptimize(counted(state, "remake_ms", [&] { return dug.generate(key, scratch); }));
      ++chunks;
    }
  }
  state.counters["chunks"] = {chunks, benchmark::Counter::kAvgIterations};
}

/// In each iteration a player and the server dig at once. The player gets the server's dig first, so it has to make its
/// own again, and then it gets its own confirmed.
void race(benchmark::State& state, std::size_t earlier) {
  Scratch scratch;
  World server = shelled_desert(earlier, 32, scratch);
  World player = as_player(server, 1);
  const std::uint64_t fingerprint = server.fingerprint();
  const auto message_of = [&](const World& from, std::uint64_t point) {
    return counted(state, "three_takes_ms", [&] { return edits_since({from, fingerprint}, point)->bytes; });
  };
  const auto receive = [&](const char* name, World& to, std::uint32_t sender, const std::string& bytes) {
    to = counted(state, name, [&] { return with_message({to, fingerprint}, sender, bytes, scratch)->world; });
    state.counters["bytes"] = static_cast<double>(bytes.size());
  };
  for (int i = 0; state.KeepRunning(); i += 2) {
    player = with_brush(player, shell(player, i, 32, scratch), scratch)->world;
    server = with_brush(server, shell(server, i + 1, 32, scratch), scratch)->world;
    receive("reorder_ms", player, server_player, message_of(server, player.membership().ordered.size()));
    receive("serve_ms", server, 1, message_of(player, 0));
    receive("confirm_ms", player, server_player, message_of(server, player.membership().ordered.size()));
  }
}

BENCHMARK_CAPTURE(crater, , 0, 32)->Name("crater/knoll")->Unit(benchmark::kMillisecond)->Iterations(512);
BENCHMARK_CAPTURE(crater, , 10'000, 0.5)->Name("crater_on_10000/knoll")->Unit(benchmark::kMillisecond)->Iterations(512);
BENCHMARK_CAPTURE(crater, , 10'000, 32)
    ->Name("crater_among_10000/knoll")
    ->Unit(benchmark::kMillisecond)
    ->Iterations(512);
BENCHMARK_CAPTURE(crater, , 10'000, 1000)
    ->Name("crater_far_from_10000/knoll")
    ->Unit(benchmark::kMillisecond)
    ->Iterations(512);
BENCHMARK_CAPTURE(race, , 0)->Name("exchange/knoll")->Unit(benchmark::kMillisecond)->Iterations(256);
BENCHMARK_CAPTURE(race, , 10'000)->Name("exchange_after_10000/knoll")->Unit(benchmark::kMillisecond)->Iterations(256);

}  // namespace
}  // namespace knoll::bench
