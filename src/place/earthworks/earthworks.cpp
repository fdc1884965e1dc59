#include "place/earthworks/earthworks.hpp"

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

using FixedEntry = BallIndex<std::shared_ptr<const Earthwork>>::Entry;

/// Consecutive samples lie near each other, so the index is searched once for each run of this many.
constexpr std::size_t run_length = 64;

/// Dry ground that is lowered stays this far above the water beside it.
constexpr float bank_freeboard = 0.01F;

/// The depth of water over ground that has risen. The water's level stays, and dry ground is never flooded.
float depth_after(float depth, float rise) {
  if (depth == 0) return 0;
  return depth > 0 ? depth - rise : std::min(depth - rise, std::max(depth, -bank_freeboard));
}

/// Every change to the ground goes through here, so that the water's depth stays in step with it.
void move_sample(const LevellingBatch& batch, std::size_t i, float value) {
  const float before = std::exchange(batch.values[i], value);
  if (!batch.water_depths.empty()) batch.water_depths[i] = depth_after(batch.water_depths[i], value - before);
}

void apply_craters(const Craters& craters, const LevellingBatch& batch) {
  KNOLL_ASSERT(batch.chart != nullptr);
  // The surface of a pad or a lane is gone where the ground has moved by half a cell.
  const auto per_metre = static_cast<float>(2 / batch.chart->layout().cell);
  craters.for_each_offset(*batch.chart, batch.points, [&](std::size_t i, float offset) {
    move_sample(batch, i, batch.values[i] + offset);
    for (const std::span<float>& mask : {batch.pads, batch.lanes}) {
      if (!mask.empty()) mask[i] *= 1 - saturate(std::fabs(offset) * per_metre);
    }
  });
}

}  // namespace

/// Applies the earthworks to one batch of samples.
class Earthworks::Leveller {
 public:
  Leveller(const Earthworks& earthworks, const LevellingBatch& batch, Scratch& scratch)
      : earthworks_(earthworks), batch_(batch), scratch_(scratch), count_(batch.points.size()) {
    if (batch.chart == nullptr) return;
    places_ = scratch.take<ChartPoint>(count_);
    batch.chart->places_of(batch.points, places_);
  }

  void apply_strongest() {
    for (std::size_t first = 0; first < count_; first += run_length) {
      const std::size_t end = std::min(first + run_length, count_);
      if (!find_fixed(Earthwork::Blend::strongest, first, end)) continue;
      for (std::size_t i = first; i < end; ++i) {
        Pull best;
        for (const FixedEntry* entry : near_) {
          if (const Pull pull = pull_on(*entry->item, i); pull.weight > best.weight) best = pull;
        }
        apply(best, i);
      }
    }
  }

