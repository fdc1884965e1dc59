#include "bake/scene/solids.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/job/names.hpp"
#include "bake/maps/maps.hpp"
#include "bake/scene/ground_scene.hpp"
#include "bake/scene/objects.hpp"
#include "bake/scene/scene_objects.hpp"
#include "base/assert.hpp"

namespace knoll {
namespace {

struct Bounds {
  Vec3 low{1e30F};
  Vec3 high{-1e30F};

  void add(const Mesh& mesh) {
    for (const Vec3& point : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], point[axis]);
        high[axis] = std::max(high[axis], point[axis]);
      }
    }
  }
};

/// An eight-sided prism as tall as the model. Its outline encloses only the vertices in the lowest twentieth of the
/// height above the ground, so that a tree's collider fits its trunk and not its crown.
Mesh prism_for(const Model& model) {
  KNOLL_ASSERT(!model.parts.empty());
  Bounds bounds;
  for (const ModelPart& part : model.parts) bounds.add(part.mesh);
  const float floor = std::clamp(0.0F, bounds.low.y, bounds.high.y);
  const float ankle = floor + (bounds.high.y - floor) / 20;
  constexpr float slant = 0.70710678F;
  // Anticlockwise from above.
  const std::array<Vec3, 8> ways{{{1, 0, 0},
                                  {slant, 0, -slant},
                                  {0, 0, -1},
                                  {-slant, 0, -slant},
                                  {-1, 0, 0},
                                  {-slant, 0, slant},
                                  {0, 0, 1},
                                  {slant, 0, slant}}};
  // The margin gives every side some width.
  const float margin = length(bounds.high - bounds.low) / 500;
  std::array<float, 8> reaches{};
  reaches.fill(-1e30F);
  for (const ModelPart& part : model.parts) {
    for (const Vec3& point : part.mesh.positions) {
      for (std::size_t i = 0; i < ways.size() && point.y <= ankle; ++i)
        reaches[i] = std::max(reaches[i], dot(point, ways[i]) + margin);
    }
  }
  Mesh prism;
  for (std::uint32_t i = 0; i < 8; ++i) {
    const std::uint32_t next = (i + 1) % 8;
    const Vec3 corner = ways[i] * reaches[i] + ways[(i + 2) % 8] * (reaches[next] / slant - reaches[i]);
    prism.positions.insert(prism.positions.end(),
                           {{corner.x, bounds.low.y - margin, corner.z}, {corner.x, bounds.high.y, corner.z}});
    prism.indices.insert(prism.indices.end(), {2 * i, 2 * next, 2 * next + 1, 2 * i, 2 * next + 1, 2 * i + 1});
    if (i > 0 && next > 0) prism.indices.insert(prism.indices.end(), {0, 2 * next, 2 * i, 1, 2 * i + 1, 2 * next + 1});
  }
  return prism;
}

SceneGraph::Part bare(const Mesh& mesh) { return {{{mesh.positions, {}, mesh.indices}}, SceneGraph::none}; }

void add_colliders(SceneGraph& scene, const BakeContext& context, bool is_for_godot) {
  std::map<std::uint32_t, int> shapes;
  for (const Object& object : context.objects) {
    const ObjectRule& rule = context.world.rules()[object.rule];
    if (rule.model.parts.empty()) continue;
    const bool has_own = !rule.model.colliders.empty();
    // In Godot a building without colliders of its own collides as it is drawn.
    if (is_for_godot && !(rule.footprint ? has_own : context.options.collision)) continue;
    // A model's own colliders may leave a doorway between them, which one convex hull would close.
    std::string_view suffix;
    if (is_for_godot) suffix = has_own ? "-colonly" : "-convcolonly";
    if (!shapes.contains(object.rule)) shapes[object.rule] = scene.add(collider_for(rule));
    scene.nodes.push_back(
        {fmt::format("collider_{}{}", id_text(object), suffix), shapes[object.rule], pose_of(object, context.atlas)});
  }
}

}  // namespace

SceneGraph::Shape collider_for(const ObjectRule& rule) {
  SceneGraph::Shape shape{scene_name(rule.model.name + " collider"), {}};
  for (const Mesh& own : rule.model.colliders) shape.parts.push_back(bare(own));
  if (!shape.parts.empty()) return shape;
  if (!rule.footprint) shape.parts.push_back(bare(prism_for(rule.model)));
  for (std::size_t i = 0; rule.footprint && i < rule.model.parts.size(); ++i)
    shape.parts.push_back(bare(rule.model.parts[i].mesh));
  return shape;
}

SceneGraph collision_scene(const SceneGraph& ground, const BakeContext& context) {
  SceneGraph scene;
  for (const SceneGraph::Node& node : ground.nodes) {
    if (is_ground(node)) scene.add_node(node.name, bare(ground.shape_of(node).parts[0].geometry->mesh));
  }
  add_colliders(scene, context, false);
  return scene;
}

void add_godot_colliders(SceneGraph& scene, const BakeContext& context) { add_colliders(scene, context, true); }

Mesh plinth_for(std::span<const Mesh* const> pieces) {
  Bounds bounds;
  for (const Mesh* piece : pieces) bounds.add(*piece);
  const Vec3 size = bounds.high - bounds.low;
  const float floor = bounds.low.y - std::max(size.x, size.z) / 50;
  Mesh plinth{{{bounds.low.x + size.x / 2, floor, bounds.low.z + size.z / 2}}, {}, {}};
  for (const Mesh* piece : pieces) {
    for (std::size_t i = 0; i < piece->indices.size(); ++i) {
      const Vec3& from = piece->positions[piece->indices[i]];
      const Vec3& to = piece->positions[piece->indices[i % 3 == 2 ? i - 2 : i + 1]];
      const auto is_on_side = [&](int axis) {
        return from[axis] == to[axis] && (from[axis] == bounds.low[axis] || from[axis] == bounds.high[axis]);
      };
      if (!is_on_side(0) && !is_on_side(2)) continue;
      const auto first = static_cast<std::uint32_t>(plinth.positions.size());
      plinth.positions.insert(plinth.positions.end(), {to, from, {from.x, floor, from.z}, {to.x, floor, to.z}});
      plinth.indices.insert(plinth.indices.end(),
                            {first, first + 1, first + 2, first, first + 2, first + 3, first + 3, first + 2, 0});
    }
  }
  return plinth;
}

}  // namespace knoll
