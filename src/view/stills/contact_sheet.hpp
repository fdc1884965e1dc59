#pragma once

#include <span>
#include <string>

#include "scene/image.hpp"

namespace knoll {

struct LabelledImage {
  Image picture;      ///< RGB.
  std::string label;  ///< Digits, letters, spaces and minus signs; anything else shows as a gap.
};

/// Lays out one or more pictures of equal size in a grid, each above its label.
Image contact_sheet(std::span<const LabelledImage> pictures, std::size_t columns);

}  // namespace knoll
