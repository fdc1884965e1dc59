#pragma once

#include <deque>
#include <functional>
#include <optional>

#include "place/roads/geometry.hpp"

namespace knoll {

/// Finds the way for a road by A*, on a lattice with sixteen headings. Grade and bends add to the cost.
class RouteSearch {
 public:
  struct Trip {
    DVec2 start;
    std::optional<DVec2> way;  ///< The unit vector along which it sets out, if that is fixed.
    DVec2 goal;
    bool must_arrive;  ///< Otherwise it ends as near to the goal as it can.
    int budget;        ///< How many steps it may try.
    double greed;      ///< Multiplies the heuristic (weighted A*). Above 1 it gives up the best route for speed.
    /// Above 0 it also drops a way that gains less than this on one that it knows, or that costs six times this more
    /// than one to the same node with another heading. That is far quicker, but may miss a way that needs a tight loop.
    double tolerance = 0;
    /// Above 0 the grade is a limit, and the road may lie this far above or below the ground to keep to it. It then
    /// takes a hairpin, which is steep for a short way, where it would otherwise climb too steeply all the way.
    double max_cut = 0;
  };

  /// `climb` is the rise in a metre that a road should keep to, and `pitch` the distance between a line's points.
  RouteSearch(const planar::Lattice& lattice, std::vector<float> heights, double climb, double pitch);

  /// Returns a smooth line, or an empty one. `cost_at` gives the cost of a metre through a node, which is at least 1,
  /// or negative if the node is blocked.
  [[nodiscard]] planar::Line find(const Trip& trip, const std::function<double(std::size_t node)>& cost_at);
  /// Whether a road along a line could keep to its grade from end to end, at most `max_cut` off the lattice's ground.
  [[nodiscard]] bool can_keep_grade(const planar::Line& line, double max_cut) const;

 private:
  [[nodiscard]] planar::Line line_to(std::uint32_t state, const Trip& trip) const;

  static constexpr std::uint32_t headings = 16;

  /// How far the ground has run ahead of a road that climbs as steeply as it may, and of one that falls so. A road can
  /// be in a cutting at first and on a bank later, so it fits while their sum is under twice `max_cut`.
  using Lag = std::array<float, 2>;

  /// The cheapest known way to one node, for each heading. A state is a node times `headings`, plus a heading.
  struct Visit {
    double distance_left;
    double rate;
    float least;  ///< Of `costs`.
    std::array<float, headings> costs;
    std::array<std::uint32_t, headings> before;  ///< The states that they come from.
    std::array<Lag, headings> lags;
  };

  /// A move from one node to the next.
  struct Step {
    double run;
    double rise;
    int bend;  ///< In headings.
  };
  [[nodiscard]] Lag lag_after(const Lag& lag, const Step& step) const;
  /// The cost of a way after one more step, which is infinite if that is ruled out. It brings `lag` up to date.
  [[nodiscard]] float cost_after(float cost, const Step& step, const Visit& there, const Trip& trip, Lag& lag) const;

  planar::Lattice lattice_;
  std::vector<float> heights_;
  double climb_;
  double pitch_;
  /// A search reaches few of the nodes, so only those have a visit.
  std::deque<Visit> visits_;
  std::vector<Visit*> by_node_;
};

}  // namespace knoll
