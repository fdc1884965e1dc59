#include <gtest/gtest.h>
#include <knoll/knoll.h>

#include <algorithm>
#include <array>
#include <memory>
#include <vector>

namespace {

using WorldHandle = std::unique_ptr<knoll_world, decltype(&knoll_world_destroy)>;

WorldHandle preset(const char* name) {
  knoll_recipe* recipe = nullptr;
  knoll_world* world = nullptr;
  EXPECT_EQ(knoll_recipe_preset(name, &recipe), KNOLL_OK);
  EXPECT_EQ(knoll_world_create(recipe, nullptr, &world), KNOLL_OK);
  knoll_recipe_destroy(recipe);
  return {world, knoll_world_destroy};
}

/// A cell's value in the chunk that holds it, and that chunk's number of objects.
std::pair<int, int> in_chunk(const knoll_world* world, int column, int row) {
  const std::array point{4.0 * column + 2, 0.0, 4.0 * row + 2};
  knoll_chunk* chunk = nullptr;
  knoll_cells cells{};
  knoll_chunk_info info{};
  EXPECT_EQ(knoll_chunk_create(world, point.data(), 0, -1, &chunk), KNOLL_OK);
  EXPECT_EQ(knoll_chunk_get_info(chunk, &info, sizeof info), KNOLL_OK);
  const bool has_cells = knoll_chunk_cells(chunk, &cells, sizeof cells) == KNOLL_OK;
  const int value = has_cells ? cells.values[(row - cells.row) * cells.width + column - cells.column] : -1;
  knoll_chunk_destroy(chunk);
  return {value, info.object_count};
}

TEST(CCells, AGameReadsAndClearsCellsAndAnotherLoadsItsLog) {
  const WorldHandle world = preset("skirmish");
  knoll_cells_info info{};
  ASSERT_EQ(knoll_world_get_cells_info(world.get(), &info, sizeof info), KNOLL_OK);
  EXPECT_EQ(std::tuple(info.cell_size, info.width, info.rows, info.unit_width), std::tuple(4.0, 200U, 200U, 2U));
  std::vector<std::uint8_t> values(std::size_t{200} * 200);
  std::vector<std::uint8_t> resources = values;
  ASSERT_EQ(knoll_world_read_cells(world.get(), 0, 0, 200, 200, values.data(), resources.data()), KNOLL_OK);
  const auto index = static_cast<int>(std::ranges::find(resources, 2) - resources.begin());
  const int column = index % 200;
  const int row = index / 200;
  const auto [value, objects] = in_chunk(world.get(), column, row);
  EXPECT_EQ(value, KNOLL_CELL_BREAKABLE);

  std::uint32_t resource = 0;
  const char* name = nullptr;
  ASSERT_EQ(knoll_world_clear_cell(world.get(), column, row, &resource), KNOLL_OK);
  ASSERT_EQ(knoll_world_resource_name(world.get(), resource, &name), KNOLL_OK);
  EXPECT_STREQ(name, "stone");
  EXPECT_EQ(knoll_world_clear_cell(world.get(), column, row, nullptr), KNOLL_NONE);

  knoll_array* log = nullptr;
  const void* bytes = nullptr;
  std::size_t size = 0;
  const WorldHandle other = preset("skirmish");
  ASSERT_EQ(knoll_world_save_edits(world.get(), &log), KNOLL_OK);
  ASSERT_EQ(knoll_array_items(log, &bytes, &size), KNOLL_OK);
  EXPECT_EQ(knoll_world_load_edits(other.get(), bytes, size), KNOLL_OK);
  knoll_array_destroy(log);
  EXPECT_EQ(in_chunk(other.get(), column, row), std::pair(int{KNOLL_CELL_OPEN}, objects - 1));
  values[static_cast<std::size_t>(index)] = KNOLL_CELL_OPEN;
  std::vector<std::uint8_t> after(values.size());
  ASSERT_EQ(knoll_world_read_cells(other.get(), 0, 0, 200, 200, after.data(), nullptr), KNOLL_OK);
  EXPECT_EQ(after, values);
}

TEST(CCells, BadArgumentsAreRefused) {
  const WorldHandle world = preset("skirmish");
  const WorldHandle desert = preset("desert");
  std::uint8_t value = 0;
  const char* name = nullptr;
  knoll_cells_info info{};
  knoll_cells cells{};
  EXPECT_EQ(knoll_world_get_cells_info(desert.get(), &info, sizeof info), KNOLL_NONE);
  EXPECT_EQ(in_chunk(desert.get(), 0, 0).first, -1);
  EXPECT_EQ(knoll_world_read_cells(world.get(), -1, 500, 1, 1, &value, nullptr), KNOLL_OK);
  EXPECT_EQ(value, KNOLL_CELL_UNBREAKABLE);
  for (const knoll_status status : {
           knoll_world_get_cells_info(nullptr, &info, sizeof info),
           knoll_world_get_cells_info(world.get(), nullptr, sizeof info),
           knoll_world_resource_name(world.get(), 0, &name),
           knoll_world_resource_name(world.get(), 3, &name),
           knoll_world_resource_name(world.get(), 1, nullptr),
           knoll_world_read_cells(world.get(), 0, 0, 1, 1, nullptr, nullptr),
           knoll_world_read_cells(world.get(), INT64_MAX, 0, 9, 1, &value, nullptr),
           knoll_world_read_cells(world.get(), 0, 0, UINT32_MAX, UINT32_MAX, &value, nullptr),
           knoll_world_read_cells(desert.get(), 0, 0, 1, 1, &value, nullptr),
           knoll_world_clear_cell(world.get(), 0, 0, nullptr),
           knoll_world_clear_cell(world.get(), -1, 0, nullptr),
           knoll_world_clear_cell(world.get(), INT64_MIN, INT64_MAX, nullptr),
           knoll_world_clear_cell(desert.get(), 0, 0, nullptr),
           knoll_chunk_cells(nullptr, &cells, sizeof cells),
       })
    EXPECT_EQ(status, KNOLL_ERROR_ARGUMENT);
}

}  // namespace
