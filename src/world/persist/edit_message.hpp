// The bytes of a message with edits, and the limits on what one may ask for.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "world/world.hpp"

namespace knoll {

constexpr std::size_t most_message_bytes = std::size_t{256} << 10U;
constexpr std::size_t most_message_edits = 256;

/// A world, and its `World::fingerprint`, which takes too long to work out for each message.
struct KnownWorld {
  const World& world;
  std::uint64_t fingerprint;
};

struct SentEdits {
  std::string bytes;       ///< Empty if there is nothing to send.
  std::uint64_t next = 0;  ///< The point after its last edit.
};

/// Writes a message from this world's player, whose first edit has `first` before it. It holds as many of the entries
/// as fit in `max_bytes` and the limits, and always one.
SentEdits write_edit_message(const KnownWorld& from, std::uint64_t first, std::span<const LoggedEdit* const> entries,
                             std::size_t max_bytes);

/// Fails if the message is damaged, over a limit or from another world, or if a player's edit is one that no call
/// accepts. It samples no ground. The entries have only their edits and authors, and a player's requests no answers.
Result<EditMessage> read_edit_message(const KnownWorld& to, std::string_view bytes);

}  // namespace knoll
