#include "bake/job/options.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knoll {

std::vector<std::string> target_names() { return {"gltf", "unity", "unreal", "godot"}; }

std::vector<std::string> bake_parts() {
  return {"mesh", "objects", "water", "vox", "cells", "height", "color", "normal", "splat"};
}

bool has_part(const World& world, std::string_view part) {
  const Abilities can = world.abilities();
  if (part == "water") return can.has_inland_water;
  if (part == "cells") return can.has_cells;
  if (part == "vox") return can.has_voxels;
  return part == "mesh" || part == "objects" || can.has_maps;
}

Status check_options(const World& world, const BakeOptions& options) {
  // A bake with no files would only delete the earlier bake.
  const auto is_there = [&](const std::string& part) { return has_part(world, part); };
  if (!options.only.empty() && std::ranges::none_of(options.only, is_there) && !options.collision && !options.obj &&
      !options.stl) {
    std::vector<std::string> parts = bake_parts();
    std::erase_if(parts, std::not_fn(is_there));
    return failure(fmt::format("this world has no '{}' to bake", options.only[0]), suggest("", parts));
  }
  if (options.max_error && (*options.max_error < 0 || !std::isfinite(*options.max_error))) {
    return failure(fmt::format("the greatest error cannot be {}", *options.max_error),
                   "give a number of metres, 0 or more");
  }
  if (options.max_error && !world.abilities().has_maps)
    return failure("only a height field can be simplified",
                   "leave out --max-error; a lower --resolution makes a volume coarser");
  if (options.lods > BakeOptions::most_lods)
    return failure(fmt::format("{} levels of detail are over the limit of {}", options.lods, BakeOptions::most_lods));
  if (options.lods > 0 && !options.only.empty() && std::ranges::count(options.only, "mesh") == 0)
    return failure("levels of detail go with the mesh, which --only leaves out", "add mesh to --only, or drop --lods");
  if (options.cube_faces && (world.domain().curvature() == 0 || options.area || options.tile))
    return failure("only a whole planet has cube faces", "leave out --cube-faces, or --area and --tile");
  if (options.shard.index >= options.shard.count)
    return failure(fmt::format("there is no shard {} of {}", options.shard.index, options.shard.count),
                   "shards count from 0");
  if (options.shard.count > 1 && !options.shard.is_rank && !options.tile)
    return failure("only a tiled bake can be shared", "add --tile 1024");
  return {};
}

}  // namespace knoll
