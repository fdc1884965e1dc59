#pragma once

#include <optional>

#include "field/solid.hpp"
#include "voxel/brush.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll {

/// What a brush does to the column of ground at each vertex of a height field. Lengths are the recipe's metres.
///
/// A dig takes from a column the length that lies inside its solid, and a fill adds the length of its solid that is
/// above the ground. So they move the same volume as in voxels, and what would overhang or float has settled.
class BrushColumns {
 public:
  struct Effect {
    double rise = 0;
    double cover = 0;  ///< The share of the vertex that gets the brush's material.
  };

  /// The brush must pass `check_brush`, and the domain must outlive this.
  BrushColumns(const Brush& brush, const HeightDomain& domain);

  /// A ball around the feet of the columns that pass through the solid.
  [[nodiscard]] const Ball& outline() const { return outline_; }
  /// A ball around the feet of all columns that may change, which includes the soft edge.
  [[nodiscard]] Ball footprint() const;
  [[nodiscard]] Effect effect_at(const DVec3& foot, double altitude) const;

 private:
  /// The part of a vertical line that is inside the solid, measured up from `point`, which is relative to its centre.
  [[nodiscard]] std::optional<Range> inside(const DVec3& point, const DVec3& up) const;
  [[nodiscard]] double rise_to_level(const DVec3& point, const DVec3& up, double altitude) const;
  [[nodiscard]] double altitude_of(const DVec3& point) const;

  Brush brush_;
  const HeightDomain& domain_;
  Solid solid_;
  double radius_;  ///< Of a planet, or 0.
  double cell_;
  DVec3 up_;
  std::size_t upright_;  ///< The axis of a box that is nearest to `up_`.
  double bank_;          ///< The width of the slope round flattened ground.
  double spread_ = 1;    ///< How much further apart the feet of two points of the solid can be than those points.
  Ball outline_;
};

}  // namespace knoll
