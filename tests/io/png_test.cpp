#include "io/codecs/png.hpp"

#include <gmock/gmock.h>

#include <numeric>

#include "support/system.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

TEST(Png, ReadsBackWhatItWrote) {
  for (std::size_t channels = 1; channels <= 4; ++channels) {
    Grid<std::uint16_t> image(7, 5, channels);
    for (std::size_t i = 0; i < image.values.size(); ++i)
      image.values[i] = static_cast<std::uint16_t>(Random{}.with(i).bits);
    EXPECT_EQ(must(decode_png<std::uint16_t>(must(encode_png(image)))).values, image.values);
  }
}

TEST(Png, EveryTruncationIsRefused) {
  const std::string bytes = must(encode_png(Image(9, 9, 3, 77)));
  constexpr std::size_t closing_bytes = 24;  // After the last pixel.
  for (std::size_t size = 0; size + closing_bytes < bytes.size(); ++size)
    ASSERT_FALSE(decode_png<std::uint8_t>(bytes.substr(0, size))) << size;
  EXPECT_THAT(all_text(decode_png<std::uint8_t>("\xFF\xD8\xFF").error()), testing::HasSubstr("JPEG"));
}

TEST(Png, ReadsEveryTypeInPngSuiteWithNoGamma) {
  const fs::path suite = data_path("pngsuite");
  if (suite.empty()) GTEST_SKIP() << "PngSuite is not here";
  const auto read = [&](const std::string& name) {
    return must(decode_png<std::uint16_t>(contents(suite / name))).values;
  };
  for (const fs::directory_entry& entry : fs::directory_iterator(suite)) {
    const fs::path& file = entry.path();
    const std::string name = file.filename().string();
    if (name.starts_with("basi")) {
      EXPECT_EQ(read(name), read("basn" + name.substr(4))) << name;
    }
  }
  const std::vector<std::uint16_t> grey = read("basn0g16.png");
  EXPECT_EQ(std::accumulate(grey.begin(), grey.end(), 0), 37'857'070);
}

}  // namespace
}  // namespace knoll::test
