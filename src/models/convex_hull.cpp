#include "models/convex_hull.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"

namespace knoll {
namespace {

struct HullFace {
  std::array<DVec3, 3> corners;
  DVec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));

  [[nodiscard]] double height_of(const DVec3& point) const { return dot(point - corners[0], normal); }
  [[nodiscard]] bool has_edge(const DVec3& from, const DVec3& to) const {
    const auto start = static_cast<std::size_t>(std::ranges::find(corners, from) - corners.begin());
    return start < 3 && corners[(start + 1) % 3] == to;
  }
};

/// Replaces the faces that a point sees with a cone from their outline to the point.
void grow_hull(std::vector<HullFace>& faces, const DVec3& point, double hair) {
  const auto sees = [&](const HullFace& face) { return face.height_of(point) > hair; };
  std::vector<HullFace> seen;
  std::ranges::copy_if(faces, std::back_inserter(seen), sees);
  std::erase_if(faces, sees);
  for (const HullFace& face : seen) {
    for (std::size_t i = 0; i < 3; ++i) {
      const DVec3& from = face.corners[i];
      const DVec3& to = face.corners[(i + 1) % 3];
      if (std::ranges::none_of(seen, [&](const HullFace& other) { return other.has_edge(to, from); }))
        faces.push_back({{from, to, point}});
    }
  }
}

}  // namespace

Mesh convex_hull(std::span<const Vec3> points, std::size_t most, double tolerance) {
  KNOLL_ASSERT(most >= 4 && tolerance > 0);
  if (points.empty()) return {};
  std::vector<DVec3> outside(points.begin(), points.end());
  const auto furthest = [&](const auto& distance) { return *std::ranges::max_element(outside, {}, distance); };
  const DVec3 a = furthest([&](const DVec3& point) { return length(point - outside[0]); });
  const DVec3 b = furthest([&](const DVec3& point) { return length(point - a); });
  const DVec3 c = furthest([&](const DVec3& point) { return length(cross(point - a, b - a)); });
  const HullFace base{{a, b, c}};
  const DVec3 d = furthest([&](const DVec3& point) { return std::fabs(base.height_of(point)); });
  const double size = length(b - a);
  if (!(std::fabs(base.height_of(d)) > 1e-4 * size)) return {};

  std::vector<HullFace> faces{base, {{a, c, b}}};
  DVec3 next = d;
  for (std::size_t count = 4;; ++count) {
    grow_hull(faces, next, 1e-9 * size);
    double greatest = 0;
    std::size_t kept = 0;
    for (const DVec3& point : outside) {
      double height = 0;
      for (const HullFace& face : faces) height = std::max(height, face.height_of(point));
      if (height <= tolerance * size) continue;
      if (height > greatest) next = point;
      greatest = std::max(greatest, height);
      outside[kept++] = point;
    }
    outside.resize(kept);
    if (kept == 0 || count == most) break;
  }

  Mesh hull;
  for (const HullFace& face : faces) {
    for (const Vec3 corner : face.corners) {
      const auto known = std::ranges::find(hull.positions, corner);
      hull.indices.push_back(static_cast<std::uint32_t>(known - hull.positions.begin()));
      if (known == hull.positions.end()) hull.positions.push_back(corner);
    }
  }
  return hull;
}

}  // namespace knoll
