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
  std::string materials = "{name = 'snow', tint = '#00c000', min_altitude = 900}";
  for (int i = 0; i < 14; ++i) materials += ", {texture = 'snow', mask = 0}";
  for (const std::string quality : {"high", "mobile"}) {
    const Image image = map_of(
        tower("quality = '" + quality + "'", materials + ", {texture = 'snow', tint = '#c00000', min_altitude = 50}"));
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

TEST(Renderer, ObjectsAreDrawnWhereTheyStandAndCastShadows) {
  for (const std::string quality : {"high", "mobile"}) {
    // One crimson rock 100 m wide, 100 m east and south of the origin.
    const Image image = map_of(
        "scatter = [{tint = '#c00000', min_distance = 200, randomness = 0, scale = [45, 45], zone = 'z'}]\n"
        "zones.z = [{points = [[100, 100]]}]\n" +
        tower("quality = '" + quality + "'"));
    const Vec3 rock = color_near(image, 64 + 22, 64 + 25);
    EXPECT_GT(rock.x, rock.y + 0.2) << quality;
    float darkest = 1;
    for (std::size_t column = 64 + 30; column < 120; ++column) {
      const Vec3 color = color_at(image, column, 64 + 25, Encoding::linear);
      if (color.z > color.x) darkest = std::min(darkest, color.x);
    }
    EXPECT_LT(darkest, 0.75 * color_near(image, 10, 10).x) << quality;
  }
}

TEST(Renderer, APlanetHasABlueLimbFromSpaceAndARedHorizonAtSunset) {
  for (const std::string radius : {"600", "6371000"}) {
    const World world = world_of((planet + "radius = ").append(radius) +
                                 "\nheight = [{type = 'constant'}]\nlook = {clouds = 0, stars = 0}");
    const double r = world.domain().space().radius;
    const double air = *world.look().air_height;
    // A narrow view past the edge, from far off, with the sun behind the eye.
    Shot limb{Camera::looking({0, 0, 4 * r}, {(r + 1.5 * air) / std::sqrt(15.0 / 16), 0, -4 * r}, {0, 1, 0}, 1, 1),
              unit(DVec3(1, 0, 1))};
    limb.camera.half_height = 3 * air / r;
    const Image from_space = picture_of(world, {limb, 64, 64});
    EXPECT_GT(color_near(from_space, 33, 32).z, color_near(from_space, 33, 32).x + 0.1) << radius;
    EXPECT_LT(color_near(from_space, 61, 32).z, 0.05) << radius;

    const Shot dusk{Camera::looking({0, 0, r + 2}, {-1, 0.3, 0.3}, {0, 0, 1}, 50, 1), unit(DVec3(-1, 0, 0.02))};
    const Image from_ground = picture_of(world, {dusk, 64, 64});
    int redness = 0;
    for (std::size_t row = 44; row < 54; ++row)
      redness = std::max(redness, from_ground.at(32, row, 0) - from_ground.at(32, row, 2));
    EXPECT_GT(redness, 40) << radius;
    EXPECT_GT(color_near(from_ground, 32, 2).z, color_near(from_ground, 32, 2).x) << radius;
  }
}

TEST(Renderer, ALowCoastShowsFromOrbitAtAnyRadius) {
  for (const std::string quality : {"high", "mobile"}) {
    // The northern half is 2 m above the sea, and the southern 2 m under it.
    const World world = world_of(
        (planet + "radius = 6371000\nsea_level = 0\nmaterials = [{name = 'snow', tint = '#c00000'}]\n"
                  "height = [{type = 'latitude', signed = true, amplitude = 1000}, {type = 'clamp', range = [-2, 2]}]\n"
                  "look = {clouds = 0, quality = '")
            .append(quality) +
        "'}");
    const Image image =
        picture_of(world, {{Camera::looking({0, 0, 3e7}, {0, 0, -1}, {0, 1, 0}, 20, 1), unit(DVec3(1, 0, 1))}, 64, 64});
    for (std::size_t column = 16; column < 48; ++column) {
      ASSERT_GT(image.at(column, 20, 0), image.at(column, 20, 2) + 50) << quality;
      ASSERT_LT(image.at(column, 44, 0), image.at(column, 44, 2) + 10) << quality;
    }
  }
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
