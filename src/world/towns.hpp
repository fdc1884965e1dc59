#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "place/rule.hpp"
#include "place/town/frame.hpp"
#include "place/town_settings.hpp"

namespace knoll {

struct Town;

/// What towns need of the world that they stand in. Lengths are the recipe's metres.
struct TownLand {
  /// Only called while the towns are planned.
  TownSounder sound;
  /// The frames that a town chooses from, such as those of `frames_near`. With none it is left out.
  std::function<std::vector<TownFrame>(const TownSettings&, Random, const Path&, Diagnostics&)> candidates;
  double cell = 1;      ///< Across a finest cell.
  double diagonal = 2;  ///< No triangle of the finest mesh is longer, seen from above.
  double world_scale = 1;
  std::uint32_t first_rule = 0;  ///< The position of the towns' first rule among the world's.
  bool has_heights = false;      ///< Towns then cannot lie one over another.
};

/// `frame`, and others within `distance` of it.
std::vector<TownFrame> frames_near(const TownFrame& frame, double distance, Random seed);

/// What towns do to the ground at one place.
struct TownGrade {
  double rise = 0;    ///< From the place up to the level that is wanted, along the town's up.
  double weight = 0;  ///< 1 on pads and roads, falling to 0 over the banks. The ground moves by this share.
  float pads = 0;     ///< 1 on them, falling to 0 within a few metres. Scatter keeps to where both are 0.
  float roads = 0;
};

/// A world's towns, all planned at once. Lengths are the recipe's metres, unless they are said to be finished.
class Towns {
 public:
  Towns() = default;
  /// Reports faults, and as warnings what did not fit.
  Towns(const std::vector<TownSettings>& settings, const TownLand& land, FieldCompiler& fields);

  [[nodiscard]] bool is_empty() const { return towns_.empty(); }
  [[nodiscard]] const std::vector<std::shared_ptr<const Town>>& all() const { return towns_; }
  /// One for each model of each district, and for each town's lamps.
  [[nodiscard]] const std::vector<ObjectRule>& rules() const { return rules_; }

  /// Whether `grade` may have any effect in a ball.
  [[nodiscard]] bool touches(const Ball& ball) const;
  /// For a place in space: the effect fades out above and below the deepest cut and the highest bank, so that the far
  /// side of a body is left alone. A density that is positive inside becomes `mix(density, rise, weight)`.
  [[nodiscard]] TownGrade grade(const DVec3& place) const;
  /// For a height field. `feet` are at altitude 0. Raises the marks, unless they are empty.
  void level(std::span<const DVec3> feet, std::span<float> altitudes, std::span<float> pads,
             std::span<float> roads) const;
  /// No ground that towns change is nearer to a place than this. With `is_plumb` its height does not count.
  [[nodiscard]] double clearance(const DVec3& place, bool is_plumb = false) const;
  /// Of all their objects and roads, which a world's sample of chunks may miss.
  [[nodiscard]] std::uint64_t hash() const;

  /// Picks out places. Choices that share no place share no object and no piece of road.
  using Choice = std::function<bool(const DVec3& place)>;
  /// Those of one of the world's rules, which is one of these, in finished metres.
  [[nodiscard]] std::vector<Object> objects(std::size_t rule, const Choice& is_chosen) const;
  /// In finished metres from `origin`, which is too. `cell` is the distance between the samples of the ground that they
  /// will lie on: they lie higher on coarse ground, and are left out when they are much narrower than that.
  [[nodiscard]] ModelPart roads(const Choice& is_chosen, const DVec3& origin, double cell) const;

 private:
  std::vector<std::shared_ptr<const Town>> towns_;
  std::vector<ObjectRule> rules_;
  std::vector<std::vector<Object>> objects_;  ///< By rule, in the recipe's metres.
  double cell_ = 1;
  double world_scale_ = 1;
  std::uint32_t first_rule_ = 0;
};

}  // namespace knoll
