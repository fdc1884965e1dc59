#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <functional>
#include <glm/ext/vector_double4.hpp>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "scene/model.hpp"

namespace knoll::gltf {

/// Reads one of a primitive's attributes by its name. The result is empty if there is no such attribute.
using AttributeReader = std::function<std::vector<glm::dvec4>(const std::string& name)>;

/// Gives parts their materials. Each image is decoded once, when it is first used.
class MaterialReader {
 public:
  MaterialReader(const tinygltf::Model& file, std::filesystem::path folder) : file_(file), folder_(std::move(folder)) {}

  /// Sets all but the part's mesh. `material` is -1 for glTF's default.
  void apply(int material, const AttributeReader& attribute, ModelPart& part);
  /// Why normal and emissive maps were left out. A model is still of use without those.
  [[nodiscard]] const std::set<std::string>& omissions() const { return omissions_; }

 private:
  std::shared_ptr<const Image> image_of(const tinygltf::Texture& texture);
  TextureMap map_of(int texture, int uv_set, const tinygltf::Value& transform, const AttributeReader& attribute);

  const tinygltf::Model& file_;
  std::filesystem::path folder_;
  std::map<int, std::shared_ptr<const Image>> images_;
  std::set<std::string> omissions_;
};

}  // namespace knoll::gltf
