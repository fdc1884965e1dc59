// The editor's answer to a change: from a new seed to the moment when a draft's chunks can be drawn.

#include "cases.hpp"
#include "view/live/renderer_cache.hpp"
#include "view/live/world_swapper.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

void first_draft(benchmark::State& state, std::string_view text) {
  const Result<std::shared_ptr<void>> context = enter_headless_gl();
  if (!context) return state.SkipWithError("no OpenGL");
  std::mutex mutex;
  std::vector<Version> arrived;
  Recompiler recompiler({.compiled =
                             [&](std::uint64_t, Result<Version> version) {
                               const std::scoped_lock lock(mutex);
                               arrived.push_back(std::move(version.value()));
                             }},
                        {});
  WorldSwapper scenery;
  ViewRequest request{.camera = {}, .width = 1200, .rows = 800};
  Revision revision{.recipe = *Recipe::parse(text, {})};
  const auto run_until = [&](const std::function<bool()>& is_done) {
    for (; scenery.shown() == nullptr || !is_done(); std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
      const std::scoped_lock lock(mutex);
      for (Version& version : std::exchange(arrived, {})) {
        if (version.overview) request.camera = version.overview->camera;
        scenery.offer(std::move(version));
      }
      scenery.update(request, 0.008);
    }
  };
  const auto settle = [&] { run_until([&] { return scenery.is_settled() && scenery.shown()->version.is_final; }); };
  recompiler.submit(revision);
  settle();
  while (state.KeepRunning()) {
    (void)revision.recipe.set({{"seed"}}, std::to_string(100 + ++revision.number));
    recompiler.submit(revision);
    run_until([&] { return scenery.shown()->version.revision == revision.number; });
    state.PauseTiming();
    settle();
    state.ResumeTiming();
  }
}

const bool is_registered = [] {
  for (const EmbeddedFile& preset : presets()) {
    benchmark::RegisterBenchmark(("draft_" + std::string(preset.name) + "/knoll").c_str(), first_draft, preset.text)
        ->Iterations(5)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  }
  return true;
}();

}  // namespace
}  // namespace knoll::bench
