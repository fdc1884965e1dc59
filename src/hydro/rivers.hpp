#pragma once

#include "hydro/lakes.hpp"

namespace knoll {

/// Rivers as curves, each after those that it joins: the ones that the settings ask for, and an outlet for each lake.
/// Points of `through` are on the map. It fails only if cancelled.
Result<std::vector<River>> trace_rivers(const Terrain& terrain, const Drainage& drainage, const LakeMap& lakes,
                                        const RiverSettings& settings, const Jobs& jobs);

}  // namespace knoll
