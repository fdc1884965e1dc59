// Uses the shared library through its public headers alone.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cfenv>
#include <clocale>
#include <cmath>
#include <cstring>
#include <knoll/knoll.hpp>
#include <locale>
#include <numeric>
#include <regex>
#include <set>
#include <span>
#include <thread>
#include <tuple>

#include "base/threads.hpp"
#include "support/system.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string start = "format = 1\nkind = 'endless'\n";
const std::string coast = start +
                          "sea_level = -2.5\nheight = [{type = 'noise', scale = 90.5, octaves = 3, amplitude = 12}]\n"
                          "materials = [{name = 'sand', texture_scale = 2.5}, {name = 'rock', min_altitude = 3}]\n"
                          "scatter = [{name = 'trees', model = 'pine', min_distance = 9}]\n"
                          "sites = [{name = 'post', count = 0, footprint = [4, 6]}]\n";

World world_from(const std::string& text) { return World(Recipe::load(text)); }

std::set<std::string> matches(const std::string& text, const std::string& pattern) {
  std::set<std::string> found;
  const std::regex regex(pattern);
  for (auto match = std::sregex_iterator(text.begin(), text.end(), regex); match != std::sregex_iterator(); ++match)
    found.insert((*match)[1]);
  return found;
}

std::set<std::string> declared_functions() {
  return matches(contents(source_path("include/knoll/knoll.h")), R"(KNOLL_API [\w *]+?(knoll_\w+)\()");
}

/// Calls a function once for each pointer that it needs, with NULL there, and once for each handle, with another type.
class Spoiler {
 public:
  explicit Spoiler(void* stranger) : stranger_(stranger) {}

  /// `optional` has a bit for each pointer that may be NULL.
  template <class... Parameters>
  void operator()(unsigned optional, knoll_status (*function)(Parameters...),
                  std::type_identity_t<Parameters>... good) {
    std::tuple<Parameters...> arguments(good...);
    const auto spoil = [&]<class T>(T& argument, unsigned position) {
      if constexpr (std::is_pointer_v<T>) {
        const T kept = argument;
        for (const bool is_null : {true, false}) {
          if (is_null ? (optional >> position & 1U) != 0 : !is_handle<std::remove_const_t<std::remove_pointer_t<T>>>)
            continue;
          argument = is_null ? nullptr : static_cast<T>(stranger_);
          EXPECT_EQ(std::apply(function, arguments), KNOLL_ERROR_ARGUMENT) << "call " << calls_ << ", " << position;
          EXPECT_THAT(knoll_message(), HasSubstr(is_null ? "is NULL" : "is not a knoll_")) << "call " << calls_;
        }
        argument = kept;
      }
    };
    unsigned position = 0;
    std::apply([&](auto&... each) { (spoil(each, position++), ...); }, arguments);
    ++calls_;
  }

 private:
  template <class T>
  static constexpr bool is_handle =
      std::is_same_v<T, knoll_recipe> || std::is_same_v<T, knoll_world> || std::is_same_v<T, knoll_streamer> ||
      std::is_same_v<T, knoll_chunk> || std::is_same_v<T, knoll_job> || std::is_same_v<T, knoll_look> ||
      std::is_same_v<T, knoll_report>;

  void* stranger_;
  int calls_ = 0;
};

