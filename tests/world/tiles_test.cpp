#include "world/query/cells.hpp"

#include <gmock/gmock.h>

#include "cells/walk.hpp"
#include "support/rasters.hpp"
#include "support/worlds.hpp"
#include "world/edits/edits.hpp"
#include "world/persist/edit_log.hpp"
#include "world/query/queries.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using cells::at;
using cells::Box;
using cells::Coord;
using testing::HasSubstr;

const std::string tiles = "format = 1\nkind = 'tiles'\n";
const std::string hills = "height = [{type = 'noise', scale = 90, amplitude = 9}]\n";

Coord cell_of(const Object& object) { return cells::cell_at(DVec2(object.position.x, object.position.z) / 4.0); }

std::vector<Object> objects_round_origin(const World& world, double side) {
  Scratch scratch;
  return must(objects_in(world, {DVec3(0), DVec2(side)}, {}, scratch));
}

TEST(TilePresets, RepairChangesAtMostTwoCellsInAHundred) {
  for (const std::string name : {"glades", "skirmish"}) {
    for (int seed = 1; seed <= 20; ++seed) {
      Recipe recipe = must(Recipe::parse(std::string(*preset_text(name)), name));
      must(recipe.set({{"seed"}}, std::to_string(seed)));
      const World world = must(World::compile(recipe));
      const Box box = cell_map_of(world)->on_map(Box::square({}, 256));
      const cells::Bytes before = cell_map_of(world)->stages(box).back();
      const cells::Bytes after = cells_in(world, box).cells;
      double changed = 0;
      box.for_each([&](Coord cell) { changed += at(before, cell) != at(after, cell) ? 1 : 0; });
      EXPECT_LE(changed, 0.02 * static_cast<double>(after.values.size())) << name << " " << seed;
    }
  }
}

TEST(TileStages, EachDoesItsOwnWork) {
  const World world = world_of(tiles + "tiles = {fill = {share = 0.6, wall_width = 0}, glade.variety = 0, " +
                               "marks = [{grid = '###', position = [64, 64]}]}");
  const std::array stages = cell_map_of(world)->stages(Box::square({}, 128));
  const auto count = [&](std::size_t stage, int value) { return std::ranges::count(stages[stage].values, value); };
  EXPECT_NEAR(static_cast<double>(count(0, 1)) / (128 * 128), 0.6, 0.015);
  EXPECT_LT(count(1, 1), count(0, 1) - 1000);
  // A base's glade has a radius of 1.3 * 0.2 * 32 cells.
  Box::square({11, 11}, 10).for_each([&](Coord cell) { EXPECT_EQ(at(stages[2], cell), 0); });
  EXPECT_LT(count(2, 1), count(1, 1));
  EXPECT_EQ(count(3, 1), count(2, 1) + 3);
  EXPECT_EQ(count(4, 1), count(5, 1) + count(5, 2));
  Box::square({2, 2}, 124).for_each([&](Coord cell) {
    int filled = 0;
    Box::square({-2, -2}, 5).for_each([&](Coord near) {
      filled += std::abs(near.x * near.y) < 4 ? at(stages[4], cell + near) : 0;
    });
    ASSERT_EQ(at(stages[5], cell) == 2, filled == 21 || (Box{{16, 16}, {19, 17}}).contains(cell));
  });
}

TEST(TileMarks, StrokesGridsAndImagesHaveTheLastWord) {
  Grid<std::uint8_t> pixels(4, 1, 2, 255);
  pixels.values = {255, 255, 128, 255, 0, 255, 0, 0};
  const World world = world_of(tiles + R"(
[tiles]
resources = [{name = "gold"}, {name = "gems", symbol = "$"}]
marks = [{points = [[-200, 50], [200, 50]], radius = 9},
         {points = [[-100, 50]], radius = 3, cells = "unbreakable"},
         {position = [-8, 44], grid = "#+\n?$"},
         {position = [20, 48], image = "m.png"}])",
                               serving({pixels}));
  const cells::Layers layers = cells_in(world, {{-50, 11}, {50, 14}});
  const std::map<Coord, int> expected{{{-26, 12}, 2}, {{-25, 12}, 2}, {{-2, 11}, 2}, {{-1, 11}, 1},
                                      {{-1, 12}, 1},  {{6, 12}, 1},   {{7, 12}, 2}};
  cells::box_of(layers.cells).for_each([&](Coord own) {
    const Coord cell = own + Coord{-50, 11};
    EXPECT_EQ(at(layers.cells, own), expected.contains(cell) ? expected.at(cell) : 0) << cell.x << ", " << cell.y;
    EXPECT_EQ(at(layers.resources, own), (cell == Coord{-1, 12} ? 2 : 0));
  });
}

TEST(TileMarks, AResourceDeepInUnbreakableGrowthGetsAWayToIt) {
  const World world = world_of(tiles + "size = [128, 128]\ntiles = {unit_width = 2, fill.share = 1, paths.spurs = 0, " +
                               "glade.radius = 0.05, marks = [{grid = 'c', position = [20, 24]}]}");
  const Box box = Box::square({}, 32);
  const Coord start = cell_map_of(world)->starts()[0];
  EXPECT_EQ(walk(cell_map_of(world)->stages(box).back(), start.x, start.y, 1, 1).at(5, 6), -1);
  EXPECT_GT(walk(cells_in(world, box).cells, start.x, start.y, 2, 1).at(5, 6), 0);
}

