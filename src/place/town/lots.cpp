#include "place/town/lots.hpp"

#include <utility>

#include "base/assert.hpp"
#include "place/town/catalogue.hpp"

namespace knoll::town {
namespace {

constexpr double alley = 2.5;      ///< The least gap between buildings.
constexpr double forecourt = 1.5;  ///< The least gap between a building and a road or its sidewalk.
constexpr double doorstep = 0.9;   ///< The most that a lot is above or below its street.
/// The least height of a lot above nearby water.
constexpr double lot_freeboard = 0.3;

void narrow(Range& range, double low, double high) { range = {std::max(range.low, low), std::min(range.high, high)}; }

/// Whether both ends of a segment are well over `margin` beyond the same side of a rectangle.
bool is_beyond(const Rectangle& plot, const DVec2& from, const DVec2& to, double margin) {
  const auto along = [&](const DVec2& axis, double half) {
    const double one = dot(from - plot.centre, axis);
    const double other = dot(to - plot.centre, axis);
    return std::max(std::min(one, other), -std::max(one, other)) > half + margin + 0.01;
  };
  return along(plot.right(), plot.half.x) || along(plot.front, plot.half.y);
}

class LotFinder {
 public:
  LotFinder(const LotSearch& search, Refusals& refusals)
      : search_(search),
        metrics_(search.metrics),
        network_(search.network),
        refusals_(refusals),
        links_(metrics_.radius, 4 * metrics_.pitch()),
        taken_(metrics_.radius, 4 * metrics_.pitch()) {
    for (std::size_t i = 0; i < network_.links.size(); ++i)
      links_.add(i, network_.middle(network_.links[i]), metrics_.pitch());
    for (const District& district : search.districts) counts_.emplace_back(district.designs.size());
    reaches_.resize(counts_.size(), {1e30, 0});
    for (const Link& link : network_.links) {
      KNOLL_ASSERT(link.district < reaches_.size());
      Range& reach = reaches_[link.district];
      reach = {std::min(reach.low, from_hub(network_.middle(link))),
               std::max(reach.high, from_hub(network_.middle(link)))};
    }
  }

  std::vector<Lot> find() {
    const std::vector<Street> streets = network_.streets();
    std::vector<double> keys(streets.size());
    // Long streets go first, so that they get the corner lots and short streets get what is left.
    std::ranges::transform(streets, keys.begin(), [&](const Street& street) {
      return std::min(from_hub(street.line.front()), from_hub(street.line.back())) -
             4 * std::min(length_of(street.line), std::max(metrics_.block.x, metrics_.block.y));
    });
    for (const std::uint32_t index : order_of(keys)) {
      for (const double side : {1, -1}) fill_side(streets[index], side);
    }
    return std::move(lots_);
  }

 private:
  [[nodiscard]] double from_hub(const DVec2& point) const { return length(point - network_.nodes[0].point); }

  /// The designs to try, starting with those that are furthest below their share. Designs at `max_count` are left out.
  [[nodiscard]] std::vector<std::uint32_t> preference(std::uint32_t district, Random random) const {
    const std::vector<Design>& designs = search_.districts[district].designs;
    std::vector<double> keys(designs.size());
    double weights = 0;
    double built = 1;
    for (std::size_t i = 0; i < designs.size(); ++i) {
      weights += designs[i].weight;
      built += counts_[district][i];
    }
    for (std::size_t i = 0; i < designs.size(); ++i) {
      const int count = counts_[district][i];
      keys[i] = (count + random.with(i).between(0.1, count == 0 ? 1 : 2.5)) / designs[i].weight * weights / built;
      const double area = designs[i].footprint.x * designs[i].footprint.y;
      // Small designs are favoured only among those already built, so even a compact town gets one of each.
      if (count > 0)
        keys[i] = mix(keys[i], 1.0, search_.compactness * search_.compactness) * mix(1.0, area, search_.compactness);
      // Landmarks come before everything else, the largest first.
      if (count == 0 && designs[i].max_count == 1) keys[i] = -area;
    }
    std::vector<std::uint32_t> order = order_of(keys);
    std::erase_if(order, [&](std::uint32_t i) { return counts_[district][i] >= designs[i].max_count; });
    return order;
  }

