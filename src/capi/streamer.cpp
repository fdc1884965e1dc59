#include "stream/streamer.hpp"

#include <fmt/format.h>

#include <cstddef>

#include "capi/handles.hpp"

template <>
constexpr std::size_t knoll::capi::first_size<knoll_event> = offsetof(knoll_event, replaces);
template <>
constexpr std::size_t knoll::capi::first_size<knoll_streamer_options> = offsetof(knoll_streamer_options,
                                                                                 collision_only);

using namespace knoll;
using namespace knoll::capi;

// NOLINTNEXTLINE(readability-identifier-naming): knoll.h names it.
struct knoll_streamer : Tagged<knoll_streamer> {
  static constexpr std::string_view noun = "streamer";
  knoll_streamer(std::shared_ptr<const LiveWorld> world, StreamOptions options)
      : is_collision_only(options.is_collision_only),
        live(std::move(world)),
        followed(live->now()),
        streamer(*followed, std::move(options)) {}

  bool is_collision_only;  ///< Bodies collide behind a viewer too, so its frustum does not count.
  std::shared_ptr<const LiveWorld> live;
  std::shared_ptr<const World> followed;  ///< The snapshot of `live` that `streamer` was last given.
  Streamer streamer;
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
                         .workers = {own.threads, submitter(own.submit, own.user)}};
    chosen.is_collision_only = own.collision_only != 0;
    unwrap(check_options(live->unedited(), chosen));
    slot = new knoll_streamer(live, std::move(chosen));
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
      if (own.is_collision_only) own.viewers[i].frustum.reset();
    }
    unwrap(check_viewers(*own.followed, own.viewers));
    if (const auto now = own.live->now(); now != own.followed) {
      own.streamer.set_world(*now);
      own.followed = now;
    }
    own.streamer.update(own.viewers, budget_seconds);
  });
}

knoll_status knoll_streamer_next(knoll_streamer* streamer, knoll_event* event, size_t size) {
  return guarded([&] {
    knoll_streamer& own = checked_handle(streamer);
    const Output out(event, size, "event");
    std::optional<StreamEvent> next = own.streamer.next();
    if (!next) return KNOLL_NONE;
    own.lent.chunk = std::move(next->chunk);
    own.lent.objects.clear();
    static_assert(static_cast<int>(StreamEvent::Kind::dropped) == KNOLL_EVENT_DROPPED);
    out.put({static_cast<std::uint32_t>(next->kind), next->coarse_sides, next->id, &own.lent, next->replaces});
    return KNOLL_OK;
  });
}

knoll_status knoll_streamer_get_stats(const knoll_streamer* streamer, knoll_streamer_stats* stats, size_t size) {
  return guarded([&] {
    const Streamer& own = checked_handle(streamer).streamer;
    const StreamStats now = own.stats();
    Output(stats, size, "stats")
        .put({now.shown, now.ready, now.pending, now.bytes, now.cache_bytes, now.made, now.cancelled, now.busy_seconds,
              own.is_settled() ? 1U : 0U});
  });
}
