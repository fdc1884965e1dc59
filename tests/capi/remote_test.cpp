// Workers that share no memory with their streamer, and what a tool needs to edit a recipe.

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <deque>
#include <knoll/knoll.hpp>
#include <map>
#include <set>
#include <tuple>
#include <utility>

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string woods =
    "format = 2\nkind = 'endless'\nworld_scale = 2\nsea_level = 0\n"
    "height = [{type = 'noise', scale = 90, octaves = 3, amplitude = 12}]\n"
    "scatter = [{name = 'trees', model = 'pine', min_distance = 9}]\n";

/// What a host knows once it has followed a streamer's events.
class Picture {
 public:
  using Place = std::tuple<std::int64_t, std::int64_t, std::uint32_t>;
  struct Drawn {
    std::vector<float> positions;
    std::vector<std::uint32_t> indices;
    std::uint32_t objects = 0;
    double radius = 0;

    bool operator==(const Drawn&) const = default;
  };

  Picture(const World& world, bool is_remote) : streamer(world, options_for(is_remote)) {
    for (int i = 0; is_remote && i < 2; ++i) workers_.emplace_back(Recipe::load(woods));
    streamer.watch("trees", 60);
  }

  /// Runs frames until all is shown. An answer arrives a frame after its task, so edits can overtake it.
  void settle() {
    do frame();
    while (streamer.stats().is_settled == 0);
  }

  void frame() {
    knoll_viewer eye = viewer();
    eye.radius = 400;
    streamer.update(&eye, 1, 1);
    while (const std::optional<knoll_event> event = streamer.next()) take(*event);
    for (World::TaskResult& done : std::exchange(on_the_way_, {})) {
      if (!streamer.finish_task(done.answer)) continue;
      EXPECT_FALSE(streamer.finish_task(done.answer));
      if (done.chunk) delivered_.insert_or_assign(place_of(*done.chunk), std::move(*done.chunk));
    }
    for (std::uint32_t i = 0; i < workers_.size(); ++i) {
      if (const auto task = streamer.take_task(i)) on_the_way_.push_back(workers_[i].run_task(*task));
    }
  }

  Streamer streamer;
  std::map<Place, Drawn> shown;
  std::set<std::uint64_t> near;

 private:
  static knoll_streamer_options options_for(bool is_remote) {
    knoll_streamer_options options = streamer_options();
    options.threads = 0;
    options.detail_distance = 60;
    options.is_remote = is_remote ? 1 : 0;
    return options;
  }

  static Place place_of(const Chunk& chunk) { return {chunk.info().key[0], chunk.info().key[2], chunk.info().level}; }

  void take(const knoll_event& event) {
    if (event.type == KNOLL_EVENT_OBJECT_ENTERED) near.insert(event.id);
    if (event.type == KNOLL_EVENT_OBJECT_EXITED) near.erase(event.id);
    if (event.chunk == nullptr) return;
    const Chunk chunk = Chunk::share(event.chunk);
    if (event.type == KNOLL_EVENT_READY) {
      const Chunk& whole = event.replaces != 0 ? meshes_.at(event.replaces)
                           : workers_.empty()  ? chunk
                                               : delivered_.at(place_of(chunk));
      meshes_.emplace(event.id, Chunk::share(whole));
    }
    if (event.type == KNOLL_EVENT_HIDDEN) shown.erase(place_of(chunk));
    if (event.type != KNOLL_EVENT_SHOWN) return;
    const knoll_mesh whole = meshes_.at(event.id).mesh();
    const knoll_mesh seams = chunk.mesh(KNOLL_MESH_GROUND, event.seams);
    Drawn drawn{{whole.positions, whole.positions + 3UL * whole.vertex_count},
                {whole.indices, whole.indices + whole.fixed_index_count},
                chunk.info().object_count,
                chunk.info().radius};
    drawn.indices.insert(drawn.indices.end(), seams.indices + seams.fixed_index_count,
                         seams.indices + seams.index_count);
    shown[place_of(chunk)] = std::move(drawn);
  }

  std::deque<World> workers_;
  std::vector<World::TaskResult> on_the_way_;
  std::map<Place, Chunk> delivered_;
  std::map<std::uint64_t, Chunk> meshes_;
};

