// What holds for any valid recipe. KNOLL_RECIPES=FIRST,COUNT tries other and more recipes of each kind.

#include <algorithm>
#include <cstdlib>

#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "support/meshes.hpp"
#include "support/rasters.hpp"
#include "support/volumes.hpp"
#include "world/query/cells.hpp"
#include "world/random_recipe.hpp"

namespace knoll::test {
namespace {

std::vector<Random> seeds() {
  const char* const given = std::getenv("KNOLL_RECIPES");
  const std::string_view wanted = given != nullptr ? given : "0,24";
  const std::size_t comma = std::min(wanted.find(','), wanted.size() - 1);
  const std::size_t first = parse_position(wanted.substr(0, comma)).value_or(0);
  std::vector<Random> all(parse_position(wanted.substr(comma + 1)).value_or(1));
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = Random{first + i};
  return all;
}

void expect_to_read_back(const RandomRecipe& made) {
  Diagnostics faults;
  Settings settings = must(Recipe::parse(made.recipe.text(), "r.toml")).read(faults);
  // Keys are drawn one by one, so some lack those that they work with.
  std::erase_if(faults,
                [](const Diagnostic& fault) { return fault.message.find("does nothing") != std::string::npos; });
  EXPECT_EQ(all_text(faults), "");
  std::size_t found = 0;
  for_each_param(describe(settings), {}, [&](const Param& param, const Path& path) {
    const auto written = std::ranges::find(made.values, path, [](const auto& value) { return value.first; });
    if (written == made.values.end()) return;
    EXPECT_EQ(literal_of(param), written->second) << path.text();
    ++found;
  });
  EXPECT_EQ(found, made.values.size());
}

bool is_finite(const DVec3& vector) { return std::isfinite(vector.x + vector.y + vector.z); }

void expect_finite(const Chunk& chunk) {
  for (const Mesh* mesh : {&chunk.ground, &chunk.sea, &chunk.water, &chunk.roads.mesh}) {
    EXPECT_TRUE(
        std::ranges::all_of(mesh->positions, [&](const Vec3& at) { return is_finite(chunk.origin + DVec3(at)); }));
    EXPECT_TRUE(std::ranges::all_of(mesh->normals, [](const Vec3& way) { return std::fabs(length(way) - 1) < 1e-3F; }));
  }
  EXPECT_TRUE(std::ranges::all_of(chunk.objects, [](const Object& object) {
    const auto [x, y, z, w] = object.rotation;
    return is_finite(object.position) && std::fabs(x * x + y * y + z * z + w * w - 1) < 1e-3F && object.scale > 0;
  }));
}

/// Each vertex of the side that a chunk shares with the next on its face has the same height, normal and weights there.
void expect_border_to_agree(const World& world, const Chunk& chunk, Side side) {
  const ChunkKey next = world.domain().neighbour(chunk.key, side);
  if (next != world.domain().Domain::neighbour(chunk.key, side) || !world.domain().has(next)) return;
  const Chunk other = chunk_of(world, next);
  const std::size_t width = chunk.heights.width;
  const auto vertex_of = [](const Chunk& owner, std::size_t index) {
    const auto weights = std::span(owner.paint.weights).subspan(index * owner.paint.stride, owner.paint.stride);
    const Vec3& normal = owner.ground.normals[index];
    return std::tuple(owner.heights.values[index], normal.x, normal.y, normal.z,
                      std::vector(weights.begin(), weights.end()));
  };
  for (std::size_t i = 0; i < width; ++i) {
    const std::size_t theirs = side == Side::east ? i * width : i;
    const std::size_t own = theirs + (width - 1) * (side == Side::east ? 1 : width);
    ASSERT_EQ(vertex_of(chunk, own), vertex_of(other, theirs)) << "at vertex " << i << " of level " << next.level;
  }
}

/// The cells of four chunks are those of the map, read as one piece.
void expect_cells_to_agree(const World& world) {
  for (const ChunkKey& key : world.domain().children({.level = 1})) {
    if (!world.domain().has(key)) continue;
    const Chunk chunk = chunk_of(world, key);
    const cells::Box box = cells_under(world, world.domain().cells_of(key));
    if (chunk.grids.empty() || !check_cells(world, box.grown(3))) continue;
    const cells::Layers wider = cells_in(world, box.grown(3));
    cells::box_of(chunk.grids[0].cells).for_each([&](cells::Coord cell) {
      ASSERT_EQ(cells::at(chunk.grids[0].cells, cell), cells::at(wider.cells, cell + cells::Coord{3, 3}));
    });
  }
}

/// Positions are floats from their chunk's origin, so the largest of those says how near a shared vertex can be.
void expect_closed_planet(const World& world) {
  std::vector<DVec3> corners;
  double furthest = 0;
  for (const ChunkKey& key : all_chunks(world, 0)) {
    const Chunk chunk = chunk_of(world, key);
    add_corners(chunk, 0, corners);
    for (const Vec3& at : chunk.ground.positions) furthest = std::max(furthest, length(DVec3(at)));
  }
  const double tolerance = 3e-7 * furthest;
  // Under spikes that are a million cells tall, neighbouring vertices in the hollows would be welded too.
  if (tolerance < 0.01 * world.domain().spacing(0)) {
    EXPECT_EQ(unmatched_edges(corners, tolerance), 0U);
  }
}

class Properties : public testing::TestWithParam<Kind> {};

TEST_P(Properties, EditsReadBackAndTheGroundIsFiniteSeamlessAndClosed) {
  std::size_t written = 0;
  std::size_t kept = 0;
  for (const Random seed : seeds()) {
    RandomRecipe made = random_recipe(GetParam(), seed.with(name_of(GetParam())));
    SCOPED_TRACE(testing::Message() << "recipe " << seed.bits);
    expect_to_read_back(made);
    written += made.recipe.text().size();
    const Result<World> world = compile_mended(made.recipe, made_up_files());
    kept += made.recipe.text().size();
    SCOPED_TRACE(made.recipe.text());
    ASSERT_TRUE(world) << all_text(world.error());
    const Domain& domain = world->domain();
    for (const ChunkKey& key : {domain.key_at(domain.home(), 0), domain.sample_chunks().back()}) {
      const Chunk chunk = chunk_of(*world, key);
      expect_finite(chunk);
      if (!world->abilities().has_maps) continue;
      for (const Side side : {Side::east, Side::south}) expect_border_to_agree(*world, chunk, side);
    }
    if (cell_map_of(*world) != nullptr) expect_cells_to_agree(*world);
    if (domain.curvature() > 0) expect_closed_planet(*world);
    if (!world->abilities().has_maps) {
      EXPECT_EQ(unmatched_edges(corners_of(all_cubes(*world)), 1e-3 * domain.spacing(0)), 0U);
    }
  }
  EXPECT_GT(kept, written * 2 / 3) << "most of what is written should be valid";
}

INSTANTIATE_TEST_SUITE_P(Kinds, Properties,
                         testing::Values(Kind::endless, Kind::planet, Kind::region, Kind::volume, Kind::tiles),
                         [](const auto& about) { return name_of(about.param); });

}  // namespace
}  // namespace knoll::test
