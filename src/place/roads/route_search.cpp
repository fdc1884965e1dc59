#include "place/roads/route_search.hpp"

#include <bit>
#include <limits>
#include <queue>

namespace knoll {
namespace {

constexpr std::array<std::array<int, 2>, 16> grid_moves{{{1, 0},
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

/// The changes of heading from one step to the next. The last four are only for hairpins.
constexpr std::array bends{0, -1, 1, -2, 2, -3, 3, -4, 4};

constexpr float unreached = std::numeric_limits<float>::infinity();

DVec2 move_of(std::uint32_t way) { return {grid_moves[way][0], grid_moves[way][1]}; }

}  // namespace

RouteSearch::RouteSearch(const planar::Lattice& lattice, std::vector<float> heights, double climb, double pitch)
    : lattice_(lattice), heights_(std::move(heights)), climb_(climb), pitch_(pitch) {}

planar::Line RouteSearch::line_to(std::uint32_t state, const Trip& trip) const {
  planar::Line line;
  const auto before = [&](std::uint32_t own) { return by_node_[own / headings]->before[own % headings]; };
  for (; before(state) != state; state = before(state)) line.push_back(lattice_.point(state / headings));
  if (line.size() < 2) return {};
  if (trip.must_arrive) line.front() = trip.goal;
  line.push_back(trip.start);
  std::ranges::reverse(line);
  line = planar::resampled(line, pitch_);
  for (int pass = 0; pass < 8; ++pass) {
    const planar::Line rough = line;
    for (std::size_t i = 1; i + 1 < line.size(); ++i) line[i] = (rough[i - 1] + rough[i + 1]) / 4.0 + rough[i] / 2.0;
  }
  return line;
}

RouteSearch::Lag RouteSearch::lag_after(const Lag& lag, const Step& step) const {
  return {static_cast<float>(std::max(lag[0] + step.rise - step.run * climb_, 0.0)),
          static_cast<float>(std::max(lag[1] - step.rise - step.run * climb_, 0.0))};
}

bool RouteSearch::can_keep_grade(const planar::Line& line, double max_cut) const {
  Lag lag{static_cast<float>(max_cut), static_cast<float>(max_cut)};
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double rise = lattice_.sample(heights_, line[i]) - lattice_.sample(heights_, line[i - 1]);
    lag = lag_after(lag, {length(line[i] - line[i - 1]), rise, 0});
    if (lag[0] + lag[1] > 2 * max_cut) return false;
  }
  return std::max(lag[0], lag[1]) <= max_cut;
}

float RouteSearch::cost_after(float cost, const Step& step, const Visit& there, const Trip& trip, Lag& lag) const {
  const double strain = std::fabs(step.rise) / (step.run * climb_);
  const double excess = std::max(strain - 0.9, 0.0);
  const double bent = cost + 0.5 * lattice_.step() * step.bend * step.bend;
  if (trip.max_cut == 0)
    return static_cast<float>(bent + step.run * (there.rate + 1.5 * strain * strain + 30 * excess * excess));
  const double before = lag[0] + lag[1];
  lag = lag_after(lag, step);
  const double cutting = (lag[0] + lag[1]) / trip.max_cut;
  // It has to be back on the ground at its goal.
  if (cutting > 2 || std::max(lag[0], lag[1]) > 1.25 * trip.max_cut + climb_ * there.distance_left) return unreached;
  // Only the cheapest way to a node is kept, so a way pays at once for the slack that it uses up.
  const double used = 30 * std::max(lag[0] + lag[1] - before, 0.0);
  const double sharp = std::max(std::abs(step.bend) - 2, 0);
  return static_cast<float>(bent + used + 40 * sharp +
                            step.run * (there.rate + std::min(strain, 3.0) + 6 * cutting * cutting));
}

planar::Line RouteSearch::find(const Trip& trip, const std::function<double(std::size_t node)>& cost_at) {
  visits_.clear();
  by_node_.assign(lattice_.size(), nullptr);
  const auto visit_at = [&](std::size_t node) -> Visit& {
    if (by_node_[node] == nullptr) {
      by_node_[node] =
          &visits_.emplace_back(Visit{length(lattice_.point(node) - trip.goal), cost_at(node), unreached, {}, {}, {}});
      visits_.back().costs.fill(unreached);
    }
    return *by_node_[node];
  };
  // An entry is the bits of a priority, which are in the order of its value, and then a state. That breaks ties, so
  // every standard library pops entries in the same order.
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> open;
  const auto entry_of = [&](const Visit& visit, std::uint32_t state) {
    const auto priority = static_cast<float>(visit.costs[state % headings] + trip.greed * visit.distance_left);
    return std::uint64_t{std::bit_cast<std::uint32_t>(priority)} << 32U | state;
  };
  const auto reach = [&](Visit& visit, std::uint32_t state, float cost, std::uint32_t before, Lag lag) {
    visit.lags[state % headings] = lag;
    visit.costs[state % headings] = cost;
    visit.least = std::min(visit.least, cost);
    visit.before[state % headings] = before;
    open.push(entry_of(visit, state));
  };
  const double slack = trip.tolerance > 0 ? 6 * trip.tolerance : std::numeric_limits<double>::infinity();
  const double step = lattice_.step();
  const DVec2 way = trip.way.value_or(trip.goal - trip.start);
  std::array<double, headings> runs{};
  std::uint32_t best = 0;
  for (std::uint32_t first = 0; first < headings; ++first) {
    runs[first] = length(move_of(first)) * step;
    if (dot(unit(move_of(first)), way) > dot(unit(move_of(best)), way)) best = first;
  }
  const auto origin = static_cast<std::uint32_t>(lattice_.nearest(trip.start));
  best += origin * headings;
  const auto on_ground = static_cast<float>(0.9 * trip.max_cut);
  for (std::uint32_t state = origin * headings; state < (origin + 1) * headings; ++state) {
    if (!trip.way || state == best) reach(visit_at(origin), state, 0, state, {on_ground, on_ground});
  }

  const auto side = static_cast<std::int32_t>(lattice_.side());
  double nearest = visit_at(origin).distance_left;
  for (int budget = trip.budget; budget > 0 && !open.empty() && nearest > 1.5 * step; --budget) {
    const std::uint64_t entry = open.top();
    open.pop();
    const auto state = static_cast<std::uint32_t>(entry);
    const std::size_t node = state / headings;
    const Visit& here = *by_node_[node];
    if (entry > entry_of(here, state) || here.costs[state % headings] > here.least + slack) continue;
    if (here.distance_left < nearest) {
      best = state;
      nearest = here.distance_left;
    }
    const std::int32_t row = static_cast<std::int32_t>(node) / side;
    const std::int32_t column = static_cast<std::int32_t>(node) - row * side;
    for (const int bend : std::span(bends).first(trip.max_cut > 0 ? bends.size() : 5)) {
      const std::uint32_t next_way =
          static_cast<std::uint32_t>(static_cast<int>(state % headings + headings) + bend) % headings;
      const auto next = static_cast<std::size_t>(std::clamp(row + grid_moves[next_way][1], 0, side - 1) * side +
                                                 std::clamp(column + grid_moves[next_way][0], 0, side - 1));
      Visit& there = visit_at(next);
      if (there.rate < 0) continue;
      Lag lag = here.lags[state % headings];
      const float cost = cost_after(here.costs[state % headings],
                                    {runs[next_way], heights_[next] - heights_[node], bend}, there, trip, lag);
      if (cost + trip.tolerance < there.costs[next_way] && cost <= there.least + slack)
        reach(there, static_cast<std::uint32_t>(next) * headings + next_way, cost, state, lag);
    }
  }
  return trip.must_arrive && nearest > 1.5 * step ? planar::Line() : line_to(best, trip);
}

}  // namespace knoll
