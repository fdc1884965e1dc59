// The passes of stream power on one tile. Each pass reads only the eight neighbours that the last pass left, so its
// effects travel one node a pass. A node moves toward a height above its receiver that falls with the root of its
// catchment, and rises with how far the land lies below the recipe's stack, which stands for uplift.

#include "hydro/slopes.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "hydro/pick.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "hydro/slopes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// These are plain loops, which the compiler vectorises for each instruction set.
HWY_BEFORE_NAMESPACE();
namespace knoll::slope_passes::HWY_NAMESPACE {
namespace {

constexpr int passes = 12;

/// What a node sees of its neighbours.
struct Neighbourhood {
  float steepest = -1e30F;
  float receiver = 0;  ///< Its height.
  float run = 1;
  float way = -1;
  float drained = 1;
  float sum = 0;
  float ceiling = 1e30F;  ///< Any higher, the node would slide onto a neighbour.
};

template <std::size_t From, std::size_t Way>
inline void look_at(const Slopes& slopes, std::size_t i, Neighbourhood& seen) {
  const Slopes::State& state = slopes.states[From];
  const std::size_t other = i + step_to(Way);
  const float run = slopes.runs[Way % 4][Way < 4 ? i : other];
  const float height = state.height[other];
  const float brought = state.drained[other];
  const float drop = (state.height[i] - height) * slopes.weights[Way][i];
  const bool is_steeper = drop > seen.steepest;
  seen.steepest = pick(is_steeper, drop, seen.steepest);
  seen.receiver = pick(is_steeper, height, seen.receiver);
  seen.way = pick(is_steeper, float{Way}, seen.way);
  seen.run = pick(is_steeper, run, seen.run);
  seen.drained += pick(state.way[other] == float{(Way + 4) % 8}, brought, 0);
  seen.sum += height;
  const float ceiling = height + 1.25F * run * slopes.talus[i];
  seen.ceiling = ceiling < seen.ceiling ? ceiling : seen.ceiling;
}

template <std::size_t From, std::size_t... Ways>
void erode_once(Slopes& slopes, std::index_sequence<Ways...> /*ways*/) {
  const Slopes::State& now = slopes.states[From];
  Slopes::State& next = slopes.states[1 - From];
  for (std::size_t i = first_inner; i < end_inner; ++i) {
    Neighbourhood seen;
    (look_at<From, Ways>(slopes, i, seen), ...);
    const float height = now.height[i];
    const float area = now.drained[i] + slopes.hillslope[i];
    const float worn = slopes.stack[i] - height;
    const float talus = slopes.talus[i];
    const float drive = slopes.steepness[i] * (own_share * pick(worn > 0, worn, 0) + slopes.uplift[i]);
    // This is drive / sqrt(area) on gentle ground, and tends to the talus slope.
    const float rise = drive * talus / std::sqrt(drive * drive + area * talus * talus);
    const float graded = seen.receiver + seen.run * rise;
    const float wanted = graded < seen.ceiling ? graded : seen.ceiling;
    const float cut = height + pick(seen.steepest > 0, 0.6F, 1) * (wanted - height);
    const float crept = cut + slopes.creep[i] * (seen.sum / 8 - cut) / (3 + area);
    const bool is_free = slopes.is_free[i] > 0;
    next.height[i] = pick(is_free, pick(crept > slopes.floor[i], crept, slopes.floor[i]), height);
    next.drained[i] = seen.drained;
    next.way[i] = pick(is_free, seen.way, -1);
  }
}

void erode_kernel(Slopes& slopes) {
  slopes.states[1] = slopes.states[0];
  for (int pair = 0; pair < passes / 2; ++pair) {
    erode_once<0>(slopes, std::make_index_sequence<8>());
    // The first pass knew no ways yet, and so found no catchments.
    if (pair == 0) slopes.states[1].drained = slopes.states[0].drained;
    erode_once<1>(slopes, std::make_index_sequence<8>());
  }
}

}  // namespace
}  // namespace knoll::slope_passes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::slope_passes {

HWY_EXPORT(erode_kernel);

void erode(Slopes& slopes) { HWY_DYNAMIC_DISPATCH(erode_kernel)(slopes); }

}  // namespace knoll::slope_passes
#endif
