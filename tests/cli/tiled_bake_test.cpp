#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/codecs/png.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using Json = nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string eroded = R"(format = 1
kind = "region"
size = [512, 400]
spacing = 4
sea_level = -5
height = [{type = "noise", scale = 300, amplitude = 60}]
materials = [{name = "grass"}, {name = "rock", slope = [25, 90]}]
scatter = [{name = "stones", min_distance = 30}]
[erosion]
)";

const std::string tiled_hills =
    endless +
    "height = [{name = 'hills', type = 'noise', scale = 90, amplitude = 30}]\nscatter = [{min_distance = 20}]\n";

class TiledBake : public testing::Test {
 protected:
  TiledBake() {
    folder.write("eroded.toml", eroded);
    folder.write("hills.toml", tiled_hills);
  }

  /// Five by three tiles.
  static std::string hills_into(const std::string& name) {
    return program("knoll") + " bake hills.toml --area -70,0,80,90 --tile 32 --only height,objects --target unity -o " +
           name;
  }

  void run(const std::string& command) const {
    const Outcome outcome = folder.run(command);
    EXPECT_EQ(outcome.code, 0) << command << outcome.err;
  }
  [[nodiscard]] std::string differences(const std::string& other) const {
    run(hills_into("alone"));
    const Outcome outcome = folder.run("diff -r alone " + other);
    return outcome.out + outcome.err;
  }
  [[nodiscard]] Json json(const std::string& name) const { return Json::parse(contents(folder / name)); }
  [[nodiscard]] Grid<std::uint16_t> png(const std::string& name) const {
    return must(decode_png<std::uint16_t>(contents(folder / name)));
  }

  /// Each sample of each tile is that of the untiled bake, so shared edges are equal too.
  void expect_parts_of_the_whole(const std::string& arguments, std::size_t cells) const {
    run(program("knoll") + " bake -o whole " + arguments);
    run(program("knoll") + " bake -o tiled " + arguments + " --tile " + std::to_string(cells));
    const Json manifest = json("tiled/world.json");
    EXPECT_EQ(manifest["height"], json("whole/world.json")["height"]);
    std::vector<Json> objects;
    for (const std::string file : manifest["files"]) {
      const fs::path path = file;
      const Json tile = json("tiled/" + path.parent_path().string() + "/world.json");
      if (path.filename() == "objects.json") {
        const Json own = json("tiled/" + file)["objects"];
        objects.insert(objects.end(), own.begin(), own.end());
      }
      if (path.extension() != ".png") continue;
      const auto whole = png("whole/" + path.filename().string());
      const auto part = png("tiled/" + file);
      const std::size_t left = cells * tile["tiles"]["column"].get<std::size_t>();
      const std::size_t top = cells * tile["tiles"]["row"].get<std::size_t>();
      ASSERT_EQ(part.width, std::min(cells + 1, whole.width - left));
      ASSERT_EQ(part.rows, std::min(cells + 1, whole.rows - top));
      for (std::size_t row = 0; row < part.rows; ++row)
        ASSERT_TRUE(
            std::equal(&part.at(0, row), &part.at(0, row) + part.width * part.channels, &whole.at(left, top + row)))
            << file;
    }
    std::vector<Json> all = json("whole/objects.json")["objects"];
    // In a coarser bake an object stands on the triangles of its own tile, which need not be those of the whole.
    if (arguments.find("--resolution") != std::string::npos) {
      for (std::vector<Json>* list : {&all, &objects}) {
        for (Json& object : *list) object.erase("position");
      }
    }
    std::ranges::sort(all);
    std::ranges::sort(objects);
    EXPECT_GT(all.size(), 10U);
    EXPECT_TRUE(objects == all);
  }

  Folder folder;
};

TEST_F(TiledBake, AnErodedMapsTilesShareTheirEdgesAndOneRange) {
  expect_parts_of_the_whole("eroded.toml", 64);
  EXPECT_THAT(folder.names("tiled"), ElementsAre("tile_0_0", "tile_0_1", "tile_1_0", "tile_1_1", "world.json"));
  const auto column = [&](const std::string& tile, const std::string& index) {
    return folder
        .run("gdal_translate -q -of XYZ -srcwin " + index + " 0 1 65 tiled/" + tile +
             "/height.tif /vsistdout/ | cut -d' ' -f3")
        .out;
  };
  EXPECT_GT(column("tile_1_0", "0").size(), 65U * 8);
  EXPECT_EQ(column("tile_0_0", "64"), column("tile_1_0", "0"));
  EXPECT_EQ(folder.node("check-gltf.js", "tiled/tile_1_1/world.glb").err, "");
}

TEST_F(TiledBake, AnAwkwardAreaAndAPlanetAreTiledToo) {
  expect_parts_of_the_whole("hills.toml --area -100.1,7e7,33.3,70000099.9 --resolution 72 --only height,normal,objects",
                            35);
  folder.write("ball.toml", planet + "radius = 60\n" + tiled_hills.substr(endless.size()));
  expect_parts_of_the_whole("ball.toml --resolution 17 --only height,normal,objects", 24);
}

