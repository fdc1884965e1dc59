#pragma once

#include <string>

#include "base/diagnostic.hpp"
#include "base/hash.hpp"
#include "place/town/grading.hpp"
#include "scene/model.hpp"

namespace knoll {

namespace town {

struct Catalogue;

/// A few metres of road.
struct RoadPiece {
  DVec3 anchor;    ///< A place on the road.
  ModelPart part;  ///< Relative to the anchor.
};

}  // namespace town

/// The plan of one town. Lengths are the recipe's metres.
struct Town {
  std::string name = {};
  TownFrame frame = {};
  town::Gauge gauge = {};
  town::Network network = {};
  town::Grading grading = {};  ///< It holds the lots.
  /// The building of each lot, in order, and then the lamps. Their rules are the catalogue's.
  std::vector<Object> objects = {};
  std::vector<town::RoadPiece> roads = {};
  Range heights = {};  ///< Of all the ground that it changes, before and after.
  Ball bounds = {};    ///< Around that ground.
  Diagnostics shortfalls = {};
};

struct TownBrief {
  const TownSettings& settings;
  std::string name;
  Path path;
  const town::Catalogue& catalogue;
  TownFrame frame;
  const TownProber& probe_ground;
  town::Gauge gauge;
  Random seed;
};

namespace town {

/// It reads only the natural ground. Where nothing fits, the town is empty and its shortfalls say why.
Town plan(const TownBrief& brief);

}  // namespace town

}  // namespace knoll
