// The guarantees of tile maps.

#include <gtest/gtest.h>

#include <thread>

#include "base/threads.hpp"
#include "cells/cell_map.hpp"
#include "cells/walk.hpp"

namespace knoll::test {
namespace {

using cells::at;
using cells::Box;
using cells::CellMap;
using cells::Coord;

std::unique_ptr<CellMap> map_of(const TileSettings& settings, std::optional<Coord> tiles, int seed) {
  Diagnostics faults;
  const double tile = settings.cell_size * settings.tile_size;
  auto map = std::make_unique<CellMap>(settings, tiles ? std::optional(to_vector(*tiles) * tile) : std::nullopt,
                                       Random{}.with(seed), Loader{}, faults);
  if (!faults.empty()) throw std::runtime_error(to_text(faults[0]));
  return map;
}

/// The first guarantee that the tiles of a box break, if any. Ways may lead `margin` tiles beyond it.
std::string broken_in(const CellMap& map, const Box& tiles, std::int64_t margin = 0) {
  const TileSettings& settings = map.design().settings;
  const std::int64_t side = settings.tile_size;
  const Box box = Box{tiles.first * side, tiles.end * side}.grown(margin * side);
  const cells::Layers layers = map.read(box);
  const Coord first = tiles.first * side - box.first;
  const Coord root = map.starts().empty() || margin > 0 ? map.hub(tiles.first) - box.first : map.starts()[0];
  const Grid<int> walked = walk(layers.cells, root.x, root.y, settings.unit_width, 0);
  const Grid<int> cut = walk(layers.cells, root.x, root.y, settings.unit_width, 1);
  const Grid<int> crept = walk(layers.cells, root.x, root.y, 1, 1);
  std::string broken;
  const auto require = [&](bool holds, const char* what) { broken = holds || !broken.empty() ? broken : what; };
  tiles.for_each([&](Coord tile) {
    const auto plan = map.plan(tile);
    require(plan->type->glade == 0 || at(walked, map.hub(tile) - box.first) >= 0, "a glade is cut off");
    for (std::size_t way = 0; way < 4; ++way) {
      const Coord step = std::array<Coord, 4>{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}}[way];
      if (!plan->exits[way]) continue;
      require(map.plan(tile + step)->exits[(way + 2) % 4] == plan->exits[way], "exits do not line up");
      for (std::int64_t along = *plan->exits[way]; along < *plan->exits[way] + settings.unit_width; ++along) {
        const std::int64_t edge = step.x + step.y > 0 ? side - 1 : 0;
        const Coord cell = tile * side - box.first + (step.x == 0 ? Coord{along, edge} : Coord{edge, along});
        require(at(walked, cell) >= 0 && at(walked, cell + step) >= 0, "an exit is cut off");
      }
    }
  });
  for (const Coord start : margin > 0 ? std::vector<Coord>() : map.starts())
    require(at(walked, start) >= 0, "a start is cut off");
  Box{first, first + tiles.size() * side}.for_each([&](Coord cell) {
    require(at(layers.resources, cell) == 0 || at(layers.cells, cell) == 1, "a resource is not breakable");
    require(at(layers.resources, cell) == 0 || at(cut, cell) >= 0, "a resource is cut off");
    require(at(layers.cells, cell) == 2 || at(crept, cell) >= 0, "a pocket is sealed off");
  });
  return broken;
}

/// Any fill, and often paths too narrow for the unit and a rule that closes them.
TileSettings unkind(int tile_size, int seed) {
  const Random random = Random{}.with("settings").with(seed);
  TileSettings settings{.tile_size = tile_size, .unit_width = 2, .loops = seed % 2 * 0.3};
  settings.fill.share = seed % 21 / 20.0;
  if (seed % 3 == 0) settings.paths = {.width = random.with(0).between(0, 3), .winding = 1, .fray = 0};
  if (seed % 5 == 0) settings.smooth.rule = "B3-8/S2-8";
  if (seed % 11 == 0) settings.harden.steps = 0;
  settings.players = std::array{1, 2, 4}[random.with(1).bits % 3];
  settings.symmetry = static_cast<TileSettings::Symmetry>(random.with(2).bits % 2);
  return settings;
}

class TileSizes : public testing::TestWithParam<int> {};

TEST_P(TileSizes, AWideUnitReachesEveryExitGladeStartAndResourceOnAThousandSeeds) {
  for (int seed = 0; seed < 1000; ++seed) {
    const std::int64_t across = (GetParam() < 64 ? 3 : 2) + seed / 7 % 2;
    const Coord tiles{across, across};
    ASSERT_EQ(broken_in(*map_of(unkind(GetParam(), seed), tiles, seed), {{}, tiles}), "") << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Reach, TileSizes, testing::Values(10, 15, 64));

TEST(Reach, HoldsForOtherUnitsAndOblongMaps) {
  for (int seed = 0; seed < 200; ++seed) {
    TileSettings settings = unkind(17 + seed % 4, seed);
    settings.unit_width = 1 + seed / 4 % 6;
    if (settings.players == 4) settings.symmetry = TileSettings::Symmetry::mirrored;
    const Coord tiles{2 + seed % 3, 2 + seed % 5};
    ASSERT_EQ(broken_in(*map_of(settings, tiles, seed), {{}, tiles}), "") << "seed " << seed;
  }
}

TEST(Reach, HoldsAnywhereInAnEndlessMap) {
  for (int seed = 0; seed < 42; ++seed) {
    TileSettings settings = unkind(12, seed);
    settings.players = 1;
    settings.types = {{.name = "glade"}, {.name = "grove"}};
    const Coord corner = Coord{-1, 3} * (seed % 2 == 0 ? 3 : 500'000'001);
    ASSERT_EQ(broken_in(*map_of(settings, {}, seed), Box::square(corner, 9), 7), "") << "seed " << seed;
  }
}

TEST(Reach, TheCheckItselfSeesACornerAndANarrowGap) {
  Grid<std::uint8_t> map(5, 5, 1, 1);
  for (const std::size_t cell : {0U, 1U, 5U, 6U, 12U, 13U, 17U, 18U}) map.values[cell] = 0;
  EXPECT_EQ(walk(map, 0, 0, 1, 0).at(3, 3), -1);
  map.at(2, 1) = 0;
  EXPECT_EQ(walk(map, 0, 0, 1, 0).at(3, 3), 6);
  EXPECT_EQ(walk(map, 0, 0, 2, 0).at(3, 3), -1);
  EXPECT_EQ(walk(map, 0, 0, 2, 1).at(3, 3), 4);
}

TEST(Players, AllHaveTheSameWalksToResourcesAndToEachOther) {
  for (int seed = 0; seed < 48; ++seed) {
    const TileSettings settings{.tile_size = 20 + seed / 4 % 2,
                                .unit_width = 1 + seed % 3,
                                .players = 2 + seed % 2 * 2,
                                .symmetry = static_cast<TileSettings::Symmetry>(seed / 2 % 2)};
    const Coord tiles = Coord{1, 1} * (3 + seed / 8 % 2);
    const auto map = map_of(settings, tiles, seed);
    const cells::Layers layers = map->read({{}, tiles * settings.tile_size});
    ASSERT_EQ(std::ssize(map->starts()), settings.players);
    std::set<std::multiset<std::pair<int, int>>> views;
    for (const Coord start : map->starts()) {
      const Grid<int> walked = walk(layers.cells, start.x, start.y, settings.unit_width, 0);
      const Grid<int> cut = walk(layers.cells, start.x, start.y, settings.unit_width, 1);
      std::multiset<std::pair<int, int>> view;
      for (const Coord other : map->starts()) view.emplace(0, at(walked, other));
      cells::box_of(cut).for_each([&](Coord cell) {
        if (at(layers.resources, cell) == 0) return;
        view.emplace(1, at(cut, cell));
        for (const Coord step : cells::steps) view.emplace(2, at(walked, cell + step));
      });
      ASSERT_GT(view.count({0, 0}) * (view.size() - map->starts().size()), 0U);
      views.insert(view);
    }
    EXPECT_EQ(views.size(), 1U) << "seed " << seed;
  }
}

TEST(Players, GetAMapThatIsTurnedOrMirroredAsAsked) {
  const auto repeats = [](int players, TileSettings::Symmetry symmetry, const auto& image) {
    const cells::Bytes map =
        map_of({.players = players, .symmetry = symmetry}, Coord{3, 3}, 1)->read({{}, {96, 96}}).cells;
    bool is_same = true;
    cells::box_of(map).for_each([&](Coord cell) { is_same = is_same && at(map, cell) == at(map, image(cell)); });
    return is_same;
  };
  const auto mirror = [](Coord cell) { return Coord{95 - cell.x, cell.y}; };
  const auto half = [](Coord cell) { return Coord{95 - cell.x, 95 - cell.y}; };
  const auto quarter = [](Coord cell) { return Coord{95 - cell.y, cell.x}; };
  using enum TileSettings::Symmetry;
  EXPECT_TRUE(repeats(2, mirrored, mirror) && !repeats(2, mirrored, half));
  EXPECT_TRUE(repeats(2, rotated, half) && !repeats(2, rotated, quarter));
  EXPECT_TRUE(repeats(4, mirrored, mirror) && repeats(4, mirrored, half));
  EXPECT_TRUE(repeats(4, rotated, quarter) && !repeats(4, rotated, mirror));
}

TEST(Maze, IsATreeWithoutLoopsAndOpensTheirShareOfItsWalls) {
  const auto exits_with = [](double loops) {
    const auto map = map_of({.tile_size = 8, .loops = loops}, Coord{30, 30}, 2);
    double count = 0;
    Box::square({}, 30).for_each([&](Coord tile) {
      for (const auto& exit : map->plan(tile)->exits) count += exit ? 0.5 : 0;
    });
    return count;
  };
  EXPECT_EQ(exits_with(0), 899);
  EXPECT_NEAR(exits_with(0.3), 899 + 0.3 * 841, 45);
  EXPECT_EQ(exits_with(1), 2 * 29 * 30);
}

TEST(Maze, NoAxeOpensAWayThatItLacks) {
  // Two rows that are joined only at their eastern ends, with nothing in them but the walls.
  for (int seed = 0; seed < 100; ++seed) {
    TileSettings settings{.tile_size = 16 + seed % 20, .layout = "g-g-g-g\n      |\ng-g-g-g"};
    settings.fill.share = seed % 2 * 0.7;
    const auto map = map_of(settings, Coord{4, 2}, seed);
    const cells::Bytes west = map->read({{}, Coord{2, 2} * settings.tile_size}).cells;
    const Coord from = map->hub({0, 0});
    const Grid<int> cut = walk(west, from.x, from.y, 1, 1);
    ASSERT_GT(at(cut, map->hub({1, 0})), 0) << "seed " << seed;
    ASSERT_EQ(at(cut, map->hub({0, 1})), -1) << "seed " << seed;
    ASSERT_EQ(broken_in(*map, {{}, {4, 2}}), "");
  }
}

TEST(Tiles, AreTheSameInAnyOrderAndOnAnyThread) {
  const Box box{{-70, -45}, {90, 115}};
  const cells::Layers whole = map_of({}, {}, 3)->read(box);
  const auto map = map_of({}, {}, 3);
  cells::Bytes pieced = cells::grid_for<std::uint8_t>(box);
  {
    knoll::Threads threads;
    Box::square({}, 4).for_each([&](Coord piece) {
      threads.start([&, corner = box.end - (piece + Coord{1, 1}) * 40] {
        paste(map->read(Box::square(corner, 40)).cells, corner, pieced, box.first);
      });
    });
  }
  EXPECT_EQ(pieced.values, whole.cells.values);
}

TEST(Tiles, ChangeNoMoreAcrossTheirJoinsThanBesideThem) {
  const cells::Bytes map = map_of({}, {}, 4)->read(Box::square({}, 1024)).cells;
  std::array<double, 32> changes{};
  cells::box_of(map).grown(-1).for_each([&](Coord cell) {
    changes[static_cast<std::size_t>(cell.x % 32)] += at(map, cell) != at(map, cell - Coord{1, 0}) ? 1 : 0;
    changes[static_cast<std::size_t>(cell.y % 32)] += at(map, cell) != at(map, cell - Coord{0, 1}) ? 1 : 0;
  });
  EXPECT_NEAR(changes[0] / (changes[1] + changes[31]), 0.5, 0.05);
}

TEST(Tiles, WaysDoNotKeepToTheirMiddles) {
  const cells::Bytes map = map_of({}, {}, 4)->read(Box::square({}, 1024)).cells;
  std::array<double, 32> open{};
  cells::box_of(map).for_each([&](Coord cell) {
    for (const std::int64_t place : {cell.x, cell.y})
      open[static_cast<std::size_t>(place % 32)] += at(map, cell) == 0 ? 1 : 0;
  });
  // Rows and columns a quarter of a tile from its middle are nearly as open as those through it.
  EXPECT_GT((open[8] + open[23]) / (open[15] + open[16]), 0.75);
}

TEST(Tiles, TypesComeByWeightUnlessPinned) {
  const TileSettings settings{
      .types = {{.name = "glade", .weight = 1}, {.name = "thicket", .weight = 3}, {.name = "grove", .weight = 0}},
      .pins = {{{-4, 0, 7}, "grove"}}};
  const auto map = map_of(settings, {}, 5);
  std::map<std::string, int> counts;
  Box::square({-20, -20}, 40).for_each([&](Coord tile) { ++counts[map->design().type_of(tile).name]; });
  EXPECT_NEAR(counts["glade"], 400, 55);
  EXPECT_EQ(counts["grove"], 1);
  EXPECT_EQ(counts["base"], 1);
  EXPECT_EQ(map->plan({-4, 7})->type->name, "grove");
  EXPECT_EQ(map->plan({0, 0})->type->name, "base");
}

TEST(Templates, KeepTheirCellsAndGetExitsAtTheirDoors) {
  // The gap in its northern side leads only to breakable cells, so the maze must do without it.
  const std::string fort = "##.#####\n#c+....#\n#+......\n#..##..#\n#..##..#\n.......#\n#......#\n#####.##";
  for (int seed = 0; seed < 30; ++seed) {
    const TileSettings settings{.tile_size = 16,
                                .unit_width = 2,
                                .types = {{.name = "glade"}, {.name = "fort", .weight = 0, .grid = fort}},
                                .pins = {{{1, 0, 1}, "fort"}}};
    const auto map = map_of(settings, Coord{3, 3}, seed);
    const cells::Layers layers = map->read(Box::square({16, 16}, 16));
    cells::box_of(layers.cells).for_each([&](Coord cell) {
      const char letter = fort[static_cast<std::size_t>(cell.y / 2 * 9 + cell.x / 2)];
      ASSERT_EQ(at(layers.cells, cell), letter == '.' ? 0 : (letter == '#' ? 2 : 1));
      ASSERT_EQ(at(layers.resources, cell), letter == 'c' ? 1 : 0);
    });
    ASSERT_FALSE(map->plan({1, 1})->exits[0]) << "seed " << seed;
    ASSERT_EQ(broken_in(*map, {{}, {3, 3}}), "") << "seed " << seed;
  }
}

TEST(Marks, ExitsAndGladesKeepToTheLargerSideOfAHedge) {
  for (int seed = 0; seed < 30; ++seed) {
    // It runs through the middle tile from north to south, in its column 12 of 32.
    const TileSettings settings{
        .marks = {{.points = {{178, 130}, {178, 254}}, .radius = 1, .cells = TileMark::Force::breakable}},
        .types = {{.name = "glade"}}};
    const auto map = map_of(settings, Coord{3, 3}, seed);
    ASSERT_GT(map->hub({1, 1}).x, 44) << "seed " << seed;
    ASSERT_FALSE(map->plan({1, 1})->exits[3]) << "seed " << seed;
    ASSERT_EQ(broken_in(*map, {{}, {3, 3}}), "") << "seed " << seed;
  }
}

}  // namespace
}  // namespace knoll::test