TEST(CApi, NullPointersAndWrongHandlesAreRefused) {
  const Recipe recipe = Recipe::load(coast);
  World world(recipe);
  const Streamer streamer(world);
  const Chunk chunk = *world.chunk({});
  const Handle<knoll_array, knoll_array_destroy> bytes(result_of<knoll_array*>(knoll_world_save_edits, world));
  std::array<double, 3> point{0, 1, 0};
  const knoll_area area{{}, {9, 9}};
  const knoll_grid grid{{}, {}, {1, 1, 1}};
  knoll_viewer eye = viewer();
  // Each call below fails, so nothing is written here but null handles.
  std::array<std::uint64_t, 64> room{};
  const auto out = [&]<class T>(T /*type*/) { return reinterpret_cast<T*>(room.data()); };
  knoll_recipe* new_recipe = nullptr;
  knoll_world* new_world = nullptr;
  knoll_streamer* new_streamer = nullptr;
  knoll_chunk* new_chunk = nullptr;
  knoll_array* array = nullptr;
  const char* text = nullptr;
  const void* items = nullptr;

  Spoiler spoil(static_cast<knoll_array*>(bytes));
  spoil(0, knoll_diagnostic_at, 0, out(knoll_diagnostic{}), sizeof room);
  spoil(0, knoll_array_items, bytes, &items, out(std::size_t{}));
  spoil(0, knoll_job_run, nullptr);
  spoil(4, knoll_recipe_load, "a", 1, "name", &new_recipe);
  spoil(0, knoll_recipe_preset, "desert", &new_recipe);
  spoil(1, knoll_recipe_destroy, recipe);
  spoil(0, knoll_recipe_text, recipe, &text);
  spoil(0, knoll_recipe_set, recipe, "seed", "1");
  spoil(0, knoll_recipe_set_number, recipe, "seed", 1);
  spoil(8, knoll_recipe_insert, recipe, "height", 0, "noise");
  spoil(0, knoll_recipe_remove, recipe, "seed");
  spoil(0, knoll_recipe_move, recipe, "materials", 0, 1);
  spoil(0, knoll_recipe_rename, recipe, "materials.0", "a");
  spoil(0, knoll_recipe_set_text, recipe, "seed = 1");
  spoil(0, knoll_recipe_add_include, recipe, "a.toml", "a", 1);
  spoil(0, knoll_recipe_missing_include, recipe, &text);
  spoil(0, knoll_recipe_pack, recipe, &array);
  spoil(0, knoll_recipe_parameters, recipe, &array);
  spoil(0, knoll_preset_at, 0, &text, &text);
  spoil(0, knoll_world_run_task, world, "a", 1, &array, &new_chunk);
  spoil(0, knoll_streamer_finish_task, streamer, "a", 1);
  spoil(0, knoll_world_options_init, out(knoll_world_options{}), sizeof room);
  spoil(2, knoll_world_create, recipe, nullptr, &new_world);
  spoil(1, knoll_world_destroy, world);
  spoil(0, knoll_world_get_info, world, out(knoll_world_info{}), sizeof room);
  spoil(0, knoll_world_hash, world, room.data());
  spoil(0, knoll_world_fingerprint, world, room.data());
  spoil(0, knoll_world_setting, world, "spacing", point.data(), 1);
  spoil(0, knoll_world_material_name, world, 0, &text);
  spoil(0, knoll_world_material, world, 0, out(knoll_material{}), sizeof room);
  spoil(0, knoll_world_rule, world, 0, out(knoll_rule{}), sizeof room);
  spoil(0, knoll_world_find_rule, world, "trees", out(0U));
  spoil(0, knoll_world_model_part, world, 0, 0, out(knoll_mesh{}), sizeof room);
  const Look look(world, 4);
  const knoll_view from = view();
  knoll_look* new_look = nullptr;
  spoil(0, knoll_shader_text, 0, &text);
  spoil(0, knoll_look_create, world, 4, &new_look);
  spoil(1, knoll_look_destroy, look);
  spoil(0, knoll_look_image, look, 0, out(0U), out(0U), &array);
  spoil(0, knoll_view_init, out(knoll_view{}), sizeof room);
  spoil(0, knoll_look_get_values, look, &from, out(knoll_look_values{}), sizeof(knoll_look_values));
  spoil(0, knoll_cutout_mipmaps, world, 0, 0, &array);
  spoil(0, knoll_world_ground, world, point.data(), 1, out(knoll_ground{}));
  spoil(0, knoll_world_biome, world, point.data(), 1, out(knoll_biome{}));
  spoil(0, knoll_world_biome_name, world, 0, &text);
  spoil(48, knoll_world_cast_ray, world, point.data(), point.data(), 1, nullptr, nullptr);
  spoil(4, knoll_world_objects, world, &area, nullptr, &array);
  spoil(0, knoll_world_lanes, world, &area, &array);
  spoil(0, knoll_world_roads, world, &area, &array);
  spoil(0, knoll_world_settlements, world, point.data(), 1, 1, &array);
  spoil(0, knoll_world_waters, world, &array);
  spoil(0, knoll_world_waters_in, world, &area, &array);
  spoil(0, knoll_world_flow, world, point.data(), 1, out(knoll_flow{}));
  spoil(0, knoll_world_prepare, world, point.data(), 1U);
  spoil(0, knoll_world_shortfalls, world, &area, out(std::size_t{}));
  spoil(0, knoll_world_sample, world, "height", point.data(), 1, out(0.0F));
  spoil(0, knoll_world_sample_grid, world, "height", &grid, 1, out(0.0F));
  spoil(0, knoll_world_height_grid, world, &grid, 1, out(0.0F));
  spoil(0, knoll_world_collision_shape, world, 0, 0, out(knoll_collision_shape{}), sizeof room);
  spoil(0, knoll_chunk_create_collision, world, point.data(), &new_chunk);
  spoil(0, knoll_map_options_init, out(knoll_map_options{}), sizeof room);
  const knoll_map_options map{sizeof map, 1, 1, 1, nullptr, nullptr, nullptr, area, 0};
  spoil(2, knoll_world_draw_map, world, &map, out(std::uint8_t{}), 4);
  spoil(16, knoll_world_request_sites, world, "post", &area, 1, &array);
  spoil(0, knoll_world_save_edits, world, &array);
  spoil(0, knoll_world_load_edits, world, "a", 1);
  knoll_brush stroke = brush();
  const Report report = world.brush(stroke);
  knoll_report* new_report = nullptr;
  spoil(0, knoll_brush_init, &stroke, sizeof stroke);
  spoil(4, knoll_world_brush, world, &stroke, &new_report);
  spoil(0, knoll_report_get_info, report, out(knoll_report_info{}), sizeof room);
  spoil(1, knoll_report_destroy, report);
  spoil(0, knoll_world_remove_object, world, out(knoll_object{}));
  spoil(0, knoll_world_set_player, world, 1);
  spoil(0, knoll_world_edits_since, world, room.data(), 0, &array);
  spoil(16, knoll_world_apply_edits, world, 1, "a", 1, &new_report);
  spoil(0, knoll_world_get_edits_info, world, out(knoll_edits_info{}), sizeof room);
  spoil(0, knoll_chunk_create, world, point.data(), 0, -1, &new_chunk);
  spoil(0, knoll_chunk_share, chunk, &new_chunk);
  spoil(1, knoll_chunk_destroy, chunk);
  spoil(0, knoll_chunk_get_info, chunk, out(knoll_chunk_info{}), sizeof room);
  spoil(0, knoll_chunk_mesh, chunk, 0, 0, out(knoll_mesh{}), sizeof room);
  spoil(0, knoll_streamer_options_init, out(knoll_streamer_options{}), sizeof room);
  spoil(0, knoll_viewer_init, &eye, sizeof eye);
  spoil(2, knoll_streamer_create, world, nullptr, &new_streamer);
  spoil(1, knoll_streamer_destroy, streamer);
  spoil(0, knoll_streamer_update, streamer, &eye, 1, 0);
  spoil(0, knoll_streamer_next, streamer, out(knoll_event{}), sizeof room);
  spoil(0, knoll_streamer_get_stats, streamer, out(knoll_streamer_stats{}), sizeof room);
  spoil(0, knoll_streamer_watch, streamer, "trees", 1);
  spoil(4, knoll_streamer_replace_world, streamer, world, nullptr);
  spoil(0, knoll_chunk_instances, chunk, 0, out(knoll_instances{}), sizeof room);
  spoil(0, knoll_world_model_range, world, 0, 0, -1, out(knoll_model_range{}), sizeof room);
  EXPECT_EQ(knoll_array_destroy(reinterpret_cast<knoll_array*>(room.data())), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_destroy(nullptr), KNOLL_OK);
  EXPECT_EQ(recipe.text(), coast);
}

