#include "scene/instances.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "base/hash.hpp"

namespace knoll {

Vec3 object_tint(std::uint64_t id) {
  const auto between = [&](int which, double reach) { return Random{id}.with(which).between(1 - reach, 1 + reach); };
  return DVec3(between(10, 0.12), 1, 1) * between(11, 0.18);
}

std::array<float, 12> object_transform(const Object& object, const DVec3& origin) {
  const auto [x, y, z, w] = object.rotation;
  const float size = object.scale;
  const float twice = 2 * size;
  const Vec3 place(object.position - origin);
  return {size - twice * (y * y + z * z), twice * (x * y - z * w),        twice * (x * z + y * w),        place.x,
          twice * (x * y + z * w),        size - twice * (x * x + z * z), twice * (y * z - x * w),        place.y,
          twice * (x * z - y * w),        twice * (y * z + x * w),        size - twice * (x * x + y * y), place.z};
}

Range morph_range(double cell, double cell_angle) {
  // A chunk gives way to its parent no nearer than `furthest`, and the end leaves a viewer some frames to spare. No
  // chunk reaches much beyond three times that distance, which is where the level after the next begins to morph.
  const double furthest = cell / cell_angle;
  return {0.75 * furthest, 0.95 * furthest};
}

Range fade_range(const ModelDetail& detail, double cell_angle) {
  const Range held = morph_range(detail.coarsest_cell, cell_angle);
  if (detail.reach <= 0) return held;
  // Objects also fade while their reach shrinks from 1.2 cells of the ground around them to half of one.
  return {std::min(held.low, detail.reach / (1.2 * cell_angle)),
          std::min(held.high, detail.reach / (0.5 * cell_angle))};
}

Range model_level_range(const ModelDetail& detail, std::size_t level, double cell_angle) {
  KNOLL_ASSERT(level < detail.level_count);
  const double gone = fade_range(detail, cell_angle).high;
  // The last level is for objects that reach under ten cells, and each level before it for twice that of the next.
  const auto start_of = [&](std::size_t own) {
    if (own == 0 || own == detail.level_count) return own == 0 ? 0 : gone;
    return std::min(gone,
                    std::ldexp(detail.reach / (10 * cell_angle), -static_cast<int>(detail.level_count - 1 - own)));
  };
  return {start_of(level), start_of(level + 1)};
}

std::size_t model_level_at(const ModelDetail& detail, double distance, double cell_angle) {
  std::size_t level = detail.level_count - 1;
  for (; level > 0; --level) {
    const Range range = model_level_range(detail, level, cell_angle);
    if (distance >= range.low && range.width() > 0) break;
  }
  return level;
}

}  // namespace knoll
