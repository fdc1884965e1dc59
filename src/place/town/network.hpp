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

/// A connected, planar graph of roads. Until it is pruned, its first node is the heart of the town.
struct Network {
  std::vector<Node> nodes;
  std::vector<Link> links;

  void join(Link link);
  [[nodiscard]] DVec2 middle(const Link& link) const { return (nodes[link.from].point + nodes[link.to].point) / 2.0; }
  [[nodiscard]] std::vector<Street> streets() const;
  /// Without the dead ends that hold none of the needed links, nor the side roads that go further than `idle` without
  /// one and that nothing depends on. Sets `renumbered` to each link's new position.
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
    double apart = 0;  ///< From other streets, except near its junctions.
  };

  /// With `is_flattened`, streets keep to one height where a shallow cut allows it. The arguments must outlive it.
  NetworkBuilder(const Gauge& gauge, const Survey& survey, const DVec2& heart, bool is_flattened);

  /// The street's last node, or nothing if it was refused.
  std::optional<std::uint32_t> add(Proposal proposal);

  [[nodiscard]] const Network& network() const { return network_; }
  /// The distance to the nearest street, or `most` if that is less.
  [[nodiscard]] double clearance(const DVec2& point, double most) const;
  [[nodiscard]] std::vector<std::uint32_t> nodes_near(const DVec2& point, double distance) const;
  /// Whether a road may pass, if need be on a bridge.
  [[nodiscard]] bool is_passable(const DVec2& point) const;
  /// Whether a road may also end or branch.
  [[nodiscard]] bool is_firm(const DVec2& point) const;

 private:
  /// How many of the line's first points keep clear of all streets and of each other, and cross only narrow water.
  [[nodiscard]] std::size_t clear_points(const Proposal& proposal) const;
  /// The heights that the road may have at one of the line's points.
  [[nodiscard]] Range heights_at(const Line& line, std::size_t index) const;
  [[nodiscard]] double wanted_height(const DVec2& point) const;

  const Gauge* gauge_;
  const Survey* survey_;
  std::optional<double> plateau_;
  Network network_;
  Bins bins_;  ///< Of links.
};

/// The best place near the middle for a town's first junction; nothing if there is no room for one.
std::optional<DVec2> find_heart(const Gauge& gauge, const Survey& survey);

}  // namespace knoll::town
