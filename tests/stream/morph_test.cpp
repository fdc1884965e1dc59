// Morphs chunks as the vertex shader of docs/embedding.md does, and compares them with their parents and neighbours.

#include <algorithm>
#include <numeric>
#include <set>

#include "base/exact.hpp"
#include "stream/detail.hpp"
#include "stream/game.hpp"
#include "world/edits/digging.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

const std::string crags = "height = [{type = 'noise', scale = 70, octaves = 5, amplitude = 14}]\n";
const std::string built_crags = endless + "world_scale = 0.3\n" + crags + "lanes.width = 6\nsites = [{count = 9}]\n";
const std::string sea_planet = planet + "radius = 300\nspacing = 1\nsea_level = 40\n" + crags;
const std::string river_region =
    "format = 1\nkind = 'region'\nseed = 4\nsize = [1505, 1310]\nspacing = 5\nlakes.count = 0\n"
    "rivers = {count = 4, catchment = 0.002}\nheight = [{type = 'noise', scale = 260, octaves = 5, amplitude = 30}]\n";

/// A rough ball, with a tunnel through the side at `rock_side` that is too thin for the coarser levels.
World dug_rock() {
  const World world = world_of(
      "format = 1\nkind = 'volume'\nworld_scale = 0.7\nsize = [300, 260, 256]\n"
      "density = [{type = 'ellipsoid', size = [190, 120, 150]}, {type = 'noise', scale = 30, octaves = 3, amplitude = "
      "5}]");
  Scratch scratch;
  return must(with_brush(world,
                         {.shape = Brush::Shape::capsule, .position = {70, 3, 0}, .end = {30, 9, 20}, .radius = 1},
                         scratch))
      .world;
}
constexpr DVec3 rock_side{64, 3, 2};

Chunk morphing_chunk(const World& world, const ChunkKey& key, std::optional<double> max_error = {}) {
  Scratch scratch;
  Chunk chunk = world.generate(key, scratch, max_error);
  world.add_morphs(chunk, scratch);
  if (max_error) chunk.drop_unused_vertices();
  return chunk;
}

/// A mesh in the world, as it is drawn.
struct Drawn {
  std::vector<DVec3> points = {};
  std::vector<DVec3> normals = {};
  std::vector<std::uint32_t> indices = {};
};

/// `amounts` gives the two amounts from a vertex's place, and from what its distance is to be multiplied by.
template <class Amounts>
Drawn drawn(const Mesh& mesh, const Morphs& own, const DVec3& origin, const Amounts& amounts) {
  Drawn out{.indices = mesh.indices};
  for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
    const DVec3 rest = origin + DVec3(mesh.positions[i]);
    const DVec2 by = amounts(rest, (own.skirt_flags.at(i) & coarse_vertex_flag) != 0 ? 0.5 : 1);
    out.points.push_back(rest + DVec3(own.morphs.at(i)) * by.x + DVec3(own.far_morphs.at(i)) * by.y);
    const auto or_own = [&](const std::vector<Vec3>& list) {
      return DVec3((list.empty() ? mesh.normals : list).at(i));
    };
    const DVec3 normal = DVec3(mesh.normals[i]) * (1 - by.x) + or_own(own.morph_normals) * by.x;
    out.normals.push_back(unit(normal * (1 - by.y) + or_own(own.far_morph_normals) * by.y));
  }
  return out;
}

auto fixed_amounts(double first, double second) {
  return [=](const DVec3& /*place*/, double /*factor*/) { return DVec2(first, second); };
}

auto amounts_from(const DVec3& eye, const Range& range) {
  return [=](const DVec3& place, double factor) {
    const double distance = length(place - eye) * factor;
    return DVec2(saturate((distance - range.low) / range.width()),
                 saturate((distance / 2 - range.low) / range.width()));
  };
}

