// Edits among many players.

#include "world/persist/exchange.hpp"

#include "capi/handles.hpp"
#include "capi/report.hpp"

using namespace knoll;
using namespace knoll::capi;

static_assert(KNOLL_SERVER == server_player && KNOLL_MAX_MESSAGE_BYTES == most_message_bytes);

knoll_status knoll_world_set_player(knoll_world* world, uint32_t player) {
  return guarded([&] { checked_handle(world).live->edit([&](const World& now) { return as_player(now, player); }); });
}

knoll_status knoll_world_edits_since(const knoll_world* world, uint64_t* point, size_t max_bytes,
                                     knoll_array** message) {
  return guarded([&] {
    knoll_array*& slot = out_handle(message, "message");
    LiveWorld& live = *checked_handle(world).live;
    const auto now = live.now();
    SentEdits sent = unwrap(edits_since({*now, live.fingerprint()}, non_null(point, "point"),
                                        max_bytes > 0 ? max_bytes : most_message_bytes));
    if (!sent.bytes.empty()) slot = new knoll_array(std::move(sent.bytes));
    *point = sent.next;
    return slot != nullptr ? KNOLL_OK : KNOLL_NONE;
  });
}

knoll_status knoll_world_apply_edits(knoll_world* world, uint32_t sender, const void* bytes, size_t size,
                                     knoll_report** report) {
  return guarded([&] {
    if (report != nullptr) *report = nullptr;
    LiveWorld& live = *checked_handle(world).live;
    edit_and_report(live, report, [&](const World& now) {
      return unwrap(with_message({now, live.fingerprint()}, sender, bytes_of(bytes, size), scratch()),
                    KNOLL_ERROR_DATA);
    });
  });
}

knoll_status knoll_world_get_edits_info(const knoll_world* world, knoll_edits_info* info, size_t size) {
  return guarded([&] {
    const auto now = checked_handle(world).live->now();
    const Membership& membership = now->membership();
    const std::size_t ordered = (membership.player == server_player ? now->history() : membership.ordered).size();
    Output(info, size, "info")
        .put({.ordered = ordered,
              .pending = now->history().size() - ordered,
              .held = membership.held.size(),
              .player = membership.player,
              .padding = 0});
  });
}
