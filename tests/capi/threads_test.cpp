#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <knoll/knoll.hpp>
#include <map>
#include <set>
#include <thread>
#include <vector>

#include "base/threads.hpp"

namespace {

constexpr const char* shared_recipe =
    "format = 1\nkind = 'endless'\nheight = [{type = 'noise', scale = 300, octaves = 2, amplitude = 9}]\n"
    "lanes.width = 6\nsites = [{name = 'post', count = 1}]\nmaterials = [{name = 'sand'}]";

/// A job system with a thread for each job.
class HostJobs {
 public:
  static void submit(void* user, knoll_job* job) {
    static_cast<HostJobs*>(user)->threads_.start([job] { EXPECT_EQ(knoll_job_run(job), KNOLL_OK); });
  }
  [[nodiscard]] std::size_t count() const { return threads_.size(); }

 private:
  knoll::Threads threads_;
};

/// Streams until all is shown, and returns the ids of the objects that are.
std::multiset<std::uint64_t> objects_shown(knoll::Streamer& streamer, std::map<std::uint64_t, knoll::Chunk>& shown) {
  knoll_viewer viewer = knoll::viewer();
  viewer.radius = 100;
  do {
    streamer.update(&viewer, 1, 0.001);
    while (const std::optional<knoll_event> event = streamer.next()) {
      if (event->type == KNOLL_EVENT_SHOWN) shown.try_emplace(event->id, knoll::Chunk::share(event->chunk));
      if (event->type == KNOLL_EVENT_HIDDEN) shown.erase(event->id);
    }
    std::this_thread::yield();
  } while (streamer.stats().is_settled == 0);
  std::multiset<std::uint64_t> ids;
  for (const auto& [id, chunk] : shown) {
    const knoll_chunk_info info = chunk.info();
    for (std::uint32_t i = 0; i < info.object_count; ++i) ids.insert(info.objects[i].id);
  }
  return ids;
}

TEST(CApiThreads, AChunkThatLosesAnObjectNamesTheOneWhoseBuffersItCanTake) {
  knoll::World world(knoll::Recipe::load(shared_recipe));
  knoll::Streamer streamer(world);
  std::map<std::uint64_t, knoll::Chunk> shown;
  ASSERT_FALSE(objects_shown(streamer, shown).empty());
  const auto holder = std::ranges::find_if(shown, [](const auto& one) { return one.second.info().object_count > 0; });
  const std::uint64_t made = streamer.stats().made;
  world.remove_object(holder->second.info().objects[0]);
  knoll_viewer viewer = knoll::viewer();
  viewer.radius = 100;
  streamer.update(&viewer, 1, 1);
  std::vector<std::uint32_t> types;
  while (const std::optional<knoll_event> event = streamer.next()) {
    types.push_back(event->type);
    EXPECT_EQ(event->replaces, event->type == KNOLL_EVENT_READY ? holder->first : 0);
  }
  EXPECT_EQ(types, (std::vector<std::uint32_t>{KNOLL_EVENT_HIDDEN, KNOLL_EVENT_READY, KNOLL_EVENT_DROPPED,
                                               KNOLL_EVENT_SHOWN}));
  EXPECT_EQ(streamer.stats().made, made);
}

TEST(CApiThreads, EditsQueriesAndStreamersShareAWorld) {
  HostJobs jobs;
  knoll::World world(knoll::Recipe::load(shared_recipe));
  knoll_streamer_options options = knoll::streamer_options();
  options.submit = HostJobs::submit;
  options.user = &jobs;
  std::array streamers{knoll::Streamer(world), knoll::Streamer(world, options)};
  std::array<std::map<std::uint64_t, knoll::Chunk>, 2> shown;
  std::array<std::vector<knoll_object>, 2> granted;
  {
    knoll::Threads threads;
    for (std::size_t i = 0; i < 2; ++i) {
      threads.start([&, i] { objects_shown(streamers[i], shown[i]); });
      threads.start([&, i] { granted[i] = world.request_sites("post", {{0, 0, 0}, {120, 120}}, 2); });
      threads.start([&, i] {
        EXPECT_TRUE(world.cast_ray({5, 50, 5}, {1, -1, 0}, 500));
        EXPECT_FALSE(world.lanes({{0, 0, 0}, {100, 100}}).empty());
        EXPECT_FALSE(world.save_edits().empty());
        EXPECT_GT(world.material(0).color.width, 0U);
        const char* const name = i == 0 ? "first" : "second";
        EXPECT_THROW((void)world.sample(name, {}), knoll::Error);
        EXPECT_NE(std::string(knoll_message()).find(name), std::string::npos) << "each thread has its own message";
      });
    }
  }
  for (std::size_t i = 0; i < 2; ++i) {
    const std::multiset<std::uint64_t> ids = objects_shown(streamers[i], shown[i]);
    for (const std::vector<knoll_object>& sites : granted) {
      ASSERT_EQ(sites.size(), 2U);
      for (const knoll_object& site : sites) EXPECT_EQ(ids.count(site.id), 1U) << "neither edit is lost";
    }
  }
  EXPECT_GT(jobs.count(), 0U);
}

TEST(CApiThreads, HandlesAndJobsOutliveWhatMadeThem) {
  HostJobs jobs;
  knoll_streamer_options options = knoll::streamer_options();
  options.submit = HostJobs::submit;
  options.user = &jobs;
  std::map<std::uint64_t, knoll::Chunk> shown;
  {
    knoll::Streamer streamer(knoll::World(knoll::Recipe::load(shared_recipe)), options);
    objects_shown(streamer, shown);
    knoll_viewer far = knoll::viewer();
    far.position[0] = 1e6;
    streamer.update(&far, 1, 0);
    EXPECT_TRUE(streamer.next());
  }
  ASSERT_FALSE(shown.empty());
  EXPECT_EQ(shown.begin()->second.mesh().index_count, 6U * 64 * 64);
}

}  // namespace
