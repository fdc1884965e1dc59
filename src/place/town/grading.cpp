#include "place/town/grading.hpp"

#include <queue>

namespace knoll::town {
namespace {

constexpr double road_fringe = 1.5;

/// Over which distances beyond a pad its mark fades. In a paved town it also covers the ground between buildings.
Range pad_fringe(const Gauge& gauge) { return gauge.is_paved ? Range{0.55 * gauge.edge, gauge.edge} : Range{0, 3}; }

/// Sets the gaps, and gives the height of the nearest link at each node that has one.
std::vector<float> stamp(RoadBed& bed, const Gauge& gauge, const Network& network) {
  const double furthest = gauge.apron + std::max(gauge.edge, road_fringe) + 2 * bed.lattice.step();
  bed.gaps.assign(bed.lattice.size(), static_cast<float>(furthest));
  std::vector<float> heights(bed.lattice.size());
  for (const Link& link : network.links) {
    const Node& from = network.nodes[link.from];
    const Node& to = network.nodes[link.to];
    bed.lattice.around(network.middle(link), furthest + gauge.verge(true) + gauge.pitch(), [&](std::size_t node) {
      const DVec2 point = bed.lattice.point(node);
      const double share = share_along(point, from.point, to.point);
      const auto gap = static_cast<float>(length(point - mix(from.point, to.point, share)) - gauge.verge(link.is_main));
      if (gap >= bed.gaps[node]) return;
      bed.gaps[node] = gap;
      heights[node] = static_cast<float>(mix(from.height, to.height, share));
    });
  }
  return heights;
}

std::vector<bool> within(const RoadBed& bed, double gap) {
  std::vector<bool> marks(bed.gaps.size());
  for (std::size_t node = 0; node < marks.size(); ++node) marks[node] = bed.gaps[node] < gap;
  return marks;
}

/// The nodes that heights on the roads and their level ground are taken from.
std::vector<bool> core_of(const RoadBed& bed, const Gauge& gauge) {
  return within(bed, gauge.apron + 1.5 * bed.lattice.step());
}

/// The highest surface that is nowhere above `heights`, and has no step over `most` within the core.
std::vector<float> envelope(const Lattice& lattice, const std::vector<bool>& core, std::vector<float> heights,
                            float most) {
  using Entry = std::pair<float, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  const auto lower_beside = [&](std::size_t node) {
    lattice.beside(node, [&](std::size_t other) {
      if (!core[other] || heights[other] <= heights[node] + most) return;
      heights[other] = heights[node] + most;
      open.emplace(heights[other], other);
    });
  };
  for (std::size_t node = 0; node < heights.size(); ++node) {
    if (core[node]) lower_beside(node);
  }
  while (!open.empty()) {
    const auto [height, node] = open.top();
    open.pop();
    if (height == heights[node]) lower_beside(node);
  }
  return heights;
}

}  // namespace

RoadBed::RoadBed(const Gauge& gauge, const Network& network)
    : lattice(gauge.reach() + gauge.road_width, gauge.road_width / 3) {
  heights = stamp(*this, gauge, network);
  const std::vector<bool> core = core_of(*this, gauge);
  lattice.blur(heights, core, core, 10);
  const auto most = static_cast<float>(gauge.rise * lattice.step());
  const std::vector<float> under = envelope(lattice, core, heights, most);
  for (float& height : heights) height = -height;
  const std::vector<float> over = envelope(lattice, core, heights, most);
  for (std::size_t node = 0; node < heights.size(); ++node) heights[node] = (under[node] - over[node]) / 2;
}

void RoadBed::narrow_to(const Gauge& gauge, const Network& network) {
  stamp(*this, gauge, network);
  std::vector<bool> banks = core_of(*this, gauge);
  const std::vector<std::uint32_t> nearest = lattice.nearest_marked(banks);
  for (std::size_t node = 0; node < nearest.size(); ++node) heights[node] = heights[nearest[node]];
  const std::vector<bool> near = within(*this, gauge.apron + gauge.edge + 1.5 * lattice.step());
  for (std::size_t node = 0; node < banks.size(); ++node) banks[node] = near[node] && !banks[node];
  lattice.blur(heights, banks, near, 12);
}

Grading::Grading(const Gauge& gauge, const TownFrame& frame, const Survey& survey, RoadBed bed, std::vector<Lot> lots)
    : gauge_(gauge),
      frame_(frame),
      bed_(std::move(bed)),
      lots_(std::move(lots)),
      bins_(gauge.reach(), std::max(8.0, gauge.radius / 64)),
      coarse_(survey.lattice),
      naturals_(survey.heights),
      rooms_(survey.rooms),
      shore_(survey.shore()) {
  const double margin = gauge.apron + std::max(gauge.edge, pad_fringe(gauge).high);
  for (std::size_t i = 0; i < lots_.size(); ++i)
    bins_.add(i, lots_[i].plot.centre, length(lots_[i].plot.half) + margin);
  std::vector<bool> is_changed(coarse_.size());
  for (std::size_t node = 0; node < is_changed.size(); ++node) {
    const Grade grade = at(coarse_.point(node));
    is_changed[node] = grade.weight > 0 || grade.roads > 0;
  }
  clearances_ = coarse_.distances_to(is_changed);
}

Grade Grading::at(const DVec2& point) const {
  if (lots_.empty() || dot(point, point) >= gauge_.reach() * gauge_.reach()) return {};
  const double gap = bed_.lattice.sample(bed_.gaps, point);
  Grade grade{.roads = static_cast<float>(smoothstep(gauge_.apron + road_fringe, 0.4 * gauge_.apron, gap))};
  // The nearer to level ground, the stronger its pull, without bound: so no other's bank counts there.
  double pulls = 0;
  double moments = 0;
  const auto pull = [&](double height, double beyond) {
    const double share = ease(1 - beyond / gauge_.edge);
    const double strength = share / (1 - share + 1e-12);
    pulls += strength;
    moments += strength * height;
  };
  const Range fringe = pad_fringe(gauge_);
  for (const std::uint32_t index : bins_.at(point)) {
    const Lot& lot = lots_[index];
    const double beyond = lot.plot.distance_to(point) - gauge_.apron;
    grade.pads = std::max(grade.pads, static_cast<float>(smoothstep(fringe.high, fringe.low, beyond)));
    if (beyond >= gauge_.edge) continue;
    const double height = frame_.plane_height(lot.plot.centre, lot.height, point);
    if (beyond <= 0) return {height, 1, 1, grade.roads};
    pull(height, beyond);
  }
  if (gap < gauge_.apron + gauge_.edge) pull(bed_.height(point), gap - gauge_.apron);
  if (pulls == 0) return grade;
  const double dryness = smoothstep(0.35 * shore_, shore_, coarse_.sample(rooms_, point));
  const bool is_road = gap <= gauge_.apron;
  grade.height = is_road ? bed_.height(point) : moments / pulls;
  grade.weight = dryness * (is_road ? 1 : pulls / (1 + pulls));
  grade.pads *= static_cast<float>(dryness);
  // Under a bridge there is nothing to paint, but nothing should grow either.
  grade.roads *= static_cast<float>(std::max(dryness, 0.01));
  return grade;
}

double Grading::clearance(const DVec2& point) const {
  if (lots_.empty()) return 1e30;
  return std::max(coarse_.sample(clearances_, point) - 2 * coarse_.step(), length(point) - gauge_.reach());
}

}  // namespace knoll::town
