#include <gmock/gmock.h>

#include "support/system.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

const std::string build_folder = "\"$(dirname " + program("knoll") + ")/..\"";

std::string output_of(const Folder& folder, const std::string& command) {
  const Outcome outcome = folder.run(command);
  EXPECT_EQ(outcome.code, 0) << command << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

/// It is moved afterwards, so nothing can depend on where it was put.
void install_into(const Folder& folder) {
  output_of(folder, "cmake --install " + build_folder + " --prefix \"$PWD/first\" && mv first there");
}

TEST(Install, TheProgramMakesAWorldFromAnywhere) {
  const Folder folder;
  install_into(folder);
  output_of(
      folder,
      R"(export PATH="$PWD/there/bin:$PATH" && knoll new desert && knoll bake desert.toml -o out --area 0,0,60,60 &&
                       knoll render desert.toml -o a.png --size 16x9 --set look.view_distance=300 --set look.quality=mobile)");
  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").err, "");
  EXPECT_THAT(output_of(folder, "readelf -d there/bin/* && cat there/lib*/cmake/knoll/* there/lib*/pkgconfig/*"),
              AllOf(Not(HasSubstr(source_path("").string())), Not(HasSubstr("RUNPATH"))));
  for (const std::string file :
       {"knoll/recipe.schema.json", "knoll/shaders/water.glsl", "man/man1/knoll.1", "bash-completion/completions/knoll",
        "zsh/site-functions/_knoll", "doc/knoll/docs/export.md"})
    EXPECT_GT(contents(folder / "there/share" / file).size(), 1000U) << file;
}

TEST(Install, AGameLinksEitherLibraryThroughCMakeOrPkgConfig) {
  const Folder folder;
  install_into(folder);
  const std::string hash = folder.knoll("hash desert").out;
  fs::copy(source_path("tests/install/game"), folder / "game");
  output_of(folder, "cmake -S game -B made -DCMAKE_PREFIX_PATH=\"$PWD/there\" && cmake --build made");
  EXPECT_EQ(output_of(folder, "made/game"), hash);
  const std::string compile = "export PKG_CONFIG_PATH=$(echo there/lib*/pkgconfig) && ${CC:-cc} $CFLAGS game/game.c ";
  EXPECT_EQ(
      output_of(folder, compile + "$(pkg-config --cflags --libs knoll) && LD_LIBRARY_PATH=$(echo there/lib*) ./a.out"),
      hash);
  output_of(folder, "rm there/lib*/libknoll.so*");
  EXPECT_EQ(output_of(folder, "made/static-game"), hash);
  EXPECT_EQ(output_of(folder, compile + "$(pkg-config --static --cflags --libs knoll) && ./a.out"), hash);
}

TEST(Install, ThePackagesHoldAProgramThatRunsAndNameWhatItNeeds) {
  const Folder folder;
  if (folder.run("command -v dpkg-shlibdeps").code != 0) GTEST_SKIP() << "This system makes no .deb.";
  output_of(folder, "cpack --config " + build_folder + "/CPackConfig.cmake -B .");
  const std::string hash = folder.knoll("hash desert").out;
  EXPECT_EQ(output_of(folder, "tar xf knoll-*.tar.gz && knoll-*/bin/knoll hash desert"), hash);
  EXPECT_EQ(output_of(folder, "dpkg-deb -x knoll_*.deb root && root/usr/bin/knoll hash desert"), hash);
  const std::string needs = output_of(folder, "dpkg-deb -f knoll_*.deb Depends");
  for (const char* library : {"libhwy", "libpng", "libmeshoptimizer", "libepoxy", "libegl-mesa0"})
    EXPECT_THAT(needs, HasSubstr(library));
  EXPECT_THAT(needs, Not(HasSubstr("-dev")));
}

}  // namespace
}  // namespace knoll::test
