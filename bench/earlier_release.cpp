// Whole chunks of the presets of format 1, from this build and from an earlier release. KNOLL_EARLIER names that
// release's shared library. Both are loaded in the same way, and are called through the C API.

#include <dlfcn.h>
#include <fmt/format.h>
#include <knoll/knoll.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <iterator>

#include "cases.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

class LoadedLibrary {
 public:
  explicit LoadedLibrary(const char* file) : handle_(dlopen(file, RTLD_NOW | RTLD_LOCAL)) {}
  [[nodiscard]] bool is_loaded() const { return handle_ != nullptr; }

  /// The processor time that a new world takes to make the finest chunks at some points, or 0 if a call fails.
  [[nodiscard]] double seconds_for(const std::string& text, const std::vector<DVec3>& points) const {
    const auto create_chunk = find<decltype(knoll_chunk_create)>("knoll_chunk_create");
    const auto destroy_chunk = find<decltype(knoll_chunk_destroy)>("knoll_chunk_destroy");
    knoll_recipe* recipe = nullptr;
    knoll_world* world = nullptr;
    find<decltype(knoll_recipe_load)>("knoll_recipe_load")(text.data(), text.size(), "benchmark", &recipe);
    bool is_made = find<decltype(knoll_world_create)>("knoll_world_create")(recipe, nullptr, &world) == KNOLL_OK;
    const std::clock_t start = std::clock();
    for (const DVec3& point : points) {
      knoll_chunk* chunk = nullptr;
      is_made = is_made && create_chunk(world, &point.x, 0, -1, &chunk) == KNOLL_OK;
      destroy_chunk(chunk);
    }
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    find<decltype(knoll_world_destroy)>("knoll_world_destroy")(world);
    find<decltype(knoll_recipe_destroy)>("knoll_recipe_destroy")(recipe);
    return is_made ? seconds : 0;
  }

 private:
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    return reinterpret_cast<Function*>(dlsym(handle_, name));
  }

  void* handle_;
};

/// The two take turns, and each keeps its quickest round.
void against_earlier(benchmark::State& state, const std::string& text) {
  const char* const earlier = std::getenv("KNOLL_EARLIER");  // NOLINT(concurrency-mt-unsafe): no other thread runs.
  const std::array libraries{LoadedLibrary(KNOLL_LIBRARY), LoadedLibrary(earlier != nullptr ? earlier : KNOLL_LIBRARY)};
  if (earlier == nullptr || !std::ranges::all_of(libraries, &LoadedLibrary::is_loaded)) {
    state.SkipWithError("KNOLL_EARLIER must name the shared library of a release");
    return;
  }
  const World world = world_of(text);
  std::vector<DVec3> points;
  std::ranges::transform(square_of_chunks(world.domain()), std::back_inserter(points),
                         [&](const ChunkKey& key) { return world.domain().middle(key); });
  std::array least{1e9, 1e9};
  while (state.KeepRunning()) {
    for (std::size_t i = 0; i < 2; ++i) least[i] = std::min(least[i], libraries[i].seconds_for(text, points));
  }
  if (std::ranges::min(least) == 0) {
    state.SkipWithError("a library refused the preset");
    return;
  }
  state.counters["now"] = static_cast<double>(points.size()) / least[0];
  state.counters["earlier"] = static_cast<double>(points.size()) / least[1];
  state.counters["ratio"] = least[1] / least[0];
}

const bool has_release_cases = [] {
  const auto add = [](const char* preset, const std::string& text) {
    benchmark::RegisterBenchmark(fmt::format("against_earlier_{}/knoll", preset).c_str(), against_earlier, text)
        ->Iterations(9)
        ->Unit(benchmark::kMillisecond);
  };
  for (const char* preset : {"desert", "alpine", "island", "glades", "earth", "moon"}) {
    std::ifstream file(fmt::format("{}/{}.toml", KNOLL_FROZEN_PRESETS, preset));
    add(preset, {std::istreambuf_iterator<char>(file), {}});
  }
  // Release 0.1.0 refuses this one.
  add("continent", std::string(*preset_text("continent")));
  return true;
}();

}  // namespace
}  // namespace knoll::bench
