#pragma once

#include <string>
#include <string_view>

#include "world/world.hpp"

namespace knoll {

/// A world's edits, in order, as bytes to save or to send to other players.
std::string edit_log_of(const World& world);

/// Returns the world with its edits replaced by those of the log. Fails if the log is damaged, or was saved from a
/// world with a different `World::identity`.
Result<World> with_edit_log(const World& world, std::string_view log);

}  // namespace knoll
