// Models as other programs export them.

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <meshoptimizer.h>

#include <glm/gtc/matrix_transform.hpp>
#include <sstream>

#include "base/hash.hpp"
#include "io/codecs/png.hpp"
#include "io/gltf/reader.hpp"
#include "io/loader/file_loader.hpp"
#include "io/loader/model_file.hpp"
#include "models/made_gltf.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::size_t triangles_in(const std::vector<ModelPart>& parts) {
  std::size_t count = 0;
  for (const ModelPart& part : parts) count += part.mesh.indices.size() / 3;
  return count;
}

MadeGltf draco_file(const Mesh& shape) {
  draco::TriangleSoupMeshBuilder soup;
  soup.Start(static_cast<int>(shape.indices.size() / 3));
  const int id = soup.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  for (std::uint32_t i = 0; i < shape.indices.size(); i += 3) {
    soup.SetAttributeValuesForFace(id, draco::FaceIndex(i / 3), &shape.positions[shape.indices[i]],
                                   &shape.positions[shape.indices[i + 1]], &shape.positions[shape.indices[i + 2]]);
  }
  draco::EncoderBuffer packed;
  EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*soup.Finalize(), &packed).ok());
  MadeGltf file;
  file.json = Json::parse(R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_draco_mesh_compression"],
    "accessors": [{"componentType": 5126, "type": "VEC3", "count": 4}, {"componentType": 5123, "type": "SCALAR", "count": 6}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1,
      "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {"POSITION": 0}}}}]}]})");
  file.view(std::as_bytes(std::span(packed.data(), packed.size())));
  file.root({{"mesh", 0}});
  return file;
}

/// Moves an accessor's data to a compressed view.
template <class T>
void pack_accessor(MadeGltf& file, std::size_t accessor, const std::vector<T>& items) {
  constexpr bool is_index = std::is_integral_v<T>;
  std::vector<unsigned char> bytes(1000 + 2 * sizeof(T) * items.size());
  if constexpr (is_index) {
    bytes.resize(meshopt_encodeIndexBuffer(bytes.data(), bytes.size(), items.data(), items.size()));
  } else {
    bytes.resize(meshopt_encodeVertexBuffer(bytes.data(), bytes.size(), items.data(), items.size(), sizeof(T)));
  }
  file.json["accessors"][accessor]["bufferView"] = file.view(std::as_bytes(std::span(bytes)));
  Json packed = file.json["bufferViews"].back();
  packed.update({{"count", items.size()}, {"byteStride", sizeof(T)}, {"mode", is_index ? "TRIANGLES" : "ATTRIBUTES"}});
  file.json["bufferViews"].back() = {
      {"buffer", 1}, {"byteLength", items.size() * sizeof(T)}, {"extensions", {{"EXT_meshopt_compression", packed}}}};
  file.json["buffers"][1] = {{"byteLength", 1 << 20}};
  file.json["extensionsUsed"] = Json::array({"EXT_meshopt_compression"});
  file.json["extensionsRequired"] = Json::array({"EXT_meshopt_compression"});
}

int packed_mesh(MadeGltf& file, const Mesh& shape) {
  const int mesh = file.mesh(shape);
  pack_accessor(file, file.primitive(mesh)["attributes"]["POSITION"].get<std::size_t>(), shape.positions);
  pack_accessor(file, file.primitive(mesh)["indices"].get<std::size_t>(), shape.indices);
  return mesh;
}

MadeGltf meshopt_file(const Mesh& shape) {
  MadeGltf file;
  file.root({{"mesh", packed_mesh(file, shape)}});
  return file;
}

TEST(ModelFiles, DracoAndMeshoptGiveTheTrianglesThatWentIn) {
  for (const MadeGltf& file : {draco_file(card_mesh(2, 3)), meshopt_file(card_mesh(2, 3))}) {
    const Model model = file.decoded();
    EXPECT_EQ(triangles_in(model.parts), 2U);
    EXPECT_EQ(std::pair(model.bounds().low, model.bounds().high), std::pair(Vec3(-1, 0, 0), Vec3(1, 3, 0)));
    EXPECT_EQ(model.parts[0].mesh.normals[0], Vec3(0, 0, 1));
  }
}

