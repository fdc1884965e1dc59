#include "bake/bake.hpp"

#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "io/codecs/png.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/query/waters.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Rises from -20 m in the north to 320.574 m in the south, over 500 m.
const std::string shore_ramp = "sea_level = 0\n" + endless + R"(
height = [{type = "constant", value = -20}, {type = "gradient", from = [0, 0], to = [0, 500], amplitude = 340.574}]
materials = [{}, {}, {}, {name = "sand", tint = "#0000ff"}, {name = "snow", tint = "#ff0000", min_altitude = 150}])";

double ramp_height(double z) { return -20 + 340.574 * z / 500; }

BakeOptions small(const Folder& folder) {
  return {.folder = folder / "out", .area = Area{{100, 300}, {0, 500}}, .resolution = 251};
}

TEST(Bake, ARampComesBackFromEachHeightFormatWithinThreeMillimetres) {
  const Folder folder;
  must(bake(world_of(shore_ramp), small(folder)));
  const auto manifest = nlohmann::json::parse(contents(folder / "out/world.json"));
  const double low = manifest["height"]["min"];
  const double high = manifest["height"]["max"];
  EXPECT_EQ(low, -20);
  EXPECT_NEAR(high, 320.574, 5e-5);
  EXPECT_EQ(manifest["spacing"], 2);
  EXPECT_EQ(manifest["origin"], nlohmann::json({100, 0, 0}));

  const auto png = must(decode_png<std::uint16_t>(contents(folder / "out/height.png")));
  ASSERT_EQ(std::pair(png.width, png.rows), (std::pair<std::size_t, std::size_t>(101, 251)));
  for (std::size_t row = 0; row < png.rows; ++row)
    ASSERT_NEAR(low + png.at(7, row) / 65535.0 * (high - low), ramp_height(2 * static_cast<double>(row)), 0.003);

  for (const std::string file : {"height.tif", "height.png"}) {
    std::istringstream points(folder.run("gdal_translate -q -of XYZ out/" + file + " /vsistdout/").out);
    int count = 0;
    for (double x = 0, y = 0, value = 0; points >> x >> y >> value; ++count) {
      // The TIFF has coordinates, in which north is -Z. The PNG has only rows.
      const bool is_tiff = file == "height.tif";
      ASSERT_NEAR(is_tiff ? value : low + value / 65535 * (high - low), ramp_height(is_tiff ? -y : 2 * (y - 0.5)),
                  0.003);
    }
    EXPECT_EQ(count, 101 * 251) << "as read by GDAL";
  }
}

TEST(Bake, TheGltfHoldsTheSameGroundAndTheSea) {
  const Folder folder;
  must(bake(world_of(shore_ramp), small(folder)));
  tinygltf::Model model;
  std::string faults;
  ASSERT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &faults, &faults, folder / "out/world.glb")) << faults;
  std::vector<std::string> names;
  for (const tinygltf::Node& node : model.nodes) {
    names.push_back(node.name);
    const tinygltf::Accessor& positions = model.accessors[model.meshes[node.mesh].primitives[0].attributes["POSITION"]];
    const std::span points(
        reinterpret_cast<const Vec3*>(&model.buffers[0].data[model.bufferViews[positions.bufferView].byteOffset]),
        positions.count);
    for (const Vec3& point : points)
      ASSERT_NEAR(point.y, node.name.starts_with("water") ? 0 : ramp_height(point.z), 0.003);
    EXPECT_EQ(positions.maxValues[0], 200);
  }
  EXPECT_THAT(names, ElementsAre("ground_0", "water_0", "ground_1"));
  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").code, 0);
}

TEST(Bake, ColourNormalAndSplatMapsHaveNorthInTheFirstRow) {
  const Folder folder;
  must(bake(world_of(shore_ramp), small(folder)));
  const auto read = [&](const std::string& name) {
    return must(decode_png<std::uint8_t>(contents(folder / ("out/" + name))));
  };
  EXPECT_GT(read("color.png").at(5, 30, 2), 200);
  EXPECT_GT(read("color.png").at(5, 250, 0), 200);
  EXPECT_EQ(read("splat_0.png").at(5, 0, 3) + read("splat_1.png").at(5, 250, 0), 510);
  const Vec3 normal = color_at(read("normal.png"), 5, 100, Encoding::linear) * 2.0F - 1.0F;
  EXPECT_LT(length(normal - unit(Vec3(0, 340.574, 500))), 0.01) << "the slope faces north";
}

