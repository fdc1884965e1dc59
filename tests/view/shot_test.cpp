#include "view/camera/shot.hpp"

#include "support/worlds.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

/// The share of a grid of rays through the picture that first meet dry ground.
double share_of_land(const World& world, const Camera& camera) {
  const double far = std::min(view_distance(world, camera.eye), 6000.0 + 2 * world.domain().altitude(camera.eye));
  const std::optional<DVec2> corner = far_corner(world.domain());
  Scratch scratch;
  int dry = 0;
  for (int i = 0; i < 48; ++i) {
    const DVec2 at((i % 8 - 3.5) / 4 * camera.aspect, (std::floor(i / 8.0) - 2.5) / 3);
    const DVec3 way = camera.forward + (camera.right() * at.x + camera.up * at.y) * camera.half_height;
    std::vector<DVec3> points(200);
    for (std::size_t step = 0; step < points.size(); ++step)
      points[step] = camera.eye + way * std::pow(far, static_cast<double>(step) / 199);
    const std::vector<DVec3> ground = world.heights().drop(points, scratch);
    for (std::size_t step = 0; step < points.size(); ++step) {
      const double altitude = world.domain().altitude(ground[step]);
      if (world.domain().altitude(points[step]) > std::max(altitude, *world.sea_level())) continue;
      const bool is_on_map = !corner || std::min({points[step].x, points[step].z, corner->x - points[step].x,
                                                  corner->y - points[step].z}) > 0;
      dry += is_on_map && altitude > *world.sea_level() ? 1 : 0;
      break;
    }
  }
  return dry / 48.0;
}

TEST(Shots, EveryViewOfAWorldWithASeaShowsLand) {
  for (const auto& [preset, seed] : {std::pair{"island", "417"}, {"archipelago", "2"}, {"earth", "3"}}) {
    Recipe recipe = must(Recipe::parse(*preset_text(preset), ""));
    must(recipe.set({{"seed"}}, seed));
    const World world = must(World::compile(recipe, {}, {.is_draft = true}));
    for (const View view : {View::overview, View::ground, View::top})
      EXPECT_GT(share_of_land(world, choose_shot(world, view, 16.0 / 9).camera), 0.04)
          << preset << static_cast<int>(view);
  }
}

}  // namespace
}  // namespace knoll::test
