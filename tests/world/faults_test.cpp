// What a user is told about a faulty recipe.

#include <gmock/gmock.h>

#include "recipe/literal.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

const std::string with_noise = endless + "[[height]]\ntype = \"noise\"\n";

void expect_fault(const std::string& recipe, const std::string& place, const std::string& words) {
  const Diagnostics faults = faults_of(recipe);
  EXPECT_EQ(faults.size(), 1U) << all_text(faults);
  EXPECT_THAT(all_text(faults), AllOf(HasSubstr("r.toml:" + place + ": error:"), HasSubstr(words)));
}

TEST(RecipeFaults, NameThePlaceAndTheMend) {
  expect_fault(with_noise + "octavs = 3", "5:1", "did you mean 'octaves'?");
  expect_fault(with_noise + "noise = 'perlim'", "5:9", "did you mean 'perlin'?");
  expect_fault(with_noise + "scale = '400'", "5:9", "remove the quotes: scale = 400");
  expect_fault(with_noise + "octaves = 2.5", "5:11", "a whole number from 1 to 24");
  expect_fault(with_noise + "spacing = 2", "5:1", "move it above the first [table]");
  expect_fault(with_noise + "mask = 'hils'\n[[fields.hills]]\ntype = 'noise'", "5:8", "did you mean 'hills'?");
  expect_fault(with_noise + "mask = 'slope'", "5:8", "depends on the finished ground");
  expect_fault(endless + "[height]\ntype = 'noise'", "3:2", "[[height]]");
  expect_fault(endless + "[[height]]\nscale = 3", "3:1", "lacks 'type'");
  expect_fault(endless + "[[height]]\ntype = 'nosie'", "4:8", "did you mean 'noise'?");
  expect_fault(endless, "1:1", "no shape");
  expect_fault("kind = 'endless'\nheight = [{type = 'noise'}]", "1:1", "format = 2");
  expect_fault(endless + "height = [{name = 'forêt 地', type = 'noise', scal = 1}]", "3:46", "'scale'");
  expect_fault(endless + "height = [{type = 'curve', points = [[1, 0], [0, 1]]}]", "3:37", "must rise");
  expect_fault(with_noise + "[[materials]]\nname = 'a'\n[[materials]]\nname = 'a'", "8:8", "also named 'a'");
  expect_fault(with_noise + "[[materials]]\ncolor_map = 'x.png'", "6:13", "'x.png'");
}

TEST(RecipeFaults, SettingsOutOfRangeGiveTheKeyAndItsRange) {
  expect_fault(with_noise + "octaves = 0", "5:11", "from 1 to 24");
  expect_fault(with_noise + "octaves = 39", "5:11", "'octaves' is out of range: 39");
  expect_fault(with_noise + "scale = 0", "5:9", "from 0.001 to");
  expect_fault(with_noise + "scale = nan", "5:9", "'scale' is out of range");
  expect_fault(with_noise + "amplitude = -inf", "5:13", "'amplitude' is out of range");
  expect_fault("spacing = -7\n" + with_noise, "1:11", "from 0.01 to");
}

TEST(RecipeFaults, ACycleOfFieldsIsSpelledOut) {
  expect_fault(
      with_noise + "mask = 'a'\n[fields]\na = [{type = 'field', field = 'b'}]\nb = [{type = 'noise', mask = 'a'}]",
      "8:30", "a -> b -> a");
}

TEST(RecipeFaults, AreAllReportedAtOnceInTheOrderOfTheFile) {
  const Diagnostics faults = faults_of(with_noise + "mask = 'nowhere'\nscale = true\nzzz = 1\n[look]\nclouds = 9\n");
  ASSERT_EQ(faults.size(), 4U) << all_text(faults);
  EXPECT_EQ(std::tuple(faults[0].line, faults[1].line, faults[2].line, faults[3].line), std::tuple(5, 6, 7, 9));
}

