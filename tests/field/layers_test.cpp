#include <gmock/gmock.h>

#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using testing::FloatNear;
using testing::Pointwise;

/// What the layers make of each input from -100 to 100.
std::vector<float> through(const std::string& layers, const Coordinates& inputs) {
  const std::string ramp =
      "{type = 'gradient', from = [-100, 0], to = [100, 0], amplitude = 200}, {type = 'constant', value = -100},";
  return sample_grid(stack_of(ramp + layers), {inputs, {0}});
}

auto near(const std::vector<float>& expected) { return Pointwise(FloatNear(1e-3F), expected); }

TEST(Layers, BlendModesDoTheirArithmetic) {
  const auto blended = [](const std::string& keys) {
    return through("{type = 'constant', value = 4, " + keys + "}", {-10, 4, 20});
  };
  EXPECT_THAT(blended("blend = 'add'"), near({-6, 8, 24}));
  EXPECT_THAT(blended("blend = 'subtract'"), near({-14, 0, 16}));
  EXPECT_THAT(blended("blend = 'multiply'"), near({-40, 16, 80}));
  EXPECT_THAT(blended("blend = 'min'"), near({-10, 4, 4}));
  EXPECT_THAT(blended("blend = 'max'"), near({4, 4, 20}));
  EXPECT_THAT(blended("blend = 'replace'"), near({4, 4, 4}));
  EXPECT_THAT(blended("blend = 'smooth_max', smoothness = 8"), near({4, 6, 20}));
  EXPECT_THAT(blended("blend = 'smooth_min', smoothness = 8"), near({-10, 2, 4}));
  EXPECT_THAT(blended("blend = 'replace', mask = 0.25"), near({-6.5, 4, 16}));
  EXPECT_THAT(blended("mute = true"), near({-10, 4, 20}));
}

TEST(Layers, AFieldMasksALayerAndIsHeldBetweenZeroAndOne) {
  const Field field =
      field_of(endless +
               "height = [{type = 'constant', value = 10, mask = 'ramp'}]\n"
               "fields.ramp = [{type = 'gradient', to = [30, 0], amplitude = 3}, {type = 'constant', value = -1}]");
  EXPECT_THAT(sample_grid(field, {{0, 15, 30}, {0}}), near({0, 5, 10}));
}

TEST(Layers, FiltersReshapeWhatIsBelow) {
  EXPECT_THAT(through("{type = 'clamp', range = [-5, 7]}", {-50, 1, 50}), near({-5, 1, 7}));
  EXPECT_THAT(through("{type = 'multiply', by = 3}", {-2, 5}), near({-6, 15}));
  EXPECT_THAT(through("{type = 'remap', from = [0, 10], to = [1, 3]}", {-5, 5, 50}), near({1, 2, 3}));
  EXPECT_THAT(through("{type = 'remap', from = [0, 10], invert = true, clamp = false}", {-5, 2, 20}),
              near({1.5, 0.8, -1}));
  EXPECT_THAT(through("{type = 'remap', from = [3, 3]}", {2, 4}), near({0, 1}));
  EXPECT_THAT(through("{type = 'normalize', to = [0, 4]}", {-100, 0, 100}), near({0, 2, 4}));
  EXPECT_THAT(through("{type = 'terrace', step = 10, sharpness = 1}", {-16, -14, 3, 7, 12}),
              near({-20, -10, 0, 10, 10}));
  EXPECT_THAT(through("{type = 'terrace', step = 10, sharpness = 0}", {-16, 3}), near({-16, 3}));
}

TEST(Layers, ARadialGradientRisesWithDistance) {
  const Field bowl = stack_of("{type = 'gradient', shape = 'radial', from = [1, 1], to = [11, 1], amplitude = 10}");
  EXPECT_THAT(sample_points(bowl, {{1, 4, -50}, {1, -3, 0}}), near({0, 5, 10}));
}

TEST(Layers, ACurvePassesThroughItsPointsAndNeverOvershoots) {
  const std::string curve = "{type = 'curve', points = [[-50, 0], [0, 0], [1, 9], [60, 10]], amplitude = 2}";
  EXPECT_THAT(through(curve, {-90, -50, -20, 0, 1, 60, 90}), near({0, 0, 0, 0, 18, 20, 20}));
  const std::vector<float> values = through(curve, steps(-60, 0.05, 2600));
  for (std::size_t i = 1; i < values.size(); ++i) ASSERT_GE(values[i], values[i - 1] - 1e-5);
}

TEST(Layers, NormalisingAFlatFieldGivesTheLowEnd) {
  EXPECT_THAT(sample_grid(stack_of("{type = 'constant', value = 3}, {type = 'normalize', to = [5, 9]}"), {{0, 1}, {0}}),
              near({5, 5}));
}

TEST(Layers, MesasCoverTheShareAskedForAndHaveLevelTops) {
  const Coordinates axis = steps(0, 97, 400);
  for (const double coverage : {0.05, 0.3}) {
    const auto values = sample_grid(
        stack_of(
            "{type = 'mesas', amplitude = 1, variation = 0, talus = 0, ledges = 0, cliff_width = 0.1, coverage = " +
            std::to_string(coverage) + "}"),
        {axis, axis});
    EXPECT_NEAR(static_cast<double>(std::ranges::count(values, 1.0F)) / static_cast<double>(values.size()), coverage,
                0.025);
  }
}