/// What a call throws.
template <class Call>
std::string refusal(const Call& call) {
  try {
    (void)call();
  } catch (const Error& error) {
    EXPECT_EQ(error.status, KNOLL_ERROR_ARGUMENT) << error.what();
    return error.what();
  }
  return "no error";
}

TEST(CApi, WrongValuesAreRefusedWithTheReason) {
  World world = world_from(coast);
  const Chunk chunk = *world.chunk({});
  EXPECT_THAT(refusal([] { return Recipe::preset("dessert"); }), HasSubstr("did you mean 'desert'"));
  EXPECT_THAT(refusal([] { return Recipe::preset("for\xEAt"); }), HasSubstr("not UTF-8"));
  EXPECT_THAT(refusal([] { return Recipe::preset("forêt 地形 🌲"); }), HasSubstr("no preset named 'forêt 地形 🌲'"));
  EXPECT_THAT(refusal([] { Recipe::load(coast).set("seed", NAN); }), HasSubstr("not finite"));
  EXPECT_THAT(refusal([] { Recipe::load(coast).set("scatter.tres.density", 1); }), HasSubstr("trees"));
  EXPECT_THAT(refusal([&] { return world.material(2); }), HasSubstr("no material 2"));
  EXPECT_THAT(refusal([&] { return world.model_part(1, 0); }), HasSubstr("no part 0"));
  EXPECT_THAT(refusal([&] { return world.chunk({}, 0xFFFFFFFF); }), HasSubstr("no level"));
  EXPECT_THAT(refusal([&] { return world.chunk({}, 0, NAN); }), HasSubstr("max_error"));
  EXPECT_THAT(refusal([&] { return world.ground({NAN, 0, 0}); }), HasSubstr("limit"));
  EXPECT_THAT(refusal([&] { return world.ground({0, 0, 2e11}); }), HasSubstr("limit"));
  EXPECT_THAT(refusal([&] { return world.cast_ray({}, {}, 1); }), HasSubstr("direction"));
  EXPECT_THAT(refusal([&] { return world.objects({{}, {1e9, 1}}); }), HasSubstr("at most"));
  EXPECT_THAT(refusal([&] { return world.objects({{}, {1, 1}}, "tree"); }), HasSubstr("did you mean 'trees'"));
  EXPECT_THAT(refusal([&] { return world.sample("hieght", {}); }), HasSubstr("did you mean 'height'"));
  EXPECT_THAT(refusal([&] { return world.request_sites("post", {{}, {9, 9}}, 9999); }), HasSubstr("limit"));
  EXPECT_THAT(refusal([&] { return chunk.mesh(4); }), HasSubstr("no mesh 4"));
  EXPECT_THAT(refusal([&] { return chunk.mesh(0, 64); }), HasSubstr("seams"));

  const auto with_options = [&](void (*change)(knoll_streamer_options&)) {
    knoll_streamer_options options = streamer_options();
    change(options);
    return refusal([&] { return Streamer(world, options); });
  };
  EXPECT_THAT(with_options([](auto& options) { options.size = 0; }), HasSubstr("init function"));
  EXPECT_THAT(with_options([](auto& options) { options.threads = -1; }), HasSubstr("threads"));
  EXPECT_THAT(with_options([](auto& options) { options.detail_distance = NAN; }), HasSubstr("detail_distance"));
  EXPECT_THAT(with_options([](auto& options) { options.look_ahead = -1; }), HasSubstr("look_ahead"));
  Streamer streamer(world);
  const auto with_viewer = [&](void (*change)(knoll_viewer&)) {
    std::array viewers{viewer(), viewer()};
    change(viewers[1]);
    return refusal([&] { streamer.update(viewers.data(), 2, 0); });
  };
  EXPECT_THAT(with_viewer([](auto& eye) { eye.radius = 0; }), HasSubstr("radius"));
  EXPECT_THAT(with_viewer([](auto& eye) { eye.velocity[0] = INFINITY; }), HasSubstr("velocity"));
  EXPECT_THAT(with_viewer([](auto& eye) { eye.forward[1] = -1; }), HasSubstr("straight down"));
  EXPECT_THAT(with_viewer([](auto& eye) { eye.forward[0] = 1; }), HasSubstr("spread"));
  EXPECT_THAT(refusal([&] { streamer.update(nullptr, 0, NAN); }), HasSubstr("budget"));
  const knoll_viewer eye = viewer();
  std::optional<knoll_event> event;
  for (; !event; event = streamer.next()) streamer.update(&eye, 1, 0);
  EXPECT_EQ(knoll_chunk_destroy(const_cast<knoll_chunk*>(event->chunk)), KNOLL_ERROR_ARGUMENT);
}

