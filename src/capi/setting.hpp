#pragma once

#include <string_view>
#include <vector>

#include "world/world.hpp"

namespace knoll::capi {

/// The numbers of the setting at a path, or an empty list if an optional setting has no value. Fails if there is no
/// such setting, or if it is not made of numbers.
Result<std::vector<double>> numbers_at(const World& world, std::string_view path);

}  // namespace knoll::capi
