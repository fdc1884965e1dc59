#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "base/bytes.hpp"
#include "io/gltf/reader.hpp"
#include "support/meshes.hpp"
#include "support/system.hpp"
#include "support/volumes.hpp"
#include "view/camera/shot.hpp"
#include "world/query/queries.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;
using Place = std::array<int, 3>;

/// Each voxel's colour by its place in the scene, read as the format's own description says.
std::map<Place, int> read_vox(const std::string& file, std::size_t& models) {
  EXPECT_EQ(file.substr(0, 4) + file.substr(8, 4), "VOX MAIN");
  EXPECT_EQ(ByteReader(std::string_view(file).substr(16)).get<std::uint32_t>(), file.size() - 20);
  std::vector<Place> sizes;
  std::vector<std::string_view> lists;
  std::map<Place, int> voxels;
  Place middle{};
  for (std::size_t at = 20; at < file.size();) {
    const std::string id = file.substr(at, 4);
    const std::string_view content =
        std::string_view(file).substr(at + 12, ByteReader(std::string_view(file).substr(at + 4)).get<std::uint32_t>());
    at += 12 + content.size();
    if (id == "SIZE") sizes.push_back(ByteReader(content).get<Place>());
    if (id == "XYZI") lists.push_back(content.substr(4));
    if (id == "nTRN" && content.size() > 28)
      std::istringstream(std::string(content.substr(38))) >> middle[0] >> middle[1] >> middle[2];
    if (id != "nSHP") continue;
    const auto model = ByteReader(content.substr(12)).get<std::uint32_t>();
    for (std::size_t i = 0; i < lists.at(model).size(); i += 4) {
      const auto byte = [&](std::size_t which) {
        return static_cast<int>(static_cast<unsigned char>(lists[model][i + which]));
      };
      const auto along = [&](std::size_t axis) { return middle[axis] - sizes[model][axis] / 2 + byte(axis); };
      EXPECT_TRUE(voxels.emplace(Place{along(0), along(1), along(2)}, byte(3)).second);
    }
  }
  models = sizes.size();
  return voxels;
}

TEST(VolumeBake, AVoxPast256ASideHoldsEveryVoxelTheRightWayRound) {
  const Folder folder;
  // A bar from west to east, and at its east end an arm of ore that reaches north, over a foot.
  folder.write("r.toml", volume + R"(size = [300, 32, 290]
    density = [{type = "box", size = [281, 3, 3]}]
    materials = [{name = "rock"}, {name = "ore", mask = 0}]
    volume.strokes = [{action = "fill", shape = "box", position = [140, 10, -70], size = [1, 1, 141], material = "ore"}])");
  ASSERT_EQ(folder.knoll("bake r.toml -o out --only vox").code, 0);
  std::size_t models = 0;
  const std::map<Place, int> voxels = read_vox(contents(folder / "out/world.vox"), models);
  EXPECT_GE(models, 2U);
  ASSERT_EQ(voxels.size(), 281U * 9 + 141);
  const Place west = voxels.begin()->first;
  for (int x = 0; x < 281; ++x) ASSERT_EQ((voxels.at({west[0] + x, west[1] + 1, west[2] + 1}) - 1) / 15, 0);
  for (int y = 0; y < 141; ++y) ASSERT_EQ((voxels.at({west[0] + 280, west[1] + 1 + y, west[2] + 11}) - 1) / 15, 1);
  EXPECT_NEAR(west[0], -140, 1);
}

