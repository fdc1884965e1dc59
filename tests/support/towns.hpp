#pragma once

#include <vector>

#include "world/ground/object_rule.hpp"

namespace knoll::test {

/// A building as a game sees it, from its object and its rule alone.
struct Building {
  DVec3 position;
  DVec3 right;
  DVec3 up;
  DVec3 front;
  DVec2 half;
  std::uint32_t rule;

  /// 9 by 9 points, from edge to edge of its footprint and `margin` beyond.
  [[nodiscard]] std::vector<DVec3> floor(double margin = 0) const;
  /// Whether a point at any height is within `margin` of the footprint.
  [[nodiscard]] bool covers(const DVec3& point, double margin = 0) const;
};

/// Those of the objects whose rules have a footprint.
std::vector<Building> buildings_of(std::span<const Object> objects, std::span<const ObjectRule> rules);

/// Pairs of buildings that are nearer than a metre.
std::size_t overlaps(std::span<const Building> buildings);

/// Three corners for each triangle that faces within 45 degrees of `up`.
std::vector<DVec3> road_surface(const ModelPart& roads, const DVec3& origin, const DVec3& up);

/// Buildings whose doors cannot be reached from the first one's, by walking on a road surface.
std::size_t cut_off(std::span<const Building> buildings, std::span<const DVec3> surface);

}  // namespace knoll::test
