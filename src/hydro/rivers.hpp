#pragma once

#include "hydro/lakes.hpp"

namespace knoll {

struct RiverSettings {
  int count = 0;
  std::optional<double> catchment = {};
  Places through = {};
  double width = 20;
  double depth = 0.14;
  double meander = 0.7;
  double bank_slope = 14;
  double bank_noise = 0.5;

  [[nodiscard]] bool is_wanted() const { return count > 0 || catchment || !through.empty(); }
};

Params describe(RiverSettings& settings);

/// Rivers as curves, each after those that it joins: the ones that the settings ask for, and an outlet for each lake.
/// Points of `through` are on the map. It fails only if cancelled.
Result<std::vector<River>> trace_rivers(const Terrain& terrain, const Drainage& drainage, const LakeMap& lakes,
                                        const RiverSettings& settings, const Jobs& jobs);

}  // namespace knoll
