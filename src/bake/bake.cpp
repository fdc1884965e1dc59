#include "bake/bake.hpp"

#include "bake/area/area_bake.hpp"
#include "bake/tiled/tiled_bake.hpp"

namespace knoll {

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
