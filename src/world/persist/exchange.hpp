// Edits among many players. The server's history is the true order. A player's history is the part of that order which
// it has received, and then the pending edits that it has applied early. When more of the order arrives, the player
// goes on from its copy of the ordered ground, and makes the edits that are still pending again.
#pragma once

#include <cstdint>
#include <string_view>

#include "world/edits/digging.hpp"
#include "world/persist/edit_message.hpp"

namespace knoll {

/// The same world as that of another player. All edits that a server has, or that a new server takes over, are ordered.
World as_player(const World& world, std::uint32_t player);

/// The world after only those edits that the server has ordered, as the server would have it.
World ordered_part_of(const World& world);

/// The server gives its order from a point on. A player gives its own edits from that point on, but for those that the
/// server has ordered. It fails for a point that has not been reached.
Result<SentEdits> edits_since(const KnownWorld& from, std::uint64_t point, std::size_t max_bytes = most_message_bytes);

/// Applies a message, or holds it if an earlier one from its sender is missing. The result reports the sum of the
/// brushes that were new to this world. It fails as `read_edit_message` does, and if the message has another sender, is
/// too far ahead, or continues another history.
Result<BrushResult> with_message(const KnownWorld& to, std::uint32_t sender, std::string_view bytes, Scratch& scratch);

}  // namespace knoll
