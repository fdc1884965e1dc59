// Biomes.

#include "capi/handles.hpp"
#include "capi/points.hpp"
#include "world/query/biome_points.hpp"

using namespace knoll;
using namespace knoll::capi;

knoll_status knoll_world_biome_name(const knoll_world* world, uint32_t index, const char** name) {
  return guarded([&] {
    const Names& names = checked_handle(world).live->unedited().biomes();
    const char*& slot = non_null(name, "name");
    check_index(index, names.size(), "biome");
    slot = names[index].c_str();
  });
}

knoll_status knoll_world_biome(const knoll_world* world, const double* points, size_t count, knoll_biome* biomes) {
  return guarded([&] {
    const World& own = checked_handle(world).live->unedited();
    if (count > 0) check_not_null(biomes, "biomes");
    for_each_piece(own, points, count, [&](std::span<const DVec3> piece, std::size_t first) {
      std::ranges::transform(biomes_at(own, piece, scratch()), biomes + first, [&](const BiomePoint& at) {
        if (!at.biome) return knoll_biome{"", -1, at.weight};
        return knoll_biome{own.biomes()[*at.biome].c_str(), static_cast<std::int32_t>(*at.biome), at.weight};
      });
    });
  });
}
