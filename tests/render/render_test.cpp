#include "render/shaders.hpp"
#include "support/pictures.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// A level plain with a round tower, 100 m high and 50 m in radius, at the origin. The sun is 45 degrees up, in the
/// west.
std::string tower(const std::string& look,
                  const std::string& materials = "{name = 'snow', tint = '#808080', variation = 0}") {
  return endless + "materials = [" + materials + "]\nlook = {sun_azimuth = 270, sun_elevation = 45, " + look + R"(}
height = [{type = "gradient", shape = "radial", to = [100, 0]}, {type = "remap", from = [0.49, 0.51], to = [0, 100], invert = true}])";
}

/// From straight above: 4 m a pixel, with the origin at pixel (64, 64) and north up.
Image map_of(const std::string& recipe, const DVec3& centre = DVec3(0),
             HeadlessContext::Api api = HeadlessContext::Api::any) {
  const World world = world_of(recipe);
  Shot shot = choose_shot(world, View::top, 1);
  shot.camera.eye = centre + DVec3(0, 2000, 0);
  shot.camera.half_height = 0.128;
  return picture_of(world, {shot, 128, 128}, api);
}

TEST(Shaders, AreValidForPhonesAndDesktops) {
  const Folder folder;
  for (const ShaderVariant variant : {ShaderVariant{true, Quality::high, 16},
                                      {true, Quality::mobile, 4},
                                      {false, Quality::high, 4},
                                      {false, Quality::mobile, 16}}) {
    for (std::size_t pass = 0; pass < pass_count; ++pass) {
      if (!uses_pass(variant.quality, static_cast<Pass>(pass))) continue;
      const ShaderSource source = shader_source(static_cast<Pass>(pass), variant);
      folder.write("s.vert", source.vertex);
      folder.write("s.frag", source.fragment);
      const Outcome outcome = folder.run("glslangValidator -l s.vert s.frag");
      EXPECT_EQ(outcome.code, 0) << "pass " << pass << outcome.out << outcome.err;
    }
  }
}

TEST(Renderer, AShadowFallsAwayFromTheSunAndIsAsLongAsGeometrySays) {
  for (const std::string quality : {"high", "mobile"}) {
    const Image image = map_of(tower("quality = '" + quality + "'"));
    const float sunlit = color_near(image, 20, 64).x;
    EXPECT_LT(color_near(image, 64 + 30, 64).x, 0.7 * sunlit) << quality;
    EXPECT_NEAR(color_near(image, 64 + 43, 64).x, sunlit, 0.04) << quality;
    EXPECT_GT(color_near(image, 64 + 33, 64).z, 0.15) << "the sky lights the shadow";
  }
}

TEST(Renderer, AmbientOcclusionDarkensTheFootOfAWall) {
  const Image with = map_of(tower("sun_strength = 0"));
  const Image without = map_of(tower("sun_strength = 0, occlusion = 0"));
  EXPECT_LT(color_near(with, 64, 64 + 16).z, 0.95 * color_near(without, 64, 64 + 16).z);
  EXPECT_NEAR(color_near(with, 10, 10).z, color_near(without, 10, 10).z, 0.01);
}

TEST(Renderer, ShowsTheSixteenthMaterialAndGroundBelowTheFirst) {
  std::string materials = "{name = 'snow', tint = '#00c000', start = 900}";
  for (int i = 0; i < 14; ++i) materials += ", {texture = 'snow', mask = 0}";
  for (const std::string quality : {"high", "mobile"}) {
    const Image image =
        map_of(tower("quality = '" + quality + "'", materials + ", {texture = 'snow', tint = '#c00000', start = 50}"));
    EXPECT_GT(color_near(image, 64, 64).x, color_near(image, 64, 64).y + 0.2);
    EXPECT_GT(color_near(image, 10, 10).y, color_near(image, 10, 10).x + 0.2);
  }
}

TEST(Renderer, TheSeaDarkensWithDepth) {
  const auto sea_at = [](const std::string& level) {
    return color_near(map_of("sea_level = " + level + "\n" + tower("clouds = 0")), 64, 20);
  };
  const Vec3 shallow = sea_at("2");
  const Vec3 deep = sea_at("60");
  EXPECT_GT(shallow.y, deep.y + 0.05);
  EXPECT_GT(deep.z, deep.x + 0.1);
}

TEST(Renderer, OpenGlEsAndDesktopOpenGlAgree) {
  for (const std::string quality : {"high", "mobile"}) {
    const std::string recipe = tower("quality = '" + quality + "'", "{name = 'rock'}");
    EXPECT_LT(difference(map_of(recipe, {}, HeadlessContext::Api::embedded),
                         map_of(recipe, {}, HeadlessContext::Api::desktop)),
              1);
  }
}

TEST(Renderer, GroundFarOutLooksAsItDoesAtTheOrigin) {
  const auto scene = [](const std::string& x) {
    return endless +
           "materials = [{name = 'snow', variation = 0, relief = 0}]\nheight = [{type = 'noise', scale = 90, amplitude "
           "= 40, offset = [" +
           x + ", 0]}]";
  };
  EXPECT_LT(difference(map_of(scene("0")), map_of(scene("-68719476736"), DVec3(0x1p36, 0, 0))), 3);
}

}  // namespace
}  // namespace knoll::test
