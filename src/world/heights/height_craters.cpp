// What a height field's craters do to the objects and roads on it.

#include <algorithm>
#include <cmath>

#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

DVec3 foot_of(const HeightDomain& domain, const DVec3& point) {
  return domain.foot_under(domain.scale().to_recipe(point));
}

/// Tests points all over a triangle that are at most a cell apart, or a lattice of 32 a side if it is larger than that.
/// Returns the first that passes.
template <class Test>
std::optional<DVec3> find_across(const std::array<DVec3, 3>& corners, double cell, const Test& test) {
  const DVec3 along = corners[1] - corners[0];
  const DVec3 across = corners[2] - corners[0];
  const auto steps_on = [cell](const DVec3& edge) { return static_cast<int>(std::min(length(edge) / cell, 31.0)) + 1; };
  const int steps = std::max({steps_on(along), steps_on(across), steps_on(across - along)});
  for (int i = 0; i <= steps; ++i) {
    for (int j = 0; i + j <= steps; ++j) {
      const DVec3 point = corners[0] + along * (1.0 * i / steps) + across * (1.0 * j / steps);
      if (test(point)) return point;
    }
  }
  return std::nullopt;
}

/// The highest corner of a triangle that stands nearly upright, or nothing for any other.
std::optional<DVec3> top_of_wall(const HeightDomain& domain, const std::array<DVec3, 3>& corners) {
  const DVec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
  if (std::fabs(dot(normal, domain.compass(corners[0]).up)) > 0.2) return std::nullopt;
  return std::ranges::max(corners, {}, [&](const DVec3& corner) { return domain.altitude(corner); });
}

}  // namespace

HeightGround HeightGround::without_craters() const {
  Edits edits = edits_;
  edits.earthworks.set_craters(Craters());
  return {base_, std::move(edits)};
}

bool HeightGround::is_dug_at(const DVec3& point, Scratch& /*scratch*/) const {
  return craters().undermines(domain(), foot_of(domain(), point));
}

std::vector<Placement> HeightGround::produce(const Producer& producer, const CellBox& box, Scratch& scratch) const {
  if (!is_dug()) return producer(*this, box, scratch);
  HeightGround whole = without_craters();
  if (!craters().may_reach(domain().ball_over(known_.cells))) whole.known_ = known_;
  std::vector<Placement> objects = producer(whole, box, scratch);
  if (!craters().may_reach(domain().ball_over(box))) return objects;

  // Objects at a crater's very edge stay, and follow the little that their ground has moved.
  std::vector<Placement*> shaken;
  std::vector<DVec3> points;
  for (Placement& object : objects) {
    const DVec3 foot = foot_of(domain(), object.position);
    if (craters().movement_at(domain(), foot) == 0 || craters().undermines(domain(), foot)) continue;
    shaken.push_back(&object);
    points.push_back(object.position);
  }
  if (shaken.empty()) return objects;
  const std::vector<DVec3> before = whole.settle(points, scratch);
  const std::vector<DVec3> after = settle(points, scratch);
  for (std::size_t i = 0; i < shaken.size(); ++i) shaken[i]->position += after[i] - before[i];
  return objects;
}

std::vector<bool> HeightGround::broken_triangles(const Mesh& road, const DVec3& origin, Scratch& scratch) const {
  std::vector<bool> broken(road.indices.size() / 3);
  // Each triangle is judged at one of its points over ground that has moved. An upright one is judged at its top
  // instead, so that a pier stays with its bridge.
  std::vector<std::size_t> triangles;
  std::vector<DVec3> feet;
  std::vector<double> altitudes;
  for (std::size_t triangle = 0; triangle < broken.size(); ++triangle) {
    const auto corner = [&](std::size_t k) { return origin + DVec3(road.positions[road.indices[3 * triangle + k]]); };
    const std::array corners{corner(0), corner(1), corner(2)};
    const Ball ball = ball_around(
        std::array{foot_of(domain(), corners[0]), foot_of(domain(), corners[1]), foot_of(domain(), corners[2])});
    if (!craters().may_reach_closely(domain(), ball)) continue;
    const std::optional<DVec3> dug =
        find_across(corners, domain().spacing(0), [&](const DVec3& point) { return is_dug_at(point, scratch); });
    if (!dug) continue;
    triangles.push_back(triangle);
    const DVec3 judged = top_of_wall(domain(), corners).value_or(*dug);
    feet.push_back(foot_of(domain(), judged));
    altitudes.push_back(domain().scale().to_recipe(domain().altitude(judged)));
  }
  if (feet.empty()) return broken;
  const std::vector<float> before = without_craters().levelled().altitudes(feet, scratch);
  std::vector<float> after = before;
  craters().for_each_offset(domain(), feet, [&](std::size_t i, float offset) { after[i] += offset; });
  // A road that was this far above the ground is a bridge. It stays unless the ground has risen to it.
  const double clearance = 0.5 + domain().cell() / 4;
  for (std::size_t i = 0; i < feet.size(); ++i)
    broken[triangles[i]] = altitudes[i] - before[i] < clearance || after[i] > altitudes[i];
  return broken;
}

}  // namespace knoll