TEST(RecipeFaults, CommonSlipsInTomlAreNamed) {
  for (const auto& [line, words] :
       std::vector<std::pair<std::string, std::string>>{{"persistence = 0,5", "decimal comma"},
                                                        {"persistence = .5", "digit on both sides"},
                                                        {"noise = “perlin”", "curly quotes"},
                                                        {"noise = perlin", "put text in quotes"},
                                                        {R"(name = "C:\maps")", "backslash"},
                                                        {"name = \"for\xEAt\"", "UTF-8"}}) {
    EXPECT_THAT(all_text(faults_of(with_noise + line + "\n")), AllOf(HasSubstr("r.toml:5:"), HasSubstr(words)));
  }
}

TEST(RecipeFaults, SlipsInsideListsAreNamedToo) {
  const auto said_of = [](const std::string& line) { return all_text(faults_of(with_noise + line + "\n")); };
  for (const char* line : {"offset = [0,5, 3]", "offset = [0,5, 0,25]", "[[zones.z]]\npoints = [[1, 2], [3, 4,5]]"})
    EXPECT_THAT(said_of(line), HasSubstr("decimal comma")) << line;
  for (const char* line : {"offset = [0,5,3]", "offset = [0, 5, 3]", "offset = [0.5,2, 3]", "offset = [0,-5, 3]"})
    EXPECT_EQ(said_of(line), "") << line;
  EXPECT_THAT(said_of("offset = [0,8; 1,2]"), HasSubstr("decimal point"));
  EXPECT_THAT(said_of("offset = ['0.5', 3]"), HasSubstr("remove the quotes round 0.5"));
  EXPECT_THAT(said_of("[[sites]]\nfootprint = [4, 9, 4]"),
              AllOf(HasSubstr("must be [x, z]"), HasSubstr("footprint = [4, 4]")));
}

TEST(RecipeFaults, ACommentIsNeverTakenForTheCause) {
  EXPECT_THAT(all_text(faults_of(with_noise + "scale = 4,5 # the “big” hills\n")), HasSubstr("decimal comma"));
  EXPECT_THAT(all_text(faults_of(with_noise + "scale = .5 # 0–1 \\\n")), HasSubstr("digit on both sides"));
  EXPECT_THAT(all_text(faults_of(with_noise + "offset = [1,024, 512]\n")), HasSubstr("no separators"));
}

TEST(RecipeFaults, NumbersAndKeysThatWouldDoNothingAreNamed) {
  const std::string rock = "format = 1\nkind = 'volume'\nspacing = 8\n[[density]]\ntype = 'ellipsoid'\n";
  for (const auto& [recipe, words] : std::vector<std::pair<std::string, std::string>>{
           {rock + "size = [100, 100]", "must be [x, y, z]"},
           {rock + "[volume]\nup = [0, 1]", "must be [x, y, z]"},
           {rock + "[[volume.strokes]]\nend = [1, 2, 3]", R"(without shape = "capsule")"},
           {"format = 1\nkind = 'region'\nsize = [64, 5, 64]\nheight = [{type = 'noise'}]", "middle number"},
           {with_noise + "[lanes]\nmax_grade = 3", "no lanes without"},
           {with_noise + "[[scatter]]\ndepth = [2, 5]", "lies nowhere"},
           {with_noise + "[[scatter]]\nseed = 2", "write 'salt'"}}) {
    EXPECT_THAT(all_text(faults_of(recipe)), HasSubstr(words));
  }
}

TEST(Recipe, ASeedThatLooksLikeOtherTomlIsText) {
  for (const std::string seed : {"2024-01-01", "true", "1e3", "0x10", "1_0"}) {
    Recipe recipe = must(Recipe::parse(with_noise, "r.toml"));
    must(recipe.set(parse_path("seed"), seed));
    EXPECT_EQ(world_of(recipe.text()).settings().seed.text, seed);
  }
}

