#include "io/gltf_writer.hpp"

#include <tiny_gltf.h>

#include <algorithm>
#include <limits>
#include <sstream>

namespace knoll {
namespace {

template <class T>
int append(std::vector<T>& list, T item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

}  // namespace

GltfWriter::GltfWriter(std::size_t bytes) : model_(std::make_unique<tinygltf::Model>()) {
  model_->asset.generator = "Knoll";
  model_->buffers.emplace_back().data.reserve(bytes);
  model_->scenes.emplace_back().name = "world";
  model_->defaultScene = 0;
}

GltfWriter::~GltfWriter() = default;

int GltfWriter::add_view(std::span<const std::byte> bytes, int target) {
  std::vector<unsigned char>& data = model_->buffers[0].data;
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = target;
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  data.insert(data.end(), first, first + bytes.size());
  data.resize((data.size() + 3) / 4 * 4);
  return append(model_->bufferViews, view);
}

template <class T>
int GltfWriter::add_accessor(std::span<const T> items, int component, int type, int target) {
  tinygltf::Accessor accessor;
  accessor.bufferView = add_view(std::as_bytes(items), target);
  accessor.componentType = component;
  accessor.type = type;
  accessor.count = items.size();
  return append(model_->accessors, accessor);
}

int GltfWriter::add_material(const Finish& finish) {
  tinygltf::Material material;
  material.name = finish.name;
  material.alphaMode = finish.opacity < 1 ? "BLEND" : "OPAQUE";
  if (finish.cutoff > 0) {
    material.alphaMode = "MASK";
    material.alphaCutoff = finish.cutoff;
  }
  material.doubleSided = finish.is_double_sided;
  if (finish.glow != Vec3(0)) material.emissiveFactor = {finish.glow.x, finish.glow.y, finish.glow.z};
  tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
  surface.baseColorFactor = {finish.color.x, finish.color.y, finish.color.z, finish.opacity};
  surface.metallicFactor = 0;
  surface.roughnessFactor = finish.roughness;
  if (!finish.png.empty()) {
    tinygltf::Image image;
    image.mimeType = "image/png";
    image.bufferView = add_view(std::as_bytes(std::span(finish.png)), 0);
    tinygltf::Sampler sampler;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.wrapS = sampler.wrapT =
        finish.is_tiled ? TINYGLTF_TEXTURE_WRAP_REPEAT : TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
    tinygltf::Texture texture;
    texture.source = append(model_->images, image);
    texture.sampler = append(model_->samplers, sampler);
    surface.baseColorTexture.index = append(model_->textures, texture);
  }
  return append(model_->materials, material);
}

int GltfWriter::add_mesh(const std::string& name, std::span<const Primitive> primitives) {
  constexpr int floats = TINYGLTF_COMPONENT_TYPE_FLOAT;
  constexpr int vertices = TINYGLTF_TARGET_ARRAY_BUFFER;
  constexpr int elements = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
  tinygltf::Mesh mesh;
  mesh.name = name;
  for (const Primitive& source : primitives) {
    tinygltf::Primitive& primitive = mesh.primitives.emplace_back();
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    primitive.material = source.material;
    const std::vector<Vec3>& positions = source.mesh.positions;
    primitive.attributes["POSITION"] = add_accessor<Vec3>(positions, floats, TINYGLTF_TYPE_VEC3, vertices);
    for (int axis = 0; axis < 3; ++axis) {
      const auto [low, high] = std::ranges::minmax(positions, {}, [axis](const Vec3& p) { return p[axis]; });
      model_->accessors.back().minValues.push_back(low[axis]);
      model_->accessors.back().maxValues.push_back(high[axis]);
    }
    primitive.attributes["NORMAL"] = add_accessor<Vec3>(source.mesh.normals, floats, TINYGLTF_TYPE_VEC3, vertices);
    if (!source.uvs.empty())
      primitive.attributes["TEXCOORD_0"] = add_accessor(source.uvs, floats, TINYGLTF_TYPE_VEC2, vertices);
    if (!source.colors.empty())
      primitive.attributes["COLOR_0"] = add_accessor(source.colors, floats, TINYGLTF_TYPE_VEC3, vertices);
    const std::vector<std::uint32_t>& indices = source.mesh.indices;
    if (positions.size() <= std::numeric_limits<std::uint16_t>::max()) {
      const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
      primitive.indices =
          add_accessor<std::uint16_t>(narrow, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, TINYGLTF_TYPE_SCALAR, elements);
    } else {
      primitive.indices =
          add_accessor<std::uint32_t>(indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, TINYGLTF_TYPE_SCALAR, elements);
    }
  }
  return append(model_->meshes, std::move(mesh));
}

void GltfWriter::add_node(const Node& node) {
  tinygltf::Node written;
  written.name = node.name;
  written.mesh = node.mesh;
  if (node.translation != DVec3(0)) written.translation = {node.translation.x, node.translation.y, node.translation.z};
  if (node.rotation != Node{}.rotation) written.rotation.assign(node.rotation.begin(), node.rotation.end());
  if (node.scale != 1) written.scale.assign(3, node.scale);
  model_->scenes[0].nodes.push_back(append(model_->nodes, std::move(written)));
}

Result<std::string> GltfWriter::glb() const {
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);
  std::ostringstream stream;
  if (!writer.WriteGltfSceneToStream(model_.get(), stream, false, true) || !stream)
    return failure("cannot encode the glTF: out of memory");
  std::string bytes = std::move(stream).str();
  if (static_cast<double>(bytes.size()) > largest_file) {
    return failure("the glTF is over the limit of 4 GiB", "ask for a smaller area or a lower resolution");
  }
  return bytes;
}

}  // namespace knoll
