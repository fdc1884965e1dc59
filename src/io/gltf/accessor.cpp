#include "io/gltf/accessor.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/assert.hpp"

namespace knoll::gltf {
namespace {

template <class T>
double read_as(const unsigned char* bytes, bool is_normalized) {
  T value{};
  std::memcpy(&value, bytes, sizeof value);
  if (!is_normalized || std::is_floating_point_v<T>) return value;
  return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
}

double read_component(const unsigned char* bytes, int type, bool is_normalized) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return read_as<std::int8_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return read_as<std::uint8_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return read_as<std::int16_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return read_as<std::uint16_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return read_as<std::uint32_t>(bytes, is_normalized);
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return read_as<float>(bytes, is_normalized);
    default:
      throw Damaged("an accessor has an unknown type");
  }
}

struct Elements {
  int view;
  std::size_t offset;
  std::size_t count;
  int component_type;
  int components;
  bool is_normalized;
};

std::vector<glm::dvec4> read_elements(const tinygltf::Model& file, const Elements& wanted) {
  KNOLL_ASSERT(wanted.components >= 1 && wanted.components <= 4);
  const tinygltf::BufferView& view = item(file.bufferViews, wanted.view, "a buffer view");
  const std::vector<unsigned char>& data = item(file.buffers, view.buffer, "a buffer").data;
  const int component_bytes = tinygltf::GetComponentSizeInBytes(static_cast<std::uint32_t>(wanted.component_type));
  if (component_bytes < 1) throw Damaged("an accessor has an unknown type");
  const std::size_t size = static_cast<std::size_t>(component_bytes) * static_cast<std::size_t>(wanted.components);
  const std::size_t stride = std::max(view.byteStride, size);
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      wanted.offset > view.byteLength || wanted.count > (view.byteLength - wanted.offset + stride - size) / stride) {
    throw Damaged("an accessor reaches past the end of its data");
  }
  std::vector<glm::dvec4> elements(wanted.count, glm::dvec4(0));
  for (std::size_t i = 0; i < wanted.count; ++i) {
    const unsigned char* bytes = &data[view.byteOffset + wanted.offset + i * stride];
    for (int component = 0; component < wanted.components; ++component, bytes += component_bytes) {
      elements[i][component] = read_component(bytes, wanted.component_type, wanted.is_normalized);
      if (!std::isfinite(elements[i][component])) throw Damaged("it has a number that is not finite");
    }
  }
  return elements;
}

}  // namespace

std::vector<glm::dvec4> read_accessor(const tinygltf::Model& file, int index) {
  const tinygltf::Accessor& accessor = item(file.accessors, index, "an accessor");
  const int components = tinygltf::GetNumComponentsInType(static_cast<std::uint32_t>(accessor.type));
  if (accessor.type == TINYGLTF_TYPE_MAT4 && accessor.count <= most_elements / 4) {
    return read_elements(
        file, {accessor.bufferView, accessor.byteOffset, 4 * accessor.count, accessor.componentType, 4, false});
  }
  if (components < 1 || components > 4 || accessor.count > most_elements)
    throw Damaged("an accessor has a wrong type or size");
  std::vector<glm::dvec4> elements =
      accessor.bufferView < 0 ? std::vector<glm::dvec4>(accessor.count, glm::dvec4(0))
                              : read_elements(file, {accessor.bufferView, accessor.byteOffset, accessor.count,
                                                     accessor.componentType, components, accessor.normalized});
  if (!accessor.sparse.isSparse) return elements;

  const auto& sparse = accessor.sparse;
  const auto count = static_cast<std::size_t>(sparse.count);
  const auto places =
      read_elements(file, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset), count,
                           sparse.indices.componentType, 1, false});
  const auto values = read_elements(file, {sparse.values.bufferView, static_cast<std::size_t>(sparse.values.byteOffset),
                                           count, accessor.componentType, components, accessor.normalized});
  for (std::size_t i = 0; i < count; ++i) {
    if (places[i].x < 0 || places[i].x >= static_cast<double>(elements.size()))
      throw Damaged("a sparse accessor has an index past its end");
    elements[static_cast<std::size_t>(places[i].x)] = values[i];
  }
  return elements;
}

const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key) {
  static const tinygltf::Value nothing;
  return object.IsObject() ? object.Get(key) : nothing;
}

const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name) {
  static const tinygltf::Value nothing;
  const auto found = extensions.find(name);
  return found == extensions.end() ? nothing : found->second;
}

}  // namespace knoll::gltf
