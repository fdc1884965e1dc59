#pragma once

#include "place/town/town.hpp"

namespace knoll::town {

/// Where an object stands on a town's map, and the way that its Z points.
struct MapPose {
  DVec2 point;
  DVec2 front;
  double height;
};

/// How far the road mesh is lifted above the road bed. The ground's triangles only approximate the bed, and would
/// otherwise poke through where the slope changes.
double road_lift(const TownMetrics& metrics);

/// Roads, sidewalks, markings, bridges and the paths to the doors, for a town whose ground is graded.
std::vector<RoadPiece> mesh_roads(const Town& town, const Survey& survey, Random seed);

/// The poses of the street lamps, each facing the road.
std::vector<MapPose> lamps_of(const Town& town, const Survey& survey);

}  // namespace knoll::town