TEST(VolumeBake, TheGltfIsValidAndItsGroundIsClosed) {
  const Folder folder;
  const std::string recipe = "'" + source_path("tests/recipes/volume.toml").string() + "'";
  const Outcome baked = folder.knoll("bake " + recipe + " -o out");
  ASSERT_EQ(baked.code, 0) << baked.err;
  EXPECT_THAT(folder.names("out"), testing::ElementsAre("objects.json", "world.glb", "world.json", "world.vox"));
  const Outcome checked = folder.node("check-gltf.js", "out/world.glb");
  EXPECT_EQ(checked.code, 0) << checked.out << checked.err;
  EXPECT_THAT(contents(folder / "out/world.glb"), HasSubstr("roads_"));
  EXPECT_THAT(contents(folder / "out/objects.json"), HasSubstr("footprint"));

  folder.write("r.toml",
               volume + "spacing = 1.3\nsize = [120, 90, 90]\ndensity = [{type = \"noise\", scale = 40, octaves = 2}]");
  for (const std::string options : {"", " --resolution 50"}) {
    ASSERT_EQ(folder.knoll("bake r.toml -o rock --only mesh" + options).code, 0);
    std::vector<DVec3> corners;
    for (const ModelPart& part : must(decode_gltf(contents(folder / "rock/world.glb"), ".")).parts)
      std::ranges::transform(part.mesh.indices, std::back_inserter(corners),
                             [&](std::uint32_t index) { return DVec3(part.mesh.positions[index]); });
    EXPECT_EQ(unmatched_edges(corners, 1.3e-3), 0U);
    EXPECT_GT(enclosed(corners), 100'000);
  }
  EXPECT_EQ(nlohmann::json::parse(contents(folder / "rock/world.json"))["spacing"], 2.6);
  EXPECT_THAT(folder.knoll("bake r.toml -o rock --area 0,0,9,9").err, HasSubstr("baked whole"));
  EXPECT_THAT(folder.knoll("bake r.toml -o rock --set spacing=0.08").err, HasSubstr("limit of 2000 x 2000 x 1000"));
}

/// Every corner of its footprint rests on the finest mesh.
void expect_supported(const World& world, const Object& building, const DVec3& up, Scratch& scratch) {
  const DVec2 footprint = world.rules()[building.rule].footprint.value_or(DVec2(0));
  const DVec3 axis(building.rotation[0], building.rotation[1], building.rotation[2]);
  for (const DVec2 corner : {DVec2(-1, -1), DVec2(-1, 1), DVec2(1, -1), DVec2(1, 1)}) {
    const DVec3 v(corner.x * footprint.x / 2, 0, corner.y * footprint.y / 2);
    const DVec3 place =
        building.position + v + cross(axis, cross(axis, v) + v * static_cast<double>(building.rotation[3])) * 2.0;
    EXPECT_NEAR(must(cast_ray(world, place + up, -up, 5, scratch)).value_or(RayHit{}).distance, 1, 0.05);
  }
}

/// It stands over open ground between the lower city's buildings, and shows the upper one.
void expect_street_view(const World& world, Scratch& scratch) {
  const Camera camera = choose_shot(world, View::ground, 16.0 / 9).camera;
  EXPECT_NEAR(must(cast_ray(world, camera.eye, {0, -1, 0}, 9, scratch)).value_or(RayHit{}).distance, 3, 0.1);
  std::size_t near = 0;
  std::size_t overhead = 0;
  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    const std::optional<DVec2>& footprint = world.rules()[rule].footprint;
    if (!footprint) continue;
    for (const Object& object : must(objects_in(world, {DVec3(0), DVec2(2000)}, rule, scratch))) {
      EXPECT_GT(length(object.position - camera.eye), length(*footprint) / 2);
      near += length(object.position - camera.eye) < 60 ? 1U : 0U;
      overhead += object.position.y > 0 && camera.sees({object.position, 1}) ? 1U : 0U;
    }
  }
  EXPECT_GE(near, 4U);
  EXPECT_GE(overhead, 50U);
}

TEST(Arena, EachSeedHasTwoFullCitiesThatStandFirmAndLeaveRoomToFly) {
  Scratch scratch;
  std::set<std::size_t> counts;
  for (const std::string seed : {"seed = 1", "seed = 2", "seed = 3"}) {
    std::string recipe(preset_text("arena").value_or(""));
    const World world = world_of(recipe.replace(recipe.find("seed = 1"), 8, seed));
    EXPECT_EQ(all_text(world.warnings()), "");
    for (const std::string town : {"lower/", "upper/"}) {
      const DVec3 up(0, town == "lower/" ? 1 : -1, 0);
      std::size_t count = 0;
      std::set<std::string> districts;
      std::set<std::string> models;
      for (std::size_t index = 0; index < world.rules().size(); ++index) {
        const ObjectRule& rule = world.rules()[index];
        if (!rule.footprint || !rule.name.starts_with(town)) continue;
        for (const Object& building : must(objects_in(world, {DVec3(0), DVec2(2000)}, index, scratch))) {
          districts.insert(rule.name.substr(0, rule.name.rfind('/')));
          models.insert(rule.name.substr(rule.name.rfind('/'), 6));
          EXPECT_LT(dot(building.position, up) + rule.model.reach(), -55);
          if (++count % 8 == 0) expect_supported(world, building, up, scratch);
        }
      }
      EXPECT_GE(count, 150U);
      EXPECT_EQ(districts.size(), 3U);
      EXPECT_GE(models.size(), 8U);
      counts.insert(count);
    }
    expect_street_view(world, scratch);
    for (const double y : {-60, 0, 60}) EXPECT_FALSE(must(cast_ray(world, {-600, y, 0}, {1, 0, 0}, 1200, scratch)));
  }
  EXPECT_GE(counts.size(), 4U);
}

}  // namespace
}  // namespace knoll::test
