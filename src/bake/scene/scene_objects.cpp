#include "bake/scene/scene_objects.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "bake/job/names.hpp"
#include "bake/scene/objects.hpp"
#include "io/png.hpp"

namespace knoll {
namespace {

/// glTF does not multiply emitted light by the vertices' colours, so it gets their mean.
Vec3 glow_of(const ModelPart& part) {
  Vec3 mean(part.colors.empty() ? 1 : 0);
  for (const Vec3& color : part.colors) mean += color / static_cast<float>(part.colors.size());
  const Vec3 light = mean * part.color * part.glow;
  return light / std::max({light.x, light.y, light.z, 1.0F});
}

}  // namespace

Result<int> add_model(SceneGraph& scene, const std::string& name, const std::vector<ModelPart>& parts) {
  if (parts.empty()) return SceneGraph::none;
  SceneGraph::Shape shape{scene_name(name), {}};
  shape.parts.reserve(parts.size());
  // Parts that look alike share a material, and so one copy of their texture.
  std::map<std::tuple<const Image*, float, float, float, float, float, bool>, int> materials;
  for (const ModelPart& part : parts) {
    const auto [known, is_new] = materials.try_emplace(
        {part.texture.get(), part.color.x, part.color.y, part.color.z, part.cutoff, part.glow, part.is_double_sided});
    if (is_new) {
      const Result<std::string> png = part.texture ? encode_png(*part.texture) : std::string();
      if (!png) return failure(png);
      known->second = scene.add({.name = shape.name,
                                 .color = part.color,
                                 .png = part.texture ? std::make_shared<std::string>(*png) : nullptr,
                                 .cutoff = part.cutoff,
                                 .is_tiled = true,
                                 .is_double_sided = part.is_double_sided,
                                 .glow = glow_of(part)});
    }
    shape.parts.emplace_back(SceneGraph::Geometry{part.mesh, part.uvs, part.colors}, known->second);
  }
  return scene.add(std::move(shape));
}

Status add_objects(SceneGraph& scene, const BakeContext& context, std::span<const Object> objects,
                   const ObjectStyle& style) {
  std::map<std::uint32_t, int> shapes;
  std::map<std::uint32_t, std::vector<SceneGraph::Pose>> instances;
  for (const Object& object : objects) {
    const ObjectRule& rule = context.world.rules()[object.rule];
    if (!shapes.contains(object.rule)) {
      const Model& model = rule.model;
      const Result<int> shape =
          add_model(scene, model.name, style.is_distant && !model.distant.empty() ? model.distant : model.parts);
      if (!shape) return failure(shape);
      shapes[object.rule] = *shape;
    }
    const int shape = shapes[object.rule];
    if (style.is_instanced && shape != SceneGraph::none) {
      instances[object.rule].push_back(pose_of(object, context.atlas));
    } else {
      const std::string_view suffix = rule.footprint && shape != SceneGraph::none ? style.building_suffix : "";
      scene.nodes.push_back(
          {fmt::format("object_{}{}", id_text(object), suffix), shape, pose_of(object, context.atlas)});
    }
  }
  for (auto& [rule, poses] : instances)
    scene.nodes.push_back(
        {scene_name("objects_" + context.world.rules()[rule].name), shapes[rule], {}, std::move(poses)});
  return {};
}

}  // namespace knoll
