#include "world/query/avenues.hpp"

#include "place/town/town.hpp"
#include "world/stages.hpp"

namespace knoll {

std::vector<AvenuePoint> avenue_points(const World& world) {
  const Scale& scale = world.scale();
  std::vector<AvenuePoint> points;
  for (const auto& town : world.compiled().towns->all()) {
    const auto place = [&](std::uint32_t node) {
      return scale.to_game(town->frame.place(town->network.nodes[node].point, town->network.nodes[node].height));
    };
    for (const town::Link& link : town->network.links) {
      if (!link.is_main) continue;
      const DVec3 inward = scale.to_game(town->bounds.centre) - place(link.from);
      const DVec3 along = unit(place(link.to) - place(link.from));
      points.push_back({place(link.from), dot(along, inward) < 0 ? -along : along, inward,
                        town->frame.compass(town->network.nodes[link.from].point).up});
    }
    if (!points.empty()) break;
  }
  return points;
}

}  // namespace knoll
