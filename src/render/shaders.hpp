#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "base/embedded.hpp"
#include "scene/look.hpp"

namespace knoll {

/// The files in shaders/.
std::span<const EmbeddedFile> shader_files();

enum class Pass : std::uint8_t {
  ground_depth,
  object_depth,
  ground,
  object,
  blended_object,
  water,
  sky,
  occlusion,
  blur,
  lighting
};
constexpr std::size_t pass_count = 10;

/// Both qualities use the passes before `sky`. Only mobile quality uses `sky`, and only high quality those after it.
constexpr bool uses_pass(Quality quality, Pass pass) {
  return pass < Pass::sky || (pass == Pass::sky) == (quality == Quality::mobile);
}

struct ShaderVariant {
  bool is_embedded = false;  ///< OpenGL ES 3.0 rather than OpenGL 3.3.
  Quality quality = Quality::high;
  std::size_t materials = 4;  ///< A multiple of 4.

  [[nodiscard]] std::size_t cascades() const { return quality == Quality::high ? 4 : 1; }
};

struct ShaderSource {
  std::string vertex;
  std::string fragment;
};

ShaderSource shader_source(Pass pass, const ShaderVariant& variant);

}  // namespace knoll
