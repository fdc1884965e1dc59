// Finds sites by dart throwing. Candidates on gentle ground are accepted in the order in which they are drawn. If a
// rule's count is still not met, the candidates that need the least levelling are accepted next.

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "place/sites/sites.hpp"

namespace knoll {
namespace {

enum class Refusal : std::uint8_t { wet, steep, deep, altitude, zone, material, no_lane, border, crowded, dug };
constexpr std::array<std::string_view, 10> refusal_texts{
    "under water",       "too steep",         "beyond 'max_cut'",
    "too low or high",   "outside 'zone'",    "on another material",
    "far from any lane", "too near a border", "too near another site or a lane",
    "in a crater"};

struct Candidate {
  Site site;
  double slope = 0;    ///< Degrees.
  float altitude = 0;  ///< The lane's for a site on a lane, and otherwise the lowest that was probed.
};

/// A set of claims, sorted along one axis so that a query tests only a narrow band of them.
class Claims {
 public:
  Claims(std::span<const Claim> claims, const DVec3& direction) : direction_(direction) {
    for (const Claim& claim : claims) add(claim);
  }

  void add(const Claim& claim) {
    sorted_.emplace(dot(claim.foot, direction_), claim);
    widest_ = std::max(widest_, claim.radius * claim.spread);
  }

  [[nodiscard]] bool cover(const Site& site) const {
    const double own = dot(site.spot.foot, direction_);
    const double band = 1.01 * widest_ * site.spread;
    return std::any_of(sorted_.lower_bound(own - band), sorted_.upper_bound(own + band), [&](const auto& entry) {
      const Claim& claim = entry.second;
      return length(claim.foot - site.spot.foot) < claim.radius * std::max(claim.spread, site.spread);
    });
  }

 private:
  DVec3 direction_;
  std::multimap<double, Claim> sorted_;
  double widest_ = 0;
};

}  // namespace

class SiteFinder {
 public:
  SiteFinder(const SiteRule& rule, const SiteSearch& search, Scratch& scratch)
      : rule_(rule),
        settings_(rule.settings()),
        ground_(*rule.ground_),
        search_(search),
        scratch_(scratch),
        compass_(ground_.chart.compass(ground_.chart.foot(search.draw({})))),
        levels_ground_(search.count && !settings_.on_lane),
        others_(search.claims, compass_.east),
        own_({}, compass_.east) {
    KNOLL_ASSERT(!settings_.on_lane || rule.lanes_ != nullptr);
  }

  SitePlan run() {
    const std::size_t darts = most_darts();
    while (is_short() && thrown_ < darts) {
      const std::size_t count = std::max(2 * search_.count.value_or(32) + 8, thrown_);
      for (const Candidate& candidate : examine(std::min(count, darts - thrown_))) {
        if (candidate.slope <= settings_.max_slope) take(candidate);
        if (search_.count && !search_.is_optional) eligible_.push_back(candidate);
      }
      if (levels_ground_ && is_short() && thrown_ >= std::min(8 * *search_.count + 24, darts))
        take_in_order([](const Candidate& candidate) { return candidate.slope; });
    }
    if (search_.count && is_short()) pack_tightly();

    SitePlan plan{.sites = std::move(sites_), .wanted = search_.count.value_or(0)};
    if (plan.sites.size() < plan.wanted && !search_.is_optional) plan.why_short = reasons(plan.sites.size());
    plan.is_out_of_scope = (settings_.on_lane && !has_met_lane_) || (refused(Refusal::zone) > 0 && !has_met_zone_);
    std::ranges::stable_sort(plan.sites, {},
                             [](const Site& site) { return std::pair(site.spot.place.face, site.spot.place.v); });
    return plan;
  }

 private:
  [[nodiscard]] std::size_t most_darts() const {
    if (search_.is_optional) return 40;
    const double distance = rule_.distance_from(rule_);
    const double room = search_.area / (distance * distance);
    return static_cast<std::size_t>(search_.count ? std::clamp(16 * room, 2048.0, 32768.0)
                                                  : std::clamp(5 * room, 64.0, 32768.0));
  }

