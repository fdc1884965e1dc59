#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "io/codecs/png.hpp"
#include "support/pictures.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

Image rendered(const Folder& folder, const std::string& arguments, nlohmann::json* camera = nullptr) {
  const Outcome outcome = folder.knoll("render --json --set look.quality=mobile -o a.png " + arguments);
  EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
  if (camera != nullptr) *camera = nlohmann::json::parse(outcome.out)["camera"];
  return must(decode_png<std::uint8_t>(contents(folder / "a.png")));
}

std::string numbers_of(const nlohmann::json& list, const char* separator) {
  return fmt::format("{}", fmt::join(list.get<std::vector<double>>(), separator));
}

TEST(Camera, APlaceIsDrawnWhereTheFieldOfViewPutsIt) {
  const Folder folder;
  // In a game's metres the white disc is 40 m east of the camera, which is 100 m up and has north at the top.
  folder.write("r.toml",
               endless +
                   "world_scale = 2\nheight = [{type = 'constant'}]\nzones.z = [{points = [[-30, 0]], radius = 5}]\n"
                   "materials = [{name = 'snow', tint = '#202020'}, {name = 'disc', texture = 'snow', mask = 'z'}]");
  nlohmann::json camera;
  const Image image =
      rendered(folder, "r.toml --camera -100,100,0 --look-at -100,0,0 --fov 90 --size 120x100", &camera);
  EXPECT_GT(color_near(image, 60 + 20, 50).x, color_near(image, 60 - 20, 50).x + 0.3);
  EXPECT_GT(color_near(image, 60 + 20, 50).x, color_near(image, 60 + 30, 50).x + 0.3);
  camera.erase("sun");
  EXPECT_EQ(camera, nlohmann::json::parse(
                        R"({"position": [-100, 100, 0], "look_at": [-100, 0, 0], "up": [0, 0, -1], "fov": 90})"));
}

TEST(Camera, ThatOfAnyViewGivesItsPictureAgain) {
  const Folder folder;
  for (const std::string world : {"planetoid --view top", "planetoid --view ground"}) {
    nlohmann::json camera;
    const Image chosen = rendered(folder, world + " --size 64x36", &camera);
    const Image placed = rendered(
        folder, fmt::format("{} --size 64x36 --camera {} --look-at {} --up {} --fov {}",
                            world.substr(0, world.find(' ')), numbers_of(camera["position"], ","),
                            numbers_of(camera["look_at"], ","), numbers_of(camera["up"], ","), camera["fov"].dump()));
    EXPECT_LT(difference(chosen, placed), 0.1) << world;
  }
}

TEST(Camera, OneThatCannotBeIsRefusedWithTheReason) {
  const Folder folder;
  for (const auto& [arguments, reason] :
       std::vector<std::pair<std::string, std::string>>{{"--camera 1,2,3", "requires --look-at"},
                                                        {"--fov 30", "requires --camera"},
                                                        {"--camera 1,2 --look-at 0,0,0", "three numbers"},
                                                        {"--camera 1,2,3 --look-at 0,0,0 --fov 180", "0.1 to 170"},
                                                        {"--camera 1,2,3 --look-at 0,0,0 --view top", "excludes"},
                                                        {"--camera 1,2,3 --look-at 1,2,3", "at the point"},
                                                        {"--camera 1,2,3 --look-at 1,0,3 --up 0,1,0", "line of sight"},
                                                        {"--camera 1e30,2,3 --look-at 0,0,0", "limit"}}) {
    EXPECT_THAT(folder.knoll("render desert -o a.png " + arguments).err, testing::HasSubstr(reason));
  }
  EXPECT_THAT(folder.names(), testing::Not(testing::Contains("a.png")));
}

class DrawExample : public testing::TestWithParam<const char*> {};

TEST_P(DrawExample, LooksLikeTheRenderersMobileQuality) {
  const Folder folder;
  const std::string view = GetParam();
  nlohmann::json camera;
  const Image wanted = rendered(folder, view + " --size 800x450", &camera);
  const Outcome drawn =
      folder.run(fmt::format("{} {} b.png {} {} {} {} 800 450", program("draw"), view.substr(0, view.find(' ')),
                             numbers_of(camera["position"], " "), numbers_of(camera["look_at"], " "),
                             numbers_of(camera["up"], " "), camera["fov"].dump()));
  ASSERT_EQ(drawn.code, 0) << drawn.err;
  const Likeness alike = likeness(wanted, must(decode_png<std::uint8_t>(contents(folder / "b.png"))));
  EXPECT_LE(alike.color, 5);
  EXPECT_NEAR(alike.detail, 1, 0.15);
}

INSTANTIATE_TEST_SUITE_P(Worlds, DrawExample,
                         testing::Values("island --view ground", "earth --view overview", "skirmish --view overview"));

}  // namespace
}  // namespace knoll::test
