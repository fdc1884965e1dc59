// What the shared library gives a game to draw with.

#include <gmock/gmock.h>

#include <cmath>
#include <knoll/knoll.hpp>
#include <map>

namespace knoll::test {
namespace {

/// A valley that falls toward the sea in the east, with rivers.
World valley(const std::string& more = "") {
  return World(Recipe::load(
      "format = 2\nkind = 'region'\nsize = [1024, 1024]\nspacing = 4\nsea_level = 0\n" + more +
      "materials = [{name = 'sand'}]\nrivers.catchment = 0.02\n"
      "height = [{type = 'gradient', from = [1024, 0], to = [0, 0], amplitude = 80}, {type = 'constant', value = -15},"
      "{type = 'noise', scale = 300, amplitude = 12}]"));
}

/// Calls `visit` with the place and the number of each vertex of one mesh, in all the finest chunks.
template <class Visit>
void for_each_vertex(const World& world, std::uint32_t which, const Visit& visit) {
  const double side = 64 * world.info().spacing;
  for (int i = 0; i < 16; ++i) {
    const Chunk chunk = *world.chunk({(i % 4 + 0.5) * side, 0, (std::floor(i / 4.0) + 0.5) * side});
    const knoll_mesh mesh = chunk.mesh(which);
    const knoll_chunk_info info = chunk.info();
    for (std::size_t k = 0; k < mesh.vertex_count; ++k) {
      const float* const own = mesh.positions + 3 * k;
      visit(Point{info.origin[0] + own[0], info.origin[1] + own[1], info.origin[2] + own[2]}, mesh, k);
    }
  }
}

TEST(WaterMeshes, HaveTheDepthDownToTheGround) {
  const World world = valley("world_scale = 0.5\n");
  for (const std::uint32_t which : {KNOLL_MESH_SEA, KNOLL_MESH_WATER}) {
    int wet = 0;
    for_each_vertex(world, which, [&](const Point& place, const knoll_mesh& mesh, std::size_t k) {
      ASSERT_NEAR(mesh.depths[k], place[1] - world.ground(place).position[1], 1e-3);
      wet += mesh.depths[k] > 0 ? 1 : 0;
    });
    EXPECT_GT(wet, 100);
  }
}

TEST(WaterMeshes, FlowDownTheirRiversAndAgreeWhereChunksMeet) {
  const World world = valley("world_scale = 0.5\n");
  const std::vector<knoll_water_point> line = world.waters();
  std::map<std::pair<double, double>, std::array<float, 2>> flows;
  int shared = 0;
  for_each_vertex(world, KNOLL_MESH_WATER, [&](const Point& place, const knoll_mesh& mesh, std::size_t k) {
    const std::array flow{mesh.flows[3 * k], mesh.flows[3 * k + 2]};
    EXPECT_LE(std::hypot(flow[0], flow[1]), 0.5 * 4 + 1e-6);
    const auto [first, is_new] = flows.try_emplace({place[0] / 2, place[2] / 2}, flow);
    shared += is_new ? 0 : 1;
    EXPECT_THAT(flow, testing::Pointwise(testing::FloatNear(1e-5F), first->second));
  });
  EXPECT_GT(shared, 10);
  int along = 0;
  int all = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const auto found = flows.find({std::round(line[i].position[0] / 2), std::round(line[i].position[2] / 2)});
    if (line[i].is_lake != 0 || line[i].body != line[i - 1].body || found == flows.end()) continue;
    const double east = line[i].position[0] - line[i - 1].position[0];
    const double south = line[i].position[2] - line[i - 1].position[2];
    along += (found->second[0] * east + found->second[1] * south) / std::hypot(east, south) > 0.15 ? 1 : 0;
    ++all;
  }
  EXPECT_GT(all, 100);
  EXPECT_GT(along, 0.97 * all);
}

TEST(Look, ItsImagesHoldEachMaterialAsALayerAndKeepToTheirLimit) {
  const World world(Recipe::preset("desert"));
  const LookImage colors = Look(world).image(KNOLL_IMAGE_COLORS);
  const LookImage bumps = Look(world).image(KNOLL_IMAGE_BUMPS);
  ASSERT_EQ(colors.layers, world.info().material_count);
  const knoll_material last = world.material(colors.layers - 1);
  ASSERT_EQ(last.color.width, colors.side);
  const std::size_t pixels = std::size_t{colors.side} * colors.side;
  for (std::size_t i = 0; i < pixels; i += 97) {
    const std::size_t at = 4 * ((colors.layers - 1) * pixels + i);
    ASSERT_EQ(colors.bytes[at + 1], last.color.pixels[i * last.color.channels + 1]);
    ASSERT_EQ(colors.bytes[at + 3], last.occlusion.pixels[i * last.occlusion.channels]);
    ASSERT_EQ(bumps.bytes[at], last.normal.pixels[i * last.normal.channels]);
    ASSERT_EQ(bumps.bytes[at + 2],
              last.roughness.pixels != nullptr ? last.roughness.pixels[i * last.roughness.channels] : 255);
  }
  EXPECT_EQ(Look(world, 100).image(KNOLL_IMAGE_BUMPS).bytes.size(), 4U * 64 * 64 * colors.layers);
  EXPECT_EQ(Look(world).image(KNOLL_IMAGE_NOISE).bytes.size(), 8U * 32 * 32 * 32);
  EXPECT_THROW(Look(world, 3), Error);
  EXPECT_THROW((void)Look(world).image(3), Error);
}

TEST(Look, TheSunIsTheRecipesOrTheGamesOwn) {
  const Look look(
      World(Recipe::load("format = 2\nkind = 'planet'\nradius = 1000\nheight = [{type = 'constant'}]\n"
                         "look = {sun_elevation = 30, sun_azimuth = 0}")));
  knoll_view from = view();
  from.eye[0] = 1002;
  const knoll_look_values day = look.values(from);
  EXPECT_THAT(day.up, testing::Pointwise(testing::DoubleNear(1e-9), {1.0, 0.0, 0.0}));
  EXPECT_THAT(day.sun, testing::Pointwise(testing::DoubleNear(1e-9), {0.5, std::sqrt(0.75), 0.0}));
  EXPECT_GT(day.sunlight[2], 1);
  from.sun[0] = -7;
  const knoll_look_values night = look.values(from);
  EXPECT_THAT(night.sun, testing::ElementsAre(-1, 0, 0));
  EXPECT_EQ(night.sunlight[0], 0);
  EXPECT_LT(night.skylight[2], 0.1 * day.skylight[2]);
}

TEST(Look, RefusesAViewThatCannotBeAndGivesFiniteValuesForAnyOther) {
  for (const char* preset : {"desert", "moon", "asteroid"}) {
    const Look look(World(Recipe::preset(preset)), 4);
    for (const double height : {0.0, -1e9, 1e9}) {
      knoll_view from = view();
      from.eye[1] = height;
      from.seconds = 1e12;
      const knoll_look_values values = look.values(from);
      EXPECT_THAT(values.rows, testing::Each(testing::Truly([](float value) { return std::isfinite(value); })))
          << preset << height;
    }
    for (void (*spoil)(knoll_view&) :
         {+[](knoll_view& from) { from.eye[0] = NAN; }, +[](knoll_view& from) { from.rows = 0; },
          +[](knoll_view& from) { from.field_of_view = 180; }, +[](knoll_view& from) { from.seconds = INFINITY; },
          +[](knoll_view& from) { from.sun[1] = NAN; }}) {
      knoll_view from = view();
      spoil(from);
      EXPECT_THROW((void)look.values(from), Error);
    }
  }
}

}  // namespace
}  // namespace knoll::test
