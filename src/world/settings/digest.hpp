#pragma once

#include "base/hash.hpp"
#include "base/param.hpp"

namespace knoll {

/// Adds every value that the rows hold, and all that they hold in turn, except for those of appearance.
void add_values(Digest& digest, const Params& params);

}  // namespace knoll
