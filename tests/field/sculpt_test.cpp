#include <gmock/gmock.h>

#include "field/program.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

const std::string sculpted_hillside = "{type = 'gradient', from = [-100, 0], to = [100, 0], amplitude = 200},";
const std::string rubble = "{type = 'noise', scale = 5, octaves = 1, amplitude = 4},";
const Space sculpted_globe{.dimensions = 3, .radius = 1000};

std::string sculpt(const std::string& strokes) { return "{type = 'sculpt', strokes = [" + strokes + "]}"; }

/// Points of the sculpted_globe along a circle of latitude.
std::vector<Coordinates> along_parallel(const Coordinates& longitudes, double latitude) {
  std::vector<Coordinates> axes(3);
  for (const double longitude : longitudes) {
    for (int axis = 0; axis < 3; ++axis)
      axes[axis].push_back(sculpted_globe.radius * direction_at(longitude, latitude)[axis]);
  }
  return axes;
}

TEST(Sculpt, SmoothingTakesOutWhatIsSmallKeepsTheSlopeAndEndsAtTheRadius) {
  const std::string stroke = sculpt("{action = 'smooth', points = [[-50, 0], [50, 0]], radius = 30, softness = 0.2}");
  const std::vector<Coordinates> inside{steps(-50, 1, 101), steps(-20, 1, 41)};
  const std::vector<float> slope = sample_grid(stack_of(sculpted_hillside), inside);
  EXPECT_THAT(sample_grid(stack_of(sculpted_hillside + stroke), inside),
              testing::Pointwise(testing::FloatNear(1e-3F), slope));
  EXPECT_LT(deviation(sample_grid(stack_of(rubble + stroke), inside)),
            deviation(sample_grid(stack_of(rubble), inside)) / 5);
  const std::vector<Coordinates> outside{steps(-90, 1, 181), {-30, 30, 31}};
  EXPECT_EQ(sample_grid(stack_of(rubble + stroke), outside), sample_grid(stack_of(rubble), outside));
}

TEST(Sculpt, SmoothingSpreadsEarlierStrokesWithoutLosingGroundOrCostingMoreEachTime) {
  std::string strokes = "{points = [[0, 0]], radius = 6, height = 10},";
  const std::vector<Coordinates> around{steps(-60, 1, 121), steps(-60, 1, 121)};
  const std::vector<float> bump = sample_grid(stack_of(sculpt(strokes)), around);
  const std::string smooth = "{action = 'smooth', points = [[1, 2]], radius = 40, softness = 0.1},";
  const std::vector<float> spread = sample_grid(stack_of(sculpt(strokes + smooth)), around);
  EXPECT_LT(std::ranges::max(spread), 1.5);
  EXPECT_NEAR(mean(spread), mean(bump), 0.1 * mean(bump));
  // If each stroke sampled the ones before it anew, this would never end.
  for (int i = 0; i < 60; ++i) strokes += smooth;
  EXPECT_LT(std::ranges::max(sample_grid(stack_of(sculpt(strokes)), around)), std::ranges::max(spread) / 2);
}

TEST(Sculpt, ARampHasAnEvenGradeAlsoRoundABend) {
  const Field straight =
      stack_of(sculpted_hillside +
               sculpt("{points = [[0, 0]], radius = 20, height = 30},"
                      "{action = 'ramp', points = [[-40, 0], [40, 0]], radius = 10, softness = 0.3, height = 20}"));
  EXPECT_THAT(sample_grid(straight, {{-40, -20, 0, 40}, {5}}),
              testing::Pointwise(testing::FloatNear(1e-3F), {60, 50, 40, 20}));
  const Field bent = stack_of(
      sculpt("{action = 'ramp', points = [[0, 0], [100, 0], [100, 100]], radius = 10, softness = 0, height = 20}"));
  EXPECT_THAT(sample_points(bent, {{50, 100, 100}, {0, 0, 50}}),
              testing::Pointwise(testing::FloatNear(1e-3F), {5, 10, 15}));
  const std::vector<float> inner_edge = sample_points(bent, {steps(90, 0.1, 80), steps(2, 0.1, 80)});
  for (std::size_t i = 1; i < inner_edge.size(); ++i) EXPECT_NEAR(inner_edge[i], inner_edge[i - 1], 0.05);
}

TEST(Sculpt, OnAPlanetARampAndSmoothingCrossTheDateLine) {
  const std::string path = "points = [[170, 0], [-170, 0]], radius = 3, softness = 0.2";
  const Field ramp = stack_of(sculpt("{action = 'ramp', height = 40, " + path + "}"), sculpted_globe);
  EXPECT_THAT(sample_points(ramp, along_parallel({170, 175, 180, 185, 190}, 1)),
              testing::Pointwise(testing::FloatNear(0.05F), {0, 10, 20, 30, 40}));
  const std::vector<Coordinates> points = along_parallel(steps(170, 0.05, 400), 2);
  const std::string ground = "{type = 'constant', value = 50}," + rubble;
  const std::vector<float> smooth =
      sample_points(stack_of(ground + sculpt("{action = 'smooth', " + path + "}"), sculpted_globe), points);
  EXPECT_LT(deviation(smooth), deviation(sample_points(stack_of(ground, sculpted_globe), points)) / 4);
  EXPECT_NEAR(mean(smooth), 50, 0.3);
}

TEST(Sculpt, AGridHasTheBitsOfItsPointsAndTheFootprintHoldsEveryChange) {
  const Field field = stack_of(rubble + sculpt("{action = 'smooth', points = [[0, 0], [30, 9]], radius = 12},"
                                               "{action = 'ramp', points = [[-9, 20], [20, -9]], radius = 7}"));
  const Coordinates axis = steps(-40, 1.5, 60);
  std::vector<Coordinates> points(2);
  for (const double z : axis) {
    points[0].insert(points[0].end(), axis.begin(), axis.end());
    points[1].insert(points[1].end(), axis.size(), z);
  }
  const std::vector<float> values = sample_grid(field, {axis, axis});
  EXPECT_TRUE(same_bits(values, sample_points(field, points)));
  const std::vector<float> before = sample_grid(stack_of(rubble), {axis, axis});
  const std::vector<Ball>& footprint = field.program()->layers.back()->footprint.value();
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto holds = [&](const Ball& ball) { return ball.touches({{points[0][i], 0, points[1][i]}, 0}); };
    EXPECT_TRUE(values[i] == before[i] || std::ranges::any_of(footprint, holds)) << i;
  }
}

TEST(Sculpt, SmoothingThatWouldTakeForEverIsRefused) {
  const std::string layer = sculpt("{action = 'smooth', points = [[0, 0], [1e6, 0]], radius = 0.01}");
  EXPECT_THAT(all_text(faults_of(endless + "height = [" + layer + "]")), testing::HasSubstr("a wider brush"));
}

}  // namespace
}  // namespace knoll::test