TEST(TileSettings, ThoseThatClashAreNamed) {
  const std::string bounded = "size = [384, 384]\n";
  const std::vector<std::pair<std::string, Names>> cases{
      {"tiles = {tile_size = 8, unit_width = 4}", {"'unit_width' of 4", "'tile_size' of 8", "at least 12"}},
      {"tiles.players = 4", {"'players'", "'size'"}},
      {bounded + "tiles.players = 3", {"3 'players'"}},
      {"size = [384, 256]\ntiles.players = 4", {"'symmetry'", "square 'size'"}},
      {bounded + "tiles = {players = 2, start = [1, 1]}", {"'symmetry'", "'start'"}},
      {bounded + "tiles.start = [3, 0]", {"outside the map's 'size'"}},
      {"tiles.start = [0, -1e9]", {"beyond the limit"}},
      {bounded + "tiles.layout = 'g-g-g-g'", {"'layout' has 4 by 1", "'size'"}},
      {"tiles.layout = 'g-g g'", {"'layout'", "tile [2, 0]"}},
      {"tiles.layout = 'g-x'", {"'x' in line 1, column 3"}},
      {bounded + R"(tiles = {players = 2, symmetry = "mirrored", layout = "?-? ?\n|   |\n?-?-?"})", {"'symmetry'"}},
      {bounded + "tiles = {players = 2, pins = [{tile = [0, 1], type = 'glade'}, {tile = [2, 1], type = 'grove'}]}",
       {"'pins'", "'symmetry'"}},
      {"tiles.pins = [{tile = [0, 1], type = 'glad'}]", {"'glade'"}},
      {"tiles.types = [{name = 'a', weight = 0}]", {"'weight'"}},
      {"tiles.types = [{name = 'a', grid = '.x'}]", {"'x' in line 1, column 2"}},
      {"tiles.types = [{name = 'a', grid = '#'}]", {"tiles.types.0.grid", "'unit_width'", "exit"}},
      {bounded + "tiles.marks = [{points = [[190, 0], [190, 384]], cells = 'breakable'}]", {"tiles.marks.0", "exit"}},
      {R"(tiles.marks = [{grid = "###\n#c#\n###"}])", {"tiles.marks.0", "a resource"}},
      {"tiles.marks = [{}]", {"'points', 'grid' and 'image'"}},
      {"tiles.marks = [{points = [[0, 0], [1e9, 0]]}]", {"4096 cells"}},
      {"tiles.smooth = {rule = 'B5-8/S4-8', neighborhood = 'cross'}", {"'rule'", "'neighborhood'"}},
      {"tiles.objects = [{on = 'cristal'}]", {"'crystal'"}},
      {"tiles.objects = [{model = 'pnie'}]", {"r.toml:3:", "'pine'"}},
      {"tiles.cell_size = 0.1", {"'cell_size'", "'spacing'"}},
      {"size = [1e9, 1e9]", {"over the limit"}},
      {"lanes.width = 8", {"'lanes'"}},
      {"height = [{type = 'field', field = 'open'}]", {"cannot help to shape"}}};
  for (const auto& [text, words] : cases) {
    const Diagnostics faults = faults_of(tiles + text);
    EXPECT_TRUE(has_errors(faults)) << text;
    for (const std::string& word : words) EXPECT_THAT(all_text(faults), HasSubstr(word)) << text;
  }
  EXPECT_THAT(all_text(faults_of(tiles + "size = [300, 400]")), HasSubstr("taken as [256, 384]"));
  EXPECT_THAT(all_text(faults_of(endless + hills + "tiles.loops = 1")), HasSubstr("has no tiles"));
}

TEST(TileObjects, EachFilledCellHoldsOneOfItsSetOnTheGround) {
  const World world = world_of(tiles + hills + R"(tiles.objects = [
      {name = "a", jitter = 0}, {name = "b", weight = 3, jitter = 1},
      {name = "hard", on = "unbreakable"}, {name = "ore", on = "crystal"}])");
  const Box box = Box::square({-64, -64}, 128);
  const cells::Layers layers = cells_in(world, box);
  cells::Bytes counts = cells::grid_for<std::uint8_t>(box);
  std::map<std::string, double> totals;
  double furthest = 0;
  Scratch scratch;
  for (const Object& object : objects_round_origin(world, 512)) {
    const std::string& rule = world.rules()[object.rule].name;
    const Coord cell = cell_of(object) - box.first;
    const double off = length(DVec2(object.position.x, object.position.z) - 4.0 * middle_of(cell_of(object)));
    if (++totals[rule] < 20) {
      EXPECT_NEAR(object.position.y, ground_at(world, std::array{object.position}, scratch)[0].position.y, 1e-6);
    }
    ASSERT_EQ(at(layers.cells, cell), rule == "start" ? 0 : (rule == "hard" ? 2 : 1));
    ASSERT_EQ(at(layers.resources, cell) > 0, rule == "ore");
    ASSERT_TRUE(rule != "a" || off == 0);
    furthest = std::max(furthest, rule == "b" ? off : 0);
    if (rule != "start") ++at(counts, cell);
  }
  cells::box_of(counts).for_each([&](Coord cell) { ASSERT_EQ(at(counts, cell), at(layers.cells, cell) > 0 ? 1 : 0); });
  EXPECT_NEAR(totals["a"] / (totals["a"] + totals["b"]), 0.25, 0.03);
  EXPECT_GT(totals["ore"], 0);
  EXPECT_EQ(totals["start"], 1);
  EXPECT_GT(furthest, 2.5);
}

