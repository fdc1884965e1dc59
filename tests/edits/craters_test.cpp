// Brushes on height fields.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "base/exact.hpp"
#include "scene/waters.hpp"
#include "stream/streamer.hpp"
#include "support/meshes.hpp"
#include "support/system.hpp"
#include "support/volumes.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/site_requests.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;
using Action = Brush::Action;
using Form = Brush::Shape;

const std::string soils = "materials = [{name = 'turf'}, {name = 'ash', mask = 0}, {name = 'ore', mask = 0}]\n";
const std::string plain = "height = [{type = 'constant', value = 10}]\n" + soils;
const std::string downs = "height = [{type = 'noise', scale = 90, octaves = 4, amplitude = 14}]\n" + soils;
const std::string bounded = "format = 2\nkind = 'region'\nsize = [150, 100]\n";

BrushResult stroke(const World& world, const Brush& brush) {
  Scratch scratch;
  return must(with_brush(world, brush, scratch));
}

GroundPoint under(const World& world, const DVec3& point) {
  Scratch scratch;
  return ground_at(world, std::array{point}, scratch)[0];
}

double total(const BrushResult& dug) { return std::accumulate(dug.removed.begin(), dug.removed.end(), 0.0); }

std::map<std::uint64_t, Object> objects_round(const World& world, const DVec3& place, double side) {
  Scratch scratch;
  std::map<std::uint64_t, Object> found;
  for (const Object& object : must(objects_in(world, {place, DVec2(side)}, {}, scratch))) found[object.id] = object;
  return found;
}

bool is_same_chunk(const Chunk& one, const Chunk& other) {
  return same_bits(one.ground.positions, other.ground.positions) &&
         same_bits(one.ground.normals, other.ground.normals) && one.paint.weights == other.paint.weights &&
         same_bits(one.objects, other.objects) && one.roads.mesh.indices == other.roads.mesh.indices;
}

TEST(Craters, ABallLeavesARoundBowlOfItsVolumeOnEveryKindAtAnyScaleAndFarOut) {
  struct Case {
    std::string recipe;
    DVec3 place;
    double scale = 1;
  };
  for (const auto& [recipe, place, scale] :
       std::vector<Case>{{endless, {-0.3, 0, 63.6}},
                         {endless + "world_scale = 0.3\n", {9e9, 0, -7e9}, 0.3},
                         {bounded, {70, 0, 40.2}},
                         {"format = 2\nkind = 'tiles'\nspacing = 1\n", {5, 0, 5}},
                         {planet + "radius = 2600\n", {900, 900, 900}},
                         {planet + "radius = 2600\nworld_scale = 3\n", {-900, 20, 900}, 3}}) {
    SCOPED_TRACE(recipe);
    const World world = world_of(recipe + plain);
    const DVec3 middle = under(world, place).position;
    const double radius = 8 * scale;
    const BrushResult dug = stroke(world, ball(middle, radius));
    EXPECT_NEAR(dug.removed[0] / (2 * pi / 3 * radius * radius * radius), 1, 0.015);
    EXPECT_EQ(dug.removed[1] + dug.added, 0);
    const Compass compass = world.domain().compass(middle);
    Scratch scratch;
    for (int degrees = 0; degrees < 360; degrees += 13) {
      const DVec3 out = compass.east * cos_degrees(degrees) + compass.north * sin_degrees(degrees);
      for (const double share : {0.0, 0.4, 0.7})
        ASSERT_NEAR(length(under(dug.world, middle + out * (share * radius)).position - middle), radius, 0.2 * scale);
      const DVec3 beyond = middle + out * (radius + 3 * scale);
      ASSERT_EQ(under(dug.world, beyond).position, under(world, beyond).position);
      const auto hit = must(cast_ray(dug.world, middle, out - compass.up * 1.5, 99 * scale, scratch));
      ASSERT_NEAR(hit.value().distance, radius, 0.2 * scale);
    }
  }
}

