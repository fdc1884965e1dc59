#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <knoll/knoll.hpp>
#include <numbers>

#include "support/system.hpp"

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

// As in docs/embedding.md.
bool save(const World& world, const std::string& path) {
  const std::string bytes = world.save_edits();
  const std::string draft = path + ".new";
  std::FILE* const file = std::fopen(draft.c_str(), "wb");
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() && std::fflush(file) == 0 &&
                          fsync(fileno(file)) == 0;
  return std::fclose(file) == 0 && is_written && std::rename(draft.c_str(), path.c_str()) == 0;
}

/// The process is killed as soon as it has written that many bytes of a file.
void save_and_die(const World& world, const std::string& path, std::size_t bytes) {
  const rlimit limit{bytes, bytes};
  if (std::signal(SIGXFSZ, [](int) { std::_Exit(std::raise(SIGKILL)); }) != SIG_ERR &&
      setrlimit(RLIMIT_FSIZE, &limit) == 0)
    save(world, path);
}

TEST(CDigging, AKilledSaveLeavesTheLastOneWhole) {
  const Folder folder;
  const std::string path = (folder / "edits").string();
  const auto top_of = [](const World& world) {
    return world.cast_ray({0, 60, 0}, {0, -1, 0}, 100).value_or(knoll_ground{}).position[1];
  };
  const auto loaded = [&] {
    World world(Recipe::load(ball));
    world.load_edits(contents(path));
    return top_of(world);
  };
  World world(Recipe::load(ball));
  world.brush(sphere(Point{0, 40, 0}.data(), 10));
  ASSERT_TRUE(save(world, path));
  world.brush(sphere(Point{0, 30, 0}.data(), 5));

  const std::size_t size = world.save_edits().size();
  for (const std::size_t written : {std::size_t{1}, contents(path).size(), size - 1}) {
    EXPECT_EXIT(save_and_die(world, path, written), testing::KilledBySignal(SIGKILL), "");
    EXPECT_NEAR(loaded(), 30, 0.1);
    const std::string torn = contents(path + ".new");
    EXPECT_EQ(torn.size(), written);
    EXPECT_LT(knoll_world_load_edits(world, torn.data(), torn.size()), 0);
    EXPECT_NEAR(top_of(world), 25, 0.1) << "a refused log changes nothing";
  }
  ASSERT_TRUE(save(world, path));
  EXPECT_NEAR(loaded(), 25, 0.1);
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
  EXPECT_THAT(refusal(desert, [](knoll_brush& brush) { brush.radius = 900; }), HasSubstr("over the limit"));
  EXPECT_EQ(knoll_world_brush(world, nullptr, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_brush(nullptr, nullptr, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_report_get_info(nullptr, nullptr, 0), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_remove_object(world, nullptr), KNOLL_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace knoll::test