TEST(TileObjects, ChunksShareOutCellsAndObjectsWhenTheirSizesDoNotFit) {
  const World world = world_of(tiles + hills + "spacing = 0.7\nworld_scale = 0.5\ntiles.cell_size = 3");
  std::multiset<std::uint64_t> fine;
  std::size_t cell_count = 0;
  for (const ChunkKey& key : world.domain().children({-1, 0, 0, 1})) {
    const Chunk chunk = chunk_of(world, key);
    for (const Object& object : chunk.objects) fine.insert(object.id);
    ASSERT_EQ(chunk.grids.size(), 2U);
    const NamedGrid& grid = chunk.grids[0];
    const Coord first{grid.column, grid.row};
    EXPECT_EQ(grid.cells.values, cells_in(world, {first, first + cells::box_of(grid.cells).end}).cells.values);
    cell_count += grid.cells.values.size();
  }
  std::multiset<std::uint64_t> coarse;
  for (const Object& object : chunk_of(world, {-1, 0, 0, 1}).objects) coarse.insert(object.id);
  EXPECT_GT(fine.size(), 200U);
  EXPECT_EQ(fine, coarse);
  EXPECT_EQ(cell_count, 30U * 30U);  // 128 samples are 29.87 cells.
}

TEST(TileFields, PaintTheGroundByItsCells) {
  const World world = world_of(tiles + "materials = [{}, {mask = 'open'}, {mask = 'unbreakable'}]");
  const cells::Bytes map = cells_in(world, Box::square({}, 48)).cells;
  Scratch scratch;
  std::set<std::uint32_t> seen;
  cells::box_of(map).grown(-1).for_each([&](Coord cell) {
    int alike = 0;
    Box::square(cell, 1).grown(1).for_each([&](Coord near) { alike += at(map, near) == at(map, cell) ? 1 : 0; });
    if (alike < 9) return;
    const DVec2 middle = 4.0 * middle_of(cell);
    const std::uint32_t material = ground_at(world, std::array{DVec3(middle.x, 0, middle.y)}, scratch)[0].material;
    ASSERT_EQ(material, (std::array{1U, 0U, 2U}[at(map, cell)]));
    seen.insert(material);
  });
  EXPECT_GE(seen.size(), 2U);
}

TEST(TileEdits, AClearedCellIsOpenAndBareAndComesBackFromTheLog) {
  const World world = world_of(tiles + hills);
  const std::vector<Object> objects = objects_round_origin(world, 256);
  const auto first_of = [&](const std::string& rule) {
    return *std::ranges::find(objects, rule, [&](const Object& object) { return world.rules()[object.rule].name; });
  };
  const Object crystal = first_of("crystal");
  const Coord cell = cell_of(crystal);
  const World cleared = must(with_clearing(world, {cell.x, cell.y}));
  for (const World& edited : {cleared, must(with_edit_log(world_of(tiles + hills), edit_log_of(cleared)))}) {
    const cells::Layers layers = cells_in(edited, Box::square(cell, 1));
    EXPECT_EQ(layers.cells.values[0] + layers.resources.values[0], 0);
    const std::vector<Object> left = objects_round_origin(edited, 256);
    EXPECT_EQ(left.size() + 1, objects.size());
    EXPECT_EQ(std::ranges::count(left, crystal.id, &Object::id), 0);
  }
  const ChunkKey key = world.domain().key_at(crystal.position, 0);
  EXPECT_TRUE(world.domain().is_touched(key, cleared.changes_from(world).at(0)));
  EXPECT_NE(chunk_of(cleared, key).grids[0].cells.values, chunk_of(world, key).grids[0].cells.values);
  EXPECT_EQ(cells_in(world, Box::square(cell, 1)).cells.values[0], 1);

  const Coord rock = cell_of(first_of("rocks"));
  EXPECT_THAT(all_text(with_clearing(world, {rock.x, rock.y}).error()), HasSubstr("is unbreakable"));
  EXPECT_THAT(all_text(with_clearing(cleared, {cell.x, cell.y}).error()), HasSubstr("is open"));
  EXPECT_THAT(all_text(with_clearing(world, {INT64_MAX, INT64_MIN}).error()), HasSubstr("beyond the limit"));
  EXPECT_THAT(all_text(with_clearing(world_of(endless + hills), {}).error()), HasSubstr("has no cells"));
}

}  // namespace
}  // namespace knoll::test