  [[nodiscard]] bool is_short() const { return !search_.count || sites_.size() < *search_.count; }

  [[nodiscard]] std::size_t refused(Refusal refusal) const { return refusals_[static_cast<std::size_t>(refusal)]; }

  void take(const Candidate& candidate) {
    if (!is_short() || own_.cover(candidate.site)) return;
    if (levels_ground_ && has_hidden_flaw(candidate)) return;
    if (!levels_ground_ && !settings_.on_lane && !is_level_as_it_is(candidate.site)) return;
    sites_.push_back(candidate.site);
    own_.add({candidate.site.spot.foot, rule_.distance_from(rule_), candidate.site.spread});
  }

  template <class Rank>
  void take_in_order(const Rank& rank) {
    std::ranges::stable_sort(eligible_, {}, rank);
    for (const Candidate& candidate : eligible_) take(candidate);
  }

  /// Random placement leaves gaps that are just too small for a site. Taking the candidates from south to north fits
  /// about a third more. The result is kept only if it has more sites.
  void pack_tightly() {
    std::vector<Site> loose = std::exchange(sites_, {});
    own_ = Claims({}, compass_.east);
    take_in_order([&](const Candidate& candidate) { return dot(candidate.site.spot.foot, compass_.north); });
    if (sites_.size() <= loose.size()) sites_ = std::move(loose);
  }

