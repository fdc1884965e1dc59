// Digging into the `asteroid` preset, and the memory that a large one takes.

#include <algorithm>
#include <chrono>

#include "cases.hpp"
#include "memory.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"
#include "world/query/queries.hpp"
#include "world/settings/presets.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll::bench {
namespace {

/// The chunks of level 0 that an edit has changed.
std::vector<ChunkKey> touched(const World& after, const World& before) {
  std::vector<ChunkKey> keys;
  for (const Ball& change : after.changes_from(before)) {
    const ChunkKey middle = after.domain().key_at(change.centre, 0);
    VoxelBox{{-1, -1, -1}, {1, 1, 1}}.for_each([&](const Voxel& step) {
      const ChunkKey key{middle.x + step[0], middle.y + step[1], middle.z + step[2], 0};
      if (after.domain().is_touched(key, change) && std::ranges::count(keys, key) == 0) keys.push_back(key);
    });
  }
  return keys;
}

/// What 10,000 brushes have done to a chunk before the digs that are timed.
enum class Past : std::uint8_t {
  none,
  worn,    ///< Each was a dig that took a sliver, so there is about as much surface as before.
  sponge,  ///< Digs and fills all through it have left more surface, and of mixed materials.
};

/// Each dig is a ball of 4 voxels' radius, at a random place on the surface within a chunk's width.
void dig(benchmark::State& state, Past past) {
  World world = world_of(preset_text("asteroid").value_or(""));
  Scratch scratch;
  const double voxel = world.domain().spacing(0);
  const auto surface_at = [&](double x, double z) {
    return cast_ray(world, {x, 160, z}, {0, -1, 0}, 320, scratch)->value_or(RayHit{}).ground.position;
  };
  const DVec3 middle = world.domain().middle(world.domain().key_at(surface_at(0, 0), 0));
  const auto anywhere = [&](int index) {
    const auto along = [&](int axis) { return Random{}.with(index).with(axis).between(-16, 16); };
    return middle + DVec3{along(0), along(1), along(2)} * voxel;
  };
  constexpr int earlier = 10'000;
  for (int i = 0; past == Past::worn && world.history().size() < earlier; ++i) {
    const DVec3 place = anywhere(-1 - i);
    const DVec3 above = surface_at(place.x, place.z) + DVec3(0, 3.95 * voxel, 0);
    world = with_brush(world, {.position = above, .radius = 4 * voxel}, scratch)->world;
  }
  for (int i = 0; past == Past::sponge && i < earlier; ++i) {
    const DVec3 place = anywhere(-1 - i);
    const bool is_fill = i % 2 == 1;
    const Brush brush{.action = is_fill ? Brush::Action::fill : Brush::Action::dig,
                      .position = is_fill ? anywhere(-i) : place,
                      .radius = 4 * voxel};
    if (!is_fill || with_brush(world.unedited(), {.position = brush.position, .radius = voxel / 2}, scratch)->removed !=
                        std::vector<double>(world.palette().size()))
      world = with_brush(world, brush, scratch)->world;
  }
  std::vector<DVec3> places(64);
  for (std::size_t i = 0; i < places.size(); ++i)
    places[i] = surface_at(anywhere(static_cast<int>(i)).x, anywhere(static_cast<int>(i)).z);
  std::size_t chunks = 0;
  std::size_t vertices = 0;
  const auto dig_at = [&](const DVec3& place) {
    const World dug = with_brush(world, {.position = place, .radius = 4 * voxel}, scratch)->world;
    for (const ChunkKey& key : touched(dug, world)) {
      vertices += dug.generate(key, scratch).ground.positions.size();
      ++chunks;
    }
  };
  // A game has made the chunks that it digs into.
  std::ranges::for_each(places, dig_at);
  chunks = vertices = 0;
  for (std::size_t i = 0; state.KeepRunning(); ++i) dig_at(places[i % places.size()]);
  state.counters["chunks"] = {static_cast<double>(chunks), benchmark::Counter::kAvgIterations};
  state.counters["vertices"] = {static_cast<double>(vertices), benchmark::Counter::kAvgIterations};
  state.SetItemsProcessed(state.iterations());
}

/// The first digs of a game, with nothing streamed: 40 shafts of 8 digs each, all over the asteroid. Each dig follows
/// the ray that finds its place.
void first_digs(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  World world = world_of(preset_text("asteroid").value_or(""));
  Scratch scratch;
  const auto timed = [&](const char* name, const auto& call) {
    const Clock::time_point start = Clock::now();
    auto result = call();
    double& slowest = state.counters[name].value;
    slowest = std::max(slowest, std::chrono::duration<double, std::milli>(Clock::now() - start).count());
    return result;
  };
  for (int i = 0; state.KeepRunning(); ++i) {
    const auto along = [&](int axis) { return Random{}.with(i / 8).with(axis).between(-1, 1); };
    const DVec3 out = unit(DVec3{along(0), along(1), along(2)});
    const auto hit = timed("slowest_ray_ms", [&] { return *cast_ray(world, out * 260.0, -out, 520, scratch); });
    if (!hit) continue;
    const Brush brush{.position = hit->ground.position, .radius = 4 * world.domain().spacing(0)};
    world = timed("slowest_dig_ms", [&] { return with_brush(world, brush, scratch)->world; });
  }
}

/// Compiles the preset in a box of 512³ voxels that it fills, and keeps all of its finest chunks.
void large_asteroid(benchmark::State& state) {
  while (state.KeepRunning()) {
    forget_peak_memory();
    std::string recipe(preset_text("asteroid").value_or(""));
    const std::size_t start = recipe.find("spacing =");
    recipe.replace(start, recipe.find("\n\n", start) - start, "spacing = 0.875\nsize = [448, 448, 448]");
    const World world = world_of(recipe);
    Scratch scratch;
    std::vector<Chunk> chunks;
    double triangles = 0;
    world.voxels().space().inner().cubes(cube_shift).for_each([&](const Voxel& cube) {
      triangles +=
          static_cast<double>(chunks.emplace_back(world.generate(key_of(cube), scratch)).ground.indices.size()) / 3;
    });
    state.counters["triangles"] = triangles;
    state.counters["peak_mb"] = megabytes("VmHWM:");
  }
}

BENCHMARK_CAPTURE(dig, , Past::none)->Name("dig/knoll")->Unit(benchmark::kMillisecond)->Iterations(512);
BENCHMARK_CAPTURE(dig, , Past::worn)->Name("dig_after_10000/knoll")->Unit(benchmark::kMillisecond)->Iterations(512);
BENCHMARK_CAPTURE(dig, , Past::sponge)->Name("dig_in_sponge/knoll")->Unit(benchmark::kMillisecond)->Iterations(512);
BENCHMARK(first_digs)->Name("dig_first/knoll")->Unit(benchmark::kMillisecond)->Iterations(320);
BENCHMARK(large_asteroid)->Name("asteroid_512/knoll")->Unit(benchmark::kSecond)->Iterations(1);

}  // namespace
}  // namespace knoll::bench
