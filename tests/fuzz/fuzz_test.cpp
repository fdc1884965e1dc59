// Keeps the fuzz targets working in every build. scripts/fuzz runs them under libFuzzer.

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace knoll::fuzz
