#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "scene/chunk.hpp"

namespace tinygltf {
class Model;
}  // namespace tinygltf

namespace knoll {

/// Gathers a scene, and writes it as one self-contained binary glTF with float attributes and no extension.
class GltfWriter {
 public:
  static constexpr double largest_file = 4294967295.0;

  struct Finish {
    std::string name;
    Vec3 color{1};  ///< In linear light.
    double opacity = 1;
    double roughness = 1;
    std::string_view png = {};  ///< An sRGB image that multiplies the colour.
    float cutoff = 0;           ///< The image has holes where its alpha is below this.
    bool is_tiled = false;
    bool is_double_sided = false;
    Vec3 glow{0};  ///< The light that it gives off, from 0 to 1.
  };

  struct Primitive {
    const Mesh& mesh;
    std::span<const Vec2> uvs;
    std::span<const Vec3> colors;
    int material;
  };

  static constexpr int no_mesh = -1;
  struct Node {
    std::string name;
    int mesh = 0;
    DVec3 translation{0};
    std::array<double, 4> rotation{0, 0, 0, 1};
    double scale = 1;
  };

  /// `bytes` is about how large the file will be.
  explicit GltfWriter(std::size_t bytes = 0);
  ~GltfWriter();
  GltfWriter(const GltfWriter&) = delete;
  GltfWriter& operator=(const GltfWriter&) = delete;

  int add_material(const Finish& finish);
  int add_mesh(const std::string& name, std::span<const Primitive> primitives);
  void add_node(const Node& node);
  [[nodiscard]] Result<std::string> glb() const;

 private:
  int add_view(std::span<const std::byte> bytes, int target);
  template <class T>
  int add_accessor(std::span<const T> items, int component, int type, int target);

  std::unique_ptr<tinygltf::Model> model_;
};

}  // namespace knoll