/// The ground without its skirts.
template <class Amounts>
Drawn drawn_ground(const Chunk& chunk, const Amounts& amounts) {
  Drawn out = drawn(chunk.ground, chunk, chunk.origin, amounts);
  out.indices = chunk.triangles();
  return out;
}

/// How far a point is from a mesh, and how far a normal is from the mesh's own there.
DVec2 gap_to(const Drawn& mesh, const DVec3& point, const DVec3& normal, double reach) {
  DVec2 best(reach, 2);
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return mesh.points[mesh.indices[i + k % 3]] - point; };
    const auto is_beside = [&](int axis) {
      const auto [low, high] = std::minmax({corner(0)[axis], corner(1)[axis], corner(2)[axis]});
      return low > reach || high < -reach;
    };
    if (is_beside(0) || is_beside(2) || is_beside(1)) continue;
    const auto offer = [&](const DVec3& shares) {
      DVec3 place(0);
      DVec3 own(0);
      for (std::size_t k = 0; k < 3; ++k) {
        place += corner(k) * shares[static_cast<int>(k)];
        own += mesh.normals[mesh.indices[i + k]] * shares[static_cast<int>(k)];
      }
      if (length(place) < best.x) best = {length(place), length(unit(own) - normal)};
    };
    const DVec3 facing = cross(corner(1) - corner(0), corner(2) - corner(0));
    DVec3 areas(0);
    for (std::size_t k = 0; k < 3; ++k) {
      areas[static_cast<int>(k)] = dot(cross(corner(k + 1), corner(k + 2)), facing);
      const DVec3 edge = corner(k + 1) - corner(k);
      const double along = saturate(-dot(corner(k), edge) / (dot(edge, edge) + 1e-30));
      DVec3 shares(0);
      shares[static_cast<int>(k)] = 1 - along;
      shares[static_cast<int>((k + 1) % 3)] = along;
      offer(shares);
    }
    if (std::min({areas.x, areas.y, areas.z}) > 0) offer(areas / (areas.x + areas.y + areas.z));
  }
  return best;
}

/// The gaps from about 150 of a mesh's vertices to another mesh, in cells, and those of their normals. Both are sorted.
struct Gaps {
  Gaps(const Drawn& mesh, const Drawn& other, double cell) {
    const std::set<std::uint32_t> used(mesh.indices.begin(), mesh.indices.end());
    for (const std::uint32_t vertex : used) {
      if (Random{}.with(vertex).share() * static_cast<double>(used.size()) > 150) continue;
      const DVec2 gap = gap_to(other, mesh.points[vertex], mesh.normals[vertex], 2 * cell);
      places.push_back(gap.x / cell);
      normals.push_back(gap.y);
    }
    std::ranges::sort(places);
    std::ranges::sort(normals);
  }
  static double at(const std::vector<double>& gaps, double share) {
    return gaps.at(static_cast<std::size_t>(share * static_cast<double>(gaps.size() - 1)));
  }

  std::vector<double> places;
  std::vector<double> normals;
};

/// Returns a function that gives the gaps from a chunk to its parent. It takes the chunk's amount and the parent's.
auto gaps_to_parent(const World& world, const ChunkKey& key) {
  return [chunk = morphing_chunk(world, key), parent = morphing_chunk(world, world.domain().parent(key)),
          cell = world.domain().spacing(key.level)](double own, double onward) {
    return Gaps(drawn_ground(chunk, fixed_amounts(own, onward)), drawn_ground(parent, fixed_amounts(onward, 0)), cell);
  };
}

