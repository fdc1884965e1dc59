#include "place/town/router.hpp"

#include <queue>

namespace knoll::town {
namespace {

constexpr std::uint32_t headings = 16;
constexpr std::array<std::array<int, 2>, headings> moves{{{1, 0},
                                                          {2, 1},
                                                          {1, 1},
                                                          {1, 2},
                                                          {0, 1},
                                                          {-1, 2},
                                                          {-1, 1},
                                                          {-2, 1},
                                                          {-1, 0},
                                                          {-2, -1},
                                                          {-1, -1},
                                                          {-1, -2},
                                                          {0, -1},
                                                          {1, -2},
                                                          {1, -1},
                                                          {2, -1}}};

DVec2 move_of(std::uint32_t way) { return {moves[way][0], moves[way][1]}; }

}  // namespace

Router::Router(const TownMetrics& metrics, const Survey& survey, const NetworkBuilder& builder, Random seed)
    : metrics_(&metrics),
      builder_(&builder),
      lattice_(metrics.radius, std::max(1.4 * metrics.pitch(), metrics.radius / 100)),
      heights_(lattice_.size()),
      ground_costs_(lattice_.size()),
      node_costs_(lattice_.size()),
      visits_(lattice_.size() * headings) {
  // Random patches of costlier ground make streets wander even where it is flat.
  const Lattice patches(metrics.radius, 0.45 * std::min(metrics.block.x, metrics.block.y));
  std::vector<float> cost_noise(patches.size());
  for (std::size_t i = 0; i < cost_noise.size(); ++i) cost_noise[i] = static_cast<float>(seed.with(i).between(0, 2));
  for (std::size_t node = 0; node < lattice_.size(); ++node) {
    const DVec2 point = lattice_.point(node);
    const double ground = survey.lattice.sample(survey.trend, point);
    heights_[node] = static_cast<float>(std::max(ground, survey.water(point)));
    const double tilt = length(survey.slope(point, metrics.core())) * metrics.core() / metrics.max_cut;
    const bool is_barred = !builder.is_passable(point) || (metrics.max_bridge == 0 && !builder.is_firm(point));
    const double node_cost = 1 + patches.sample(cost_noise, point) + (builder.is_firm(point) ? 2 * tilt * tilt : 5);
    ground_costs_[node] = static_cast<float>(is_barred ? -1 : node_cost);
  }
}

double Router::node_cost(std::size_t node, const Trip& trip) {
  Visit& known = node_costs_[node];
  if (known.trip == trip_) return known.cost;
  const DVec2 point = lattice_.point(node);
  const double from_junction = std::min(length(point - trip.start), trip.is_joining ? length(point - trip.goal) : 1e30);
  const double apart = std::min(1.1 * trip.apart, 0.85 * from_junction - 0.3 * lattice_.step());
  const bool is_barred = ground_costs_[node] < 0 || (apart > 0 && builder_->clearance(point, apart) < apart);
  known = {is_barred ? -1 : ground_costs_[node], 0, trip_};
  return known.cost;
}

Line Router::line_to(std::uint32_t state, const Trip& trip) const {
  Line line;
  for (; visits_[state].before != state; state = visits_[state].before)
    line.push_back(lattice_.point(state / headings));
  if (line.size() < 2) return {};
  if (trip.is_joining) line.front() = trip.goal;
  line.push_back(trip.start);
  std::ranges::reverse(line);
  line = resampled(line, metrics_->pitch());
  for (int pass = 0; pass < 8; ++pass) {
    const Line before = line;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) line[i] = (before[i - 1] + before[i + 1]) / 4.0 + before[i] / 2.0;
  }
  return line;
}

Line Router::route(const DVec2& start, const DVec2& way, const DVec2& goal, bool is_joining, double apart) {
  const Trip trip{start, goal, is_joining, apart};
  ++trip_;
  // The state breaks ties between equal priorities, so every standard library pops entries in the same order.
  using Entry = std::pair<float, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto distance_left = [&](std::uint32_t state) { return length(lattice_.point(state / headings) - goal); };
  // Doubling the heuristic (weighted A*) gives up the best route for a faster search.
  const auto priority = [&](std::uint32_t state) {
    return static_cast<float>(visits_[state].cost + 2 * distance_left(state));
  };
  std::uint32_t best = 0;
  for (std::uint32_t first = 1; first < headings; ++first) {
    if (dot(unit(move_of(first)), way) > dot(unit(move_of(best)), way)) best = first;
  }
  best += static_cast<std::uint32_t>(lattice_.nearest(start)) * headings;
  visits_[best] = {0, best, trip_};
  open.emplace(priority(best), best);

  const double step = lattice_.step();
  const double span = length(goal - start);
  for (auto budget = static_cast<int>(std::min(200 + 24 * span * span / (step * step), 40'000.0));
       budget > 0 && !open.empty() && distance_left(best) > 1.5 * step; --budget) {
    const auto [key, state] = open.top();
    open.pop();
    if (key > priority(state)) continue;
    const std::size_t node = state / headings;
    if (distance_left(state) < distance_left(best)) best = state;
    for (const int bend : {0, -1, 1, -2, 2}) {
      const std::uint32_t next_way =
          static_cast<std::uint32_t>(static_cast<int>(state % headings + headings) + bend) % headings;
      const std::size_t next = lattice_.nearest(lattice_.point(node) + move_of(next_way) * step);
      const double rate = node_cost(next, trip);
      if (rate < 0) continue;
      const double run = length(move_of(next_way)) * step;
      const double strain = std::fabs(heights_[next] - heights_[node]) / (run * metrics_->climb());
      const double excess = std::max(strain - 0.9, 0.0);
      const auto cost = static_cast<float>(visits_[state].cost + 0.5 * step * bend * bend +
                                           run * (rate + 1.5 * strain * strain + 30 * excess * excess));
      const std::uint32_t reached = static_cast<std::uint32_t>(next) * headings + next_way;
      if (visits_[reached].trip == trip_ && visits_[reached].cost <= cost) continue;
      visits_[reached] = {cost, state, trip_};
      open.emplace(priority(reached), reached);
    }
  }
  return is_joining && distance_left(best) > 1.5 * step ? Line() : line_to(best, trip);
}

}  // namespace knoll::town
