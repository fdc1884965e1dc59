// Roads, towns and routes.

#include "world/query/roads.hpp"

#include "capi/handles.hpp"
#include "capi/points.hpp"
#include "world/query/settlements.hpp"

using namespace knoll;
using namespace knoll::capi;

namespace {

/// The items of an array, with what holds their names.
template <class Owner, class Item>
struct NamedItems {
  std::vector<Owner> owners;
  std::vector<Item> items = {};

  [[nodiscard]] std::size_t size() const { return items.size(); }
  [[nodiscard]] const Item* data() const { return items.data(); }
};

knoll_array* array_of_lines(std::vector<RoadLine> lines) {
  NamedItems<RoadLine, knoll_road_point> all{std::move(lines)};
  for (std::uint32_t road = 0; road < all.owners.size(); ++road) {
    const RoadLine& line = all.owners[road];
    for (std::size_t i = 0; i < line.points.size(); ++i) {
      const DVec3& at = line.points[i];
      all.items.push_back({{at.x, at.y, at.z}, line.width, line.name.c_str(), road, line.junctions[i]});
    }
  }
  return new knoll_array(std::move(all));
}

}  // namespace

knoll_status knoll_world_roads(const knoll_world* world, const knoll_area* area, knoll_array** points) {
  return guarded([&] {
    knoll_array*& slot = out_handle(points, "points");
    const auto now = checked_handle(world).live->now();
    const std::vector<CellBox> boxes = cover_of(*now, area);
    unwrap(check_country_area(*now, boxes));
    slot = array_of_lines(roads_under(*now, boxes));
  });
}

knoll_status knoll_world_settlements(const knoll_world* world, const double point[3], uint32_t count,
                                     double max_distance, knoll_array** settlements) {
  return guarded([&] {
    knoll_array*& slot = out_handle(settlements, "settlements");
    const auto now = checked_handle(world).live->now();
    NamedItems<SettlementInfo, knoll_settlement> all{
        unwrap(nearest_settlements(*now, vector_of(point, "point"), max_distance, count))};
    all.items.reserve(all.owners.size());
    for (const auto& [id, name, at, radius, buildings] : all.owners)
      all.items.push_back({id, {at.x, at.y, at.z}, radius, name.c_str(), static_cast<std::uint32_t>(buildings)});
    slot = new knoll_array(std::move(all));
  });
}

knoll_status knoll_world_route(const knoll_world* world, const double from[3], const double to[3],
                               knoll_array** points) {
  return guarded([&] {
    knoll_array*& slot = out_handle(points, "points");
    const auto now = checked_handle(world).live->now();
    slot = array_of_lines({unwrap(route_between(*now, vector_of(from, "from"), vector_of(to, "to")))});
  });
}
