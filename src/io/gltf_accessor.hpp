#pragma once

#include <tiny_gltf.h>

#include <glm/ext/vector_double4.hpp>
#include <stdexcept>
#include <vector>

namespace knoll::gltf {

/// Thrown inside the glTF reader for a malformed file. `decode_gltf` turns it into a diagnostic.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class T>
const T& item(const std::vector<T>& list, int index, const std::string& noun) {
  if (index < 0 || static_cast<std::size_t>(index) >= list.size())
    throw Damaged("it refers to " + noun + " that it does not have");
  return list[static_cast<std::size_t>(index)];
}

/// An accessor's elements as numbers, whatever their type, stride or sparseness. Missing components are 0.
std::vector<glm::dvec4> read_accessor(const tinygltf::Model& file, int index);

}  // namespace knoll::gltf
