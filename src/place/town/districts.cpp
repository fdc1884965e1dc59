#include <queue>

#include "base/assert.hpp"
#include "place/town/layouts.hpp"

namespace knoll::town {
namespace {

/// Marks the cheapest route from the hub to `goal` as a main road, by A*. A state is twice a link's index, plus 1 if
/// the link is followed backward, so that turns can have a cost.
void promote_way(Network& network, std::uint32_t goal, const TownMetrics& metrics) {
  constexpr auto none = static_cast<std::uint32_t>(-1);
  std::vector<double> costs(2 * network.links.size(), 1e30);
  std::vector<std::uint32_t> before(costs.size(), none);
  const auto end_of = [&](std::uint32_t state) {
    return state % 2 == 0 ? network.links[state / 2].to : network.links[state / 2].from;
  };
  const auto run_of = [&](std::uint32_t state) {
    return network.nodes[end_of(state)].point - network.nodes[end_of(state ^ 1U)].point;
  };
  using Entry = std::pair<double, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto leave = [&](std::uint32_t node, std::uint32_t state) {
    for (const std::uint32_t link : network.nodes[node].links) {
      const std::uint32_t next = 2 * link + (network.links[link].from == node ? 0 : 1);
      const double run = length(run_of(next));
      const double strain = (network.nodes[end_of(next)].height - network.nodes[node].height) / (run * metrics.climb());
      double cost = run * (network.links[link].is_main ? 1 : 1.5) * (1 + strain * strain);
      if (state != none) cost += costs[state] + metrics.block.y * (1 - dot(unit(run_of(state)), unit(run_of(next))));
      if (cost >= costs[next]) continue;
      costs[next] = cost;
      before[next] = state;
      open.emplace(cost + length(network.nodes[end_of(next)].point - network.nodes[goal].point), next);
    }
  };
  if (goal != 0) leave(0, none);
  while (!open.empty() && end_of(open.top().second) != goal) {
    const std::uint32_t state = open.top().second;
    open.pop();
    leave(end_of(state), state);
  }
  for (std::uint32_t state = open.empty() ? none : open.top().second; state != none; state = before[state])
    network.links[state / 2].is_main = true;
}

/// The junction or dead end of a district that is nearest to the mean of its links; the hub if it has none.
std::uint32_t middle_of(const Network& network, std::uint32_t district) {
  DVec2 sum(0);
  double count = 0;
  for (const Link& link : network.links) {
    if (link.district != district) continue;
    sum += network.middle(link);
    ++count;
  }
  std::uint32_t best = 0;
  double least = 1e30;
  for (const Link& link : network.links) {
    if (link.district != district) continue;
    for (const std::uint32_t node : {link.from, link.to}) {
      const double cost =
          length(network.nodes[node].point - sum / count) + (network.nodes[node].links.size() == 2 ? 1e6 : 0);
      if (cost >= least) continue;
      least = cost;
      best = node;
    }
  }
  return best;
}

}  // namespace

void assign_districts(Network& network, std::span<const double> shares, const TownMetrics& metrics, Random seed) {
  KNOLL_ASSERT(!shares.empty());
  KNOLL_ASSERT(!network.links.empty());
  const auto offset_of = [&](const Link& link) { return network.middle(link) - network.nodes[0].point; };
  double total = 0;
  for (const double share : shares) total += share;
  const double links_a_share = static_cast<double>(network.links.size()) / total;

  std::vector<double> keys(network.links.size());
  std::ranges::transform(network.links, keys.begin(), [&](const Link& link) { return length(offset_of(link)); });
  const std::vector<std::uint32_t> outward = order_of(keys);
  // The innermost links sort first and go to district 0. The rest sort by angle, which gives the sectors.
  const DVec2 first = heading(seed.between(0, 360));
  for (std::size_t rank = 0; rank < outward.size(); ++rank) {
    const DVec2 offset = offset_of(network.links[outward[rank]]);
    const bool is_inner = static_cast<double>(rank) < shares[0] * links_a_share;
    keys[outward[rank]] = is_inner ? -1000 : atan2_degrees(dot(offset, left_of(first)), dot(offset, first));
  }
  std::uint32_t district = 0;
  double room = shares[0] * links_a_share;
  for (const std::uint32_t link : order_of(keys)) {
    while (room <= 0 && district + 1 < shares.size()) room += shares[++district] * links_a_share;
    network.links[link].district = district;
    --room;
  }
  for (district = 1; district < shares.size(); ++district) promote_way(network, middle_of(network, district), metrics);
}

}  // namespace knoll::town
