#include <gmock/gmock.h>

#include <knoll/knoll.hpp>
#include <numbers>

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string ball = R"(format = 1
kind = "volume"
size = [128, 128, 128]
density = [{type = "ellipsoid", size = [80, 80, 80]}]
materials = [{name = "rock"}, {name = "ore", mask = 0}]
scatter = [{name = "stones", min_distance = 9}]
)";

knoll_brush sphere(const double* centre, double radius) {
  auto brush = filled_by<knoll_brush>(knoll_brush_init);
  std::copy_n(centre, 3, brush.position);
  brush.radius = radius;
  return brush;
}

std::vector<float> positions_at(const World& world, const Point& point) {
  const Chunk chunk = *world.chunk(point);
  const knoll_mesh mesh = chunk.mesh();
  return {mesh.positions, mesh.positions + std::size_t{3} * mesh.vertex_count};
}

TEST(CDigging, ADigReportsWhatItTookAndRaysSeeItAtOnce) {
  World world(Recipe::load(ball));
  const Point top{0, 40, 0};
  const Report report = world.brush(sphere(top.data(), 10));
  // The lens that two spheres share, when the smaller has its centre on the larger.
  const double lens = std::numbers::pi * 1000 * (2.0 / 3 - 10.0 / (4 * 40));
  ASSERT_EQ(report.info().material_count, 2U);
  EXPECT_NEAR(report.info().removed[0], lens, 0.03 * lens);
  EXPECT_EQ(report.info().removed[1], 0);
  EXPECT_EQ(report.info().loose_count, 0U);
  EXPECT_NEAR(world.cast_ray({0, 60, 0}, {0, -1, 0}, 100).value_or(knoll_ground{}).position[1], 30, 0.1);
}

TEST(CDigging, AnotherPlayerGetsTheSameGroundAndObjectsFromTheLog) {
  World world(Recipe::load(ball));
  const knoll_area all{{}, {200, 200}};
  const std::vector<knoll_object> stones = world.objects(all);
  const knoll_object& dug = stones.front();
  const Report report = world.brush(sphere(dug.position, 3));
  ASSERT_EQ(report.info().undermined_count, 1U);
  EXPECT_EQ(report.info().undermined[0].id, dug.id);
  world.remove_object(stones.back());
  EXPECT_EQ(knoll_world_remove_object(world, &stones.back()), KNOLL_ERROR_ARGUMENT);

  World other(Recipe::load("# The same world, with a comment.\n" + ball));
  const Point place = std::to_array(dug.position);
  EXPECT_NE(positions_at(other, place), positions_at(world, place));
  other.load_edits(world.save_edits());
  EXPECT_EQ(positions_at(other, place), positions_at(world, place));
  EXPECT_EQ(other.objects(all).size(), stones.size() - 2);
}

TEST(CDigging, BadBrushesAreRefusedWithTheReason) {
  World world(Recipe::load(ball));
  World desert(Recipe::preset("desert"));
  const Point centre{};
  const auto refusal = [&](World& target, const auto& spoil) {
    knoll_brush brush = sphere(centre.data(), 4);
    spoil(brush);
    EXPECT_EQ(knoll_world_brush(target, &brush, nullptr), KNOLL_ERROR_ARGUMENT);
    return std::string(knoll_message());
  };
  EXPECT_THAT(refusal(world, [](knoll_brush& brush) { brush.action = 9; }), HasSubstr("no action 9"));
  EXPECT_THAT(refusal(world, [](knoll_brush& brush) { brush.shape = 9; }), HasSubstr("no shape 9"));
  EXPECT_THAT(refusal(world, [](knoll_brush& brush) { brush.radius = -1; }), HasSubstr("radius"));
  EXPECT_THAT(refusal(desert, [](knoll_brush&) {}), HasSubstr("volume"));
  EXPECT_EQ(knoll_world_brush(world, nullptr, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_brush(nullptr, nullptr, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_report_get_info(nullptr, nullptr, 0), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_remove_object(world, nullptr), KNOLL_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace knoll::test
