#include "place/country/journeys.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <queue>
#include <set>

#include "place/roads/envelope.hpp"
#include "place/town/town.hpp"

namespace knoll::country {
namespace {

using LinkKey = std::pair<NodeKey, NodeKey>;

/// The shortest chain of nodes by A*, as if every link that has not been `tried` had a highway.
std::vector<Node> hopeful_chain(const Country& country, const Node& from, const Node& to,
                                const std::map<LinkKey, bool>& tried) {
  struct Visit {
    Node node;
    double cost;
    NodeKey before;
  };
  const double most = 3 * length(to.foot - from.foot) + 4 * country.plan().longest;
  std::map<NodeKey, Visit> visits{{from.key, {from, 0, from.key}}};
  std::set<std::pair<double, NodeKey>> open{{0, from.key}};
  while (!open.empty() && open.begin()->second != to.key) {
    const Visit visit = visits.at(open.extract(open.begin()).value().second);
    for (const auto others = country.graph().neighbours(visit.node); const Node& other : *others) {
      const Link link = Link::between(visit.node, other);
      const auto known = tried.find(link.key());
      if (known != tried.end() && !known->second) continue;
      // A highway that is already planned is preferred a little, which spares the planning of others.
      const double cost = visit.cost + link.span() * (known != tried.end() ? 1 : 1.1);
      const double whole = cost + length(to.foot - other.foot);
      if (whole > most || (visits.contains(other.key) && visits.at(other.key).cost <= cost)) continue;
      visits.insert_or_assign(other.key, Visit{other, cost, visit.node.key});
      open.emplace(whole, other.key);
    }
  }
  if (open.empty()) return {};
  std::vector<Node> chain{to};
  while (chain.back().key != from.key) chain.push_back(visits.at(visits.at(chain.back().key).before).node);
  return chain;
}

/// Plans only the highways of the chain that seems shortest, until one chain has them all.
std::vector<Node> chain_between(const Country& country, const Node& from, const Node& to) {
  std::map<LinkKey, bool> tried;
  for (;;) {
    std::vector<Node> chain = hopeful_chain(country, from, to, tried);
    bool is_whole = true;
    for (std::size_t i = 1; i < chain.size() && is_whole; ++i) {
      // It works in from both ends, where a town that is cut off shows soonest.
      const std::size_t at = i % 2 == 1 ? (i + 1) / 2 : chain.size() - i / 2;
      const Link link = Link::between(chain[at - 1], chain[at]);
      is_whole = tried[link.key()] = !country.obstacle(link);
    }
    if (is_whole) return chain;
  }
}

/// The points of some lines, joined along them and at their junctions.
class PointGraph {
 public:
  void add(const std::vector<RoadSet>& sets) {
    for (const RoadSet& set : sets) {
      for (const RoadLine& line : set.lines) {
        for (std::size_t i = 0; i < line.points.size(); ++i) add(line.points[i], line.junctions[i], i > 0);
      }
    }
  }

  /// Follows the shortest way between the points that are nearest to two places.
  void trace(const DVec3& from, const DVec3& to, RoadLine& line) const {
    const auto beside = [this](std::size_t point, const auto& visit) {
      // Points of a junction may coincide, and each step must bring the end nearer.
      for (const std::size_t other : beside_[point]) visit(other, length(points_[other] - points_[point]) + 0.01);
    };
    std::vector<double> distances(points_.size(), std::numeric_limits<double>::infinity());
    distances[nearest(to)] = 0;
    distances = lower_envelope(std::move(distances), beside);
    for (std::size_t point = nearest(from), next = point; distances[point] < 1e300; point = next) {
      if (line.points.empty() || length(points_[point] - line.points.back()) > 0.5) {
        line.points.push_back(points_[point]);
        line.junctions.push_back(junctions_[point]);
      }
      if (distances[point] == 0) break;
      beside(point, [&](std::size_t other, double step) {
        next = distances[other] + step == distances[point] ? other : next;
      });
    }
  }

 private:
  void add(const DVec3& point, std::uint32_t junction, bool follows) {
    const std::size_t own = points_.size();
    points_.push_back(point);
    junctions_.push_back(junction);
    beside_.emplace_back();
    const auto join = [&](std::size_t other) {
      beside_[own].push_back(other);
      beside_[other].push_back(own);
    };
    if (follows) join(own - 1);
    // A settlement's copy of one of the recipe's roads has the very same points.
    if (const auto [same, is_new] = places_.try_emplace({point.x, point.y, point.z}, own); !is_new) join(same->second);
    if (junction == 0) return;
    if (const auto [first, is_new] = firsts_.try_emplace(junction, own); !is_new) join(first->second);
  }

  [[nodiscard]] std::size_t nearest(const DVec3& place) const {
    const auto distance = [&](const DVec3& point) { return length(point - place); };
    return static_cast<std::size_t>(std::ranges::min_element(points_, {}, distance) - points_.begin());
  }

