// Rivers and lakes are judged here as a game would get them: from water.json, on the ground of height.tif.

#include <gmock/gmock.h>
#include <tiny_gltf.h>

#include <nlohmann/json.hpp>
#include <set>

#include "bake/bake.hpp"
#include "field/raster.hpp"
#include "io/images/raster_file.hpp"
#include "io/loader/file_loader.hpp"
#include "scene/waters.hpp"
#include "support/rasters.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

using Json = nlohmann::json;

const std::string region_start = "format = 1\nkind = 'region'\n";

Grid<float> baked_heights(const Folder& folder) {
  return std::get<Grid<float>>(must(read_raster(folder / "out/height.tif")).samples);
}

/// Of the glTF's nodes whose names start so.
std::vector<Vec3> vertices_of(const Folder& folder, std::string_view prefix) {
  tinygltf::Model model;
  std::string faults;
  EXPECT_TRUE(tinygltf::TinyGLTF().LoadBinaryFromFile(&model, &faults, &faults, folder / "out/world.glb")) << faults;
  std::vector<Vec3> vertices;
  for (const tinygltf::Node& node : model.nodes) {
    if (!node.name.starts_with(prefix)) continue;
    const tinygltf::Accessor& positions = model.accessors[model.meshes[node.mesh].primitives[0].attributes["POSITION"]];
    const auto* const first =
        reinterpret_cast<const Vec3*>(&model.buffers[0].data[model.bufferViews[positions.bufferView].byteOffset]);
    vertices.insert(vertices.end(), first, first + positions.count);
  }
  return vertices;
}

class Exported {
 public:
  explicit Exported(const std::string& recipe) {
    const Folder folder;
    must(bake(world_of(recipe), {.folder = folder / "out", .only = {"height", "water"}}));
    heights_ = baked_heights(folder);
    cell_ = Json::parse(contents(folder / "out/world.json"))["spacing"];
    const Json water = Json::parse(contents(folder / "out/water.json"));
    for (const Json& river : water["rivers"]) {
      mouths.push_back(river["ends_in"]);
      std::vector<RiverPoint>& points = rivers.emplace_back();
      for (const Json& point : river["points"])
        points.push_back({{point[0].get<double>(), point[2].get<double>()}, point[1], point[3]});
    }
    for (const Json& lake : water["lakes"]) {
      lakes.push_back({lake["level"], {}});
      for (const Json& point : lake["outline"])
        lakes.back().outline.emplace_back(point[0].get<double>(), point[1].get<double>());
    }
  }

  void expect_sound() const {
    EXPECT_FALSE(rivers.empty());
    for (std::size_t i = 0; i < rivers.size(); ++i) {
      SCOPED_TRACE("river " + std::to_string(i));
      expect_in_its_bed(i);
      const RiverPoint& mouth = rivers[i].back();
      EXPECT_TRUE(mouths[i] == "sea"
                      ? mouth.level == 0 && ground(mouth.place) <= 0
                      : (mouths[i] == "lake" ? is_at_lake(mouth, 0) : mouths[i] == "river" && is_at_river(mouth, i, 0)))
          << "it ends in " << mouths[i];
    }
    for (const Lake& lake : lakes) {
      const auto is_outlet = [&](const std::vector<RiverPoint>& river) { return river[0].level == lake.level; };
      EXPECT_TRUE(std::ranges::any_of(rivers, is_outlet));
      for (const DVec2& point : lake.outline) {
        if (is_at_river({point, lake.level, 0}, rivers.size(), 2 * cell_)) continue;
        ASSERT_GT(ground(point), lake.level - 0.01) << "the shore is under the lake at " << point.x << ", " << point.y;
      }
    }
  }

  std::vector<std::vector<RiverPoint>> rivers;
  std::vector<std::string> mouths;
  std::vector<Lake> lakes;

 private:
  [[nodiscard]] double ground(const DVec2& place) const { return bilinear(heights_, place.x / cell_, place.y / cell_); }

  /// With no `slack` the levels must be the same too.
  [[nodiscard]] bool is_at_lake(const RiverPoint& point, double slack) const {
    return std::ranges::any_of(lakes, [&](const Lake& lake) {
      const auto is_near = [&](const DVec2& shore) { return length(shore - point.place) < 2 * cell_ + slack; };
      return (slack > 0 || lake.level == point.level) && std::ranges::any_of(lake.outline, is_near);
    });
  }

  [[nodiscard]] bool is_at_river(const RiverPoint& point, std::size_t own, double slack) const {
    const auto is_near = [&](const RiverPoint& other) {
      return length(other.place - point.place) <= other.width + slack && (slack > 0 || other.level == point.level);
    };
    for (std::size_t i = 0; i < rivers.size(); ++i) {
      if (i != own && std::ranges::any_of(rivers[i], is_near)) return true;
    }
    return false;
  }

