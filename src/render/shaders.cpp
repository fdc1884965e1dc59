#include "render/shaders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace knoll {
namespace {

std::string joined(std::string text, const std::vector<std::string_view>& names) {
  for (const std::string_view name : names) text += std::ranges::find(shader_files(), name, &EmbeddedFile::name)->text;
  return text;
}

std::string preamble(const ShaderVariant& variant) {
  std::string text =
      variant.is_embedded ? "#version 300 es\nprecision highp float;\nprecision highp int;\n" : "#version 330 core\n";
  text += fmt::format("#define MATERIALS {}\n#define CASCADES {}\n", variant.materials, variant.cascades());
  // LAYERS is the most materials blended in a pixel, and PROJECTIONS the most triplanar projections of each. The DETAIL
  // values are the highest frequencies of noise.
  if (variant.quality == Quality::high) {
    return text +
           "#define DEFERRED\n#define CENTROID\n#define LAYERS 4\n#define PROJECTIONS 5\n#define SHADOW_TAPS 4\n"
           "#define CLOUD_DETAIL 100.0\n#define WAVE_DETAIL 50.0\n";
  }
  return text +
         "#define CENTROID centroid\n#define LAYERS 2\n#define PROJECTIONS 2\n#define SHADOW_TAPS 1\n"
         "#define CLOUD_DETAIL 10.0\n#define WAVE_DETAIL 5.0\n";
}

}  // namespace

ShaderSource shader_source(Pass pass, const ShaderVariant& variant) {
  const std::string start = preamble(variant);
  const std::string packing = joined(start, {"common", "gbuffer"});
  const std::string shading = joined(packing, {"air", "light", "water", "picture"});
  const std::string screen = joined(start, {"screen_vertex"});
  switch (pass) {
    case Pass::ground_depth:
      return {joined(start + "#define DEPTH_ONLY\n", {"ground_vertex"}), joined(start, {"depth_fragment"})};
    case Pass::ground:
      return {joined(start, {"ground_vertex"}),
              joined(variant.quality == Quality::high ? packing : joined(shading, {"ground"}), {"ground_fragment"})};
    case Pass::object_depth:
      return {joined(start + "#define DEPTH_ONLY\n", {"object_vertex"}),
              joined(start + "#define DEPTH_ONLY\n", {"object_fragment"})};
    case Pass::object:
      return {joined(start, {"object_vertex"}),
              joined(variant.quality == Quality::high ? packing : shading, {"object_fragment"})};
    case Pass::blended_object:
      return {joined(start, {"object_vertex"}),
              joined(start + "#define BLENDED\n",
                     {"common", "gbuffer", "air", "light", "water", "picture", "object_fragment"})};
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
  return {screen, joined(shading, {"ground", "lighting_fragment", "reflection"})};
}

}  // namespace knoll
