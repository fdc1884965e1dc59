#pragma once

#include "base/hash.hpp"
#include "place/town/network.hpp"

namespace knoll::town {

/// Finds ways over open ground by A*, over a lattice and sixteen headings. Grade, bends and water all cost.
class Router {
 public:
  /// The builder and the rest must outlive it.
  Router(const Gauge& gauge, const Survey& survey, const NetworkBuilder& builder, Random seed);

  /// A smooth line that sets out along `way`, a unit vector, and keeps `apart` from the streets. If it is to join a
  /// street at `goal` it ends there or is empty; otherwise it ends as near as it can.
  [[nodiscard]] Line route(const DVec2& start, const DVec2& way, const DVec2& goal, bool is_joining, double apart);

 private:
  struct Trip {
    DVec2 start;
    DVec2 goal;
    bool is_joining;
    double apart;
  };
  /// What a metre through a node costs; negative if it is barred.
  double toll(std::size_t node, const Trip& trip);
  [[nodiscard]] Line line_to(std::uint32_t state, const Trip& trip) const;

  struct Visit {
    float cost = 0;
    std::uint32_t before = 0;
    std::uint32_t trip = 0;
  };

  const Gauge* gauge_;
  const NetworkBuilder* builder_;
  Lattice lattice_;
  std::vector<float> heights_;
  std::vector<float> ground_tolls_;
  std::vector<Visit> tolls_;   ///< By node.
  std::vector<Visit> visits_;  ///< By node and heading.
  std::uint32_t trip_ = 0;
};

}  // namespace knoll::town
