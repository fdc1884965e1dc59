// Scatter on a height field, whose spots are blue noise on the chart.

#include <algorithm>

#include "place/scatter/blue_noise.hpp"
#include "place/scatter/scatter.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

class HeightScatter {
 public:
  HeightScatter(std::shared_ptr<const ScatterRule> rule, const HeightGround::Base& base)
      : rule_(std::move(rule)),
        domain_(base.domain),
        pattern_(*domain_, rule_->settings().min_distance, rule_->settings().randomness, rule_->seed()),
        has_dry_lowlands_(domain_->curvature() > 0 && base.sea_level.value_or(-1) < 0) {}

  std::vector<Placement> operator()(const Ground& ground, const CellBox& box, Scratch& scratch) const {
    const std::optional<ChartRect> rect = on_map(*domain_, box);
    if (!rect) return {};
    std::vector<Placement> objects = rule_->place(pattern_.spots_in(*rect), ground, scratch);
    if (has_dry_lowlands_) drop_cramped(objects, *rect, ground, scratch);
    return objects;
  }

 private:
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
    for (const ChartRect& part : domain_->around(rect, min_distance * radius / std::max(lowest, radius / 2))) {
      const std::vector<Spot> spots = pattern_.spots_in(part);
      const Surface surface = spots.empty() ? Surface() : ground.seat(spots, scratch);
      for (std::size_t i = 0; i < spots.size(); ++i) {
        const DVec3& position = surface.positions[i];
        if (length(position) >= radius / 2) rivals.push_back({dot(position, east), position, spots[i].random.bits});
      }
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
};

}  // namespace

Producer HeightGround::scatter(std::shared_ptr<const ScatterRule> rule) const {
  return HeightScatter(std::move(rule), *base_);
}

}  // namespace knoll
