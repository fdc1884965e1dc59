#include <algorithm>

#include "base/simd.hpp"
#include "field/noise/noise.hpp"
#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

const std::vector<std::string> smooth_bases{"noise = 'perlin'",
                                            "noise = 'simplex'",
                                            "noise = 'value'",
                                            "noise = 'cellular'",
                                            "noise = 'cellular', cell = 'f2'",
                                            "noise = 'cellular', cell = 'edge'"};

Field noise(const std::string& keys, std::size_t dimensions = 2) {
  return stack_of("{type = 'noise', " + keys + "}", {.dimensions = dimensions});
}

/// A line through space that follows no axis.
std::vector<Coordinates> slant(std::size_t dimensions, double start, double step, std::size_t count) {
  std::vector<Coordinates> axes{steps(start, step * 0.8, count), steps(start / 3, step * 0.6, count)};
  if (dimensions == 3) axes = {steps(start, step * 0.48, count), steps(5, step * 0.64, count), axes[1]};
  return axes;
}

std::vector<float> differences(const std::vector<float>& values) {
  std::vector<float> result;
  for (std::size_t i = 1; i < values.size(); ++i) result.push_back(values[i] - values[i - 1]);
  return result;
}

double correlation(const std::vector<float>& a, const std::vector<float>& b) {
  std::vector<float> products(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) products[i] = a[i] * b[i];
  return (mean(products) - mean(a) * mean(b)) / (deviation(a) * deviation(b));
}

void expect_grid_equals_points(const Field& field, std::size_t dimensions, double start) {
  std::vector<Coordinates> grid{steps(start, 1.7, 37), steps(-20, 2.3, 11), steps(start / 7, 3.1, 35)};
  grid.resize(dimensions);
  if (dimensions == 2) grid[1] = steps(-200, 2.3, 261);
  std::vector<Coordinates> points(dimensions);
  const std::vector<float> expected = sample_grid(field, grid);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (std::size_t axis = 0, rest = i; axis < dimensions; rest /= grid[axis++].size()) {
      points[axis].push_back(grid[axis][rest % grid[axis].size()]);
    }
  }
  EXPECT_GT(deviation(expected), 0);
  for (const std::string& simd : simd_available()) {
    must(cap_simd(simd));
    ASSERT_EQ(simd_in_use(), simd);
    EXPECT_TRUE(same_bits(sample_grid(field, grid), expected)) << simd;
    EXPECT_TRUE(same_bits(sample_points(field, points), expected)) << simd;
    must(cap_simd(""));
  }
}

TEST(Noise, AGridEqualsThePointQueryOnEveryInstructionSet) {
  std::vector<std::string> bases = smooth_bases;
  bases.emplace_back("noise = 'cellular', cell = 'value'");
  for (const std::string& basis : bases) {
    for (const std::string fractal : {"fbm", "ridged", "billow"}) {
      for (const std::size_t dimensions : {2, 3}) {
        SCOPED_TRACE(testing::Message() << basis << " " << fractal << " " << dimensions);
        const std::string keys =
            std::string(basis).append(", scale = 30, octaves = 4, lacunarity = 2.3, fractal = '").append(fractal) + "'";
        expect_grid_equals_points(noise(keys, dimensions), dimensions, fractal == "ridged" ? -30 : -3e10);
        if (fractal == "fbm") expect_grid_equals_points(noise(keys, dimensions), dimensions, 12);
      }
    }
  }
}

TEST(Field, EveryLayerGivesTheSameBitsOnAGridAsAtPoints) {
  const std::string recipe = contents(source_path("tests/recipes/everything.toml"));
  for (const Space& space : {Space{}, Space{.dimensions = 3}, Space{.dimensions = 3, .radius = 500}}) {
    expect_grid_equals_points(field_of(recipe, space), space.dimensions, -40);
  }
  const std::string round = contents(source_path("tests/recipes/planet.toml"));
  expect_grid_equals_points(field_of(round, {.dimensions = 3, .radius = 60}), 3, -40);
}

