#pragma once

#include <optional>
#include <string>
#include <vector>

#include "place/rule.hpp"

namespace knoll {

struct ScatterSettings {
  std::string name = {};
  std::optional<Seed> salt = {};
  std::string model = "rock";
  std::optional<Color> tint = {};
  double min_distance = 8;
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

/// One rule, compiled.
class ScatterRule {
 public:
  ScatterRule(const ScatterSettings& settings, std::uint32_t index, const Land& land, FieldCompiler& fields);

  /// Makes or loads its model.
  [[nodiscard]] ObjectRule about(FieldCompiler& fields) const;

  /// The objects in a rectangle, which depend on nothing but the recipe.
  [[nodiscard]] std::vector<Object> place(const ChartRect& rect, const GroundQueries& ground, Scratch& scratch) const;

  /// The same for spots that are not laid out on the chart. They keep `min_distance`, and come from `seed`.
  [[nodiscard]] std::vector<Object> place(std::vector<Spot> spots, const GroundQueries& ground, Scratch& scratch) const;
  [[nodiscard]] const ScatterSettings& settings() const { return settings_; }
  [[nodiscard]] Random seed() const { return seed_; }

 private:
  /// Drops the spots that need no look at the ground to be ruled out. Returns how near each other is to that.
  std::vector<float> thin(std::vector<Spot>& spots, Scratch& scratch) const;
  /// Spots keep their distance at altitude 0, and a planet's ground below that is nearer the centre and more cramped.
  /// There an object gives way to any higher-ranked spot that is too near. Below half the radius there are none.
  void drop_cramped(std::vector<Object>& objects, const ChartRect& rect, const GroundQueries& ground,
                    Scratch& scratch) const;
  [[nodiscard]] Object pose(const Spot& spot, const Surface& surface, std::size_t sample) const;

  ScatterSettings settings_;
  std::uint32_t index_;
  const Chart* chart_;
  std::size_t dimensions_;
  double radius_;
  double world_scale_;
  std::optional<double> sea_level_;
  Random seed_;
  BlueNoise pattern_;
  Condition condition_;
  std::array<Source, 2> factors_;  ///< Density and zone.
  Noise clumps_;
  MaterialFilter materials_;
};

}  // namespace knoll
