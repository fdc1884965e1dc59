#include "mesh/simplify.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <set>

#include "base/exact.hpp"
#include "base/hash.hpp"
#include "base/simd.hpp"
#include "mesh/grid_mesh.hpp"
#include "support/plumb.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

using Indices = std::vector<std::uint32_t>;

template <class Height>
Grid<float> sampled_grid(std::size_t width, std::size_t rows, const Height& height) {
  Grid<float> grid(width, rows);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < width; ++column)
      grid.at(column, row) = static_cast<float>(height(static_cast<double>(column), static_cast<double>(row)));
  }
  return grid;
}

double jitter(double x, double z) { return Random{}.with(floor_to_int(x)).with(floor_to_int(z)).share(); }
double hills(double x, double z) {
  return 6 * sin_degrees(7 * x + 2 * z) * cos_degrees(5 * z) + sin_degrees(23 * x) + 0.1 * jitter(x, z);
}
/// Full of ties.
double steps_of(double x, double z) { return std::floor(hills(x, z) / 2); }

Indices simplified(const HeightGrid& relief, double max_error, const std::vector<SampleConstraint>& holds = {}) {
  Scratch scratch;
  return simplify(relief, max_error, holds, scratch);
}

/// As floats.
std::vector<DVec3> corners_of(const HeightGrid& relief, const Indices& indices) {
  std::vector<DVec3> corners;
  corners.reserve(indices.size());
  for (const std::uint32_t i : indices)
    corners.emplace_back(Vec3(relief.point(i % relief.heights.width, i / relief.heights.width)));
  return corners;
}

Plumb plumb_of(const HeightGrid& relief, const Indices& indices) {
  return {corners_of(relief, indices), relief.is_bent()};
}

/// The triangles are within the bound of every sample, face up, and cover the grid once with no T-junction.
void expect_sound(const HeightGrid& relief, const Indices& indices, double max_error) {
  const std::size_t width = relief.heights.width;
  const std::size_t rows = relief.heights.rows;
  Indices all(width * rows);
  std::iota(all.begin(), all.end(), 0);
  const Plumb plumb = plumb_of(relief, indices);
  EXPECT_LE(plumb.widest_gap(corners_of(relief, all)), max_error + 1e-12);
  EXPECT_EQ(plumb.overturned(), 0U);

  std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (std::size_t i = 0; i < indices.size(); ++i) edges.emplace(indices[i], indices[i % 3 == 2 ? i - 2 : i + 1]);
  EXPECT_EQ(edges.size(), indices.size());
  double open_length = 0;
  for (const auto& [from, to] : edges) {
    if (!edges.contains({to, from}))
      open_length += length(DVec3(from % width, 0, from / width) - DVec3(to % width, 0, to / width));
  }
  EXPECT_EQ(open_length, static_cast<double>(2 * (width + rows - 2)));
}

TEST(Simplify, NoSampleIsFurtherFromTheTrianglesThanAsked) {
  for (const auto& [width, rows] : {std::pair(2, 2), {2, 40}, {41, 2}, {3, 3}, {57, 34}, {700, 4}, {270, 20}}) {
    for (const auto height : {hills, steps_of, jitter}) {
      for (const double max_error : {0.0, 0.05, 0.6, 3.0}) {
        const Grid<float> grid = sampled_grid(width, rows, height);
        expect_sound({grid}, simplified({grid}, max_error), max_error);
      }
    }
  }
}

