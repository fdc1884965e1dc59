#pragma once

#include <string>

#include "scene/waters.hpp"
#include "world/domain/atlas.hpp"

namespace knoll {

/// The text of water.json: the whole of each river and lake that reaches into the atlas.
std::string waters_json(Waters waters, const Atlas& atlas);

}  // namespace knoll
