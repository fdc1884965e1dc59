#include <numeric>

#include "scene/color.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// Rises by a metre for each metre east, from 0 at x = 0 to 64.
const std::string ramp = endless + "height = [{type = 'gradient', to = [64, 0], amplitude = 64}]\n";

int weight_at(const std::string& materials, std::size_t x, std::size_t material) {
  const Paint paint = chunk_of(world_of(ramp + "materials = [" + materials + "]"), {}).paint;
  return paint.weights[x * paint.stride + material];
}

TEST(Materials, FadeInOverTheirBlendWidthAroundTheirStart) {
  for (const std::string start : {"16", "'25%'"}) {
    const std::string materials = "{}, {altitude_blend = 8, max_altitude = 50, min_altitude = " + start + "}";
    EXPECT_EQ(weight_at(materials, 12, 1), 0);
    EXPECT_NEAR(weight_at(materials, 16, 1), 127.5, 1);
    EXPECT_EQ(weight_at(materials, 20, 1), 255);
    EXPECT_EQ(weight_at(materials, 54, 1), 0);
  }
}

TEST(Materials, KeepToTheirSlopesAndMasks) {
  EXPECT_EQ(weight_at("{}, {slope = [40, 50]}", 9, 1), 255);
  EXPECT_EQ(weight_at("{}, {slope = [50, 90]}", 9, 1), 0);
  EXPECT_EQ(weight_at("{}, {slope = [0, 40]}", 9, 1), 0);
  EXPECT_EQ(weight_at("{}, {mask = 0.2}", 9, 1), 51);
}

TEST(Materials, LaterOnesLieOverEarlierOnesAndTheFirstFillsWhatIsLeft) {
  EXPECT_EQ(weight_at("{}, {}, {mask = 0.6}", 9, 1), 102);
  EXPECT_EQ(weight_at("{min_altitude = 500}, {min_altitude = 600}", 9, 0), 255);
}

TEST(Materials, NoiseRoughensAThresholdAndWeightsStillAddUp) {
  std::string materials = "materials = [{}";
  for (int i = 1; i < 16; ++i)
    materials += ", {altitude_noise = 5, noise_scale = 20, min_altitude = " + std::to_string(4 * i) + "}";
  const Paint paint = chunk_of(world_of(ramp + materials + "]"), {}).paint;
  std::vector<float> along_contour;
  for (std::size_t i = 0; i < paint.tones.size(); ++i) {
    const std::span weights(&paint.weights[16 * i], 16);
    ASSERT_EQ(std::accumulate(weights.begin(), weights.end(), 0), 255);
    if (i % 65 == 60) along_contour.push_back(weights[15]);
  }
  EXPECT_GT(deviation(along_contour), 20);
}

TEST(Materials, WeightsAreSharesOfTheWholeGroundAsInASplatMap) {
  const std::string materials = "materials = [{}, {mask = 0.2, blend = 'weight'}, {mask = 0.8, blend = 'weight'}]";
  const Paint paint = chunk_of(world_of(ramp + materials), {}).paint;
  EXPECT_EQ((std::array<int, 3>{paint.weights[0], paint.weights[1], paint.weights[2]}), (std::array{0, 51, 204}));
}

TEST(Materials, ATintShiftsTheMeanColourByItsStrength) {
  const Loader loader{.image = [](const std::string&) { return Result<Image>(Image(3, 5, 1, 188)); }};
  const auto materials =
      world_of(ramp + "materials = [{color_map = 'grey', tint = '#ff0000', tint_strength = 0.5}]", loader).materials();
  const Vec3 color = color_at(materials[0].textures->color, 0, 0, Encoding::srgb) * materials[0].tint;
  EXPECT_LT(length(color - Vec3(0.75, 0.25, 0.25)), 0.01);
}

TEST(Textures, BuiltInSetsKeepTheirBits) {
  constexpr std::array<std::uint64_t, 10> recorded{
      0xC821A3DC2372558B, 0xE16DBBBF2039A621, 0x69EE733B80778286, 0x4189EDA7859D68B9, 0xEA9AC6052E92E3C4,
      0x88A0F7E31730671D, 0xE00F8E541519ED3F, 0xB2E930200B953988, 0xAF25E596087B18E6, 0x021CFAF180639608};
  for (std::size_t index = 0; index < recorded.size(); ++index) {
    const TextureSet set = make_texture(static_cast<BuiltInTexture>(index));
    Digest digest;
    for (const Image* image : {&set.color, &set.normal, &set.occlusion, &set.roughness}) digest.add(image->values);
    EXPECT_EQ(digest.value(), recorded[index]) << built_in_texture_names()[index];
  }
}

TEST(Textures, StrataAreLevel) {
  const Image color = make_texture(BuiltInTexture::layered_rock).color;
  std::vector<float> rows(color.rows);
  std::vector<float> columns(color.width);
  for (std::size_t i = 0; i < color.width * color.rows; ++i) {
    rows[i / color.width] += static_cast<float>(color.values[3 * i + 1]);
    columns[i % color.width] += static_cast<float>(color.values[3 * i + 1]);
  }
  EXPECT_GT(deviation(rows), 4 * deviation(columns));
}

TEST(Textures, OreHasPolishedCrystalsInMattStone) {
  const std::vector<Material> materials = world_of(ramp + "materials = [{name = 'ore'}, {name = 'rock'}]").materials();
  const auto polished_share = [&](std::size_t material) {
    const std::vector<std::uint8_t>& values = materials[material].textures->roughness.values;
    return static_cast<double>(std::ranges::count_if(values, [](int value) { return value < 128; })) /
           static_cast<double>(values.size());
  };
  EXPECT_NEAR(polished_share(0), 0.3, 0.2);
  EXPECT_EQ(polished_share(1), 0);
  EXPECT_TRUE(materials[0].is_metallic);
  EXPECT_FALSE(materials[1].is_metallic);
}

TEST(Textures, BuiltInSetsHaveDetailAndTileWithoutAJoin) {
  for (std::size_t index = 0; index < built_in_texture_names().size(); ++index) {
    const TextureSet set = make_texture(static_cast<BuiltInTexture>(index));
    for (const Image* image : {&set.color, &set.normal, &set.occlusion}) {
      const std::size_t size = image->width;
      // How much each line differs from the one before it, across and down.
      std::array<std::vector<float>, 2> steps{std::vector<float>(size), std::vector<float>(size)};
      for (std::size_t i = 0; i < size * size; ++i) {
        const std::size_t line = i / size;
        const std::size_t before = (line + size - 1) % size;
        steps[0][line] += static_cast<float>(std::abs(image->at(line, i % size) - image->at(before, i % size)));
        steps[1][line] += static_cast<float>(std::abs(image->at(i % size, line) - image->at(i % size, before)));
      }
      for (const std::vector<float>& step : steps) {
        EXPECT_GT(mean(step), 20) << built_in_texture_names()[index];
        EXPECT_LT(step[0], mean(step) + 4 * deviation(step)) << built_in_texture_names()[index];
      }
    }
  }
}

}  // namespace
}  // namespace knoll::test
