// What a game's physics and its minimap cost, against what they stand in for. The ratios are of CPU time.

#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "cases.hpp"
#include "stream/streamer.hpp"
#include "world/color_map/color_map.hpp"
#include "world/query/height_grid.hpp"
#include "world/settings/presets.hpp"

namespace knoll::bench {
namespace {

template <class Work>
double cpu_seconds_of(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// Finished heights against the bare field, on the vertices of up to 1,024 cells a side around the world's home.
/// `first_ratio` is that of the first call, which also plans the lanes and sites there.
void height_grid(benchmark::State& state, std::string_view recipe) {
  const World world = world_of(recipe);
  const double spacing = world.domain().spacing(0);
  const double cells = std::min(1024.0, world.domain().bounds().size.value_or(DVec2(1e9)).x / spacing);
  const auto side = static_cast<std::size_t>(cells) + 1;
  const PointGrid grid{world.domain().home() - cells / 2 * spacing, DVec3(spacing), {side, 1, side}};
  const Field field = *world.field("height");
  std::vector<float> out(side * side);
  Scratch scratch;
  const auto bare = [&] { benchmark::DoNotOptimize(sample_field_grid(world, field, grid, out, scratch)); };
  const auto finished = [&] { benchmark::DoNotOptimize(sample_height_grid(world, grid, out, scratch)); };
  const double first = cpu_seconds_of(finished);
  std::array least{1e9, 1e9};
  while (state.KeepRunning())
    least = {std::min(least[0], cpu_seconds_of(bare)), std::min(least[1], cpu_seconds_of(finished))};
  state.counters["ns_a_height"] = 1e9 * least[1] / static_cast<double>(out.size());
  state.counters["ratio"] = least[1] / least[0];
  state.counters["first_ratio"] = first / least[0];
}

/// A client's streamer and a server's, each with a new world and the default options, until they have settled round one
/// viewer on the ground.
void collision_stream(benchmark::State& state, std::string_view recipe) {
  while (state.KeepRunning()) {
    for (const bool is_server : {false, true}) {
      const World world = world_of(recipe);
      Scratch scratch;
      const Viewer viewer{.position = world.ground().ground_at(std::array{world.domain().home()}, scratch)[0].position};
      Streamer streamer(world, {.workers = {.threads = 0}, .is_collision_only = is_server});
      const double seconds = cpu_seconds_of([&] {
        do {
          streamer.update({&viewer, 1}, 1);
          while (const std::optional<StreamEvent> event = streamer.next()) benchmark::DoNotOptimize(event->id);
        } while (!streamer.is_settled());
      });
      const std::string who = is_server ? "server_" : "client_";
      state.counters[who + "ms"] = 1000 * seconds;
      state.counters[who + "chunks"] = static_cast<double>(streamer.stats().made);
      state.counters[who + "MB"] = static_cast<double>(streamer.stats().bytes) / 1e6;
    }
  }
}

/// 512 pixels a side on one thread, of the whole world or else of 2 km.
void minimap(benchmark::State& state, std::string_view recipe) {
  const World world = world_of(recipe);
  const std::vector<Material> materials = world.materials();
  ColorMapRequest request{.width = 512, .rows = 512};
  if (world.abilities().is_endless) request.area = GroundRect{DVec3(0), DVec2(2000)};
  while (state.KeepRunning()) benchmark::DoNotOptimize(color_map(world, request, materials, {.threads = 1}));
}

const bool has_collision_cases = [] {
  for (const EmbeddedFile& preset : presets()) {
    const auto add = [&](std::string_view name, auto* measure_case, int iterations) {
      benchmark::RegisterBenchmark(fmt::format("{}_{}/knoll", name, preset.name).c_str(), measure_case, preset.text)
          ->Iterations(iterations)
          ->Unit(benchmark::kMillisecond);
    };
    constexpr std::array<std::string_view, 5> flat{"alpine", "archipelago", "desert", "glades", "island"};
    if (std::ranges::count(flat, preset.name) > 0) add("height_grid", height_grid, 9);
    add("collision_stream", collision_stream, 1);
    add("color_map", minimap, 1);
  }
  return true;
}();

}  // namespace
}  // namespace knoll::bench
