#pragma once

#include <span>
#include <vector>

#include "base/jobs.hpp"
#include "field/field.hpp"
#include "place/sites/planning.hpp"
#include "scene/waters.hpp"
#include "world/domain/domain.hpp"
#include "world/water/currents.hpp"

namespace knoll {

/// Ground that water has shaped, with its rivers and lakes: a `Region`, which is solved whole, or a `Watershed`, which
/// is solved tile by tile. Lengths are the recipe's metres, and a `stride` is as in a `Batch`.
class InlandWater {
 public:
  virtual ~InlandWater() = default;

  /// The final height field. It also writes the trait `water_depth`.
  [[nodiscard]] virtual const Field& height() const = 0;
  /// Whether there may be a river or a lake.
  [[nodiscard]] virtual bool has_water() const = 0;
  [[nodiscard]] virtual bool is_draft() const = 0;
  /// At least the rivers and lakes in some boxes. It fails only if it is cancelled.
  [[nodiscard]] virtual Result<Waters> waters_under(std::span<const CellBox> boxes, double stride,
                                                    const Jobs& jobs) const = 0;
  /// At least the pieces of river that move the water over a ball of feet.
  [[nodiscard]] virtual std::vector<Reach> reaches_near(const Ball& feet, double stride) const = 0;

  /// Adds what is known of the water to a probe of the ground at `foot`.
  [[nodiscard]] virtual Probe probe_ground(const DVec3& foot, Probe probe) const;
  /// See `Shores::dryness`.
  [[nodiscard]] double dryness_at(const DVec3& foot) const;
  /// A lower bound on the metres to the nearest river or lake.
  [[nodiscard]] virtual float distance_to_water(const DVec3& foot) const = 0;
  /// The same for many feet, which is quicker if each lies near the last.
  [[nodiscard]] virtual std::vector<float> distances_to_water(std::span<const DVec3> feet) const;
  /// Metres between the finest samples.
  [[nodiscard]] virtual double cell() const = 0;
};

/// The `place` that a point of a river or a lake has at a foot.
DVec2 map_place_of(const DVec3& foot, bool is_planet);

/// Converts from the recipe's metres.
Waters in_game_metres(Waters waters, const Domain& domain);

/// The current over each of some points that lie near each other. The points and the result are in game metres.
std::vector<DVec3> currents_at(const InlandWater& water, const Domain& domain, std::span<const DVec3> points,
                               double stride);

}  // namespace knoll