TEST(RecipeFaults, LimitsAreRefusedByName) {
  const auto repeated = [](int count, const std::function<std::string(int)>& piece) {
    std::string text;
    for (int i = 0; i < count; ++i) text += piece(i);
    return text;
  };
  const auto text_of = [](const std::string& recipe) { return all_text(faults_of(recipe)); };
  const auto link = [](int i) {
    return "fields.f" + std::to_string(i) + " = [{type = 'field', field = 'f" + std::to_string(i + 1) + "'}]\n";
  };
  EXPECT_THAT(text_of(std::string(17 << 20, '#')), HasSubstr("limit of 16 MB"));
  EXPECT_THAT(text_of("a = " + std::string(100'000, '[')), HasSubstr("limit of 32"));
  EXPECT_THAT(text_of(repeated(100'000, [](int) { return "a."; }) + "a = 1"), HasSubstr("limit of 32"));
  EXPECT_THAT(text_of(endless + repeated(257, [](int) { return "[[height]]\ntype = 'constant'\n"; })),
              HasSubstr("limit of 256"));
  EXPECT_THAT(text_of(repeated(1025, link) + with_noise), HasSubstr("limit of 1024"));
  EXPECT_THAT(text_of(repeated(100, link) + with_noise), HasSubstr("limit of 32 deep"));
  EXPECT_THAT(text_of(with_noise + repeated(40, [](int) { return "[[height]]\ntype = 'gullies'\n"; })),
              HasSubstr("layer evaluations"));
}

TEST(RecipeFaults, AFaultInAChangeFromOutsideIsBlamedOnIt) {
  Recipe recipe = must(Recipe::parse(with_noise + "scale = 0\n", "r.toml"));
  must(recipe.set_from("--seed", parse_path("seed"), "5"));
  must(recipe.set_from("--set", parse_path("height.0.octaves"), "99"));
  EXPECT_THAT(all_text(World::compile(recipe).error()),
              AllOf(HasSubstr("--set: error: 'octaves'"), HasSubstr("r.toml:5:9:")));
}

TEST(RecipeFaults, ScatterAndZonesNameWhatIsWrong) {
  expect_fault(with_noise + "[[scatter]]\nmodel = 'pien'", "6:9", "did you mean 'pine'?");
  expect_fault(with_noise + "[[scatter]]\nmaterials = 'gras'", "6:13", "did you mean 'grass'?");
  expect_fault(with_noise + "[[scatter]]\nmin_distance = 0.1", "6:16", "too many objects");
  expect_fault(with_noise + "[[scatter]]\nzone = 'prak'\n[[zones.park]]\npoints = [[0, 0]]", "6:8",
               "did you mean 'park'?");
  expect_fault(with_noise + "[[zones.slope]]\npoints = [[0, 0]]", "5:9", "also named 'slope'");
  expect_fault(with_noise + "[[scatter]]\nname = 'a'\n[[scatter]]\nsalt = 'a'", "8:8", "would share ids");
  expect_fault("radius = 50\n" + with_noise, "1:1", "only a planet");
  expect_fault(planet + "radius = 0\nheight = [{type = 'noise'}]", "3:10", "from 10 to");
  expect_fault(planet + "height = [{type = 'noise'}]\nzones.a = [{points = [[0, 0], [0, 95]]}]", "4:31",
               "latitude from -90 to 90");
}

TEST(RecipeFaults, LikelySlipsGetAWarning) {
  EXPECT_THAT(all_text(faults_of(with_noise + "[[materials]]\nname = 'snw'")),
              AllOf(HasSubstr("6:8: warning"), HasSubstr("'snow'")));
}

TEST(RecipeFaults, CavesInAHeightFieldAreRefusedButAnOldRecipeKeepsItsPits) {
  const std::string rest = "\nkind = 'endless'\nheight = [{type = 'noise', octaves = 1}, {type = 'caves'}]";
  const Diagnostics faults = faults_of("format = 2" + rest);
  EXPECT_TRUE(has_errors(faults));
  EXPECT_THAT(all_text(faults), AllOf(HasSubstr("can only cut pits"), HasSubstr("[[density]]")));
  EXPECT_THAT(all_text(faults_of("format = 1" + rest)), HasSubstr("warning: [[height]] has one altitude"));
  Recipe old = must(Recipe::parse("format = 1" + rest, ""));
  must(old.upgrade());
  EXPECT_EQ(hash_of(old.text()), hash_of("format = 1" + rest));
  EXPECT_THAT(all_text(faults), HasSubstr("for pits"));
  EXPECT_THAT(all_text(faults_of(old.text())), testing::Not(HasSubstr("for pits")));
}

TEST(RecipeFaults, ABuildingInARuleIsToldWhereItMayStand) {
  EXPECT_THAT(all_text(faults_of(with_noise + "[[sites]]\nmodel = 'Castle'")), HasSubstr("[[objects]]"));
}

TEST(Recipe, AnAccentStoredApartFromItsLetterGivesTheSameWorld) {
  const auto recipe = [](const std::string& word) {
    return endless + "seed = '" + word + "'\nheight = [{type = 'noise', octaves = 1, name = '" + word + "'}, " +
           "{type = 'field', field = '" + word + "'}]\nfields.'" + word + "' = [{type = 'noise', octaves = 1}]\n" +
           "scatter = [{min_distance = 30, salt = '" + word + "'}]";
  };
  EXPECT_EQ(hash_of(recipe("fore\u0302t \u30AB\u3099")), hash_of(recipe("for\u00EAt \u30AC")));
  EXPECT_EQ(world_of(recipe("fore\u0302t")).fingerprint(), world_of(recipe("for\u00EAt")).fingerprint());
  EXPECT_NE(hash_of(recipe("foret")), hash_of(recipe("for\u00EAt")));
  EXPECT_EQ(all_text(faults_of(recipe("fore\u0302t"))), "");
}

TEST(Recipe, ABareNoiseLayerMakesHills) { EXPECT_GT(world_of(with_noise).height_range().width(), 40); }

TEST(Recipe, OtherSpellingsGiveTheSameWorld) {
  const std::string usual = "seed = 7\n" + with_noise + "name = 'î𝄞'\nnoise = 'perlin'\noctaves = 3\nscale = 90\n";
  const std::u16string wide =
      u"\uFEFFseed = '007'\r\nformat = 1\r\nkind = 'Endless'\r\n[[height]]\r\ntype = 'Noise'\r\n"
      u"name = 'î𝄞'\r\nnoise = 'PERLIN'\r\noctaves = 3.0\r\nscale = 9e1";
  EXPECT_EQ(hash_of("\xEF\xBB\xBF" + usual), hash_of(usual));
  EXPECT_EQ(hash_of({reinterpret_cast<const char*>(wide.data()), 2 * wide.size()}), hash_of(usual));
}

TEST(Recipe, TidyingNeverChangesTheWorld) {
  Recipe recipe = must(Recipe::parse(endless + R"(
height = [{type = "constant"}, {type = "noise", mask = "a"}, {type = "noise", name = "n"}]
fields.a = [{type = "noise"}]
zones.z = [{points = [[0, 0]]}]
materials = [{name = "grass"}, {mask = "a", mask_noise = 0.5}]
scatter = [{zone = "z", materials = "grass"}, {}])",
                                     "r.toml"));
  const std::uint64_t before = hash_of(recipe.text());
  for (const std::function<Status()>& edit : std::vector<std::function<Status()>>{
           [&] { return recipe.rename(parse_path("fields.a"), "high ground"); },
           [&] { return recipe.rename(parse_path("zones.z"), "park"); },
           [&] { return recipe.rename(parse_path("materials.grass"), "lawn"); },
           [&] { return recipe.rename(parse_path("scatter.1"), "stones"); },
           [&] { return recipe.rename(parse_path("height.n"), "m"); },
           [&] { return recipe.rename(parse_path("materials.1"), "moss"); },
           [&] { return recipe.move(parse_path("height"), 0, 2); },
           [&] { return recipe.insert(parse_path("fields.high ground"), 0, {{"type", "'constant'"}}); },
           [&] { return recipe.remove(parse_path("fields.high ground.0")); }}) {
    must(edit());
    EXPECT_EQ(hash_of(recipe.text()), before) << recipe.text();
  }
}

}  // namespace
}  // namespace knoll::test
