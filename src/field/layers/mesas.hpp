#pragma once

#include <span>

namespace knoll {

/// The cross-section of a mesa, and the noise that places it.
struct MesasPlan {
  float threshold;        ///< The value of `outline` at the foot of the cliff.
  float metres_per_unit;  ///< Roughly how far the ground runs while `outline` rises by 1.
  float cliff_width;
  float talus_width;
  float talus;
  float ledges;
  std::span<const float> outline = {};
  std::span<const float> smooth_outline = {};  ///< The outline without its finer octaves.
  std::span<const float> joints = {};          ///< Metres by which the cliff stands forward.
  std::span<const float> height_variation = {};
};

}  // namespace knoll
