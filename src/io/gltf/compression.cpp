#include "io/gltf/compression.hpp"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include <cstdint>
#include <cstring>
#include <map>
#include <span>
#include <string>

#include "io/gltf/accessor.hpp"

namespace knoll::gltf {
namespace {

using nlohmann::json;

/// The bytes of a buffer view, or of the meshopt extension, which has the same keys.
std::span<const unsigned char> bytes_in(const json& view, const std::vector<Bytes>& buffers) {
  const Bytes& buffer = item(buffers, view.at("buffer").get<int>(), "a buffer");
  const auto offset = view.value<std::size_t>("byteOffset", 0);
  const auto length = view.at("byteLength").get<std::size_t>();
  if (offset > buffer.size() || length > buffer.size() - offset)
    throw Damaged("a buffer view reaches past the end of its data");
  return std::span(buffer).subspan(offset, length);
}

json view_of_new_buffer(Bytes bytes, std::vector<Bytes>& buffers) {
  json view{{"buffer", buffers.size()}, {"byteLength", bytes.size()}};
  buffers.push_back(std::move(bytes));
  return view;
}

Bytes decode_meshopt(const json& packed, const std::vector<Bytes>& buffers) {
  const auto count = packed.at("count").get<std::size_t>();
  const auto stride = packed.at("byteStride").get<std::size_t>();
  const auto mode = packed.at("mode").get<std::string>();
  const std::string filter = packed.value("filter", "NONE");
  const std::span<const unsigned char> source = bytes_in(packed, buffers);
  // meshoptimizer asserts these, and packs no more than about 64 bytes into one.
  const bool is_vertices = mode == "ATTRIBUTES" && stride > 0 && stride <= 256 && stride % 4 == 0;
  const bool is_indices =
      (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  const bool has_filter =
      filter == "NONE" || (is_vertices && (filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
                                           (filter == "OCTAHEDRAL" && stride <= 8)));
  if (!(is_vertices || is_indices) || !has_filter || count > most_elements || count * stride > 128 * source.size())
    throw Damaged("its meshopt data has a mode, a filter or a size that cannot be");

  Bytes bytes(count * stride);
  using Decode = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
  Decode decode = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0)
    throw Damaged("its meshopt data cannot be decoded");
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

int component_type_of(draco::DataType type) {
  const std::map<draco::DataType, int> types{{draco::DT_INT8, TINYGLTF_COMPONENT_TYPE_BYTE},
                                             {draco::DT_UINT8, TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE},
                                             {draco::DT_INT16, TINYGLTF_COMPONENT_TYPE_SHORT},
                                             {draco::DT_UINT16, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT},
                                             {draco::DT_UINT32, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                             {draco::DT_FLOAT32, TINYGLTF_COMPONENT_TYPE_FLOAT}};
  if (!types.contains(type)) throw Damaged("its Draco data has an unknown type");
  return types.at(type);
}

/// `packed` is the primitive's extension. It gets new accessors, since several primitives may share the old ones.
void decode_draco(const json& packed, json& primitive, json& file, std::vector<Bytes>& buffers) {
  const auto source = bytes_in(file.at("bufferViews").at(packed.at("bufferView").get<std::size_t>()), buffers);
  draco::DecoderBuffer input;
  input.Init(reinterpret_cast<const char*>(source.data()), source.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&input);
  if (!decoded.ok()) throw Damaged("its Draco data cannot be decoded");
  const draco::Mesh& mesh = *decoded.value();

  const auto add_accessor = [&](json accessor, Bytes bytes) {
    accessor["bufferView"] = file["bufferViews"].size();
    file["bufferViews"].push_back(view_of_new_buffer(std::move(bytes), buffers));
    file["accessors"].push_back(std::move(accessor));
    return file["accessors"].size() - 1;
  };
  for (const auto& [name, id] : packed.at("attributes").items()) {
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id.get<std::uint32_t>());
    if (attribute == nullptr) throw Damaged("its Draco data lacks the attribute " + name);
    if (!primitive.at("attributes").contains(name)) continue;
    const auto stride = static_cast<std::size_t>(attribute->byte_stride());
    Bytes bytes(stride * mesh.num_points());
    for (std::uint32_t i = 0; i < mesh.num_points(); ++i)
      attribute->GetMappedValue(draco::PointIndex(i), &bytes[i * stride]);
    json accessor = file.at("accessors").at(primitive["attributes"][name].get<std::size_t>());
    accessor.update({{"componentType", component_type_of(attribute->data_type())},
                     {"count", mesh.num_points()},
                     {"byteOffset", 0}});
    primitive["attributes"][name] = add_accessor(std::move(accessor), std::move(bytes));
  }
  Bytes faces(3 * sizeof(std::uint32_t) * mesh.num_faces());
  for (std::size_t i = 0; i < std::size_t{3} * mesh.num_faces(); ++i) {
    const std::uint32_t corner = mesh.face(draco::FaceIndex(static_cast<std::uint32_t>(i / 3)))[i % 3].value();
    std::memcpy(&faces[i * sizeof corner], &corner, sizeof corner);
  }
  primitive["mode"] = TINYGLTF_MODE_TRIANGLES;
  primitive["indices"] = add_accessor(
      {{"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT}, {"type", "SCALAR"}, {"count", 3 * mesh.num_faces()}},
      std::move(faces));
}

}  // namespace

void decompress(json& file, std::vector<Bytes>& buffers) {
  if (!file.contains("bufferViews") || !file.contains("meshes")) return;
  const json::json_pointer meshopt("/extensions/EXT_meshopt_compression");
  for (json& view : file["bufferViews"]) {
    if (!view.contains(meshopt)) continue;
    view.update(view_of_new_buffer(decode_meshopt(view[meshopt], buffers), buffers));
    view["byteOffset"] = 0;
  }
  const json::json_pointer draco("/extensions/KHR_draco_mesh_compression");
  for (json& mesh : file["meshes"]) {
    for (json& primitive : mesh.at("primitives")) {
      const bool has_triangles = primitive.value("mode", TINYGLTF_MODE_TRIANGLES) >= TINYGLTF_MODE_TRIANGLES;
      if (has_triangles && primitive.contains(draco)) decode_draco(primitive[draco], primitive, file, buffers);
    }
  }
}

}  // namespace knoll::gltf