TEST(Craters, BoxesCapsulesAndFillsMoveTheVolumeOfTheirSolids) {
  const World world = world_of(endless + plain);
  const Brush box{.shape = Form::box, .position = {3, 9, 3}, .size = {14, 8, 9}, .rotation = {0, 0.28F, 0, 0.96F}};
  EXPECT_NEAR(total(stroke(world, box)) / (14 * 5 * 9), 1, 0.01);
  EXPECT_NEAR(under(stroke(world, box).world, box.position).altitude, 5, 1e-5);
  const Brush trench{.shape = Form::capsule, .position = {0, 10, 0}, .end = {24, 10, 18}, .radius = 4};
  EXPECT_NEAR(total(stroke(world, trench)) / (pi * 16 * 30 / 2 + 2 * pi / 3 * 64), 1, 0.01);
  const Brush shaft{.shape = Form::capsule, .position = {0, 30, 0}, .end = {0, -10, 0}, .radius = 5};
  EXPECT_NEAR(total(stroke(world, shaft)) / (pi * 25 * 20 + 2 * pi / 3 * 125), 1, 0.02);
  EXPECT_NEAR(total(stroke(world, ball({0, -30, 0}, 6))) / (4 * pi / 3 * 216), 1, 0.01) << "the ground above sinks";
  EXPECT_EQ(stroke(world, ball({0, 17, 0}, 6)).world.history().size(), 0U) << "a dig in the open is no edit";

  const BrushResult heap = stroke(world, ball({0, 10, 0}, 6, Action::fill, 2));
  EXPECT_NEAR(heap.added / (2 * pi / 3 * 216), 1, 0.01);
  EXPECT_NEAR(under(heap.world, DVec3(0)).altitude, 16, 0.05);
  EXPECT_EQ(under(heap.world, DVec3(0)).material, 2U);
  const BrushResult mined = stroke(heap.world, {.shape = Form::box, .position = {0, 17, 0}, .size = {20, 20, 20}});
  EXPECT_NEAR(mined.removed[2] / heap.added, 1, 0.05);
  EXPECT_NEAR(mined.removed[0] / (20 * 20 * 3), 1, 0.03);
  EXPECT_EQ(under(mined.world, DVec3(0)).material, 0U);

  const BrushResult edge = stroke(world_of(bounded + plain), ball({150, 10, 0}, 8));
  EXPECT_NEAR(total(edge) / (pi / 6 * 512), 1, 0.015) << "a quarter of it is on the map";
  EXPECT_NEAR(std::ranges::min(chunk_of(edge.world, {0, 0, 0, 2}).heights.values), 2, 0.05);
}

TEST(Craters, PaintCoversWhatItTouchesAndMovesNothing) {
  const World world = world_of(endless + downs + "scatter = [{min_distance = 3, materials = ['turf']}]");
  const DVec3 middle = under(world, {30, 0, 30}).position;
  const World dug = stroke(world, ball(middle, 6)).world;
  const BrushResult burnt =
      stroke(stroke(dug, ball(middle, 12, Action::paint, 2)).world, ball(middle, 6, Action::paint, 1));
  EXPECT_EQ(under(burnt.world, middle + DVec3(3, 0, 0)).weights[1], 1);
  EXPECT_EQ(under(burnt.world, middle + DVec3(9, 0, 0)).weights[2], 1);
  EXPECT_EQ(under(burnt.world, middle + DVec3(15, 0, 0)).weights[0], 1);
  const Chunk chunk = chunk_of(burnt.world, {});
  EXPECT_EQ(chunk.heights.values, chunk_of(dug, {}).heights.values);
  EXPECT_TRUE(same_bits(chunk.objects, chunk_of(dug, {}).objects));
  for (auto first = chunk.paint.weights.begin(); first != chunk.paint.weights.end(); first += 4)
    ASSERT_EQ(std::accumulate(first, first + 4, 0), 255);
  EXPECT_EQ(stroke(world, ball(middle + DVec3(0, 20, 0), 6, Action::paint, 1)).world.history().size(), 0U);
}

