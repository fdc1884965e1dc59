#include "world/ground/keep_clear.hpp"

#include <algorithm>
#include <utility>

#include "place/scatter/ball_strip.hpp"

namespace knoll {
namespace {

/// No radius counts for more than this many times the obstacles' `min_distance`, which bounds the search.
constexpr double widest_clearing = 16;

void drop_overlapping(std::vector<Placement>& objects, const CellBox& box, const Bulk& bulk, const Obstacles& obstacles,
                      const Ground& ground, Scratch& scratch) {
  const double most = widest_clearing * obstacles.min_distance;
  const auto ball_of = [&](const Placement& object, const Bulk& own) {
    return Ball{object.position, ground.domain().scale().to_game(std::min(own.radius * object.size, most))};
  };
  const Vicinity vicinity{box, objects, std::min(bulk.largest, most) + std::min(obstacles.bulk.largest, most)};
  std::vector<Ball> balls;
  for (const Placement& other : obstacles.find(ground, vicinity, scratch))
    balls.push_back(ball_of(other, obstacles.bulk));
  const BallStrip taken(std::move(balls));
  std::erase_if(objects, [&](const Placement& object) { return taken.touches(ball_of(object, bulk)); });
}

}  // namespace

Producer keeping_clear(Producer own, Bulk bulk, std::vector<Obstacles> obstacles,
                       std::shared_ptr<const Ground> unedited) {
  return [own = std::move(own), bulk, obstacles = std::move(obstacles), unedited = std::move(unedited)](
             const Ground& ground, const CellBox& box, Scratch& scratch) {
    std::vector<Placement> objects = own(ground, box, scratch);
    // The ground that was handed in may know a chunk's vertices.
    const Ground& natural = ground.is_same_as(*unedited) ? ground : *unedited;
    for (const Obstacles& rule : obstacles) {
      if (!objects.empty()) drop_overlapping(objects, box, bulk, rule, natural, scratch);
    }
    return objects;
  };
}

}  // namespace knoll
