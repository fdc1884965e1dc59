#pragma once

#include "hydro/lakes.hpp"

namespace knoll {

/// Traces the rivers that the settings ask for, and an outlet for each lake. A river comes after any river that it
/// flows into. The points of `settings.through` must be on the map. It fails only if cancelled.
Result<std::vector<River>> trace_rivers(const Terrain& terrain, const Drainage& drainage, const LakeMap& lakes,
                                        const RiverSettings& settings, const Jobs& jobs);

}  // namespace knoll
