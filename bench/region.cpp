// Compiles the preset `island` on one thread: its shape, erosion, rivers, lakes and masks.

#include "cases.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

void island(benchmark::State& state, int samples, bool is_draft) {
  Result<Recipe> recipe = Recipe::parse(*preset_text("island"), "island");
  if (!recipe || !recipe->set({{"spacing"}}, std::to_string(2048.0 / (samples - 1)))) {
    state.SkipWithError("the preset cannot be read");
    return;
  }
  while (state.KeepRunning()) {
    if (!World::compile(*recipe, {}, {.jobs = {.threads = 1}, .is_draft = is_draft}))
      state.SkipWithError("it does not compile");
  }
  state.SetItemsProcessed(state.iterations() * samples * samples);
}

BENCHMARK_CAPTURE(island, , 1025, false)->Name("island/knoll")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(island, , 1025, true)->Name("island_draft/knoll")->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(island, , 4097, false)->Name("island_4097/knoll")->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace knoll::bench
