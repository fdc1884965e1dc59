#pragma once

#include <tiny_gltf.h>

#include <glm/ext/vector_double4.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace knoll::gltf {

/// Thrown inside the glTF reader for a malformed file. `decode_gltf` turns it into a diagnostic.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// No accessor has more elements, and no model more vertices or indices.
constexpr std::size_t most_elements = 50'000'000;

template <class T>
const T& item(const std::vector<T>& list, int index, const std::string& noun) {
  if (index < 0 || static_cast<std::size_t>(index) >= list.size())
    throw Damaged("it refers to " + noun + " that it does not have");
  return list[static_cast<std::size_t>(index)];
}

/// An accessor's elements as numbers, whatever their type, stride or sparseness. Missing components are 0, and
/// a 4 by 4 matrix counts as four elements, its columns.
std::vector<glm::dvec4> read_accessor(const tinygltf::Model& file, int index);

/// A member of an object, or a null value if there is no such member or it is no object.
const tinygltf::Value& member(const tinygltf::Value& object, const std::string& key);
/// An extension's object, or a null value.
const tinygltf::Value& extension(const tinygltf::ExtensionMap& extensions, const std::string& name);
/// The value as an index, or -1 if it is none.
inline int index_in(const tinygltf::Value& value) { return value.IsInt() ? value.GetNumberAsInt() : -1; }

}  // namespace knoll::gltf
