#include <deque>
#include <map>

#include "place/town/layouts.hpp"

namespace knoll::town {
namespace {

using Crossing = std::array<int, 2>;

constexpr std::array<Crossing, 4> grid_steps{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};

Crossing moved(const Crossing& from, const Crossing& way) { return {from[0] + way[0], from[1] + way[1]}; }

/// The two streets through the hub are avenues.
bool is_avenue(const Crossing& from, const Crossing& way) { return from[way[0] == 0 ? 0 : 1] == 0; }

}  // namespace

Network lay_grid(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, double turn, Random seed) {
  NetworkBuilder builder(metrics, survey, hub, true);
  const auto point_of = [&](const Crossing& crossing) {
    const auto offset = [&](int axis) {
      const int index = crossing[static_cast<std::size_t>(axis)];
      const double shift = index == 0 ? 0 : seed.with(axis).with(index).between(-0.04, 0.04);
      return (index + shift) * metrics.block[axis];
    };
    return hub + heading(turn) * offset(0) + left_of(heading(turn)) * offset(1);
  };
  std::map<Crossing, std::uint32_t> nodes{{{0, 0}, 0}};
  std::vector<std::pair<Crossing, Crossing>> refused;
  for (std::deque<Crossing> open{{0, 0}}; !open.empty(); open.pop_front()) {
    const Crossing from = open.front();
    for (const Crossing& way : grid_steps) {
      // If the next crossing is in or near water, the street tries to reach the one after it.
      Crossing to = moved(from, way);
      if (!builder.is_firm(point_of(to))) to = moved(to, way);
      const auto known = nodes.find(to);
      const std::optional<std::uint32_t> end =
          builder.add({.line = {point_of(from), point_of(to)},
                       .from = nodes.at(from),
                       .to = known != nodes.end() ? std::optional(known->second) : std::nullopt,
                       .is_main = is_avenue(from, way)});
      if (!end) refused.emplace_back(from, way);
      if (end && nodes.try_emplace(to, *end).second) open.push_back(to);
    }
  }
  // Streets that could not reach their crossing are tried again as dead ends.
  for (const auto& [from, way] : refused) {
    builder.add({.line = {point_of(from), point_of(moved(from, way))},
                 .from = nodes.at(from),
                 .may_stop_short = true,
                 .is_main = is_avenue(from, way),
                 .apart = 2 * metrics.core()});
  }
  return builder.network();
}

}  // namespace knoll::town