  void apply_planned_strongest() {
    for (const auto& planned : earthworks_.planned_) {
      if (!planned->has_strongest()) continue;
      for_each_of(*planned, Earthwork::Blend::strongest, [&](const Earthwork& own, std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) apply(pull_on(own, i), i);
      });
    }
  }

  /// Sums the planned earthworks first and then the fixed ones, each in the order in which they were added. A fixed
  /// order keeps the floating-point sums reproducible.
  void apply_shared(bool has_fixed) {
    for (const auto& planned : earthworks_.planned_) {
      for_each_of(*planned, Earthwork::Blend::shared,
                  [&](const Earthwork& own, std::size_t first, std::size_t end) { add_pulls(own, first, end); });
    }
    for (std::size_t first = 0; has_fixed && first < count_; first += run_length) {
      const std::size_t end = std::min(first + run_length, count_);
      find_fixed(Earthwork::Blend::shared, first, end);
      for (const FixedEntry* entry : near_) add_pulls(*entry->item, first, end);
    }
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (sums_[i].strength == 0) continue;
      const double share = share_beside_water(i);
      move(i, batch_.values[i] + share * sums_[i].moment / (1 + share * sums_[i].strength));
    }
  }

 private:
  struct Sum {
    double strength;
    double moment;  ///< The sum of each strength times the change that its earthwork asks for.
  };

  /// Calls `visit(earthwork, first, end)` for each of one blend, and each run of samples that it may reach.
  template <class Visit>
  void for_each_of(const PlannedEarthworks& planned, Earthwork::Blend blend, const Visit& visit) {
    if (!planned.shows_at(batch_.stride)) return;
    planned.grid().for_each_run(places_,
                                [&](const PlanCell& cell, const ChartRect& near, std::size_t first, std::size_t end) {
                                  planned.for_each(cell, near, scratch_, [&](const Earthwork& own) {
                                    if (own.blend() == blend && own.may_pull(batch_.stride)) visit(own, first, end);
                                  });
                                });
  }

  void apply(const Pull& pull, std::size_t i) const {
    if (pull.weight > 0) move(i, pull.weight == 1 ? pull.rise : mix(double{batch_.values[i]}, pull.rise, pull.weight));
  }

  /// The share of its earthworks' strength that acts on a sample. It falls to 0 toward water, so banks steepen and end
  /// on the shore. Level ground has all but infinite strength, so it stays level with any share above 0.
  [[nodiscard]] double share_beside_water(std::size_t i) const {
    const Shores& shores = *earthworks_.shores_;
    const double dryness = shores.dryness ? shores.dryness(batch_.points[i]) : 1;
    if (!shores.sea_level) return dryness;
    // A coast has no map of distances, so a bank fades where it would more than treble the ground's height over the
    // sea.
    const double allowed = 2 * std::max(batch_.values[i] - *shores.sea_level, 0.0);
    const double rise = sums_[i].moment / (1 + sums_[i].strength);
    return rise > allowed ? dryness * (allowed / rise) * (allowed / rise) : dryness;
  }

  [[nodiscard]] bool is_wet(std::size_t i) const {
    return batch_.values[i] < earthworks_.shores_->sea_level.value_or(-1e300) ||
           (!batch_.water_depths.empty() && batch_.water_depths[i] > 0);
  }

  /// Fills `near_` with the fixed earthworks of one blend that may reach a run of samples. Returns whether there are
  /// any.
  bool find_fixed(Earthwork::Blend blend, std::size_t first, std::size_t end) {
    const Ball ball = ball_around(batch_.points.subspan(first, end - first));
    earthworks_.fixed_.find(ball, near_);
    std::erase_if(
        near_, [&](const FixedEntry* entry) { return entry->item->blend() != blend || !entry->item->may_reach(ball); });
    return !near_.empty();
  }

  /// Returns an earthwork's pull on sample `i`, and raises that sample's masks.
  Pull pull_on(const Earthwork& earthwork, std::size_t i) const {
    const Pull pull = earthwork.pull_at(
        {batch_.points[i], places_.empty() ? ChartPoint{} : places_[i], batch_.values[i], batch_.stride});
    KNOLL_ASSERT(pull.weight >= 0 && pull.weight <= 1);
    if (!batch_.pads.empty()) batch_.pads[i] = std::max(batch_.pads[i], pull.pads);
    if (!batch_.lanes.empty()) batch_.lanes[i] = std::max(batch_.lanes[i], pull.lanes);
    return pull;
  }

  void add_pulls(const Earthwork& earthwork, std::size_t first, std::size_t end) {
    KNOLL_ASSERT(earthwork.blend() == Earthwork::Blend::shared);
    if (earthworks_.is_retired(earthwork)) return;
    if (sums_.empty()) {
      sums_ = scratch_.take<Sum>(count_);
      std::ranges::fill(sums_, Sum{0, 0});
    }
    for (std::size_t i = first; i < end; ++i) {
      const Pull pull = pull_on(earthwork, i);
      if (pull.weight == 0) continue;
      const double strength = pull.weight / (1 - pull.weight + 1e-15);
      sums_[i].strength += strength;
      sums_[i].moment += strength * (pull.rise - batch_.values[i]);
    }
  }

  /// What a recipe builds fills no water.
  void move(std::size_t i, double value) const {
    if (value <= batch_.values[i] || !is_wet(i)) move_sample(batch_, i, static_cast<float>(value));
  }

  const Earthworks& earthworks_;
  const LevellingBatch& batch_;
  Scratch& scratch_;
  std::size_t count_;
  Buffer<ChartPoint> places_;
  Buffer<Sum> sums_;
  std::vector<const FixedEntry*> near_;
};

