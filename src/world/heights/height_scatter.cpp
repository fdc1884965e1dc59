// Scatter on a height field, whose spots are blue noise on the chart.

#include <algorithm>
#include <array>
#include <functional>

#include "base/memo.hpp"
#include "place/scatter/ball_strip.hpp"
#include "place/scatter/blue_noise.hpp"
#include "place/scatter/scatter.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

class HeightScatter {
 public:
  HeightScatter(std::shared_ptr<const ScatterRule> rule, const HeightGround::Base& base, double search)
      : rule_(std::move(rule)),
        domain_(base.domain),
        pattern_(*domain_, rule_->settings().min_distance, rule_->settings().randomness, rule_->seed()),
        has_dry_lowlands_(domain_->curvature() > 0 && base.sea_level.value_or(-1) < 0),
        margin_(std::min(has_dry_lowlands_ ? 1.25 * std::max(search, rule_->settings().min_distance) : search,
                         3 * rule_->settings().min_distance)) {}

  std::vector<Placement> objects_in(const Ground& ground, const CellBox& box, Scratch& scratch) const {
    const std::optional<ChartRect> rect = on_map(*domain_, box);
    if (!rect) return {};
    const std::optional<Range> altitudes = ground.heights()->known_altitudes(*rect);
    if ((altitudes && !rule_->may_stand_at(*altitudes)) || !rule_->may_reach(*rect, 0, scratch)) return {};
    std::vector<Placement> objects = rule_->place(spots_in(*rect, scratch), ground, scratch);
    if (has_dry_lowlands_) drop_cramped(objects, *rect, ground, scratch);
    return objects;
  }

  /// Only the spots that are near one of the vicinity's objects are seated.
  std::vector<Placement> objects_near(const Ground& ground, const Vicinity& vicinity, Scratch& scratch) const {
    // On a planet's low ground the search below is up to twice as wide.
    if (!rule_->may_reach(vicinity.box, (has_dry_lowlands_ ? 2.1 : 1.1) * vicinity.distance, scratch)) return {};
    const Scale& scale = domain_->scale();
    double distance = vicinity.distance;
    std::vector<Ball> feet;
    feet.reserve(vicinity.objects.size());
    for (const Placement& object : vicinity.objects) {
      const DVec3 place = scale.to_recipe(object.position);
      // On a planet's low ground, two objects are nearer than their feet.
      const double radius = domain_->space().radius;
      const double spread = has_dry_lowlands_ ? radius / std::max(length(place) - vicinity.distance, radius / 2) : 1;
      feet.push_back({domain_->foot_under(place), vicinity.distance * std::max(spread, 1.0)});
      distance = std::max(distance, feet.back().radius);
    }

    // Making the spots round one point takes a few hundred candidates, however short the distance is.
    const ChartRect rect = on_map(*domain_, vicinity.box).value_or(vicinity.box);
    const double pitch = 0.7 * rule_->settings().min_distance / domain_->cell();
    const double candidates = rect.u.width() * rect.v.width() / (pitch * pitch);
    std::vector<Spot> spots;
    if (candidates > 8192 + 300 * static_cast<double>(feet.size())) {
      for (const Ball& foot : feet) {
        const ChartPoint place = domain_->place_of(foot.centre);
        std::ranges::copy(
            spots_around({place.face, {place.u, place.u}, {place.v, place.v}}, 1.01 * foot.radius, scratch),
            std::back_inserter(spots));
      }
    } else {
      spots = distance <= margin_ ? *cached_spots(rect, scratch) : spots_around(rect, distance, scratch);
    }
    std::erase_if(spots,
                  [near = BallStrip(std::move(feet))](const Spot& spot) { return !near.touches({spot.foot, 0}); });
    return rule_->place(std::move(spots), ground, scratch);
  }

