// The built-in buildings as they are drawn: their textures, their lights and their props.

#include <gmock/gmock.h>

#include <set>

#include "models/buildings/blueprints.hpp"
#include "support/worlds.hpp"
#include "world/query/drawn_model.hpp"

namespace knoll::test {
namespace {

Model usual_building(const town::Blueprint& blueprint) {
  return town::make_building(blueprint, {static_cast<float>(blueprint.usual.low), 3}, Random{7});
}

/// The mean over some parts' area of their colour, or of the light that they emit.
Vec3 mean_over(const std::vector<ModelPart>& parts, bool is_light) {
  Vec3 sum(0);
  float area = 0;
  for (const ModelPart& part : parts) {
    for (std::size_t first = 0; first < part.mesh.indices.size(); first += 3) {
      const auto corners = std::span(part.mesh.indices).subspan(first, 3);
      const auto edge = [&](std::size_t i) {
        return part.mesh.positions[corners[i]] - part.mesh.positions[corners[0]];
      };
      const float own = length(cross(edge(1), edge(2)));
      for (const Vec2 at : {Vec2(0.13, 0.21), Vec2(0.62, 0.17), Vec2(0.19, 0.68), Vec2(0.37, 0.41)}) {
        const auto blend = [&](const auto& values) {
          return values[corners[0]] * (1 - at.x - at.y) + values[corners[1]] * at.x + values[corners[2]] * at.y;
        };
        const auto texel = [&](const Image& image, const std::vector<Vec2>& uvs) {
          return sample_tiled(image, blend(uvs).x, blend(uvs).y, Encoding::srgb);
        };
        Vec3 color = blend(part.colors) * (part.texture ? texel(*part.texture, part.uvs) : Vec3(1));
        if (is_light)
          color = part.emissive_map.image ? texel(*part.emissive_map.image, part.emissive_map.uvs) : color * part.glow;
        sum += color * own;
        area += own;
      }
    }
  }
  return sum / area;
}

TEST(Buildings, EachLevelIsOneTexturedPartWithinItsFootprintAndAllShareTwoTextures) {
  std::set<const Image*> textures;
  for (const town::Blueprint& blueprint : town::all_blueprints()) {
    const Model plain = usual_building(blueprint);
    ASSERT_EQ(plain.natural().level_count(), 2U) << blueprint.name;
    for (const std::size_t level : {0U, 1U}) {
      ASSERT_EQ(plain.natural().level(level).size(), 1U) << blueprint.name;
      const ModelPart& part = plain.natural().level(level)[0];
      ASSERT_TRUE(part.texture) << blueprint.name;
      textures.insert(part.texture.get());
      ASSERT_EQ(part.uvs.size(), part.mesh.positions.size()) << blueprint.name;
      for (std::size_t i = 0; i < part.uvs.size(); ++i) {
        const Vec3& at = part.mesh.positions[i];
        ASSERT_LE(2 * std::fabs(at.x), blueprint.footprint.x + 1e-3) << blueprint.name;
        ASSERT_LE(2 * std::fabs(at.z), blueprint.footprint.y + 1e-3) << blueprint.name;
        ASSERT_LE(at.y, blueprint.usual.low + 1e-3) << blueprint.name;
        ASSERT_THAT(part.uvs[i].y, testing::AllOf(testing::Gt(0), testing::Lt(1))) << blueprint.name;
      }
    }
  }
  EXPECT_EQ(textures.size(), 2U);
}

TEST(Buildings, KeepThePlainModelsColoursFromAfarAndShineOnlyIfThatDoes) {
  for (const town::Blueprint& blueprint : town::all_blueprints()) {
    const Model plain = usual_building(blueprint);
    const std::vector<ModelPart>& textured = plain.natural().distant;
    // A lit window's colour is in its light, and so is left out of the textured model's.
    const std::vector unlit{plain.distant.front()};
    EXPECT_NEAR(mean_over(textured, false).y / mean_over(unlit, false).y, 1, 0.3) << blueprint.name;
    EXPECT_EQ(mean_over(textured, true).y > 0, plain.distant.size() > 1) << blueprint.name;
  }
}

TEST(Buildings, AreFittedLikeTheirPlainModelsWhichTheFacetedStyleDraws) {
  const std::string recipe = R"(format = 2
kind = "endless"
height = [{type = "constant", value = 0}]
objects = [{model = "church", position = [0, 0], height = 80, model_turn = 90, sink = 0.1}]
)";
  const World world = world_of(recipe);
  const ModelBounds plain = world.rules()[0].model.bounds();
  const ModelBounds drawn = drawn_model(world, 0).bounds();
  EXPECT_NEAR(drawn.high.y, 80 * (40.0 / 41 - 0.1), 0.01) << "it reaches 1 m below its origin, and 40 m above";
  EXPECT_LT(length(drawn.low - plain.low) + length(drawn.high - plain.high), 0.01);
  EXPECT_THAT(drawn_part_counts(world, 0), testing::ElementsAre(1, 1));
  EXPECT_FALSE(drawn_model(world_of(recipe + "look = {models = 'faceted'}"), 0).parts[0].texture);
}

}  // namespace
}  // namespace knoll::test
