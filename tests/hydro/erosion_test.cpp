#include <gtest/gtest.h>

#include "hydro/landscape.hpp"
#include "hydro/levels.hpp"

namespace knoll {
namespace {

/// A dome 1 km across, in a sea.
Terrain dome(std::size_t side, double roughness = 25) {
  const double cell = 1024 / static_cast<double>(side - 1);
  Terrain terrain{noise_map(Noise({.scale = 300}, 2, {1}, roughness), side, side, cell), cell, 1024, 0, {7}};
  for (std::size_t y = 0; y < side; ++y) {
    for (std::size_t x = 0; x < side; ++x)
      terrain.heights.at(x, y) += static_cast<float>(170 * ease(1 - length(DVec2(x, y) * cell - 512.0) / 560) - 20);
  }
  return terrain;
}

Grid<float> eroded(Terrain terrain, const ErosionSettings& settings, const ErosionMaps& maps = {}) {
  EXPECT_TRUE(erode(terrain, settings, maps, {}));
  return terrain.heights;
}

double mean_change(const Grid<float>& before, const Grid<float>& after) {
  double sum = 0;
  for (std::size_t i = 0; i < before.values.size(); ++i) sum += std::fabs(after.values[i] - before.values[i]);
  return sum / static_cast<double>(before.values.size());
}

/// Calls `visit` with the gradient at each inner sample of land.
template <class Visit>
void for_each_slope(const Grid<float>& heights, double cell, const Visit& visit) {
  for (std::size_t y = 1; y + 1 < heights.rows; ++y) {
    for (std::size_t x = 1; x + 1 < heights.width; ++x) {
      if (heights.at(x, y) <= 0) continue;
      visit(DVec2(heights.at(x + 1, y) - heights.at(x - 1, y), heights.at(x, y + 1) - heights.at(x, y - 1)) /
            (2 * cell));
    }
  }
}

/// The correlation of what is left of two maps when their broad shapes are taken away.
double likeness_of_valleys(const Grid<float>& first, const Grid<float>& second) {
  std::array broad{first, second};
  for (Grid<float>& map : broad) blur(map, 10);
  DVec3 sums(0);
  for (std::size_t i = 0; i < first.values.size(); ++i) {
    const double a = first.values[i] - broad[0].values[i];
    const double b = second.values[i] - broad[1].values[i];
    sums += DVec3(a * b, a * a, b * b);
  }
  return sums.x / std::sqrt(sums.y * sums.z);
}

TEST(Erosion, LeavesSlopesThatFavourNoAxisOrDiagonalOfTheGrid) {
  double aligned = 0;
  double all = 0;
  for_each_slope(eroded(dome(257, 0), {.strength = 1}), 4, [&](const DVec2& slope) {
    const double facing = std::atan2(slope.y, slope.x) * 180 / pi;
    aligned += std::fabs(std::remainder(facing, 45)) < 5 ? 1 : 0;
    ++all;
  });
  EXPECT_NEAR(aligned / all / (10.0 / 45), 1, 0.12);
}

TEST(Erosion, LeavesNoCreasesAlongItsCoarseGridsEvenWhenItIsLight) {
  for (const double strength : {0.03, 0.1, 0.3, 1.0}) {
    const Grid<float> heights = eroded(dome(257, 0), {.strength = strength, .scale = 256});
    // The coarsest level has every eighth column.
    std::array<double, 8> bends{};
    for (std::size_t y = 64; y < 192; ++y) {
      for (std::size_t x = 64; x < 192; ++x)
        bends[x % 8] += std::fabs(heights.at(x - 1, y) - 2 * heights.at(x, y) + heights.at(x + 1, y));
    }
    EXPECT_LT(std::ranges::max(bends), 1.25 * std::ranges::min(bends)) << strength;
  }
}

TEST(Erosion, ALowerTalusAngleLeavesFewerSteepSlopes) {
  const auto steep = [](double talus) {
    int count = 0;
    for_each_slope(eroded(dome(129), {.strength = 1, .talus_angle = talus, .hardness_variation = 0}), 8,
                   [&](const DVec2& slope) { count += length(slope) > std::tan(36 * pi / 180) ? 1 : 0; });
    return count;
  };
  EXPECT_LT(5 * steep(24), steep(60));
}

TEST(Erosion, FadesToNothingWithItsStrengthAndWhereItsMaskIsZero) {
  const Terrain terrain = dome(129);
  const double full = mean_change(terrain.heights, eroded(terrain, {.strength = 1}));
  EXPECT_GT(full, 3);
  EXPECT_LT(mean_change(terrain.heights, eroded(terrain, {.strength = 0.001})), full / 30);

  ErosionMaps maps{.mask = {129, 129}};
  std::fill_n(maps.mask.values.begin(), 129 * 64, 1.0F);
  const Grid<float> half = eroded(terrain, {.strength = 1}, maps);
  for (std::size_t x = 0; x < 129; ++x) EXPECT_EQ(half.at(x, 70), terrain.heights.at(x, 70));
  EXPECT_GT(mean_change(terrain.heights, half), full / 4);
}

TEST(Erosion, ADraftHasTheCoastAndTheValleysOfTheFinalMap) {
  const Terrain full = dome(513);
  Terrain rough = full;
  rough.heights = thinned(full.heights, 2);
  rough.cell *= 2;
  const Grid<float> draft = eroded(rough, {.strength = 1});
  const Grid<float> final = thinned(eroded(full, {.strength = 1}), 2);
  int other_side = 0;
  for (std::size_t i = 0; i < draft.values.size(); ++i) other_side += (draft.values[i] > 0) != (final.values[i] > 0);
  EXPECT_LT(other_side, draft.values.size() / 100);
  EXPECT_GT(likeness_of_valleys(draft, final), 0.9);
  EXPECT_LT(likeness_of_valleys(rough.heights, final), 0.6);
}

TEST(Landscape, IsTheSameOnAnyNumberOfThreads) {
  const WaterSettings settings{.erosion = {.strength = 1}, .rivers = {.count = 6}, .lakes = {.count = 1}};
  const Landscape one = shape_landscape(dome(401), settings, {}, {.threads = 1}).value();
  const Landscape five = shape_landscape(dome(401), settings, {}, {.threads = 5}).value();
  EXPECT_EQ(one.terrain.heights.values, five.terrain.heights.values);
  EXPECT_EQ(one.depths.values, five.depths.values);
  EXPECT_EQ(flow_masks(one.terrain, one.distances, {.threads = 1}).flow.values,
            flow_masks(five.terrain, five.distances, {.threads = 5}).flow.values);
}

TEST(Landscape, ReportsEachStageInOrderAndStopsInAnyWhenCancelled) {
  const WaterSettings settings{.erosion = {.strength = 1}, .rivers = {.count = 3}};
  for (const std::string_view last : {"Eroding", "Tracing rivers"}) {
    bool is_cancelled = false;
    const Jobs jobs{.progress = [&](std::string_view stage, double) {
      EXPECT_FALSE(is_cancelled);
      is_cancelled = stage == last;
      return !is_cancelled;
    }};
    const Result<Landscape> land = shape_landscape(dome(65), settings, {}, jobs);
    ASSERT_FALSE(land);
    EXPECT_EQ(land.error()[0].message, "cancelled");
  }
}

TEST(Landscape, TinyAndFlatMapsStayFinite) {
  const WaterSettings settings{
      .erosion = {.strength = 4}, .rivers = {.count = 9}, .lakes = {.count = 2}, .shore = {.smoothing = 1}};
  for (const auto& [width, rows] : {std::pair{2U, 2U}, {2U, 40U}, {3U, 3U}, {70U, 5U}, {30U, 30U}}) {
    for (const double amplitude : {0.0, 20.0, 1e9}) {
      for (const float sea : {no_sea, 0.0F}) {
        const Grid<float> map = noise_map(Noise({.scale = 9}, 2, {}, amplitude), width, rows, 1);
        const Landscape land = shape_landscape({map, 1, std::max(width, rows) - 1.0, sea}, settings).value();
        for (const float height : land.terrain.heights.values) ASSERT_TRUE(std::isfinite(height));
        for (const float depth : land.depths.values) ASSERT_TRUE(std::isfinite(depth));
      }
    }
  }
}

TEST(Masks, AValleyIsWetterMoreConcaveAndCarriesMoreThanTheRidgeBesideIt) {
  Terrain terrain{{101, 101}, 2, 200};
  for (std::size_t y = 0; y < 101; ++y) {
    for (std::size_t x = 0; x < 101; ++x)
      terrain.heights.at(x, y) = static_cast<float>(std::fabs(std::remainder(static_cast<double>(x) - 25, 100)) -
                                                    0.2 * static_cast<double>(y));
  }
  const auto [flow, wetness] = flow_masks(terrain, {}, {});
  const Mask8 curvature = curvature_mask(terrain);
  EXPECT_GT(flow.at(25, 80), flow.at(75, 80) + 120);
  EXPECT_GT(wetness.at(25, 80), wetness.at(75, 80) + 120);
  EXPECT_LT(curvature.at(25, 80), 64);
  EXPECT_GT(curvature.at(75, 80), 192);
  EXPECT_NEAR(curvature.at(50, 50), 127.5, 1);
}

TEST(Masks, BeachesReachHigherOnFlatterGroundAndVaryAlongTheCoast) {
  const auto limits = [](float slope) {
    Terrain terrain{{100, 600}, 1, 600, 0};
    for (std::size_t i = 0; i < terrain.heights.values.size(); ++i)
      terrain.heights.values[i] = slope * (static_cast<float>(i % 100) - 20);
    const Mask8 beach = make_beaches(terrain, {});
    std::vector<float> tops(600);
    for (std::size_t y = 0; y < 600; ++y) {
      for (std::size_t x = 0; x < 100 && beach.at(x, y) > 127; ++x) tops[y] = terrain.heights.at(x, y);
    }
    std::ranges::sort(tops);
    return tops;
  };
  const std::vector<float> flat = limits(0.06F);
  EXPECT_GT(flat[300], 2 * limits(0.5F)[300]);
  EXPECT_GT(flat.back(), 1.5 * flat.front());
}

}  // namespace
}  // namespace knoll
