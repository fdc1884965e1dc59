#include "io/gltf/writer.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <limits>
#include <map>
#include <sstream>

#include "io/gltf/binary_chunk.hpp"
#include "io/meshes/tangents.hpp"

namespace knoll {
namespace {

constexpr int floats = TINYGLTF_COMPONENT_TYPE_FLOAT;
constexpr const char* instancing = "EXT_mesh_gpu_instancing";
constexpr const char* emissive_strength = "KHR_materials_emissive_strength";

template <class T>
int append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

int gltf_wrap(Sampler::Wrap wrap) {
  if (wrap == Sampler::Wrap::clamp) return TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  return wrap == Sampler::Wrap::mirror ? TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT : TINYGLTF_TEXTURE_WRAP_REPEAT;
}

tinygltf::Value extras_of(const SceneGraph::Node& node) {
  tinygltf::Value::Object extras{{"rule", tinygltf::Value(node.rule)}};
  if (node.instances.empty()) {
    extras["id"] = tinygltf::Value(node.ids.front());
  } else {
    extras["ids"] = tinygltf::Value(tinygltf::Value::Array(node.ids.begin(), node.ids.end()));
  }
  return tinygltf::Value(std::move(extras));
}

class Builder {
 public:
  explicit Builder(const SceneGraph& scene) : linked_images_(scene.linked_images) {
    model_.asset.generator = "Knoll";
    model_.scenes.emplace_back().name = "world";
    model_.defaultScene = 0;
    model_.nodes.reserve(scene.nodes.size());
    for (const SceneGraph::PbrMaterial& material : scene.materials) add(material);
    for (const SceneGraph::Shape& shape : scene.shapes) add(shape);
    for (const SceneGraph::Node& node : scene.nodes) add(node);
    link(scene.nodes);
  }

  [[nodiscard]] const tinygltf::Model& model() const { return model_; }

  /// The model has no buffer of its own, and its views are of this.
  [[nodiscard]] const gltf::BinaryChunk& binary() const { return binary_; }

 private:
  int add_view(gltf::BinaryChunk::Place place, int target) {
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = place.offset;
    view.byteLength = place.length;
    view.target = target;
    return append(model_.bufferViews, view);
  }

  int add_accessor(gltf::BinaryChunk::Place place, std::size_t count, int component, int type, int target) {
    tinygltf::Accessor accessor;
    accessor.bufferView = add_view(place, target);
    accessor.componentType = component;
    accessor.type = type;
    accessor.count = count;
    return append(model_.accessors, accessor);
  }

  /// For the scene's own arrays, which outlive the builder.
  template <class T>
  int add_accessor(const std::vector<T>& items, int component, int type, int target) {
    return add_accessor(binary_.borrow(std::as_bytes(std::span(items))), items.size(), component, type, target);
  }

  template <class T>
  int add_accessor(std::vector<T>&& items, int component, int type, int target) {
    return add_accessor(binary_.copy(std::as_bytes(std::span(items))), items.size(), component, type, target);
  }

  void add(const SceneGraph::PbrMaterial& material) {
    tinygltf::Material& written = model_.materials.emplace_back();
    written.name = material.name;
    written.alphaMode = material.is_blended || material.opacity < 1 ? "BLEND" : "OPAQUE";
    if (material.cutoff > 0) {
      written.alphaMode = "MASK";
      written.alphaCutoff = material.cutoff;
    }
    written.doubleSided = material.is_double_sided;
    const double strength = std::max({material.glow.x, material.glow.y, material.glow.z, 1.0F});
    const DVec3 glow = DVec3(material.glow) / strength;
    if (glow != DVec3(0)) written.emissiveFactor = {glow.x, glow.y, glow.z};
    if (strength > 1) {
      written.extensions[emissive_strength] =
          tinygltf::Value(tinygltf::Value::Object{{"emissiveStrength", tinygltf::Value(strength)}});
      use_extension(emissive_strength);
    }
    tinygltf::PbrMetallicRoughness& surface = written.pbrMetallicRoughness;
    surface.baseColorFactor = {material.color.x, material.color.y, material.color.z, material.opacity};
    surface.metallicFactor = material.metalness;
    surface.roughnessFactor = material.roughness;
    surface.baseColorTexture.index = add_texture({material.png, material.sampler});
    surface.metallicRoughnessTexture.index = add_texture(material.roughness_map);
    surface.metallicRoughnessTexture.texCoord = material.roughness_map.uv_set;
    written.normalTexture.index = add_texture(material.normal_map);
    written.normalTexture.texCoord = material.normal_map.uv_set;
    written.normalTexture.scale = material.normal_scale;
    written.emissiveTexture.index = add_texture(material.glow_map);
    written.emissiveTexture.texCoord = material.glow_map.uv_set;
  }

