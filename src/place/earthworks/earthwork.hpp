#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "base/scratch.hpp"
#include "place/earthworks/plan_grid.hpp"

namespace knoll {

/// The diagonal of a finest cell, in cells. Ground is levelled this far beyond a footprint, so that every triangle
/// under the footprint is level.
constexpr double cell_diagonal = 1.4143;  // NOLINT(modernize-use-std-numbers): rounded up, for a margin.

/// A sample of ground that an earthwork may move.
struct GroundSample {
  DVec3 point;       ///< On a height field, its foot at altitude 0. In a volume, the sample itself.
  ChartPoint place;  ///< Not used in a volume.
  float value;       ///< Its altitude, or in a volume its density.
  double stride;     ///< Finest cells between the samples of the mesh that it belongs to.
};

/// The target that an earthwork sets for one sample, and how strongly it applies.
struct Pull {
  /// The distance from the sample's point up to the target surface. On a height field this is the target altitude, and
  /// in a volume the target density.
  double rise = 0;
  double weight = 0;  ///< 1 where the ground is on the target surface, falling to 0 over the banks.
  float pads = 0;     ///< The built-in masks `pads` and `lanes`, which scatter keeps off.
  float lanes = 0;
};

/// The target nearest to `rise` that moves a sample by at most `max_cut` at a weight. A bank may run into a cliff.
inline double rise_within(double max_cut, double rise, double weight, const GroundSample& sample) {
  const double change = rise - sample.value;
  return weight * std::fabs(change) > max_cut ? sample.value + std::copysign(max_cut / weight, change) : rise;
}

/// Ground that is moved toward a target surface: a site's pad, a lane, or a town's lots and roads.
class Earthwork {
 public:
  /// What happens where earthworks overlap.
  enum class Blend : std::uint8_t {
    /// Only the one with the greatest weight counts. These move the ground first.
    strongest,
    /// The targets are averaged. An earthwork's influence tends to infinity as its weight nears 1, so one earthwork's
    /// bank never disturbs another's level ground.
    shared,
  };

  virtual ~Earthwork() = default;
  [[nodiscard]] virtual Blend blend() const = 0;
  [[nodiscard]] virtual Pull pull_at(const GroundSample& sample) const = 0;
  /// A tighter culling test than the footprint. It may return false only if no sample in the ball is pulled.
  [[nodiscard]] virtual bool may_reach(const Ball& /*samples*/) const { return true; }
  /// A planned one may be made for a few samples alone. This may return false only if it pulls none of them.
  [[nodiscard]] virtual bool may_pull(double /*stride*/) const { return true; }
  /// The id of the object that it was made for, if it has one; see `Earthworks::retire`.
  [[nodiscard]] virtual std::optional<std::uint64_t> owner() const { return {}; }
};

/// An unbounded set of earthworks, planned lazily for one grid cell at a time. A sample is pulled by those of its cell.
class PlannedEarthworks {
 public:
  using Visit = std::function<void(const Earthwork&)>;

  virtual ~PlannedEarthworks() = default;
  [[nodiscard]] virtual const PlanGrid& grid() const = 0;
  /// Whether they apply to a mesh whose samples are `stride` finest cells apart; see `hidden_level`.
  [[nodiscard]] virtual bool shows_at(double stride) const = 0;
  /// Visits a cell's earthworks that may reach into `near`, always in the same order.
  virtual void for_each(const PlanCell& cell, const ChartRect& near, Scratch& scratch, const Visit& visit) const = 0;
  /// Whether any has the blend `strongest`. Those overlap no other earthwork of that blend.
  [[nodiscard]] virtual bool has_strongest() const { return false; }
  /// Whether they may change the border of a chunk that leaves them out, so that its finer neighbours must meet it.
  [[nodiscard]] virtual bool leaves_steps() const { return false; }
  /// See `Ground::prepare`.
  [[nodiscard]] virtual bool prepare(const ChartRect& /*rect*/, bool /*may_work*/) const { return true; }
};

}  // namespace knoll
