#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "scene/instances.hpp"
#include "stream/quadtree.hpp"
#include "world/world.hpp"

namespace knoll {

/// A streamer's detail distance, in finest cells, unless it is given another.
constexpr double default_detail_cells = 100;

/// The `cell_angle` of a streamer, for the functions of scene/instances.hpp.
double cell_angle_for(const World& world, std::optional<double> detail_distance);
ModelDetail model_detail(const World& world, std::size_t rule);

struct DetailRequest {
  DVec3 eye{0};
  double distance = 1000;  ///< Ground further off is left out.
  /// The largest allowed ratio of a cell's width to its distance from the eye.
  double cell_angle = 0.01;
  /// Tests whether a ball is in view. Ground out of view only casts shadows, so it gets cells four times as wide. If
  /// this is empty, everything is in view.
  std::function<bool(const Ball&)> is_in_view = {};
};

/// The leaves of a quadtree that cover the ground around the eye once, neighbours being at most one level apart.
std::vector<ChosenChunk> choose_chunks(const World& world, const DetailRequest& request);

}  // namespace knoll
