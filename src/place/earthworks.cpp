#include "place/earthworks.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knoll {
namespace {

ChartRect rect_at(const ChartPoint& place) { return {place.face, {place.u, place.u}, {place.v, place.v}}; }

std::vector<const Commission*> commissions_near(const Ball& ball, const Commissions& commissions) {
  std::vector<const Commission*> near;
  for (const auto& commission : commissions) {
    if (length(commission->ground.centre - ball.centre) <= commission->ground.radius + ball.radius)
      near.push_back(commission.get());
  }
  return near;
}

Ball ball_over(const ChartRect& rect, const Chart& chart) {
  return {chart.foot(rect.middle()), (rect.u.width() + rect.v.width()) * chart.layout().cell};
}

/// A cell of the last rule is planned after all the cells under it of the lanes and of the rules before.
void check_area(std::span<const SiteRule> rules, const Lanes* lanes, double cell, Diagnostics& faults) {
  constexpr double most = 16;
  const auto is_planned = [](const SiteRule& rule) {
    const std::optional<Input>& count = rule.settings().count;
    return !rule.settings().mute && (!count || count->number > 0 || !count->field.empty());
  };
  if (!is_planned(rules.back())) return;
  double least = lanes != nullptr ? std::sqrt(lanes->cell_area()) : 1e300;
  std::string other = "'lanes.interval'";
  for (const SiteRule& rule : rules) {
    if (rule.grid().side() >= least) continue;
    least = rule.grid().side();
    other = fmt::format("the 'area' of '{}'", rule.settings().name);
  }
  if (rules.back().grid().side() <= most * least) return;
  faults.push_back(
      {.message = fmt::format("'area' is over {} times {}, so one chunk would need too much planning", most, other),
       .hint = fmt::format("make it at most {:.4g}; a 'count' under 1 gives rare sites", most * least * cell),
       .path = Path{{"sites"}} / (rules.size() - 1) / "area"});
}

}  // namespace

bool Tract::contains(const DVec3& point, const Chart& chart, double radius, double inset) const {
  const Compass compass = chart.compass(centre);
  if (radius > 0 && dot(point, compass.up) <= 0) return false;
  const DVec3 offset = radius > 0 ? unit(point) * radius : point - centre;
  const auto is_within = [&](double along, double side) {
    return along >= inset - side / 2 && along < side / 2 - inset;
  };
  return is_within(dot(offset, compass.east), size.x) && is_within(-dot(offset, compass.north), size.y);
}

std::vector<ChartRect> Tract::cover(const Chart& chart, double radius) const {
  const ChartPoint middle = chart.place_of(centre);
  if (radius > 0) {
    // Seen from above, ground toward the horizon is foreshortened: a chord is up to root 2 times as long as it looks.
    const double half = length(DVec3(size, 0)) / 2;
    return chart.around(rect_at(middle), std::min(half * (1 + half / (2 * radius)), 1.5 * radius));
  }
  const DVec2 half = size / (2 * chart.layout().cell) + 0.01;
  return {{middle.face, {middle.u - half.x, middle.u + half.x}, {middle.v - half.y, middle.v + half.y}}};
}

Earthworks::Earthworks(const LaneSettings& lanes, const std::vector<SiteSettings>& sites, const Land& land,
                       NaturalGround ground, FieldCompiler& fields)
    : ground_(std::move(ground)), plans_(sites.size()) {
  if (lanes.width)
    lanes_ = std::make_unique<Lanes>(lanes, land, ground_, fields.seed.with("lanes"), fields.diagnostics);
  rules_.reserve(sites.size());
  for (const SiteSettings& rule : sites) {
    rules_.emplace_back(rule, rules_.size(), land, ground_, lanes_.get(), fields);
    check_area(rules_, lanes_.get(), land.chart.layout().cell, fields.diagnostics);
  }
}

std::shared_ptr<const SitePlan> Earthworks::plan(std::size_t rule, const PlanCell& cell, Scratch& scratch) const {
  return plans_[rule].get(cell, [&] {
    SiteSearch search = rules_[rule].search_of(cell, scratch);
    if (search.count != 0U)
      search.claims = claims(rule, std::array{rules_[rule].grid().rect_of(cell)}, rule, {}, scratch);
    return rules_[rule].find(search, scratch);
  });
}

std::vector<Claim> Earthworks::claims(std::size_t rule, std::span<const ChartRect> rects, std::size_t rules,
                                      const Commissions& commissions, Scratch& scratch) const {
  const SiteRule& own = rules_[rule];
  std::vector<Claim> claims;
  // Lanes and planned sites keep their edges within their own cells, as these sites do within `rects`.
  if (lanes_ && !own.settings().on_lane) {
    for (const ChartRect& rect : rects) lanes_->add_claims(rect, claims, scratch);
    for (Claim& claim : claims) claim.radius += (own.radius() + own.reach()) / 2;
  }
  for (std::size_t other = 0; other < rules; ++other) {
    const double distance = own.distance_from(rules_[other]);
    const double margin = rules_[other].cells_in(distance);
    for (const ChartRect& rect : rects) {
      const ChartRect wider{
          rect.face, {rect.u.low - margin, rect.u.high + margin}, {rect.v.low - margin, rect.v.high + margin}};
      for (const Site& site : sites(other, rect, wider, commissions, scratch))
        claims.push_back({site.spot.foot, distance});
    }
  }
  return claims;
}

