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

/// The ground as placement sees it, whatever it is made of.
class Seating {
 public:
  virtual ~Seating() = default;
  /// The finest mesh at each spot, with the normal of its triangle. It needs no chunk. The positions are in game
  /// metres, and placement only hands them on.
  [[nodiscard]] virtual Surface seat(std::span<const Spot> spots, Scratch& scratch) const = 0;
  /// The directions at a spot whose seat has the given up.
  [[nodiscard]] virtual Compass compass_at(const Spot& spot, const Vec3& up) const = 0;
  [[nodiscard]] virtual const Painter& painter() const = 0;
};

/// An object before the world has given it its rule's number and its final size.
struct Placement {
  std::uint64_t id = 0;
  DVec3 position{0};
  std::array<float, 4> rotation{0, 0, 0, 1};
  double size = 1;  ///< Against that of its model.
};

/// What is known of all the objects of one rule.
struct RuleInfo {
  std::string name;
  Model model;                          ///< Without parts for a bare marker.
  double reach = 0;                     ///< How far the largest object reaches from its position.
  double min_distance = 0;              ///< Between two objects.
  int levels = 1;                       ///< Chunks of this many of the finest levels hold its objects.
  std::optional<DVec2> footprint = {};  ///< The size of a site or a building, along its own X and Z.
};

/// The name that a recipe gives a rule, or else one from its path, such as "scatter 2".
std::string rule_name(const std::string& given, const Path& path);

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
