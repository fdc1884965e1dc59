#include <fmt/format.h>

#include <cstddef>
#include <map>

#include "capi/handles.hpp"
#include "stream/reloadable_streamer.hpp"
#include "stream/remote.hpp"
#include "world/persist/edit_log.hpp"

template <>
constexpr std::size_t knoll::capi::first_size<knoll_event> = offsetof(knoll_event, replaces);
template <>
constexpr std::size_t knoll::capi::first_size<knoll_streamer_options> = offsetof(knoll_streamer_options, morphs);

using namespace knoll;
using namespace knoll::capi;

// NOLINTNEXTLINE(readability-identifier-naming): knoll.h names it.
struct knoll_streamer : Tagged<knoll_streamer> {
  static constexpr std::string_view noun = "streamer";
  struct Followed {
    explicit Followed(std::shared_ptr<LiveWorld> world) : live(std::move(world)), given(live->now()) {}

    std::shared_ptr<LiveWorld> live;
    std::shared_ptr<const World> given;  ///< The snapshot of `live` that the streamer was last given.
    std::map<std::uint32_t, std::weak_ptr<const World>> sent;  ///< The snapshot that each remote worker has.
  };
  knoll_streamer(const Followed& first, StreamOptions chosen)
      : worlds{{0, first}}, options(std::move(chosen)), streamer(*first.given, options) {}

  std::map<std::uint32_t, Followed> worlds;  ///< By their numbers.
  StreamOptions options;
  ReloadableStreamer streamer;
  std::vector<Viewer> viewers;
  knoll_chunk lent{nullptr, true};
};

namespace {

constexpr std::size_t most_viewers = 256;

knoll_streamer_options default_streamer_options() {
  const StreamOptions usual;
  return {sizeof(knoll_streamer_options),
          usual.workers.threads,
          nullptr,
          nullptr,
          -1,
          usual.look_ahead,
          -1,
          usual.cache_bytes,
          0,
          0,
          0,
          0,
          0,
          0};
}

knoll_viewer default_viewer() {
  knoll_viewer viewer{};
  viewer.size = sizeof viewer;
  viewer.radius = Viewer().radius;
  viewer.up[1] = 1;
  return viewer;
}

std::optional<double> unless_negative(double value) { return value < 0 ? std::nullopt : std::optional(value); }

Viewer viewer_of(const knoll_viewer& own) {
  Viewer viewer{vector_of(own.position, "position"), vector_of(own.velocity, "velocity"), own.radius};
  if (vector_of(own.forward, "forward") == DVec3(0)) return viewer;
  const DVec3 forward = unit(vector_of(own.forward, "forward"));
  const DVec3 right = cross(forward, unit(vector_of(own.up, "up")));
  if (!(length(right) > 1e-9)) {
    refuse("a viewer's 'forward' and 'up' must be finite, and not along one line",
           "to look straight down with north at the top, make 'up' (0, 0, -1)");
  }
  viewer.frustum = {
      forward, cross(unit(right), forward), {own.spread[0], own.spread[1]}, {own.window[0], own.window[1]}};
  return viewer;
}

/// An event's chunk is moved into `lent`.
knoll_event event_of(WorldEvent& next, knoll_chunk& lent) {
  static_assert(static_cast<int>(StreamEvent::Kind::dropped) == KNOLL_EVENT_DROPPED &&
                KNOLL_EVENT_OBJECT_ENTERED + static_cast<int>(ObjectEvent::Kind::moved) == KNOLL_EVENT_OBJECT_MOVED);
  knoll_event out{};
  out.type = KNOLL_EVENT_WORLD_REPLACED;
  out.world_number = next.world;
  if (auto* const of_chunk = std::get_if<StreamEvent>(&next.event)) {
    lent.chunk = std::move(of_chunk->chunk);
    lent.instances.clear();
    out.type = static_cast<std::uint32_t>(of_chunk->kind);
    out.seams = of_chunk->coarse_sides;
    out.id = of_chunk->id;
    out.chunk = &lent;
    out.replaces = of_chunk->replaces;
    put_vector(out.morph_range, DVec2(next.morph_range.low, next.morph_range.high));
  } else if (const auto* const of_object = std::get_if<ObjectEvent>(&next.event)) {
    out.type = KNOLL_EVENT_OBJECT_ENTERED + static_cast<std::uint32_t>(of_object->kind);
    out.id = of_object->object.id;
    out.object = object_of(of_object->object);
    out.is_gone = of_object->is_gone ? 1 : 0;
  }
  return out;
}

}  // namespace