  int add_texture(const SceneGraph::Map& map) {
    if (!map.png) return SceneGraph::none;
    const auto [known, is_new] = images_.try_emplace(map.png.get());
    if (is_new) {
      tinygltf::Image image;
      if (std::ranges::count(linked_images_, map.png) > 0) {
        image.uri = *map.png;
      } else {
        image.mimeType = "image/png";
        image.bufferView = add_view(binary_.borrow(std::as_bytes(std::span(*map.png))), 0);
      }
      known->second = append(model_.images, image);
    }
    tinygltf::Sampler sampler;
    sampler.minFilter = map.sampler.is_nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR
                                               : TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = map.sampler.is_nearest ? TINYGLTF_TEXTURE_FILTER_NEAREST : TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = gltf_wrap(map.sampler.wrap_u);
    sampler.wrapT = gltf_wrap(map.sampler.wrap_v);
    tinygltf::Texture texture;
    texture.source = known->second;
    texture.sampler = append(model_.samplers, sampler);
    return append(model_.textures, texture);
  }

  void use_extension(const std::string& name) {
    if (std::ranges::count(model_.extensionsUsed, name) == 0) model_.extensionsUsed.push_back(name);
  }

  void add(const SceneGraph::Shape& shape) {
    constexpr int vertices = TINYGLTF_TARGET_ARRAY_BUFFER;
    constexpr int elements = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
    tinygltf::Mesh& written = model_.meshes.emplace_back();
    written.name = shape.name;
    for (const SceneGraph::Part& part : shape.parts) {
      const auto& [mesh, uvs, colors, alphas, more_uvs] = *part.geometry;
      tinygltf::Primitive& primitive = written.primitives.emplace_back();
      primitive.mode = TINYGLTF_MODE_TRIANGLES;
      primitive.material = part.material;
      primitive.attributes["POSITION"] = add_accessor(mesh.positions, floats, TINYGLTF_TYPE_VEC3, vertices);
      for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = std::ranges::minmax(mesh.positions, {}, [axis](const Vec3& p) { return p[axis]; });
        model_.accessors.back().minValues.push_back(low[axis]);
        model_.accessors.back().maxValues.push_back(high[axis]);
      }
      if (!mesh.normals.empty())
        primitive.attributes["NORMAL"] = add_accessor(mesh.normals, floats, TINYGLTF_TYPE_VEC3, vertices);
      if (!uvs.empty()) primitive.attributes["TEXCOORD_0"] = add_accessor(uvs, floats, TINYGLTF_TYPE_VEC2, vertices);
      for (std::size_t i = 0; i < more_uvs.size(); ++i)
        primitive.attributes["TEXCOORD_" + std::to_string(i + 1)] =
            add_accessor(more_uvs[i], floats, TINYGLTF_TYPE_VEC2, vertices);
      if (part.material != SceneGraph::none) {
        // Without tangents each importer would make up its own.
        const auto& bumps = model_.materials[static_cast<std::size_t>(part.material)].normalTexture;
        if (bumps.index >= 0) {
          const std::vector<Vec2>& own =
              bumps.texCoord == 0 ? uvs : more_uvs[static_cast<std::size_t>(bumps.texCoord) - 1];
          primitive.attributes["TANGENT"] = add_accessor(tangents_of(mesh, own), floats, TINYGLTF_TYPE_VEC4, vertices);
        }
      }
      if (!alphas.empty()) {
        std::vector<std::array<float, 4>> both(alphas.size());
        for (std::size_t i = 0; i < both.size(); ++i) both[i] = {colors[i].x, colors[i].y, colors[i].z, alphas[i]};
        primitive.attributes["COLOR_0"] = add_accessor(std::move(both), floats, TINYGLTF_TYPE_VEC4, vertices);
      } else if (!colors.empty()) {
        primitive.attributes["COLOR_0"] = add_accessor(colors, floats, TINYGLTF_TYPE_VEC3, vertices);
      }
      primitive.indices =
          mesh.positions.size() > std::numeric_limits<std::uint16_t>::max()
              ? add_accessor(mesh.indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR, elements)
              : add_accessor(binary_.borrow_as_shorts(mesh.indices), mesh.indices.size(),
                             TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_SCALAR, elements);
    }
  }

