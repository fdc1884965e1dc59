// Whatever a bake holds lies on the ground that it comes with.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "bake/bake.hpp"
#include "base/hash.hpp"
#include "io/codecs/exr.hpp"
#include "io/codecs/png.hpp"
#include "io/gltf/accessor.hpp"
#include "read_glb.hpp"
#include "support/plumb.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using Places = std::vector<DVec3>;

DVec3 place_in(const nlohmann::json& list) {
  return {list[0].get<double>(), list[1].get<double>(), list[2].get<double>()};
}
nlohmann::json json_in(const fs::path& file) { return nlohmann::json::parse(contents(file)); }

/// What a glTF holds, in the world's coordinates. A mesh is three corners for each triangle.
struct Standing {
  Places ground;
  Places roads;
  Places water;
  Places objects;
};

Standing standing_in(const fs::path& file, const DVec3& origin) {
  Standing scene;
  const tinygltf::Model model = fs::exists(file) ? read_glb(file) : tinygltf::Model();
  for (const tinygltf::Node& node : model.nodes) {
    if (node.name.starts_with("object"))
      scene.objects.push_back(origin + DVec3(node.translation[0], node.translation[1], node.translation[2]));
    for (const auto& [name, corners] :
         {std::pair("ground", &scene.ground), {"roads", &scene.roads}, {"water_inland", &scene.water}}) {
      if (!node.name.starts_with(name)) continue;
      const tinygltf::Primitive& primitive = model.meshes[node.mesh].primitives[0];
      const auto positions = gltf::read_accessor(model, primitive.attributes.at("POSITION"));
      for (const auto& index : gltf::read_accessor(model, primitive.indices))
        corners->push_back(origin + DVec3(positions[static_cast<std::size_t>(index.x)]));
    }
  }
  return scene;
}

/// The objects of an objects.json, and then the points of its lanes.
std::array<Places, 2> places_listed(const fs::path& file) {
  const nlohmann::json listed = json_in(file);
  std::array<Places, 2> places;
  for (const auto& object : listed["objects"]) places[0].push_back(place_in(object["position"]));
  for (const auto& lane : listed["lanes"]) {
    for (const auto& point : lane["points"]) places[1].push_back(place_in(point));
  }
  return places;
}

/// An engine's terrain as that engine cuts it, from its heightmap and the manifest, relative to the bake's origin.
Places terrain_in(const fs::path& folder, Target target) {
  const nlohmann::json terrain = json_in(folder / "world.json")["terrain"];
  const std::size_t width = terrain["width"];
  const std::size_t rows = terrain["rows"];
  Places grid(width * rows);
  const std::string raw = target == Target::unity ? contents(folder / "unity/height.raw") : "";
  const auto png = target == Target::unreal ? must(decode_png<std::uint16_t>(contents(folder / "unreal/height.png")))
                                            : Grid<std::uint16_t>();
  const auto exr = target == Target::godot ? std::get<Grid<float>>(must(read_exr(folder / "godot/height.exr")).samples)
                                           : Grid<float>();
  for (std::size_t i = 0; i < grid.size(); ++i) {
    const std::size_t column = i % width;
    const std::size_t row = i / width;
    if (target == Target::unity) {
      const double sample = static_cast<std::uint8_t>(raw[2 * i]) + 256 * static_cast<std::uint8_t>(raw[2 * i + 1]);
      const DVec3 share = DVec3(column, sample, row) / DVec3(width - 1, 65536, rows - 1);
      grid[i] = (place_in(terrain["position"]) + share * place_in(terrain["size"])) * DVec3(1, 1, -1);
    } else if (target == Target::unreal) {
      const DVec3 own = place_in(terrain["location"]) +
                        DVec3(column, row, (png.values[i] - 32768) / 128.0) * place_in(terrain["scale"]);
      grid[i] = DVec3(own.x, own.z, own.y) / 100.0;
    } else {
      const double spacing = terrain["vertex_spacing"];
      grid[i] = DVec3(column, 0, row) * spacing + DVec3(0, exr.at(column, row), 0);
    }
  }
  // Each of these engines cuts a cell from its first sample to its last. Unity's rows run north, which mirrors them.
  Places corners;
  for (std::size_t i = 0; i + width < grid.size(); ++i) {
    if (i % width + 1 == width) continue;
    corners.insert(corners.end(),
                   {grid[i], grid[i + width], grid[i + width + 1], grid[i], grid[i + width + 1], grid[i + 1]});
  }
  if (target == Target::unity) std::ranges::reverse(corners);
  return corners;
}

