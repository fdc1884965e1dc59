#include "bake/engines/assets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <string_view>

#include "bake/job/names.hpp"
#include "bake/scene/mesh_files.hpp"
#include "bake/scene/scene_objects.hpp"
#include "bake/scene/solids.hpp"
#include "base/assert.hpp"
#include "base/exact.hpp"
#include "io/codecs/png.hpp"
#include "io/files.hpp"
#include "world/query/drawn_model.hpp"

namespace knoll {
namespace {

/// The size for all layers: the smallest power of two that holds every colour texture, up to 4096.
std::size_t common_side(const std::vector<Material>& materials) {
  std::size_t side = 1;
  for (const Material& material : materials)
    side = std::max({side, material.textures->color.width, material.textures->color.rows});
  return std::min<std::size_t>(std::bit_ceil(side), 4096);
}

/// Encodes one texture of a terrain layer. `fill` sets each pixel, and is given a function that samples any of the
/// material's maps at that pixel.
template <class Fill>
Result<std::string> layer_png(const Importer& importer, const BakeContext& context, const Material& material,
                              const Fill& fill, bool has_alpha = false) {
  const TextureSet& own = *material.textures;
  const bool packs = importer.conventions().packs_layers;
  const std::size_t side = common_side(context.materials);
  Image image(packs ? side : own.color.width, packs ? side : own.color.rows, packs || has_alpha ? 4 : 3, 255);
  for (std::size_t row = 0; row < image.rows; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      const DVec2 place = (DVec2(column, row) + 0.5) / DVec2(image.width, image.rows);
      fill(image, column, row,
           [&](const Image& map, Encoding encoding) { return sample_tiled(map, place.x, place.y, encoding); });
    }
  }
  return encode_png(image);
}

Result<std::string> color_png(const Importer& importer, const BakeContext& context, const Material& material) {
  return layer_png(importer, context, material, [&](Image& image, std::size_t column, std::size_t row, const auto& at) {
    set_color(image, column, row, at(material.textures->color, Encoding::srgb) * material.tint, Encoding::srgb);
    if (image.channels == 4) image.at(column, row, 3) = to_byte(at(material.textures->occlusion, Encoding::linear).x);
  });
}

Result<std::string> normal_png(const Importer& importer, const BakeContext& context, const Material& material) {
  const Vec3 strength(material.relief, importer.conventions().is_green_down ? -material.relief : material.relief, 1);
  return layer_png(importer, context, material, [&](Image& image, std::size_t column, std::size_t row, const auto& at) {
    const Vec3 normal = (at(material.textures->normal, Encoding::linear) * 2.0F - 1.0F) * strength;
    set_color(image, column, row, unit(normal, Vec3(0, 0, 1)) * 0.5F + 0.5F, Encoding::linear);
    const Image& roughness = material.textures->roughness;
    if (image.channels == 4 && !roughness.empty())
      image.at(column, row, 3) = to_byte(at(roughness, Encoding::linear).x);
  });
}

Result<std::string> roughness_png(const Importer& importer, const BakeContext& context, const Material& material) {
  return layer_png(importer, context, material, [&](Image& image, std::size_t column, std::size_t row, const auto& at) {
    set_color(image, column, row, Vec3(at(material.textures->roughness, Encoding::linear).x), Encoding::linear);
  });
}

/// Unity's mask map: metalness, occlusion, height and smoothness.
Result<std::string> mask_png(const Importer& importer, const BakeContext& context, const Material& material) {
  const auto fill = [&](Image& image, std::size_t column, std::size_t row, const auto& at) {
    const float open = at(material.textures->occlusion, Encoding::linear).x;
    set_color(image, column, row, Vec3(0, open, open), Encoding::linear);
    image.at(column, row, 3) = to_byte(1 - at(material.textures->roughness, Encoding::linear).x);
  };
  return layer_png(importer, context, material, fill, true);
}

void turn_for(const Importer& importer, Mesh& mesh) {
  const Vec3 turn = importer.conventions().is_half_turned ? Vec3(-1, 1, -1) : Vec3(1);
  for (Vec3& position : mesh.positions) position *= turn;
  for (Vec3& normal : mesh.normals) normal *= turn;
}

/// The images that a built-in building shares with others, by the names of their files. None for any other model.
std::map<std::string, const Image*> shared_images(const World& world, std::size_t rule) {
  if (world.rules()[rule].model.form != NaturalForm::building) return {};
  const ModelPart& part = drawn_model(world, rule).parts.front();
  if (!part.texture) return {};
  if (!part.emissive_map.image) return {{"village.png", part.texture.get()}};
  return {{"city.png", part.texture.get()}, {"city_lights.png", part.emissive_map.image.get()}};
}

Result<SceneGraph> level_scene(const Importer& importer, const World& world, std::size_t rule, std::size_t level) {
  std::vector<ModelPart> parts = drawn_model(world, rule).level(level);
  for (ModelPart& part : parts) turn_for(importer, part.mesh);
  SceneGraph scene;
  EncodedImages pngs;
  for (const auto& [file, image] : shared_images(world, rule))
    pngs[image] = scene.linked_images.emplace_back(std::make_shared<const std::string>(file));
  const std::string& name = world.rules()[rule].model.name;
  return add_model(scene, name, parts, pngs).map([&](int shape) {
    scene.nodes.push_back({scene_name(name), shape});
    return std::move(scene);
  });
}

SceneGraph collider_scene(const Importer& importer, const ObjectRule& rule) {
  SceneGraph scene;
  // Each is a node of its own, so that an engine which makes convex hulls leaves the gaps between them.
  for (const SceneGraph::Part& part : collider_for(rule).parts) {
    SceneGraph::Geometry geometry = *part.geometry;
    turn_for(importer, geometry.mesh);
    scene.add_node(fmt::format("collider_{}{}", scene.nodes.size(), importer.conventions().collider_suffix),
                   {std::move(geometry), SceneGraph::none});
  }
  return scene;
}

std::string model_file_name(const World& world, std::size_t rule, std::string_view ending) {
  return fmt::format("models/{:02}_{}{}.glb", rule, scene_name(file_word(world.rules()[rule].name)), ending);
}

}  // namespace