  void expect_in_its_bed(std::size_t river) const {
    const std::vector<RiverPoint>& points = rivers[river];
    for (std::size_t i = 1; i < points.size(); ++i) {
      const auto& [place, level, width] = points[i];
      ASSERT_LE(level, points[i - 1].level);
      ASSERT_GE(width, points[i - 1].width);
      ASSERT_LT(ground(place), level) << "it is dry at " << place.x << ", " << place.y;
      const double reach = width + 2 * cell_;
      if (is_at_lake(points[i], reach) || is_at_river(points[i], river, reach)) continue;
      const DVec2 along = unit(points[std::min(i + 1, points.size() - 1)].place - points[i - 1].place);
      // On a waterfall, the least error in the direction across the river is a large one in height.
      const double slack = 0.03 + 0.1 * (points[i - 1].level - level);
      for (const double side : {-1.0, 1.0}) {
        const DVec2 aside = DVec2(-along.y, along.x) * (side * reach);
        // Inside a tight bend there is more of the same river.
        const auto is_beside = [&](const RiverPoint& other) {
          return length(other.place - points[i].place - aside) < other.width;
        };
        if (std::ranges::any_of(points, is_beside)) continue;
        double bank = -1e9;
        bool meets_sea = false;
        for (int step = 1; step <= 24; ++step) {
          const DVec2 there = place + aside * (step / 24.0);
          const double height = ground(there);
          const RiverPoint nearest =
              std::ranges::min(points, {}, [&](const RiverPoint& other) { return length(other.place - there); });
          bank = std::max(bank, height + std::max(level - nearest.level, 0.0));
          meets_sea = meets_sea || (height <= 0 && level < 0.3);
        }
        ASSERT_TRUE(meets_sea || bank > level - slack)
            << "it is " << level - bank << " m over its bank at " << place.x << ", " << place.y;
      }
    }
  }

  Grid<float> heights_;
  double cell_ = 0;
};

/// Ground whose height follows `profile`, by the share of the way from the middle of the map to its edge.
std::string turned(const std::string& profile, int seed, const std::string& more) {
  return region_start + "seed = " + std::to_string(seed) +
         "\nsize = [640, 640]\nspacing = 4\nsea_level = 0\nrivers = {count = 16, width = 60}\n" +
         "height = [{type = 'gradient', shape = 'radial', from = [320, 320], to = [640, 320]}, {type = 'curve', points "
         "= " +
         profile + "}" + (seed == 0 ? "" : ", {type = 'noise', scale = 120, amplitude = 7}") + "]\n" + more;
}

TEST(ExportedRivers, DrainAConeAllRound) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const Exported cone(turned("[[0, 130], [0.5, 55], [1, -20]]", seed, seed % 2 == 1 ? "erosion.strength = 1" : ""));
    cone.expect_sound();
    std::array<int, 4> quarters{};
    for (const std::vector<RiverPoint>& river : cone.rivers) {
      const DVec2 way = river.back().place - 320.0;
      ++quarters[(way.x + 0.4 * way.y > 0 ? 1 : 0) + (way.y - 0.4 * way.x > 0 ? 2 : 0)];
    }
    EXPECT_THAT(quarters, testing::Each(testing::Gt(0)));
  }
}

TEST(ExportedRivers, FillAClosedCraterWithALevelLakeThatSpills) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const Exported crater(
        turned("[[0, 20], [0.2, 28], [0.4, 70], [1, -20]]", seed, seed % 2 == 1 ? "erosion.strength = 0.05" : ""));
    crater.expect_sound();
    EXPECT_TRUE(
        std::ranges::any_of(crater.lakes, [](const Lake& lake) { return lake.level > 50 && lake.level <= 70; }));
  }
}

TEST(ExportedRivers, FindTheirWayOffAPlateau) {
  for (int seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Exported(turned("[[0, 50], [0.6, 50], [0.75, 5], [1, -20]]", seed, seed % 2 == 1 ? "erosion.strength = 0.5" : ""))
        .expect_sound();
  }
}

TEST(ExportedRivers, AreSoundOnManyIslands) {
  for (int seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Exported(
        region_start +
        "size = [800, 800]\nspacing = 4\nsea_level = 0\nrivers = {catchment = 0.005, width = 50}\nlakes.count = 2\n" +
        "height = [{type = 'noise', scale = 300, amplitude = 50}, {type = 'falloff', lift = 60}]\nseed = " +
        std::to_string(seed) + (seed % 4 == 0 ? "" : "\nerosion.strength = 1"))
        .expect_sound();
  }
}