/// Checks things against one ground, and counts them, so that the test can tell that it has met each sort.
class GroundCheck {
 public:
  void use(const World& world, const Places& ground, double tolerance) {
    is_planet_ = world.domain().curvature() > 0;
    metre_ = world.scale().to_game(1.0);
    tolerance_ = tolerance * metre_;
    plumb_.emplace(ground, is_planet_);
  }

  void objects(const Places& places) {
    EXPECT_LT(plumb_->widest_gap(places), tolerance_) << "objects";
    counts["objects"] += places.size();
  }

  /// Lanes and rivers run on beyond the area, where there is no ground to compare with.
  void lanes(const Places& places) {
    for (const double height : heights_of(places)) {
      ASSERT_LT(std::fabs(height), tolerance_) << "lanes";
      ++counts["lanes"];
    }
  }
  void rivers(const Places& places) {
    for (const double height : heights_of(places)) {
      ASSERT_GT(height, -tolerance_) << "rivers";
      ++counts["rivers"];
    }
  }

  /// The ground hides next to none of a road's upper side, and all but the bridges are close over it.
  void roads(const Places& corners) {
    Places middles;
    for (std::size_t i = 0; i < corners.size(); i += 3) {
      const DVec3 normal = unit(cross(corners[i + 1] - corners[i], corners[i + 2] - corners[i]));
      if (dot(normal, up_at(corners[i])) > 0.7) middles.push_back((corners[i] + corners[i + 1] + corners[i + 2]) / 3.0);
    }
    std::vector<double> heights = heights_of(middles);
    if (heights.size() < 100) return;
    std::ranges::sort(heights);
    EXPECT_GT(heights[heights.size() / 100], -0.05 * metre_) << "roads";
    EXPECT_LT(heights[heights.size() * 8 / 10], 0.6 * metre_) << "roads";
    ++counts["roads"];
  }

  /// No corner of the water's rim hangs in the air, unless the area's edge cuts it.
  void water(const Places& corners, const DVec3& low, const DVec3& high) {
    std::map<std::array<double, 4>, DVec3> rim;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const DVec3& a = corners[i];
      const DVec3& b = corners[i % 3 == 2 ? i - 2 : i + 1];
      if (rim.erase({b.x, b.z, a.x, a.z}) == 0) rim[{a.x, a.z, b.x, b.z}] = a;
    }
    for (const auto& [edge, corner] : rim) {
      if (std::min({corner.x - low.x, corner.z - low.z, high.x - corner.x, high.z - corner.z}) < metre_) continue;
      for (const double height : heights_of({corner})) ASSERT_LT(height, tolerance_) << "water";
      ++counts["water"];
    }
  }

  std::map<std::string, std::size_t> counts;

 private:
  [[nodiscard]] DVec3 up_at(const DVec3& place) const { return is_planet_ ? unit(place) : DVec3(0, 1, 0); }
  /// How high each place is over the ground, for those that have any beneath them.
  [[nodiscard]] std::vector<double> heights_of(const Places& places) const {
    std::vector<double> heights;
    for (const DVec3& place : places) {
      if (const double gap = plumb_->gap(place + up_at(place) * 100.0); std::isfinite(gap))
        heights.push_back(gap - 100);
    }
    return heights;
  }

  std::optional<Plumb> plumb_;
  bool is_planet_ = false;
  double metre_ = 1;
  double tolerance_ = 0;
};

