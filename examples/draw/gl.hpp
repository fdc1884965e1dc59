// The little OpenGL plumbing that the example needs. Nothing is freed, since the program draws one picture.
#pragma once

#include <epoxy/gl.h>

#include <glm/glm.hpp>
#include <string>

/// Makes an OpenGL 3.3 context with no window.
void open_context();
/// Links Knoll's shader functions and scene.glsl, with these macros defined.
GLuint program_for(const std::string& pass, bool is_shadow = false);

/// The texture unit of each sampler in scene.glsl.
enum Unit : GLuint {
  noise_unit,
  colors_unit,
  bumps_unit,
  shadow_unit,
  texture_unit,
  normal_map_unit,
  emissive_map_unit,
  roughness_map_unit
};

/// Makes a texture with linear filtering and no storage yet, and leaves it bound to its unit.
GLuint new_texture(Unit unit, GLenum target, bool has_mipmaps);
/// Makes a framebuffer of this format, and leaves it bound. With `samples` it also has a depth buffer. Without, it is a
/// texture, on `shadow_unit` if the format is one of depths and else on `texture_unit`.
GLuint new_target(glm::ivec2 size, GLenum format, int samples);

/// The location of a uniform in the program in use.
GLint uniform(const char* name);
inline void set(const char* name, float value) { glUniform1f(uniform(name), value); }
inline void set(const char* name, glm::vec2 value) { glUniform2fv(uniform(name), 1, &value.x); }
inline void set(const char* name, glm::vec3 value) { glUniform3fv(uniform(name), 1, &value.x); }
inline void set(const char* name, glm::vec4 value) { glUniform4fv(uniform(name), 1, &value.x); }
inline void set(const char* name, glm::mat4 value) { glUniformMatrix4fv(uniform(name), 1, GL_FALSE, &value[0].x); }

void save_png(const char* path, glm::ivec2 size);
