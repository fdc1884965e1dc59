#include "render/target.hpp"

#include <algorithm>
#include <array>

#include "base/assert.hpp"

namespace knoll {

RenderTarget::RenderTarget(int across, int down) : width(across), rows(down), framebuffer_(gl::Kind::framebuffer) {}

void RenderTarget::add_texture(gl::Unit unit, Format format) {
  struct Layout {
    GLint storage;
    GLenum channels;
    GLenum type;
  };
  constexpr std::array<Layout, 4> layouts{{{GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE},
                                           {GL_R8, GL_RED, GL_UNSIGNED_BYTE},
                                           {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
                                           {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT}}};
  constexpr std::array<GLenum, 2> attachments{GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
  KNOLL_ASSERT(textures_.size() < attachments.size());
  const Layout& layout = layouts[static_cast<std::size_t>(format)];
  gl::Object texture =
      gl::texture(unit, GL_TEXTURE_2D, layout.type == GL_UNSIGNED_INT ? GL_NEAREST : GL_LINEAR, GL_CLAMP_TO_EDGE);
  glTexImage2D(GL_TEXTURE_2D, 0, layout.storage, width, rows, 0, layout.channels, layout.type, nullptr);
  draw_into();
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachments[textures_.size()], GL_TEXTURE_2D, texture.name(), 0);
  textures_.emplace_back(unit, std::move(texture));
  glDrawBuffers(static_cast<GLsizei>(textures_.size()), attachments.data());
}

void RenderTarget::add_renderbuffer(GLenum attachment, GLenum format, int samples) {
  const GLuint name = renderbuffers_.emplace_back(gl::Kind::renderbuffer).name();
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, rows);
  draw_into();
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
}

void RenderTarget::draw_into() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, width, rows);
}

void RenderTarget::bind_textures() const {
  for (const auto& [unit, texture] : textures_) gl::bind(unit, GL_TEXTURE_2D, texture);
}

void RenderTarget::copy_to(GLuint framebuffer, int other_width, int other_rows) const {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
  glBlitFramebuffer(0, 0, width, rows, 0, 0, other_width, other_rows, GL_COLOR_BUFFER_BIT,
                    width == other_width ? GL_NEAREST : GL_LINEAR);
}

Image RenderTarget::read() const {
  Image upside_down(static_cast<std::size_t>(width), static_cast<std::size_t>(rows), 4);
  draw_into();
  glReadPixels(0, 0, width, rows, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.values.data());
  Image image(upside_down.width, upside_down.rows, 3);
  for (std::size_t row = 0; row < image.rows; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      std::copy_n(&upside_down.at(column, image.rows - 1 - row), 3, &image.at(column, row));
    }
  }
  return image;
}

}  // namespace knoll
