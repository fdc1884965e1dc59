// What the shared library exports, and how each of its functions meets wrong arguments.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstring>
#include <regex>
#include <set>
#include <tuple>

#include "capi/calls.hpp"
#include "support/system.hpp"

namespace knoll::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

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