  /// Walks along one side of a street (1 is the left, -1 the right), and takes each lot that fits.
  void fill_side(const Street& street, double side) {
    const double total = length_of(street.line);
    const bool starts_open = network_.nodes[street.nodes.front()].links.size() == 1;
    for (double along = starts_open ? 0 : metrics_.verge(false); along < total;) {
      const Random random = search_.seed.with(street.links[0]).with(side > 0 ? 1 : 0).with(round_to_int(8 * along));
      const std::uint32_t district = network_.links[street.links[point_along(street.line, along).second]].district;
      double advance = 1;
      for (const std::uint32_t index : preference(district, random)) {
        const Design& design = search_.districts[district].designs[index];
        if (along + design.footprint.x / 2 > total) continue;
        std::optional<Lot> lot = try_lot(street, along, side, design, random);
        if (!lot) continue;
        lot->district = district;
        take(*lot, design, random);
        ++counts_[district][index];
        advance = 2 * lot->plot.half.x + alley + 0.01 +
                  design.yard * (1 - search_.compactness) * random.with("yard").between(0.3, 1.7);
        break;
      }
      along += advance;
    }
  }

  void take(Lot& lot, const Design& design, Random random) {
    KNOLL_ASSERT(!design.rules.empty());
    // Taller variants are more likely near the hub.
    const Range& reach = reaches_[lot.district];
    const double inward = 1 - (from_hub(lot.entrance) - reach.low) / std::max(reach.width(), 1.0);
    const double share =
        saturate(mix(inward, random.with("height").between(-0.2, 1.2), metrics_.is_paved ? 0.45 : 0.9));
    lot.rule = design.rules[static_cast<std::size_t>(share * 0.999 * static_cast<double>(design.rules.size()))];
    lot.is_landmark = design.max_count == 1;
    taken_.add(lots_.size(), lot.plot.centre, length(lot.plot.half));
    lots_.push_back(lot);
  }

  std::optional<Lot> try_lot(const Street& street, double along, double side, const Design& design, Random random) {
    const auto [middle, segment] = point_along(street.line, along + design.footprint.x / 2);
    const DVec2 chord =
        point_along(street.line, along + design.footprint.x).first - point_along(street.line, along).first;
    const DVec2 out = left_of(unit(chord, DVec2(1, 0))) * side;
    const bool is_main = network_.links[street.links[segment]].is_main;
    Lot lot{.entrance = middle + out * metrics_.verge(is_main), .link = street.links[segment]};
    const double street_height = search_.bed.height(lot.entrance);
    const PlanFrame& frame = search_.frame;
    // A planet's map shrinks things a little more on the far side of a lot than at its gate.
    const DVec2 furthest(length(lot.entrance) + length(design.footprint) + 2 * metrics_.apron, 0);
    const DVec2 half = design.footprint / (2 * frame.stretch(furthest, street_height - doorstep));

    const double roomy = std::max(2 * metrics_.apron, forecourt) + 0.02;
    const double tight = std::max(metrics_.apron - metrics_.sidewalk_width, forecourt) + 0.02;
    const double garden = metrics_.is_paved ? 0 : random.with("garden").between(0, 1.5) * (1 - search_.compactness);
    for (const double setback : {tight + garden, roomy, roomy + 1.5}) {
      lot.plot = {lot.entrance + out * (setback + half.y), -out, half};
      Range heights{street_height - doorstep, street_height + doorstep};
      if (!fits_among_lots(lot, heights) || !fits_among_roads(lot, heights) || heights.low > heights.high) {
        ++refusals_.crowded;
      } else if (fits_ground(lot, heights)) {
        lot.height = std::clamp(street_height, heights.low, heights.high);
        return lot;
      }
    }
    return {};
  }

  /// Whether a lot keeps clear of the others. Neighbours whose level ground overlaps must have the same height, so this
  /// narrows `heights`. On a planet their planes differ, so they may not overlap at all.
  bool fits_among_lots(const Lot& lot, Range& heights) const {
    bool fits = true;
    const double margin = std::max(metrics_.apron, alley / 2);
    const Rectangle level = lot.plot.grown(margin);
    taken_.around(
        lot.plot.centre, length(lot.plot.half) + 3 * std::max(metrics_.apron, alley), [&](std::uint32_t index) {
          const Lot& other = lots_[index];
          // Most are further off than any corner, which is quicker to see.
          const double reach = level.half.x + level.half.y + other.plot.half.x + other.plot.half.y + 2 * margin;
          const DVec2 apart = other.plot.centre - level.centre;
          if (!fits || dot(apart, apart) > reach * reach || !level.overlaps(other.plot.grown(margin))) return;
          fits = search_.frame.radius == 0 && !lot.plot.grown(alley / 2).overlaps(other.plot.grown(alley / 2));
          narrow(heights, other.height, other.height);
        });
    return fits;
  }

