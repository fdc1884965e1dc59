#pragma once

#include <vector>

#include "render/gl.hpp"
#include "scene/image.hpp"

namespace knoll {

/// A render target: a framebuffer and the attachments that it owns.
class RenderTarget {
 public:
  enum class Format : std::uint8_t { color, grey, four_words, two_words };

  RenderTarget() = default;
  RenderTarget(int across, int down);

  /// Adds a colour attachment that shaders can sample afterwards. There may be two at most.
  void add_texture(gl::Unit unit, Format format);
  /// Adds an attachment that shaders cannot sample.
  void add_renderbuffer(GLenum attachment, GLenum format, int samples);

  void draw_into() const;
  void bind_textures() const;
  void copy_to(GLuint framebuffer, int other_width, int other_rows) const;
  [[nodiscard]] Image read() const;
  [[nodiscard]] GLuint framebuffer() const { return framebuffer_.name(); }

  int width = 0;
  int rows = 0;

 private:
  gl::Object framebuffer_;
  std::vector<std::pair<gl::Unit, gl::Object>> textures_;
  std::vector<gl::Object> renderbuffers_;
};

}  // namespace knoll
