#pragma once

#include <span>
#include <string>

#include "scene/image.hpp"

namespace knoll {

struct Labelled {
  Image picture;      ///< RGB.
  std::string label;  ///< Digits, letters, spaces and minus signs; anything else shows as a gap.
};

/// Pictures of one size in rows, each above its label.
Image contact_sheet(std::span<const Labelled> pictures, std::size_t columns);

}  // namespace knoll