TEST(ExportedRivers, AreSoundOnThePresetIslandWithItsVillage) {
  const Exported island(std::string(*preset_text("island")));
  island.expect_sound();
  EXPECT_EQ(island.lakes.size(), 1);
  EXPECT_THAT(island.mouths, testing::IsSupersetOf({"sea", "lake", "river"}));
}

TEST(RegionBake, TheGltfHasALevelLakeAndPassesTheValidator) {
  const Folder folder;
  const World world = world_of(turned("[[0, 20], [0.2, 28], [0.4, 70], [1, -20]]", 1, "world_scale = 0.5"));
  must(bake(world, {.folder = folder / "out", .only = {"mesh"}, .max_error = 0.2}));
  EXPECT_EQ(folder.node("check-gltf.js", "out/world.glb").code, 0);
  const double level = std::ranges::max(world.waters().lakes, {}, &Lake::level).level;
  int count = 0;
  for (const Vec3& point : vertices_of(folder, "water_inland")) {
    if (length(DVec2(point.x, point.z) - 160.0) > 40) continue;
    ASSERT_NEAR(point.y, level, 1e-4);
    ++count;
  }
  EXPECT_NEAR(count, pi * 20 * 20, 20);
}

TEST(RegionBake, TheGltfHasTheRoadsOfATownJustOverTheGround) {
  const Folder folder;
  must(
      bake(world_of(region_start + "size = [300, 300]\nspacing = 2\nheight = [{type = 'constant', value = 9}]\ntowns = "
                                   "[{position = [150, 150], radius = 90}]"),
           {.folder = folder / "out", .only = {"mesh"}, .area = Area{{20, 300}, {40, 300}}}));
  const std::vector<Vec3> roads = vertices_of(folder, "roads");
  EXPECT_GT(roads.size(), 100);
  std::set<std::pair<float, float>> paved;
  for (const Vec3& point : roads) {
    ASSERT_LT(length(DVec2(point.x, point.z) - DVec2(130, 110)), 91);
    if (std::fabs(point.y - 9) <= 0.3) paved.emplace(point.x, point.z);
  }
  // Any other vertex is buried straight under an edge, as the foot of a skirt that hides gaps on slopes.
  for (const Vec3& point : roads) {
    ASSERT_TRUE(paved.contains({point.x, point.z})) << point.x << ", " << point.y << ", " << point.z;
    ASSERT_THAT(point.y, testing::AllOf(testing::Gt(7.5), testing::Le(9.3)));
  }
  EXPECT_GT(std::ranges::count_if(roads, [](const Vec3& point) { return point.y > 9; }), roads.size() / 3);
}

TEST(RegionBake, PixelsThatAreNotSquareComeBackOneForOne) {
  const Grid<float> pixels = made_up_grid<float>(40, 20, 1, {});
  const Folder folder;
  must(bake(world_of(region_start + "height = [{type = 'image', file = 'a.tif'}]",
                     serving({pixels, 32, true, {}, DVec2(21.4, 30.9)})),
            {.folder = folder / "out", .only = {"height"}}));
  EXPECT_THAT(baked_heights(folder).values, testing::Pointwise(testing::FloatNear(1e-3F), pixels.values));
  EXPECT_NEAR(Json::parse(contents(folder / "out/world.json"))["row_spacing"], 30.9, 21.4 / 2 / 19);
}

TEST(RegionBake, ARealFileComesBackWithinACentimetreAndTheRightWayRound) {
  if (data_path("dem").empty()) GTEST_SKIP() << "the elevation files are not here";
  for (const auto& [file, cell] : {std::pair{"srtm_bigtujunga30m_utm11.tif", 30.0}, {"mongon_float32.tif", 30.85}}) {
    const Folder folder;
    must(bake(world_of((region_start + "height = [{type = 'image', file = '").append(file).append("'}]"),
                       file_loader(data_path("dem"))),
              {.folder = folder / "out", .only = {"height"}}));
    EXPECT_NEAR(Json::parse(contents(folder / "out/world.json"))["spacing"], cell, 1e-6);
    const auto by_gdal = [&](const fs::path& path) {
      folder.run("gdal_translate -q -of ENVI -ot Float32 '" + path.string() + "' plain.bin");
      const std::string bytes = contents(folder / "plain.bin");
      std::vector<float> values(bytes.size() / sizeof(float));
      std::memcpy(values.data(), bytes.data(), bytes.size());
      return values;
    };
    const std::vector<float> original = by_gdal(data_path("dem") / file);
    EXPECT_GT(original.size(), 10'000);
    EXPECT_TRUE(std::ranges::equal(by_gdal(folder / "out/height.tif"), original, [](float a, float b) {
      return std::fabs(a - b) < 0.01F;
    })) << file;
  }
}

}  // namespace
}  // namespace knoll::test