TEST(Morphs, AMorphedHeightChunkLiesOnItsParentWithItsNormals) {
  const std::array<std::pair<std::string, DVec3>, 3> cases{
      {{built_crags, {-3e8, 0, 2e7}}, {sea_planet, {1, 0.99, -0.98}}, {river_region, {1500, 0, 1300}}}};
  for (const auto& [recipe, place] : cases) {
    const World world = world_of(recipe);
    for (int level = 0; level < 3; ++level) {
      const auto gaps = gaps_to_parent(world, world.domain().key_at(place, level));
      EXPECT_GT(gaps(0, 0).places.back(), 0.02) << "there is something to hide";
      const Gaps at_rest = gaps(1, 0);
      EXPECT_LT(at_rest.places.back(), 1e-4) << recipe << level;
      EXPECT_LT(at_rest.normals.back(), 1e-3) << recipe << level;
      const Gaps morphing = gaps(1, 0.6);
      EXPECT_LT(morphing.places.back(), 1e-4) << recipe << level;
      EXPECT_LT(morphing.normals.back(), 0.02) << recipe << level;
    }
  }
}

TEST(Morphs, GroundThatAPadLevelsReturnsToItsParentThatLeavesThePadOut) {
  const World world = world_of(built_crags);
  Scratch scratch;
  const Object site = must(objects_in(world, {{0, 0, 0}, {300, 300}}, 0, scratch)).at(0);
  const Chunk chunk = morphing_chunk(world, world.domain().key_at(site.position, world.rules()[0].levels - 1));
  const Chunk parent = chunk_of(world, world.domain().parent(chunk.key));
  std::size_t moved = 0;
  for (std::size_t i = 0; i < std::size_t{33} * 33; ++i) {
    const std::size_t own = i / 33 * 130 + i % 33 * 2;
    const std::size_t same =
        i / 33 * 65 + i % 33 + static_cast<std::size_t>((chunk.key.z & 1) * 32 * 65 + (chunk.key.x & 1) * 32);
    ASSERT_NEAR(chunk.ground.positions[own].y + chunk.morphs[own].y, parent.ground.positions[same].y, 1e-5);
    moved += chunk.morphs[own].y != 0 ? 1U : 0U;
  }
  EXPECT_GT(moved, 0U);
}

TEST(Morphs, AMorphedCubeLiesOnItsParentButForFeaturesThatTheParentLacks) {
  const World world = dug_rock();
  for (int level = 0; level < 2; ++level) {
    const auto gaps = gaps_to_parent(world, world.domain().key_at(rock_side, level));
    EXPECT_GT(Gaps::at(gaps(0, 0).places, 0.5), 0.02);
    for (const double onward : {0.0, 0.6}) {
      const Gaps found = gaps(1, onward);
      EXPECT_LT(Gaps::at(found.places, 0.9), 1e-4) << level << ", " << onward;
      EXPECT_LT(Gaps::at(found.normals, 0.7), 0.02) << level << ", " << onward;
    }
  }
}

TEST(Morphs, ASimplifiedChunkHasOnlyTheVerticesThatItUsesAndMorphsToWithinItsParentsError) {
  const World world = world_of(endless + hills + "materials = [{name = 'sand'}, {name = 'rock', min_altitude = 0}]");
  const Chunk full = morphing_chunk(world, {3, 0, -2, 0});
  const Chunk chunk = morphing_chunk(world, full.key, 0.05);
  std::set<std::uint32_t> used(chunk.skirts.begin(), chunk.skirts.end());
  for (const std::uint32_t index : chunk.triangles()) used.insert(index);
  EXPECT_EQ(used.size(), chunk.ground.positions.size());
  EXPECT_LT(used.size(), full.ground.positions.size() / 4);
  for (std::size_t i = 0; i < used.size(); ++i) {
    const Vec3 place = chunk.ground.positions[i];
    const auto sample = static_cast<std::size_t>((place.z + 32) * 65 + place.x + 32);
    ASSERT_EQ(chunk.vertex_altitudes()[i], place.y);
    ASSERT_EQ(chunk.paint.weights.at(4 * i + 1), full.paint.weights[4 * sample + 1]);
    ASSERT_EQ(chunk.paint.tones.at(i), full.paint.tones[sample]);
  }
  const Chunk parent = morphing_chunk(world, world.domain().parent(chunk.key), 0.1);
  const Gaps gaps(drawn_ground(chunk, fixed_amounts(1, 0)), drawn_ground(parent, fixed_amounts(0, 0)), 1);
  EXPECT_LE(gaps.places.back(), 0.1);
}