TEST(Layers, DunesRiseSlowlyAndDropSteeplyDownwind) {
  const auto eastward = sample_grid(stack_of("{type = 'dunes', wind = 90, scale = 50, amplitude = 8, sinuosity = 0}"),
                                    {steps(0, 0.5, 40'000), {3}});
  double rising = 0;
  for (std::size_t i = 1; i < eastward.size(); ++i) rising += eastward[i] > eastward[i - 1] ? 1.0 / 40'000 : 0;
  EXPECT_NEAR(rising, 0.72, 0.06);
  EXPECT_NEAR(std::ranges::max(eastward), 8, 0.1);
}

TEST(Layers, GulliesRunDownhillWhicheverWayIsUp) {
  const auto roughness = [](const Field& field, const std::vector<Coordinates>& line) {
    const std::vector<float> values = sample_grid(field, line);
    std::vector<float> bends;
    for (std::size_t i = 2; i < values.size(); ++i) bends.push_back(values[i] - 2 * values[i - 1] + values[i - 2]);
    return deviation(bends);
  };
  const Coordinates along = steps(-1500, 3, 1000);
  const std::string gullies = "amplitude = 2000}, {type = 'gullies', scale = 60, depth = 3, octaves = 1}";
  const Field plane = stack_of("{type = 'gradient', from = [-2000, 0], to = [2000, 0], " + gullies);
  EXPECT_GT(roughness(plane, {{0}, along}), 2.5 * roughness(plane, {along, {0}}));
  // On a sphere, where up is +X and the ground rises toward +Y.
  const Field sphere = stack_of("{type = 'gradient', from = [0, -2000, 0], to = [0, 2000, 0], " + gullies,
                                {.dimensions = 3, .radius = 1e5});
  EXPECT_GT(roughness(sphere, {{1e5}, {0}, along}), 2.5 * roughness(sphere, {{1e5}, along, {0}}));
}

TEST(Layers, SculptStrokesRaiseLowerAndFlattenAlongTheirPaths) {
  const auto sculpted = [](const std::string& stroke) {
    return through("{type = 'sculpt', strokes = [{points = [[0, 0], [20, 0]], radius = 10, " + stroke + "}]}",
                   {-20, -5, 10, 29});
  };
  EXPECT_THAT(sculpted("height = 4, softness = 0"), near({-20, -1, 14, 33}));
  EXPECT_THAT(sculpted("action = 'lower', height = 1000, strength = 0.1"), near({-20, -55, -90, 26.2F}));
  EXPECT_THAT(sculpted("action = 'flatten', softness = 0"), near({-20, 0, 0, 0}));
  EXPECT_THAT(sculpted("action = 'flatten', height = 7, softness = 0"), near({-20, 7, 7, 7}));
}

TEST(Layers, LatitudeRisesEvenlyWithAngle) {
  const Field field = stack_of("{type = 'latitude', amplitude = 90, signed = true}", {.dimensions = 3, .radius = 2});
  EXPECT_THAT(sample_points(field, {{2, 0, 0}, {0, 1, -2}, {0, std::sqrt(3.0), 0}}), near({0, 30, -90}));
}

TEST(Layers, ContinentsHaveTheShareOfLandAskedFor) {
  const Space space{.dimensions = 3, .radius = 1000};
  std::vector<Coordinates> points(3);
  for (int i = 0; i < 20'000; ++i) {
    const DVec3 way = direction_at(Random{}.with(i).between(0, 360), std::asin(i / 10'000.0 - 1) * 57.29578);
    for (int axis = 0; axis < 3; ++axis) points[axis].push_back(1000 * way[axis]);
  }
  const auto flat =
      sample_points(stack_of("{type = 'continents', land = 0.3, plains = 10, mountains = 0}", space), points);
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(flat, [](float height) { return height > 0; })), 6000, 300);
  const auto ranges = sample_points(
      stack_of("{type = 'continents', land = 1, plains = 0, mountains = 100, range_width = 0.12}", space), points);
  EXPECT_GT(std::ranges::max(ranges), 60);
  EXPECT_GT(std::ranges::count(ranges, 0.0F), 7000) << "the middles of the plates have no mountains";
}

TEST(Layers, ACraterHasALevelFloorAndARimAndHalfTheWidthBringsFourTimesAsMany) {
  const auto craters = [](const std::string& width) {
    return stack_of("{type = 'craters', age = 0, roughness = 0, density = 0.3, scale = " + width +
                    ", smallest = " + width + "}");
  };
  // Counts the places where a line across the plain drops into a bowl, which goes with number times width.
  const auto crossings = [&](const std::string& width) {
    const auto values = sample_grid(craters(width), {steps(0, 1, 20'000), steps(0, 301, 40)});
    double count = 0;
    for (std::size_t i = 1; i < values.size(); ++i) count += values[i - 1] >= 0 && values[i] < -1e-3 ? 1 : 0;
    return count;
  };
  EXPECT_NEAR(crossings("50") / crossings("100"), 2, 0.3);

  const Coordinates axis = steps(0, 4, 500);
  const auto field = sample_grid(craters("100"), {axis, axis});
  const auto [floor, rim] = std::ranges::minmax(field);
  EXPECT_LT(floor, -5);
  EXPECT_GT(rim, 2);
  const auto between = [&](float low, float high) {
    return std::ranges::count_if(field, [&](float h) { return h >= low && h < high; });
  };
  EXPECT_GT(2 * between(-20, -5), 3 * between(-5, -1)) << "more of a bowl is floor than wall";
}

TEST(Layers, AWarpMovesAFieldByNoMoreThanItsDistance) {
  const Field field = field_of(endless +
                               "height = [{type = 'field', field = 'x', warp = 20}]\n"
                               "fields.x = [{type = 'gradient', to = [4000, 0], amplitude = 4000}]");
  const std::vector<float> values = sample_grid(field, {{500}, steps(0, 5, 2000)});
  EXPECT_GE(std::ranges::min(values), 480);
  EXPECT_LE(std::ranges::max(values), 520);
  EXPECT_GT(deviation(values), 2);
}

}  // namespace
}  // namespace knoll::test
