#include "render/gpu_materials.hpp"

#include <algorithm>
#include <bit>

#include "base/assert.hpp"
#include "base/hash.hpp"

namespace knoll {
namespace {

Image fitted(const Image& image, std::size_t side, Encoding encoding) {
  if (image.width >= side && image.rows >= side) return resized(image, side, side, encoding);
  Image enlarged(side, side, 3);
  const auto centre = [&](std::size_t pixel) { return (static_cast<double>(pixel) + 0.5) / static_cast<double>(side); };
  for (std::size_t i = 0; i < side * side; ++i) {
    set_color(enlarged, i % side, i / side, sample_tiled(image, centre(i % side), centre(i / side), encoding),
              encoding);
  }
  return enlarged;
}

gl::Object texture_array(gl::Unit unit, GLint format, GLenum layout, const Image& stacked) {
  gl::Object texture = gl::texture(unit, GL_TEXTURE_2D_ARRAY, GL_LINEAR_MIPMAP_LINEAR, GL_REPEAT);
  const auto side = static_cast<GLsizei>(stacked.width);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, side, side, static_cast<GLsizei>(stacked.rows) / side, 0, layout,
               GL_UNSIGNED_BYTE, stacked.values.data());
  glGenerateMipmap(GL_TEXTURE_2D_ARRAY);
  return texture;
}

}  // namespace

Vec3 place_in_pattern(const DVec3& point, double size, double period) {
  const DVec3 repeats = point / (size * period);
  return (repeats - DVec3(std::floor(repeats.x), std::floor(repeats.y), std::floor(repeats.z))) * period;
}

GpuMaterials::GpuMaterials(std::span<const Material> materials) : materials_(materials.begin(), materials.end()) {
  KNOLL_ASSERT(!materials.empty());
  constexpr std::size_t largest_side = 2048;
  std::size_t side = 4;
  for (const Material& material : materials) {
    side =
        std::max({side, std::bit_ceil(material.textures->color.width), std::bit_ceil(material.textures->normal.width)});
  }
  side = std::min(side, largest_side);
  Image colors(side, side * materials.size(), 4);
  Image bumps(side, side * materials.size(), 4);
  for (std::size_t layer = 0; layer < materials.size(); ++layer) {
    const TextureSet& set = *materials[layer].textures;
    const Image color = fitted(set.color, side, Encoding::srgb);
    const Image normal = fitted(set.normal, side, Encoding::linear);
    const Image occlusion = fitted(set.occlusion, side, Encoding::linear);
    const Image roughness =
        set.roughness.empty() ? Image(side, side, 3, 255) : fitted(set.roughness, side, Encoding::linear);
    for (std::size_t i = 0; i < side * side; ++i) {
      const std::size_t target = layer * side * side + i;
      std::copy_n(&color.values[3 * i], 3, &colors.values[4 * target]);
      colors.values[4 * target + 3] = occlusion.values[3 * i];
      std::copy_n(&normal.values[3 * i], 2, &bumps.values[4 * target]);
      bumps.values[4 * target + 2] = roughness.values[3 * i];
    }
    const auto mean = [](const Image& image, Encoding encoding) {
      return color_at(resized(image, 1, 1, encoding), 0, 0, encoding) + 1e-4F;
    };
    means_.emplace_back(mean(color, Encoding::srgb), mean(occlusion, Encoding::linear).x);
  }
  colors_ = texture_array(gl::Unit::colors, GL_SRGB8_ALPHA8, GL_RGBA, colors);
  bumps_ = texture_array(gl::Unit::bumps, GL_RGBA8, GL_RGBA, bumps);

  // Half floats, since filtering bytes would leave steps that show in clouds and waves.
  constexpr GLsizei noise_side = 32;
  std::vector<float> noise(std::size_t{4} * noise_side * noise_side * noise_side);
  for (std::size_t i = 0; i < noise.size(); ++i) noise[i] = static_cast<float>(Random{}.with(i).share());
  noise_ = gl::texture(gl::Unit::noise, GL_TEXTURE_3D, GL_LINEAR, GL_REPEAT);
  glTexImage3D(GL_TEXTURE_3D, 0, GL_RGBA16F, noise_side, noise_side, noise_side, 0, GL_RGBA, GL_FLOAT, noise.data());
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
  if (!std::ranges::equal(materials, materials_, is_alike)) return false;
  materials_.assign(materials.begin(), materials.end());
  return true;
}

void GpuMaterials::apply(const Camera& camera, const Surroundings& around) const {
  const auto place = [&](double size) {
    return glm::vec4(place_in_pattern(camera.eye, size, 1), place_in_pattern(DVec3(around.eye_altitude), size, 1).x);
  };
  std::vector<glm::vec4> near_places;
  std::vector<glm::vec4> far_places;
  std::vector<glm::vec4> scales;
  std::vector<glm::vec4> tints;
  for (const Material& material : materials_) {
    near_places.push_back(place(material.near_scale));
    far_places.push_back(place(material.far_scale));
    scales.emplace_back(1 / material.near_scale, 1 / material.far_scale, material.relief, material.is_layered ? 1 : 0);
    tints.emplace_back(material.tint, material.is_warped ? 1 : 0);
  }
  gl::set("u_near", near_places);
  gl::set("u_far", far_places);
  gl::set("u_scales", scales);
  gl::set("u_tints", tints);
  gl::set("u_means", means_);
  const double drift = 2.3 * materials_.front().far_scale;
  gl::set("u_drift", glm::vec4(place_in_pattern(camera.eye, drift, 32), 1 / drift));
  gl::bind(gl::Unit::colors, GL_TEXTURE_2D_ARRAY, colors_);
  gl::bind(gl::Unit::bumps, GL_TEXTURE_2D_ARRAY, bumps_);
  gl::bind(gl::Unit::noise, GL_TEXTURE_3D, noise_);
}

Vec3 GpuMaterials::typical_albedo() const {
  const std::size_t count = std::min<std::size_t>(materials_.size(), 3);
  Vec3 sum(0);
  for (std::size_t i = 0; i < count; ++i) sum += Vec3(means_[i]) * materials_[i].tint;
  return sum / static_cast<float>(count);
}

}  // namespace knoll