TEST(Morphs, TheSeaRiversAndRoadsMorphOntoThoseOfTheParent) {
  const auto gaps_of = [](const World& world, const ChunkKey& key, const auto& drawn_part) {
    const Drawn parent = drawn_part(morphing_chunk(world, world.domain().parent(key)), 0);
    const Chunk chunk = morphing_chunk(world, key);
    return std::array{Gaps(drawn_part(chunk, 0), parent, 10).places, Gaps(drawn_part(chunk, 1), parent, 10).places};
  };
  const auto sea = gaps_of(world_of(sea_planet), {1, 2, 0, 1}, [](const Chunk& chunk, double amount) {
    Drawn out = drawn(chunk.sea, chunk.sea_morphs, chunk.origin, fixed_amounts(amount, 0));
    out.indices = stitched(chunk.sea, chunk.sea_seams, 0);
    return out;
  });
  EXPECT_GT(Gaps::at(sea[0], 0.5), 1e-3);
  EXPECT_LT(Gaps::at(sea[1], 0.95), 1e-5);

  const World region = world_of(river_region);
  std::array<std::ptrdiff_t, 2> astray{};
  for (std::int64_t i = 0; i < 16; ++i) {
    const auto water = gaps_of(region, {i % 4, 0, i / 4, 0}, [](const Chunk& chunk, double amount) {
      return drawn(chunk.water, chunk.water_morphs, chunk.origin, fixed_amounts(amount, 0));
    });
    // Only vertices near the parent's water count, because under the banks one level's may reach beyond the other's.
    for (std::size_t k = 0; k < 2; ++k)
      astray[k] += std::ranges::count_if(water[k], [](double gap) { return gap > 1e-5 && gap < 0.05; });
  }
  EXPECT_GT(astray[0], 100);
  EXPECT_LT(astray[1], astray[0] / 20);

  const World town = world_of(endless +
                              "world_scale = 2\nheight = [{type = 'noise', scale = 130, amplitude = 2}]\n"
                              "towns = [{position = [30, 30], search = 5, radius = 60, min_buildings = 1}]");
  const auto drawn_roads = [](const Chunk& chunk, double amount) {
    return drawn(chunk.roads.mesh, chunk.road_morphs, chunk.origin, fixed_amounts(amount, 0));
  };
  const auto roads = gaps_of(town, {}, drawn_roads);
  EXPECT_GT(Gaps::at(roads[0], 0.5), 1e-4);
  EXPECT_LT(roads[1].back(), 1e-5);
  int last = 0;
  while (!chunk_of(town, {0, 0, 0, last + 1}).roads.mesh.positions.empty()) ++last;
  const Chunk coarsest = morphing_chunk(town, {0, 0, 0, last});
  const Drawn sunk = drawn_roads(coarsest, 1);
  Scratch scratch;
  const std::vector<GroundPoint> ground = ground_at(town, sunk.points, scratch);
  for (std::size_t i = 0; i < ground.size(); ++i) {
    if (sunk.normals[i].y < 0.9) continue;
    ASSERT_LT(sunk.points[i].y, ground[i].position.y) << "the parent has no roads";
  }
}

using DrawnEdge = std::array<DVec3, 2>;

