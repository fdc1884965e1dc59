#include "world/query/map_place.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/stages.hpp"

namespace knoll {

Georeference place_of_map(const World& world, const Atlas& atlas) {
  const Area& area = atlas.area;
  const DVec2 step = DVec2(area.across.width(), area.down.width()) /
                     DVec2(std::max<std::size_t>(atlas.map.width, 2) - 1, std::max<std::size_t>(atlas.map.rows, 2) - 1);
  if (const double radius = world.domain().space().radius; radius > 0) {
    return {.system = fmt::format("+proj=longlat +R={}", world.scale().to_game(radius)),
            .origin = {area.across.low, area.down.high},
            .across = {step.x, 0},
            .down = {0, -step.y},
            .is_degrees = true};
  }
  const DVec2 first(area.across.low, area.down.low);
  const std::optional<Georeference>& frame = world.compiled().map_frame;
  // A map that was shrunk or stretched would read back at the size of the source, with slopes that it does not have.
  if (!frame || world.scale().to_game(1.0) != 1) {
    return {.system = R"(LOCAL_CS["Knoll",UNIT["metre",1]])",
            .origin = {first.x, -first.y},
            .across = {step.x, 0},
            .down = {0, -step.y}};
  }
  Georeference place = *frame;
  place.origin = frame->to_map(first);
  place.across *= step.x;
  place.down *= step.y;
  return place;
}

}  // namespace knoll