TEST(Simplify, APlaneNeedsTwoTrianglesAndASpikeIsNotMissed) {
  const Grid<float> ramp = sampled_grid(90, 70, [](double x, double z) { return 0.3 * x - 0.1 * z; });
  EXPECT_EQ(simplified({ramp}, 0.001).size(), 6U);
  Grid<float> level(16'385, 5, 1, 1234.5F);
  EXPECT_EQ(simplified({level}, 0).size(), 6U);
  for (const std::uint32_t spike : {9'001U, 16'385U + 4'096, 2 * 16'385U + 8'192, 3 * 16'385U + 16'383}) {
    level.values[spike] += 1;
    EXPECT_THAT(simplified({level}, 0.99), testing::Contains(spike));
    EXPECT_EQ(simplified({level}, 1.01).size(), 6U);
    level.values[spike] -= 1;
  }
}

TEST(Simplify, ABowlTakesNoMoreThanTwiceTheTrianglesOfTheBestMesh) {
  // On the bowl r * r / 100, the largest triangle within 1 m is equilateral in a circle of radius 10: 130 square
  // metres.
  const Grid<float> bowl = sampled_grid(257, 257, [](double x, double z) { return (x * x + z * z) / 100; });
  EXPECT_LT(simplified({bowl}, 1).size() / 3, 2 * 256 * 256 / 130U);
}

TEST(Simplify, TheTrianglesAreTheSameOnEveryInstructionSet) {
  for (const auto height : {hills, steps_of}) {
    const Grid<float> grid = sampled_grid(150, 90, height);
    const Indices usual = simplified({grid}, 0.3);
    for (const std::string& name : simd_available()) {
      must(cap_simd(name));
      EXPECT_EQ(simplified({grid}, 0.3), usual) << name;
    }
    must(cap_simd(""));
  }
}

TEST(Simplify, ABorderDependsOnlyOnItsOwnSamplesInEitherDirection) {
  const auto mesa = [](double x, double /*z*/) { return std::fabs(x - 40) < 11 ? 5.0 : 0.0; };
  for (const auto height : {hills, steps_of, +mesa}) {
    // The first row of one is the last column of the other, backwards.
    const Grid<float> one = sampled_grid(81, 30, height);
    const Grid<float> other =
        sampled_grid(9, 81, [&](double x, double z) { return x == 8 ? height(80 - z, 0) : x * z; });
    std::set<std::uint32_t> along_one;
    std::set<std::uint32_t> along_other;
    for (const std::uint32_t i : simplified({one}, 0.7)) {
      if (i < 81) along_one.insert(i);
    }
    for (const std::uint32_t i : simplified({other}, 0.7)) {
      if (i % 9 == 8) along_other.insert(80 - i / 9);
    }
    EXPECT_EQ(along_one, along_other);
    EXPECT_THAT(along_one.size(), testing::AllOf(testing::Gt(4U), testing::Lt(30U)));
  }
}

/// Points inside each triangle of the full mesh whose corners are all held.
std::vector<DVec3> held_ground(const HeightGrid& relief, const std::vector<SampleConstraint>& holds) {
  const Indices full = grid_triangles(relief.heights);
  const std::vector<DVec3> corners = corners_of(relief, full);
  std::vector<DVec3> points;
  for (std::size_t i = 0; i < full.size(); i += 3) {
    if (std::min({holds[full[i]], holds[full[i + 1]], holds[full[i + 2]]}) == SampleConstraint::none) continue;
    for (std::size_t k = 0; k < 3; ++k)
      points.push_back(0.1 * corners[i + k] + 0.4 * corners[i + (k + 1) % 3] + 0.5 * corners[i + (k + 2) % 3]);
  }
  return points;
}

template <class IsHeld>
std::vector<SampleConstraint> holds_where(std::size_t side, SampleConstraint hold, const IsHeld& is_held) {
  std::vector<SampleConstraint> holds(side * side);
  std::ranges::transform(sampled_grid(side, side, is_held).values, holds.begin(),
                         [&](float value) { return value > 0 ? hold : SampleConstraint::none; });
  return holds;
}

TEST(Simplify, HeldGroundStaysPutBetweenItsSamplesToo) {
  const auto is_on_pad = [](double x, double z) { return std::fabs(x - 40) + std::fabs(z - 8) < 17; };
  const auto is_on_lane = [](double x, double z) { return std::fabs(z - 0.4 * x - 30) < 4; };
  const auto is_on_either = [&](double x, double z) { return is_on_pad(x, z) || is_on_lane(x, z); };
  // The lane curves so gently that any three samples in a row are straight to float rounding.
  const Grid<float> grid = sampled_grid(65, 65, [&](double x, double z) {
    if (is_on_pad(x, z)) return x < 44 ? 3.3 : 3.3 + 0.07 * (x - 44);
    return is_on_lane(x, z) ? 4 + 3e-7 * x * x : hills(x, z);
  });
  const std::vector<SampleConstraint> holds = holds_where(65, SampleConstraint::ground, is_on_either);
  const Indices indices = simplified({grid}, 5, holds);
  expect_sound({grid}, indices, 5);
  EXPECT_LT(plumb_of({grid}, indices).widest_gap(held_ground({grid}, holds)), 2e-6);
}

TEST(Simplify, AFlatPadKeepsOnlyItsRim) {
  const auto is_on_pad = [](double x, double z) { return std::max(std::fabs(x - 30), std::fabs(z - 30)) <= 10; };
  const Grid<float> grid =
      sampled_grid(65, 65, [&](double x, double z) { return is_on_pad(x, z) ? 3.3 : hills(x, z); });
  const std::vector<SampleConstraint> holds = holds_where(65, SampleConstraint::ground, is_on_pad);
  std::set<std::uint32_t> on_pad;
  for (const std::uint32_t i : simplified({grid}, 0.1, holds)) {
    if (holds[i] == SampleConstraint::ground) on_pad.insert(i);
  }
  EXPECT_EQ(on_pad.size(), 4 * 20U);
}

TEST(Simplify, ATriangleOfTheFullMeshStaysIfItsCornersAreHeld) {
  const Grid<float> grid = sampled_grid(65, 65, [](double x, double z) { return 3 * jitter(z, x); });
  for (const double share : {0.3, 0.7, 1.0}) {
    const auto holds =
        holds_where(65, SampleConstraint::vertex, [&](double x, double z) { return jitter(x, z + 99) < share; });
    const Indices indices = simplified({grid}, 10, holds);
    expect_sound({grid}, indices, 10);
    EXPECT_LT(plumb_of({grid}, indices).widest_gap(held_ground({grid}, holds)), 1e-12);
  }
}

/// A face of a cube, bent onto a ball of radius 100.
std::vector<DVec3> face_of(const Grid<float>& heights) {
  const auto bend = [&](std::size_t index) {
    const double angle = 90 * static_cast<double>(index) / static_cast<double>(heights.width - 1) - 45;
    return sin_degrees(angle) / cos_degrees(angle);
  };
  std::vector<DVec3> points(heights.values.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = unit(DVec3(bend(i % heights.width), 1, bend(i / heights.width))) * (100.0 + heights.values[i]);
  return points;
}

TEST(Simplify, OnAPlanetTheErrorIsAlongTheLocalUpAndCountsTheSagOfAChord) {
  const auto smooth = [](double /*x*/, double /*z*/) { return 0.0; };
  for (const auto height : {+smooth, hills, steps_of}) {
    for (const double max_error : {0.1, 1.5, 40.0}) {
      const Grid<float> grid = sampled_grid(65, 65, height);
      const std::vector<DVec3> points = face_of(grid);
      const Indices indices = simplified({grid, points}, max_error);
      expect_sound({grid, points}, indices, max_error);
      EXPECT_LT(indices.size(), static_cast<double>(grid_triangles(grid).size()) * (max_error < 1 ? 0.9 : 0.2));
    }
  }
}

TEST(Simplify, AGridOfLatitudesKeepsTheBoundThoughItsRowsAreCurved) {
  for (const auto& [step, north] : {std::pair(0.5, 70.0), {1.0, 89.0}, {2.0, 30.0}, {3.5, 85.0}}) {
    for (const double amplitude : {0.0, 0.4}) {
      const Grid<float> grid = sampled_grid(101, 46, [&](double x, double z) { return amplitude * steps_of(x, z); });
      std::vector<DVec3> points(grid.values.size());
      for (std::size_t i = 0; i < points.size(); ++i) {
        const DVec2 cell(i % 101, i / 101);
        points[i] = direction_at(cell.x * step, north - cell.y * step) * (100.0 + grid.values[i]);
      }
      for (const double max_error : {0.3, 50.0})
        expect_sound({grid, points}, simplified({grid, points}, max_error), max_error);
    }
  }
}

TEST(Simplify, APadOnAPlanetStaysPutWhetherItIsAPlaneOrFollowsTheCurve) {
  const auto is_on_pad = [](double x, double z) { return std::max(std::fabs(x - 32), std::fabs(z - 32)) <= 10; };
  const std::vector<SampleConstraint> holds = holds_where(65, SampleConstraint::ground, is_on_pad);
  Grid<float> grid(65, 65, 1, 2);
  const std::vector<DVec3> curved = face_of(grid);
  const Indices on_curve = simplified({grid, curved}, 3, holds);
  EXPECT_LT(plumb_of({grid, curved}, on_curve).widest_gap(held_ground({grid, curved}, holds)), 1e-9);

  for (std::size_t i = 0; i < holds.size(); ++i) {
    if (holds[i] == SampleConstraint::ground) grid.values[i] = static_cast<float>(102 / unit(curved[i]).y - 100);
  }
  const std::vector<DVec3> plane = face_of(grid);
  const Indices on_plane = simplified({grid, plane}, 3, holds);
  EXPECT_LT(plumb_of({grid, plane}, on_plane).widest_gap(held_ground({grid, plane}, holds)), 2e-5);
  EXPECT_LT(on_plane.size(), on_curve.size() / 2);
}

}  // namespace
}  // namespace knoll::test
