#pragma once

// GLM's vector types with Knoll's own dot and cross products, so that no upgrade of GLM can change the order of the
// operations and with it the generated world.

#include <array>
#include <cmath>
#include <glm/ext/vector_double2.hpp>
#include <glm/ext/vector_double3.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <span>

namespace knoll {

using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using DVec2 = glm::dvec2;
using DVec3 = glm::dvec3;

inline double dot(const DVec3& a, const DVec3& b) { return (a.x * b.x + a.y * b.y) + a.z * b.z; }
inline float dot(const Vec3& a, const Vec3& b) { return (a.x * b.x + a.y * b.y) + a.z * b.z; }
inline DVec3 cross(const DVec3& a, const DVec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
inline double length(const DVec3& v) { return std::sqrt(dot(v, v)); }
inline float length(const Vec3& v) { return std::sqrt(dot(v, v)); }
inline double dot(const DVec2& a, const DVec2& b) { return a.x * b.x + a.y * b.y; }
inline double length(const DVec2& v) { return std::sqrt(dot(v, v)); }

/// The unit vector along `v`, or `fallback` if `v` has no length. Adding zero turns any -0 component into +0.
template <class V>
V unit(const V& v, const V& fallback = V(0)) {
  const auto size = length(v);
  return size > 0 ? v * (1 / size) + V(0) : fallback;
}

/// Three perpendicular unit vectors at a place in a world.
struct Compass {
  DVec3 east;
  DVec3 up;
  DVec3 north;
};

/// Builds a compass around the unit vector `up`, with east as near to +X as possible.
Compass compass_for(const DVec3& up);

/// The unit vector at a longitude and latitude in degrees. The north pole is +Y, longitude 0 is +Z and longitude 90 is
/// +X.
DVec3 direction_at(double longitude, double latitude);
/// Whether a recipe may name this place on a planet, and the hint for one that it may not.
inline bool is_on_globe(double longitude, double latitude) {
  return std::fabs(longitude) <= 360 && std::fabs(latitude) <= 90;
}
constexpr const char* globe_hint = "longitude runs from -360 to 360 degrees, and latitude from -90 to 90";

/// A bounding sphere.
struct Ball {
  DVec3 centre{0};
  double radius = 0;

  [[nodiscard]] bool touches(const Ball& other) const { return length(centre - other.centre) <= radius + other.radius; }
};

/// A ball around `points`, which must not be empty. It is centred on their bounding box, so it may not be the smallest.
Ball ball_around(std::span<const DVec3> points);
/// The smallest ball that holds both.
Ball ball_around(const Ball& one, const Ball& other);

/// A vector turned by a unit quaternion, given as x, y, z, w.
DVec3 rotated(const DVec3& v, const std::array<float, 4>& rotation);

}  // namespace knoll