TEST(CApi, StructsOfANewerHeaderWork) {
  struct Newer {
    knoll_viewer known;
    double later;
  };
  std::array<Newer, 2> viewers{};
  for (Newer& newer : viewers) {
    newer.later = 7;
    check(knoll_viewer_init(&newer.known, sizeof newer));
    EXPECT_EQ(newer.later, 0);
  }
  Streamer streamer(world_from(coast));
  streamer.update(&viewers[0].known, 2, 0);
  viewers[1].later = 1;
  EXPECT_THAT(refusal([&] { streamer.update(&viewers[0].known, 2, 0); }), HasSubstr("newer Knoll"));
}

TEST(CApi, DiagnosticsGiveEveryFaultAndItsPlace) {
  const Recipe recipe = Recipe::load(start + "[[height]]\ntype = 'noise'\noctavs = 3\nscale = -1\n", "île.toml");
  auto* world = reinterpret_cast<knoll_world*>(static_cast<knoll_recipe*>(recipe));
  EXPECT_EQ(knoll_world_create(recipe, nullptr, &world), KNOLL_ERROR_DATA);
  EXPECT_EQ(world, nullptr);
  auto fault = filled_by<knoll_diagnostic>(knoll_diagnostic_at, 0U);
  EXPECT_EQ(std::tuple(std::string(fault.file), fault.line, fault.column, std::string(fault.path), fault.is_warning),
            std::tuple("île.toml", 5U, 1U, "height.0.octavs", 0U));
  EXPECT_THAT(fault.hint, HasSubstr("did you mean 'octaves'"));
  EXPECT_EQ(knoll_diagnostic_at(2, &fault, sizeof fault), KNOLL_NONE);
  EXPECT_THAT(knoll_message(), HasSubstr("\nîle.toml:6:9: error:"));

  const Recipe with_file = Recipe::load(start + "height = [{type = 'image', file = 'alps.png'}]");
  EXPECT_EQ(knoll_world_create(with_file, nullptr, &world), KNOLL_ERROR_DATA);
  EXPECT_THAT(knoll_message(), HasSubstr("knoll pack"));
}

