#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "scene/image.hpp"

namespace knoll {

/// Triangles that wind counter-clockwise as seen from outside.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<std::uint32_t> indices;
};

/// A mesh with one finish. Its colour is `color` times the vertex's times the texture's, in linear light.
struct ModelPart {
  Mesh mesh = {};
  std::vector<Vec3> colors = {};  ///< Empty for white.
  std::vector<Vec2> uvs = {};     ///< Empty without a texture.
  Vec3 color{1};
  std::shared_ptr<const Image> texture = {};  ///< sRGB with alpha.
  float cutoff = 0;                           ///< The texture has holes where its alpha is below this.
  bool is_double_sided = false;
  float glow = 0;  ///< The light that it gives off, in units of its colour as the sun would light it.
};

/// Something to place, in metres, standing on its origin with Y up as in glTF.
struct Model {
  std::string name = {};
  std::vector<ModelPart> parts = {};
  std::vector<ModelPart> distant = {};  ///< A cheaper likeness; empty if there is none.

  /// The distance from the origin to the furthest vertex.
  [[nodiscard]] float reach() const;
};

struct Object {
  /// Depends only on the seed, the rule's salt and the place, so it is the same in every chunk and every run.
  std::uint64_t id = 0;
  DVec3 position{0};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< x, y, z, w.
  float scale = 1;
  std::uint32_t rule = 0;  ///< Also the index of its model.
};

}  // namespace knoll
