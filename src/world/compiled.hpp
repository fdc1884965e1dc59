#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "paint/palette.hpp"
#include "world/ground.hpp"
#include "world/settings.hpp"
#include "world/towns.hpp"

namespace knoll {

struct Density;
class Region;
class TileMap;
class Volume;

/// All that a recipe compiles to, in the order in which it is made. A world and its edited copies share one.
struct Compiled {
  Compiled(Settings read, std::shared_ptr<const Domain> shape, std::shared_ptr<const Region> map,
           FieldCompiler& compiler);

  Settings settings;
  Diagnostics warnings;
  std::shared_ptr<const Domain> domain;
  std::shared_ptr<const Region> region;    ///< Null unless the world is a bounded map.
  std::shared_ptr<const Density> density;  ///< Null unless it is a volume.
  Field height;
  Range heights;
  Towns towns;
  Ground natural;  ///< Levelled for the towns, which all else keeps clear of.
  Painter painter;
  Palette palette;
  Land land;
  Earthworks earthworks;
  std::vector<ScatterRule> scatter;
  std::vector<ObjectRule> rules;         ///< Of scatter, then of sites, and last of towns.
  std::shared_ptr<const Volume> volume;  ///< Null if the ground is a height field.
  std::shared_ptr<const TileMap> tiles;  ///< Null if it has no cells.
  std::map<std::string, Field> fields;
  bool is_draft = false;
  mutable std::once_flag identified;
  mutable std::uint64_t identity = 0;
};

}  // namespace knoll