  /// Whether a lot keeps clear of the roads. Its level ground may reach under a sidewalk and up to the road's edge.
  /// Then `heights` is narrowed, so that the lot is at most a little below that road and barely above it.
  bool fits_among_roads(const Lot& lot, Range& heights) {
    ++tests_;
    bool fits = true;
    const double apron = metrics_.apron;
    links_.around(lot.plot.centre, length(lot.plot.half) + metrics_.core() + std::max(apron, forecourt),
                  [&](std::uint32_t index) {
                    if (!fits || std::exchange(last_tests_[index], tests_) == tests_) return;
                    const Link& link = network_.links[index];
                    const DVec2& from = network_.nodes[link.from].point;
                    const DVec2& to = network_.nodes[link.to].point;
                    if (is_beyond(lot.plot, from, to, metrics_.verge(link.is_main) + std::max(2 * apron, forecourt)))
                      return;
                    const double gap = lot.plot.distance_to(from, to) - metrics_.verge(link.is_main);
                    if (gap >= std::max(2 * apron, forecourt)) return;
                    fits = gap >= std::max(apron - metrics_.sidewalk_width, forecourt);
                    for (const DVec2& point : {from, to}) {
                      const DVec2 back = point + left_of(unit(to - from)) *
                                                     std::copysign(metrics_.verge(link.is_main),
                                                                   dot(lot.plot.centre - point, left_of(to - from)));
                      // On a planet a pad's plane rises toward its edges.
                      const double road =
                          search_.bed.height(back) - search_.frame.plane_height(lot.plot.centre, 0, back);
                      narrow(heights, road - (metrics_.sidewalk_width > 0 ? doorstep : doorstep / 2), road + 0.05);
                    }
                  });
    return fits;
  }

  bool fits_ground(const Lot& lot, Range& heights) {
    const Survey& survey = search_.survey;
    const Rectangle core = lot.plot.grown(metrics_.apron);
    if (std::ranges::any_of(core.corners(), [&](const DVec2& corner) { return length(corner) > metrics_.radius; })) {
      ++refusals_.crowded;
      return false;
    }
    bool is_dry = true;
    for (const DVec2& point : core.samples(survey.lattice.step())) {
      is_dry = survey.room(point) >= survey.shore();
      if (!is_dry) break;
      if (heights.low > heights.high) continue;
      const double height = survey.height(point);
      narrow(heights, height - metrics_.max_cut, height + metrics_.max_cut);
      narrow(heights, survey.water(point) + lot_freeboard, 1e30);
    }
    const bool is_gentle = heights.low <= heights.high;
    // A brook may slip between the nodes of a survey that is much coarser than the ground.
    if (is_dry && is_gentle && survey.lattice.step() > 2 * metrics_.cell) {
      const Line points = core.samples(std::max(metrics_.cell, length(core.half) / 16));
      is_dry = std::ranges::all_of(search_.probe_ground(search_.frame, points), &TownProbe::is_firm);
    }
    if (!is_dry || !is_gentle) ++(is_dry ? refusals_.steep : refusals_.wet);
    return is_dry && is_gentle;
  }

  const LotSearch& search_;
  const TownMetrics& metrics_;
  const Network& network_;
  Refusals& refusals_;
  Bins links_;
  Bins taken_;
  std::uint32_t tests_ = 0;  ///< Counts the calls of `fits_among_roads`.
  /// For each link, the call that last looked at it. The bins list a link several times.
  std::vector<std::uint32_t> last_tests_ = std::vector<std::uint32_t>(network_.links.size());
  std::vector<Lot> lots_;
  std::vector<std::vector<int>> counts_;  ///< By district and design.
  std::vector<Range> reaches_;            ///< How far each district's streets are from the hub.
};

}  // namespace

std::vector<Lot> find_lots(const LotSearch& search, Refusals& refusals) { return LotFinder(search, refusals).find(); }

}  // namespace knoll::town