/// Adds the edges that only one triangle of a shown mesh has. The shader collapses the skirts that are left out here.
void add_open_edges(const Drawn& mesh, const Morphs& own, CoarseSides coarse, std::vector<DrawnEdge>& edges) {
  std::vector<std::uint32_t> indices = mesh.indices;
  std::ranges::copy_if(own.skirts, std::back_inserter(indices),
                       [&](std::uint32_t vertex) { return (own.skirt_flags[vertex] & 63U & ~coarse) == 0; });
  ASSERT_EQ(indices.size() % 3, 0U);
  // An edge cancels its reverse, so the sums are 0 at a vertex that has triangles all round it.
  std::vector<std::uint64_t> sums(mesh.points.size());
  const auto after = [&](std::size_t i) { return indices[i % 3 == 2 ? i - 2 : i + 1]; };
  for (std::size_t i = 0; i < indices.size(); ++i) {
    sums[indices[i]] += scramble(after(i) + 1);
    sums[after(i)] -= scramble(indices[i] + 1);
  }
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (sums[indices[i]] != 0 && sums[after(i)] != 0) edges.push_back({mesh.points[indices[i]], mesh.points[after(i)]});
  }
}

/// The middles of the edges that no edge runs back along, once points within `tolerance` are welded.
std::vector<DVec3> cracks_among(const std::vector<DrawnEdge>& edges, double tolerance) {
  const auto point = [&](std::size_t i) { return edges[i / 2][i % 2]; };
  std::vector<std::pair<double, std::size_t>> order(2 * edges.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {dot(point(i), DVec3(0.41, 0.53, 0.67)), i};
  std::ranges::sort(order);
  std::vector<std::size_t> welded(order.size());
  std::iota(welded.begin(), welded.end(), 0);
  const auto root = [&](std::size_t i) {
    while (welded[i] != i) i = welded[i];
    return i;
  };
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (std::size_t j = i + 1; j < order.size() && order[j].first - order[i].first < tolerance; ++j) {
      if (length(point(order[i].second) - point(order[j].second)) < tolerance)
        welded[root(order[i].second)] = root(order[j].second);
    }
  }
  std::map<std::pair<std::size_t, std::size_t>, int> counts;
  for (std::size_t i = 0; i < order.size(); i += 2) {
    const std::size_t from = root(i);
    const std::size_t to = root(i + 1);
    if (from != to) counts[std::minmax(from, to)] += from < to ? 1 : -1;
  }
  std::vector<DVec3> cracks;
  for (const auto& [ends, count] : counts) {
    if (count != 0) cracks.push_back((point(ends.first) + point(ends.second)) / 2.0);
  }
  return cracks;
}

/// The open edges of all the shown ground, or of the sea, as it is drawn for an eye.
std::vector<DVec3> cracks_in(Game& game, const DVec3& eye, bool is_sea, double tolerance) {
  std::vector<DrawnEdge> edges;
  for (const auto& [key, event] : game.shown) {
    const Chunk& chunk = *event.chunk;
    const Mesh& mesh = is_sea ? chunk.sea : chunk.ground;
    const Morphs& own = is_sea ? chunk.sea_morphs : chunk;
    Drawn shape = drawn(mesh, own, chunk.origin, amounts_from(eye, game->morph_range(key.level)));
    shape.indices = stitched(mesh, is_sea ? chunk.sea_seams : chunk.seams, 0);
    add_open_edges(shape, own, event.coarse_sides, edges);
  }
  return cracks_among(edges, tolerance);
}

/// Loads the ground around a viewer, and looks for cracks on the way. The second eye is where the levels do not suit
/// it, as if the work had fallen behind. `is_outside` tells where the ground ends.
void expect_no_cracks(const World& world, const Viewer& viewer, std::optional<double> max_error,
                      const std::function<bool(const DVec3&)>& is_outside) {
  const double cell = world.domain().spacing(0);
  Game game(world, {.detail_distance = 16 * cell, .max_error = max_error, .has_morphs = true});
  std::set<std::size_t> counts;
  std::set<int> levels;
  do {
    game.frame({viewer}, game.arrived.size() < 20 ? 4 : 24);
    // There are at most nine roots, and they come first.
    if (game.arrived.size() < 9) continue;
    if (!counts.insert(game.shown.size()).second) continue;
    for (const auto& [key, event] : game.shown) levels.insert(key.level);
    for (const DVec3& eye : {viewer.position, viewer.position + DVec3(-50, 20, 70) * cell}) {
      for (const bool is_sea : {false, true}) {
        std::vector<DVec3> cracks = cracks_in(game, eye, is_sea, 5e-4 * cell);
        std::erase_if(cracks, is_outside);
        EXPECT_EQ(cracks.size(), 0U) << "with " << game.shown.size() << " chunks" << (is_sea ? ", in the sea" : "");
      }
    }
  } while (!game->is_settled());
  EXPECT_GE(counts.size(), 2U);
  EXPECT_GE(levels.size(), 3U);
}

