#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

/// One model of a MagicaVoxel file, in that format's axes: X east, Y north and Z up.
struct VoxModel {
  static constexpr int largest_side = 256;

  std::array<int, 3> corner = {};  ///< Where its first voxel lies in the scene.
  std::array<int, 3> size = {};
  std::vector<std::array<std::uint8_t, 4>> voxels = {};  ///< X, Y, Z, and a colour from 1 to 255.
};

/// How far the scene of MagicaVoxel's editor reaches along each axis.
constexpr std::array<int, 3> largest_vox_scene{2000, 2000, 1000};

/// `colors` are sRGB, and the first is colour 1. Fails if the file would pass 2 GiB.
Result<std::string> encode_vox(std::span<const VoxModel> models, std::span<const std::array<std::uint8_t, 3>> colors);

}  // namespace knoll