/// The steps between rows include whole multiples of 512 cells, and the starts places where a lattice wraps.
TEST(Noise, ASheetEqualsItsPointsHoweverFarApartAndFarOutTheyAre) {
  Scratch scratch;
  for (const std::size_t dimensions : {2U, 3U}) {
    const Noise fractal({.scale = 8, .octaves = 4}, dimensions, Random{3});
    for (const DVec2& walk : {DVec2(0, 0.3), DVec2(-900, 4096), DVec2(1.3e8, 7e4), DVec2(3e10, 0.3)}) {
      std::array<Coordinates, 3> axes;
      for (int row = 0; row < 75; ++row) {
        for (int column = 0; column < 37; ++column) {
          axes[0].push_back(walk.x + 0.4 * column);
          axes[1].push_back(walk.y * row);
          axes[2].push_back(0.002 * column * column);
        }
      }
      std::vector<float> points(axes[0].size());
      std::vector<float> sheet(points.size());
      fractal.sample({dimensions, false, {axes[0], axes[1], axes[2]}}, points, scratch);
      for (const std::string& simd : simd_available()) {
        must(cap_simd(simd));
        fractal.sample({dimensions, false, {axes[0], axes[1], axes[2]}, 37}, sheet, scratch);
        must(cap_simd(""));
        EXPECT_TRUE(same_bits(sheet, points)) << simd << " from " << walk.x;
      }
    }
  }
}

