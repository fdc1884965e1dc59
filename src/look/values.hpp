#pragma once

// Every number that the look's shader functions need, derived from the recipe and the eye.

#include <array>
#include <glm/ext/vector_float4.hpp>
#include <span>
#include <vector>

#include "scene/camera.hpp"
#include "scene/material.hpp"

namespace knoll {

/// KNOLL_LOOK_ROWS and KNOLL_MATERIAL_ROWS in shaders/common.glsl.
constexpr std::size_t look_rows = 32;
constexpr std::size_t material_rows = 5;

/// A world's materials, with what the shaders need to know of their textures.
struct GroundStyle {
  std::vector<Material> materials;
  std::vector<glm::vec4> means;  ///< Of each one's colours in linear light, and of its occlusion.
  std::size_t image_side = 4;    ///< Of the texture arrays that the shaders get.

  /// It reads every pixel of the textures.
  static GroundStyle of(std::span<const Material> materials, std::size_t image_side);
};

struct Viewpoint {
  DVec3 eye{0};
  double pixel_angle = 0.001;  ///< The radians that a pixel in the middle of the picture spans.
  double seconds = 0;          ///< It moves waves, rivers and clouds.
};

struct LookValues {
  std::array<glm::vec4, look_rows> rows{};  ///< As `knoll_look` in shaders/common.glsl unpacks them.
  std::vector<glm::vec4> materials;         ///< As `knoll_ground_add` takes them, one material after another.
  /// For an engine's own lights: what `knoll_sunlight` and `knoll_skylight` give at the eye, and the light that the
  /// ground throws back up.
  Vec3 sunlight{0};
  Vec3 skylight{0};
  Vec3 ground_light{0};
};

LookValues look_values(const Surroundings& around, const Viewpoint& viewpoint, const GroundStyle& ground);

}  // namespace knoll
