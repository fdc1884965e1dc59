#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "cells/walk.hpp"
#include "io/codecs/png.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/query/cells.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

/// The palette indices of a PNG, as GDAL reads them.
Grid<std::uint8_t> indices_of(const Folder& folder, const std::string& file, std::size_t width) {
  Grid<std::uint8_t> grid(width, 0);
  std::istringstream points(folder.run("gdal_translate -q -of XYZ " + file + " /vsistdout/").out);
  for (double x = 0, y = 0, value = 0; points >> x >> y >> value;)
    grid.values.push_back(static_cast<std::uint8_t>(value));
  grid.rows = grid.values.size() / width;
  return grid;
}

Image image_of(const fs::path& file) { return must(decode_png<std::uint8_t>(contents(file))); }

TEST(TileBake, TiledDrawsEachCellWithItsOwnTile) {
  const Folder folder;
  ASSERT_EQ(folder.knoll("bake glades -o out --only cells --area -100,-40,220,160").code, 0);
  const cells::Layers expected = cells_in(world_of(*preset_text("glades")), {{-25, -10}, {55, 40}});
  EXPECT_EQ(indices_of(folder, "out/cells.png", 80).values, expected.cells.values);
  EXPECT_EQ(indices_of(folder, "out/resources.png", 80).values, expected.resources.values);
  ASSERT_EQ(std::ranges::max(expected.resources.values), 2);
  const auto manifest = nlohmann::json::parse(contents(folder / "out/world.json"))["cells"];
  EXPECT_EQ(std::tuple(manifest["cell_size"], manifest["column"], manifest["rows"]), std::tuple(4, -25, 50));

  const std::string draw = "QT_QPA_PLATFORM=offscreen tmxrasterizer --no-smoothing ";
  const Outcome outcome = folder.run(draw + "--hide-layer objects out/tiles.tmx map.png");
  ASSERT_EQ(outcome.code, 0) << outcome.err;
  const Image drawn = image_of(folder / "map.png");
  const Image tileset = image_of(folder / "out/tileset.png");
  ASSERT_EQ(std::pair(drawn.width, drawn.rows), (std::pair<std::size_t, std::size_t>(1280, 800)));
  for (std::size_t y = 0; y < drawn.rows; ++y) {
    for (std::size_t x = 0; x < drawn.width; ++x) {
      const std::size_t resource = expected.resources.at(x / 16, y / 16);
      const bool is_gem = resource > 0 && tileset.at(16 * (resource + 2) + x % 16, y % 16, 3) > 0;
      const std::size_t tile = is_gem ? resource + 2 : expected.cells.at(x / 16, y / 16);
      ASSERT_EQ(color_at(drawn, x, y, Encoding::linear),
                color_at(tileset, 16 * tile + x % 16, y % 16, Encoding::linear));
    }
  }

  // The object layer adds a marker at the start, and nothing else.
  ASSERT_EQ(folder.run(draw + "out/tiles.tmx marked.png").code, 0);
  const Image marked = image_of(folder / "marked.png");
  const DVec2 start = 16.0 * (middle_of(cell_map_of(world_of(*preset_text("glades")))->starts()[0]) + DVec2(25, 10));
  std::size_t changed = 0;
  for (std::size_t i = 0; i < drawn.width * drawn.rows; ++i) {
    const std::size_t x = i % drawn.width;
    const std::size_t y = i / drawn.width;
    if (color_at(drawn, x, y, Encoding::linear) == color_at(marked, x, y, Encoding::linear)) continue;
    ASSERT_LT(length(DVec2(x, y) - start), 48);
    ++changed;
  }
  EXPECT_GT(changed, 20U);
}

TEST(TileBake, TheFilesOfSkirmishShowFourStartsThatReachEachOtherAlike) {
  const Folder folder;
  ASSERT_EQ(folder.knoll("bake skirmish -o out --only cells,objects --resolution 65").code, 0);
  const Grid<std::uint8_t> map = indices_of(folder, "out/cells.png", 200);
  ASSERT_EQ(map.rows, 200U);
  std::vector<cells::Coord> starts;
  const auto file = nlohmann::json::parse(contents(folder / "out/objects.json"));
  for (const auto& object : file["objects"]) {
    const std::array<double, 3> position = object["position"];
    if (object["rule"] == "start") starts.push_back(cells::cell_at(DVec2(position[0], position[2]) / 4.0));
  }
  ASSERT_EQ(starts.size(), 4U);
  std::set<std::multiset<int>> views;
  for (const cells::Coord start : starts) {
    const Grid<int> steps = walk(map, start.x, start.y, 2, 0);
    std::multiset<int> view;
    for (const cells::Coord other : starts) view.insert(cells::at(steps, other));
    EXPECT_EQ(*view.begin(), 0);
    views.insert(view);
  }
  EXPECT_EQ(views.size(), 1U);
}

TEST(TileBake, AnAreaWithTooFewOrTooManyCellsIsRefused) {
  const Folder folder;
  EXPECT_THAT(folder.knoll("bake glades -o out --only cells --area 0,0,1,1").err, HasSubstr("no cell"));
  EXPECT_THAT(folder.knoll("bake glades -o out --only cells --area 0,0,1e6,1e6 --resolution 9").err,
              HasSubstr("over the limit of 16384"));
  EXPECT_EQ(folder.names(), Names());
}

TEST(TileStages, TheStripHasSixDifferentPicturesWithLabels) {
  const Folder folder;
  ASSERT_EQ(
      folder.knoll("render glades --stages --size 96x96 -o s.png --set 'tiles.marks=[{grid=\"##\",position=[64,64]}]'")
          .code,
      0);
  const Image strip = image_of(folder / "s.png");
  ASSERT_EQ(strip.width, 6U * 104 + 8);
  std::set<std::vector<std::uint8_t>> parts;
  for (std::size_t i = 0; i < 12; ++i) {
    std::vector<std::uint8_t> part;
    for (std::size_t row = i < 6 ? 8 : 104; row < (i < 6 ? 104 : strip.rows); ++row)
      part.insert(part.end(), &strip.at(8 + i % 6 * 104, row), &strip.at(104 + i % 6 * 104, row));
    parts.insert(part);
  }
  EXPECT_EQ(parts.size(), 12U);
  EXPECT_THAT(folder.knoll("render desert --stages -o s.png").err, HasSubstr("has no cells"));
}

}  // namespace
}  // namespace knoll::test