TEST(Noise, HasItsOwnValueWhereverItIsWantedHoweverFewSuchPlacesThereAre) {
  Scratch scratch;
  const Coordinates axis = steps(-30, 1.3, 21);
  const Noise fractal({.scale = 8, .octaves = 2}, 3, Random{3});
  const Positions grid{3, true, {axis, std::span(axis).first(5), axis}};
  std::vector<float> all(grid.size());
  fractal.sample(grid, all, scratch);
  for (const std::size_t every : {2U, 37U, 100'000U}) {
    std::vector<float> wanted(all.size(), -1);
    for (std::size_t i = every - 1; i < wanted.size(); i += every) wanted[i] = 1e-9F;
    std::vector<float> some(all.size(), 7);
    fractal.sample_where(wanted, grid, some, scratch);
    for (std::size_t i = 0; i < all.size(); ++i) ASSERT_TRUE(some[i] == all[i] || (wanted[i] < 0 && some[i] == 0)) << i;
  }
}

TEST(Field, TheResultDoesNotDependOnTheSizeAskedFor) {
  const Field field = field_of(contents(source_path("tests/recipes/everything.toml")));
  const Coordinates axis = steps(-8, 1, 24);
  const std::vector<float> whole = sample_grid(field, {axis, axis});
  Scratch scratch;
  for (const auto [width, rows] : std::vector<std::array<std::size_t, 2>>{{1, 1}, {3, 5}, {17, 1}, {4, 4}, {16, 16}}) {
    for (std::size_t first = 0; first + std::max(width, rows) <= axis.size(); first += 4) {
      constexpr float guard = 12345;
      std::vector<float> part(width * rows + 32, guard);
      field.sample({2, true, {std::span(axis).subspan(first, width), std::span(axis).subspan(first, rows)}},
                   std::span(part).subspan(16, width * rows), scratch);
      EXPECT_EQ(std::ranges::count(part, guard), 32);
      for (std::size_t i = 0; i < width * rows; ++i) {
        ASSERT_TRUE(same_bits(part[16 + i], whole[(first + i / width) * axis.size() + first + i % width]));
      }
    }
  }
}

TEST(Noise, IsAsRoughFarOutAsAtTheOrigin) {
  for (const std::string& basis : smooth_bases) {
    for (const std::size_t dimensions : {2, 3}) {
      const Field field = noise(basis + ", scale = 16, octaves = 4", dimensions);
      const auto roughness = [&](double start) {
        return deviation(differences(differences(sample_points(field, slant(dimensions, start, 0.25, 40'000)))));
      };
      for (const double far : {1e7, 3e10, -1e11})
        EXPECT_NEAR(roughness(far) / roughness(0), 1, 0.08) << basis << " at " << far;
    }
  }
}

TEST(Noise, IsContinuousAndFillsItsAmplitude) {
  for (const std::string& basis : smooth_bases) {
    for (const std::size_t dimensions : {2, 3}) {
      const auto values = sample_points(noise(basis + ", scale = 10, octaves = 1, amplitude = 5", dimensions),
                                        slant(dimensions, -2000, 0.02, 300'000));
      const auto [low, high] = std::ranges::minmax(values);
      EXPECT_TRUE(low >= -5 && high <= 5 && high - low > 6) << basis << " " << low << " " << high;
      for (const float step : differences(values)) ASSERT_LT(std::fabs(step), 0.06) << basis << " " << dimensions;
    }
  }
}

TEST(Noise, HasNoJumpWhereItsLatticeWraps) {
  const Field field = noise("scale = 1, octaves = 1");
  for (const double wrap : {0x1p27, -0x1p27, 0.49 * 0x1p28}) {
    for (const float step : differences(sample_points(field, {steps(wrap - 2, 0.001, 4000), steps(0, 0, 4000)}))) {
      ASSERT_LT(std::fabs(step), 0.004);
    }
  }
}

TEST(Noise, DistantCellsMirrorImagesAndOtherSeedsAreUnrelated) {
  const Coordinates axis = steps(0.3, 1.37, 300);
  for (const std::string& basis : smooth_bases) {
    const std::string keys = basis + ", scale = 1, octaves = 1";
    const auto here = sample_grid(noise(keys), {axis, axis});
    for (const double shift : {4, 5, 16, 256, 1024}) {
      EXPECT_NEAR(correlation(here, sample_grid(noise(keys), {steps(0.3 + shift, 1.37, 300), axis})), 0, 0.035)
          << basis << shift;
      EXPECT_NEAR(correlation(here, sample_grid(noise(keys), {axis, steps(0.3 + shift, 1.37, 300)})), 0, 0.035)
          << basis << shift;
    }
    // The one multiplication of the hash leaves a faint likeness at large powers of two, but never a repeat.
    EXPECT_LT(correlation(here, sample_grid(noise(keys), {steps(0.3 + 65536, 1.37, 300), axis})), 0.15);
    EXPECT_NEAR(correlation(here, sample_grid(noise(keys), {steps(-0.3, -1.37, 300), axis})), 0, 0.035);
    EXPECT_NEAR(correlation(here, sample_grid(noise(keys + ", seed = 1"), {axis, axis})), 0, 0.035);
  }
}

TEST(Noise, OffsetScrollsItAndStretchLengthensIt) {
  for (const std::string& basis : smooth_bases) {
    const Coordinates axis = steps(0, 3, 20);
    const auto moved =
        sample_grid(noise(basis + ", scale = 20, offset = [100, 7, -40], stretch = [2, 1, 4]", 3), {axis, axis, axis});
    const auto plain =
        sample_grid(noise(basis + ", scale = 20", 3), {steps(50, 1.5, 20), steps(7, 3, 20), steps(-10, 0.75, 20)});
    for (std::size_t i = 0; i < plain.size(); ++i) ASSERT_NEAR(moved[i], plain[i], 1e-4) << basis;
  }
}

TEST(Noise, CellsWithoutJitterHaveTheMeanDistanceOfASquareGrid) {
  const Coordinates axis = steps(0, 0.01, 100);
  const auto values = sample_grid(noise("noise = 'cellular', jitter = 0, scale = 1, octaves = 1"), {axis, axis});
  EXPECT_NEAR((mean(values) + 1) / 2, (std::sqrt(2.0) + std::asinh(1.0)) / 6, 1e-3);
}

TEST(Noise, PersistenceWeighsEachOctaveAgainstTheOneBefore) {
  const Coordinates axis = steps(0, 3.3, 400);
  const double one = deviation(sample_grid(noise("scale = 8, octaves = 1"), {axis, axis}));
  const double three = deviation(sample_grid(noise("scale = 8, octaves = 3, persistence = 0.6"), {axis, axis}));
  EXPECT_NEAR(three / one, std::sqrt(1 + 0.36 + 0.1296) / 1.96, 0.02);
}

}  // namespace
}  // namespace knoll::test