TEST_F(TiledBake, ResampledTerrainsShareTheirEdges) {
  run(program("knoll") + " bake eroded.toml -o out --tile 75 --only height --target unreal");
  const auto west = png("out/tile_0_0/unreal/height.png");
  const auto east = png("out/tile_1_0/unreal/height.png");
  const auto south = png("out/tile_0_1/unreal/height.png");
  for (std::size_t i = 0; i < 127; ++i) {
    ASSERT_EQ(west.at(126, i), east.at(0, i));
    ASSERT_EQ(west.at(i, 126), south.at(i, 0));
  }
  const Json first = json("out/tile_0_0/world.json")["terrain"];
  const Json second = json("out/tile_1_0/world.json")["terrain"];
  EXPECT_NEAR(first["location"][0].get<double>() + 126 * first["scale"][0].get<double>(), second["location"][0], 1e-6);
  EXPECT_EQ(first["location"][2], second["location"][2]);
  EXPECT_EQ(first["scale"][2], second["scale"][2]);
}

TEST_F(TiledBake, ItGoesBeyondTheLimitOfOneBake) {
  const std::string command = program("knoll") + " bake hills.toml -o out --area 0,0,40000,2 --only height";
  EXPECT_THAT(folder.run(command).err, HasSubstr("limit of 16385"));
  run(command + " --tile 16000");
  EXPECT_EQ(json("out/world.json")["height"]["width"], 40'001);
  EXPECT_THAT(folder.knoll("bake hills.toml -o more --area 0,0,1e9,1e9 --tile 1024").err, HasSubstr("limit of 65536"));
  EXPECT_THAT(folder.knoll("bake asteroid -o more --tile 64").err, HasSubstr("height field"));
  for (const std::string usage : {"--shard 0/2", "--tile 8 --shard 2/2", "--tile 8 --shard 1", "--tile 0"})
    EXPECT_EQ(folder.knoll("bake hills.toml -o more " + usage).code, 2) << usage;
}

TEST_F(TiledBake, ShardsInTurnWriteWhatOneProcessDoes) {
  run(hills_into("out") + " --shard 2/3 --threads 1");
  EXPECT_THAT(folder.names("out"),
              ElementsAre(".knoll-tiles", "tile_0_1", "tile_1_2", "tile_2_0", "tile_3_1", "tile_4_2"));
  run("SLURM_JOB_ID=7 SLURM_STEP_ID=0 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=3 " + hills_into("out"));
  EXPECT_FALSE(fs::exists(folder / "out/world.json"));
  run("PMI_RANK=1 PMI_SIZE=3 " + hills_into("out"));
  EXPECT_EQ(differences("out"), "");
  run("SLURM_JOB_ID=7 SLURM_PROCID=0 SLURM_NTASKS=3 " + hills_into("batch"));
  EXPECT_EQ(differences("batch"), "") << "a batch script runs once, so it has no share";
}

TEST_F(TiledBake, ARankWhoseFellowsBakeElsewhereBakesAllOfItsOwn) {
  run("for rank in 0 5; do SLURM_PROCID=$rank SLURM_STEP_NUM_TASKS=8 " + hills_into("sweep$rank") + " & done; wait");
  for (const std::string name : {"sweep0", "sweep5"}) EXPECT_EQ(differences(name), "");
  run("PMI_RANK=3 PMI_SIZE=4 " + program("knoll") + " bake hills.toml -o untiled --only height --resolution 9");
  EXPECT_TRUE(fs::exists(folder / "untiled/world.json"));
}

TEST_F(TiledBake, APartialBakeSaysWhatChoseItsShareAndATypedCommandHasNone) {
  EXPECT_THAT(folder.run(hills_into("out") + " --shard 1/8").out, HasSubstr("--shard chose share 1/8"));
  const std::string ranked = "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=8 " + hills_into("out");
  EXPECT_THAT(folder.run(ranked).out,
              testing::AllOf(HasSubstr("SLURM_PROCID chose share 0/8"), HasSubstr("--shard 0/1")));
  run("script -qec \"" + ranked + "\" /dev/null </dev/null");
  EXPECT_EQ(differences("out"), "");
}

TEST_F(TiledBake, ASecondBakeIntoItsFolderFailsWhileItRuns) {
  const std::string bake = program("knoll") + " bake hills.toml -o out --only height --area 0,0,";
  for (const auto& [first, sign] : {std::pair("1280,1280 --tile 32", "tile_1_0"), {"9000,9000", ".knoll-draft/new"}}) {
    const Outcome outcome = folder.run(
        fmt::format("rm -rf out; {0}{1} --threads 1 & until [ -e out/{2} ] || ! kill -0 $!; do sleep 0.002; done;"
                    "kill -STOP $!; {0}64,64 --seed 2 --tile 16; echo $?; {0}64,64; echo $?; kill -9 $!; wait;"
                    "{0}64,64 --seed 2 --tile 16 -q; echo $?",
                    bake, first, sign));
    EXPECT_EQ(outcome.out, "1\n1\n0\n") << first;
    EXPECT_THAT(outcome.err, testing::ContainsRegex("another bake is running.*another bake is running"));
  }
}

TEST_F(TiledBake, OpenMpiWritesWhatOneProcessDoes) {
  const std::string mpirun = "mpirun.openmpi --allow-run-as-root --oversubscribe -n 4 ";
  const Outcome outcome = folder.run(mpirun + hills_into("out"));
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("Wrote 4 of 15"), HasSubstr("Wrote 3 of 15"))) << outcome.err;
  EXPECT_EQ(differences("out"), "");
  run(mpirun + program("knoll") + " bake hills.toml -o untiled --only height --resolution 9");
}

