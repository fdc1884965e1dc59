#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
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

/// A mesh with one material. Its colour is the product of `color`, the vertex colour and the texture, in linear light.
struct ModelPart {
  Mesh mesh = {};
  std::vector<Vec3> colors = {};  ///< Empty for white.
  std::vector<Vec2> uvs = {};     ///< Empty without a texture.
  Vec3 color{1};
  std::shared_ptr<const Image> texture = {};  ///< sRGB with alpha.
  float cutoff = 0;                           ///< The texture has holes where its alpha is below this.
  bool is_double_sided = false;
  float glow = 0;  ///< Emitted light. At 1 it emits as much as it would reflect in sunlight.
};

/// Something to place, in metres, standing on its origin with Y up as in glTF.
struct Model {
  std::string name = {};
  std::vector<ModelPart> parts = {};
  std::vector<ModelPart> distant = {};  ///< A cheaper version to draw from afar; empty if there is none.
  /// The radius of the ground that it takes up. If it is left out, `footing` measures it.
  std::optional<float> radius = {};

  /// `radius`, or else that of its lowest tenth, but at least half of that of its widest part. So crowns may overlap,
  /// and no trunk stands in another's.
  [[nodiscard]] float footing() const;
  /// The distance from the origin to the furthest vertex.
  [[nodiscard]] float reach() const;
};

/// One placed instance of a model.
struct Object {
  /// Depends only on the seed, the rule's salt and the place, so it is the same in every chunk and every run.
  std::uint64_t id = 0;
  DVec3 position{0};
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< x, y, z, w.
  float scale = 1;
  std::uint32_t rule = 0;  ///< Also the index of its model.
};

}  // namespace knoll
