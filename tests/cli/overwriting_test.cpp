// What a command may replace or remove, and what it must keep.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/codecs/png.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

class Overwriting : public testing::Test {
 protected:
  Overwriting() {
    folder.write("plain.toml", endless + "height = [{type = 'noise', scale = 9}]\n");
    folder.write("r.toml",
                 "format = 1\nkind = 'region'\nheight = [{type = 'image', file = 'in.png', range = [0, 9]}]\n");
    paint("in.png");
  }

  void paint(const std::string& name) const { folder.write(name, must(encode_png(Image(17, 17, 1, 90)))); }
  [[nodiscard]] std::string state(const std::string& within = ".") const {
    return folder.run(fmt::format("find {0} | sort; find {0} -type f | sort | xargs -d '\\n' cksum", within)).out;
  }
  void succeeds(const std::string& arguments) const { EXPECT_EQ(folder.knoll(arguments).err, "") << arguments; }
  void is_refused(const std::string& arguments, const std::string& words) const {
    const std::string before = state();
    const Outcome outcome = folder.knoll(arguments);
    EXPECT_EQ(outcome.code, 1) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << arguments;
    EXPECT_EQ(state(), before) << arguments;
  }

  const Folder folder;
  const std::string small = " --area 0,0,16,16 --only height";
};

TEST_F(Overwriting, NoCommandReplacesAnInputByAnyNameEvenWithForce) {
  folder.run("ln -s in.png soft.png; ln in.png hard.png; ln -s . here; ln -s r.toml recipe.png");
  for (const std::string command : {"render", "seeds", "pack"}) {
    for (const std::string name : {"in.png", "soft.png", "hard.png", "here/in.png", "no/../in.png", "recipe.png"})
      is_refused(fmt::format("{} r.toml --force -o {}", command, name), "an input of this world");
  }
  succeeds("pack r.toml -o w.knoll");
  is_refused("pack w.knoll -o ./w.knoll --force", "an input");
  is_refused("new desert in.png --force --set materials.0.color_map=in.png", "an input");
}

TEST_F(Overwriting, InputsIncludeMutedAndOverriddenFilesAndTheSideFilesOfModels) {
  for (const std::string name : {"set.png", "muted.png", "art/bark 1.png", "art/tree.bin"}) paint(name);
  folder.write("art/tree.gltf", R"({"buffers": [{"uri": "tree.bin"}], "images": [{"uri": "bark%201.png"}]})");
  folder.write("r.toml", contents(folder / "r.toml") +
                             "scatter = [{model = 'art\\tree.gltf', mute = true}]\n"
                             "fields.f = [{type = 'image', file = 'muted.png', mute = true}]\n");
  for (const std::string name : {"in.png", "set.png", "muted.png", "art/tree.gltf", "art/tree.bin", "art/bark 1.png"})
    is_refused(fmt::format("pack r.toml --set height.0.file=set.png --force -o '{}'", name), "an input");
}

TEST_F(Overwriting, AFileOfAnotherKindIsKnownByItsContentAndNeedsForce) {
  folder.write("notes.png", "not a picture");
  folder.write("save.knoll", contents(source_path("tests/compat/format-1/sites.edits")));
  folder.write("empty", "");
  for (const std::string command : {"render", "seeds"}) is_refused(command + " r.toml -o notes.png", "is not a PNG");
  for (const std::string name : {"plain.toml", "save.knoll"}) is_refused("pack r.toml -o " + name, "is not a pack");
  is_refused("new desert no/../plain.toml", "exists already");
  is_refused("upgrade notes.png", "notes.png");
  succeeds("pack r.toml -o plain.toml --force");
  succeeds("pack r.toml -o plain.toml");
  succeeds("pack r.toml -o empty");
}

TEST_F(Overwriting, APackOverTheLimitOfARecipeOpensUnderAnyName) {
  succeeds("pack r.toml -o world.bin");
  fs::resize_file(folder / "world.bin", 17U << 20U);
  EXPECT_THAT(folder.knoll("check world.bin").err, testing::AllOf(HasSubstr("pack"), testing::Not(HasSubstr("16 MB"))));
}

TEST_F(Overwriting, ABakeNeitherReplacesNorRemovesAnInputEvenWithForce) {
  for (const auto& [tiles, file] : {std::pair("", "whole/height.png"), {" --tile 8", "tiled/tile_1_1/height.png"}}) {
    const std::string into = " -o " + fs::path(file).begin()->string();
    succeeds("bake plain.toml" + into + small + tiles);
    for (const std::string options : {"", " --only mesh", " --tile 8 --resolution 17"})
      is_refused(fmt::format("bake r.toml --force --set height.0.file={}{}{}", file, into, options), "an input");
  }
  folder.write("out/world.json", contents(folder / "plain.toml"));
  is_refused("bake out/world.json -o out --force" + small, "an input");
}