 private:
  [[nodiscard]] std::vector<Spot> spots_around(const ChartRect& rect, double distance, Scratch& scratch) const {
    std::vector<Spot> spots;
    for (const ChartRect& part : domain_->around(rect, distance)) {
      if (const std::optional<ChartRect> kept = on_map(*domain_, {part}))
        std::ranges::copy(pattern_.spots_in(*kept, scratch), std::back_inserter(spots));
    }
    return spots;
  }

  /// The spots within `margin_` of a rectangle. Each later rule of a chunk asks for the same ones.
  [[nodiscard]] std::shared_ptr<const std::vector<Spot>> cached_spots(const ChartRect& rect, Scratch& scratch) const {
    return recent_.get({static_cast<double>(rect.face), rect.u.low, rect.u.high, rect.v.low, rect.v.high},
                       [&] { return spots_around(rect, margin_, scratch); });
  }

  [[nodiscard]] std::vector<Spot> spots_in(const ChartRect& rect, Scratch& scratch) const {
    if (margin_ == 0) return pattern_.spots_in(rect, scratch);
    std::vector<Spot> spots;
    std::ranges::copy_if(*cached_spots(rect, scratch), std::back_inserter(spots),
                         [&](const Spot& spot) { return rect.contains(spot.place); });
    return spots;
  }

  /// Spots are `min_distance` apart at altitude 0, but they converge on ground that is nearer to a planet's centre.
  /// This removes each object that is too near a spot of higher rank, and all objects below half the planet's radius.
  void drop_cramped(std::vector<Placement>& objects, const ChartRect& rect, const Ground& ground,
                    Scratch& scratch) const {
    const double min_distance = rule_->settings().min_distance;
    const double distance = domain_->scale().to_game(min_distance);
    const double radius = domain_->bounds().radius;
    std::erase_if(objects, [&](const Placement& object) { return length(object.position) < radius / 2; });
    double lowest = radius;
    for (const Placement& object : objects) lowest = std::min(lowest, length(object.position) - distance);
    if (lowest >= radius) return;

    struct Rival {
      double east;
      DVec3 position;
      std::uint64_t rank;
    };
    const DVec3 east = domain_->compass(objects.front().position).east;
    std::vector<Rival> rivals;
    const double reach = min_distance * radius / std::max(lowest, radius / 2);
    const std::vector<Spot> spots =
        reach <= margin_ ? *cached_spots(rect, scratch) : spots_around(rect, reach, scratch);
    const Surface surface = spots.empty() ? Surface() : ground.seat(spots, scratch);
    for (std::size_t i = 0; i < spots.size(); ++i) {
      const DVec3& position = surface.positions[i];
      if (length(position) >= radius / 2) rivals.push_back({dot(position, east), position, spots[i].random.bits});
    }
    std::ranges::sort(rivals, {}, &Rival::east);
    std::erase_if(objects, [&](const Placement& object) {
      const double own = dot(object.position, east);
      return std::any_of(std::ranges::lower_bound(rivals, own - 1.001 * distance, {}, &Rival::east),
                         std::ranges::lower_bound(rivals, own + 1.001 * distance, {}, &Rival::east),
                         [&](const Rival& rival) {
                           return rival.rank > object.id && length(rival.position - object.position) < distance;
                         });
    });
  }

  std::shared_ptr<const ScatterRule> rule_;
  std::shared_ptr<const HeightDomain> domain_;
  BlueNoise pattern_;
  bool has_dry_lowlands_;  ///< Whether objects can stand below altitude 0 on a planet.
  double margin_;
  Memo<std::array<double, 5>, std::vector<Spot>> recent_{4};
};

}  // namespace

Scatterer HeightGround::scatter(std::shared_ptr<const ScatterRule> rule, double search) const {
  const auto own = std::make_shared<const HeightScatter>(std::move(rule), *base_, search);
  return {std::bind_front(&HeightScatter::objects_in, own), std::bind_front(&HeightScatter::objects_near, own)};
}

}  // namespace knoll
