// Limits, and what the machine or the user can do to the program while it works.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/codecs/png.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string small_hills = "[[height]]\ntype = 'noise'\n";

/// AddressSanitizer maps terabytes, and so cannot start under a cap.
std::string within_megabytes(int megabytes) {
  const bool is_sanitized = Folder().run("grep -q __asan_init " + program("knoll")).code == 0;
  return is_sanitized ? "" : fmt::format("ulimit -v {}; ", 1024 * megabytes);
}

std::string repeated(std::string_view piece, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(piece), i);
  return text;
}

/// A whole PNG of one pixel, whose header claims more.
std::string png_that_claims(std::uint32_t side) {
  std::string bytes = must(encode_png(Image(1, 1, 3)));
  const auto put = [&](std::size_t at, std::uint32_t number) {
    for (std::size_t i = 0; i < 4; ++i) bytes[at + i] = static_cast<char>(number >> (24 - 8 * i));
  };
  put(16, side);
  put(20, side);
  std::uint32_t check = ~0U;
  for (const char byte : bytes.substr(12, 17)) {
    check ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) check = (check >> 1U) ^ ((check & 1U) * 0xEDB88320U);
  }
  put(29, ~check);
  return bytes;
}

TEST(Limits, EachIsRefusedByNameInAGigabyte) {
  const Folder folder;
  folder.write("huge.png", png_that_claims(900'000));
  folder.write("hollow.png", png_that_claims(16'385));
  const std::string region = "format = 1\nkind = 'region'\n";
  const std::string rock = "format = 1\nkind = 'volume'\ndensity = [{type = 'ellipsoid'}]\n";
  const std::string plain = endless + small_hills;
  struct Case {
    std::string recipe;
    std::string options;
    std::string words;
  };
  const std::vector<Case> cases{
      {std::string(17 << 20, '#'), "", "limit of 16 MB"},
      {"a = " + std::string(15 << 20, '['), "", "limit of 32"},
      {endless + repeated(small_hills, 257), "", "limit of 256"},
      {endless + repeated(small_hills, 600'000), "", "limit of 256"},
      {plain + repeated("[[fields.f{}]]\ntype = 'noise'\n", 1025), "", "limit of 1024"},
      {endless + "height = [" + repeated("{{}},", 5'000'000) + "]", "", "limit of 150000"},
      {plain + "[[zones.z]]\npoints = [" + repeated("[0,0],", 2'500'000) + "]", "", "limit of 3000000"},
      {plain + repeated("k{:x}=0\n", 1'600'000), "", "limit of 1000000"},
      {plain + "[" + std::string(8 << 20, 'a') + "]\n" + repeated("k{}=0\n", 9999), "", "limit of 256 bytes"},
      {plain + std::string(8 << 20, 'a') + "={" + repeated("k{}=0,", 9999) + "z=0}", "", "limit of 256 bytes"},
      {plain + "octaves = 25", "", "from 1 to 24"},
      {plain, "--area 2e11,0,2.00000001e11,1000", "1e+11"},
      {plain, "--resolution 16386", "16385"},
      {plain, "--area 0,0,16385,16385", "16385"},
      {region + "size = [16385, 16385]\n" + small_hills, "", "16385"},
      {region + "size = [16384, 16384]\nerosion.strength = 1\n" + small_hills, "--resolution 513 --max-memory 1G",
       "limit of 1024 MB"},
      {region + "size = [6000, 6000]\nerosion.strength = 1\nscatter = [{min_distance = 0.13}]\n" + small_hills,
       "--only objects", "20 million"},
      {region + "height = [{type = 'image', file = 'huge.png'}]", "", "16385"},
      {region + "height = [{type = 'image', file = 'hollow.png'}]", "", "hollow.png"},
      {plain + "[[materials]]\ncolor_map = 'huge.png'", "", "16385"},
      {plain + "[[materials]]\ncolor_map = 'hollow.png'", "", "hollow.png"},
      {rock + "size = [2049, 100, 100]", "", "2048"},
      {rock + "size = [2040, 2040, 2040]", "--only vox", "2000"},
      {plain + "[[scatter]]\nmin_distance = 1", "--area 0,0,9000,9000 --only objects", "20 million"},
      {plain, "--area 0,0,16000,16000 --only mesh", "limit of 4 GiB"},
      {plain, "--area 0,0,16000,16000 --only height --max-memory 1G", "limit of 1024 MB"}};
  const std::string cap = within_megabytes(1024);
  for (const auto& [recipe, options, words] : cases) {
    folder.write("r.toml", recipe);
    const Outcome outcome = folder.run(fmt::format("{}{} bake r.toml -o out {}", cap, program("knoll"), options));
    EXPECT_EQ(outcome.code, 1) << recipe.substr(0, 200) << options;
    EXPECT_THAT(outcome.err, HasSubstr(words)) << recipe.substr(0, 200) << options;
    EXPECT_FALSE(fs::exists(folder / "out"));
  }
}

TEST(Limits, ABakeIsNotRefusedForWhatOnlyItsSmootherDraftWouldHold) {
  const Folder folder;
  folder.write("r.toml",
               "format = 1\nkind = 'region'\nsize = [2560, 256]\nrivers.count = 4\n"
               "height = [{type = 'noise', scale = 300, octaves = 8, persistence = 0.7, amplitude = 60}]\n"
               "scatter = [{min_distance = 0.7, slope = [0, 10]}]");
  EXPECT_EQ(folder.knoll("bake r.toml -o out --only objects --max-memory 110M").err, "");
}

TEST(Limits, ATerrainThatAnEngineMustCoarsenGetsAWarning) {
  const Folder folder;
  folder.write("r.toml", "format = 1\nkind = 'region'\nsize = [4600, 60]\n" + small_hills);
  EXPECT_THAT(folder.knoll("bake r.toml -o out --only height --target unity").err, HasSubstr("--tile 4096"));
  EXPECT_EQ(folder.knoll("bake r.toml -o out --only height --target unity --area 0,0,4150,60").err, "");
}

/// A folder with an earlier result of each command that writes files.
class Mishaps : public testing::Test {
 protected:
  void SetUp() override {
    folder.write("r.toml",
                 endless + small_hills + "[look]\nquality = 'mobile'\nview_distance = 200\n" + repeated("# {}\n", 999));
    for (const std::string& command : commands) ASSERT_EQ(folder.knoll(command).err, "");
    before = state();
  }

  [[nodiscard]] std::string state() const {
    return folder.run("find out | sort; find out -type f | sort | xargs cksum").out;
  }

  /// Each fails with these words, and changes nothing.
  void expect_each_to_fail(const std::string& launcher, const std::string& words) const {
    for (const std::string& command : commands) {
      const Outcome outcome = folder.run(fmt::format("{} {} {} --seed 2", launcher, program("knoll"), command));
      EXPECT_EQ(outcome.code, 1) << command;
      EXPECT_THAT(outcome.err, HasSubstr(words)) << command;
      EXPECT_EQ(state(), before) << command;
    }
  }

  /// Signals a long bake once it has begun to write.
  [[nodiscard]] Outcome signalled(const std::string& signal) const {
    return folder.run(
        fmt::format("{} bake desert -o out/bake --only height,objects --area 0,0,4000,4000 --threads 1 & "
                    "until [ -d out/bake/.knoll-draft/new ] || ! kill -0 $!; do sleep 0.01; done; kill -{} $!; wait $!",
                    program("knoll"), signal));
  }

  const Folder folder;
  const std::vector<std::string> commands{"bake r.toml -o out/bake --resolution 33", "pack r.toml -o out/w.knoll",
                                          "render r.toml -o out/a.png --size 64x48 --view top",
                                          "new desert out/new.toml --force"};
  std::string before;
};

TEST_F(Mishaps, AFileThatCannotGrowLeavesTheEarlierOneWhole) { expect_each_to_fail("ulimit -f 1;", "File too large"); }

TEST_F(Mishaps, AFullDiskLeavesTheEarlierResultWhole) {
  if (folder.run("unshare -rm mount -t tmpfs none out").code != 0) GTEST_SKIP() << "No small disk can be mounted here.";
  for (const std::string& command : commands) {
    folder.write("full.sh", fmt::format("cp -r out kept && mount -t tmpfs -o size=8m none out && cp -r kept/* out\n"
                                        "cat /dev/zero 2>/dev/null >out/ballast\n{} {} --seed 2; echo $?\n"
                                        "rm out/ballast; diff -r kept out; rm -r kept",
                                        program("knoll"), command));
    const Outcome outcome = folder.run("unshare -rm sh full.sh");
    EXPECT_EQ(outcome.out, "1\n") << command;
    EXPECT_THAT(outcome.err, HasSubstr("No space left on device")) << command;
  }
}

TEST_F(Mishaps, AReadOnlyFolderIsNamed) {
  // Root may write anywhere until it gives that up.
  const std::string launcher = folder.run("id -u").out == "0\n" ? "setpriv --bounding-set=-dac_override" : "";
  folder.run("chmod -R a-w out");
  const bool is_read_only = folder.run(launcher + " true").code == 0 && folder.run(launcher + " touch out/a").code != 0;
  if (is_read_only) expect_each_to_fail(launcher, "Permission denied");
  folder.run("chmod -R u+w out");
  if (!is_read_only) GTEST_SKIP() << "This user can write to any folder.";
}

TEST_F(Mishaps, ABakeOfPartsThatTheWorldLacksReplacesNothing) {
  EXPECT_THAT(folder.knoll("bake r.toml -o out/bake --only vox,cells,water").err, HasSubstr("has no 'vox'"));
  EXPECT_THAT(folder.knoll("bake r.toml -o out/bake --only height --lods 1").err, HasSubstr("add mesh to --only"));
  EXPECT_EQ(state(), before);
}

TEST_F(Mishaps, CtrlCStopsABakeAndSaysSo) {
  const Outcome outcome = signalled("INT");
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cancelled"));
  EXPECT_EQ(state(), before);
}

TEST_F(Mishaps, AKilledBakeLeavesTheEarlierOneWholeAndTheNextClearsUp) {
  const std::string files = folder.run("cksum out/bake/*").out;
  EXPECT_EQ(signalled("KILL").code, 137);
  EXPECT_EQ(folder.run("cksum out/bake/*").out, files);
  EXPECT_EQ(folder.knoll(commands[0]).err, "");
  EXPECT_EQ(state(), before);
}

TEST(Mishap, AClosedPipeIsAnError) {
  // The reader has gone before the program starts.
  const Outcome outcome =
      Folder().run("mkfifo gone; (cat gone; " + program("knoll") + " reference; echo $? >&2) | (exec <&-; : >gone)");
  EXPECT_EQ(outcome.err, "error: cannot write to 'standard output': Broken pipe\n1\n");
}

TEST(Mishap, RunningOutOfMemoryIsAnErrorOfTheProgram) {
  const std::string cap = within_megabytes(250);
  if (cap.empty()) GTEST_SKIP() << "The sanitizer cannot run under a cap.";
  const Folder folder;
  folder.write("plain.toml", endless + small_hills);
  folder.write("wordy.toml", "a = [" + repeated("[],", 2'900'000) + "]");
  for (const char* const command :
       {"bake plain.toml -o out --area 0,0,16000,16000 --only height --max-memory 9G", "check wordy.toml",
        "bake island -o out --set spacing=0.25 --max-memory 99G --only height"}) {
    const Outcome outcome = folder.run(fmt::format("{}{} {}", cap, program("knoll"), command));
    EXPECT_EQ(outcome.code, 1) << command;
    EXPECT_THAT(outcome.err, HasSubstr("out of memory")) << command;
    EXPECT_FALSE(fs::exists(folder / "out"));
  }
}

TEST(Mishap, RunningOutOfMemoryIsAnErrorOfTheCApiAndDoesNoHarm) {
  const Folder folder;
  folder.write("1.toml",
               endless + "spacing = 4\nlanes.width = 9\nsites = [{count = 1}]\nscatter = [{}]\n" + small_hills);
  folder.write("2.toml", planet + "radius = 60\nspacing = 4\n" + small_hills + "scale = 40");
  folder.write("3.toml",
               "format = 1\nkind = 'region'\nsize = [64, 64]\nerosion.strength = 1\nrivers.count = 1\n" + small_hills);
  folder.write("4.toml",
               "format = 1\nkind = 'volume'\nspacing = 8\ndensity = [{type = 'ellipsoid'}]\nvolume.crumbs = 9");
  folder.write("5.toml", "format = 1\nkind = 'tiles'\nsize = [128, 128]\nspacing = 4");
  const Outcome outcome = folder.run(program("knoll-starve") + " *.toml");
  EXPECT_EQ(outcome.code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::MatchesRegex("([0-9]{3,}\n){5}")) << "each runs out some hundreds of times";
}

}  // namespace
}  // namespace knoll::test
