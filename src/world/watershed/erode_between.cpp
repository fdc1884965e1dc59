// Sets the rates at which one tile erodes, and takes the result back to its nodes.

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "hydro/slopes.hpp"
#include "world/watershed/catchments.hpp"
#include "world/watershed/tile_work.hpp"

namespace knoll {
namespace slope_passes {
namespace {

void set_rates(const TileWork& work, Slopes& slopes) {
  const LandPlan& plan = work.plan;
  std::vector<float> worn(work_nodes);
  for (std::size_t i = 0; i < work_nodes; ++i) worn[i] = std::max(0.0F, work.stack[i] - work.surface[i]);
  for (int i = 0; i < 2; ++i) soften(worn, work_width);
  const auto steepness = static_cast<float>(0.31 / std::max(plan.settings.erosion.strength, 1.0));
  Slopes::State& start = slopes.states[0];
  for (std::size_t i = 0; i < work_nodes; ++i) {
    // Slopes are longer and rounder in low country.
    const float lowness = 1 / (1 + worn[i] / (60 * plan.unit_length));
    const float slope_cells =
        70 * plan.unit_length * (1 + 0.4F * work.country[i]) * (0.7F + 1.5F * lowness) / work.cell;
    slopes.hillslope[i] = slope_cells * slope_cells;
    slopes.creep[i] = std::min(0.06F * (1 + slopes.hillslope[i]), 0.5F) * (4 + slopes.hillslope[i]);
    slopes.stack[i] = work.stack[i];
    slopes.floor[i] = work.floor[i];
    slopes.steepness[i] = steepness * work.hardness[i] * (1 - 0.97F * ease(1.2F * work.plain[i]));
    slopes.uplift[i] = (1 - own_share) * worn[i] + 6 * plan.unit_length;
    slopes.talus[i] = 0.85F * plan.talus * work.cell * (0.5F + 0.5F * work.hardness[i]);
    slopes.is_free[i] = work.kinds[i] == NodeKind::land ? 1 : 0;
    const float relief = slopes.uplift[i] * slopes.steepness[i] / std::sqrt(1 + slopes.hillslope[i]);
    start.height[i] = work.surface[i] + slopes.is_free[i] * 0.25F * work.jitter[i] * std::min(slopes.talus[i], relief);
    start.drained[i] = work.drained[i];
    start.way[i] = -1;
  }
  for (std::size_t row = 0; row < work_width; ++row)
    slopes.is_free[row * work_width] = slopes.is_free[(row + 1) * work_width - 1] = 0;
  for (std::size_t way = 0; way < 4; ++way) {
    slopes.runs[way].fill(flat_run(way));
    for (std::size_t i = 0; i + step_to(way) < work.feet.size(); ++i)
      slopes.runs[way][i] = run_between(work.feet[i], work.feet[i + step_to(way)], work.cell);
  }
  for (std::size_t way = 0; way < 8; ++way) {
    for (std::size_t i = first_inner; i < end_inner; ++i) {
      const std::size_t other = i + step_to(way);
      slopes.weights[way][i] = step_weight(work.whim[i], work.whim[other], work.sway[i], work.sway[other],
                                           slopes.runs[way % 4][way < 4 ? i : other]);
    }
  }
}

/// Takes back what the passes have raised or lowered over several nodes by more than a small share of a cell. The new
/// gullies and crests stay, and a mesh of this level lies close to one of the level above.
void keep_broad_shape(const TileWork& work, Values& heights) {
  std::vector<float> change(work_nodes);
  for (std::size_t i = 0; i < work_nodes; ++i) change[i] = heights[i] - work.surface[i];
  soften(change, work_width);
  const float most_raised = 0.35F * work.cell * work.plan.relief_share(work.cell);
  for (std::size_t i = 0; i < work_nodes; ++i) {
    const float excess = change[i] - std::clamp(change[i], -0.05F * work.cell, most_raised);
    heights[i] = std::max(heights[i] - excess, work.floor[i]);
  }
}

}  // namespace
}  // namespace slope_passes

void erode_between(TileWork& work) {
  using namespace slope_passes;
  KNOLL_ASSERT(work.square.width == work_width);
  const auto slopes = std::make_unique<Slopes>();
  set_rates(work, *slopes);
  erode(*slopes);
  // The coarsest levels have yet to wear the stack down into valleys.
  if (work.key.level + 3 < work.plan.top) keep_broad_shape(work, slopes->states[0].height);
  for (std::size_t i = 0; i < work_nodes; ++i) {
    if (work.kinds[i] != NodeKind::land) {
      work.drained[i] = 1;
      continue;
    }
    work.surface[i] = slopes->states[0].height[i];
    work.drained[i] = slopes->states[0].drained[i];
    // A lake's rim holds it, even where the land behind drains elsewhere.
    if (work.shore[i] < 1.5F * work.cell) work.surface[i] = std::max(work.surface[i], work.lake_level[i]);
  }
}

}  // namespace knoll
