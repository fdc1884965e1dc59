#include "support/towns.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll::test {

std::vector<DVec3> Building::floor(double margin) const {
  std::vector<DVec3> points;
  for (int row = -4; row <= 4; ++row) {
    for (int column = -4; column <= 4; ++column)
      points.push_back(position + right * ((half.x + margin) * column / 4) + front * ((half.y + margin) * row / 4));
  }
  return points;
}

bool Building::covers(const DVec3& point, double margin) const {
  return std::fabs(dot(point - position, right)) < half.x + margin &&
         std::fabs(dot(point - position, front)) < half.y + margin;
}

std::vector<Building> buildings_of(std::span<const Object> objects, std::span<const ObjectRule> rules) {
  std::vector<Building> buildings;
  for (const Object& object : objects) {
    if (!rules[object.rule].footprint) continue;
    const DVec3 axis(object.rotation[0], object.rotation[1], object.rotation[2]);
    const auto turned = [&](const DVec3& way) {
      return way + 2.0 * cross(axis, cross(axis, way) + way * double{object.rotation[3]});
    };
    buildings.push_back({object.position, turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}),
                         *rules[object.rule].footprint / 2.0, object.rule});
  }
  return buildings;
}

std::size_t overlaps(std::span<const Building> buildings) {
  std::size_t count = 0;
  for (const Building& a : buildings) {
    for (const Building& b : buildings) {
      if (&a == &b || length(a.position - b.position) > 2 * (length(a.half) + length(b.half))) continue;
      count += std::ranges::any_of(a.floor(), [&](const DVec3& point) { return b.covers(point, 1); }) ? 1 : 0;
    }
  }
  return count;
}

std::vector<DVec3> road_surface(const ModelPart& roads, const DVec3& origin, const DVec3& up) {
  std::vector<DVec3> corners;
  for (std::size_t i = 0; i < roads.mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t which) {
      return origin + DVec3(roads.mesh.positions[roads.mesh.indices[i + which]]);
    };
    if (dot(unit(cross(corner(1) - corner(0), corner(2) - corner(0))), up) > 0.7)
      corners.insert(corners.end(), {corner(0), corner(1), corner(2)});
  }
  return corners;
}

std::size_t cut_off(std::span<const Building> buildings, std::span<const DVec3> surface) {
  using Cell = std::array<std::int64_t, 2>;
  constexpr double side = 0.7;
  const Building& first = buildings.front();
  const auto flat = [&](const DVec3& point) {
    return DVec2(dot(point - first.position, first.right), dot(point - first.position, first.front)) / side;
  };
  const auto cell_of = [](const DVec2& point) { return Cell{round_to_int(point.x), round_to_int(point.y)}; };
  std::vector<Cell> paved;
  for (std::size_t i = 0; i < surface.size(); i += 3) {
    const DVec2 corner = flat(surface[i]);
    const std::array sides{flat(surface[i + 1]) - corner, flat(surface[i + 2]) - corner};
    const int steps = 1 + static_cast<int>(std::max(length(sides[0]), length(sides[1])));
    for (int a = 0; a <= steps; ++a) {
      for (int b = 0; a + b <= steps; ++b)
        paved.push_back(cell_of(corner + (sides[0] * (1.0 * a) + sides[1] * (1.0 * b)) / (1.0 * steps)));
    }
  }
  std::ranges::sort(paved);
  paved.erase(std::unique(paved.begin(), paved.end()), paved.end());

  std::vector<bool> is_reached(paved.size());
  const auto position_of = [&](const Cell& cell) {
    const auto found = std::ranges::lower_bound(paved, cell);
    return found != paved.end() && *found == cell ? static_cast<std::size_t>(found - paved.begin()) : paved.size();
  };
  const auto door_of = [&](const Building& building) {
    return cell_of(flat(building.position + building.front * building.half.y));
  };
  for (std::vector<Cell> open{door_of(first)}; !open.empty();) {
    const Cell cell = open.back();
    open.pop_back();
    for (int i = 0; i < 9; ++i) {
      const std::size_t next = position_of({cell[0] + i % 3 - 1, cell[1] + i / 3 - 1});
      if (next == paved.size() || is_reached[next]) continue;
      is_reached[next] = true;
      open.push_back(paved[next]);
    }
  }
  return static_cast<std::size_t>(std::ranges::count_if(buildings, [&](const Building& building) {
    const std::size_t door = position_of(door_of(building));
    return door == paved.size() || !is_reached[door];
  }));
}

}  // namespace knoll::test