knoll_status knoll_streamer_options_init(knoll_streamer_options* options, size_t size) {
  return initialise(options, size, default_streamer_options(), "options");
}

knoll_status knoll_viewer_init(knoll_viewer* viewer, size_t size) {
  return initialise(viewer, size, default_viewer(), "viewer");
}

knoll_status knoll_streamer_create(const knoll_world* world, const knoll_streamer_options* options,
                                   knoll_streamer** streamer) {
  return guarded([&] {
    knoll_streamer*& slot = out_handle(streamer, "streamer");
    const std::shared_ptr<LiveWorld>& live = checked_handle(world).live;
    const knoll_streamer_options own = input_of(options, default_streamer_options(), "options");
    StreamOptions chosen{.detail_distance = unless_negative(own.detail_distance),
                         .look_ahead = own.look_ahead,
                         .cache_bytes = static_cast<std::size_t>(std::min<std::uint64_t>(own.cache_bytes, SIZE_MAX)),
                         .max_error = unless_negative(own.max_error),
                         .workers = {own.threads, submitter(own.submit, own.user), own.is_remote != 0},
                         .has_morphs = own.morphs != 0 && own.collision_only == 0,
                         .is_collision_only = own.collision_only != 0,
                         .has_map_sides = own.map_sides != 0 && own.collision_only == 0,
                         .has_cover = own.cover != 0 && own.collision_only == 0};
    unwrap(check_options(live->unedited(), chosen));
    slot = new knoll_streamer(knoll_streamer::Followed(live), std::move(chosen));
  });
}

knoll_status knoll_streamer_destroy(knoll_streamer* streamer) { return destroy(streamer); }

knoll_status knoll_streamer_update(knoll_streamer* streamer, const knoll_viewer* viewers, size_t count,
                                   double budget_seconds) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    if (count > 0) check_not_null(viewers, "viewers");
    if (count > most_viewers) refuse(fmt::format("{} viewers is over the limit of {}", count, most_viewers));
    if (!(budget_seconds >= 0)) refuse(fmt::format("the budget must be 0 seconds or more, not {}", budget_seconds));
    own.viewers.resize(count);
    // The array's stride is the struct size in the caller's version of knoll.h, which may differ from ours.
    for (std::size_t i = 0; i < count; ++i) {
      const char* const start = reinterpret_cast<const char*>(viewers) + i * viewers->size;
      own.viewers[i] = viewer_of(input_of(start, default_viewer(), "viewers"));
      // Bodies collide behind a viewer too.
      if (own.options.is_collision_only) own.viewers[i].frustum.reset();
    }
    std::erase_if(own.worlds, [&](const auto& entry) { return !own.streamer.is_streaming(entry.first); });
    for (const auto& [number, followed] : own.worlds) unwrap(check_viewers(*followed.given, own.viewers));
    for (auto& [number, followed] : own.worlds) {
      const auto now = followed.live->now();
      if (now != followed.given) own.streamer.set_world(number, *now);
      followed.given = now;
    }
    own.streamer.update(own.viewers, budget_seconds);
  });
}

knoll_status knoll_streamer_next(knoll_streamer* streamer, knoll_event* event, size_t size) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    const Output out(event, size, "event");
    std::optional<WorldEvent> next = own.streamer.next();
    if (!next) return KNOLL_NONE;
    out.put(event_of(*next, own.lent));
    return KNOLL_OK;
  });
}

knoll_status knoll_streamer_get_stats(const knoll_streamer* streamer, knoll_streamer_stats* stats, size_t size) {
  return guarded([&] {
    const ReloadableStreamer& own = checked_handle(streamer).streamer;
    const StreamStats now = own.stats();
    Output(stats, size, "stats")
        .put({now.shown, now.ready, now.pending, now.bytes, now.cache_bytes, now.made, now.cancelled, now.busy_seconds,
              own.is_settled() ? 1U : 0U});
  });
}