TEST(Bake, EveryPresetHasNoWarningPassesKhronossValidatorAndIsTheSameOnAnyNumberOfThreads) {
  const Folder folder;
  for (const EmbeddedFile& preset : presets()) {
    const fs::path first = folder / std::string(preset.name);
    const World world = world_of(preset.text);
    const BakeResult baked = must(bake(world, {.folder = first, .resolution = 130}, {.threads = 1}));
    EXPECT_EQ(all_text(world.warnings()) + all_text(baked.shortfalls), "") << preset.name;
    must(bake(world, {.folder = first / "again", .resolution = 130}, {.threads = 3}));
    for (const std::string& file : baked.files)
      EXPECT_TRUE(contents(first / file) == contents(first / "again" / file)) << first / file;
    EXPECT_TRUE(fs::exists(first / "world.glb")) << preset.name;
  }
  const Outcome outcome = folder.node("check-gltf.js", "*/world.glb");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
}

TEST(Bake, FlatGroundHasAnEmptyRangeAndNoFault) {
  const Folder folder;
  const BakeResult baked = must(bake(world_of(endless + "height = [{type = 'constant', value = 5}]"), small(folder)));
  EXPECT_EQ(nlohmann::json::parse(baked.manifest)["height"]["max"], 5);
  EXPECT_EQ(std::ranges::max(must(decode_png<std::uint16_t>(contents(folder / "out/height.png"))).values), 0);
}

TEST(Bake, ReplacesItsOwnFilesAndNoOthers) {
  const Folder folder;
  const World world = world_of(shore_ramp);
  folder.write("out/notes.txt", "mine");
  folder.write("out/color.png", "mine");
  BakeOptions options = small(folder);
  EXPECT_THAT(all_text(bake(world, options).error()), HasSubstr("color.png' exists"));
  options.only = {"splat"};
  must(bake(world, options));
  options.only = {"height"};
  must(bake(world, options));
  EXPECT_THAT(folder.names("out"), ElementsAre("color.png", "height.png", "height.tif", "notes.txt", "world.json"));
  EXPECT_EQ(contents(folder / "out/color.png"), "mine");
}

TEST(Bake, ACancelledBakeLeavesTheEarlierOneWhole) {
  const Folder folder;
  must(bake(world_of(shore_ramp), small(folder)));
  const std::string before = folder.run("ls -A out; cksum out/*").out;
  for (const std::string_view last : {"Meshing", "Sampling", "Writing"}) {
    const Jobs jobs{.progress = [&](std::string_view stage, double share) { return stage != last || share < 0.5; }};
    EXPECT_FALSE(bake(world_of("world_scale = 2\n" + shore_ramp), small(folder), jobs));
    EXPECT_EQ(folder.run("ls -A out; cksum out/*").out, before);
  }
}

TEST(Bake, AnUntiledOneKeepsMoreErodedLandThanTheWorldThatWasShownBeforeIt) {
  const std::string hills =
      "format = 2\nspacing = 16\nheight = [{type = 'noise', scale = 3000, amplitude = 300}]\nerosion.strength = 1\n";
  for (const char* kind : {"kind = 'endless'", "kind = 'planet'\nradius = 20000"}) {
    SCOPED_TRACE(kind);
    const Recipe recipe = must(Recipe::parse(hills + kind, "r.toml"));
    // No place can be prepared in a cache of one tile.
    const World shown = must(World::compile(recipe, {}, {.cached_tiles = 1}));
    const World world = must(compile_for_bake(recipe, {}, {.earlier = &shown, .cached_tiles = 1}, {}));
    EXPECT_TRUE(prepare_near(world, {0, 0, 20'000}, 60));
  }
}

TEST(Bake, WorkPastALimitIsRefusedBeforeAnythingIsWritten) {
  const Folder folder;
  const auto refusal = [&](BakeOptions options) {
    options.folder = folder / "out";
    return all_text(bake(world_of(shore_ramp), options).error());
  };
  EXPECT_THAT(refusal({.folder = {}, .resolution = 16'386}), HasSubstr("limit of 16385"));
  EXPECT_THAT(refusal({.folder = {}, .resolution = 16'385}), HasSubstr("limit of 4 GiB"));
  EXPECT_THAT(refusal({.folder = {}, .area = Area{{2e11, 3e11}, {0, 1}}}), HasSubstr("limit of 1e+11"));
  EXPECT_THAT(refusal({.folder = {}, .max_memory = 1e6}), HasSubstr("--max-memory"));
  EXPECT_TRUE(folder.names().empty());
}

}  // namespace
}  // namespace knoll::test
