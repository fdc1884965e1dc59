#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "../../bench/plain_automaton.hpp"
#include "base/hash.hpp"
#include "base/simd.hpp"

namespace knoll::test {
namespace {

using cells::BitGrid;
using cells::Neighbourhood;

TEST(Automaton, EqualsAPlainLoopForAnyRuleSizeAndInstructionSet) {
  for (const std::string& simd : simd_available()) {
    ASSERT_TRUE(cap_simd(simd));
    EXPECT_TRUE(rc::check([](std::uint64_t seed) {
      const Random random{seed};
      const std::size_t width = 1 + random.with(0).bits % 200;
      const std::size_t rows = 1 + random.with(1).bits % (seed % 4 == 0 ? 600 : 40);
      const auto neighbourhood = static_cast<Neighbourhood>(random.with(2).bits % 4);
      const auto counts = [&](int which) {
        return static_cast<std::uint32_t>(random.with(which).bits % (std::uint64_t{2} << neighbours_in(neighbourhood)));
      };
      const cells::Rule rule{neighbourhood, counts(3), counts(4)};
      std::vector<std::uint8_t> start(width * rows);
      for (std::size_t i = 0; i < start.size(); ++i) start[i] = random.with(i + 9).share() < random.share() ? 1 : 0;

      bench::PlainAutomaton plain(width, start);
      BitGrid now(width, start, 1);
      BitGrid next(width, rows);
      std::size_t differences = 0;
      for (int step = 0; step < 3; ++step) {
        plain.step(rule);
        next.follow(now, rule);
        std::swap(now, next);
        for (std::size_t i = 0; i < start.size(); ++i)
          differences += now.at(i % width, i / width) != plain.at(i % width, i / width) ? 1 : 0;
      }
      RC_ASSERT(differences == 0U);
    })) << simd;
  }
  ASSERT_TRUE(cap_simd(""));
}

TEST(Automaton, AGliderCrossesFromOneWordToTheNext) {
  constexpr std::size_t side = 130;
  const auto glider_at = [](std::size_t corner) {
    std::vector<std::uint8_t> bytes(side * side);
    for (const std::size_t cell : {std::size_t{1}, side + 2, 2 * side, 2 * side + 1, 2 * side + 2})
      bytes[corner * (side + 1) + cell] = 1;
    return bytes;
  };
  BitGrid now(side, glider_at(59), 1);
  BitGrid next(side, side);
  for (int step = 0; step < 4 * 6; ++step) {
    next.follow(now, *cells::parse_rule("B3/S23", Neighbourhood::square));
    std::swap(now, next);
  }
  const std::vector<std::uint8_t> expected = glider_at(65);
  for (std::size_t row = 40; row < 90; ++row) {
    for (std::size_t column = 40; column < 90; ++column)
      ASSERT_EQ(now.at(column, row), expected[row * side + column] == 1) << column << ", " << row;
  }
}

TEST(Automaton, RulesAreReadInEachSpelling) {
  for (const std::string_view text : {"B5678/S45678", "b5-8/s4-8", "B5,6,7-8/S4,5-78"}) {
    const Result<cells::Rule> rule = cells::parse_rule(text, Neighbourhood::square);
    ASSERT_TRUE(rule) << text;
    EXPECT_EQ(std::pair(rule->birth, rule->survival), std::pair(0b1'1110'0000U, 0b1'1111'0000U)) << text;
  }
  EXPECT_EQ(cells::parse_rule("B/S2,23", Neighbourhood::wide)->survival, 1U << 23U | 4U);
  for (const std::string_view text : {"", "B3", "S23/B3", "B8-5/S", "B-1/S", "B9/S", "B3/S2x", "B3-/S"})
    EXPECT_FALSE(cells::parse_rule(text, Neighbourhood::square)) << text;
  EXPECT_FALSE(cells::parse_rule("B/S99999999999", Neighbourhood::wide));
}

}  // namespace
}  // namespace knoll::test