void Earthworks::level(std::span<const DVec3> feet, double stride, const Commissions& commissions,
                       const PerTrait<std::span<float>>& traits, Scratch& scratch) const {
  const auto is_seen = [&](const SiteRule& rule) {
    return !rule.settings().on_lane && stride < std::ldexp(1.0, rule.levels());
  };
  if (feet.empty() || (!lanes_ && commissions.empty() && std::ranges::none_of(rules_, is_seen))) return;
  const Buffer<ChartPoint> places = scratch.take<ChartPoint>(feet.size());
  std::ranges::transform(feet, places.begin(), [&](const DVec3& foot) { return ground_.chart.place_of(foot); });
  const Buffer<double> sums = scratch.take<double>(2 * feet.size());
  std::fill(sums.begin(), sums.end(), 0.0);
  const std::span<float> altitudes = traits.of(Trait::altitude);
  const Levelling work{feet, places, altitudes, stride, sums.first(feet.size()), sums.last(feet.size())};

  if (lanes_) lanes_->level(work, traits.of(Trait::lanes), scratch);
  for (std::size_t index = 0; index < rules_.size(); ++index) {
    if (!is_seen(rules_[index])) continue;
    rules_[index].grid().for_each_run(places, [&](const PlanCell& cell, std::size_t first, std::size_t end) {
      rules_[index].level(*plan(index, cell, scratch), work, first, end, traits.of(Trait::pads));
    });
  }
  // These need no planning, so chunks of every level have them, and they may lie on any border.
  for (const Commission* commission : commissions_near(commissions.empty() ? Ball{} : ball_around(feet), commissions)) {
    const SiteRule& rule = rules_[commission->rule];
    rule.grid().for_each_run(places, [&](const PlanCell&, std::size_t first, std::size_t end) {
      rule.level(commission->plan, work, first, end, traits.of(Trait::pads));
    });
  }
  for (std::size_t i = 0; i < feet.size(); ++i) {
    if (work.pulls[i] > 0) altitudes[i] = static_cast<float>(altitudes[i] + work.moments[i] / (1 + work.pulls[i]));
  }
}

std::vector<Site> Earthworks::sites(std::size_t rule, const ChartRect& cells, const ChartRect& rect,
                                    const Commissions& commissions, Scratch& scratch) const {
  std::vector<Site> found;
  const auto add = [&](const SitePlan& planned) {
    std::ranges::copy_if(planned.sites, std::back_inserter(found),
                         [&](const Site& site) { return rect.contains(site.spot.place); });
  };
  for (const PlanCell& cell : rules_[rule].grid().cells_under(cells)) add(*plan(rule, cell, scratch));
  for (const Commission* commission : commissions_near(ball_over(rect, ground_.chart), commissions)) {
    if (commission->rule == rule) add(commission->plan);
  }
  return found;
}

std::vector<Shortfall> Earthworks::shortfalls(const ChartRect& rect, Scratch& scratch) const {
  std::vector<Shortfall> found = lanes_ ? lanes_->shortfalls(rect, scratch) : std::vector<Shortfall>();
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    for (const PlanCell& cell : rules_[rule].grid().cells_under(rect)) {
      const std::shared_ptr<const SitePlan> planned = plan(rule, cell, scratch);
      if (planned->why_short.empty()) continue;
      found.push_back({rules_[rule].grid().rect_of(cell), rules_[rule].tally_of(*planned), planned->why_short});
    }
  }
  return found;
}

Commission Earthworks::commission(std::size_t rule, const Tract& tract, std::size_t count, const Commissions& earlier,
                                  Scratch& scratch) const {
  const SiteRule& own = rules_[rule];
  const Chart& chart = ground_.chart;
  const double radius = ground_.space.radius;
  const Compass compass = chart.compass(tract.centre);
  const DVec3 middle = chart.foot(chart.place_of(tract.centre));
  const double inset = length(DVec3(own.settings().footprint.x, 0, own.settings().footprint.z)) / 2;
  const Tract wider{tract.centre, tract.size + 2 * std::max(own.reach(), own.distance_from(own))};
  const auto is_on_one_face = [face = chart.layout().face_cells,
                               margin = own.cells_in(own.reach())](const ChartPoint& place) {
    return face == 0 || (std::min(place.u, place.v) >= margin && std::max(place.u, place.v) <= face - margin);
  };
  const SiteSearch search{.draw =
                              [&](Random random) {
                                const auto offset = [&](int axis) {
                                  return std::max(tract.size[axis] - 2 * inset, 0.0) *
                                         random.with(axis).between(-0.5, 0.5);
                                };
                                return chart.place_of(middle + compass.east * offset(0) + compass.north * offset(1));
                              },
                          .allows =
                              [&](const Spot& spot) {
                                return tract.contains(spot.foot, chart, radius, inset) && is_on_one_face(spot.place);
                              },
                          .area = tract.size.x * tract.size.y,
                          .count = count,
                          .claims = claims(rule, wider.cover(chart, radius), rules_.size(), earlier, scratch),
                          .seed = own.seed().with("commission").with(earlier.size())};
  Commission made{.rule = rule, .plan = own.find(search, scratch), .ground = {middle, 0}};
  for (const Site& site : made.plan.sites)
    made.ground.radius = std::max(made.ground.radius, length(site.spot.foot - middle) + 1.5 * own.reach());
  return made;
}

}  // namespace knoll