  /// Drops the candidates for which `judge` returns a refusal, and counts the refusals for the report.
  template <class Judge>
  void sift(std::vector<Candidate>& candidates, const Judge& judge) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (const std::optional<Refusal> refusal = judge(candidates[i], i)) {
        ++refusals_[static_cast<std::size_t>(*refusal)];
      } else {
        candidates[kept++] = candidates[i];
      }
    }
    candidates.resize(kept);
  }

  /// Draws `count` more candidates, and returns those that pass the tests of place and ground, the cheapest test first.
  std::vector<Candidate> examine(std::size_t count) {
    std::vector<Candidate> candidates(count);
    sift(candidates,
         [&](Candidate& candidate, std::size_t) { return draw_place(candidate, search_.seed.with(thrown_++)); });
    // The zone comes first where it can, so that ground outside it is never blamed for anything else.
    if (!rule_.zone_.reads_traits()) judge_zone(candidates);
    const auto judge_room = [&](const Candidate& candidate, std::size_t) { return room_for(candidate); };
    sift(candidates, judge_room);
    if (!settings_.on_lane) {
      // Probing only the middle first rejects open water for a ninth of the work.
      probe(candidates, 0);
      probe(candidates, 1);
      // The probes have set each candidate's spread.
      if (ground_.space.radius > 0) sift(candidates, judge_room);
    }
    judge_surface(candidates);
    return candidates;
  }

  /// Gives a candidate a random place and orientation, unless it needs a lane and finds none.
  std::optional<Refusal> draw_place(Candidate& candidate, Random random) {
    const Chart& chart = ground_.chart;
    ChartPoint place = search_.draw(random);
    std::optional<LanePoint> lane;
    if (settings_.on_lane) {
      lane = rule_.lanes_->abreast_of(place, rule_.radius(), scratch_);
      if (!lane) return Refusal::no_lane;
      // A detour may cross only a corner of a square, so it owes the square no sites.
      has_met_lane_ = has_met_lane_ || !lane->is_on_detour;
      place = lane->place;
      candidate.slope = lane->slope;
      candidate.altitude = static_cast<float>(lane->altitude);
    }
    const Compass compass = chart.compass(chart.foot(place));
    const DVec3 east = lane ? unit(cross(compass.up, lane->ahead)) : compass.east;
    const double turn = settings_.turn.at(random.with(2).share());
    candidate.site =
        rule_.site_at(place, random, east * cos_degrees(turn) + cross(compass.up, east) * sin_degrees(turn));
    if (lane) candidate.site.spread = spread_at(lane->altitude);
    return {};
  }

  [[nodiscard]] double spread_at(double altitude) const {
    const double radius = ground_.space.radius;
    return radius > 0 && altitude < 0 ? radius / (radius + altitude) : 1;
  }

  /// The tests that need no probe of the ground.
  [[nodiscard]] std::optional<Refusal> room_for(const Candidate& candidate) const {
    const Site& site = candidate.site;
    if (site.spread > widest_spread) return Refusal::altitude;
    if (!search_.allows(site.spot, site.spread)) return Refusal::border;
    if (others_.cover(site) || (!search_.count && own_.cover(site))) return Refusal::crowded;
    if (settings_.on_lane && is_in_crater(site)) return Refusal::dug;
    return settings_.on_lane && candidate.slope > settings_.max_slope ? std::optional(Refusal::steep) : std::nullopt;
  }

  /// A site on a lane has no pad to level a crater with.
  [[nodiscard]] bool is_in_crater(const Site& site) const {
    for (int i = 0; i < 9 && search_.craters != nullptr; ++i) {
      const DVec2 offset = DVec2(i % 3 - 1, floor_div(i, 3) - 1) * DVec2(settings_.footprint.x, settings_.footprint.z);
      if (search_.craters->undermines(ground_.chart, foot_beside(site, 0.4 * offset.x, 0.4 * offset.y))) return true;
    }
    return false;
  }

  [[nodiscard]] std::vector<Probe> probe_ground(std::span<const DVec3> feet) const {
    std::vector<Probe> probes = ground_.probe_ground(feet, scratch_);
    if (search_.craters == nullptr) return probes;
    search_.craters->for_each_offset(ground_.chart, feet, [&](std::size_t i, float offset) {
      probes[i].altitude += offset;
      probes[i].is_dry = probes[i].is_dry && probes[i].altitude > rule_.sea_level_.value_or(-1e300);
    });
    return probes;
  }

  static std::vector<Spot> spots_of(std::span<const Candidate> candidates) {
    std::vector<Spot> spots(candidates.size());
    std::ranges::transform(candidates, spots.begin(), [](const Candidate& candidate) { return candidate.site.spot; });
    return spots;
  }

  std::optional<Refusal> in_zone(float value) {
    has_met_zone_ = has_met_zone_ || value >= 0.5F;
    return value < 0.5F ? std::optional(Refusal::zone) : std::nullopt;
  }

  /// For a zone that does not depend on the surface.
  void judge_zone(std::vector<Candidate>& candidates) {
    if (candidates.empty()) return;
    const OwnedPositions positions = positions_of(spots_of(candidates), ground_.space.dimensions, scratch_);
    Batch batch(positions, scratch_);
    const std::span<const float> zone = batch.values_of(rule_.zone_);
    sift(candidates, [&](const Candidate&, std::size_t i) { return in_zone(zone[i]); });
  }

  [[nodiscard]] DVec3 foot_beside(const Site& site, double right, double front) const {
    const DVec3 point = site.spot.foot + site.right * (right * site.spread) + site.front * (front * site.spread);
    return ground_.space.radius > 0 ? unit(point) * ground_.space.radius : point;
  }

  /// Probes the ground at the middle of each candidate (`rings` 0) or on a 3 by 3 grid over it (1). It sets the slope,
  /// the spread and the pad's altitude, and drops the candidates that are wet, or too steep and will not be levelled.
  void probe(std::vector<Candidate>& candidates, int rings) {
    std::vector<DVec2> offsets{{0, 0}};
    for (int i = 0; i < 9 * rings; ++i) {
      if (i != 4) offsets.push_back(DVec2(i % 3 - 1, floor_div(i, 3) - 1) * rule_.core_);
    }
    std::vector<DVec3> feet;
    feet.reserve(candidates.size() * offsets.size());
    for (const Candidate& candidate : candidates) {
      for (const DVec2& offset : offsets) feet.push_back(foot_beside(candidate.site, offset.x, offset.y));
    }
    const std::vector<Probe> probes = probe_ground(feet);
    KNOLL_ASSERT(probes.size() == feet.size());
    sift(candidates, [&](Candidate& candidate, std::size_t index) -> std::optional<Refusal> {
      const auto own = std::span(probes).subspan(index * offsets.size(), offsets.size());
      if (!std::ranges::all_of(own, &Probe::is_dry) || own[0].room < rule_.radius()) return Refusal::wet;
      double sum = own[0].altitude;
      double steepest = 0;
      for (std::size_t i = 1; i < own.size(); ++i) {
        sum += own[i].altitude;
        steepest = std::max(steepest, std::fabs(own[i].altitude - own[0].altitude) / length(DVec3(offsets[i], 0)));
      }
      candidate.slope = atan2_degrees(steepest, 1);
      if (levels_ground_) candidate.site.pad = static_cast<float>(sum / static_cast<double>(own.size()));
      candidate.altitude = std::ranges::min(own, {}, &Probe::altitude).altitude;
      candidate.site.spread = spread_at(candidate.altitude);
      if (!levels_ground_ && candidate.slope > settings_.max_slope) return Refusal::steep;
      const auto is_deep = [&](const Probe& at) {
        return std::fabs(at.altitude - *candidate.site.pad) > settings_.max_cut;
      };
      return levels_ground_ && std::ranges::any_of(own, is_deep) ? std::optional(Refusal::deep) : std::nullopt;
    });
  }

  /// Filters the candidates by altitude, zone and material, as the ground will be after levelling.
  void judge_surface(std::vector<Candidate>& candidates) {
    const bool is_anywhere = !rule_.zone_.reads_traits();
    const bool is_at_any_altitude = !settings_.min_altitude && !settings_.max_altitude;
    if (candidates.empty() || (is_anywhere && is_at_any_altitude && rule_.materials_.allows_all())) return;
    const std::vector<Spot> spots = spots_of(candidates);
    Surface surface = ground_.seating->seat(spots, scratch_);
    KNOLL_ASSERT(surface.size() == spots.size());
    std::vector<float>& altitudes = surface.traits.of(Trait::altitude);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      altitudes[i] = settings_.on_lane ? candidates[i].altitude : candidates[i].site.pad.value_or(altitudes[i]);
      if (settings_.on_lane) surface.traits.of(Trait::slope)[i] = static_cast<float>(candidates[i].slope);
      if (levels_ground_) surface.traits.of(Trait::slope)[i] = 0;
    }
    const OwnedPositions positions = positions_of(spots, ground_.space.dimensions, scratch_);
    Batch batch(positions, surface, scratch_);
    const std::span<const float> zone = batch.values_of(rule_.zone_);
    const Paint paint = rule_.materials_.allows_all() ? Paint{} : ground_.seating->painter().weigh(batch);
    const Range allowed = rule_.altitudes_;
    sift(candidates, [&](const Candidate&, std::size_t i) -> std::optional<Refusal> {
      if (const std::optional<Refusal> refusal = in_zone(zone[i])) return refusal;
      if (altitudes[i] < allowed.low || altitudes[i] > allowed.high) return Refusal::altitude;
      return rule_.materials_.allows(paint, i) ? std::nullopt : std::optional(Refusal::material);
    });
  }

  /// A square of finest samples around a site. Each point is in metres to the site's right and front, and its altitude.
  struct Samples {
    std::size_t side;
    std::vector<DVec3> points;
    std::vector<Probe> probes;
  };

  /// Takes every `pitch`-th sample.
  [[nodiscard]] Samples samples_under(const Site& site, double pitch) const {
    const ChartPoint& middle = site.spot.place;
    const double half = std::ceil(rule_.cells_in(rule_.radius() * site.spread) / pitch);
    const auto side = static_cast<std::size_t>(2 * half) + 2;
    std::vector<DVec3> points(side * side);
    for (std::size_t row = 0; row < side; ++row) {
      for (std::size_t column = 0; column < side; ++column) {
        points[row * side + column] =
            ground_.chart.foot({middle.face, std::floor(middle.u) + (static_cast<double>(column) - half) * pitch,
                                std::floor(middle.v) + (static_cast<double>(row) - half) * pitch});
      }
    }
    std::vector<Probe> probes = probe_ground(points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const DVec3 offset = (points[i] - site.spot.foot) / site.spread;
      points[i] = {dot(offset, site.right), dot(offset, site.front), probes[i].altitude};
    }
    return {side, std::move(points), std::move(probes)};
  }

  [[nodiscard]] bool is_outside_core(const DVec3& point) const {
    return std::fabs(point.x) > rule_.core_.x || std::fabs(point.y) > rule_.core_.y;
  }

  /// Whether a pool of the sea, or ground beyond `max_cut`, lies between the nine probes of a pad. Only a pad whose
  /// probes come anywhere near either is searched.
  [[nodiscard]] bool has_hidden_flaw(const Candidate& candidate) const {
    const double sea = rule_.sea_level_.value_or(-1e300);
    const double pad = candidate.site.pad.value_or(0);
    if (candidate.altitude > sea + 2 * rule_.radius() && pad - candidate.altitude < settings_.max_cut / 16)
      return false;
    return std::ranges::any_of(
        samples_under(candidate.site, std::ceil(rule_.cells_in(rule_.radius()) / 48)).points, [&](const DVec3& point) {
          return (point.z <= sea || std::fabs(point.z - pad) > settings_.max_cut) && !is_outside_core(point);
        });
  }

  /// Whether the natural ground under a site is dry and within `max_slope`. It tests every triangle of the finest mesh
  /// that may lie there, for both diagonals of each cell.
  [[nodiscard]] bool is_level_as_it_is(const Site& site) const {
    const Samples samples = samples_under(site, 1);
    const auto& [side, points, probes] = samples;
    const auto is_outside = [&](std::size_t i) { return is_outside_core(samples.points[i]); };
    const double least_cosine = cos_degrees(settings_.max_slope);
    for (std::size_t first = 0; first + side < points.size(); ++first) {
      const std::array corners{first, first + 1, first + side + 1, first + side};
      if (first % side + 1 == side || std::ranges::any_of(corners, is_outside)) continue;
      for (std::size_t i = 0; i < 4; ++i) {
        const DVec3 corner = points[corners[i]];
        const DVec3 normal = cross(points[corners[(i + 1) % 4]] - corner, points[corners[(i + 3) % 4]] - corner);
        if (!probes[corners[i]].is_dry || std::fabs(normal.z) < least_cosine * length(normal)) return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::string reasons(std::size_t taken) {
    KNOLL_ASSERT(taken <= eligible_.size());
    refusals_[static_cast<std::size_t>(Refusal::crowded)] += eligible_.size() - taken;
    std::array<std::size_t, refusal_texts.size()> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return refusals_[i]; });
    std::string text = fmt::format("of {} places tried", thrown_);
    for (const std::size_t i : order) {
      if (refusals_[i] > 0)
        text += fmt::format(", {} {}{}", refusals_[i], i == order[0] ? "were " : "", refusal_texts[i]);
    }
    return text;
  }

  const SiteRule& rule_;
  const SiteSettings& settings_;
  const NaturalGround& ground_;
  const SiteSearch& search_;
  Scratch& scratch_;
  Compass compass_;
  bool levels_ground_;
  Claims others_;
  Claims own_;
  std::size_t thrown_ = 0;
  bool has_met_zone_ = false;
  bool has_met_lane_ = false;
  std::array<std::size_t, refusal_texts.size()> refusals_{};
  std::vector<Candidate> eligible_;  ///< The candidates that passed every test except the distance to each other.
  std::vector<Site> sites_;
};

SitePlan SiteRule::find(const SiteSearch& search, Scratch& scratch) const {
  return search.count == 0U ? SitePlan{} : SiteFinder(*this, search, scratch).run();
}

}  // namespace knoll
