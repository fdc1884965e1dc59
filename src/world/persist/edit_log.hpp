#pragma once

#include <string>
#include <string_view>

#include "world/world.hpp"

namespace knoll {

/// A world's edits, in order, as bytes to save or to send to other players.
std::string edit_log_of(const World& world);

/// The same recipe with the log's edits in place of its own. Fails for a damaged log, or one from a world of another
/// shape or placement.
Result<World> with_edit_log(const World& world, std::string_view log);

}  // namespace knoll
