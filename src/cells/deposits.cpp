#include "cells/deposits.hpp"

#include "base/assert.hpp"

namespace knoll::cells {

void lay_deposits(const Design& design, Coord tile, const Plan& plan, const DepositInputs& inputs, Bytes& resources) {
  KNOLL_ASSERT(resources.width == inputs.cells.width && resources.rows == inputs.cells.rows);
  const Box whole = box_of(resources);
  std::vector<std::pair<double, Coord>> free;
  whole.for_each([&](Coord cell) {
    const bool is_marked = !inputs.marks.empty() && at(inputs.marks, cell) > mark::filled;
    if (at(inputs.cells, cell) == breakable && at(inputs.cut, cell) != 0 && !is_marked) free.emplace_back(0, cell);
  });
  const auto side = static_cast<double>(design.side);
  std::vector<DVec2> earlier;
  const auto lay = [&](std::uint8_t number, std::size_t size, Random random) {
    std::pair<double, Coord> best{1e300, {}};
    for (const auto& entry : free) {
      const Coord cell = entry.second;
      double score = length(middle_of(cell) - plan.hub) + side * 0.5 * random.with(cell.x).with(cell.y).share();
      if (score > best.first) continue;
      const auto is_walked = [&](Coord step) {
        return whole.contains(cell + step) && at(inputs.walked, cell + step) != 0;
      };
      score += std::ranges::any_of(steps, is_walked) ? 0 : 4 * side;
      for (const DVec2& other : earlier) score += 3 * std::max(side / 4 - length(middle_of(cell) - other), 0.0);
      best = std::min(best, {score, cell});
    }
    earlier.push_back(middle_of(best.second));
    for (auto& [score, cell] : free)
      score = length(middle_of(cell) - earlier.back()) + 0.5 * random.with(cell.y).with(cell.x).share();
    // The nearest go to the back.
    std::partial_sort(free.rbegin(), free.rbegin() + static_cast<std::ptrdiff_t>(std::min(size, free.size())),
                      free.rend());
    for (std::size_t i = 0; i < size && !free.empty(); ++i, free.pop_back()) at(resources, free.back().second) = number;
  };
  for (std::size_t i = 0; i < design.settings.resources.size(); ++i) {
    const TileResource& resource = design.settings.resources[i];
    const Random random = design.seed.with("deposits").with(i).with(tile.x).with(tile.y);
    const double mean = resource.deposits * plan.type->richness;
    const std::int64_t count =
        std::max<std::int64_t>(floor_to_int(mean + random.share()), design.is_start(tile) && mean > 0 ? 1 : 0);
    for (std::int64_t deposit = 0; deposit < count && !free.empty(); ++deposit)
      lay(static_cast<std::uint8_t>(i + 1), static_cast<std::size_t>(resource.size), random.with(deposit));
  }
}

}  // namespace knoll::cells
