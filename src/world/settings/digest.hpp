#pragma once

#include "base/hash.hpp"
#include "base/param.hpp"

namespace knoll {

struct Settings;

/// Hashes every value in `params`, recursively, except for those that affect only appearance.
void add_values(Digest& digest, const Params& params);

/// The same for a whole recipe. Its format does not count, since the settings hold the defaults that it chose.
void add_settings(Digest& digest, Settings settings);

/// The root of all of a world's randomness.
Random randomness_of(const Seed& seed);

}  // namespace knoll
