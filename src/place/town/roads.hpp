#pragma once

#include "place/town/town.hpp"

namespace knoll::town {

/// Where an object stands on a town's map, and the way that its Z points.
struct Stand {
  DVec2 point;
  DVec2 front;
  double height;
};

/// How far roads lie over the levelled ground, whose triangles cut the corners of their slopes.
double road_lift(const Gauge& gauge);

/// Roads, sidewalks, markings, bridges and the paths to the doors, for a town whose ground is graded.
std::vector<RoadPiece> mesh_roads(const Town& town, const Survey& survey, Random seed);

/// Each faces the road.
std::vector<Stand> lamps_of(const Town& town, const Survey& survey);

}  // namespace knoll::town
