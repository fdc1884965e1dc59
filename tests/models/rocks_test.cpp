// The built-in rock as it is drawn.

#include <gmock/gmock.h>

#include "scene/color.hpp"
#include "support/worlds.hpp"
#include "world/query/drawn_model.hpp"

namespace knoll::test {
namespace {

const std::string quarry =
    "format = 2\nkind = 'endless'\nheight = [{type = 'constant'}]\n"
    "materials = [{name = 'dirt'}, {name = 'rock', tint = '#903030'},"
    " {name = 'cliff', texture = 'layered_rock', tint = '#303090'}]\n";

/// The mean colour of a rule's model, as sRGB from 0 to 255.
Vec3 drawn_color(const World& world, std::size_t rule) {
  const ModelPart& part = drawn_model(world, rule).parts.at(0);
  Vec3 color(0);
  for (const Vec3& corner : part.colors) color += corner / static_cast<float>(part.colors.size());
  color *= part.color * mean_color(*part.texture);
  return {to_srgb(color.x), to_srgb(color.y), to_srgb(color.z)};
}

TEST(Rocks, TakeTheMaterialOfTheBedrockThatTheyLieOnUnlessTheyAreTinted) {
  const World world = world_of(quarry +
                               "scatter = [{model = 'rock'}, {model = 'rock', materials = ['dirt', 'cliff']},"
                               " {model = 'rock', tint = '#309030'}]\n"
                               "objects = [{name = 'menhir', model = 'rock', position = [0, 0]}]");
  EXPECT_LT(length(drawn_color(world, 0) - Vec3(0x90, 0x30, 0x30)), 10);
  EXPECT_LT(length(drawn_color(world, 1) - Vec3(0x30, 0x30, 0x90)), 10);
  EXPECT_LT(length(drawn_color(world, 2) - Vec3(0x30, 0x90, 0x30)), 10);
  EXPECT_LT(length(drawn_color(world, 3) - Vec3(0x90, 0x30, 0x30)), 10);
  EXPECT_EQ(drawn_model(world, 0).parts[0].texture, drawn_model(world, 2).parts[0].texture);
  EXPECT_NE(drawn_model(world, 0).parts[0].texture, drawn_model(world, 1).parts[0].texture);
}

TEST(Rocks, AreDrawnWithinTheFacetedRockThatCollides) {
  const std::string recipe = quarry + "scatter = [{model = 'rock', height = 5, sink = 0.2}]\n";
  const World world = world_of(recipe);
  const Model& faceted = world.rules()[0].model;
  const Model& drawn = drawn_model(world, 0);
  EXPECT_THAT(drawn_part_counts(world, 0), testing::ElementsAre(1, 1));
  ASSERT_EQ(drawn.level_count(), 2U);
  EXPECT_LE(drawn.reach(), faceted.reach());
  EXPECT_EQ(drawn.bounds().high, faceted.bounds().high);
  EXPECT_EQ(drawn.distant[0].mesh.indices.size(), faceted.distant[0].mesh.indices.size());
  const World plain = world_of(recipe + "look = {models = 'faceted'}");
  EXPECT_FALSE(drawn_model(plain, 0).parts[0].texture);
}

}  // namespace
}  // namespace knoll::test