  tinygltf::Value attributes_of(const std::vector<SceneGraph::Pose>& poses) {
    std::vector<Vec3> translations(poses.size());
    std::vector<std::array<float, 4>> rotations(poses.size());
    std::vector<Vec3> scales(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
      translations[i] = poses[i].translation;
      rotations[i] = poses[i].rotation;
      scales[i] = Vec3(poses[i].scale);
    }
    tinygltf::Value::Object attributes;
    attributes["TRANSLATION"] = tinygltf::Value(add_accessor(std::move(translations), floats, TINYGLTF_TYPE_VEC3, 0));
    attributes["ROTATION"] = tinygltf::Value(add_accessor(std::move(rotations), floats, TINYGLTF_TYPE_VEC4, 0));
    attributes["SCALE"] = tinygltf::Value(add_accessor(std::move(scales), floats, TINYGLTF_TYPE_VEC3, 0));
    return tinygltf::Value(attributes);
  }

  void add(const SceneGraph::Node& node) {
    tinygltf::Node written;
    written.name = node.name;
    written.mesh = node.shape;
    const auto& [translation, rotation, scale] = node.pose;
    if (translation != DVec3(0)) written.translation = {translation.x, translation.y, translation.z};
    if (rotation != SceneGraph::Pose{}.rotation) written.rotation.assign(rotation.begin(), rotation.end());
    if (scale != 1) written.scale.assign(3, scale);
    if (!node.instances.empty()) {
      written.extensions[instancing] =
          tinygltf::Value(tinygltf::Value::Object{{"attributes", attributes_of(node.instances)}});
      // The extension is marked as required, since a reader that ignored it would silently show one object per rule.
      model_.extensionsRequired = {instancing};
      use_extension(instancing);
    }
    if (!node.ids.empty()) written.extras = extras_of(node);
    model_.nodes.push_back(std::move(written));
  }

  int add_parent(std::string name, std::vector<int> children) {
    tinygltf::Node parent;
    parent.name = std::move(name);
    parent.children = std::move(children);
    return append(model_.nodes, std::move(parent));
  }

  /// Puts runs of nodes under parents until at most `most` are left. Some importers take a time that grows with the
  /// square of a node's number of children.
  std::vector<int> thinned(std::vector<int> nodes, std::size_t most, const std::string& name) {
    constexpr std::size_t run = 128;
    for (std::size_t number = 0; nodes.size() > most;) {
      std::vector<int> parents;
      for (std::span<const int> rest = nodes; !rest.empty(); rest = rest.subspan(std::min(run, rest.size()))) {
        const std::span<const int> own = rest.first(std::min(run, rest.size()));
        parents.push_back(add_parent(name + "_part_" + std::to_string(number++), {own.begin(), own.end()}));
      }
      nodes = std::move(parents);
    }
    return nodes;
  }

  void link(const std::vector<SceneGraph::Node>& nodes) {
    std::vector<int> roots;
    std::map<std::string, std::vector<int>> groups;
    for (std::size_t i = 0; i < nodes.size(); ++i)
      (nodes[i].group.empty() ? roots : groups[nodes[i].group]).push_back(static_cast<int>(i));
    for (auto& [name, members] : groups) roots.push_back(add_parent(name, thinned(std::move(members), 256, name)));
    model_.scenes[0].nodes = thinned(std::move(roots), 900, "world");
  }

  std::span<const std::shared_ptr<const std::string>> linked_images_;
  tinygltf::Model model_;
  gltf::BinaryChunk binary_;
  std::map<const std::string*, int> images_;
};

}  // namespace

Status write_glb(const SceneGraph& scene, std::ostream& stream) {
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  // TinyGLTF would copy the binary chunk twice, so it writes only the JSON.
  const Builder builder(scene);
  std::ostringstream json;
  if (!writer.WriteGltfSceneToStream(&builder.model(), json, false, false)) return failure("cannot encode the glTF");
  if (static_cast<double>(json.view().size()) + static_cast<double>(builder.binary().size()) + 100 > largest_glb)
    return failure("the glTF is over the limit of 4 GiB",
                   "ask for a smaller area or a lower resolution, or use --tile");
  builder.binary().write_glb(std::move(json).str(), stream);
  return {};
}

}  // namespace knoll
