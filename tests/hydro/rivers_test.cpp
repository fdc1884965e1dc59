#include <gtest/gtest.h>

#include "field/raster.hpp"
#include "hydro/landscape.hpp"

namespace knoll {
namespace {

/// A valley 1,200 m long that falls to the south at a given grade, with a level floor 160 m wide.
Terrain valley(double grade) {
  Terrain terrain{{151, 601}, 2, 1200};
  for (std::size_t y = 0; y < 601; ++y) {
    for (std::size_t x = 0; x < 151; ++x) {
      const double aside = std::fabs(2 * static_cast<double>(x) - 150);
      const double sides = (grade + 0.01) * aside + std::max(0.0, aside - 80);
      terrain.heights.at(x, y) = static_cast<float>(sides - 2 * grade * static_cast<double>(y));
    }
  }
  return terrain;
}

double sinuosity(const River& river) {
  double along = 0;
  for (std::size_t i = river.points.size() / 3; i + 1 < river.points.size(); ++i)
    along += length(river.points[i + 1].place - river.points[i].place);
  return along / length(river.points.back().place - river.points[river.points.size() / 3].place);
}

River main_river(const Terrain& terrain, const RiverSettings& settings) {
  return shape_landscape(terrain, {.rivers = settings}).value().waters.rivers.at(0);
}

TEST(Rivers, MeanderOnAPlainAndNotOnASteepBed) {
  EXPECT_GT(sinuosity(main_river(valley(0.004), {.count = 1})), 1.15);
  EXPECT_LT(sinuosity(main_river(valley(0.004), {.count = 1, .meander = 0})), 1.02);
  EXPECT_LT(sinuosity(main_river(valley(0.3), {.count = 1})), 1.02);
}

TEST(Rivers, WidenWithTheRootOfTheirCatchment) {
  const River river = main_river(valley(0.01), {.count = 1, .width = 30, .meander = 0});
  EXPECT_EQ(river.ends_in, Mouth::edge);
  for (const double z : {600.0, 1100.0}) {
    const auto point = std::ranges::find_if(river.points, [&](const RiverPoint& at) { return at.place.y >= z; });
    EXPECT_NEAR(point->width, 30 * std::sqrt(300 * z / 1e6), 1.2);
  }
}

Terrain hills() {
  Terrain terrain{noise_map(Noise({.scale = 200}, 2, {3}, 25), 200, 200, 3), 3, 597, 0};
  for (std::size_t y = 0; y < 200; ++y) {
    for (std::size_t x = 0; x < 200; ++x)
      terrain.heights.at(x, y) += 0.9F * static_cast<float>(180.0 - static_cast<double>(y));
  }
  return terrain;
}

TEST(Rivers, ComeFromACountOrAThreshold) {
  const auto count = [](const RiverSettings& settings) {
    return shape_landscape(hills(), {.rivers = settings, .lakes = {.min_depth = 1e3}}).value().waters.rivers.size();
  };
  EXPECT_EQ(count({}), 0);
  EXPECT_EQ(count({.count = 1}), 1);
  EXPECT_EQ(count({.count = 7}), 7);
  EXPECT_EQ(count({.catchment = 1}), 0);
  EXPECT_GT(count({.catchment = 0.002}), 2 * count({.catchment = 0.01}));
  EXPECT_GT(count({.catchment = 0.01}), 0);
}

TEST(Rivers, OneIsTracedUpAndDownFromAGivenPoint) {
  const Terrain terrain = hills();
  const River known = main_river(terrain, {.count = 1, .meander = 0});
  const RiverPoint middle = known.points[known.points.size() / 2];
  for (const DVec2& pin : {middle.place, DVec2(100, 300), DVec2(433, 127)}) {
    const River river = main_river(terrain, {.through = {{pin.x, pin.y}}});
    const auto nearest =
        std::ranges::min(river.points, {}, [&](const RiverPoint& at) { return length(at.place - pin); });
    EXPECT_LT(length(nearest.place - pin), 4);
    EXPECT_GT(river.points.front().level, nearest.level);
    EXPECT_LT(river.points.back().level, nearest.level);
  }
}

TEST(Rivers, APointInALakeOrOnTheEdgeHasItsRiverToo) {
  EXPECT_LT(length(main_river(valley(0.01), {.through = {{150, 1200}}}).points.back().place - DVec2(150, 1200)), 4);

  Terrain dammed = valley(0.05);
  for (std::size_t x = 40; x < 110; ++x) dammed.heights.at(x, 400) += 9;
  const Waters waters = shape_landscape(dammed, {.rivers = {.through = {{160, 780}}}}).value().waters;
  ASSERT_EQ(waters.rivers.size(), 2);
  EXPECT_LT(waters.rivers[0].points.front().place.y, 100);
  EXPECT_EQ(waters.rivers[0].ends_in, Mouth::lake);
  EXPECT_EQ(waters.rivers[1].ends_in, Mouth::edge);
}

TEST(Rivers, APointOffTheMapIsAnErrorAndOneInTheSeaAWarning) {
  const Result<Landscape> off = shape_landscape(hills(), {.rivers = {.through = {{-1, 5}}}});
  ASSERT_FALSE(off);
  EXPECT_EQ(off.error()[0].message, "[-1, 5] is not a point on the map");
  const Landscape land = shape_landscape(hills(), {.rivers = {.through = {{300, 595}}}}).value();
  ASSERT_EQ(land.warnings.size(), 1);
  EXPECT_EQ(land.warnings[0].message, "[300, 595] is in the sea, so no river runs through it");
}

TEST(Rivers, BankSandFadesAsTheGroundClimbsAndTheWatersEdgeVaries) {
  const Landscape land = shape_landscape(valley(0.01), {.rivers = {.count = 1, .meander = 0}}).value();
  std::vector<std::size_t> edges;
  for (std::size_t y = 450; y < 550; ++y) {
    std::size_t x = 75;
    while (land.depths.at(x, y) > 0) ++x;
    edges.push_back(x);
    EXPECT_EQ(land.banks.at(75, y), 255);
    EXPECT_GE(land.banks.at(x, y), land.banks.at(x + 2, y));
    EXPECT_EQ(land.banks.at(x + 12, y), 0);
  }
  EXPECT_FALSE(std::ranges::is_sorted(edges));
}

TEST(Lakes, ABowlFillsToItsLowestNotchAndItsShoreIsACircle) {
  Terrain terrain{{129, 129}, 1, 128};
  for (std::size_t y = 0; y < 129; ++y) {
    for (std::size_t x = 0; x < 129; ++x) {
      const double away = length(DVec2(x, y) - 64.0);
      const double rim = x > 64 && y == 64 ? 15 : 20;
      terrain.heights.at(x, y) = static_cast<float>(std::min({away / 2, rim, 60 - away}));
    }
  }
  const Landscape land = shape_landscape(terrain, {.rivers = {.catchment = 10}}).value();
  ASSERT_EQ(land.waters.lakes.size(), 1);
  EXPECT_EQ(land.waters.lakes[0].level, 15);
  EXPECT_EQ(land.depths.at(64, 64), 15);
  EXPECT_GT(land.waters.lakes[0].outline.size(), 200);
  for (const DVec2& point : land.waters.lakes[0].outline)
    EXPECT_NEAR(length(point - 64.0), 30, point.x > 90 ? 1 : 0.02);
  ASSERT_FALSE(land.waters.rivers.empty());
  EXPECT_EQ(land.waters.rivers[0].points.front().level, 15);
  EXPECT_LT(length(land.waters.rivers[0].points.front().place - DVec2(94, 64)), 2);
}

}  // namespace
}  // namespace knoll
