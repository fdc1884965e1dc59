#pragma once

#include "hydro/terrain.hpp"
#include "scene/waters.hpp"

namespace knoll {

/// Sinks `count` basins into flat, well watered valleys. It chooses them on `draft`, so that a draft and its final map
/// agree. Returns how many found room.
int sink_basins(Terrain& terrain, const Grid<float>& draft, const LakeSettings& settings, const Jobs& jobs);

/// Raises small inland pockets that are below sea level but not connected to the sea, so that no river ends in one.
void fill_stray_sea(Terrain& terrain);

struct LakeMap {
  std::vector<Lake> lakes;
  Grid<std::uint32_t> numbers;  ///< 0 where there is no lake, else the lake's index plus 1.
};

/// The hollows that are deep and wide enough to keep. Their outlines are left for `trace_shores`.
LakeMap find_lakes(const Terrain& terrain, const Drainage& drainage, const LakeSettings& settings);

void trace_shores(const Terrain& terrain, LakeMap& map);

}  // namespace knoll
