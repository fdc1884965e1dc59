#pragma once

#include <string>

#include "base/param.hpp"

namespace knoll {

/// Both describe everything that a recipe can hold. `params` is bound to a struct with all defaults, to whose lists
/// they add items.
std::string reference_tables(const Params& params);
std::string json_schema(const Params& params);

}  // namespace knoll
