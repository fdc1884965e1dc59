#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <ranges>

#include "country/audit.hpp"
#include "place/country/journeys.hpp"
#include "recipe/literal.hpp"
#include "world/heights/height_ground.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test {
namespace {

/// For each town, a number that it shares with those on the same landmass. The land is sampled every 250 m.
std::vector<std::size_t> landmasses_of(const World& world, const std::vector<SettlementInfo>& towns,
                                       const DVec3& centre, double side) {
  constexpr double step = 250;
  const auto width = static_cast<std::size_t>(side / step) + 2;
  const DVec3 corner = centre - DVec3(side / 2, 0, side / 2);
  std::vector<DVec3> points;
  points.reserve(width * width);
  for (std::size_t row = 0; row < width; ++row) {
    for (std::size_t column = 0; column < width; ++column) points.push_back(corner + DVec3(column, 0, row) * step);
  }
  Scratch scratch;
  points = world.heights().drop(points, scratch, step);
  std::vector<std::size_t> masses(points.size());
  std::vector<std::size_t> found;
  for (const SettlementInfo& town : towns) {
    const DVec3 at = (town.position - corner) / step + 0.5;
    const std::size_t first = static_cast<std::size_t>(at.z) * width + static_cast<std::size_t>(at.x);
    for (std::vector open(masses[first] == 0 ? 1 : 0, first); !open.empty();) {
      const std::size_t node = open.back();
      open.pop_back();
      masses[node] = first + 1;
      for (const std::size_t next :
           {node - width, node + width, node - (node % width > 0 ? 1 : 0), node + (node % width + 1 < width ? 1 : 0)}) {
        if (next < points.size() && masses[next] == 0 && points[next].y > 0) open.push_back(next);
      }
    }
    found.push_back(masses[first]);
  }
  return found;
}

// KNOLL_COUNTRY=FIRST,SEEDS,KM looks at more seeds, and at wider squares.
TEST(Continent, ItsTownsAndRoadsKeepTheirPromisesAndNearlyAllTownsOfALandmassAreJoined) {
  std::array<long, 3> wanted{-1, 1, 6};
  if (char* text = std::getenv("KNOLL_COUNTRY")) {  // NOLINT(concurrency-mt-unsafe): no other thread runs yet.
    for (long& number : wanted) number = std::strtol(text + (*text == ',' ? 1 : 0), &text, 10);
  }
  const auto [first, seeds, kilometres] = wanted;
  for (long seed = first; seed < first + seeds; ++seed) {
    Recipe recipe = must(Recipe::parse(std::string(*preset_text("continent")), "continent"));
    if (seed >= 0) must(recipe.set(parse_path("seed"), std::to_string(seed)));
    // The caches hold a whole row of the audit's squares, so that little is planned twice.
    const World world = must(World::compile(recipe, {}, {.cached_tiles = 3000}));
    const double side = 1000.0 * static_cast<double>(kilometres);
    const DVec3 centre = world.domain().home();
    const CountryAudit audit = audit_country(world, centre, side, 2000, world.settings().highways->max_grade);
    const std::vector<std::size_t> masses = landmasses_of(world, audit.towns, centre, side);
    std::map<std::size_t, std::map<std::uint32_t, std::size_t>> sizes;
    for (std::size_t i = 0; i < masses.size(); ++i) ++sizes[masses[i]][audit.networks[i]];
    std::size_t joined = 0;
    for (const auto& [mass, networks] : sizes) joined += std::ranges::max(networks | std::views::values);
    // A town that is not on its landmass's largest network has to be reported, unless its own is a large one too.
    std::size_t alone = 0;
    for (std::size_t i = 0; i < audit.towns.size(); ++i) {
      const std::size_t size = sizes[masses[i]][audit.networks[i]];
      if (size > 1 && (size > country::CutOffFinder::largest_group ||
                       size == std::ranges::max(sizes[masses[i]] | std::views::values)))
        continue;
      const SettlementInfo& town = audit.towns[i];
      const GroundRect area{town.position, DVec2(2 * town.radius)};
      const Diagnostics warnings =
          town_shortfalls_under(world, world.domain().cells_under(world.domain().recipe_area(area)));
      alone += warnings.size();
      // Near the edge of the square, its roads may lead to the others by way of towns outside.
      const auto is_inside = [&](std::size_t other) {
        const DVec3 offset = audit.towns[other].position - centre;
        return audit.networks[other] != audit.networks[i] ||
               std::max(std::fabs(offset.x), std::fabs(offset.z)) < side / 2 - 8000;
      };
      bool must_be_reported = true;
      for (std::size_t other = 0; other < audit.towns.size(); ++other) must_be_reported &= is_inside(other);
      EXPECT_TRUE(!must_be_reported || all_text(warnings).find("is cut off by") != std::string::npos)
          << size << " towns at " << town.position.x << ' ' << town.position.z;
    }
    fmt::print("seed {}: {}; {} joined on {} landmasses, {} reported as cut off\n", seed, audit.text(), joined,
               sizes.size(), alone);
    static_cast<void>(std::fflush(stdout));
    EXPECT_EQ(audit.broken_promises(), 0U);
    EXPECT_GE(static_cast<double>(joined), 0.95 * static_cast<double>(audit.towns.size()));
    EXPECT_TRUE(seed >= 0 || audit.towns.size() >= 4);
  }
}

}  // namespace
}  // namespace knoll::test
