#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "place/rule.hpp"
#include "scene/model_fit.hpp"
#include "scene/plant_shape.hpp"

namespace knoll {

struct ScatterSettings {
  std::string name = {};
  std::optional<Seed> salt = {};
  std::string model = "rock";
  std::optional<Color> tint = {};
  ModelFit fit = {};
  PlantShape plant = {};
  double min_distance = 8;
  bool keep_clear = true;
  std::optional<double> radius = {};
  Input density = {1};
  double randomness = 1;
  double clumping = 0;
  double clump_scale = 80;
  Range scale = {0.8, 1.2};
  Range turn = {0, 360};
  Range tilt = {0, 0};
  double align = 0;
  Input zone = {1};
  Names materials = {};
  ConditionSettings where = {.altitude_blend = 0, .slope_blend = 0, .climate_blend = 0};
  bool mute = false;
};

Params describe(ScatterSettings& rule);

/// The part of a world that a rule keeps to, which is a biome. By default it is all of the world.
struct Territory {
  Source weight = {.constant = 1};  ///< Multiplies the rule's density. It needs no traits.
  /// False if the weight is 0 everywhere within `distance` of a rectangle.
  std::function<bool(const ChartRect& rect, double distance, Scratch& scratch)> may_reach = {};
};

/// A compiled scatter rule. Each kind of ground generates the spots, and the rule decides which get an object.
class ScatterRule {
 public:
  /// `path` is the rule's place in the recipe.
  ScatterRule(const ScatterSettings& settings, Path path, const Land& land, FieldCompiler& fields,
              Territory territory = {});

  /// Describes the rule, which includes making or loading its model.
  [[nodiscard]] RuleInfo info(FieldCompiler& fields) const;
  /// Returns an object for each spot that passes the rule's conditions. The caller generates the spots from `seed()`,
  /// at least `min_distance` apart. A spot's result does not depend on the other spots.
  [[nodiscard]] std::vector<Placement> place(std::vector<Spot> spots, const Seating& ground, Scratch& scratch) const;
  /// The probability that a spot at each point of some painted ground would get an object, for maps on which the
  /// objects are too small to draw. It takes no account of other rules.
  [[nodiscard]] std::vector<float> chances(Batch& batch, const Surface& surface, const Paint& paint) const;

  [[nodiscard]] const ScatterSettings& settings() const { return settings_; }
  [[nodiscard]] const Path& path() const { return path_; }
  /// If this is false, no spot within `distance` of the rectangle gets an object, so none need be made.
  [[nodiscard]] bool may_reach(const ChartRect& rect, double distance, Scratch& scratch) const {
    return !territory_.may_reach || territory_.may_reach(rect, distance, scratch);
  }
  /// If this is false, no spot at an altitude in the range gets an object.
  [[nodiscard]] bool may_stand_at(const Range& altitudes) const {
    return (!sea_level_ || altitudes.high > *sea_level_) && condition_.may_hold_at(altitudes);
  }
  [[nodiscard]] Random seed() const { return seed_; }

 private:
  /// Drops the spots that can be rejected without sampling the ground. Returns, for each remaining spot, the product of
  /// the probabilities applied so far.
  std::vector<float> thin(std::vector<Spot>& spots, Scratch& scratch) const;
  /// The probabilities at some positions, from all that does not depend on the ground.
  [[nodiscard]] std::vector<float> early_chances(Batch& batch) const;
  /// The probabilities from the rest. The batch has the surface's traits.
  [[nodiscard]] Buffer<> fitness_on(Batch& batch, const Surface& surface) const;
  [[nodiscard]] Placement pose(const Spot& spot, const Compass& compass, const Surface& surface,
                               std::size_t sample) const;

  ScatterSettings settings_;
  Path path_;
  double cell_;
  std::size_t dimensions_;
  std::optional<double> sea_level_;
  Random seed_;
  Condition condition_;
  std::array<Source, 2> factors_;  ///< Density and zone.
  Noise clumps_;
  MaterialFilter materials_;
  Territory territory_;
};

}  // namespace knoll
