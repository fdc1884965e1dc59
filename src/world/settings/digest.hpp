#pragma once

#include "base/hash.hpp"
#include "base/param.hpp"

namespace knoll {

/// Hashes every value in `params`, recursively, except for those that affect only appearance.
void add_values(Digest& digest, const Params& params);

}  // namespace knoll
