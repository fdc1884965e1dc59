#include "base/ball_index.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "base/hash.hpp"

namespace knoll::test {
namespace {

Ball random_ball(std::uint32_t number, double offset) {
  const auto draw = [&](int part, float low, float high) { return Random{number}.with(part).between(low, high); };
  return {DVec3(draw(0, -99, 99), draw(1, -9, 9), draw(2, -99, 99)) + offset, draw(3, 0, number % 9 == 0 ? 80 : 8)};
}

std::vector<std::size_t> found_in(const BallIndex<std::size_t>& index, const Ball& ball) {
  std::vector<const BallIndex<std::size_t>::Entry*> entries;
  index.find(ball, entries);
  std::vector<std::size_t> items;
  items.reserve(entries.size());
  for (const auto* entry : entries) items.push_back(entry->item);
  return items;
}

TEST(BallIndex, FindsWhatASearchOfEveryItemFindsInTheOrderOfAdding) {
  for (const double offset : {0.0, 1e11}) {
    BallIndex<std::size_t> index;
    std::vector<Ball> balls;
    std::size_t hits = 0;
    for (std::uint32_t count = 0; count < 300; ++count) {
      const Ball wanted = random_ball(1000 + count, offset);
      std::vector<std::size_t> expected;
      for (std::size_t i = 0; i < balls.size(); ++i) {
        if (balls[i].touches(wanted)) expected.push_back(i);
      }
      ASSERT_EQ(found_in(index, wanted), expected) << count;
      hits += expected.size();
      balls.push_back(random_ball(count, offset));
      index.add(count, balls.back());
    }
    EXPECT_GT(hits, 1000U);
  }
}

TEST(BallIndex, DeadItemsDoNotPileUpInOnePlace) {
  BallIndex<std::size_t> index;
  for (std::size_t i = 0; i < 5000; ++i) index.add(i, {DVec3(0), 1}, [](std::size_t item) { return item % 1000 > 0; });
  const std::vector<std::size_t> found = found_in(index, {DVec3(0), 1});
  EXPECT_LT(found.size(), 40U);
  EXPECT_EQ(std::ranges::count_if(found, [](std::size_t item) { return item % 1000 == 0; }), 5);
}

TEST(BallIndex, ACopyDoesNotSeeWhatIsAddedLater) {
  BallIndex<std::size_t> index;
  index.add(7, {DVec3(0), 1});
  const BallIndex<std::size_t> copy = index;
  index.add(8, {DVec3(0), 1});
  EXPECT_EQ(found_in(copy, {DVec3(0), 1}), std::vector<std::size_t>{7});
  EXPECT_EQ(found_in(index, {DVec3(0), 1}), (std::vector<std::size_t>{7, 8}));
}

}  // namespace
}  // namespace knoll::test
