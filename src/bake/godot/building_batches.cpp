#include "bake/godot/building_batches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "bake/godot/drawn_mesh.hpp"
#include "bake/godot/object_cells.hpp"
#include "scene/instances.hpp"
#include "world/query/drawn_model.hpp"

namespace knoll {
namespace {

/// A tint may brighten a colour, and a vertex's cannot pass 1. So the material has this much of it.
constexpr float batch_brightness = 1.5F;

bool is_plain(const ModelPart& part) {
  return !part.texture && !part.normal_map.image && !part.emissive_map.image && !part.roughness_map.image &&
         !part.is_blended && part.cutoff == 0;
}

bool is_same_finish(const ModelPart& one, const ModelPart& other) {
  const auto finish = [](const ModelPart& part) {
    return std::tie(part.glow, part.emissive, part.roughness, part.metalness, part.is_double_sided, part.texture);
  };
  return finish(one) == finish(other);
}

DrawnMesh placed_part(const ModelPart& part, const Object& object, const DVec3& origin) {
  Mesh mesh = part.mesh;
  for (Vec3& position : mesh.positions) position = rotated(position * object.scale, object.rotation);
  for (Vec3& normal : mesh.normals) normal = rotated(normal, object.rotation);
  std::vector<Vec3> colors = part.colors;
  colors.resize(mesh.positions.size(), Vec3(1));
  const Vec3 tint = part.color * object_tint(object.id) / batch_brightness;
  for (Vec3& color : colors) color *= tint;
  DrawnMesh drawn = colored_mesh(mesh, colors, object.position - origin);
  if (part.texture) drawn.layout = DrawnMesh::Layout::textured;
  for (std::size_t i = 0; i < part.uvs.size(); ++i) drawn.vertices[i].uv = {part.uvs[i].x, part.uvs[i].y};
  const std::vector<Vec2>& lights = part.emissive_map.uvs;
  for (std::size_t i = 0; i < lights.size(); ++i) drawn.vertices[i].custom = {lights[i].x, lights[i].y, 0, 0};
  return drawn;
}

}  // namespace

bool is_batched(const ObjectRule& rule, std::size_t count) {
  constexpr std::size_t most_objects = 64;
  return rule.footprint && rule.sites == nullptr && count <= most_objects && !rule.model.parts.empty() &&
         rule.model.form != NaturalForm::plant && rule.model.middle_levels.empty() &&
         std::ranges::all_of(rule.model.parts, is_plain) && std::ranges::all_of(rule.model.distant, is_plain);
}

std::vector<ModelPart> batch_materials(const World& world) {
  std::vector<ModelPart> materials;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    if (!is_batched(world.rules()[rule], 0)) continue;
    const Model& model = drawn_model(world, rule);
    for (std::size_t level = 0; level < model.level_count(); ++level) {
      for (const ModelPart& part : model.level(level)) {
        if (part.mesh.indices.empty() ||
            std::ranges::any_of(materials, [&](const ModelPart& known) { return is_same_finish(known, part); }))
          continue;
        ModelPart& material = materials.emplace_back(part);
        material.pick_vertices(std::span(part.mesh.indices).first(3));
        material.mesh.indices = {0, 1, 2};
        material.colors.clear();
        material.color = Vec3(batch_brightness);
      }
    }
  }
  return materials;
}

BinaryScene batch_scene(const BakeContext& context, std::vector<Object> objects) {
  constexpr std::size_t most_triangles = 100'000;
  const World& world = context.world;
  const std::vector<ModelPart> materials = batch_materials(world);
  std::map<std::uint32_t, std::vector<DrawnLevel>> levels;
  for (const Object& object : objects) levels.try_emplace(object.rule, drawn_levels(world, object.rule));
  std::erase_if(objects, [&](const Object& object) { return levels[object.rule].empty(); });
  const auto is_heavy = [&](const ObjectCell& cell) {
    std::size_t triangles = 0;
    for (const Object& object : cell.objects) triangles += levels[object.rule].front().triangles;
    return triangles > most_triangles;
  };

  BinaryScene scene("Buildings");
  std::size_t number = 0;
  for (const ObjectCell& cell : object_cells(objects, context.anchor(), is_heavy)) {
    // The near meshes and the far ones, by their material. All have one box, so that they change places at once.
    std::map<std::pair<std::size_t, std::ptrdiff_t>, DrawnMesh> meshes;
    Aabb bounds;
    double change = 0;
    double end = 0;
    for (const Object& object : cell.objects) {
      const std::vector<DrawnLevel>& own = levels[object.rule];
      bounds.add(object.position - context.anchor(), world.rules()[object.rule].model.reach() * object.scale);
      change += own.front().drawn.high / static_cast<double>(cell.objects.size());
      end = std::max(end, own.back().drawn.high);
      for (const std::size_t level : {0U, 1U}) {
        for (const ModelPart& part : *(level == 0 ? own.front() : own.back()).parts) {
          if (part.mesh.indices.empty()) continue;
          const auto material =
              std::ranges::find_if(materials, [&](const ModelPart& known) { return is_same_finish(known, part); });
          meshes[{level, material - materials.begin()}].append(placed_part(part, object, context.anchor()));
        }
      }
    }
    const std::array distances{0.0, change + cell.bounds.radius(), end + bounds.radius()};
    for (const auto& [key, mesh] : meshes) {
      const auto [level, material] = key;
      if (mesh.indices.empty()) continue;
      scene.add_node(0, "MeshInstance3D", fmt::format("Level{}Cell{}Material{}", level, number, material),
                     {{"mesh", scene.add(array_mesh(mesh))},
                      {"custom_aabb", GodotValue::box(bounds)},
                      {"visibility_range_begin", GodotValue::number(distances[level])},
                      {"visibility_range_end", GodotValue::number(distances[level + 1])},
                      {"metadata/knoll_model", GodotValue::integer(std::ssize(world.rules()) + material)},
                      {"metadata/knoll_level", GodotValue::integer(0)}});
    }
    ++number;
  }
  return scene;
}

}  // namespace knoll
