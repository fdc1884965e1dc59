#pragma once

#include "place/country/works.hpp"

namespace knoll::country {

/// Where a highway leaves a precinct.
struct HighwayGate {
  DVec3 foot;
  DVec3 way;  ///< The level unit vector outward.
  std::uint32_t junction;
  double level;
};

/// A repeat of a town, without the mesh of its streets.
struct Repeat {
  std::shared_ptr<const Town> town = {};  ///< Null where no building fits.
  std::string why_short = {};             ///< It is empty unless fewer than `min_buildings` fit.
};

Repeat plan_repeat(const CountryPlan& plan, const Node& node);

/// All that is built in one node's precinct: its towns, and the roads from their streets to its gates.
struct Settlement {
  /// The towns that its roads lead to. It has several only where some that do not repeat stand close together.
  std::vector<std::shared_ptr<const Town>> joined;
  std::shared_ptr<const Towns> towns;  ///< Never null. It holds those.
  /// Its first `borrowed` roads are copies of the recipe's own, with the junctions where its roads meet them.
  Works works;
  std::size_t borrowed = 0;
  std::vector<std::pair<NodeKey, tl::expected<HighwayGate, Obstacle>>> gates;  ///< One toward each neighbour.

  [[nodiscard]] const tl::expected<HighwayGate, Obstacle>& gate_toward(const NodeKey& neighbour) const;
};

/// `members` are the towns in the node's precinct.
Settlement plan_settlement(const CountryPlan& plan, const Node& node, std::span<const Node> neighbours,
                           std::span<const std::shared_ptr<const Town>> members);

}  // namespace knoll::country
