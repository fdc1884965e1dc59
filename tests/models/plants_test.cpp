// The natural plants: their levels, their size against the faceted ones, and how they are drawn.

#include <gmock/gmock.h>

#include "models/models.hpp"
#include "models/natural_plant.hpp"
#include "render/context.hpp"
#include "render/target.hpp"
#include "support/pictures.hpp"
#include "support/worlds.hpp"
#include "view/live/live.hpp"
#include "world/query/drawn_model.hpp"
#include "world/query/queries.hpp"

namespace knoll::test {
namespace {

const std::string plant_lawn = "format = 2\nkind = 'endless'\nheight = [{type = 'constant', value = 0}]\n";

std::size_t triangles_in(const Model& model, std::size_t level) {
  return model.level(level).at(0).mesh.indices.size() / 3;
}

void expect_sound(const ModelPart& part, const std::string& name) {
  const std::size_t count = part.mesh.positions.size();
  ASSERT_TRUE(part.texture) << name;
  ASSERT_THAT((std::array{part.mesh.normals.size(), part.uvs.size(), part.limbs.size()}), testing::Each(count)) << name;
  EXPECT_LT(std::ranges::max(part.mesh.indices), count) << name;
  for (std::size_t i = 0; i < count; ++i) {
    ASSERT_NEAR(length(part.mesh.normals[i]), 1, 1e-3) << name;
    ASSERT_TRUE(std::isfinite(length(part.mesh.positions[i]) + part.uvs[i].x + part.uvs[i].y)) << name;
  }
}

void expect_within_budgets_and_bounds(const std::string& name, const PlantRequest& request) {
  const auto natural = natural_plant(name, request);
  ASSERT_TRUE(natural) << name;
  const Model& plant = natural();
  const Model faceted = *make_model(name, {}, request.seed);
  ASSERT_EQ(plant.level_count(), natural_plant_levels) << name;
  for (std::size_t level = 0; level < natural_plant_levels; ++level) {
    ASSERT_EQ(plant.level(level).size(), 1U) << name;
    ASSERT_GT(triangles_in(plant, level), 0U) << name;
    EXPECT_LE(triangles_in(plant, level), (std::array{2600U, 620U, 124U, 6U}[level])) << name;
    expect_sound(plant.level(level)[0], name);
  }
  EXPECT_LE(plant.reach(), 1.001 * faceted.reach()) << name;
  EXPECT_LE(plant.bounds().high.y, faceted.bounds().high.y) << name;
  EXPECT_LT(plant.bounds().low.y, -0.03) << name;
}

TEST(Plants, EachSpeciesHasFourLevelsWithinTheirBudgetsAndReachesNoFurtherThanItsFacetedModel) {
  std::uint64_t seed = 0;
  for (const char* name : {"oak", "birch", "pine", "spruce", "palm", "acacia", "willow", "dead_tree", "cactus", "shrub",
                           "fern", "reeds", "fallen_trunk", "broadleaf", "bush"})
    expect_within_budgets_and_bounds(name, {.seed = Random{}.with(++seed)});
  EXPECT_FALSE(natural_plant("rock", {}));
}

TEST(Plants, KeepToTheirBudgetsAtTheLimitsOfTheirKeys) {
  for (const char* name : {"spruce", "palm", "shrub", "reeds", "cactus"}) {
    expect_within_budgets_and_bounds(name, {.shape = {0, 1.5, 3, 1, 3, 1.5, 2}});
    expect_within_budgets_and_bounds(name, {.shape = {0, 0.3, 0.3, -1, 0, 0, 0.5}});
  }
}

TEST(Plants, EachKeyChangesThePlantAndNoneChangesTheWorld) {
  const auto world_with = [](const std::string& keys) {
    return world_of(plant_lawn + "scatter = [{model = 'birch', min_distance = 20, plant = {" + keys + "}}]");
  };
  const World usual = world_with("");
  const auto is_alike = [&](const World& other) {
    const ModelPart& one = drawn_model(usual, 0).parts[0];
    const ModelPart& two = drawn_model(other, 0).parts[0];
    return same_bits(one.mesh.positions, two.mesh.positions) && one.texture->values == two.texture->values;
  };
  EXPECT_EQ(&drawn_model(world_with(""), 0), &drawn_model(usual, 0))
      << "worlds share the plants that they have in common";
  for (const char* key : {"variant = 1", "width = 0.7", "branches = 2", "droop = 0.5", "gnarl = 2", "foliage = 0.5",
                          "leaf_size = 1.5", "bark = '#402010'"}) {
    const World other = world_with(key);
    EXPECT_FALSE(is_alike(other)) << key;
    EXPECT_EQ(other.fingerprint(), usual.fingerprint()) << key;
    EXPECT_EQ(other.rules()[0].reach, usual.rules()[0].reach) << key;
  }
}

TEST(Plants, TheFacetedStyleChangesOnlyWhatIsDrawn) {
  const std::string wood = plant_lawn + "scatter = [{model = 'pine', height = 26, sink = 0.1}, {model = 'crystal'}]\n";
  const std::string faceted_wood = wood + "look = {models = 'faceted'}";
  const World natural = world_of(wood);
  const World faceted = world_of(faceted_wood);
  EXPECT_EQ(hash_of(wood), hash_of(faceted_wood));
  EXPECT_EQ(&drawn_model(faceted, 0), &faceted.rules()[0].model);
  EXPECT_EQ(&drawn_model(natural, 1), &natural.rules()[1].model);
  EXPECT_THAT(drawn_part_counts(faceted, 0), testing::ElementsAre(1, 1));
  EXPECT_THAT(drawn_part_counts(natural, 0), testing::ElementsAre(1, 1, 1, 1));
  // Both are 26 m from the bottom of a root that is about 2 m long, and are sunk by 2.6 m.
  EXPECT_NEAR(drawn_model(natural, 0).bounds().high.y, 21.5, 0.2);
  EXPECT_NEAR(drawn_model(faceted, 0).bounds().high.y, 21.5, 0.2);
}

Chunk without_ground(Chunk chunk) {
  chunk.ground.indices.clear();
  chunk.seams = {};
  return chunk;
}

/// An oak against blue.
class LoneOak {
 public:
  explicit LoneOak(const std::string& look)
      : world_(world_of(plant_lawn + "objects = [{model = 'oak', position = [1, 1]}]\n" +
                        "look = {quality = 'mobile', shadows = false, " + look + "}")),
        renderer_(must(renderer_for(world_))),
        chunk_(Renderer::upload(without_ground(chunk_of(world_, {})), {})) {}