  std::vector<DVec3> points_;
  std::vector<std::uint32_t> junctions_;
  std::vector<std::vector<std::size_t>> beside_;
  std::map<std::uint32_t, std::size_t> firsts_;
  std::map<std::array<double, 3>, std::size_t> places_;
};

}  // namespace

std::vector<Node> nearest_towns(const Country& country, const DVec3& foot, double distance, std::size_t count) {
  for (double reach = std::min(country.plan().pitch, distance);; reach = std::min(1.6 * reach, distance)) {
    std::vector<Node> nodes = country.siting().towns_near(foot, reach);
    std::ranges::stable_sort(nodes, {}, [&](const Node& node) { return length(node.foot - foot); });
    std::vector<Node> built;
    for (std::size_t i = 0; i < nodes.size() && built.size() < count; ++i) {
      if (country.record(nodes[i])->buildings > 0) built.push_back(nodes[i]);
    }
    if (built.size() == count || reach == distance) return built;
  }
}

RoadLine route_between(const Country& country, const RouteEnd& from, const RouteEnd& to) {
  RoadLine line{country.plan().road.name, country.plan().road.width};
  const std::vector<Node> chain = chain_between(country, from.node, to.node);
  PointGraph graph;
  graph.add(country.plan().land.roads->sets());
  for (std::size_t i = 0; i < chain.size(); ++i) {
    graph.add(country.settlement(chain[i])->works.roads);
    if (i > 0) graph.add((*country.highway(Link::between(chain[i - 1], chain[i])))->roads);
  }
  if (!chain.empty()) graph.trace(from.middle, to.middle, line);
  return line;
}

std::optional<Node> node_for_fixed_town(const Country& country, std::size_t town) {
  const Town& own = *country.plan().land.towns->all()[town];
  std::vector<Node> nodes = country.siting().fixed();
  std::ranges::stable_sort(nodes, {},
                           [&](const Node& node) { return length(node.foot - own.frame.origin) - node.precinct; });
  for (const Node& node : nodes) {
    const auto is_linked = [&](const auto& other) { return country.plan().is_drawn(own, *other); };
    // Only a settlement that could lead to the town is planned.
    if (std::ranges::any_of(country.siting().members(node), is_linked) &&
        std::ranges::any_of(country.settlement(node)->joined, is_linked))
      return node;
  }
  return {};
}

std::shared_ptr<const CutOffFinder::Group> CutOffFinder::group_of(const Node& node) {
  if (const auto known = groups_.find(node.key); known != groups_.end()) return known->second;
  const auto group = std::make_shared<Group>(Group{node.key});
  const auto count = [&](const Node& own) { group->towns += country_.record(own)->buildings > 0 ? 1U : 0U; };
  count(node);
  std::set seen{node.key};
  for (std::queue<Node> open({node}); !open.empty() && group->towns <= largest_group; open.pop()) {
    for (const auto others = country_.graph().neighbours(open.front()); const Node& other : *others) {
      if (seen.contains(other.key) || group->towns > largest_group) continue;
      if (const std::optional<Obstacle> obstacle = country_.obstacle(Link::between(open.front(), other))) {
        group->beyond.emplace_back(other, *obstacle);
        continue;
      }
      // A smaller group was followed to all its ends, so one that is known and is met here is the network.
      if (groups_.contains(other.key)) group->towns = largest_group + 1;
      seen.insert(other.key);
      open.push(other);
      count(other);
    }
  }
  group->first = *seen.begin();
  std::erase_if(group->beyond, [&](const auto& end) { return seen.contains(end.first.key); });
  for (const NodeKey& key : seen) groups_.emplace(key, group);
  return group;
}

CutOffFinder::Verdict CutOffFinder::judge(const Node& town) {
  const std::shared_ptr<const Group> own = group_of(town);
  if (own->towns > largest_group) return {};
  // Of two groups of one size, one has to count as the network.
  const auto is_in_greater = [&](const Node& node) {
    const std::shared_ptr<const Group> other = group_of(node);
    return std::pair(other->towns, other->first) > std::pair(own->towns, own->first);
  };
  const auto has_greater_near = [&] {
    const double reach = 6 * country_.plan().longest;
    return std::ranges::any_of(own->beyond, is_in_greater, &std::pair<Node, Obstacle>::first) ||
           std::ranges::any_of(nearest_towns(country_, town.foot, reach, 3 * largest_group), is_in_greater);
  };
  if (own->towns > 1 && !has_greater_near()) return {};
  std::set<Obstacle> obstacles;
  for (const auto& [end, obstacle] : own->beyond) obstacles.insert(obstacle);
  if (obstacles.empty()) return {"water, or land that has no other town", own->towns, true};
  if (obstacles.size() == 2) return {"water and cliffs", own->towns};
  return {*obstacles.begin() == Obstacle::water ? "water" : "cliffs", own->towns};
}

}  // namespace knoll::country
