#include "look/shader_library.hpp"

#include <gmock/gmock.h>

#include <regex>

#include "support/system.hpp"

namespace knoll::test {
namespace {

/// The library without its comments.
std::string library_code() { return std::regex_replace(shader_library(), std::regex("//.*"), ""); }

TEST(ShaderLibrary, ReadsNothingButItsParameters) {
  for (const char* word : {"uniform", "varying", "gl_", "dFd", "discard", "texture(", "textureSize"})
    EXPECT_THAT(library_code(), testing::Not(testing::HasSubstr(word)));
}

TEST(ShaderLibrary, HasEveryInstalledFile) {
  for (const EmbeddedFile& file : look_files())
    EXPECT_THAT(file.name == "prelude" ? hlsl_prelude() : shader_library(), testing::HasSubstr(std::string(file.text)));
}

TEST(ShaderLibrary, CompilesAsHlslAfterItsPrelude) {
  const Folder folder;
  for (const std::string quality : {"", "#define KNOLL_HIGH_QUALITY\n"}) {
    folder.write("look.hlsl", quality + hlsl_prelude() + shader_library() + R"(
float4 rows[KNOLL_LOOK_ROWS];
Texture3D<float4> noise_image;
SamplerState repeating;
float4 main(float3 ray : TEXCOORD0) : SV_Target {
  KnollTexture3D noises = {noise_image, repeating};
  return float4(knoll_sky(knoll_look(rows), noises, ray), 1.0);
})");
    const Outcome outcome = folder.run("glslangValidator -D -V -S frag -e main --auto-map-bindings look.hlsl");
    EXPECT_EQ(outcome.code, 0) << outcome.out;
  }
  // That compiler takes two things which Microsoft's refuse.
  EXPECT_FALSE(std::regex_search(library_code(), std::regex(R"(vec[234]\([-0-9.e]+\))")));
  EXPECT_FALSE(std::regex_search(library_code(), std::regex(R"(\bKnoll\w+\()")));
}

}  // namespace
}  // namespace knoll::test