TEST(CApiRemote, WorkersGiveThePictureThatTheStreamerWouldMakeItself) {
  World world(Recipe::load(woods));
  Picture local(world, false);
  Picture remote(world, true);
  const std::vector<knoll_object> trees = world.objects({{}, {200, 200}});
  ASSERT_GT(trees.size(), 12U);
  knoll_brush dig = brush();
  dig.radius = 9;
  for (std::size_t i = 0; i < 12; i += 2) {
    remote.frame();
    world.remove_object(trees[i]);
    remote.frame();
    std::ranges::copy(world.ground({-150, 0, 20.0 * static_cast<double>(i)}).position, dig.position);
    world.brush(dig);
  }
  local.settle();
  remote.settle();
  EXPECT_GT(local.shown.size(), 8U);
  EXPECT_TRUE(remote.shown == local.shown);
  EXPECT_FALSE(local.near.empty());
  EXPECT_EQ(remote.near, local.near);
}

TEST(CApiRemote, DamagedBytesAndOtherWorldsAreRefused) {
  World world(Recipe::load(woods));
  World other(Recipe::load("seed = 5\n" + woods));
  Picture remote(world, true);
  remote.frame();
  const std::string task = remote.streamer.take_task(7).value_or("");
  const std::string answer = world.run_task(task).answer;
  const auto refuses = [](const char* why) { return testing::ThrowsMessage<Error>(HasSubstr(why)); };
  EXPECT_THAT([&] { other.run_task(task); }, refuses("another world"));
  EXPECT_THAT([&] { world.run_task(task.substr(0, task.size() - 1)); }, refuses("task"));
  EXPECT_THAT([&] { remote.streamer.finish_task(task); }, refuses("answer"));
  EXPECT_THAT([&] { Picture(other, true).streamer.finish_task(answer); }, refuses("another world"));
  EXPECT_THAT([&] { Streamer(world).take_task(0); }, refuses("is_remote"));
  EXPECT_EQ(knoll_streamer_take_task(remote.streamer, 0, nullptr, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_TRUE(remote.streamer.finish_task(answer));
}

TEST(CApiRecipes, EachListedPresetLoadsAndOpensWithItsSummary) {
  ASSERT_GE(preset_list().size(), 12U);
  for (const auto& [name, summary] : preset_list())
    EXPECT_THAT(Recipe::preset(name).text(), testing::StartsWith(std::string("# ") + summary + "\n"));
}

TEST(CApiRecipes, ParametersSayWhatIsWrittenAndTheirPathsCanBeSet) {
  Recipe recipe = Recipe::load(woods);
  const Parameters all = recipe.parameters();
  std::map<std::string, knoll_parameter> by_path;
  for (const knoll_parameter& one : all) by_path[one.path] = one;
  const knoll_parameter octaves = by_path.at("height.0.octaves");
  EXPECT_EQ(std::tuple(octaves.type, octaves.numbers[0], octaves.is_written),
            std::tuple(KNOLL_PARAMETER_INTEGER, 3, 1));
  EXPECT_STREQ(octaves.owner, "noise");
  EXPECT_EQ(by_path.at("height.0.scale").type, KNOLL_PARAMETER_NUMBER);
  EXPECT_STREQ(by_path.at("scatter.0.min_distance").unit, "m");
  EXPECT_STREQ(by_path.at("scatter.0.min_distance").owner, "trees");
  EXPECT_EQ(by_path.at("look.sun_elevation").is_written, 0U);
  EXPECT_THAT(by_path.at("kind").choices, HasSubstr("endless\n"));
  const std::uint64_t before = World(recipe).fingerprint();
  for (const knoll_parameter& one : all) {
    if (one.is_written != 0) recipe.set(one.path, one.value);
  }
  EXPECT_EQ(World(recipe).fingerprint(), before);
}

TEST(CApiRecipes, NewTextIsPackedAndBadTextChangesNothing) {
  Recipe recipe = Recipe::load("format = 2", "mine.toml");
  recipe.set_text(woods);
  EXPECT_THAT([&] { recipe.set_text("seed = "); }, testing::ThrowsMessage<Error>(HasSubstr("mine.toml:1")));
  EXPECT_EQ(Recipe::load(recipe.pack()).text(), woods);
}

}  // namespace
}  // namespace knoll::test
