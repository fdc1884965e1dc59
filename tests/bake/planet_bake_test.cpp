#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>

#include "bake/bake.hpp"
#include "io/codecs/png.hpp"
#include "io/gltf/accessor.hpp"
#include "io/loader/file_loader.hpp"
#include "read_glb.hpp"
#include "support/meshes.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

std::vector<DVec3> ground_corners(const tinygltf::Model& model) {
  std::vector<DVec3> corners;
  for (const tinygltf::Node& node : model.nodes) {
    if (!node.name.starts_with("ground")) continue;
    const tinygltf::Primitive& primitive = model.meshes[node.mesh].primitives[0];
    const auto positions = gltf::read_accessor(model, primitive.attributes.at("POSITION"));
    for (const auto& index : gltf::read_accessor(model, primitive.indices))
      corners.emplace_back(positions[static_cast<std::size_t>(index.x)]);
  }
  return corners;
}

/// A hill 9 m high at 60 degrees east and 30 north, with trees on it, in a sea.
const std::string planet_hill = planet + R"(radius = 100
spacing = 3
sea_level = 1
height = [{type = "sculpt", strokes = [{points = [[60, 30]], radius = 25, height = 9}]}]
scatter = [{name = 'the "old" wood', model = "pine", min_distance = 4}])";

TEST(PlanetBake, EachPresetIsAClosedMesh) {
  for (const std::string name : {"earth", "moon", "alien", "planetoid"}) {
    const Folder folder;
    must(bake(world_of(*preset_text(name)),
              {.folder = folder / "out", .only = {"mesh"}, .resolution = name == "moon" ? 140 : 38}));
    const std::vector<DVec3> corners = ground_corners(read_glb(folder / "out/world.glb"));
    EXPECT_GE(corners.size(), 36U * 37 * 37);
    EXPECT_EQ(unmatched_edges(corners, 5e-4), 0U) << name;
  }
}

TEST(PlanetBake, MapsAreEquirectangularAndCubeFacesAreUnmirrored) {
  const Folder folder;
  must(bake(world_of(planet_hill),
            {.folder = folder / "out", .only = {"height"}, .resolution = 91, .cube_faces = true}));
  const auto peak_of = [&](const std::string& file) {
    const auto image = must(decode_png<std::uint16_t>(contents(folder / ("out/" + file))));
    const auto index = static_cast<std::size_t>(std::ranges::max_element(image.values) - image.values.begin());
    return std::array{image.width, image.rows, index % image.width, index / image.width};
  };
  EXPECT_THAT(peak_of("height.png"), testing::ElementsAre(361, 181, 240, 60));
  // From +X the hill is 30 degrees to the left, and atan(tan 30 / cos 30) = 34 degrees up.
  EXPECT_THAT(peak_of("face_px_height.png"), testing::ElementsAre(91, 91, 15, 11));
}

TEST(PlanetBake, ObjectsAreInTheListAndTheGltfAlikeAndStandOnItsGround) {
  const Folder folder;
  must(bake(world_of(planet_hill), {.folder = folder / "out"}));
  const auto objects = nlohmann::json::parse(contents(folder / "out/objects.json"))["objects"];
  const tinygltf::Model model = read_glb(folder / "out/world.glb");
  const std::vector<DVec3> ground = ground_corners(model);
  ASSERT_GT(objects.size(), 80U);
  for (const auto& object : objects) {
    const auto node =
        std::ranges::find(model.nodes, "object_" + object["id"].get<std::string>(), &tinygltf::Node::name);
    ASSERT_NE(node, model.nodes.end());
    EXPECT_EQ(object["position"], node->translation);
    EXPECT_EQ(object["rule"], "the \"old\" wood");
    EXPECT_EQ(model.meshes[node->mesh].name, "pine");
    const DVec3 point(node->translation[0], node->translation[1], node->translation[2]);
    double gap = 1e9;
    for (std::size_t i = 0; i < ground.size(); i += 3) {
      if (length(ground[i] - point) < 4)
        gap = std::min(
            gap, std::fabs(dot(unit(cross(ground[i + 1] - ground[i], ground[i + 2] - ground[i])), point - ground[i])));
    }
    ASSERT_LT(gap, 1e-4);
  }
  EXPECT_GT(std::ranges::count_if(model.nodes, [](const auto& node) { return node.name.starts_with("water"); }), 5);
}

TEST(PlanetBake, AnAreaIsInDegreesAroundALocalOrigin) {
  const Folder folder;
  const World world = world_of(planet_hill);
  const auto count_in = [&](const Area& area) {
    must(bake(world, {.folder = folder / "out", .area = area}));
    return nlohmann::json::parse(contents(folder / "out/objects.json"))["objects"].size();
  };
  const std::size_t halves = count_in({{0, 60}, {0, 60}}) + count_in({{60, 120}, {0, 60}});
  EXPECT_EQ(count_in({{0, 120}, {0, 60}}), halves);
  EXPECT_GT(halves, 80U);
  EXPECT_NEAR(nlohmann::json::parse(contents(folder / "out/world.json"))["origin"][1], 50, 1e-9);
  const std::vector<DVec3> ground = ground_corners(read_glb(folder / "out/world.glb"));
  EXPECT_NEAR(
      length(std::ranges::min(ground, {}, [](const DVec3& p) { return length(cross(p, direction_at(60, 30))); })), 9,
      0.3);
  EXPECT_THAT(all_text(bake(world, {.folder = folder / "out", .area = Area{{0, 500}, {0, 500}}}).error()),
              HasSubstr("degrees"));
}

TEST(PlanetBake, AForestedEarthIsRefusedByItsObjectsButBakesWithoutThem) {
  const Folder folder;
  const World world = world_of(planet + "radius = 6371000\nheight = [{type = 'continents'}]\nscatter = [{}]");
  EXPECT_THAT(all_text(bake(world, {.folder = folder / "out"}).error()), HasSubstr("20 million"));
  const BakeResult baked = must(bake(world, {.folder = folder / "out", .only = {"height"}}));
  EXPECT_EQ(nlohmann::json::parse(baked.manifest)["height"]["width"], 4 * 512 + 1);
}

TEST(UserModels, GoThroughABakeWithTheirTextures) {
  const fs::path models = data_path("gltf");
  if (models.empty()) GTEST_SKIP() << "the sample models are not here";
  const Folder folder;
  const World world = world_of(
      endless +
          "height = [{type = 'constant'}]\nscatter = [{model = 'building-garage.glb'}, {model = 'grass-trees.glb'}]",
      file_loader(models));
  must(bake(world, {.folder = folder / "out", .area = Area{{0, 40}, {0, 40}}}));
  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").err, "");
  EXPECT_EQ(read_glb(folder / "out/world.glb").images.size(), 3U);

  folder.write("Textures/colormap.png", "not a picture");
  folder.write("alone.glb", contents(models / "building-garage.glb"));
  EXPECT_THAT(all_text(faults_of(endless + "height = [{type = 'constant'}]\nscatter = [{model = 'alone.glb'}]",
                                 file_loader(folder / "."))),
              testing::AllOf(HasSubstr("r.toml:4:21"), HasSubstr("'alone.glb'"), HasSubstr("Textures/colormap.png")));
}

}  // namespace
}  // namespace knoll::test
