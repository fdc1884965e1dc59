#pragma once

#include "world/world.hpp"

namespace knoll {

/// Rough sizes of the meshes that `World::roads` gives, in game metres, for code that lays them on another ground.
struct RoadSizes {
  double polygon;   ///< The side of one polygon.
  double overhang;  ///< How far a road reaches beyond the box that it was asked for in.
  double parapet;   ///< Kerbs and parapets stand less than this above the ground. What is higher is a bridge.
  double skirt;     ///< The sides of a road reach less than this below the ground.
  double pier;      ///< How high a bridge stands over the ground.
};

inline RoadSizes road_sizes(const World& world) {
  const double metre = world.scale().to_game(1.0);
  return {3 * metre, 32 * metre, 1.2 * metre, 2 * metre, 18 * metre};
}

}  // namespace knoll
