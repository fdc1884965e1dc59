#include "look/images.hpp"

#include <gtest/gtest.h>

namespace knoll::test {
namespace {

TEST(LookImages, ACutoutsLastMipmapHasTheShareAndTheColourOfItsLeaves) {
  // Green leaves cover a quarter of it, and its holes are painted red.
  Image image(8, 2, 4);
  for (std::size_t i = 0; i < 16; ++i) {
    const bool is_leaf = i % 4 == 0;
    image.values[4 * i + (is_leaf ? 1 : 0)] = 255;
    image.values[4 * i + 3] = is_leaf ? 160 : 100;
  }
  const std::vector<Image> mipmaps = cutout_mipmaps(image, 0.5);
  ASSERT_EQ(mipmaps.size(), 3U);
  EXPECT_EQ(mipmaps.back().values, (std::vector<std::uint8_t>{0, 255, 0, 64}));
}

}  // namespace
}  // namespace knoll::test
