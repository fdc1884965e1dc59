#include "hydro/levels.hpp"

#include "base/assert.hpp"

namespace knoll {

std::size_t draft_stride(std::size_t width, std::size_t rows) {
  std::size_t stride = 1;
  while (thinned_side(std::max(width, rows), stride) > 300) stride *= 2;
  return stride;
}

Grid<float> thinned(const Grid<float>& map, std::size_t stride) {
  KNOLL_ASSERT(stride > 0);
  Grid<float> thin(thinned_side(map.width, stride), thinned_side(map.rows, stride));
  for (std::size_t y = 0; y < thin.rows; ++y) {
    for (std::size_t x = 0; x < thin.width; ++x)
      thin.at(x, y) = map.at(std::min(x * stride, map.width - 1), std::min(y * stride, map.rows - 1));
  }
  return thin;
}

}  // namespace knoll
