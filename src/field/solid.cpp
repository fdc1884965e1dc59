#include "field/solid.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {

Solid Solid::capsule(const DVec3& from, const DVec3& to, double radius) {
  const Compass compass = compass_for(unit(to - from, DVec3(0, 1, 0)));
  return {
      Shape::box, (from + to) * 0.5, {compass.east, compass.up, -compass.north}, {0, length(to - from) / 2, 0}, radius};
}

std::array<DVec3, 3> Solid::turned(const Axes& degrees) {
  std::array axes = Solid().axes;
  for (int about = 0; about < 3; ++about) {
    const double cosine = cos_degrees(vector_of(degrees)[about]);
    const double sine = sin_degrees(vector_of(degrees)[about]);
    for (DVec3& axis : axes) {
      const DVec2 was(axis[(about + 1) % 3], axis[(about + 2) % 3]);
      axis[(about + 1) % 3] = was.x * cosine - was.y * sine;
      axis[(about + 2) % 3] = was.x * sine + was.y * cosine;
    }
  }
  return axes;
}

DVec3 Solid::reach() const {
  DVec3 reach(rounding);
  for (int own = 0; own < 3; ++own) {
    for (int axis = 0; axis < 3; ++axis)
      reach[axis] += std::fabs(axes[static_cast<std::size_t>(own)][axis]) * half[own];
  }
  return reach;
}

Field solids_of(const Program& program) {
  Program solids{.space = program.space};
  std::ranges::copy_if(program.layers, std::back_inserter(solids.layers),
                       [](const auto& layer) { return layer->is_solid; });
  return Field(std::make_shared<Program>(std::move(solids)));
}

SolidDepths solid_depths_at(const Field& solids, const Positions& points, Scratch& scratch) {
  KNOLL_ASSERT(points.dimensions == 3 && !points.is_grid);
  const std::size_t count = points.size();
  const Space& space = solids.program()->space;
  SolidDepths bearings{scratch.take(count), {scratch.take(count), scratch.take(count), scratch.take(count)}};
  if (solids.program()->layers.empty()) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      std::ranges::fill(bearings.ups[axis], space.up[static_cast<int>(axis)]);
    for (std::size_t i = 0; i < count; ++i)
      bearings.depths[i] =
          static_cast<float>(0 - dot(DVec3(points.axes[0][i], points.axes[1][i], points.axes[2][i]), DVec3(space.up)));
    return bearings;
  }
  // The directions come from forward differences. The step is long enough that the difference of two floats stays
  // accurate.
  KNOLL_ASSERT(space.box.has_value());
  const double step = length(*space.box) / 4096;
  solids.sample(points, bearings.depths, scratch);
  for (std::size_t axis = 0; axis < 3; ++axis)
    solids.sample(shifted(points, axis, step, scratch), bearings.ups[axis], scratch);
  const float* const depths = bearings.depths.data();
  float *const xs = bearings.ups[0].data(), *const ys = bearings.ups[1].data(), *const zs = bearings.ups[2].data();
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3 fall(depths[i] - xs[i], depths[i] - ys[i] + 1e-12F, depths[i] - zs[i]);
    const Vec3 up = fall * (1 / (length(fall) + 1e-30F));
    xs[i] = up.x;
    ys[i] = up.y;
    zs[i] = up.z;
  }
  return bearings;
}

}  // namespace knoll
