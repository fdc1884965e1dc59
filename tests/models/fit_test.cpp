// Sizing, turning and seating models.

#include <gmock/gmock.h>

#include "models/made_gltf.hpp"
#include "support/worlds.hpp"

namespace knoll::test {
namespace {

/// Serves a card, 1 by 2 m before it is scaled and moved, which is also its own distant level and collider.
Loader serving_card(float scale = 1, const Vec3& shift = Vec3(0)) {
  return {.model = [=](const std::string&) -> Result<Model> {
    Mesh mesh = card_mesh(scale, 2 * scale);
    for (Vec3& position : mesh.positions) position += shift;
    return Model{.parts = {{mesh}}, .distant = {{mesh}}, .colliders = {mesh}};
  }};
}

const std::string level_ground = endless + "height = [{type = 'constant', value = 0}]\n";

std::string scattered(const std::string& keys) { return level_ground + "scatter = [{model = 'm.glb'" + keys + "}]"; }

std::string built(const std::string& keys) {
  return level_ground + "towns = [{radius = 50, districts = [{buildings = [{model = 'm.glb'" + keys + "}]}]}]";
}

Model fitted_in(const std::string& recipe, const Loader& loader) {
  const World world = world_of(recipe, loader);
  for (const ObjectRule& rule : world.rules()) {
    if (rule.model.name == "m.glb") return rule.model;
  }
  return {};
}

TEST(ModelFit, EveryKindOfRuleSizesTurnsAndSeatsAModelAlike) {
  const std::string keys = ", height = 8, pivot = 'base', sink = 0.25, model_turn = 90";
  const std::array recipes{
      scattered(keys), built(keys), level_ground + "sites = [{count = 1, model = 'm.glb'" + keys + "}]",
      "format = 1\nkind = 'tiles'\ntiles.objects = [{model = 'm.glb'" + keys + "}]",
      "format = 1\nkind = 'tiles'\ntiles = {start_model = 'm.glb', start_fit = {scale = 1" + keys + "}}"};
  for (const std::string& recipe : recipes) {
    const Model model = fitted_in(recipe, serving_card(100, {500, -100, 30}));
    ASSERT_EQ(model.level_count(), 2U) << recipe;
    EXPECT_EQ(std::pair(model.bounds().low, model.bounds().high), std::pair(Vec3(0, -2, -2), Vec3(0, 6, 2))) << recipe;
    EXPECT_EQ(model.parts[0].mesh.normals[0], Vec3(1, 0, 0));
    EXPECT_EQ(model.distant[0].mesh.positions, model.parts[0].mesh.positions);
    EXPECT_EQ(model.colliders[0].positions, model.parts[0].mesh.positions);
  }
}

TEST(ModelFit, ABuildingsFootprintFollowsItsScale) {
  EXPECT_EQ(world_of(built(", scale = 9"), serving_card()).rules()[0].footprint.value_or(DVec2(0)).x, 9);
}

TEST(ModelFit, ABuiltInBuildingIsSizedAndTurnedWithItsFootprint) {
  const auto depot = [](const std::string& keys) {
    return world_of(level_ground + "towns = [{radius = 150, districts = [{buildings = [{model = 'depot'" + keys +
                    "}]}]}]");
  };
  const auto size_of = [](const World& world) {
    return world.rules()[0].model.bounds().high - world.rules()[0].model.bounds().low;
  };
  const World plain = depot("");
  const World half = depot(", scale = 0.5, model_turn = 90");
  const DVec2 ground = plain.rules()[0].footprint.value_or(DVec2(0));
  EXPECT_EQ(half.rules()[0].footprint.value_or(DVec2(1)), DVec2(ground.y, ground.x) / 2.0);
  EXPECT_EQ(size_of(half), Vec3(size_of(plain).z, size_of(plain).y, size_of(plain).x) / 2.0F);
  for (const double height : {2, 9}) {
    const World tall = depot(", height = " + std::to_string(height));
    EXPECT_NEAR(size_of(tall).y, height, 1e-4);
    EXPECT_LE(size_of(tall).x, tall.rules()[0].footprint.value_or(DVec2(0)).x + 1e-3);
  }
}

TEST(ModelFit, AModelWithZUpIsStoodUp) {
  EXPECT_EQ(fitted_in(scattered(", model_up = 'z'"), serving_card()).parts[0].mesh.normals[0], Vec3(0, 1, 0));
}

TEST(ModelFit, ABuiltInModelTakesAHeightAndKeepsClearInProportion) {
  const Model pine = world_of(level_ground + "scatter = [{model = 'pine', height = 26}]").rules()[0].model;
  EXPECT_NEAR(pine.bounds().high.y - pine.bounds().low.y, 26, 1e-4);
  EXPECT_EQ(pine.footing(), 3);
}

TEST(ModelFit, EachAccidentOfExportingGetsAMessageUntilTheKeyThatItNamesIsSet) {
  struct Case {
    std::string (*recipe)(const std::string&);
    Loader loader;
    std::string cause, key, setting;
  };
  for (const Case& own :
       std::vector<Case>{{scattered, serving_card(1, {0, -1, 0}), "is buried", "pivot", ", pivot = 'base'"},
                         {scattered, serving_card(1, {0, 5, 0}), "floats 5 m", "pivot", ", pivot = 'origin'"},
                         {scattered, serving_card(1, {100.5, 0, 0}), "100 m to the side", "pivot", ", pivot = 'base'"},
                         {scattered, serving_card(1200), "2400 m tall", "'height'", ", height = 24"},
                         {scattered, serving_card(1200), "2400 m tall", "'scale'", ", scale = [0.01, 0.01]"},
                         {scattered, serving_card(0.001F), "0.002 m tall", "'height'", ", height = 2"},
                         {built, serving_card(), "small for a building", "'scale'", ", scale = 8"}}) {
    EXPECT_THAT(all_text(faults_of(own.recipe(""), own.loader)),
                testing::AllOf(testing::HasSubstr(own.cause), testing::HasSubstr(own.key)));
    EXPECT_EQ(all_text(faults_of(own.recipe(own.setting), own.loader)), "");
  }
  EXPECT_EQ(all_text(faults_of(scattered(""), serving_card(1, {0.2, -0.3, 0}))), "");
  EXPECT_THAT(all_text(faults_of(scattered(", model_up = 'z', height = 2"), serving_card())),
              testing::HasSubstr("is flat"));
}

}  // namespace
}  // namespace knoll::test
