#include "field/noise/warp.hpp"

#include "base/limits.hpp"

namespace knoll {

Params describe(WarpSettings& warp) {
  return {param("warp", warp.distance)
              .unit("m")
              .limits(0, 1e8)
              .slider(0, 1000)
              .help("How far, at most, noise pushes the pattern aside. It swirls and folds the shapes"),
          param("warp_scale", warp.scale)
              .unit("m")
              .limits(1e-3, 1e9)
              .slider(10, 5000)
              .works_with("warp")
              .automatic()
              .help("Size of the swirls. By default it follows the pattern's own size"),
          param("warp_octaves", warp.octaves)
              .limits(1, limits::octaves)
              .slider(1, 8)
              .works_with("warp")
              .help("Levels of detail in the swirls")};
}

Warp::Warp(const WarpSettings& settings, double usual_scale, std::size_t dimensions, Random seed) {
  const NoiseSettings noise{.scale = settings.scale.value_or(usual_scale), .octaves = settings.octaves};
  for (std::size_t axis = 0; axis < dimensions && settings.distance > 0; ++axis) {
    displacements_.emplace_back(noise, dimensions, seed.with("warp").with(axis), settings.distance);
  }
}

OwnedPositions Warp::apply(const Positions& positions, Scratch& scratch) const {
  if (!moves()) return {positions};
  OwnedPositions points = to_points(positions, scratch);
  const Buffer<> push = scratch.take(points.size());
  for (std::size_t axis = 0; axis < displacements_.size(); ++axis) {
    displacements_[axis].sample(positions, push, scratch);
    const std::span<double> coordinates = points.storage[axis];
    for (std::size_t i = 0; i < push.size(); ++i) coordinates[i] += push[i];
  }
  return points;
}

}  // namespace knoll
