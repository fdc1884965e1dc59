#pragma once

#include <string>
#include <string_view>

#include "world/world.hpp"

namespace knoll {

/// A world's edits, in order, as bytes to save or to send to a player who joins.
std::string edit_log_of(const World& world);

/// Returns the world with its edits replaced by those of the log. It fails only if the log is damaged, or the world's
/// kind, its seed or the ground under an edit is another. An edit whose target is gone changes nothing, but it stays in
/// the history, and gets a warning in `warnings` if that is not null. A player stays who it is, and a server
/// becomes the player that saved the log.
Result<World> with_edit_log(const World& world, std::string_view log, Diagnostics* warnings = nullptr);

}  // namespace knoll
