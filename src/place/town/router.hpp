#pragma once

#include "base/hash.hpp"
#include "place/town/network.hpp"

namespace knoll::town {

/// Routes streets over open ground by A*, on a lattice with sixteen headings. Grade, bends and water add to the cost.
class Router {
 public:
  /// `metrics` and `builder` must outlive the router.
  Router(const TownMetrics& metrics, const Survey& survey, const NetworkBuilder& builder, Random seed);

  /// Returns a smooth line that starts along the unit vector `way` and stays `apart` from existing streets. With
  /// `is_joining` it ends exactly at `goal`, or is empty. Otherwise it ends as near to `goal` as it can.
  [[nodiscard]] Line route(const DVec2& start, const DVec2& way, const DVec2& goal, bool is_joining, double apart);

 private:
  struct Trip {
    DVec2 start;
    DVec2 goal;
    bool is_joining;
    double apart;
  };
  /// The cost of a metre through a node, cached for the current trip. It is negative if the node is blocked.
  double node_cost(std::size_t node, const Trip& trip);
  [[nodiscard]] Line line_to(std::uint32_t state, const Trip& trip) const;

  /// An entry counts only if its `trip` equals `trip_`, so the arrays need no clearing between searches.
  struct Visit {
    float cost = 0;
    std::uint32_t before = 0;
    std::uint32_t trip = 0;
  };

  const TownMetrics* metrics_;
  const NetworkBuilder* builder_;
  Lattice lattice_;
  std::vector<float> heights_;
  std::vector<float> ground_costs_;
  std::vector<Visit> node_costs_;  ///< By node.
  std::vector<Visit> visits_;      ///< By node and heading.
  std::uint32_t trip_ = 0;
};

}  // namespace knoll::town