knoll_status knoll_streamer_watch(knoll_streamer* streamer, const char* rule, double range) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    const std::string name = text_of(rule, "rule");
    const World& newest = *own.worlds.rbegin()->second.given;
    const double widest = widest_watch(newest, rule_named(newest, name));
    if (!(range >= 0) || range > widest)
      refuse(fmt::format("the range for '{}' must be from 0 to {:g} m, not {}", name, widest, range));
    own.streamer.watch(name, range);
  });
}

knoll_status knoll_streamer_replace_world(knoll_streamer* streamer, const knoll_world* world, uint32_t* number) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    // The entry is made first, so that nothing can fail once the streamer has the world.
    decltype(own.worlds) spare{{0, knoll_streamer::Followed(checked_handle(world).live)}};
    auto entry = spare.extract(0);
    unwrap(check_options(*entry.mapped().given, own.options));
    entry.key() = own.streamer.replace_world(*entry.mapped().given);
    if (number != nullptr) *number = entry.key();
    own.worlds.insert(std::move(entry));
  });
}

knoll_status knoll_streamer_take_task(knoll_streamer* streamer, uint32_t worker, uint32_t* world_number,
                                      knoll_array** task) {
  return guarded([&] {
    knoll_array*& slot = out_handle(task, "task");
    knoll_streamer& own = checked_handle(streamer);
    if (!own.options.workers.is_remote) refuse("this streamer makes its own chunks", "set 'is_remote' in its options");
    const auto next = own.streamer.take_task();
    if (!next) return KNOLL_NONE;
    const auto& [number, job] = *next;
    // A world that has been replaced is no longer followed, but its objects may still have to be reported gone.
    const auto followed = own.worlds.find(number);
    const bool is_followed = followed != own.worlds.end();
    const bool has_edits = is_followed && followed->second.sent[worker].lock() == job.world;
    const std::uint64_t fingerprint = is_followed ? followed->second.live->fingerprint() : job.world->fingerprint();
    slot = new knoll_array(write_task({number, fingerprint}, job, chunk_options_of(own.options),
                                      has_edits ? "" : edit_log_of(*job.world)));
    if (is_followed) followed->second.sent[worker] = job.world;
    if (world_number != nullptr) *world_number = number;
    return KNOLL_OK;
  });
}

knoll_status knoll_world_run_task(knoll_world* world, const void* task, size_t size, knoll_array** answer,
                                  knoll_chunk** chunk) {
  return guarded([&] {
    knoll_array*& answer_slot = out_handle(answer, "answer");
    knoll_chunk*& chunk_slot = out_handle(chunk, "chunk");
    LiveWorld& live = *checked_handle(world).live;
    const ReceivedTask received = unwrap(read_task(bytes_of(task, size), live.fingerprint()), KNOLL_ERROR_DATA);
    if (!received.edit_log.empty())
      live.edit([&](const World& now) { return unwrap(with_edit_log(now, received.edit_log), KNOLL_ERROR_DATA); });
    const Answer done = unwrap(run_task(received, *live.now(), scratch()), KNOLL_ERROR_DATA);
    auto bytes = std::make_unique<knoll_array>(write_answer(received.origin, done));
    if (const auto* const made = std::get_if<MadeChunk>(&done.result)) chunk_slot = new knoll_chunk(made->chunk);
    answer_slot = bytes.release();
  });
}

knoll_status knoll_streamer_finish_task(knoll_streamer* streamer, const void* answer, size_t size) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    auto [origin, done] = unwrap(read_answer(bytes_of(answer, size)), KNOLL_ERROR_DATA);
    const auto followed = own.worlds.find(origin.world_number);
    if (followed != own.worlds.end() && followed->second.live->fingerprint() != origin.fingerprint)
      fail(KNOLL_ERROR_DATA, {{.message = "the answer is from another world"}});
    return own.streamer.finish_task(origin.world_number, std::move(done)) ? KNOLL_OK : KNOLL_NONE;
  });
}
