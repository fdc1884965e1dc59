#include "support/pictures.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// White ground 512 m across, with a crater that is 30 m deep in the middle, and has a shelf 0.7 m under its rim.
std::string crater(const std::string& quality) {
  return "format = 1\nkind = 'region'\nsize = [512, 512]\nspacing = 4\nrivers.catchment = 100\n"
         "materials = [{name = 'snow', variation = 0}]\nlook = {clouds = 0, sun_elevation = 50, quality = '" +
         quality +
         "'}\n"
         "height = [{type = 'gradient', shape = 'radial', from = [256, 256], to = [512, 256]}, {type = 'curve', "
         "points = [[0, 20], [0.15, 20], [0.25, 49.3], [0.5, 49.3], [0.55, 50], [0.6, 50], [1, 40]]}]";
}

TEST(Renderer, ALakeLiesInsideItsShoreAndDarkensWithDepth) {
  for (const std::string quality : {"high", "mobile"}) {
    const World world = world_of(crater(quality));
    const Image image = picture_of(world, {choose_shot(world, View::top, 1), 128, 128});
    const Vec3 deep = color_near(image, 64, 64);
    const Vec3 shallow = color_near(image, 64 - 25, 64);
    const Vec3 dry = color_near(image, 6, 6);
    EXPECT_GT(deep.z, deep.x + 0.1) << quality;
    EXPECT_GT(shallow.y, deep.y + 0.1) << quality;
    EXPECT_GT(dry.x, shallow.x + 0.1) << quality;
  }
}

TEST(Renderer, RoadsShowOverTheGroundFromNearAndFar) {
  const auto context = must(HeadlessContext::create());
  for (const std::string quality : {"high", "mobile"}) {
    const World world = world_of(
        (endless + "height = [{type = 'constant'}]\nlook = {air = 0, quality = '").append(quality).append("'}"));
    Chunk chunk = chunk_of(world, {});
    chunk.roads = {
        .mesh = {{{-20, 0.01, -20}, {0, 0.01, 30}, {20, 0.01, -20}}, std::vector(3, Vec3(0, 1, 0)), {0, 1, 2}},
        .colors = std::vector(3, Vec3(0.6, 0, 0))};
    const auto renderer = must(renderer_for(world));
    const auto uploaded = Renderer::upload(chunk, 0);
    const std::array<const GpuChunk*, 1> chunks{uploaded.get()};
    for (const double distance : {20.0, 3000.0}) {
      Shot shot{Camera::looking(chunk.origin + DVec3(0, distance, distance), {0, -1, -1}, {0, 1, 0}, 40, 1)};
      shot.camera.half_height = 10 / distance;
      const Vec3 color = color_near(
          must(renderer->snapshot({shot.camera, surroundings_of(world, shot.camera.eye, shot.sun), chunks, 32, 32})),
          16, 16);
      EXPECT_GT(color.x, color.y + 0.3) << quality << " from " << distance;
    }
  }
}

}  // namespace
}  // namespace knoll::test
