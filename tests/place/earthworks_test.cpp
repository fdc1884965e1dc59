#include "place/earthworks/earthworks.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace knoll::test {
namespace {

/// A new sort of earthwork, written against the interface alone: level within 10 m, with banks out to 20 m.
class Terrace : public Earthwork {
 public:
  Terrace(double x, double altitude, Blend blend, int& calls)
      : x_(x), altitude_(altitude), blend_(blend), calls_(calls) {}

  [[nodiscard]] Blend blend() const override { return blend_; }
  [[nodiscard]] Pull pull_at(const GroundSample& sample) const override {
    ++calls_;
    const double weight = std::clamp(2 - length(sample.point - DVec3(x_, 0, 0)) / 10, 0.0, 1.0);
    return {.rise = altitude_, .weight = weight, .pads = weight == 1 ? 1.0F : 0.0F};
  }

 private:
  double x_;
  double altitude_;
  Blend blend_;
  int& calls_;
};

class Terraces : public testing::TestWithParam<Earthwork::Blend> {
 protected:
  void add(double x, double altitude) {
    earthworks.add(std::make_shared<Terrace>(x, altitude, GetParam(), calls), {{x, 0, 0}, 20});
  }

  /// Levels ground that lies at altitude 2.
  std::vector<float> altitudes_at(const std::vector<double>& xs, std::span<float> depths = {},
                                  std::span<float> pads = {}) const {
    std::vector<DVec3> points;
    points.reserve(xs.size());
    for (const double x : xs) points.emplace_back(x, 0, 0);
    std::vector<float> values(xs.size(), 2);
    Scratch scratch;
    earthworks.level({.points = points, .values = values, .pads = pads, .water_depths = depths}, scratch);
    return values;
  }

  Earthworks earthworks;
  int calls = 0;
};

TEST_P(Terraces, AreLevelOnTopHalfwayOnTheirBanksAndChangeNothingBeyond) {
  add(0, 10);
  std::vector<float> pads(4);
  EXPECT_THAT(altitudes_at({0, 10, 15, 20}, {}, pads), testing::ElementsAre(10, 10, testing::FloatEq(6), 2));
  EXPECT_THAT(pads, testing::ElementsAre(1, 1, 0, 0));
}

TEST_P(Terraces, StayLevelUnderAnothersBank) {
  add(0, 10);
  add(22, -30);
  EXPECT_THAT(altitudes_at({9, 13}), testing::ElementsAre(10, -30));
}

TEST_P(Terraces, FillNoWaterLeaveItsLevelAndFloodNoDryGround) {
  add(0, 3);
  add(100, -9);
  std::vector<float> depths{5, 5, -1};
  EXPECT_THAT(altitudes_at({0, 100, 101}, depths), testing::ElementsAre(2, -9, -9));
  EXPECT_THAT(depths, testing::ElementsAre(5, 16, testing::Lt(0)));
  earthworks.keep_out_of({.sea_level = 2.5});
  EXPECT_THAT(altitudes_at({0, 15}), testing::Each(2));
}

TEST_P(Terraces, AreAskedOnlyAboutSamplesNearThemAndGiveTheSameInAnyBatch) {
  for (int i = 0; i < 1000; ++i) add(25.0 * i, i % 7);
  std::vector<double> xs(200);
  for (std::size_t i = 0; i < xs.size(); ++i) xs[i] = 5000 + 0.37 * static_cast<double>(i);
  const std::vector<float> together = altitudes_at(xs);
  EXPECT_LT(calls, 4 * 200) << "of 200,000 pairs";
  for (std::size_t i = 0; i < xs.size(); ++i) ASSERT_EQ(altitudes_at({xs[i]})[0], together[i]) << xs[i];
}

INSTANTIATE_TEST_SUITE_P(Blends, Terraces, testing::Values(Earthwork::Blend::strongest, Earthwork::Blend::shared));

}  // namespace
}  // namespace knoll::test
