#include "bake/engines/assets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "bake/job/names.hpp"
#include "bake/scene/mesh_files.hpp"
#include "bake/scene/scene_objects.hpp"
#include "base/assert.hpp"
#include "base/exact.hpp"
#include "io/codecs/png.hpp"
#include "io/files.hpp"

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
                              const Fill& fill) {
  const TextureSet& own = *material.textures;
  const bool packs = importer.conventions().packs_layers;
  const std::size_t side = common_side(context.materials);
  Image image(packs ? side : own.color.width, packs ? side : own.color.rows, packs ? 4 : 3, 255);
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

Result<SceneGraph> scene_of(const Model& model, bool is_half_turned) {
  std::vector<ModelPart> parts = model.parts;
  const Vec3 turn = is_half_turned ? Vec3(-1, 1, -1) : Vec3(1);
  for (ModelPart& part : parts) {
    for (Vec3& position : part.mesh.positions) position *= turn;
    for (Vec3& normal : part.mesh.normals) normal *= turn;
  }
  SceneGraph scene;
  return add_model(scene, model.name, parts).map([&](int shape) {
    scene.nodes.push_back({scene_name(model.name), shape});
    return std::move(scene);
  });
}

}  // namespace

std::vector<OutputFile> layer_files(const Importer& importer, const BakeContext& context) {
  std::vector<OutputFile> files;
  for (std::size_t i = 0; i < context.world.palette().size(); ++i) {
    const std::string name = layer_name(importer, context.world, i);
    files.push_back(encoded(fmt::format("layers/{}_color.png", name),
                            [&, i] { return color_png(importer, context, context.materials[i]); }));
    files.push_back(encoded(fmt::format("layers/{}_normal.png", name),
                            [&, i] { return normal_png(importer, context, context.materials[i]); }));
    if (importer.conventions().packs_layers) continue;
    files.push_back(
        {fmt::format("layers/{}_roughness.png", name), [&, i](const std::filesystem::path& path) -> Status {
           if (context.materials[i].textures->roughness.empty()) return {};
           return roughness_png(importer, context, context.materials[i]).and_then([&](const std::string& png) {
             return write_file(path, png);
           });
         }});
  }
  return files;
}

std::string model_file_name(const World& world, std::size_t rule) {
  KNOLL_ASSERT(rule < world.rules().size());
  return fmt::format("models/{:02}_{}.glb", rule, scene_name(file_word(world.rules()[rule].name)));
}

std::vector<OutputFile> model_files(const Importer& importer, const World& world) {
  std::vector<OutputFile> files;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    const Model& model = world.rules()[rule].model;
    if (model.parts.empty()) continue;
    files.push_back(
        glb_file(model_file_name(world, rule), [&] { return scene_of(model, importer.conventions().is_half_turned); }));
  }
  return files;
}

}  // namespace knoll
