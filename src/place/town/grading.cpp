#include "place/town/grading.hpp"

#include "place/roads/envelope.hpp"

namespace knoll::town {
namespace {

constexpr double road_fringe = 1.5;

/// The distances beyond a pad over which the `pads` mask fades. In a paved town the mask is wide enough to cover the
/// ground between buildings.
Range pad_fringe(const TownMetrics& metrics) {
  return metrics.is_paved ? Range{0.55 * metrics.edge, metrics.edge} : Range{0, 3};
}

/// Rasterises the network into `bed.gaps`. Returns the height of the nearest link at each node that is near one.
std::vector<float> stamp(RoadBed& bed, const TownMetrics& metrics, const Network& network) {
  const double furthest = metrics.apron + std::max(metrics.edge, road_fringe) + 2 * bed.lattice.step();
  bed.gaps.assign(bed.lattice.size(), static_cast<float>(furthest));
  std::vector<float> heights(bed.lattice.size());
  for (const Link& link : network.links) {
    const Node& from = network.nodes[link.from];
    const Node& to = network.nodes[link.to];
    const double verge = metrics.verge(link.is_main);
    const DVec2 middle = network.middle(link);
    const double half = length(to.point - from.point) / 2;
    const DVec2 way = unit(to.point - from.point, DVec2(1, 0));
    bed.lattice.around_points(
        middle, furthest + metrics.verge(true) + metrics.pitch(), [&](std::size_t node, const DVec2& point) {
          // This estimate needs no division and no root. Its margin covers rounding.
          const double along = std::max(std::fabs(dot(point - middle, way)) - half, 0.0);
          const double across = dot(point - middle, left_of(way));
          const double known = bed.gaps[node] + verge + 0.01;
          if (along * along + across * across > known * known) return;
          const double share = share_along(point, from.point, to.point);
          const auto gap = static_cast<float>(length(point - mix(from.point, to.point, share)) - verge);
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

/// Marks the nodes that interpolation reads for points on the roads and their aprons.
std::vector<bool> core_of(const RoadBed& bed, const TownMetrics& metrics) {
  return within(bed, metrics.apron + 1.5 * bed.lattice.step());
}

}  // namespace

RoadBed::RoadBed(const TownMetrics& metrics, const Network& network)
    : lattice(metrics.reach() + metrics.road_width, metrics.road_width / 3) {
  heights = stamp(*this, metrics, network);
  const std::vector<bool> core = core_of(*this, metrics);
  lattice.blur(heights, core, core, 10);
  const auto most = static_cast<float>(metrics.rise * lattice.step());
  heights = graded(heights, [&](std::size_t node, const auto& visit) {
    if (!core[node]) return;
    lattice.beside(node, [&](std::size_t other) {
      if (core[other]) visit(other, most);
    });
  });
}

void RoadBed::narrow_to(const TownMetrics& metrics, const Network& network) {
  stamp(*this, metrics, network);
  std::vector<bool> banks = core_of(*this, metrics);
  const std::vector<std::uint32_t> nearest = lattice.nearest_marked(banks);
  for (std::size_t node = 0; node < nearest.size(); ++node) heights[node] = heights[nearest[node]];
  const std::vector<bool> near = within(*this, metrics.apron + metrics.edge + 1.5 * lattice.step());
  for (std::size_t node = 0; node < banks.size(); ++node) banks[node] = near[node] && !banks[node];
  lattice.blur(heights, banks, near, 12);
}

Grading::Grading(const TownMetrics& metrics, const PlanFrame& frame, const Survey& survey, RoadBed bed,
                 std::vector<Lot> lots)
    : metrics_(metrics),
      frame_(frame),
      bed_(std::move(bed)),
      lots_(std::move(lots)),
      bins_(metrics.reach(), std::max(8.0, metrics.radius / 64)),
      coarse_(survey.lattice),
      naturals_(survey.heights),
      rooms_(survey.rooms),
      shore_(survey.shore()) {
  const double margin = metrics.apron + std::max(metrics.edge, pad_fringe(metrics).high);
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
  if (lots_.empty() || dot(point, point) >= metrics_.reach() * metrics_.reach()) return {};
  const double gap = bed_.lattice.sample(bed_.gaps, point);
  Grade grade{.roads = static_cast<float>(smoothstep(metrics_.apron + road_fringe, 0.4 * metrics_.apron, gap))};
  // The influence of a lot or a road tends to infinity toward its level ground, so other banks have no effect there.
  double pulls = 0;
  double moments = 0;
  const auto pull = [&](double height, double beyond) {
    const double share = ease(1 - beyond / metrics_.edge);
    const double strength = share / (1 - share + 1e-12);
    pulls += strength;
    moments += strength * height;
  };
  const Range fringe = pad_fringe(metrics_);
  for (const std::uint32_t index : bins_.at(point)) {
    const Lot& lot = lots_[index];
    const double beyond = lot.plot.distance_to(point) - metrics_.apron;
    grade.pads = std::max(grade.pads, static_cast<float>(smoothstep(fringe.high, fringe.low, beyond)));
    if (beyond >= metrics_.edge) continue;
    const double height = frame_.plane_height(lot.plot.centre, lot.height, point);
    if (beyond <= 0) return {height, 1, 1, grade.roads};
    pull(height, beyond);
  }
  if (gap < metrics_.apron + metrics_.edge) pull(bed_.height(point), gap - metrics_.apron);
  if (pulls == 0) return grade;
  const double dryness = smoothstep(0.35 * shore_, shore_, coarse_.sample(rooms_, point));
  const bool is_road = gap <= metrics_.apron;
  grade.height = is_road ? bed_.height(point) : moments / pulls;
  grade.weight = dryness * (is_road ? 1 : pulls / (1 + pulls));
  grade.pads *= static_cast<float>(dryness);
  // Under a bridge the mask is too faint to paint, but it stays above 0 to keep scatter away.
  grade.roads *= static_cast<float>(std::max(dryness, 0.01));
  return grade;
}

double Grading::clearance(const DVec2& point) const {
  if (lots_.empty()) return 1e30;
  return std::max(coarse_.sample(clearances_, point) - 2 * coarse_.step(), length(point) - metrics_.reach());
}

}  // namespace knoll::town
