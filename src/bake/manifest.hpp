#pragma once

#include <optional>
#include <string>
#include <vector>

#include "world/world.hpp"

namespace knoll {

/// The text of world.json. `heights` is the exact range of the atlas's map.
std::string manifest_of(const World& world, const Atlas& atlas, const Range& heights, std::optional<double> max_error,
                        const std::vector<std::string>& files);

}  // namespace knoll