TEST(CApi, RecipesAreEditedByPathAndHashAsOnTheCommandLine) {
  Recipe recipe = Recipe::preset("alpine");
  recipe.set("seed", 1e17);
  recipe.set("height.0.octaves", 3);
  check(knoll_recipe_insert(recipe, "height", 1, "terrace"));
  check(knoll_recipe_rename(recipe, "height.1", "steps"));
  check(knoll_recipe_move(recipe, "height", 1, 2));
  EXPECT_THAT(recipe.text(), HasSubstr("\"terrace\""));
  check(knoll_recipe_remove(recipe, "height.steps"));
  const auto printed = [](const std::string& flag) {
    return std::stoull(Folder().knoll("hash alpine --seed 100000000000000000 --set height.0.octaves=3" + flag).out,
                       nullptr, 16);
  };
  EXPECT_EQ(World(recipe).hash(), printed(""));
  EXPECT_EQ(World(recipe).fingerprint(), printed(" --fingerprint"));
}

TEST(CApi, SettingsAreReadByPath) {
  const World world =
      world_from(coast + "world_scale = 2\nlook = {sun_color = '#ff0033', haze_distance = 50, quality = 'mobile'}");
  const auto numbers = [&](const char* path, std::size_t count = 1) {
    std::vector<double> values(count);
    return check(knoll_world_setting(world, path, values.data(), count)) ? values : std::vector<double>();
  };
  EXPECT_THAT(numbers("look.sun_color", 3), ElementsAre(1, 0, 0.2));
  EXPECT_THAT(numbers("look.haze_distance"), ElementsAre(100));
  EXPECT_THAT(numbers("look.quality"), ElementsAre(1));
  EXPECT_THAT(numbers("look.shadows"), ElementsAre(1));
  EXPECT_THAT(numbers("materials.sand.texture_scale"), ElementsAre(2.5));
  EXPECT_THAT(numbers("materials.1.min_altitude"), ElementsAre(3));
  EXPECT_THAT(numbers("height.0.octaves"), ElementsAre(3));
  EXPECT_THAT(numbers("lanes.width"), ElementsAre());
  EXPECT_THAT(refusal([&] { return numbers("look.sun_colour"); }), HasSubstr("did you mean 'sun_color'"));
  EXPECT_THAT(refusal([&] { return numbers("look.sun_color"); }), HasSubstr("must be 3"));
  for (const char* path : {"", "look", "materials.2.min_altitude", "spacing.x", "fields.none.0", "materials.0.name"})
    EXPECT_NE(refusal([&] { return numbers(path); }), "no error") << path;
}

