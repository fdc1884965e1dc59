#include "world/domain/atlas.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"

namespace knoll {

std::vector<Window> Sheet::windows(std::size_t cells, std::size_t overlap) const {
  KNOLL_ASSERT(cells > 0);
  std::vector<Window> found;
  for (std::size_t row = 0; row + overlap < rows; row += cells) {
    for (std::size_t column = 0; column + overlap < width; column += cells) {
      found.push_back({static_cast<std::int64_t>(column), static_cast<std::int64_t>(row),
                       std::min(cells + overlap, width - column), std::min(cells + overlap, rows - row)});
    }
  }
  return found;
}

Result<std::array<std::size_t, 2>> fit_samples(double width, double depth, double spacing,
                                               std::optional<std::size_t> resolution) {
  const double longer = std::max(width, depth);
  const double cells = resolution ? static_cast<double>(*resolution) - 1 : std::floor(longer / spacing + 0.5);
  if (cells + 1 > limits::samples_a_side) {
    return failure(fmt::format("{:.0f} samples a side is over the limit of {}", cells + 1, limits::samples_a_side),
                   "ask for a smaller area or a lower resolution");
  }
  const auto samples = [&](double side) {
    return static_cast<std::size_t>(std::max<std::int64_t>(round_to_int(cells * side / longer), 1)) + 1;
  };
  return std::array{samples(width), samples(depth)};
}

}  // namespace knoll
