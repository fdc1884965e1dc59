#include "models/model_measures.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

/// The box round the lines along which a level plane cuts the triangles.
std::optional<ModelBounds> section_at(std::span<const ModelTriangle> triangles, float y) {
  std::optional<ModelBounds> box;
  for (const ModelTriangle& triangle : triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = triangle[i];
      const Vec3& to = triangle[(i + 1) % 3];
      if ((from.y < y) == (to.y < y)) continue;
      const Vec3 cut = mix(from, to, (y - from.y) / (to.y - from.y));
      box = box ? ModelBounds{glm::min(box->low, cut), glm::max(box->high, cut)} : ModelBounds{cut, cut};
    }
  }
  return box;
}

float half_width_of(const ModelBounds& box) { return std::max(box.high.x - box.low.x, box.high.z - box.low.z) / 2; }

/// Where a model leaves the ground: at its origin, unless it floats or hangs.
float ground_of(const ModelBounds& box) { return box.high.y > 0 ? std::max(box.low.y, 0.0F) : box.low.y; }

/// The height of the highest triangle over each of some points that are spread evenly over a box, in ascending order.
std::vector<float> roof_heights(std::span<const ModelTriangle> triangles, const ModelBounds& box, float ground) {
  constexpr int side = 8;
  std::vector<float> heights(std::size_t{side} * side, ground);
  for (const auto& [a, b, c] : triangles) {
    const float area = cross(b - a, c - a).y;
    if (area == 0) continue;
    for (int i = 0; i < side * side; ++i) {
      // The offsets differ so that no point lies on a diagonal of the box, where it could slip between two triangles.
      const int row = i / side;
      const Vec3 share((static_cast<float>(i % side) + 0.47F) / side, 0, (static_cast<float>(row) + 0.51F) / side);
      const Vec3 point = mix(box.low, box.high, share);
      const float toward_b = cross(point - a, c - a).y / area;
      const float toward_c = cross(b - a, point - a).y / area;
      float& height = heights[static_cast<std::size_t>(i)];
      if (toward_b >= 0 && toward_c >= 0 && toward_b + toward_c <= 1)
        height = std::max(height, a.y + toward_b * (b.y - a.y) + toward_c * (c.y - a.y));
    }
  }
  std::ranges::sort(heights);
  return heights;
}

}  // namespace

void add_triangles(const Mesh& mesh, std::vector<ModelTriangle>& triangles) {
  for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
    triangles.push_back(
        {mesh.positions[mesh.indices[i]], mesh.positions[mesh.indices[i + 1]], mesh.positions[mesh.indices[i + 2]]});
  }
}

ModelBounds bounds_of(std::span<const ModelTriangle> triangles) {
  KNOLL_ASSERT(!triangles.empty());
  ModelBounds box{triangles[0][0], triangles[0][0]};
  for (const ModelTriangle& triangle : triangles) {
    for (const Vec3& corner : triangle) box = {glm::min(box.low, corner), glm::max(box.high, corner)};
  }
  return box;
}

double volume_inside(std::span<const ModelTriangle> triangles, const Vec3& apex) {
  double sum = 0;
  for (const auto& [a, b, c] : triangles) sum += dot(DVec3(a - apex), cross(DVec3(b - apex), DVec3(c - apex)));
  return std::fabs(sum) / 6;
}

std::optional<Trunk> find_trunk(std::span<const ModelTriangle> triangles, const ModelBounds& whole) {
  constexpr int steps = 32;
  constexpr int low_steps = 6;
  const float ground = ground_of(whole);
  const float height = whole.high.y - ground;
  const auto section = [&](int step) {
    return section_at(triangles, ground + height * static_cast<float>(step) / steps);
  };
  float narrowest = 1e30F;
  for (int step = 1; step <= low_steps; ++step) {
    if (const std::optional<ModelBounds> cut = section(step)) narrowest = std::min(narrowest, half_width_of(*cut));
  }
  if (!(narrowest > 0) || narrowest > std::max(0.3F * half_width_of(whole), height / 12)) return {};

  // The bare trunk begins above any spreading roots, and ends at the first branches.
  std::vector<DVec3> centres;
  std::vector<float> radii;
  for (int step = 1; step < steps; ++step) {
    const std::optional<ModelBounds> cut = section(step);
    if (cut && half_width_of(*cut) <= 1.5F * narrowest) {
      centres.emplace_back((cut->low + cut->high) / 2.0F);
      radii.push_back(half_width_of(*cut));
    } else if (!centres.empty()) {
      break;
    }
  }
  if (centres.size() < 2) return {};

  // The line through the centres is fitted by least squares, and gives the lean of a palm.
  DVec3 mean(0);
  for (const DVec3& centre : centres) mean += centre / static_cast<double>(centres.size());
  DVec3 lean(0);
  for (const DVec3& centre : centres) lean += (centre - mean) * (centre.y - mean.y);
  if (!(lean.y > 0)) return {};
  const auto axis_at = [&](double y) { return Vec3(mean + lean * ((y - mean.y) / lean.y)); };
  // Within the crown the trunk cannot be told from the branches, so it is taken to go on through most of it.
  Trunk trunk{axis_at(ground), axis_at(centres.back().y), radii[radii.size() / 4]};
  trunk.top.y = std::max(trunk.top.y, ground + 0.6F * height);
  return trunk;
}

Walls find_walls(std::span<const ModelTriangle> triangles) {
  const ModelBounds whole = bounds_of(triangles);
  const float ground = ground_of(whole);
  constexpr float waist = 1.1F;
  ModelBounds box = section_at(triangles, ground + std::min(waist, (whole.high.y - ground) / 3)).value_or(whole);
  const std::vector<float> roofs = roof_heights(triangles, box, ground);
  const float low_roof = roofs[roofs.size() / 16] - ground;
  const float high_roof = roofs[roofs.size() * 15 / 16] - ground;
  box.low.y = whole.low.y;
  box.high.y = high_roof > 0 ? ground + high_roof : whole.high.y;
  // The box may be a pitched roof too tall, but not a storey or more. It must not leave out a yard or a wing.
  constexpr float tallest_roof = 3;
  const auto area_of = [](const ModelBounds& own) { return (own.high.x - own.low.x) * (own.high.z - own.low.z); };
  return {box, high_roof > 0 && high_roof - low_roof <= std::min(0.45F * high_roof, tallest_roof) &&
                   area_of(box) >= 0.55F * area_of(whole)};
}

}  // namespace knoll
