#pragma once

#include <array>
#include <cstdint>

#include "base/vector.hpp"

namespace knoll {

/// One change to the shape or the materials of the ground.
struct Brush {
  enum class Action : std::uint8_t { dig, fill, paint, flatten };
  enum class Shape : std::uint8_t { sphere, box, capsule };

  Action action = Action::dig;
  Shape shape = Shape::sphere;
  DVec3 position{0};                          ///< The middle of a sphere or box; the start of a capsule.
  DVec3 end{0};                               ///< Of a capsule.
  double radius = 0;                          ///< Of a sphere or capsule.
  DVec3 size{0};                              ///< Of a box, along its own axes.
  std::array<float, 4> rotation{0, 0, 0, 1};  ///< Of a box, as a quaternion: x, y, z, w.
  std::uint32_t material = 0;                 ///< To fill or paint with.
  bool removes_loose = false;                 ///< Whether pieces that it cuts off vanish.

  [[nodiscard]] bool has_material() const { return action == Action::fill || action == Action::paint; }
  bool operator==(const Brush&) const = default;
};

}  // namespace knoll
