#include "io/gltf/materials.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <string_view>
#include <utility>

#include "base/diagnostic.hpp"
#include "base/exact.hpp"
#include "io/gltf/accessor.hpp"
#include "io/gltf/container.hpp"
#include "io/images/image_file.hpp"

namespace knoll::gltf {
namespace {

Image as_rgba(Image image) {
  if (image.channels == 4) return image;
  Image rgba(image.width, image.rows, 4, 255);
  for (std::size_t i = 0; i < image.width * image.rows; ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel)
      rgba.values[4 * i + channel] = image.values[i * image.channels + (image.channels < 3 ? 0 : channel)];
    if (image.channels == 2) rgba.values[4 * i + 3] = image.values[2 * i + 1];
  }
  return rgba;
}

double number_in(const tinygltf::Value& value, double usual) {
  return value.IsNumber() ? value.GetNumberAsDouble() : usual;
}

/// Up to four numbers of an array. Those that it lacks are `usual`.
glm::dvec4 numbers_in(const tinygltf::Value& array, double usual) {
  glm::dvec4 numbers(usual);
  for (int i = 0; i < 4 && std::cmp_less(i, array.ArrayLen()); ++i) numbers[i] = number_in(array.Get(i), usual);
  return numbers;
}

glm::dvec4 numbers_in(const std::vector<double>& list, double usual) {
  glm::dvec4 numbers(usual);
  for (std::size_t i = 0; i < 4 && i < list.size(); ++i) numbers[static_cast<int>(i)] = list[i];
  return numbers;
}

Sampler::Wrap wrap_of(int mode) {
  if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Sampler::Wrap::clamp;
  return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Sampler::Wrap::mirror : Sampler::Wrap::repeat;
}

constexpr const char* texture_transform = "KHR_texture_transform";

}  // namespace

std::shared_ptr<const Image> MaterialReader::image_of(const tinygltf::Texture& texture) {
  // Where a texture has both, the plain source is the same picture for readers without WebP.
  const int source = texture.source >= 0
                         ? texture.source
                         : index_in(member(extension(texture.extensions, "EXT_texture_webp"), "source"));
  const tinygltf::Image& stored = item(file_.images, source, "an image");
  std::shared_ptr<const Image>& image = images_[source];
  if (image) return image;
  std::string bytes;
  if (stored.bufferView < 0) {
    const Bytes loaded = bytes_at(stored.uri, folder_);
    bytes.assign(loaded.begin(), loaded.end());
  } else {
    const tinygltf::BufferView& view = item(file_.bufferViews, stored.bufferView, "a buffer view");
    const Bytes& data = item(file_.buffers, view.buffer, "a buffer").data;
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset)
      throw Damaged("an image reaches past the end of its data");
    bytes.assign(reinterpret_cast<const char*>(data.data()) + view.byteOffset, view.byteLength);
  }
  Result<Image> decoded = decode_image(bytes);
  if (!decoded) {
    const bool is_file = stored.bufferView < 0 && !stored.uri.starts_with("data:");
    throw Damaged("its texture " + (is_file ? "'" + stored.uri + "'" : std::to_string(source)) +
                  " is unreadable: " + decoded.error()[0].message);
  }
  image = std::make_shared<const Image>(as_rgba(std::move(*decoded)));
  return image;
}

TextureMap MaterialReader::map_of(int texture, int uv_set, const tinygltf::Value& transform,
                                  const AttributeReader& attribute) {
  if (texture < 0) return {};
  if (const int own = index_in(member(transform, "texCoord")); own >= 0) uv_set = own;
  const DVec2 offset = numbers_in(member(transform, "offset"), 0);
  const DVec2 scale = numbers_in(member(transform, "scale"), 1);
  const double angle = std::fmod(number_in(member(transform, "rotation"), 0) * 180 / pi, 360);
  if (!std::isfinite(angle)) throw Damaged("it has a number that is not finite");
  const DVec2 turn(cos_degrees(angle), sin_degrees(angle));
  TextureMap map;
  for (const DVec2 uv : attribute("TEXCOORD_" + std::to_string(uv_set))) {
    const DVec2 scaled = uv * scale;
    map.uvs.emplace_back(offset + DVec2(turn.x * scaled.x + turn.y * scaled.y, turn.x * scaled.y - turn.y * scaled.x));
  }
  if (map.uvs.empty()) return map;
  const tinygltf::Texture& stored = item(file_.textures, texture, "a texture");
  map.image = image_of(stored);
  if (stored.sampler >= 0) {
    const tinygltf::Sampler& sampler = item(file_.samplers, stored.sampler, "a sampler");
    map.sampler = {wrap_of(sampler.wrapS), wrap_of(sampler.wrapT),
                   sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST};
  }
  return map;
}

