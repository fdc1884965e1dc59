#include "bake/bake.hpp"

#include <algorithm>

#include "bake/area/area_bake.hpp"
#include "bake/store/memory.hpp"
#include "bake/tiled/tiled_bake.hpp"

namespace knoll {

Result<World> compile_for_bake(const Recipe& recipe, const Loader& loader, CompileOptions compiling,
                               const BakeOptions& options) {
  if (options.tile || options.max_memory) return World::compile(recipe, loader, compiling);
  // An untiled bake goes over all of its area several times, and would erode a wide one anew each time. Tiles are kept
  // only once they have had to be made again, so a small bake does not use this room.
  constexpr double bytes_a_tile = 300e3;
  const double tiles = std::min(available_memory() / 8, 2e9) / bytes_a_tile;
  compiling.cached_tiles = std::max(compiling.cached_tiles, static_cast<std::size_t>(tiles));
  if (compiling.earlier != nullptr) {
    // Endless land and planets would share the earlier world's tiles, and with them its smaller cache.
    const Abilities can = compiling.earlier->abilities();
    if (can.is_endless || (can.has_maps && !can.is_flat)) compiling.earlier = nullptr;
  }
  return World::compile(recipe, loader, compiling);
}

Status check_bake(const World& world, const BakeOptions& options, const Jobs& jobs) {
  return check_options(world, options)
      .and_then([&] { return world.domain().atlas(options.area, options.resolution); })
      .and_then([&](Atlas&& atlas) {
        return check_best_case({.world = world, .options = options, .jobs = jobs, .atlas = std::move(atlas)});
      });
}

Result<BakeResult> bake(const World& world, const BakeOptions& options, const Jobs& jobs) {
  if (const Status status = check_options(world, options); !status) return failure(status);
  if (options.tile) return bake_tiles(world, options, jobs);
  Result<Atlas> atlas = world.domain().atlas(options.area, options.resolution);
  if (!atlas) return failure(atlas);
  BakeContext context{.world = world, .options = options, .jobs = jobs, .atlas = std::move(*atlas)};
  return memory_for(context).and_then([&](double /*bytes*/) {
    context.materials = materials_for(world, options);
    return bake_area(context, options.folder);
  });
}

}  // namespace knoll
