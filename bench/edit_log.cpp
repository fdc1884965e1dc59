// Loading a saved game.

#include "world/persist/edit_log.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "cases.hpp"
#include "world/edits/edits.hpp"
#include "world/edits/site_requests.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

/// Logs of 2,000 and 20,000 requests, each of which places one site. They lie 150 m apart, in rows of 128. Places where
/// no site fits are passed over.
std::array<std::string, 2> site_logs(std::string_view recipe) {
  World world = world_of(recipe);
  const auto has_pads = [](const ObjectRule& rule) { return rule.sites != nullptr && !rule.sites->settings().on_lane; };
  const std::string rule = std::ranges::find_if(world.rules(), has_pads)->name;
  Scratch scratch;
  std::array<std::string, 2> logs;
  for (int i = 0; world.history().size() < 20'000; ++i) {
    const int row = i / 128;
    const SitesAdded added = *with_sites(world, {rule, {DVec3(i % 128, 0, row) * 150.0, {100, 100}}, 1}, scratch);
    if (added.sites.empty()) continue;
    world = added.world;
    if (world.history().size() == 2000) logs[0] = edit_log_of(world);
  }
  logs[1] = edit_log_of(world);
  return logs;
}

/// Each log is loaded into a new world of the desert, which has planned nothing yet.
void load_sites(benchmark::State& state) {
  const std::string_view recipe = preset_text("desert").value_or("");
  const std::array<std::string, 2> logs = site_logs(recipe);
  std::array<double, 2> seconds{};
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < logs.size(); ++i) {
      const World world = world_of(recipe);
      // What the first load of any log costs would hide how the rest grows.
      benchmark::DoNotOptimize(with_edit_log(world, edit_log_of(world)));
      const auto start = std::chrono::steady_clock::now();
      const Result<World> loaded = with_edit_log(world, logs[i]);
      seconds[i] += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      if (!loaded) state.SkipWithError(loaded.error().front().message.c_str());
    }
  }
  state.counters["load_2000_s"] = {seconds[0], benchmark::Counter::kAvgIterations};
  state.counters["load_20000_s"] = {seconds[1], benchmark::Counter::kAvgIterations};
  state.counters["ratio"] = seconds[1] / seconds[0];
}
BENCHMARK(load_sites)->Name("load_site_requests/knoll")->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace knoll::bench
