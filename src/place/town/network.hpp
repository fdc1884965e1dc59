#pragma once

#include <optional>

#include "place/town/survey.hpp"

namespace knoll::town {

struct Node {
  DVec2 point;
  double height;
  std::vector<std::uint32_t> links = {};
};

/// A short, straight piece of road.
struct Link {
  std::uint32_t from;
  std::uint32_t to;
  bool is_main = false;
  std::uint32_t district = 0;

  [[nodiscard]] std::uint32_t other(std::uint32_t node) const { return node == from ? to : from; }
};

/// The road from one junction or dead end to the next.
struct Street {
  std::vector<std::uint32_t> nodes;
  std::vector<std::uint32_t> links;
  Line line;
};

/// A connected, planar graph of roads. Until it is pruned, its first node is the hub: the junction near the town's
/// middle from which all streets grow.
struct Network {
  std::vector<Node> nodes;
  std::vector<Link> links;

  void join(Link link);
  [[nodiscard]] DVec2 middle(const Link& link) const { return (nodes[link.from].point + nodes[link.to].point) / 2.0; }
  [[nodiscard]] std::vector<Street> streets() const;
  /// Returns a copy without the dead ends that have no needed link. It also drops side roads that run further than
  /// `idle` metres with no needed link, if the network stays connected. `renumbered` gets each kept link's new index.
  [[nodiscard]] Network pruned(const std::vector<bool>& is_needed, double idle,
                               std::vector<std::uint32_t>& renumbered) const;
};

/// Grows a network a street at a time, taking only those that suit the ground and keep clear of the others.
class NetworkBuilder {
 public:
  struct Proposal {
    Line line;  ///< It starts at the node `from`, and ends at `to` if there is one.
    std::uint32_t from = 0;
    std::optional<std::uint32_t> to = {};
    bool may_stop_short = false;
    bool is_main = false;
    double apart = 0;  ///< The least distance from other streets, except near its junctions.
  };

  /// With `is_flattened`, streets keep to one height where a shallow cut allows it. The arguments must outlive it.
  NetworkBuilder(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, bool is_flattened);

  /// Tries to add a street. Returns its last node, or nothing if it was refused.
  std::optional<std::uint32_t> add(Proposal proposal);

  [[nodiscard]] const Network& network() const { return network_; }
  /// The distance to the nearest street, or `most` if that is less.
  [[nodiscard]] double clearance(const DVec2& point, double most) const;
  [[nodiscard]] std::vector<std::uint32_t> nodes_near(const DVec2& point, double distance) const;
  /// Whether a road may pass through a point, on a bridge if need be.
  [[nodiscard]] bool is_passable(const DVec2& point) const;
  /// Whether a point is passable and also far enough from water for a road to end or branch there.
  [[nodiscard]] bool is_firm(const DVec2& point) const;

 private:
  /// How many of the line's first points keep clear of all streets and of each other, and cross only narrow water.
  [[nodiscard]] std::size_t clear_points(const Proposal& proposal) const;
  /// The heights that the road may have at one of the line's points.
  [[nodiscard]] Range heights_at(const Line& line, std::size_t index) const;
  [[nodiscard]] double wanted_height(const DVec2& point) const;

  const TownMetrics* metrics_;
  const Survey* survey_;
  std::optional<double> plateau_;
  Network network_;
  Bins bins_;  ///< Holds link indices.
};

/// The best place near the middle for a town's first junction; nothing if there is no room for one.
std::optional<DVec2> find_hub(const TownMetrics& metrics, const Survey& survey);

}  // namespace knoll::town