TEST(Morphs, OneMeshForAllNeighboursLeavesNoCrackInAPlanetOrItsSea) {
  for (const std::optional<double> max_error : {std::optional<double>(), std::optional(0.3)}) {
    expect_no_cracks(world_of(sea_planet), {.position = unit(DVec3(1, 0.8, -0.9)) * 305.0, .radius = 5000}, max_error,
                     [](const DVec3& /*place*/) { return false; });
  }
}

TEST(Morphs, OneMeshForAllNeighboursLeavesNoCrackInAVolume) {
  expect_no_cracks(dug_rock(), {.position = rock_side, .radius = 5000}, {},
                   [](const DVec3& /*place*/) { return false; });
}

TEST(Morphs, OneMeshForAllNeighboursLeavesNoCrackInAPlane) {
  const DVec3 far(-3e8, 5, 2e7);
  expect_no_cracks(world_of(built_crags), {.position = far, .radius = 150}, {},
                   [&](const DVec3& place) { return length(place - far) > 140; });
  expect_no_cracks(world_of(river_region), {.position = {1500, 10, 1305}, .radius = 5000}, 0.5, [](const DVec3& place) {
    return std::min({place.x, place.z, 1505 - place.x, 1310 - place.z}) < 0.01;
  });
  expect_no_cracks(world_of("format = 2\nkind = 'tiles'\n" + crags), at(0, 0, 400), {},
                   [](const DVec3& place) { return length(place) > 380; });
}

TEST(Morphs, NeitherTheGroundNorAnObjectJumpsWhenAChunkSplitsOrMerges) {
  const World world = world_of(endless + crags + "scatter = [{model = 'rock', min_distance = 9, scale = [0.6, 0.7]}]");
  const ModelDetail detail = model_detail(world, 0);
  const Range fade = fade_range(detail, cell_angle_for(world, {}));
  Game game(world, {.has_morphs = true});
  Viewer viewer = at(0, 0, 500);
  game.settle({viewer});
  std::array<int, 2> changes{};
  int drops = 0;
  for (int frame = 0; frame < 100; ++frame) {
    viewer.position += DVec3(1.5, 0, -2);
    const std::map<ChunkKey, StreamEvent> before = game.shown;
    game.settle({viewer});
    for (std::size_t is_merge = 0; is_merge < 2; ++is_merge) {
      const auto& coarse = is_merge == 1 ? game.shown : before;
      for (const auto& [key, event] : is_merge == 1 ? before : game.shown) {
        const auto parent = coarse.find(world.domain().parent(key));
        if (parent == coarse.end()) continue;
        if (changes[is_merge]++ % 3 != 0) continue;
        const auto shape_of = [&](const Chunk& chunk) {
          return drawn_ground(chunk, amounts_from(viewer.position, game->morph_range(chunk.key.level)));
        };
        const Gaps gaps(shape_of(*event.chunk), shape_of(*parent->second.chunk), world.domain().spacing(key.level));
        ASSERT_LT(gaps.places.back(), 0.02) << "level " << key.level << " in frame " << frame;
        if (!parent->second.chunk->objects.empty()) continue;
        for (const Object& object : event.chunk->objects) {
          ASSERT_GE(length(object.position - viewer.position), fade.high);
          ++drops;
        }
      }
    }
  }
  EXPECT_GE(std::ranges::min(changes), 16);
  EXPECT_GT(drops, 100);
}

}  // namespace
}  // namespace knoll::test
