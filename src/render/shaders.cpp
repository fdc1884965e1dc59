#include "render/shaders.hpp"

#include <fmt/format.h>

#include "look/shader_library.hpp"

namespace knoll {
namespace {

std::string joined(const std::string& text, std::initializer_list<std::string_view> names) {
  return text + joined_files(shader_files(), names);
}

std::string preamble(const ShaderVariant& variant) {
  std::string text = variant.is_embedded ? "#version 300 es\nprecision highp float;\nprecision highp int;\n"
                                           "precision highp sampler3D;\nprecision highp sampler2DArray;\n"
                                         : "#version 330 core\n";
  text += fmt::format("#define MATERIALS {}\n#define CASCADES {}\n", variant.materials, variant.cascades());
  text += variant.quality == Quality::high
              ? "#define KNOLL_HIGH_QUALITY\n#define DEFERRED\n#define CENTROID\n#define SHADOW_TAPS 4\n"
              : "#define CENTROID centroid\n#define SHADOW_TAPS 1\n";
  return text + shader_library();
}

}  // namespace

ShaderSource shader_source(Pass pass, const ShaderVariant& variant) {
  const std::string start = preamble(variant);
  const std::string packing = joined(start, {"frame", "gbuffer"});
  const std::string shading = joined(packing, {"shadow", "picture"});
  const std::string screen = joined(start, {"screen_vertex"});
  switch (pass) {
    case Pass::ground_depth:
      return {joined(start + "#define DEPTH_ONLY\n", {"ground_vertex"}), joined(start, {"depth_fragment"})};
    case Pass::ground:
      return {joined(start, {"ground_vertex"}),
              joined(variant.quality == Quality::high ? packing : joined(shading, {"materials"}), {"ground_fragment"})};
    case Pass::object_depth:
      return {joined(start + "#define DEPTH_ONLY\n", {"object_vertex"}),
              joined(start + "#define DEPTH_ONLY\n", {"object_fragment"})};
    case Pass::object:
      return {joined(start, {"object_vertex"}),
              joined(variant.quality == Quality::high ? packing : shading, {"object_fragment"})};
    case Pass::blended_object:
      return {joined(start, {"object_vertex"}),
              joined(start + "#define BLENDED\n", {"frame", "gbuffer", "shadow", "picture", "object_fragment"})};
    case Pass::water:
      return {joined(start, {"water_vertex"}),
              joined(variant.quality == Quality::high ? packing : shading, {"water_fragment"})};
    case Pass::sky:
      return {screen, joined(shading, {"sky_fragment"})};
    case Pass::occlusion:
      return {screen, joined(packing, {"occlusion_fragment"})};
    case Pass::blur:
      return {screen, joined(packing, {"blur_fragment"})};
    case Pass::lighting:
      break;
  }
  return {screen, joined(shading, {"materials", "lighting_fragment", "reflection"})};
}

}  // namespace knoll
