#pragma once

#include <knoll/knoll.hpp>

#include "value.hpp"

namespace knoll::godot {

/// Godot's vectors are floats, so they are measured from an origin that can follow the player. The axes are Knoll's.
struct Space {
  Point origin{};

  [[nodiscard]] Point to_world(const Value& vector) const;
  [[nodiscard]] Vector3 from_world(const double* point) const;
  [[nodiscard]] knoll_area area_of(const Value& center, const Value& width, const Value& length) const;
  /// A dictionary with its `id`, `rule` and `transform`.
  [[nodiscard]] Value value_of(const knoll_object& object) const;
  [[nodiscard]] Value value_of(std::span<const knoll_object> objects) const;
};

template <class Number>
Vector3 vector_of(const Number* numbers) {
  return {static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])};
}

/// A rotation as x, y, z and w, with a scale and an origin.
Transform transform_of(const float* rotation, float scale, const Vector3& origin);

}  // namespace knoll::godot