/// Twice the area that a mesh covers as seen from above, by its winding.
double doubled_area(const knoll_mesh& mesh) {
  double sum = 0;
  for (std::size_t i = 0; i < mesh.index_count; i += 3) {
    const auto at = [&](std::size_t corner, std::size_t axis) -> double {
      EXPECT_LT(mesh.indices[i + corner], mesh.vertex_count);
      return mesh.positions[std::size_t{3} * mesh.indices[i + corner] + axis];
    };
    sum += (at(1, 2) - at(0, 2)) * (at(2, 0) - at(0, 0)) - (at(1, 0) - at(0, 0)) * (at(2, 2) - at(0, 2));
  }
  return sum;
}

TEST(CApi, GivesAllThatAnEngineDraws) {
  const World world = world_from(coast);
  const knoll_world_info info = world.info();
  EXPECT_EQ(std::tuple(std::string(info.kind), info.has_sea, info.sea_level, info.material_count, info.rule_count),
            std::tuple("endless", 1U, -2.5, 2U, 2U));
  const knoll_material sand = world.material(0);
  EXPECT_EQ(std::tuple(std::string(sand.name), sand.texture_scale, sand.normal.channels), std::tuple("sand", 2.5, 3U));
  EXPECT_GT(sand.color.pixels[0], sand.color.pixels[2]) << "sand is yellow";
  EXPECT_THAT(world.rule(1).footprint, ElementsAre(4, 6));
  const knoll_rule trees = world.rule(0);
  EXPECT_STREQ(trees.model, "pine");
  EXPECT_LT(world.model_part(0, trees.part_count).index_count, world.model_part(0, 0).index_count);

  const Chunk chunk = *world.chunk({-1, 0, 130}, 1);
  const knoll_chunk_info about = chunk.info();
  EXPECT_THAT(about.key, ElementsAre(-1, 0, 1));
  const std::vector<knoll_object> objects = world.objects({{-64, 0, 192}, {128, 128}}, "trees");
  EXPECT_GT(objects.size(), 10U);
  EXPECT_EQ(about.object_count, objects.size());
  const knoll_mesh plain = chunk.mesh();
  const std::vector<std::uint32_t> fixed(plain.indices, plain.indices + plain.fixed_index_count);
  for (const std::uint32_t seams : {0U, 5U, 15U}) {
    const knoll_mesh ground = chunk.mesh(KNOLL_MESH_GROUND, seams);
    EXPECT_EQ(doubled_area(chunk.mesh(KNOLL_MESH_SEA, seams)), 2 * 128 * 128);
    EXPECT_EQ(doubled_area(ground), 2 * 128 * 128);
    EXPECT_EQ(ground.index_count, 3U * (2 * 64 * 64 - 32 * static_cast<unsigned>(std::popcount(seams))));
    EXPECT_TRUE(std::equal(fixed.begin(), fixed.end(), ground.indices));
  }
  for (std::size_t i = 0; i < plain.vertex_count; i += 97) {
    const float* const place = plain.positions + 3 * i;
    const knoll_ground ground = world.ground({about.origin[0] + place[0], 0, about.origin[2] + place[2]});
    EXPECT_NEAR(ground.altitude, about.origin[1] + place[1], 1e-4);
    EXPECT_EQ(plain.altitudes[i], world.sample("height", {ground.position[0], 0, ground.position[2]}));
    EXPECT_EQ(std::accumulate(plain.weights + 4 * i, plain.weights + 4 * i + plain.weight_stride, 0), 255);
  }
  EXPECT_EQ(chunk.mesh(KNOLL_MESH_WATER).positions, nullptr);
  EXPECT_LT(world.chunk({-1, 0, 130}, 0, 0.5)->mesh().index_count, plain.index_count / 2);
}

