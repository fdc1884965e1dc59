// A world's place in a game of many players. persist/exchange.hpp has the rules.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "world/ground/edits.hpp"
#include "world/history.hpp"

namespace knoll {

/// Consecutive edits from one sender: a part of the server's order, or a part of one player's own edits.
struct EditMessage {
  std::uint32_t sender = server_player;
  std::uint64_t first = 0;   ///< How many of the sender's come before these.
  std::uint64_t digest = 0;  ///< In the server's messages, the `History::digest` of those.
  std::vector<LoggedEdit> entries = {};
  double work = 0;  ///< What applying it takes, as a share of the most that a message may ask for.
};

struct Membership {
  std::uint32_t player = server_player;
  /// The start of a player's history that the server has ordered, and the ground after that. The server has neither,
  /// since all of its history is ordered.
  History ordered = {};
  std::shared_ptr<const Edits> ordered_edits = {};
  std::vector<std::shared_ptr<const EditMessage>> held = {};  ///< Each waits for an earlier one from its sender.
};

}  // namespace knoll
