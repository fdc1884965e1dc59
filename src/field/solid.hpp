#pragma once

#include <array>
#include <span>

#include "field/program.hpp"

namespace knoll {

/// A simple shape in space.
struct Solid {
  enum class Shape : std::uint8_t { ellipsoid, box, plane };

  Shape shape = Shape::box;
  DVec3 centre{0};
  std::array<DVec3, 3> axes{DVec3(1, 0, 0), DVec3(0, 1, 0), DVec3(0, 0, 1)};  ///< A plane faces along the second.
  DVec3 half{0};                                                              ///< Half its size along each.
  double rounding = 0;  ///< A box is grown by this all round, so that a ball and a capsule are boxes too.

  static Solid capsule(const DVec3& from, const DVec3& to, double radius);
  /// The axes after turning about X, then Y, then Z.
  static std::array<DVec3, 3> turned(const Axes& degrees);

  /// Writes the signed distance to the surface in metres, positive inside. It is exact, except for an ellipsoid away
  /// from its surface. Two-dimensional positions are taken to have Y = 0.
  void sample(const Positions& points, std::span<float> out, Scratch& scratch) const;
  /// Half the size of a box around it, along X, Y and Z.
  [[nodiscard]] DVec3 reach() const;
};

/// The solids of a stack alone: the smooth shape that its other layers roughen. It has no layers if there are none.
Field solids_of(const Program& program);

/// For each point, its depth inside the shape that `solids_of` gives, and the direction out of that shape.
struct SolidDepths {
  Buffer<> depths;
  std::array<Buffer<>, 3> ups;  ///< Unit vectors that lead away from it.
};

/// If `solids` has no layers, every direction is the space's `up`, and depths are measured below the plane through the
/// origin.
SolidDepths solid_depths_at(const Field& solids, const Positions& points, Scratch& scratch);

inline DVec3 vector_of(const Axes& axes) { return {axes.x, axes.y, axes.z}; }

}  // namespace knoll
