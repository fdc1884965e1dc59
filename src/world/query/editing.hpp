#pragma once

// What an editor needs to know about a world, whatever its kind.

#include <string_view>
#include <vector>

#include "world/settings/checks.hpp"
#include "world/world.hpp"

namespace knoll {

/// Convert a point and a length from game metres to the units of a recipe's strokes: degrees on a planet, and otherwise
/// recipe metres.
std::vector<double> stroke_place(const World& world, const DVec3& point);
double stroke_length(const World& world, double length);

/// A square of a height field that is `cells` finest cells wide and centred near a point, moved to stay on the map.
Area area_around(const World& world, const DVec3& point, int cells);

/// The known values of the text setting at `path`, for an editor to offer.
Names suggestions_for(const Settings& settings, const Path& path);

/// The names that `World::field` knows, and that can be a mask.
std::vector<std::string> mask_names(const World& world);

}  // namespace knoll
