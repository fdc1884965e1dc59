#include <gmock/gmock.h>

#include <sstream>

#include "io/codecs/png.hpp"
#include "io/gltf/reader.hpp"
#include "io/gltf/writer.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// The triangle (0,0,0) (1,0,0) (0,1,0), with no normals and no indices, under the given nodes.
std::string triangle(const std::string& nodes, const std::string& count = "3") {
  return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": )" + nodes + R"(,
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": )" +
         count + R"(}],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    "buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})";
}

TEST(GltfReader, AppliesNodeTransformsAndKeepsMirroredFacesOutward) {
  const Model model = must(
      decode_gltf(triangle(R"([{"translation": [0, 0, 5], "children": [1]}, {"scale": [-2, 1, 1], "mesh": 0}])"), "."));
  EXPECT_THAT(model.parts[0].mesh.positions, ElementsAre(Vec3(0, 1, 5), Vec3(-2, 0, 5), Vec3(0, 0, 5)));
  EXPECT_EQ(model.parts[0].mesh.normals[0], Vec3(0, 0, 1));
}

TEST(GltfReader, ReadsBackTexturesAndColoursAndRefusesEveryTruncation) {
  const auto png = std::make_shared<std::string>(must(encode_png(Image(2, 2, 4, 99))));
  const Mesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector(3, Vec3(0, 0, 1)), {0, 1, 2}};
  const std::vector<Vec2> uvs(3, Vec2(0.25, 0.75));
  SceneGraph scene;
  scene.add_node("n", {{mesh, uvs}, scene.add({.name = "m", .color = {0.5, 1, 1}, .png = png, .cutoff = 0.25})});
  std::ostringstream stream;
  must(write_glb(scene, stream));
  const std::string bytes = stream.str();

  const ModelPart part = must(decode_gltf(bytes, ".")).parts[0];
  EXPECT_EQ(part.texture->values, std::vector<std::uint8_t>(16, 99));
  EXPECT_EQ(part.uvs, uvs);
  EXPECT_EQ(std::pair(part.color.x, part.cutoff), std::pair(0.5F, 0.25F));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    ASSERT_FALSE(decode_gltf(std::string_view(bytes).substr(0, size), ".")) << size;
}

TEST(GltfReader, NamesWhatIsWrongWithABrokenFile) {
  const auto fault = [](const std::string& bytes) { return all_text(decode_gltf(bytes, ".").error()); };
  EXPECT_THAT(fault("v 0 0 0"), HasSubstr("not a glTF"));
  EXPECT_THAT(fault(triangle(R"([{"mesh": 0}])", "4")), HasSubstr("past the end"));
  EXPECT_THAT(fault(triangle(R"([{"mesh": 3}])")), HasSubstr("a mesh that it does not have"));
  EXPECT_THAT(fault(triangle(R"([{"children": [0]}])")), HasSubstr("its own"));
  EXPECT_THAT(fault(triangle("[{}]")), HasSubstr("no triangles"));
  EXPECT_THAT(fault(triangle(R"([{"mesh": 0}], "extensionsRequired": ["KHR_texture_basisu"])")),
              HasSubstr("KHR_texture_basisu"));
}

}  // namespace
}  // namespace knoll::test