TEST(CApi, AChunksBallHoldsItsSeaFarAboveTheGround) {
  const Chunk chunk = *world_from(start + "sea_level = 300\nheight = [{type = 'constant'}]").chunk({5, 0, 5});
  const knoll_chunk_info info = chunk.info();
  EXPECT_NEAR(info.radius, std::hypot(32, 32, 300 - info.center[1]), 1e-3);
}

TEST(CApi, AGameAsksForSitesAndSavesThem) {
  World world = world_from(coast);
  const knoll_area area{{500, 0, -900}, {90, 90}};
  const std::vector<knoll_object> sites = world.request_sites("post", area, 500);
  ASSERT_GT(sites.size(), 3U);
  EXPECT_THAT(knoll_message(), HasSubstr("warning: only " + std::to_string(sites.size()) + " of 500"));
  const Point place{sites[0].position[0] + 1.9, 0, sites[0].position[2] - 2.9};
  World other = world_from(coast);
  EXPECT_NE(other.ground(place).altitude, sites[0].position[1]);
  other.load_edits(world.save_edits());
  EXPECT_NEAR(other.ground(place).altitude, sites[0].position[1], 1e-5);
  EXPECT_EQ(knoll_world_load_edits(other, "junk", 4), KNOLL_ERROR_DATA);
  EXPECT_EQ(other.objects(area, "post").size(), sites.size());
}

TEST(CApi, ARegionIsMadeOnTheHostsJobsAndHasRivers) {
  const Recipe recipe = Recipe::load(
      "format = 1\nkind = 'region'\nsize = [1024, 1024]\nspacing = 4\nsea_level = 0\nerosion.strength = 1\n"
      "rivers = {count = 3, width = 24}\n"
      "height = [{type = 'noise', scale = 500, amplitude = 30}, {type = 'constant', value = 50}, {type = 'falloff'}]");
  struct Host {
    std::vector<knoll_job*> late;
    knoll::Threads threads;
    int reports_left = 1 << 30;
  } host;
  knoll_world_options options = world_options();
  options.threads = 3;
  options.user = &host;
  options.submit = [](void* user, knoll_job* job) {
    Host& own = *static_cast<Host*>(user);
    if (own.threads.size() > own.late.size()) return own.late.push_back(job);
    own.threads.start([job] { knoll_job_run(job); });
  };
  options.progress = [](void* user, const char*, double) {
    return static_cast<Host*>(user)->reports_left-- > 0 ? 1 : 0;
  };
  const World world(recipe, options);
  EXPECT_EQ(world.hash(), World(recipe).hash());
  EXPECT_FALSE(host.late.empty());

  const std::vector<knoll_water_point> waters = world.waters();
  ASSERT_FALSE(waters.empty());
  const knoll_water_point& river =
      waters[static_cast<std::size_t>(std::ranges::count(waters, 0U, &knoll_water_point::body)) / 2];
  const Point place{river.position[0], 0, river.position[2]};
  EXPECT_GT(world.ground(place).water_depth, 0);
  EXPECT_GT(world.chunk(place)->mesh(KNOLL_MESH_WATER).index_count, 0U);
  EXPECT_FALSE(world.chunk({2 * world.info().size[0] + 999, 0, 1}));

  host.reports_left = 1;
  knoll_world* none = nullptr;
  EXPECT_EQ(knoll_world_create(recipe, &options, &none), KNOLL_ERROR_CANCELLED);
  for (knoll_job* job : host.late) EXPECT_EQ(knoll_job_run(job), KNOLL_OK);
}