TEST(Craters, FlatteningMakesALevelARampOrAPlane) {
  const World world = world_of(endless + downs);
  const Brush level = ball({20, 3, 20}, 9, Action::flatten);
  const World flat = stroke(world, level).world;
  const World ramp = stroke(world, {Action::flatten, Form::capsule, {0, 0, 0}, {40, 10, 0}, 4}).world;
  const World plane =
      stroke(world, {.action = Action::flatten,
                     .shape = Form::box,
                     .size = {20, 1, 20},
                     .rotation = {0, 0, static_cast<float>(sin_degrees(5)), static_cast<float>(cos_degrees(5))}})
          .world;
  for (const double x : {-8.3, 0.0, 2.5, 8.6}) {
    EXPECT_NEAR(under(flat, {20 + x, 0, 22.4}).altitude, 3, 1e-3);
    EXPECT_NEAR(under(ramp, {20 + 2 * x, 0, 3.7}).altitude, 5 + x / 2, 1e-3);
    EXPECT_NEAR(under(plane, {x, 0, -9.5}).altitude, x * sin_degrees(10) / cos_degrees(10), 1e-3);
  }
  EXPECT_EQ(under(flat, {37, 0, 20}).altitude, under(world, {37, 0, 20}).altitude);

  const World globe = world_of(planet + "radius = 200\n" + downs);
  const DVec3 corner = unit(DVec3(1)) * 204.0;
  EXPECT_NEAR(under(stroke(globe, ball(corner, 12, Action::flatten)).world, corner + DVec3(7, -7, 0)).altitude, 4,
              0.01);
}

TEST(Craters, FlatteningAVolumeCutsAboveThePlaneAndFillsBelowIt) {
  const World world = world_of(volume + "size = [64, 64, 64]\ndensity = [{type = 'ellipsoid', size = [40, 40, 40]}]");
  const BrushResult cut = stroke(world, ball({0, 17, 0}, 14, Action::flatten));
  // A cap that is 3 m high, of a sphere whose radius is 20.
  EXPECT_NEAR(total(cut) / (pi * 9 * (20 - 1)), 1, 0.05);
  EXPECT_GT(cut.added, 100);
  EXPECT_TRUE(cut.loose.empty());
  EXPECT_EQ(manifold_faults(corners_of(all_cubes(cut.world))), "");
  Scratch scratch;
  for (const World& each : {cut.world, must(with_edit_log(world, edit_log_of(cut.world)))}) {
    for (const double x : {0.3, 7.0, 12.2})
      EXPECT_NEAR(must(cast_ray(each, {x, 30, 0.2}, {0, -1, 0}, 50, scratch)).value().distance, 13, 0.02);
  }
}

TEST(Craters, APlanetStaysClosedAtEveryLevelWithCratersOnItsEdgesAndCorners) {
  World world = world_of(planet + "radius = 70\n" + downs);
  int count = 0;
  for (const DVec3& way : {DVec3(1, 1, 1), DVec3(1, 0.03, -1), DVec3(-1, -1, 0.95), DVec3(0, 1, 0), DVec3(1, 0.9, 1)})
    world = stroke(world, ball(under(world, way).position, 9, static_cast<Action>(count++ % 2))).world;
  for (const int level : {0, 1}) {
    std::vector<DVec3> corners;
    for (const ChunkKey& key : all_chunks(world, level)) add_corners(chunk_of(world, key), 0, corners);
    EXPECT_EQ(unmatched_edges(corners, 1e-4), 0U) << level;
  }
  const BrushResult core = stroke(world, ball({0, 0, 5}, 60));
  for (const float altitude : chunk_of(core.world, {0, 4, 0, 1}).heights.values) ASSERT_GE(altitude, -63.001);
}

TEST(Craters, CoarseChunksHaveTheVerticesOfFineOnes) {
  World world = world_of(endless + downs);
  world = stroke(world, ball(under(world, {62, 0, 30}).position, 20)).world;
  world = stroke(world, ball(under(world, {40, 0, 60}).position, 9, Action::fill, 1)).world;
  const Chunk fine = chunk_of(world, {});
  for (const int level : {1, 3}) {
    const Chunk coarse = chunk_of(world, {0, 0, 0, level});
    for (std::size_t row = 0; row << level <= 64; ++row) {
      for (std::size_t column = 0; column << level <= 64; ++column)
        ASSERT_EQ(coarse.heights.at(column, row), fine.heights.at(column << level, row << level));
    }
  }
}

