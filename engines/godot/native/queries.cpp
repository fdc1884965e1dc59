// A KnollGenerator's queries.

#include <algorithm>

#include "generator.hpp"

namespace knoll::godot {
namespace {

Value ground_value(const Space& space, const knoll_ground& ground) {
  return Value::dictionary({{"position", space.from_world(ground.position)},
                            {"normal", vector_of(ground.normal)},
                            {"altitude", ground.altitude},
                            {"water_depth", ground.water_depth},
                            {"material", ground.material}});
}

Value ground_under(Generator& self, const Value& point) {
  return ground_value(self.space, self.world().ground(self.space.to_world(point)));
}

Value biome_under(Generator& self, const Value& point) { return self.world().biome(self.space.to_world(point)).name; }

Value cast_ray(Generator& self, const Value& from, const Value& direction, const Value& length) {
  const auto hit = self.world().cast_ray(self.space.to_world(from), Space().to_world(direction), length.number());
  return hit ? ground_value(self.space, *hit) : Value();
}

/// `rule` is empty for all rules.
Value objects_in(Generator& self, const Value& center, const Value& width, const Value& length, const Value& rule) {
  const std::string name = rule.text();
  return self.space.value_of(
      self.world().objects(self.space.area_of(center, width, length), name.empty() ? nullptr : name.c_str()));
}

/// Cuts a list of points wherever `line_of` changes, and gives an array with the `value_of` each part.
template <class Item, class Number, class ValueOf>
Value lines_of(const std::vector<Item>& points, Number Item::* line_of, const ValueOf& value_of) {
  std::vector<Value> lines;
  for (auto first = points.begin(); first != points.end();) {
    const auto end =
        std::find_if(first, points.end(), [&](const Item& point) { return point.*line_of != (*first).*line_of; });
    lines.push_back(value_of(std::span(first, end)));
    first = end;
  }
  return Value::array(lines);
}

template <class Item>
Value positions_of(const Space& space, std::span<const Item> line) {
  std::vector<Vector3> positions;
  positions.reserve(line.size());
  for (const Item& point : line) positions.push_back(space.from_world(point.position));
  return Value::packed(Packed::vector3s, positions);
}

Value lanes_in(Generator& self, const Value& center, const Value& width, const Value& length) {
  return lines_of(self.world().lanes(self.space.area_of(center, width, length)), &knoll_lane_point::stretch,
                  [&](std::span<const knoll_lane_point> line) { return positions_of(self.space, line); });
}

Value roads_in(Generator& self, const Value& center, const Value& width, const Value& length) {
  std::vector<Value> roads;
  for (const Road& road : self.world().roads(self.space.area_of(center, width, length))) {
    std::vector<Vector3> points;
    points.reserve(road.points.size());
    for (const Point& point : road.points) points.push_back(self.space.from_world(point.data()));
    const std::vector<std::int32_t> junctions(road.junctions.begin(), road.junctions.end());
    roads.push_back(Value::dictionary({{"name", road.name.c_str()},
                                       {"width", road.width},
                                       {"points", Value::packed(Packed::vector3s, points)},
                                       {"junctions", Value::packed(Packed::ints, junctions)}}));
  }
  return Value::array(roads);
}

Value settlements_near(Generator& self, const Value& point, const Value& max_distance, const Value& count) {
  std::vector<Value> towns;
  for (const Settlement& town :
       self.world().settlements(self.space.to_world(point), count.index(), max_distance.number())) {
    towns.push_back(Value::dictionary({{"id", town.id},
                                       {"name", town.name.c_str()},
                                       {"position", self.space.from_world(town.position.data())},
                                       {"radius", town.radius},
                                       {"buildings", town.buildings}}));
  }
  return Value::array(towns);
}

Value route_between(Generator& self, const Value& from, const Value& to) {
  std::vector<Vector3> points;
  for (const Point& point : self.world().route(self.space.to_world(from), self.space.to_world(to)))
    points.push_back(self.space.from_world(point.data()));
  return Value::packed(Packed::vector3s, points);
}

Value flow_at(Generator& self, const Value& point) {
  return vector_of(self.world().flow(self.space.to_world(point)).velocity);
}

/// An area of no size stands for all of a bounded map.
Value waters_in(Generator& self, const Value& center, const Value& width, const Value& length) {
  const World& world = self.world();
  const std::vector<knoll_water_point> points =
      width.number() == 0 ? world.waters() : world.waters(self.space.area_of(center, width, length));
  return lines_of(points, &knoll_water_point::body, [&](std::span<const knoll_water_point> line) {
    std::vector<double> widths(line.size());
    std::ranges::transform(line, widths.begin(), &knoll_water_point::width);
    return Value::dictionary({{"is_lake", line[0].is_lake != 0},
                              {"points", positions_of(self.space, line)},
                              {"widths", Value::packed(Packed::doubles, widths)}});
  });
}

double sample_at(Generator& self, const Value& field, const Value& point) {
  return self.world().sample(field.text().c_str(), self.space.to_world(point));
}

/// 0 if the world has no cells.
double cell_size(Generator& self) {
  return filled_by<knoll_cells_info>(knoll_world_get_cells_info, self.world()).cell_size;
}

Value read_cells(Generator& self, const Value& column, const Value& row, const Value& width, const Value& rows) {
  std::vector<std::uint8_t> values(std::size_t{width.index()} * rows.index());
  check(knoll_world_read_cells(self.world(), column.integer(), row.integer(), width.index(), rows.index(),
                               values.data(), nullptr));
  return Value::packed(Packed::bytes, values);
}

Value color_map(Generator& self, const Value& center, const Value& width, const Value& length, const Value& columns,
                const Value& rows) {
  knoll_map_options options = map_options();
  options.area = self.space.area_of(center, width, length);
  options.width = columns.index();
  options.rows = rows.index();
  return Value::packed(Packed::bytes, self.world().draw_map(options));
}

}  // namespace

std::vector<Method> query_methods() {
  return {{"ground", ground_under},   {"cast_ray", cast_ray},   {"objects", objects_in},
          {"lanes", lanes_in},        {"waters", waters_in},    {"sample", sample_at},
          {"flow", flow_at},          {"roads", roads_in},      {"cell_size", cell_size},
          {"read_cells", read_cells}, {"color_map", color_map}, {"settlements", settlements_near},
          {"route", route_between},   {"biome", biome_under}};
}

}  // namespace knoll::godot