TEST_F(TiledBake, ItResumesAfterAKillWithoutRedoingTiles) {
  const std::string command =
      program("knoll") + " bake hills.toml --area 0,0,640,640 --tile 64 --only height,normal --threads 1 -o ";
  run(command + "out & until [ -e out/tile_2_0/world.json ]; do sleep 0.002; done; kill -9 $!; wait");
  ASSERT_FALSE(fs::exists(folder / "out/world.json"));
  const auto written = fs::last_write_time(folder / "out/tile_0_0/height.png");
  fs::remove(folder / "out/tile_1_0/normal.png");
  EXPECT_THAT(folder.run(command + "out").out, HasSubstr("and found"));
  EXPECT_EQ(fs::last_write_time(folder / "out/tile_0_0/height.png"), written);
  run(command + "alone && diff -r alone out");
}

TEST_F(TiledBake, AnotherWorldsTilesAreNeverReusedAndStayWholeUntilReplaced) {
  run(hills_into("out") + " --set height.hills.amplitude=31 --set spacing=0.75 && cp -r out before");
  folder.write("out/tile_0_0/notes.txt", "mine");
  run(hills_into("out") + " --shard 0/2");
  run("diff -r -x notes.txt -x .knoll-tiles before out");
  run(hills_into("out") + " --shard 1/2");
  EXPECT_EQ(differences("out"), "Only in out/tile_0_0: notes.txt\n");

  run(hills_into("unfinished") + " --set spacing=0.75 --shard 0/2");
  run(hills_into("unfinished"));
  EXPECT_EQ(differences("unfinished"), "");
  run(program("knoll") + " bake hills.toml -o unfinished --only height --resolution 3");
  EXPECT_THAT(folder.names("unfinished"), ElementsAre("height.png", "height.tif", "world.json"));
}

TEST_F(TiledBake, AChangedImageIsAnotherWorld) {
  folder.write("image.toml", endless + "height = [{type = 'constant'}]\nmaterials = [{color_map = 'a.png'}]");
  for (const int shade : {50, 200}) {
    folder.write("a.png", must(encode_png(Image(2, 2, 3, static_cast<std::uint8_t>(shade)))));
    EXPECT_THAT(folder.knoll("bake image.toml -o out --resolution 9 --tile 4 --only color").out,
                HasSubstr("Wrote 4 of 4"));
  }
}

TEST_F(TiledBake, ABakeThatWasKilledWhileMovingItsFilesIsTakenBack) {
  // The state that a kill between two renames leaves.
  folder.write("out/height.png", "moved");
  folder.write("out/.knoll-draft/moves", "height.png\nheight.tif\n");
  folder.write("out/.knoll-draft/new/height.tif", "not yet");
  folder.write("out/.knoll-draft/new/world.json", "not yet");
  run(program("knoll") + " bake hills.toml -o out --only normal --resolution 3");
  EXPECT_THAT(folder.names("out"), ElementsAre("normal.png", "world.json"));
}

TEST_F(TiledBake, ATileThatHasChangedIsNotTakenForDone) {
  const std::string again = "bake alpine -o out --area 0,0,128,64 --tile 32 --only height";
  ASSERT_EQ(folder.knoll(again).code, 0);
  const std::string whole = folder.run("cksum out/world.json out/*/*").out;
  folder.write("out/tile_1_0/height.png", "painted");
  EXPECT_THAT(folder.knoll(again).err, testing::HasSubstr("height.png' has changed since it was baked"));
  EXPECT_EQ(contents(folder / "out/tile_1_0/height.png"), "painted");
  EXPECT_THAT(folder.knoll(again + " --force").out, testing::HasSubstr("Wrote 1 of 2 tiles"));
  EXPECT_EQ(folder.run("cksum out/world.json out/*/*").out, whole);
}

}  // namespace
}  // namespace knoll::test
