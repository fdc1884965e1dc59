#include "gl.hpp"

#include <epoxy/egl.h>
#include <png.h>

#include <array>
#include <fstream>
#include <knoll/knoll.hpp>
#include <sstream>
#include <vector>

void open_context() {
  EGLDisplay display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  EGLContext context = eglCreateContext(display, nullptr, EGL_NO_CONTEXT, version.data());
  if (context == EGL_NO_CONTEXT || eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != EGL_TRUE)
    throw std::runtime_error("EGL offers no OpenGL 3.3 without a window");
}

GLuint program_for(const std::string& pass, bool is_shadow) {
  std::ostringstream own;
  own << std::ifstream(SCENE_SHADERS).rdbuf();
  const GLuint program = glCreateProgram();
  for (const bool is_vertex : {true, false}) {
    const std::string text = "#version 330 core\n#define " + pass + (is_shadow ? "\n#define SHADOW" : "") +
                             (is_vertex ? "\n#define VERTEX\n" : "\n#define FRAGMENT\n") + knoll::shader_text() +
                             own.str();
    const char* const start = text.c_str();
    const GLuint shader = glCreateShader(is_vertex ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    glShaderSource(shader, 1, &start, nullptr);
    glCompileShader(shader);
    GLint is_compiled = GL_FALSE;
    std::array<char, 4096> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    if (is_compiled == GL_FALSE) throw std::runtime_error(log.data());
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
  GLint unit = 0;
  for (const char* name :
       {"u_noise", "u_colors", "u_bumps", "u_shadow", "u_texture", "u_normal_map", "u_emissive_map", "u_roughness_map"})
    glUniform1i(uniform(name), unit++);
  return program;
}

GLuint new_texture(Unit unit, GLenum target, bool has_mipmaps) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE0 + unit);
  glBindTexture(target, texture);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, has_mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  return texture;
}

GLuint new_target(glm::ivec2 size, GLenum format, int samples) {
  GLuint target = 0;
  glGenFramebuffers(1, &target);
  glBindFramebuffer(GL_FRAMEBUFFER, target);
  glViewport(0, 0, size.x, size.y);
  if (samples == 0) {
    const bool is_depth = format == GL_DEPTH_COMPONENT24;
    const GLuint texture = new_texture(is_depth ? shadow_unit : texture_unit, GL_TEXTURE_2D, false);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.x, size.y, 0,
                 is_depth ? GL_DEPTH_COMPONENT : GL_RGBA, GL_FLOAT, nullptr);
    if (is_depth) glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           texture, 0);
    return target;
  }
  for (const bool is_depth : {false, true}) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, is_depth ? GL_DEPTH_COMPONENT32F : format, size.x,
                                     size.y);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                              buffer);
  }
  return target;
}

GLint uniform(const char* name) {
  GLint program = 0;
  glGetIntegerv(GL_CURRENT_PROGRAM, &program);
  return glGetUniformLocation(static_cast<GLuint>(program), name);
}

void save_png(const char* path, glm::ivec2 size) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = static_cast<png_uint_32>(size.x);
  image.height = static_cast<png_uint_32>(size.y);
  image.format = PNG_FORMAT_RGB;
  std::vector<unsigned char> pixels(std::size_t{3} * image.width * image.height);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  if (glGetError() != GL_NO_ERROR) throw std::runtime_error("the graphics driver reported an error");
  // OpenGL's rows run upward, which a negative stride says.
  if (png_image_write_to_file(&image, path, 0, pixels.data(), -3 * size.x, nullptr) == 0)
    throw std::runtime_error(image.message);
}
