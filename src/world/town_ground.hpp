#pragma once

// Joins towns to the worlds whose ground is a height field.

#include "place/planning.hpp"
#include "world/towns.hpp"
#include "world/world.hpp"

namespace knoll {

/// `world` is made as far as its `heights`.
Towns plan_towns_on_heights(const Compiled& world, FieldCompiler& fields);

/// `height`, levelled for towns that outlive the result. It raises the marks `pads` and `lanes`.
Field with_towns(const Field& height, const Towns& towns);

/// Takes the ground in and near towns from lanes and sites.
void keep_clear_of_towns(const Compiled& world, std::span<const DVec3> feet, std::span<Sounding> soundings);

/// Those of one of the towns' rules.
std::vector<Object> town_objects_in(const World& world, std::size_t rule, const ChartRect& rect);

/// Relative to `origin`, for ground of the given level. Rectangles that only touch share no triangle.
ModelPart roads_in(const World& world, const ChartRect& rect, const DVec3& origin, int level = 0);

/// Also widens its bounds to hold them.
void add_roads(const World& world, Chunk& chunk);

}  // namespace knoll