TEST(Craters, UnderminedObjectsAreGoneNoneAppearAndTheRestStandOnTheGround) {
  const std::string rules =
      "scatter = [{min_distance = 1.5, density = 1}, {min_distance = 2, slope = [40, 90]}]\n"
      "sites = [{name = 'hut', count = 40, footprint = [6, 6], max_slope = 30}]\n";
  for (const std::string& kind : {endless, endless + "world_scale = 0.3\n", planet + "radius = 300\n"}) {
    World world = world_of(fmt::format("{}{}{}", kind, downs, rules));
    const double cell = world.domain().spacing(0);
    const DVec3 home = under(world, world.domain().home() + DVec3(40, 40, 40) * cell).position;
    std::map<std::uint64_t, Object> expected = objects_round(world, home, 140 * cell);
    const auto hut = std::ranges::find_if(expected, [&](const auto& entry) {
      return entry.second.rule == 2 && length(entry.second.position - home) < 50 * cell;
    });
    ASSERT_NE(hut, expected.end());
    const Object fallen = hut->second;
    for (int i = 0; i < 16; ++i) {
      const DVec3 offset(Random{}.with(i).between(-30, 30), Random{1}.with(i).between(-30, 30), i * 3 - 24);
      const DVec3 place = i == 0 ? fallen.position : under(world, home + offset * cell).position;
      const BrushResult dug = stroke(world, ball(place, (1.5 + i % 5) * cell, static_cast<Action>(i % 4)));
      for (const Object& object : dug.undermined) {
        ASSERT_EQ(expected.erase(object.id), 1U);
        EXPECT_LT(length(object.position - place), 20 * cell);
      }
      world = dug.world;
    }
    EXPECT_FALSE(expected.contains(fallen.id));
    const std::map<std::uint64_t, Object> left = objects_round(world, home, 140 * cell);
    ASSERT_EQ(left.size(), expected.size());
    for (const auto& [id, object] : left) {
      ASSERT_TRUE(expected.contains(id));
      if (length(object.position - home) > 45 * cell) continue;
      ASSERT_LT(length(under(world, object.position).position - object.position), 1e-4 * cell);
    }
  }
}

TEST(Craters, NoWaterMovesOrHangsWhenARiverBankIsDugAway) {
  const World world = world_of(contents(source_path("tests/recipes/region.toml")));
  const Waters waters = world.waters();
  std::vector<DVec2> places{waters.lakes.at(0).outline.at(0)};
  for (const River& river : waters.rivers) places.push_back(river.points[river.points.size() / 3].place);
  for (const DVec2& place : places) {
    const GroundPoint before = under(world, {place.x, 0, place.y});
    World dug = world;
    for (int i = 0; i < 3; ++i) dug = stroke(dug, ball(before.position - DVec3(0, 10 * i, 0), 60)).world;
    const ChunkKey key = world.domain().key_at(before.position, 0);
    const Chunk whole = chunk_of(world, key);
    const Chunk chunk = chunk_of(dug, key);
    EXPECT_NE(chunk.heights.values, whole.heights.values);
    // Water that spilt into the hole would have its edge on the hole's floor, far below the level that it had there.
    std::vector<DVec3> points;
    points.reserve(chunk.water.positions.size());
    for (const Vec3& at : chunk.water.positions) points.push_back(chunk.origin + DVec3(at));
    ASSERT_GT(points.size(), whole.water.positions.size() * 3 / 4);
    Scratch scratch;
    const Surface natural = world.ground().surface_at(points, scratch);
    for (std::size_t i = 0; i < points.size(); ++i)
      ASSERT_NEAR(points[i].y, natural.positions[i].y + natural.traits.of(Trait::water_depth)[i], 0.02);
  }
}

