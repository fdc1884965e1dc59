#pragma once

#include "scene/image.hpp"

namespace knoll::imagery {

/// Whether a map of a whole globe has samples on the poles and on both sides of longitude 180, as the maps that Knoll
/// bakes do. Otherwise the samples lie at the centres of the pixels.
inline bool has_samples_on_edges(std::size_t width, std::size_t rows) {
  return width % 2 == 1 && rows % 2 == 1 && width > 1 && rows > 1;
}

/// Makes an equirectangular map fit a sphere: one value on each pole and on longitude 180, and no row near a pole far
/// steeper than the rest of the map. A map that was made from a sphere stays as it is.
void fit_to_globe(Grid<float>& map);

}  // namespace knoll::imagery
