// Loading and saving a game.

#include "world/persist/edit_log.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <deque>
#include <string>

#include "cases.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

/// Logs of 2,000 and 20,000 requests, each of which places one site. They lie 150 m apart, in rows of 128, and places
/// where no site fits are passed over. If `is_crowded` they are all in one square, and older sites are removed to make
/// room.
std::array<std::string, 2> site_logs(std::string_view recipe, bool is_crowded) {
  World world = world_of(recipe);
  const auto has_pads = [](const ObjectRule& rule) { return rule.sites != nullptr && !rule.sites->settings().on_lane; };
  const std::string rule = std::ranges::find_if(world.rules(), has_pads)->name;
  Scratch scratch;
  std::array<std::string, 2> logs;
  std::deque<Object> standing;
  for (int i = 0, granted = 0; granted < 20'000; ++i) {
    const int row = i / 128;
    const GroundRect area =
        is_crowded ? GroundRect{DVec3(0), {200, 200}} : GroundRect{DVec3(i % 128, 0, row) * 150.0, {100, 100}};
    const SitesAdded added = *with_sites(world, {rule, area, 1}, scratch);
    if (added.sites.empty()) continue;
    world = added.world;
    standing.push_back(added.sites[0]);
    if (is_crowded && standing.size() > 4) {
      world = *without_object(world, {standing[0].id, standing[0].position}, scratch);
      standing.pop_front();
    }
    if (++granted == 2000) logs[0] = edit_log_of(world);
  }
  logs[1] = edit_log_of(world);
  return logs;
}

/// Each log is loaded into a new world of the desert, which has planned nothing yet.
void load_sites(benchmark::State& state, bool is_crowded) {
  const std::string_view recipe = preset_text("desert").value_or("");
  const std::array<std::string, 2> logs = site_logs(recipe, is_crowded);
  std::array<double, 2> seconds{};
  double save_seconds = 0;
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      const World world = world_of(recipe);
      const auto start = std::chrono::steady_clock::now();
      const Result<World> loaded = with_edit_log(world, logs[i]);
      seconds[i] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (!loaded) return state.SkipWithError(loaded.error().front().message.c_str());
      const auto saving = std::chrono::steady_clock::now();
      benchmark::DoNotOptimize(edit_log_of(*loaded));
      save_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - saving).count();
    }
  }
  state.counters["load_2000_s"] = {seconds[0], benchmark::Counter::kAvgIterations};
  state.counters["load_20000_s"] = {seconds[1], benchmark::Counter::kAvgIterations};
  state.counters["save_20000_ms"] = 1e3 * save_seconds;
  state.counters["ratio"] = seconds[1] / seconds[0];
}
BENCHMARK_CAPTURE(load_sites, spread, false)->Name("load_site_requests/knoll")->Unit(benchmark::kSecond)->Iterations(1);
BENCHMARK_CAPTURE(load_sites, crowded, true)->Name("load_site_waves/knoll")->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace knoll::bench
