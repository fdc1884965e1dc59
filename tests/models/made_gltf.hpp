#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/json.hpp"
#include "scene/model.hpp"

namespace knoll::test {

/// Writes .glb files for tests, without the code that Knoll writes its own with.
class MadeGltf {
 public:
  /// Appends to one of the file's lists, and returns the index.
  int add(const std::string& list, const Json& entry);
  int view(std::span<const std::byte> bytes);
  template <class T>
  int accessor(const std::vector<T>& items, const std::string& type, int component = 5126) {
    return add("accessors", {{"bufferView", view(std::as_bytes(std::span(items)))},
                             {"componentType", component},
                             {"type", type},
                             {"count", items.size()}});
  }
  /// A reference to a new texture, as a material has it.
  Json texture(const Image& image, const Json& sampler = Json::object());
  /// A mesh of one primitive. Its texture coordinates are its X and Y, with v downward, for a square of 2 m.
  int mesh(const Mesh& shape, const Json& material = {});
  Json& primitive(int mesh) { return json["meshes"][static_cast<std::size_t>(mesh)]["primitives"][0]; }
  /// Adds a node to the scene.
  int root(const Json& node);
  [[nodiscard]] std::string glb() const;
  [[nodiscard]] Model decoded() const;

  Json json{{"asset", {{"version", "2.0"}}}, {"scene", 0}};

 private:
  std::string binary_;
};

/// Two triangles that face +Z, and stand on the origin.
Mesh card_mesh(float width = 2, float height = 2);
/// A ball of radius 1 with 2 × `rings`² triangles, which rests on the origin.
Mesh ball_mesh(std::uint32_t rings);
/// A file with one card.
MadeGltf card_file(const Json& material = {});

}  // namespace knoll::test