/// Everything that a short game reads and writes, as bytes.
std::string transcript() {
  Recipe recipe = Recipe::load(coast);
  recipe.set("height.0.amplitude", 1234.5);
  recipe.set("materials.rock.min_altitude", "12.5%");
  World world(recipe);
  const std::vector<knoll_object> sites = world.request_sites("post", {{0.1, 0, 2000.3}, {900.5, 900.5}}, 2);
  const knoll_ground ground = world.ground({0.1, 0, 0.7});
  return recipe.text() + world.save_edits() + std::string(reinterpret_cast<const char*>(&ground), sizeof ground) +
         std::string(reinterpret_cast<const char*>(sites.data()), sites.size() * sizeof sites[0]) +
         refusal([&] { return world.objects({{}, {1.5, 123456.5}}); });
}

TEST(CApi, TheHostsRoundingModeChangesNothingAndIsKept) {
  const std::string usual = transcript();
  std::fesetround(FE_UPWARD);
  const std::string rounded_up = transcript();
  const volatile float one = 1;
  const volatile float sum = one + 1e-20F;
  std::fesetround(FE_TONEAREST);
  EXPECT_GT(sum, 1.0F);
  EXPECT_EQ(rounded_up, usual);
}

TEST(CApi, AGermanLocaleChangesNoByte) {
  const Folder folder;
  const Outcome made = folder.run("localedef -i de_DE -f ISO-8859-1 ./de_DE");
  ASSERT_EQ(made.code, 0) << made.err;
  const std::string usual = transcript();
  setenv("LOCPATH", (folder / ".").c_str(), 1);
  const std::locale before = std::locale::global(std::locale("de_DE"));
  const std::string half = std::to_string(0.5);
  const std::string german = transcript();
  std::locale::global(before);
  unsetenv("LOCPATH");
  EXPECT_EQ(half, "0,500000");
  EXPECT_EQ(german, usual);

  for (const std::string name : {"C", "de_DE"})
    ASSERT_EQ(folder
                  .run(fmt::format(
                      "LOCPATH=$PWD LC_ALL={0} {1} bake desert --area 0.5,0,64.5,64 --only height,objects -o out/{0}",
                      name, program("knoll")))
                  .code,
              0);
  EXPECT_EQ(folder.run("diff -r out/C out/de_DE").code, 0);
}

const std::string library_folder = "\"$(dirname " + program("knoll") + ")/../lib\"";

TEST(CApi, TheLibraryExportsWhatTheHeaderDeclaresAndNothingElse) {
  const Outcome symbols = Folder().run("nm -D --defined-only " + library_folder + "/libknoll.so");
  EXPECT_GT(declared_functions().size(), 40U);
  EXPECT_EQ(matches(symbols.out, R"((\S+)\n)"), declared_functions());
}

TEST(Examples, TheCProgramBuildsAgainstAnInstalledKnollAndStreams) {
  const Folder folder;
  const Outcome built =
      folder.run("cmake --install " + library_folder + "/.. --prefix \"$PWD/there\" && cmake -S '" +
                 source_path("examples").string() +
                 "' -B game -DCMAKE_PREFIX_PATH=\"$PWD/there\" \"-DCMAKE_C_FLAGS=$CFLAGS -Wall -Wextra "
                 "-Wconversion -pedantic -Werror\" && cmake --build game");
  ASSERT_EQ(built.code, 0) << built.out << built.err;
  EXPECT_THAT(folder.names("there/include/knoll"), ElementsAre("knoll.h", "knoll.hpp"));
  const Outcome flight = folder.run("game/stream");
  EXPECT_EQ(flight.code, 0) << flight.err;
  EXPECT_THAT(flight.out, HasSubstr("chunk 120: 8192 triangles"));
  EXPECT_EQ(folder
                .run("cc -std=c99 -pedantic -Werror -fsyntax-only there/include/knoll/knoll.h && c++ -std=c++17 -Wall "
                     "-Werror -fsyntax-only -Ithere/include -include knoll/knoll.hpp -xc++ /dev/null")
                .err,
            "");
}

}  // namespace
}  // namespace knoll::test