std::vector<OutputFile> layer_files(const Importer& importer, const BakeContext& context) {
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < context.materials.size(); ++i) {
    const std::string name = layer_name(importer, context.world, i);
    files.push_back(encoded(fmt::format("layers/{}_color.png", name),
                            [&, i] { return color_png(importer, context, context.materials[i]); }));
    files.push_back(encoded(fmt::format("layers/{}_normal.png", name),
                            [&, i] { return normal_png(importer, context, context.materials[i]); }));
    if (importer.conventions().packs_layers || context.materials[i].textures->roughness.empty()) continue;
    const bool is_mask = importer.conventions().has_mask_maps;
    files.push_back(encoded(fmt::format("layers/{}_{}.png", name, is_mask ? "mask" : "roughness"), [&, i, is_mask] {
      return (is_mask ? mask_png : roughness_png)(importer, context, context.materials[i]);
    }));
  }
  return files;
}

std::vector<OutputFile> shared_image_files(const World& world) {
  std::map<std::string, const Image*> images;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) images.merge(shared_images(world, rule));
  std::vector<OutputFile> files;
  files.reserve(images.size());
  for (const auto& [name, image] : images)
    files.push_back(encoded(fmt::format("models/{}", name), [own = image] { return encode_png(*own); }));
  return files;
}

std::vector<OutputFile> model_files(const Importer& importer, const BakeContext& context, std::size_t rule) {
  const World& world = context.world;
  KNOLL_ASSERT(rule < world.rules().size());
  const ObjectRule& own = world.rules()[rule];
  std::vector<OutputFile> files;
  if (own.model.parts.empty()) return files;
  const Model& model = drawn_model(world, rule);
  for (std::size_t level = 0; level < model.level_count(); ++level) {
    files.push_back(glb_file(model_file_name(world, rule, level == 0 ? "" : fmt::format("_lod{}", level)),
                             [&, rule, level] { return level_scene(importer, world, rule, level); }));
  }
  const bool is_wanted = importer.conventions().needs_colliders || context.options.collision;
  if (!own.collision_shapes.empty() && (is_wanted || !own.model.colliders.empty()))
    files.push_back(
        glb_file(model_file_name(world, rule, "_collision"), [&] { return collider_scene(importer, own); }));
  return files;
}

}  // namespace knoll
