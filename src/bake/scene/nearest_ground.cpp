#include "bake/scene/nearest_ground.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/segment.hpp"

namespace knoll {
namespace {

using Corners = std::array<DVec3, 3>;

/// A vertical may miss the outermost triangle by this share of its size, since baked vertices are rounded.
constexpr double slack = 1e-3;

/// The barycentric weights of the place where the line through `point` along `way` crosses a triangle's plane. There
/// are none if the triangle faces away or has no area.
std::optional<DVec3> weights_along(const Corners& corners, const DVec3& point, const DVec3& way) {
  const auto facing = [&](std::size_t a, std::size_t b) {
    return dot(cross(corners[a] - point, corners[b] - point), way);
  };
  const DVec3 areas(facing(1, 2), facing(2, 0), facing(0, 1));
  const double total = areas.x + areas.y + areas.z;
  return total > 0 ? std::optional(areas / total) : std::nullopt;
}

std::optional<GroundContact> contact_along(const Corners& corners, const DVec3& point, const DVec3& up) {
  const std::optional<DVec3> weights = weights_along(corners, point, up);
  if (!weights) return {};
  const double outside = std::max({-weights->x, -weights->y, -weights->z, 0.0});
  if (outside > slack) return {};
  double rise = 0;
  for (std::size_t i = 0; i < 3; ++i) rise += (*weights)[static_cast<int>(i)] * dot(corners[i] - point, up);
  return GroundContact{0, point + up * rise, outside};
}

std::optional<GroundContact> nearest_contact(const Corners& corners, const DVec3& point, double reach) {
  const DVec3 normal = unit(cross(corners[1] - corners[0], corners[2] - corners[0]));
  GroundContact best{0, point, 1e300};
  const auto consider = [&](const DVec3& place) {
    if (const double distance = length(place - point); distance < best.error) best = {0, place, distance};
  };
  if (const auto face = contact_along(corners, point, normal); face && face->error == 0) consider(face->position);
  for (std::size_t i = 0; i < 3; ++i) {
    const DVec3 edge = corners[(i + 1) % 3] - corners[i];
    consider(corners[i] + edge * nearest_share(point - corners[i], edge));
  }
  return best.error <= reach ? std::optional(best) : std::nullopt;
}

}  // namespace

struct GroundSearch::Box {
  DVec3 low{1e300};
  DVec3 high{-1e300};

  void add(const DVec3& place) {
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], place[axis]);
      high[axis] = std::max(high[axis], place[axis]);
    }
  }
  /// The square of the distance to a place, which is 0 inside the box.
  [[nodiscard]] double squared_gap(const DVec3& place) const {
    DVec3 gap(0);
    for (int axis = 0; axis < 3; ++axis) gap[axis] = std::max({low[axis] - place[axis], place[axis] - high[axis], 0.0});
    return dot(gap, gap);
  }
};

GroundSearch::GroundSearch(std::span<const DVec3> points, Way way, double reach)
    : points_(points), way_(way), reach_(way == Way::shortest ? reach : 0), entries_(points.size()) {
  for (std::size_t i = 0; i < points.size(); ++i) entries_[i] = {place_of(points[i]), i};
  std::ranges::sort(entries_, {}, [](const Entry& entry) { return entry.place.x; });
}

DVec3 GroundSearch::place_of(const DVec3& point) const {
  if (way_ == Way::vertical) return {point.x, 0, point.z};
  return way_ == Way::radial ? unit(point) : point;
}

GroundSearch::Box GroundSearch::widened(Box box) const {
  const double size = length(box.high - box.low);
  // The unit sphere bulges over a triangle by less than half the square of the triangle's size.
  const double bulge = way_ == Way::radial ? size * size / 2 : 0;
  const double margin = slack * size + bulge;
  return {box.low - margin, box.high + margin};
}

std::vector<GroundSearch::Entry> GroundSearch::entries_near(std::span<const DVec3> vertices) const {
  if (vertices.empty()) return {};
  Box box;
  for (const DVec3& vertex : vertices) box.add(place_of(vertex));
  box = widened(box);
  std::vector<Entry> nearby;
  auto entry = std::ranges::lower_bound(entries_, box.low.x - reach_, {}, [](const Entry& own) { return own.place.x; });
  for (; entry != entries_.end() && entry->place.x <= box.high.x + reach_; ++entry) {
    if (box.squared_gap(entry->place) <= reach_ * reach_) nearby.push_back(*entry);
  }
  return nearby;
}

bool GroundSearch::may_meet(std::span<const DVec3> vertices) const { return !entries_near(vertices).empty(); }

std::vector<GroundContact> GroundSearch::contacts_with(const GroundTriangles& mesh) const {
  const std::vector<Entry> nearby = entries_near(mesh.vertices);
  if (nearby.empty() || mesh.indices.empty()) return {};
  std::vector<DVec3> places(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, places.begin(), [&](const DVec3& vertex) { return place_of(vertex); });

  // A complete binary tree of bounds over the triangles in their own order, which in a mesh keeps neighbours together.
  // Node n has the children 2n and 2n + 1, and the leaves are the triangles.
  const std::size_t count = mesh.indices.size() / 3;
  std::vector<Box> boxes(2 * count);
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) boxes[count + i / 3].add(places[mesh.indices[i]]);
  for (std::size_t node = 2 * count - 1; node > 1; --node) {
    if (node >= count) boxes[node] = widened(boxes[node]);
    boxes[node / 2].add(boxes[node].low);
    boxes[node / 2].add(boxes[node].high);
  }
  if (count == 1) boxes[1] = widened(boxes[1]);

  std::vector<GroundContact> contacts;
  std::vector<std::size_t> nodes;
  for (const auto& [place, index] : nearby) {
    const DVec3& point = points_[index];
    std::optional<GroundContact> best;
    for (nodes = {1}; !nodes.empty();) {
      const std::size_t node = nodes.back();
      nodes.pop_back();
      const double bound = best ? std::min(best->error, reach_) : reach_;
      if (boxes[node].squared_gap(place) > bound * bound) continue;
      if (node < count) {
        // The nearer child is searched first, since a contact there rules out most of the other.
        const std::size_t nearer =
            2 * node + (boxes[2 * node + 1].squared_gap(place) < boxes[2 * node].squared_gap(place) ? 1 : 0);
        nodes.push_back(nearer ^ 1U);
        nodes.push_back(nearer);
        continue;
      }
      const std::uint32_t* const triangle = &mesh.indices[3 * (node - count)];
      const Corners corners{mesh.vertices[triangle[0]], mesh.vertices[triangle[1]], mesh.vertices[triangle[2]]};
      const std::optional<GroundContact> own =
          way_ == Way::shortest ? nearest_contact(corners, point, reach_)
                                : contact_along(corners, point, way_ == Way::radial ? place : DVec3(0, 1, 0));
      if (own && (!best || own->error < best->error)) best = own;
    }
    if (best) contacts.push_back({index, best->position, best->error});
  }
  return contacts;
}

}  // namespace knoll
