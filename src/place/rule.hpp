#pragma once

// What every rule that places objects shares. All lengths under place/ are the recipe's metres.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "paint/painter.hpp"
#include "place/chart.hpp"

namespace knoll {

/// What every rule knows about the world that it places objects in.
struct Land {
  double cell;  ///< Metres across a finest cell.
  Range heights;
  std::optional<double> sea_level;
  Names materials;
};

/// The interface through which rules stand objects on the ground, whether that is a height field or a volume.
class Seating {
 public:
  virtual ~Seating() = default;
  /// Samples the surface of the finest mesh at each spot, with the normal of its triangle, without building a chunk.
  /// The positions are in game metres, and placement passes them through unchanged.
  [[nodiscard]] virtual Surface seat(std::span<const Spot> spots, Scratch& scratch) const = 0;
  /// The local directions at a spot. `up` is the up vector that `seat` returned for it.
  [[nodiscard]] virtual Compass compass_at(const Spot& spot, const Vec3& up) const = 0;
  [[nodiscard]] virtual const Painter& painter() const = 0;
};

/// A placed object, before the world adds its rule's index and converts its size to game metres.
struct Placement {
  std::uint64_t id = 0;
  DVec3 position{0};
  std::array<float, 4> rotation{0, 0, 0, 1};
  double size = 1;  ///< A scale factor for its model.
};

/// The ground that a rule's objects take up, which those of later scatter rules keep off.
struct Bulk {
  double radius = 0;   ///< Of an object of size 1. It is 0 if the rule takes no part in this.
  double largest = 0;  ///< The radius of the largest object.
};

/// What is known of all the objects of one rule.
struct RuleInfo {
  std::string name;
  Model model;                          ///< Without parts for a bare marker.
  double reach = 0;                     ///< How far the largest object reaches from its position.
  double min_distance = 0;              ///< The least distance between two of its objects.
  int levels = 1;                       ///< Chunks of this many of the finest levels hold its objects.
  std::optional<DVec2> footprint = {};  ///< The size of a site or a building, along its own X and Z.
  Bulk bulk = {};
};

/// The name that a recipe gives a rule, or else one from its path, such as "scatter 2".
std::string rule_name(const std::string& given, const Path& path);

/// Restricts a rule to ground of certain materials. An empty list allows all.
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

/// The quaternion that takes Y to the unit vector `up`, and X as near to `right` as that allows.
std::array<float, 4> rotation_of(const DVec3& right, const DVec3& up, const Compass& compass);

}  // namespace knoll
