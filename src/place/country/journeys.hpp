#pragma once

// What a game asks of the network of highways.

#include <map>

#include "place/country/country.hpp"

namespace knoll::country {

/// The nearest sites within `distance` of a foot at which a town was built, the nearest first.
std::vector<Node> nearest_towns(const Country& country, const DVec3& foot, double distance, std::size_t count);

/// The node from which a town that does not repeat is reached: the nearest whose roads, or drawn ones, lead to it.
std::optional<Node> node_for_fixed_town(const Country& country, std::size_t town);

struct RouteEnd {
  Node node;
  DVec3 middle;  ///< Of the town.
};
/// The middle line of the roads from the middle of one town to that of another. It has no points if no way leads there,
/// or only one that is over three times as long as the straight line and four links more.
RoadLine route_between(const Country& country, const RouteEnd& from, const RouteEnd& to);

/// Tells which towns are off the network. It remembers what it has found, so one serves for all the towns of an area.
class CutOffFinder {
 public:
  /// Any towns that highways join count as the network, if they are more than this many.
  static constexpr std::size_t largest_group = 16;

  struct Verdict {
    std::string why = {};    ///< It is empty if the town is on the network.
    std::size_t towns = 0;   ///< How many are cut off together.
    bool is_remote = false;  ///< No highway to another town was even tried.
  };

  /// The country must outlive it.
  explicit CutOffFinder(const Country& country) : country_(country) {}

  /// A town is cut off if no highway leads to another. So is a group of them, if a larger one is near.
  Verdict judge(const Node& town);

 private:
  /// The nodes that highways join, as far as they have been followed.
  struct Group {
    NodeKey first;  ///< The least of their keys.
    std::size_t towns = 0;
    std::vector<std::pair<Node, Obstacle>> beyond = {};  ///< The far ends of the links that have failed.
  };

  std::shared_ptr<const Group> group_of(const Node& node);

  const Country& country_;
  std::map<NodeKey, std::shared_ptr<const Group>> groups_;
};

}  // namespace knoll::country
