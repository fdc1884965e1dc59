#pragma once

#include <string>

#include "world/world.hpp"

namespace knoll {

/// The text of water.json: the whole of each river and lake that reaches into the atlas.
std::string waters_json(const World& world, const Atlas& atlas);

}  // namespace knoll