TEST_F(Overwriting, ABakeKeepsAFileThatHasChangedUnlessForced) {
  for (const auto& [tiles, file] : {std::pair("", "out/height.png"), {" --tile 8", "out/tile_1_1/height.png"}}) {
    succeeds("bake plain.toml -o out" + small + tiles);
    const auto time = fs::last_write_time(folder / file);
    paint(file);
    fs::last_write_time(folder / file, time);
    for (const std::string options : {" --only height", " --only normal", " --only height --tile 8"})
      is_refused("bake plain.toml -o out --seed 2 --area 0,0,16,16" + options, "has changed since it was baked");
    succeeds("bake plain.toml -o out --seed 2 --force" + small + tiles);
    folder.run("find out -type f | xargs touch");
    succeeds("bake plain.toml -o out --seed 3" + small + tiles);
  }
  folder.run("sed -i s/endless/mine/ out/world.json");
  is_refused("bake plain.toml -o out" + small, "world.json' has changed");
}

TEST_F(Overwriting, AChangedTileBeyondTheNewGridStopsABakeBeforeAnyTileIsReplaced) {
  succeeds("bake plain.toml -o out --tile 8" + small);
  paint("out/tile_1_1/height.png");
  const std::string before = state("out/tile_* out/world.json");
  EXPECT_THAT(folder.knoll("bake plain.toml -o out --tile 16" + small).err, HasSubstr("has changed"));
  EXPECT_EQ(state("out/tile_* out/world.json"), before);
}

TEST_F(Overwriting, WithoutDigestsAFileThatIsNewerThanItsManifestCountsAsChanged) {
  const auto bake_without_digests = [&] {
    succeeds("bake plain.toml -o out" + small);
    nlohmann::json manifest = nlohmann::json::parse(contents(folder / "out/world.json"));
    for (const char* key : {"digest", "digests"}) manifest.erase(key);
    folder.write("out/world.json", manifest.dump());
  };
  bake_without_digests();
  bake_without_digests();
  folder.run("touch -d '1 minute' out/height.png");
  is_refused("bake plain.toml -o out" + small, "newer than its manifest");
}

TEST_F(Overwriting, ABakeKeepsModesAndLinks) {
  for (const auto& [tiles, within] : {std::pair("", "whole"), {" --tile 16", "tiled/tile_0_0"}}) {
    const std::string bake = "bake plain.toml" + small + ",normal" + tiles + " -o ";
    const std::string into = fs::path(within).begin()->string();
    succeeds(bake + into);
    folder.run(
        fmt::format("rm -rf game; mkdir game; cd {}; chmod 600 height.tif world.json; ln normal.png $OLDPWD/game;"
                    "mv height.png $OLDPWD/game; ln -s $OLDPWD/game/height.png .",
                    within));
    succeeds(bake + into + " --seed 2");
    succeeds(bake + "fresh --seed 2");
    EXPECT_EQ(folder
                  .run(fmt::format("diff -r fresh {0}; cd {1}; stat -c %a height.tif world.json; test -L height.png &&"
                                   "test normal.png -ef $OLDPWD/game/normal.png && echo linked",
                                   into, within))
                  .out,
              "600\n600\nlinked\n");
  }
  folder.run("ln -f whole/height.tif whole/normal.png");
  is_refused("bake plain.toml -o whole --force" + small + ",normal", "links to one file");
}

/// A file system without hard links, on which the rename numbered FAIL fails, and the one numbered KILL ends the
/// program.
constexpr std::string_view frail_disk = R"(#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int link(const char* from, const char* to) { errno = EPERM; return -1; }
int rename(const char* from, const char* to) {
  static int count;
  if (++count == atoi(getenv("KILL"))) _exit(137);
  if (count == atoi(getenv("FAIL"))) { errno = EIO; return -1; }
  return renameat(AT_FDCWD, from, AT_FDCWD, to);
})";

TEST_F(Overwriting, WithoutHardLinksABakeThatStopsAtAnyMoveLeavesTheEarlierOneWhole) {
  folder.write("disk.c", frail_disk);
  ASSERT_EQ(folder.run("${CC:-cc} -shared -fPIC disk.c -o disk.so").code, 0);
  succeeds("bake plain.toml -o out" + small);
  folder.run("mv out/height.png out/linked; ln -s linked out/height.png; echo mine >out/color.png");
  const std::string before = state("out");
  const auto bake = [&](int fail, int kill) {
    return folder
        .run(fmt::format("FAIL={} KILL={} ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=./disk.so {} bake "
                         "plain.toml -o out --seed 2{},normal",
                         fail, kill, program("knoll"), small))
        .code;
  };
  int move = 1;
  for (; move < 20 && bake(move, 0) != 0; ++move) {
    ASSERT_EQ(state("out"), before) << move;
    ASSERT_EQ(bake(0, move), 137);
    // The next bake puts the earlier one back, before it is refused for a file in its way.
    EXPECT_THAT(folder.knoll("bake plain.toml -o out" + small + ",color").err, HasSubstr("color.png' exists"));
    ASSERT_EQ(state("out"), before) << move;
  }
  EXPECT_THAT(move, testing::AllOf(testing::Gt(4), testing::Lt(20)));
}

}  // namespace
}  // namespace knoll::test
