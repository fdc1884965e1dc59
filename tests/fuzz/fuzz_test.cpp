// Keeps the fuzz targets working in every build. scripts/fuzz runs them under libFuzzer.

#include <gtest/gtest.h>

#include <algorithm>

#include "base/hash.hpp"
#include "fuzz/targets.hpp"

namespace knoll::fuzz {
namespace {

TEST(Fuzz, EachTargetAcceptsItsExamplesAndSurvivesDamageToThem) {
  for (const Target& target : targets()) {
    SCOPED_TRACE(target.name);
    const std::vector<std::string> examples = target.examples();
    for (const std::string& example : examples) EXPECT_TRUE(target.run(example)) << testing::PrintToString(example);
    int refused = 0;
    for (std::size_t i = 0; i < 200; ++i) {
      const Random random = Random{i}.with(target.name);
      std::string bytes = examples[i % examples.size()];
      bytes[random.bits % bytes.size()] = static_cast<char>(random.with(1).bits);
      if (i % 5 == 0) bytes.resize(random.with(2).bits % bytes.size());
      refused += target.run(bytes) ? 0 : 1;
    }
    EXPECT_GT(refused, 20);
  }
}

TEST(Fuzz, MessagesSurviveBytesThatAreFlippedInsertedAndSplicedFromOthers) {
  const Target& target = *std::ranges::find(targets(), "message", &Target::name);
  const std::vector<std::string> examples = target.examples();
  int accepted = 0;
  for (std::uint64_t i = 0; i < 600; ++i) {
    const Random random{i};
    std::string bytes = examples[i % examples.size()];
    const std::string& other = examples[random.with(0).bits % examples.size()];
    const std::size_t at = 1 + random.with(1).bits % (bytes.size() - 1);
    if (i % 3 == 0) bytes[at] = static_cast<char>(bytes[at] ^ (1 << (random.with(2).bits % 8)));
    if (i % 3 == 1) bytes.insert(at, 1, static_cast<char>(random.with(2).bits));
    if (i % 3 == 2) bytes.replace(at, 4, other.substr(random.with(2).bits % other.size(), 4));
    ASSERT_NO_THROW(accepted += target.run(bytes) ? 1 : 0) << i;
  }
  EXPECT_GT(accepted, 60);
  EXPECT_LT(accepted, 540);
}

}  // namespace
}  // namespace knoll::fuzz
