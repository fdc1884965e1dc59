#include "render/model_textures.hpp"

#include <algorithm>
#include <cstddef>

#include "base/exact.hpp"

namespace knoll {
namespace {

GLint gl_wrap(Sampler::Wrap wrap) {
  if (wrap == Sampler::Wrap::clamp) return GL_CLAMP_TO_EDGE;
  return wrap == Sampler::Wrap::mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
}

/// The next mipmap of a cut-out. Colours are weighted by alpha, so that what is painted in the holes stays unseen.
Image halved_cutout(const Image& image) {
  Image half(std::max<std::size_t>(image.width / 2, 1), std::max<std::size_t>(image.rows / 2, 1), 4);
  for (std::size_t row = 0; row < half.rows; ++row) {
    for (std::size_t column = 0; column < half.width; ++column) {
      Vec3 color(0);
      float weights = 0;
      float count = 0;
      for (std::size_t y = row * image.rows / half.rows; y < (row + 1) * image.rows / half.rows; ++y) {
        for (std::size_t x = column * image.width / half.width; x < (column + 1) * image.width / half.width; ++x) {
          const float weight = static_cast<float>(image.at(x, y, 3)) / 255 + 1e-5F;
          color += color_at(image, x, y, Encoding::srgb) * weight;
          weights += weight;
          ++count;
        }
      }
      set_color(half, column, row, color / weights, Encoding::srgb);
      half.at(column, row, 3) = to_byte(weights / count);
    }
  }
  return half;
}

}  // namespace

GLuint ModelTextures::upload(const Image* image, const Sampler& sampler, Encoding encoding, float cutoff) {
  if (image == nullptr) return 0;
  gl::Object& texture = textures_[{image, sampler.wrap_u, sampler.wrap_v, sampler.is_nearest, encoding, cutoff}];
  if (texture.name() != 0) return texture.name();
  texture =
      gl::texture(gl::Unit::skin, GL_TEXTURE_2D,
                  sampler.is_nearest ? GL_NEAREST_MIPMAP_LINEAR : GL_LINEAR_MIPMAP_LINEAR, gl_wrap(sampler.wrap_u));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, gl_wrap(sampler.wrap_v));
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, sampler.is_nearest ? GL_NEAREST : GL_LINEAR);
  const auto fill = [&](GLint level, const Image& own) {
    glTexImage2D(GL_TEXTURE_2D, level, encoding == Encoding::srgb ? GL_SRGB8_ALPHA8 : GL_RGBA8,
                 static_cast<GLsizei>(own.width), static_cast<GLsizei>(own.rows), 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 own.values.data());
  };
  fill(0, *image);
  if (cutoff <= 0) {
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture.name();
  }
  Image mipmap = *image;
  for (std::size_t i = 3; i < mipmap.values.size(); i += 4)
    mipmap.values[i] = static_cast<float>(mipmap.values[i]) < 255 * cutoff ? 0 : 255;
  for (GLint level = 1; mipmap.width > 1 || mipmap.rows > 1; ++level) {
    mipmap = halved_cutout(mipmap);
    fill(level, mipmap);
  }
  return texture.name();
}

}  // namespace knoll