TEST(Craters, TheSeaFloodsACraterAndAFillMakesLand) {
  const World coast = stroke(world_of(endless + "sea_level = 8\n" + plain), ball({0, 10, 0}, 7)).world;
  EXPECT_NEAR(under(coast, DVec3(0)).water_depth, 5, 0.05);
  EXPECT_FALSE(chunk_of(coast, {}).sea.positions.empty());
  const World isle = stroke(world_of(endless + "sea_level = 13\n" + plain), ball({0, 10, 0}, 7, Action::fill)).world;
  EXPECT_EQ(under(isle, DVec3(0)).water_depth, 0);
}

TEST(Craters, ARequestedSiteIsLevelOnGroundThatBrushesHaveMoved) {
  const std::string posts = "sites = [{name = 'post', count = 0, footprint = [6, 6], max_slope = 40}]\n";
  Scratch scratch;
  World world = stroke(world_of(endless + plain + posts), ball({0, 40, 0}, 20, Action::flatten)).world;
  world = stroke(world, ball({1, 41, 0}, 3)).world;
  const SitesAdded added = must(with_sites(world, {"post", {DVec3(0), {12, 12}}, 1}, scratch));
  ASSERT_EQ(added.sites.size(), 1U);
  const DVec3 site = added.sites[0].position;
  EXPECT_NEAR(site.y, 40, 1);
  for (const World& each : {added.world, must(with_edit_log(world.unedited(), edit_log_of(added.world)))}) {
    for (const double x : {-3, -1, 0, 1, 3}) EXPECT_NEAR(under(each, site + DVec3(x, 0, x / 2)).altitude, site.y, 1e-4);
    EXPECT_EQ(objects_round(each, site, 9).size(), 1U);
  }
  const BrushResult shelled = stroke(added.world, ball(site, 3));
  EXPECT_EQ(shelled.undermined.at(0).id, added.sites[0].id);
  EXPECT_NEAR(under(shelled.world, site).altitude, site.y - 3, 0.25);

  const World flooded =
      stroke(world_of(endless + "sea_level = 8\n" + plain + posts), ball({0, 4, 0}, 30, Action::flatten)).world;
  EXPECT_THAT(all_text(must(with_sites(flooded, {"post", {DVec3(0), {20, 20}}, 1}, scratch)).shortfall),
              HasSubstr("under water"));
}

TEST(Craters, ACraterDentsALaneAndNoRequestedSiteStandsInIt) {
  const World world =
      world_of(endless + plain + "lanes.width = 8\nsites = [{name = 'tank', count = 0, on_lane = true}]");
  Scratch scratch;
  const DVec3 place = must(with_sites(world, {"tank", {{128, 0, 128}, {256, 256}}, 1}, scratch)).sites.at(0).position;
  const World dug = stroke(world, ball(place, 16)).world;
  EXPECT_NEAR(under(dug, place).altitude, place.y - 16, 0.1);
  EXPECT_EQ(dug.ground().surface_at(std::array{place}, scratch).traits.of(Trait::lanes)[0], 0);
  EXPECT_THAT(all_text(must(with_sites(dug, {"tank", {place, {20, 20}}, 1}, scratch)).shortfall),
              HasSubstr("in a crater"));
}

