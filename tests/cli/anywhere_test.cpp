// The command line in other folders, languages and shells.

#include <gmock/gmock.h>

#include "support/rasters.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Anywhere, EverythingWorksUnderAPathThatIsNotAscii) {
  const Folder folder;
  const auto all_in = [&](const std::string& place) {
    folder.write(place + "/source.toml", endless + "height = [{type = 'noise', scale = 40}]\nscatter = [{name = 'é'}]");
    folder.write(place + "/île.toml", R"(format = 1
kind = "region"
height = [{type = "image", file = "высота/godot/height.exr"}, {type = "image", file = "высота/height.tif"}]
materials = [{name = "草", color_map = "высота/color.png"}]
scatter = [{name = "дерево", model = "высота/godot/models/00_é.glb"}])");
    const Outcome outcome = folder.run("export LC_ALL=C; k=" + program("knoll") + "; p='" + place + "'" + R"( &&
        $k bake "$p/source.toml" -o "$p/высота" --area 0,0,40,40 --target godot -q &&
        $k new desert "$p/пустыня.toml" -q && $k check "$p/île.toml" -q && $k pack "$p/île.toml" -o "$p/île.knoll" -q &&
        $k bake "$p/île.knoll" -o "$p/瓦" --tile 40 --target unreal --obj --stl -q &&
        $k render "$p/île.toml" -o "$p/図.png" --size 16x9 --set look.quality=mobile -q && $k hash "$p/île.toml")");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    return outcome.out;
  };
  EXPECT_EQ(all_in("Île 地形/мир"), all_in("plain"));
  EXPECT_EQ(folder.run("diff -r plain 'Île 地形/мир'").out, "");
  EXPECT_TRUE(fs::exists(folder / "Île 地形/мир/瓦/unreal/layers/a_草_color.png"));
}

TEST(Anywhere, ASeedGivesTheRecordedWorldOnAnyInstructionSetAndThreads) {
  const Folder folder;
  const std::string recorded = contents(source_path("tests/recipes/hashes.txt"));
  for (const std::string seed : {"42", "forêt"}) {
    for (const std::string start : {"KNOLL_SIMD=scalar ", "KNOLL_SIMD=sse4 LC_ALL=C ", "LC_ALL=C.UTF-8 "}) {
      const std::string threads = std::to_string(start.size() % 4 + 1);
      std::string line = folder
                             .run((start + program("knoll"))
                                      .append(" hash desert --threads ")
                                      .append(threads)
                                      .append(" --seed ")
                                      .append(seed))
                             .out;
      line.pop_back();
      EXPECT_THAT(recorded, HasSubstr(line.append(" desert, seed ").append(seed).append("\n")));
    }
  }
}

TEST(Anywhere, ChunksAreTheSameInReversedOrder) {
  for (const std::string name : {"everything.toml", "sites.toml", "tiles.toml", "volume.toml"}) {
    const std::string recipe = contents(source_path("tests/recipes/" + name));
    const World forward = world_of(recipe, made_up_files());
    const World backward = world_of(recipe, made_up_files());
    std::vector<ChunkKey> keys = backward.domain().sample_chunks();
    std::ranges::reverse(keys);
    for (const ChunkKey& key : keys) chunk_of(backward, key);
    EXPECT_EQ(must(backward.hash({.threads = 3})), must(forward.hash({.threads = 1}))) << name;
  }
}

TEST(Anywhere, TheManPageHasEveryOptionAndGroffFindsNoFault) {
  const Outcome page = Folder().run(program("knoll") + " manual | groff -man -ww -Tascii -P-cbou -rLL=200n");
  EXPECT_EQ(page.err, "");
  EXPECT_THAT(page.out, AllOf(HasSubstr("knoll bake WORLD -o DIR"), HasSubstr("--target gltf|unity|unreal|godot"),
                              HasSubstr("--shard I/N"), HasSubstr("knoll edit [WORLD]")));
}

TEST(Anywhere, BashAndZshCompleteCommandsOptionsChoicesAndWorlds) {
  const Folder folder;
  folder.write("isle.toml", "");
  folder.write("a.bash",
               R"(source knoll.bash; COMP_WORDS=(knoll "$@"); COMP_CWORD=$#; _knoll; echo "${COMPREPLY[@]}")");
  folder.write("a.zsh",
               R"(words=(knoll "$@"); CURRENT=$#words; _files() { print files }; compadd() { shift; print -- $@ }
() { source knoll.zsh })");
  ASSERT_EQ(folder.knoll("completion bash >knoll.bash").code + folder.knoll("completion zsh >knoll.zsh").code, 0);
  EXPECT_EQ(folder.run("bash a.bash ba").out, "bake\n");
  EXPECT_EQ(folder.run("bash a.bash bake isl").out, "island isle.toml\n");
  EXPECT_EQ(folder.run("bash a.bash bake island --t").out, "--threads --target --tile\n");
  EXPECT_EQ(folder.run("bash a.bash bake island --target un").out, "unity unreal\n");
  EXPECT_EQ(folder.run("zsh a.zsh render island --view ''").out, "overview ground top\n");
  EXPECT_THAT(folder.run("zsh a.zsh render ''").out, AllOf(HasSubstr("files\n"), HasSubstr("island")));
}

TEST(Anywhere, EditRunsTheEditorBesideTheProgramOrSaysThatThereIsNone) {
  const Folder folder;
  ASSERT_EQ(folder.run("mkdir bin && cp " + program("knoll") + " bin/ && ln -s bin/knoll link").code, 0);
  const Outcome missing = folder.run("./link edit");
  EXPECT_EQ(missing.code, 1);
  EXPECT_THAT(missing.err, HasSubstr("not built or not installed"));
  folder.write("bin/knoll-editor", "#!/bin/sh\nprintf '<%s>' \"$@\"");
  EXPECT_EQ(folder.run("chmod +x bin/* && ./link edit 'a b.toml' --seed 3").out, "<a b.toml><--seed><3>");
}

}  // namespace
}  // namespace knoll::test
