#pragma once

// What every rule that places objects shares.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "paint/painter.hpp"
#include "place/blue_noise.hpp"

namespace knoll {

/// The world that objects are placed in. It outlives the rules, and its heights are the recipe's metres.
struct Land {
  const Chart& chart;
  Range heights;
  std::optional<double> sea_level;
  double world_scale;
  Names materials;
};

/// What the world says about the ground at some spots.
struct GroundQueries {
  /// The finest mesh at each spot, with the normal of its triangle.
  std::function<Surface(std::span<const Spot>, Scratch&)> seat;
  const Painter& painter;
};

/// What is known of the objects of one rule, be they scattered or sites.
struct ObjectRule {
  std::string name;
  Model model;                          ///< Without parts for a bare marker.
  double reach = 0;                     ///< How far the largest reaches from its position, in finished metres.
  double min_distance = 0;              ///< In the recipe's metres.
  int levels = 1;                       ///< Chunks of this many of the finest levels hold its objects.
  std::optional<DVec2> footprint = {};  ///< A site's size along its own X and Z, in finished metres.
};

/// A built-in model, or one from the loader. A fault is reported at `path`.
Model model_for(const std::string& name, std::optional<Color> tint, Random seed, FieldCompiler& fields,
                const Path& path);

/// The materials that a rule allows.
class MaterialFilter {
 public:
  MaterialFilter(const Names& allowed, const Land& land, const Path& path, Diagnostics& faults);

  [[nodiscard]] bool allows_all() const { return allowed_.empty(); }
  /// Whether an allowed material is the strongest. The paint may be empty if all are allowed.
  [[nodiscard]] bool allows(const Paint& paint, std::size_t sample) const;

 private:
  std::vector<std::size_t> allowed_;
};

OwnedPositions positions_of(std::span<const Spot> spots, std::size_t dimensions, Scratch& scratch);

/// The rotation that takes Y to `up`, a unit vector, and X as near to `right` as it then can.
std::array<float, 4> rotation_of(const DVec3& right, const DVec3& up, const Compass& compass);

}  // namespace knoll
