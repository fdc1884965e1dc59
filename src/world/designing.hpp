#pragma once

// What an editor needs to know about a world, whatever its kind.

#include <string_view>
#include <vector>

#include "world/world.hpp"

namespace knoll {

/// Whether a recipe of that kind may have a key at its top.
bool takes_key(const Settings& settings, std::string_view key);

/// And whether it may have a layer of a type.
bool takes_layer(const Settings& settings, std::string_view type);

/// The way up for someone who stands at a point.
DVec3 up_at(const World& world, const DVec3& point, Scratch& scratch);

/// A point on the ground and a length along it, as a recipe's strokes have them: on a planet in degrees.
std::vector<double> stroke_place(const World& world, const DVec3& point);
double stroke_length(const World& world, double length);

/// The square of so many finest cells that is nearest to a point of a height field, and on its map.
Area area_around(const World& world, const DVec3& point, int cells);

/// The words that a key of text can have, as far as they are known.
Names suggestions_for(const Settings& settings, const Path& path);

/// The names that `World::field` knows, and that can be a mask.
std::vector<std::string> mask_names(const World& world);

}  // namespace knoll