void MaterialReader::apply(int material, const AttributeReader& attribute, ModelPart& part) {
  const std::vector<glm::dvec4> colors = attribute("COLOR_0");
  for (const DVec3 color : colors) part.colors.emplace_back(glm::clamp(color, 0.0, 1.0));
  if (material < 0) return;
  const tinygltf::Material& stored = item(file_.materials, material, "a material");
  const auto read_map = [&](const auto& info) {
    return map_of(info.index, info.texCoord, extension(info.extensions, texture_transform), attribute);
  };

  glm::dvec4 color = numbers_in(stored.pbrMetallicRoughness.baseColorFactor, 1);
  TextureMap base;
  const tinygltf::Value& glossy = extension(stored.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (glossy.IsObject()) {
    const tinygltf::Value& info = member(glossy, "diffuseTexture");
    color = numbers_in(member(glossy, "diffuseFactor"), 1);
    base = map_of(index_in(member(info, "index")), std::max(index_in(member(info, "texCoord")), 0),
                  member(member(info, "extensions"), texture_transform), attribute);
  } else {
    base = read_map(stored.pbrMetallicRoughness.baseColorTexture);
  }
  color = glm::clamp(color, 0.0, 1.0);
  part.color = DVec3(color);
  part.texture = base.image;
  part.uvs = std::move(base.uvs);
  part.sampler = base.sampler;
  part.is_double_sided = stored.doubleSided;

  part.is_blended = stored.alphaMode == "BLEND";
  if (stored.alphaMode == "MASK") part.cutoff = static_cast<float>(stored.alphaCutoff);
  if (part.is_blended || part.cutoff > 0) {
    part.opacity = static_cast<float>(color.w);
    for (const glm::dvec4& own : colors) part.alphas.push_back(static_cast<float>(saturate(own.w)));
    if (std::ranges::all_of(part.alphas, [](float alpha) { return alpha == 1; })) part.alphas.clear();
  }
  // Nothing here refracts, so glass is blended, and keeps enough of its colour to be seen.
  const double transmission =
      number_in(member(extension(stored.extensions, "KHR_materials_transmission"), "transmissionFactor"), 0);
  if (transmission > 0 && stored.alphaMode == "OPAQUE") {
    part.is_blended = true;
    part.opacity = static_cast<float>(1 - 0.7 * saturate(transmission));
  }

  const auto optional_map = [&](const auto& info) {
    try {
      return read_map(info);
    } catch (const Damaged& damage) {
      omissions_.insert(damage.what());
      return TextureMap{};
    }
  };
  if (const tinygltf::PbrMetallicRoughness& finish = stored.pbrMetallicRoughness; !glossy.IsObject()) {
    part.roughness_map = optional_map(finish.metallicRoughnessTexture);
    // Without the map that was to say where it is metal, all of it would be.
    if (finish.metallicRoughnessTexture.index < 0 || part.roughness_map.image) {
      part.roughness = static_cast<float>(saturate(finish.roughnessFactor));
      part.metalness = static_cast<float>(saturate(finish.metallicFactor));
    }
  }
  part.normal_map = optional_map(stored.normalTexture);
  part.normal_scale = static_cast<float>(std::clamp(stored.normalTexture.scale, -100.0, 100.0));
  const double strength =
      number_in(member(extension(stored.extensions, "KHR_materials_emissive_strength"), "emissiveStrength"), 1);
  part.emissive = glm::clamp(DVec3(numbers_in(stored.emissiveFactor, 0)) * strength, 0.0, 1e6);
  if (part.emissive == Vec3(0)) return;
  part.emissive_map = optional_map(stored.emissiveTexture);
  // Without the map that was to confine its light, the whole part would shine.
  if (stored.emissiveTexture.index >= 0 && !part.emissive_map.image) part.emissive = Vec3(0);
}

}  // namespace knoll::gltf
