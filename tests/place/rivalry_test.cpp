#include "place/scatter/rivalry.hpp"

#include <algorithm>
#include <numeric>

#include "base/simd.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// The rounds of selection as they are defined, over all pairs.
std::vector<bool> taken_by_definition(const Candidates& all, std::vector<bool> open, double distance, int rounds) {
  std::vector<bool> taken(all.count);
  for (int round = 0; round < rounds; ++round) {
    const std::vector<bool> was_open = open;
    const std::vector<bool> was_taken = taken;
    for (std::size_t i = 0; i < all.count; ++i) {
      bool waits = false;
      bool is_refused = false;
      for (std::size_t j = 0; was_open[i] && j < all.count; ++j) {
        if (all.ranks[j] <= all.ranks[i] || length(all.foot(i) - all.foot(j)) >= distance) continue;
        waits = waits || was_open[j];
        is_refused = is_refused || was_taken[j];
      }
      open[i] = was_open[i] && waits && !is_refused;
      taken[i] = was_taken[i] || (was_open[i] && !waits && !is_refused);
    }
  }
  return taken;
}

TEST(Rivalry, AGridOfAnyWidthAndALooseListGiveTheDefinedResultOnEveryInstructionSet) {
  Scratch scratch;
  for (const std::size_t width : {3U, 31U, 32U, 64U, 71U}) {
    Candidates all(width * 9, scratch);
    Flags open(all.count);
    std::vector<bool> is_open(all.count);
    for (std::size_t i = 0; i < all.count; ++i) {
      const Random random = Random{width}.with(i);
      const std::size_t row = i / width;
      all.feet[0][i] = static_cast<double>(i % width) + random.with(0).share();
      all.feet[1][i] = 0.3 * random.with(1).share();
      all.feet[2][i] = static_cast<double>(row) + random.with(2).share();
      all.ranks[i] = random.bits;
      is_open[i] = random.with(3).share() < 0.9;
      open.set(i, is_open[i]);
    }
    const std::vector<bool> expected = taken_by_definition(all, is_open, 1.5, 3);
    EXPECT_GT(std::ranges::count(expected, true), std::ssize(expected) / 8);
    const auto expect_taken = [&](const Rivalry& rivalry) {
      const Flags taken = rivalry.settle(open, 3);
      for (std::size_t i = 0; i < all.count; ++i) ASSERT_EQ(taken.has(i), expected[i]) << width << ", " << i;
    };

    std::vector<std::uint32_t> members(all.count);
    std::iota(members.begin(), members.end(), 0U);
    Rivalry loose(all, 1.5);
    loose.compare_among(members, compass_for({0, 1, 0}));
    expect_taken(loose);
    for (const std::string& simd : simd_available()) {
      must(cap_simd(simd));
      Rivalry grid(all, 1.5);
      for (std::size_t offset = 1; offset <= 2 * width + 2; ++offset) grid.compare_along(0, all.count, offset);
      must(cap_simd(""));
      expect_taken(grid);
    }
  }
}

}  // namespace
}  // namespace knoll::test