  /// The level of detail goes with `cell_angle`.
  Image picture(const DVec3& way, double seconds, double cell_angle) {
    const DVec3 eye = DVec3(1, 6, 1) - 40.0 * unit(way);
    Surroundings around = surroundings_of(world_, eye, unit(DVec3(-1, 1, 1)));
    around.background = rgb(0x0000FF);
    around.cell_angle = cell_angle;
    const std::vector<const GpuChunk*> chunks{chunk_.get()};
    Frame frame{Camera::looking(eye, way, {0, 1, -0.1}, 20, 1), around, chunks, 96, 96};
    frame.seconds = seconds;
    return must(renderer_->snapshot(frame));
  }

 private:
  World world_;
  std::unique_ptr<Renderer> renderer_;
  std::shared_ptr<GpuChunk> chunk_;
};

TEST(Plants, SwayInTheWindAndStandStillWithoutIt) {
  const auto context = must(HeadlessContext::create());
  const auto change_in = [](const std::string& look) {
    LoneOak oak(look + ", clouds = 0");
    return difference(oak.picture({0, 0, -1}, 0, 0.002), oak.picture({0, 0, -1}, 1.3, 0.002));
  };
  EXPECT_EQ(change_in("wind_strength = 0"), 0);
  EXPECT_GT(change_in("wind_strength = 1"), 0.5);
}

TEST(Plants, EveryLevelCoversAboutAsMuchFromTheSideAndFromAbove) {
  const auto context = must(HeadlessContext::create());
  LoneOak oak("wind_strength = 0");
  for (const DVec3 way : {DVec3(0, 0, -1), DVec3(1, 0, -1), DVec3(0, -1, 0)}) {
    const auto leaves_at = [&](double cell_angle) {
      const Image image = oak.picture(way, 0, cell_angle);
      double count = 0;
      for (std::size_t i = 0; i < image.values.size(); i += image.channels) count += 1 - image.values[i + 2] / 255.0;
      return count;
    };
    const double finest = leaves_at(0.002);
    // A square metre is 46 pixels.
    EXPECT_GT(finest, 20 * 46);
    // The oak reaches 10 m and is 40 m away, so its levels change at 1/160, 1/80 and 1/40.
    for (const double angle : {0.009, 0.018, 0.04}) EXPECT_NEAR(leaves_at(angle) / finest, 1, 0.25) << angle;
  }
}

TEST(Plants, AWoodShowsOnGroundThatIsTooCoarseToHoldItsTrees) {
  const auto tone_of = [](const std::string& scatter, int level) {
    const Chunk chunk = chunk_of(world_of(plant_lawn + "scatter = [" + scatter + "]"), {.level = level});
    EXPECT_TRUE(level == 0 || chunk.objects.empty()) << scatter;
    return static_cast<double>(chunk.paint.tones[100]);
  };
  const double lawn = tone_of("", 8);
  EXPECT_LT(tone_of("{model = 'oak'}", 8), 0.4 * lawn);
  EXPECT_NEAR(tone_of("{model = 'oak', density = 0.03}", 8), 0.95 * lawn, 0.04 * lawn);
  for (const char* other :
       {"{model = 'oak', min_altitude = 50}", "{model = 'rock', scale = [5, 5]}", "{model = 'fern'}"})
    EXPECT_EQ(tone_of(other, 8), lawn) << other;
  EXPECT_EQ(tone_of("{model = 'oak'}", 0), tone_of("", 0));
}

TEST(Plants, AForestAtEyeHeightKeepsWithinAPhonesTrianglesAndDrawCalls) {
  const World world = world_of(R"(format = 2
kind = "endless"
spacing = 2
height = [{type = "noise", scale = 600, amplitude = 15}]
scatter = [{model = "oak", min_distance = 11}, {model = "spruce", min_distance = 10},
           {model = "fern", min_distance = 3, keep_clear = false}]
cover = [{height = 0.32, density = 0.7, distance = 34}, {model = "flowers", clumping = 1, distance = 20}]
look = {quality = "mobile", antialiasing = false})");
  const auto context = must(HeadlessContext::create());
  const auto renderer = must(renderer_for(world));
  RenderTarget screen(64, 36);
  screen.add_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
  LiveView view(world, {.max_error = 0.05, .workers = {.threads = 0}, .has_cover = true});
  Scratch scratch;
  const DVec3 eye = ground_at(world, std::array{DVec3(40, 0, 40)}, scratch)[0].position + DVec3(0, 1.7, 0);
  const Viewer viewer{eye, {}, 1500, {}};
  do {
    view.update({&viewer, 1}, 1);
  } while (!view.streamer().is_settled());
  for (const DVec3 way : {DVec3(0, 0, -1), DVec3(1, 0, 1), DVec3(-1, 0, 0.3)}) {
    const Shot shot{Camera::looking(eye, way, {0, 1, 0}, 50, 16.0 / 9), unit(DVec3(-1, 1, 1))};
    const FrameStats stats = renderer->draw(view.frame(shot, 64, 36), screen.framebuffer());
    EXPECT_LE(stats.triangles, 300'000U);
    EXPECT_LE(stats.draw_calls, 120U);
  }
}

}  // namespace
}  // namespace knoll::test