TEST(ModelFiles, MeshoptsFiltersAndQuantizedNormalsAreUndone) {
  MadeGltf file = card_file();
  const auto filter = [&](std::size_t accessor, const auto& items, const char* name) {
    pack_accessor(file, accessor, items);
    file.json["bufferViews"].back()["extensions"]["EXT_meshopt_compression"]["filter"] = name;
  };
  std::vector<std::array<std::uint32_t, 3>> positions(4);
  meshopt_encodeFilterExp(positions.data(), 4, 12, 15, &card_mesh(2, 3).positions[0].x);
  filter(0, positions, "EXPONENTIAL");
  std::vector<std::array<std::int8_t, 4>> normals(4);
  meshopt_encodeFilterOct(normals.data(), 4, 4, 8, &std::vector(4, glm::vec4(0.6, 0, -0.8, 0))[0].x);
  filter(2, normals, "OCTAHEDRAL");
  file.json["bufferViews"].back()["byteStride"] = 4;
  file.json["accessors"][2].update({{"componentType", 5120}, {"normalized", true}});
  const Mesh mesh = file.decoded().parts[0].mesh;
  EXPECT_EQ(mesh.positions, card_mesh(2, 3).positions);
  EXPECT_LT(length(mesh.normals[3] - Vec3(0.6, 0, -0.8)), 0.02);
}

TEST(ModelFiles, AChangedByteGivesAMessageOrAWholeModel) {
  for (const std::string& whole : {draco_file(card_mesh()).glb(), meshopt_file(card_mesh()).glb()}) {
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::string bytes = whole;
      bytes[i] = static_cast<char>(bytes[i] ^ 1);
      const Result<Model> model = decode_model(bytes, "m.glb");
      ASSERT_TRUE(model ? std::isfinite(model->reach()) : !model.error()[0].hint.empty()) << i;
    }
  }
}

/// A texture that only EXT_texture_webp names.
Model with_webp_texture(std::string_view bytes) {
  MadeGltf file = card_file(Json::parse(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})"));
  file.add("images", {{"bufferView", file.view(std::as_bytes(std::span(bytes)))}, {"mimeType", "image/webp"}});
  file.add("textures", Json::parse(R"({"extensions": {"EXT_texture_webp": {"source": 0}}})"));
  file.json["extensionsRequired"] = Json::array({"EXT_texture_webp"});
  return file.decoded();
}

TEST(ModelFiles, TheWebpExtensionNamesATexturesImage) {
  EXPECT_THAT(with_webp_texture(must(encode_png(Image(1, 1, 3, 70)))).parts[0].texture->values,
              ElementsAre(70, 70, 70, 255));
}

TEST(ModelFiles, AWebpTextureIsDecoded) {
  // One pixel of (20, 160, 20), lossless.
  constexpr auto webp =
      std::to_array<unsigned char>({82, 73, 70, 70, 30, 0, 0, 0,  87,  69, 66,  80,  86,  80,  56,  76,  17,  0, 0,
                                    0,  47, 0,  0,  0,  0, 7, 80, 208, 82, 148, 162, 255, 129, 136, 232, 127, 0, 0});
  EXPECT_THAT(with_webp_texture(std::string(webp.begin(), webp.end())).parts[0].texture->values,
              ElementsAre(20, 160, 20, 255));
}

