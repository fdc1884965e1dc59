#include "render/model_textures.hpp"

#include <algorithm>
#include <cstddef>

#include "look/images.hpp"

namespace knoll {
namespace {

GLint gl_wrap(Sampler::Wrap wrap) {
  if (wrap == Sampler::Wrap::clamp) return GL_CLAMP_TO_EDGE;
  return wrap == Sampler::Wrap::mirror ? GL_MIRRORED_REPEAT : GL_REPEAT;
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
  const std::size_t largest = gl::largest_texture();
  const auto fits = [&](const Image& own) { return std::max(own.width, own.rows) <= largest; };
  if (cutoff > 0) {
    GLint level = 0;
    if (fits(*image)) fill(level++, *image);
    for (const Image& mipmap : cutout_mipmaps(*image, cutoff)) {
      if (fits(mipmap)) fill(level++, mipmap);
    }
    return texture.name();
  }
  Image smaller;
  for (; !fits(*image); image = &smaller) smaller = halved(*image, encoding);
  fill(0, *image);
  glGenerateMipmap(GL_TEXTURE_2D);
  return texture.name();
}

}  // namespace knoll
