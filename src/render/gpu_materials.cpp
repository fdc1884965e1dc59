#include "render/gpu_materials.hpp"

#include <algorithm>

#include "look/images.hpp"

namespace knoll {
namespace {

constexpr std::size_t largest_ground_image = 2048;

gl::Object texture_array(gl::Unit unit, GLint format, const Image& stacked) {
  gl::Object texture = gl::texture(unit, GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
  const auto side = static_cast<GLsizei>(stacked.width);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, side, side, static_cast<GLsizei>(stacked.rows) / side, 0, GL_RGBA,
               GL_UNSIGNED_BYTE, stacked.values.data());
  glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
  return texture;
}

}  // namespace

GpuMaterials::GpuMaterials(std::span<const Material> materials)
    : style_(GroundStyle::of(materials,
                             ground_image_side(materials, std::min(largest_ground_image, gl::largest_texture())))) {
  colors_ = texture_array(gl::Unit::colors, GL_SRGB8_ALPHA8, ground_colors(materials, style_.image_side));
  bumps_ = texture_array(gl::Unit::bumps, GL_RGBA8, ground_bumps(materials, style_.image_side));
  constexpr auto side = static_cast<GLsizei>(noise_side);
  noise_ = gl::texture(gl::Unit::noise, GL_TEXTURE_3D, GL_LINEAR, GL_REPEAT);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16F, side, side, side, 0, GL_RGBA, GL_HALF_FLOAT, noise_image().data());
}

bool GpuMaterials::retint(std::span<const Material> materials) {
  const auto is_alike = [](const Material& one, const Material& other) {
    const auto has_same = [&](const Image TextureSet::* map) {
      const Image& own = (*one.textures).*map;
      return own.width == ((*other.textures).*map).width && own.values == ((*other.textures).*map).values;
    };
    return one.textures == other.textures || (has_same(&TextureSet::color) && has_same(&TextureSet::normal) &&
                                              has_same(&TextureSet::occlusion) && has_same(&TextureSet::roughness));
  };
  if (!std::ranges::equal(materials, style_.materials, is_alike)) return false;
  style_.materials.assign(materials.begin(), materials.end());
  return true;
}

void GpuMaterials::bind() const {
  gl::bind(gl::Unit::colors, GL_TEXTURE_2D_ARRAY, colors_);
  gl::bind(gl::Unit::bumps, GL_TEXTURE_2D_ARRAY, bumps_);
  gl::bind(gl::Unit::noise, GL_TEXTURE_3D, noise_);
}

}  // namespace knoll