TEST(ModelFiles, ASkinnedModelStandsInItsRestPoseWhateverItsNodeSays) {
  MadeGltf file;
  const int mesh = file.mesh({{{0, 0, 0}, {1, 0, 0}, {0, 0, -1}}, std::vector(3, Vec3(0, 1, 0)), {0, 1, 2}});
  const int joints = file.accessor(std::vector<std::uint32_t>(3, 0), "VEC4", 5121);
  const int weights = file.accessor(std::vector(3, glm::vec4(1, 0, 0, 0)), "VEC4");
  file.primitive(mesh)["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
  const int joint = file.root({{"rotation", {std::sqrt(0.5), 0, 0, std::sqrt(0.5)}}, {"scale", {2, 2, 2}}});
  file.root({{"mesh", mesh}, {"translation", {9, 9, 9}}, {"skin", file.add("skins", {{"joints", {joint}}})}});
  const Mesh posed = file.decoded().parts[0].mesh;
  EXPECT_LT(length(posed.positions[2] - Vec3(0, 2, 0)), 1e-6);
  EXPECT_LT(length(posed.normals[2] - Vec3(0, 0, 1)), 1e-6);
}

TEST(ModelFiles, SpecularGlossinessGivesItsDiffuseColourAndTexture) {
  MadeGltf file;
  const Json glossy{{"diffuseFactor", {0.5, 1, 0, 1}}, {"diffuseTexture", file.texture(Image(1, 1, 4, 9))}};
  file.root({{"mesh", file.mesh(card_mesh(), {{"extensions", {{"KHR_materials_pbrSpecularGlossiness", glossy}}}})}});
  const ModelPart part = file.decoded().parts[0];
  EXPECT_EQ(part.color, Vec3(0.5, 1, 0));
  EXPECT_THAT(part.texture->values, ElementsAre(9, 9, 9, 9));
}

TEST(ModelFiles, APlusInAUriIsAPlusAndALostNormalMapIsOnlyAWarning) {
  const Folder folder;
  MadeGltf file = card_file(
      Json::parse(R"({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "normalTexture": {"index": 1}})"));
  for (const char* uri : {"a+b%20c.png", "lost.png"})
    file.add("textures", {{"source", file.add("images", {{"uri", uri}})}});
  folder.write("m.glb", file.glb());
  const std::string recipe = endless + "height = [{type = 'constant'}]\nscatter = [{model = 'm.glb'}]";
  EXPECT_THAT(all_text(faults_of(recipe, file_loader(folder / "."))),
              AllOf(HasSubstr("cannot use"), HasSubstr("a+b%20c.png")));
  folder.write("a+b c.png", must(encode_png(Image(1, 1, 3))));
  EXPECT_THAT(all_text(faults_of(recipe, file_loader(folder / "."))), HasSubstr("lost.png"));
  EXPECT_NE(world_of(recipe, file_loader(folder / ".")).rules()[0].model.parts[0].texture, nullptr);
  EXPECT_EQ(files_of_model(folder / "m.glb")[0], folder / "a+b c.png");
}

/// Each node is a card as wide as its place in the list, from 1. The result has the widths in each level, and then
/// those of the colliders.
std::vector<std::vector<float>> sorted_by_name(const std::vector<std::string>& names) {
  MadeGltf file;
  for (std::size_t i = 0; i < names.size(); ++i)
    file.root({{"name", names[i]}, {"mesh", file.mesh(card_mesh(static_cast<float>(i + 1)))}});
  const Model model = file.decoded();
  std::vector<std::vector<float>> widths(model.level_count() + 1);
  for (std::size_t level = 0; level < model.level_count(); ++level) {
    for (const ModelPart& part : model.level(level)) widths[level].push_back(2 * part.mesh.positions[1].x);
  }
  for (const Mesh& collider : model.colliders) widths.back().push_back(2 * collider.positions[1].x);
  return widths;
}

TEST(ModelFiles, NamedLevelsAndCollidersBecomeTheModelsOwn) {
  using Widths = std::vector<std::vector<float>>;
  EXPECT_EQ(sorted_by_name({"Tree_LOD0", "Tree_LOD1", "Tree_LOD2", "UCX_Tree_00", "Tree-convcolonly"}),
            (Widths{{1}, {2}, {3}, {4, 5}}));
  EXPECT_EQ(sorted_by_name({"tree.lod1.001", "Tree", "Pot-col"}), (Widths{{2, 3}, {1, 3}, {3}}));
  EXPECT_EQ(sorted_by_name({"Trunk_LOD0", "Leaves_LOD0", "Trunk_LOD1", "Billboard_LOD2"}),
            (Widths{{1, 2}, {2, 3}, {4}, {}}));
  EXPECT_EQ(sorted_by_name({"Lodge 1", "clod2", "Roof_col"}), (Widths{{1, 2, 3}, {}}));
}

TEST(ModelFiles, AModelWithoutLevelsGetsCheaperOnesOfTheSameShape) {
  for (const bool is_faceted : {false, true}) {
    Mesh ball = ball_mesh(40);
    if (is_faceted) ball.normals.clear();
    MadeGltf file;
    file.root({{"mesh", file.mesh(ball)}});
    const Model model = must(decode_model(file.glb(), "ball.glb"));
    ASSERT_EQ(model.level_count(), 3U);
    EXPECT_EQ(triangles_in(model.parts), 3200U);
    EXPECT_LT(triangles_in(model.level(1)), 1200U);
    EXPECT_LT(triangles_in(model.distant), 400U);
    const Mesh& coarse = model.distant[0].mesh;
    for (std::size_t i = 0; i < coarse.positions.size(); ++i)
      EXPECT_GT(dot(coarse.positions[i] - Vec3(0, 1, 0), coarse.normals[i]), 0.5);
  }
}

TEST(ModelFiles, SimplifyingStripsNoTreeOfItsLeaves) {
  Mesh leaves;
  for (std::uint32_t i = 0; i < 300; ++i) {
    const Mesh leaf = card_mesh(0.05F, 0.05F);
    for (const Vec3& at : leaf.positions) leaves.positions.push_back(at + Vec3(i % 7, i % 11, i % 13));
    for (const std::uint32_t index : leaf.indices) leaves.indices.push_back(4 * i + index);
  }
  MadeGltf file;
  file.root({{"mesh", file.mesh(leaves)}});
  const Model model = must(decode_model(file.glb(), "tree.glb"));
  EXPECT_EQ(triangles_in(model.level(model.level_count() - 1)), 600U);
}

TEST(ModelFiles, OtherFormatsAreRefusedByNameWithWhatToDo) {
  const auto fault = [](const std::string& name, const std::string& bytes) {
    return all_text(decode_model(bytes, name).error());
  };
  EXPECT_THAT(fault("tree.FBX", "; FBX 7.4"), AllOf(HasSubstr("an FBX file"), HasSubstr("Blender")));
  EXPECT_THAT(fault("tree.glb", "Kaydara FBX Binary"), HasSubstr("an FBX file"));
  EXPECT_THAT(fault("tree.obj", "v 0 0 0"), HasSubstr("OBJ"));
  EXPECT_THAT(fault("tree.blend", "\x28\xB5\x2F\xFD"), HasSubstr("open it in Blender"));
  EXPECT_THAT(fault("tree.usdz", "PK\x03\x04"), HasSubstr("USD"));
  EXPECT_THAT(fault("tree.glb", "PK\x03\x04"), HasSubstr("unpack it"));
  EXPECT_THAT(fault("tree.glb", "version https://git-lfs.github.com/spec/v1"), HasSubstr("git lfs pull"));
  EXPECT_THAT(fault("tree.gltf", R"({"asset": {"version": "1.0"}})"), HasSubstr("glTF 1.0"));
}

/// A tree of nodes with any transforms, whose meshes may be compressed, morphed, skinned or instanced.
MadeGltf random_file(Random seed) {
  int draws = 0;
  const auto number = [&](double low, double high) { return seed.with(++draws).between(low, high); };
  const auto vector = [&](double low, double high) {
    return Vec3{number(low, high), number(low, high), number(low, high)};
  };
  const auto turn = [&] { return glm::normalize(glm::vec4(vector(-1, 1), 0.5)); };
  const auto several = [](std::size_t count, const auto& make) {
    std::vector<decltype(make())> items(count);
    std::ranges::generate(items, make);
    return items;
  };
  const auto any_node = [&] {
    const glm::vec4 q = turn();
    return Json{{"translation", json_of(vector(-3, 3))},
                {"rotation", {q.x, q.y, q.z, q.w}},
                {"scale", json_of(vector(0.5, 2) * Vec3(number(0, 1) < 0.3 ? -1 : 1, 1, 1))}};
  };
  MadeGltf file;
  const int hip = file.root(any_node());
  const int knee = file.add("nodes", any_node());
  file.json["nodes"][0]["children"] = Json::array({knee});
  for (int i = 0; i < 3; ++i) {
    const Mesh shape = ball_mesh(static_cast<std::uint32_t>(number(3, 7)));
    const std::size_t count = shape.positions.size();
    const int mesh = number(0, 1) < 0.3 ? packed_mesh(file, shape) : file.mesh(shape);
    Json node = any_node();
    node["mesh"] = mesh;
    const double sort = number(0, 3);
    if (sort < 1) {
      const int translations = file.accessor(several(4, [&] { return vector(-5, 5); }), "VEC3");
      const int rotations = file.accessor(several(4, turn), "VEC4");
      const int scales = file.accessor(several(4, [&] { return vector(0.5, 2); }), "VEC3");
      node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"] = {
          {"TRANSLATION", translations}, {"ROTATION", rotations}, {"SCALE", scales}};
    } else {
      const int target = file.accessor(several(count, [&] { return vector(-1, 1); }), "VEC3");
      file.primitive(mesh)["targets"][0]["POSITION"] = target;
      file.json["meshes"].back()["weights"] = Json::array({number(0, 1)});
      if (number(0, 1) < 0.5) node["weights"] = Json::array({number(0, 1)});
    }
    if (sort >= 2) {
      const int joints = file.accessor(std::vector<std::uint32_t>(count, 0x100), "VEC4", 5121);
      const int weights =
          file.accessor(several(count, [&] { return glm::vec4{number(0.1, 1), number(0, 1), 0, 0}; }), "VEC4");
      file.primitive(mesh)["attributes"].update({{"JOINTS_0", joints}, {"WEIGHTS_0", weights}});
      const int binds = file.accessor(several(2, [&] { return glm::translate(glm::mat4(1), vector(-1, 1)); }), "MAT4");
      node["skin"] = file.add("skins", {{"joints", {hip, knee}}, {"inverseBindMatrices", binds}});
    }
    Json parent = any_node();
    parent["children"] = Json::array({file.add("nodes", node)});
    file.root(parent);
  }
  return file;
}

TEST(ModelFiles, HaveTheBoundsAndTrianglesThatThreeJsGivesThem) {
  const Folder folder;
  std::vector<Model> models;
  std::string names;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    const MadeGltf file = random_file(Random{seed});
    folder.write(fmt::format("{}.glb", seed), file.glb());
    names += fmt::format(" {}.glb", seed);
    models.push_back(file.decoded());
  }
  const Outcome outcome = folder.node("check-model.js", names);
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  std::istringstream lines(outcome.out);
  for (std::size_t i = 0; i < models.size(); ++i) {
    Json theirs;
    lines >> theirs;
    EXPECT_EQ(triangles_in(models[i].parts), theirs["triangles"].get<std::size_t>()) << i;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_NEAR(models[i].bounds().low[static_cast<int>(axis)], theirs["low"][axis].get<double>(), 1e-3) << i;
      EXPECT_NEAR(models[i].bounds().high[static_cast<int>(axis)], theirs["high"][axis].get<double>(), 1e-3) << i;
    }
  }
}

}  // namespace
}  // namespace knoll::test