void Earthworks::add(std::shared_ptr<const Earthwork> earthwork, const Ball& footprint) {
  fixed_.add(std::move(earthwork), footprint, [this](const auto& earlier) { return is_retired(*earlier); });
}

bool Earthworks::is_retired(const Earthwork& earthwork) const {
  return !retired_.is_empty() && earthwork.owner() && is_retired(*earthwork.owner());
}

void Earthworks::add(std::shared_ptr<const PlannedEarthworks> planned) { planned_.push_back(std::move(planned)); }

bool Earthworks::may_reach(const Ball& samples) const {
  return !planned_.empty() || has_fixed_in(samples) || craters_.may_reach(samples);
}

bool Earthworks::differ_between(double stride, double coarser) const {
  return std::ranges::any_of(planned_, [&](const auto& own) {
    return own->leaves_steps() && own->shows_at(stride) != own->shows_at(coarser);
  });
}

bool Earthworks::prepare(const ChartRect& rect, double stride, bool may_work) const {
  return std::ranges::all_of(planned_,
                             [&](const auto& own) { return !own->shows_at(stride) || own->prepare(rect, may_work); });
}

double Earthworks::lowest_cut(const DVec3& foot, float altitude, float water_depth, double cell) const {
  constexpr double unlimited = -1e300;
  // The sea needs no bank, since it covers all ground below its level.
  if (water_depth > 0 || !shores_->dryness) return unlimited;
  const double dryness = shores_->dryness(foot);
  if (dryness >= 1) return unlimited;
  // The bank's crest is the two cells beside the water, where the dryness is under a fifth. Behind that it falls away.
  const double fall = 3 * cell * std::max(dryness - 0.2, 0.0) / (1 - dryness);
  return altitude + std::min(water_depth + bank_freeboard, 0.0F) - fall;
}

bool Earthworks::has_fixed_in(const Ball& samples) const {
  std::vector<const FixedEntry*> near;
  fixed_.find(samples, near);
  return std::ranges::any_of(near, [&](const FixedEntry* entry) { return entry->item->may_reach(samples); });
}

void Earthworks::level(const LevellingBatch& batch, Scratch& scratch) const {
  KNOLL_ASSERT(batch.values.size() == batch.points.size());
  KNOLL_ASSERT(batch.pads.empty() || batch.pads.size() == batch.points.size());
  KNOLL_ASSERT(batch.lanes.empty() || batch.lanes.size() == batch.points.size());
  KNOLL_ASSERT(batch.water_depths.empty() || batch.water_depths.size() == batch.points.size());
  KNOLL_ASSERT(batch.chart != nullptr || planned_.empty());
  if (batch.points.empty()) return;
  const Ball ball = fixed_.size() > 0 ? ball_around(batch.points) : Ball();
  std::vector<const FixedEntry*> near;
  fixed_.find(ball, near);
  const auto has_fixed = [&](Earthwork::Blend blend) {
    return std::ranges::any_of(
        near, [&](const FixedEntry* entry) { return entry->item->blend() == blend && entry->item->may_reach(ball); });
  };
  const bool has_strongest = has_fixed(Earthwork::Blend::strongest);
  const bool has_shared = has_fixed(Earthwork::Blend::shared);
  const auto shows = [&](const auto& planned) { return planned->shows_at(batch.stride); };
  if (has_strongest || has_shared || std::ranges::any_of(planned_, shows)) {
    Leveller leveller(*this, batch, scratch);
    if (has_strongest) leveller.apply_strongest();
    leveller.apply_planned_strongest();
    leveller.apply_shared(has_shared);
  }
  if (!craters_.is_empty()) apply_craters(craters_, batch);
}

}  // namespace knoll
