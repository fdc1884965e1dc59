#pragma once

// What an editor needs to know about a world, whatever its kind.

#include <string_view>
#include <vector>

#include "world/settings/checks.hpp"
#include "world/world.hpp"

namespace knoll {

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