TEST(Craters, TheStreamerRemakesOnlyTouchedChunksAndNoRoadHangsOverACrater) {
  World world = world_of(endless + downs + "scatter = [{}]\ntowns = [{position = [0, 0], radius = 70}]");
  Streamer streamer(world, {.workers = {.threads = 0}});
  std::map<ChunkKey, std::shared_ptr<const Chunk>> shown;
  std::set<ChunkKey> made;
  const auto settle = [&] {
    made.clear();
    for (int frame = 0; frame < 2000 && (frame == 0 || !streamer.is_settled()); ++frame) {
      streamer.update(std::array{Viewer{.position = {0, 10, 0}, .radius = 170}}, 1);
      while (const std::optional<StreamEvent> event = streamer.next()) {
        if (event->kind == StreamEvent::Kind::ready && event->chunk->key.level == 0) made.insert(event->chunk->key);
        if (event->kind == StreamEvent::Kind::hidden) shown.erase(event->chunk->key);
        if (event->kind == StreamEvent::Kind::shown) shown[event->chunk->key] = event->chunk;
      }
    }
  };
  settle();
  streamer.set_world(world = stroke(world, ball(under(world, {96, 0, 80}).position, 4, Action::fill)).world);
  settle();
  EXPECT_THAT(made, testing::ElementsAre(ChunkKey{1, 0, 1, 0}));

  const Chunk paved = chunk_of(world, {});
  const std::vector<Vec3>& road = paved.roads.mesh.positions;
  const DVec3 place = under(world, paved.origin + DVec3(std::ranges::min(road, {}, &Vec3::x))).position;
  streamer.set_world(world = stroke(world, ball(place, 5)).world);
  settle();
  EXPECT_LT(chunk_of(world, {}).roads.mesh.indices.size(), paved.roads.mesh.indices.size());
  for (const auto& [key, chunk] : shown) {
    EXPECT_TRUE(is_same_chunk(*chunk, chunk_of(world, key)));
    for (const std::uint32_t index : chunk->roads.mesh.indices)
      ASSERT_GT(length((chunk->origin + DVec3(chunk->roads.mesh.positions[index]) - place) * DVec3(1, 0, 1)), 4);
  }
}

TEST(Craters, BrushesThatDoNotTouchCommuteAndOutliveASave) {
  for (const std::string& kind : {endless, planet + "radius = 300\n"}) {
    const World world = world_of(kind + downs + "scatter = [{min_distance = 2}]");
    const Compass compass = world.domain().compass(world.domain().home());
    std::vector<Brush> brushes;
    for (int i = 0; i < 4; ++i) {
      const DVec3 place = world.domain().home() + compass.east * (6.0 + 14 * i) - compass.north * 9.0;
      brushes.push_back(ball(under(world, place).position, 3, static_cast<Action>(i), 1));
    }
    World forward = world;
    World backward = world;
    for (std::size_t i = 0; i < 4; ++i) {
      forward = stroke(forward, brushes[i]).world;
      backward = stroke(backward, brushes[3 - i]).world;
    }
    const ChunkKey key = world.domain().key_at(brushes[0].position, 0);
    EXPECT_FALSE(is_same_chunk(chunk_of(forward, key), chunk_of(world, key)));
    EXPECT_TRUE(is_same_chunk(chunk_of(forward, key), chunk_of(backward, key)));
    EXPECT_TRUE(
        is_same_chunk(chunk_of(forward, key), chunk_of(must(with_edit_log(world, edit_log_of(backward))), key)));
  }
  const std::string log = edit_log_of(stroke(world_of(endless + plain), ball({0, 10, 0}, 2)).world);
  EXPECT_THAT(all_text(with_edit_log(world_of(endless + "height = [{type = 'constant', value = 30}]"), log).error()),
              HasSubstr("the ground under its edit"));
}

TEST(Craters, ABrushThatIsTooWideIsRefusedAndOneThatIsTooTallIsCutShort) {
  const World world = world_of(endless + plain);
  Scratch scratch;
  EXPECT_THAT(all_text(with_brush(world, ball(DVec3(0), 129), scratch).error()), HasSubstr("over the limit of 256"));
  EXPECT_THAT(all_text(with_brush(world, ball(DVec3(0), 1e10), scratch).error()), HasSubstr("over the limit"));
  EXPECT_FALSE(with_brush(world_of(planet + "radius = 6e6\n" + plain), ball({1, 0, 0}, 1e-6), scratch));
  const World spike = stroke(world, ball({0, 1e10, 0}, 2, Action::flatten)).world;
  EXPECT_EQ(under(spike, DVec3(0)).altitude, 266);
  EXPECT_TRUE(must(cast_ray(spike, {-6000, 250, 0}, {1, 0, 0}, 7000, scratch)).has_value());
}

}  // namespace
}  // namespace knoll::test