/// A region, an endless plane or a planet by turns, with a random choice of what can be built on it.
std::string combined_recipe(int number) {
  const Random random = Random{}.with("recipe").with(number);
  const auto perhaps = [&](std::string_view text) { return random.with(text).share() < 0.7 ? text : ""; };
  const std::array<std::string, 3> kinds{"format = 1\nkind = 'region'\nsize = [256, 256]\nrivers.count = 2\n", endless,
                                         planet + "radius = 120\n"};
  return fmt::format(
      "{}seed = {}\nspacing = 2\nworld_scale = {}\n"
      "height = [{{type = 'noise', scale = 130, amplitude = 7, octaves = 5}}]\n"
      "scatter = [{{model = 'rock', min_distance = 17}}]\n{}{}{}",
      kinds[static_cast<std::size_t>(number % 3)], number, std::array{1.0, 0.3, 2.5}[random.bits % 3],
      perhaps("lanes = {width = 5, interval = 120}\n"),
      perhaps("sites = [{footprint = [8, 6], count = 2, area = 150}]\n"),
      perhaps("towns = [{radius = 50, paving = 'asphalt', min_buildings = 1, districts = [{buildings = [{model = "
              "'shop'}]}]}]\n"));
}

/// Checks every file of one bake or tile.
void check_bake_in(const fs::path& folder, const World& world, const BakeOptions& options, GroundCheck& check) {
  const nlohmann::json manifest = json_in(folder / "world.json");
  const DVec3 origin = place_in(manifest["origin"]);
  const DVec3 end(manifest["area"][2].get<double>(), 0, manifest["area"][3].get<double>());
  for (std::size_t level = 0; level <= options.lods; ++level) {
    SCOPED_TRACE(level);
    const Standing scene =
        standing_in(folder / (level == 0 ? "world.glb" : fmt::format("world_lod{}.glb", level)), origin);
    check.use(world, scene.ground, 1e-3);
    check.objects(scene.objects);
    check.roads(scene.roads);
    check.water(scene.water, origin, end);
    if (level > 0) continue;
    const auto [objects, lanes] = places_listed(folder / "objects.json");
    check.objects(objects);
    if (options.max_error) continue;
    check.lanes(lanes);
    if (!fs::exists(folder / "water.json")) continue;
    const nlohmann::json waters = json_in(folder / "water.json");
    for (const auto& river : waters["rivers"]) {
      Places points;
      for (const auto& point : river["points"]) points.push_back(place_in(point));
      check.rivers(points);
    }
  }
  if (options.target == Target::gltf) return;

  SCOPED_TRACE("on the engine's terrain");
  const fs::path files = folder / target_names()[static_cast<std::size_t>(options.target)];
  check.use(world, terrain_in(folder, options.target), 2e-3);
  std::array<Places, 2> places = places_listed(files / "objects.json");
  for (Places& list : places) {
    for (DVec3& own : list) {
      if (options.target == Target::unity) own.z = -own.z;
      if (options.target == Target::unreal) own = DVec3(own.x, own.z, own.y) / 100.0;
    }
  }
  check.objects(places[0]);
  check.lanes(places[1]);
  check.roads(standing_in(files / "roads.glb", DVec3(0)).roads);
  check.water(standing_in(files / "water.glb", DVec3(0)).water, DVec3(0), end - origin);
}

TEST(Seating, InAnyCoarserBakeOfAnyCombinationAllLiesOnTheGroundThatItComesWith) {
  GroundCheck check;
  for (int number = 0; number < 12; ++number) {
    const std::string recipe = combined_recipe(number);
    const World world = world_of(recipe);
    const Random random = Random{}.with("bake").with(number);
    const Folder folder;
    BakeOptions options{.folder = folder / "out",
                        .only = {"mesh", "objects", "water", "height"},
                        .resolution = 18 + random.bits % 40,
                        .lods = random.with(1).bits % 3,
                        .provenance = 0};
    const double metre = world.scale().to_game(1.0);
    if (world.abilities().is_endless) options.area = Area{{-113 * metre, 120 * metre}, {-90 * metre, 101 * metre}};
    if (random.with(2).share() < 0.3) options.max_error = 0.5 * metre;
    if (world.abilities().is_flat) options.target = static_cast<Target>(number / 3);
    if (world.abilities().is_flat && options.target == Target::gltf) options.tile = 20;
    SCOPED_TRACE(fmt::format("{}at resolution {}", recipe, *options.resolution));
    for (const std::string& file : must(bake(world, options)).files) {
      if (fs::path(file).filename() == "world.glb" && !file.starts_with("godot"))
        check_bake_in((options.folder / file).parent_path(), world, options, check);
    }
    check.counts["lamps"] += std::stoul(folder.run("grep -r --include=objects.json lamp out | wc -l").out);
  }
  for (const std::string sort : {"objects", "lamps", "lanes", "rivers", "roads", "water"})
    EXPECT_GT(check.counts[sort], 5U) << sort;
}

