#include "place/town/layouts.hpp"
#include "place/town/router.hpp"

namespace knoll::town {
namespace {

/// Grows main roads out from the hub, and then side streets from each node in turn. A side street joins another
/// street if it can, and is otherwise a dead end.
class OrganicLayout {
 public:
  OrganicLayout(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, Random seed)
      : metrics_(metrics),
        block_(std::min(metrics.block.x, metrics.block.y)),
        seed_(seed),
        builder_(metrics, survey, hub, false),
        router_(metrics, survey, builder_, seed.with("whims")) {}

  Network grow(double turn) {
    const int mains = metrics_.radius > 3 * block_ ? 4 : 3;
    for (int i = 0; i < mains; ++i) {
      const DVec2 way = heading(turn + 360.0 * i / mains + (i == 0 ? 0 : seed_.with(i).between(-15, 15)));
      extend(0, way, way * (metrics_.radius - metrics_.core()), true);
    }
    for (std::uint32_t node = 0; node < network().nodes.size(); ++node) sprout(node);
    return network();
  }

 private:
  [[nodiscard]] const Network& network() const { return builder_.network(); }

  /// Whether `node` is on firm ground and more than `distance` from all other junctions and dead ends.
  [[nodiscard]] bool may_branch(std::uint32_t node, double distance) const {
    const DVec2& point = network().nodes[node].point;
    const auto is_other_junction = [&](std::uint32_t other) {
      return other != node && network().nodes[other].links.size() != 2;
    };
    return builder_.is_firm(point) && std::ranges::none_of(builder_.nodes_near(point, distance), is_other_junction);
  }

  void extend(std::uint32_t node, const DVec2& way, const DVec2& goal, bool is_main) {
    Line line = router_.route(network().nodes[node].point, way, goal, false, 0.72 * block_);
    if (line.empty() || length_of(line) < 0.5 * block_) return;
    builder_.add({std::move(line), node, {}, true, is_main, 0.72 * block_});
  }

  bool join(std::uint32_t node, const DVec2& way) {
    const DVec2 start = network().nodes[node].point;
    std::optional<std::uint32_t> best;
    double least = 1e30;
    for (const std::uint32_t other : builder_.nodes_near(start + way * block_, 0.75 * block_)) {
      const Node& end = network().nodes[other];
      const DVec2 offset = end.point - start;
      const double cost = length(offset) + 2 * std::fabs(dot(offset, left_of(way)));
      if (cost >= least || end.links.size() > 3 || dot(unit(offset), way) < 0.7 || length(offset) < 0.7 * block_)
        continue;
      if (std::fabs(end.height - network().nodes[node].height) > 1.3 * metrics_.climb() * length(offset)) continue;
      if (!may_branch(other, 3 * metrics_.core())) continue;
      least = cost;
      best = other;
    }
    if (!best) return false;
    Line line = router_.route(start, way, network().nodes[*best].point, true, 0.62 * block_);
    // A route that is much longer than the straight line would make a loop and not a shortcut.
    if (line.empty() || length_of(line) > 1.5 * length(line.back() - start)) return false;
    return builder_.add({std::move(line), node, best, false, false, 0.62 * block_}).has_value();
  }

  void sprout(std::uint32_t node) {
    const Node own = network().nodes[node];
    const Random random = seed_.with("sprouts").with(node);
    if (own.links.empty() || own.links.size() > 2) return;
    const auto beside = [&](std::uint32_t link) { return network().nodes[network().links[link].other(node)].point; };
    const bool is_end = own.links.size() == 1;
    if (!is_end && !may_branch(node, random.between(0.65, 1.1) * block_)) return;
    const DVec2 ahead = unit((is_end ? own.point : beside(own.links[1])) - beside(own.links[0]));
    const DVec2 side = left_of(ahead) * (random.with(0).share() < 0.5 ? 1.0 : -1.0);
    int index = 0;
    for (const DVec2& way : is_end ? Line{ahead, side, -side} : Line{side, -side}) {
      const Random chance = random.with(++index);
      if (!join(node, way)) {
        const DVec2 aim = way * chance.between(0.9, 1.4) + left_of(way) * chance.with(0).between(-0.3, 0.3);
        if (builder_.clearance(own.point + way * (0.8 * block_), 0.68 * block_) >= 0.68 * block_)
          extend(node, way, own.point + aim * block_, false);
      }
      // A dead end gets only one continuation. Any other node stops after one branch half the time, which makes a T.
      if (network().nodes[node].links.size() > own.links.size() && (is_end || chance.with(1).share() < 0.5)) return;
    }
  }

  const TownMetrics& metrics_;
  double block_;
  Random seed_;
  NetworkBuilder builder_;
  Router router_;
};

}  // namespace

Network lay_organic(const TownMetrics& metrics, const Survey& survey, const DVec2& hub, double turn, Random seed) {
  return OrganicLayout(metrics, survey, hub, seed).grow(turn);
}

}  // namespace knoll::town
