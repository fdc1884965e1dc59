#pragma once

#include <span>

namespace knoll {

/// The inputs of the kernel: constants of the layer, and noise values for each sample of a batch.
struct ContinentsPlan {
  float coast;  ///< The value of `crust` at sea level.
  float plains;
  float depth;
  float mountains;
  float range_width;
  std::span<const float> crust = {};
  std::span<const float> plates = {};     ///< -1 on the edge between two plates.
  std::span<const float> collision = {};  ///< Positive where plates push against each other.
  std::span<const float> peaks = {};
};

}  // namespace knoll
