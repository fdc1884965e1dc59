#pragma once

#include <array>
#include <optional>

#include "base/limits.hpp"
#include "base/vector.hpp"
#include "scene/material.hpp"

namespace knoll {

/// A point of the finest mesh, in game metres.
struct GroundPoint {
  DVec3 position{0};
  Vec3 normal{0};  ///< Of its triangle.
  double altitude = 0;
  double water_depth = 0;      ///< 0 on dry ground.
  std::uint32_t material = 0;  ///< The index of the material with the largest weight.
  std::array<float, limits::materials> weights = {};

  /// Blends the materials of three vertices. `shares` says how much each counts, and adds up to 1.
  void blend_materials(const Paint& paint, const std::array<std::size_t, 3>& vertices, const DVec3& shares);
};

struct RayHit {
  double distance = 0;
  GroundPoint ground;
};

/// How far along a ray it meets a triangle, from either side. The distance may be negative.
std::optional<double> intersect(const DVec3& origin, const DVec3& direction, const std::array<DVec3, 3>& corners);

}  // namespace knoll