TEST(Seating, ALargePlanetHasItsObjectsOnTheGroundWithNoOption) {
  const World world = world_of(planet +
                               "radius = 3000\nheight = [{type = 'noise', scale = 40, amplitude = 9}]\n"
                               "scatter = [{model = 'rock', min_distance = 60}]");
  const Folder folder;
  must(bake(world, {.folder = folder / "out", .only = {"mesh", "objects"}, .area = Area{{0, 60}, {0, 3}}}));
  const Standing scene = standing_in(folder / "out/world.glb", place_in(json_in(folder / "out/world.json")["origin"]));
  EXPECT_GT(scene.objects.size(), 50U);
  EXPECT_LT(Plumb(scene.ground, true).widest_gap(scene.objects), 2e-3);
}

TEST(Seating, ACoarserVolumeHasItsObjectsAndRoadsOnItsTriangles) {
  const World world = world_of(R"(format = 1
kind = "volume"
size = [192, 64, 192]
spacing = 2
density = [{type = "ellipsoid", size = [180, 30, 180]}, {type = "noise", scale = 30, amplitude = 1}]
scatter = [{min_distance = 22}]
towns = [{position = [0, 15, 0], up = [0, 1, 0], radius = 50, min_buildings = 1}])");
  const Folder folder;
  must(bake(world, {.folder = folder / "out", .only = {"mesh", "objects"}, .resolution = 26, .lods = 1}));
  GroundCheck check;
  for (const std::string file : {"world.glb", "world_lod1.glb"}) {
    const Standing scene = standing_in(folder / "out" / file, DVec3(0));
    check.use(world, scene.ground, 1e-3);
    check.roads(scene.roads);
    EXPECT_GT(scene.objects.size(), 20U);
    for (const DVec3& object : scene.objects) {
      // A point on a triangle cuts it into three whose areas add up to its own, and for any other point they are more.
      double least_excess = 1e9;
      for (std::size_t i = 0; i < scene.ground.size(); i += 3) {
        const std::array from{scene.ground[i] - object, scene.ground[i + 1] - object, scene.ground[i + 2] - object};
        const std::array areas{cross(from[0], from[1]), cross(from[1], from[2]), cross(from[2], from[0])};
        least_excess = std::min(least_excess, length(areas[0]) + length(areas[1]) + length(areas[2]) -
                                                  length(areas[0] + areas[1] + areas[2]));
      }
      ASSERT_LT(least_excess, 1e-3) << file;
    }
  }
  EXPECT_EQ(check.counts["roads"], 2U);
}

TEST(Seating, AtTheWorldsOwnSpacingObjectsKeepTheirExactPlaces) {
  const World world = world_of(endless + "height = [{type = 'noise', scale = 30}]\nscatter = [{min_distance = 5}]");
  const Folder folder;
  must(bake(world, {.folder = folder / "out", .only = {"objects"}, .area = Area{{3, 60}, {5, 50}}}));
  const std::vector<Object> own = chunk_of(world, {}).objects;
  const Places baked = places_listed(folder / "out/objects.json")[0];
  EXPECT_GT(baked.size(), 30U);
  for (const DVec3& place : baked) EXPECT_EQ(std::ranges::count(own, place, &Object::position), 1);
}

}  // namespace
}  // namespace knoll::test
