#include "models/collision_shapes.hpp"

#include <algorithm>
#include <bit>
#include <glm/common.hpp>
#include <unordered_map>

#include "base/hash.hpp"
#include "models/convex_hull.hpp"
#include "models/mesh_builder.hpp"
#include "models/model_measures.hpp"

namespace knoll {
namespace {

using ModelTriangles = std::vector<ModelTriangle>;

constexpr std::size_t most_hull_points = 24;
/// PhysX takes hulls of up to 255 faces, and one of this many points has at most 252.
constexpr std::size_t most_own_hull_points = 128;
constexpr std::size_t most_building_triangles = 500;

// These are heights and widths of a rule's largest object, in metres.
constexpr double step_height = 0.4;  ///< A character steps over anything lower.
constexpr double least_tree_height = 1.5;
constexpr double least_building_width = 4;

ModelTriangles triangles_of(std::span<const ModelPart> parts, bool with_leaves = true) {
  ModelTriangles triangles;
  for (const ModelPart& part : parts) {
    if (with_leaves || (part.cutoff == 0 && !part.is_blended)) add_triangles(part.mesh, triangles);
  }
  return triangles;
}

ModelTriangles triangles_of(const Mesh& mesh) {
  ModelTriangles triangles;
  add_triangles(mesh, triangles);
  return triangles;
}

Mesh hull_around(std::span<const ModelTriangle> triangles, std::size_t most, double tolerance) {
  std::vector<Vec3> points;
  points.reserve(3 * triangles.size());
  for (const ModelTriangle& triangle : triangles) points.insert(points.end(), triangle.begin(), triangle.end());
  return convex_hull(points, most, tolerance);
}

CollisionShape box_shape(const ModelBounds& box) {
  const Vec3 half = (box.high - box.low) / 2.0F;
  // No engine takes a box without thickness.
  CollisionShape shape{.type = Collider::box,
                       .centre = (box.low + box.high) / 2.0F,
                       .half_extents = glm::max(half, Vec3(length(half) / 100))};
  std::array<Vec3, 8> corners{};
  for (unsigned i = 0; i < 8; ++i)
    corners[i] = shape.centre + shape.half_extents * (2.0F * Vec3(i & 1U, i >> 1U & 1U, i >> 2U) - 1.0F);
  shape.mesh = convex_hull(corners, corners.size(), 1e-6);
  return shape;
}

/// `foot` and `top` are the centres of the caps, and `top` is the higher.
CollisionShape capsule_shape(const Vec3& foot, const Vec3& top, float radius) {
  const Vec3 axis = unit(top - foot, Vec3(0, 1, 0));
  // The quaternion of the shortest turn from Y to the axis.
  const Vec3 turn = unit(Vec3(axis.z, 1 + axis.y, -axis.x));
  CollisionShape shape{.type = Collider::capsule,
                       .centre = (foot + top) / 2.0F,
                       .rotation = {turn.x, 0, turn.z, turn.y},
                       .radius = radius,
                       .half_height = length(top - foot) / 2};
  std::vector<Vec3> points{foot - axis * radius, top + axis * radius};
  for (int side = 0; side < 8; ++side) {
    const Vec3 out = rotated(MeshBuilder::bearing(45.0F * static_cast<float>(side)) * radius, shape.rotation);
    points.insert(points.end(), {foot + out, top + out});
  }
  shape.mesh = convex_hull(points, points.size(), 1e-6);
  return shape;
}

CollisionShape capsule_shape(const std::optional<Trunk>& trunk, const ModelBounds& whole) {
  if (trunk) return capsule_shape(trunk->foot, trunk->top, trunk->radius);
  const Vec3 half = (whole.high - whole.low) / 2.0F;
  const float radius = std::max(std::min((half.x + half.z) / 2, half.y), length(half) / 100);
  const Vec3 along(0, std::max(half.y - radius, radius / 100), 0);
  return capsule_shape(whole.low + half - along, whole.low + half + along, radius);
}

CollisionShape hull_shape(std::span<const ModelTriangle> triangles) {
  Mesh hull = hull_around(triangles, most_hull_points, 0.005);
  if (!hull.indices.empty()) return {.type = Collider::hull, .mesh = std::move(hull)};
  return box_shape(bounds_of(triangles));
}

/// Welds equal corners, which engines need to tell inner edges from outer ones, and drops triangles without area.
CollisionShape mesh_shape(std::span<const ModelTriangle> triangles) {
  CollisionShape shape{.type = Collider::mesh};
  const auto hash_of = [](const Vec3& corner) {
    // Adding 0 turns -0 into 0, which it equals.
    const auto bits = std::bit_cast<std::array<std::uint32_t, 3>>(corner + 0.0F);
    return static_cast<std::size_t>(Random{std::uint64_t{bits[0]} << 32U | bits[1]}.with(bits[2]).bits);
  };
  std::unordered_map<Vec3, std::uint32_t, decltype(hash_of)> numbers(triangles.size());
  for (const ModelTriangle& triangle : triangles) {
    const auto& [a, b, c] = triangle;
    if (!(length(cross(b - a, c - a)) > 1e-5F * std::max(dot(b - a, b - a), dot(c - a, c - a)))) continue;
    for (const Vec3& corner : triangle) {
      const auto [entry, is_new] = numbers.try_emplace(corner, static_cast<std::uint32_t>(numbers.size()));
      if (is_new) shape.mesh.positions.push_back(corner);
      shape.mesh.indices.push_back(entry->second);
    }
  }
  return shape;
}

/// The share of a hull's volume that the triangles inside it enclose.
double share_filled(std::span<const ModelTriangle> triangles, const Mesh& hull) {
  if (hull.indices.empty()) return 0;
  // A rock or a building is often open underneath.
  const ModelBounds box = bounds_of(triangles);
  const Vec3 base((box.low.x + box.high.x) / 2, box.low.y, (box.low.z + box.high.z) / 2);
  return volume_inside(triangles, base) / volume_inside(triangles_of(hull), base);
}

/// A collider that is convex is given as a hull, which is quicker and has an inside.
std::vector<CollisionShape> own_shapes(const Model& model) {
  std::vector<CollisionShape> shapes;
  for (const Mesh& collider : model.colliders) {
    const ModelTriangles triangles = triangles_of(collider);
    Mesh hull = hull_around(triangles, most_own_hull_points, 1e-4);
    const bool is_convex = std::fabs(share_filled(triangles, hull) - 1) < 1e-3;
    shapes.push_back(is_convex ? CollisionShape{.type = Collider::hull, .mesh = std::move(hull)}
                               : mesh_shape(triangles));
  }
  return shapes;
}

CollisionShape building_shape(const Model& model) {
  ModelTriangles triangles = triangles_of(model.parts);
  for (std::size_t level = 1; level < model.level_count() && triangles.size() > most_building_triangles; ++level) {
    if (ModelTriangles fewer = triangles_of(model.level(level)); !fewer.empty()) triangles = std::move(fewer);
  }
  const Walls walls = find_walls(triangles);
  return walls.is_filled ? box_shape(walls.box) : mesh_shape(triangles);
}

/// Chooses a shape for a model of which nothing is known but its triangles. `solid` are those without holes or
/// blending, or all if there are none such.
CollisionShape guessed_shape(const Model& model, const ModelUse& use, const ModelTriangles& solid, bool is_all_leaves) {
  const ModelBounds whole = model.bounds();
  const DVec3 size = DVec3(whole.high - whole.low) * use.largest_scale;
  const std::optional<Trunk> trunk = find_trunk(solid, whole);
  const bool is_low = size.y < least_tree_height;
  const bool is_tower = trunk && use.has_footprint && 2 * trunk->radius * use.largest_scale >= least_building_width / 2;
  if (trunk && !is_low && !is_tower) return capsule_shape(trunk, whole);
  if (use.has_footprint && (is_tower || std::max(size.x, size.z) >= least_building_width)) return building_shape(model);
  CollisionShape hull = hull_shape(solid);
  if (use.has_footprint) return hull;
  // Blades, petals and cards of leaves enclose next to nothing. A flower may enclose more, but it has a stem.
  const bool is_airy = share_filled(solid, hull.mesh) < 0.1;
  const bool is_plant = (is_low && (trunk || is_airy)) || (is_all_leaves && is_airy);
  return is_plant ? CollisionShape() : hull;
}

std::vector<CollisionShape> all_shapes(const Model& model, const ModelUse& use) {
  if (model.collider.value_or(Collider::mesh) == Collider::mesh && !model.colliders.empty()) return own_shapes(model);
  const std::optional<Collider> type = model.collider ? model.collider : model.usual_collider;
  const ModelBounds whole = model.bounds();
  const ModelTriangles all = triangles_of(model.parts);
  if (type == Collider::none || all.empty() || whole.low == whole.high) return {};
  const double top = whole.high.y * use.largest_scale;
  if (!model.collider && top > -step_height && top < step_height) return {};

  const ModelTriangles opaque = triangles_of(model.parts, false);
  const ModelTriangles& solid = opaque.empty() ? all : opaque;
  if (!type) return {guessed_shape(model, use, solid, opaque.empty())};
  if (type == Collider::capsule) return {capsule_shape(find_trunk(solid, whole), whole)};
  if (type == Collider::box) return {box_shape(use.has_footprint ? find_walls(all).box : whole)};
  return {type == Collider::hull ? hull_shape(all) : mesh_shape(all)};
}

}  // namespace

std::vector<CollisionShape> collision_shapes_of(const Model& model, const ModelUse& use) {
  std::vector<CollisionShape> shapes = all_shapes(model, use);
  std::erase_if(shapes, [](const CollisionShape& shape) { return shape.mesh.indices.empty(); });
  return shapes;
}

}  // namespace knoll
