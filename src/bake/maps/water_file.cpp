#include "bake/maps/water_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.hpp"
#include "io/json.hpp"
#include "scene/waters.hpp"

namespace knoll {
namespace {

bool reaches(const River& river, const Area& area) {
  return std::ranges::any_of(river.points, [&](const RiverPoint& point) {
    const DVec2 nearest(std::clamp(point.place.x, area.across.low, area.across.high),
                        std::clamp(point.place.y, area.down.low, area.down.high));
    return length(nearest - point.place) <= point.width;
  });
}

/// Tests the lake's bounding box rather than its outline, so that an area in the middle of a lake counts too.
bool reaches(const Lake& lake, const Area& area) {
  const auto [west, east] = std::ranges::minmax(lake.outline, {}, [](const DVec2& point) { return point.x; });
  const auto [north, south] = std::ranges::minmax(lake.outline, {}, [](const DVec2& point) { return point.y; });
  return west.x <= area.across.high && east.x >= area.across.low && north.y <= area.down.high &&
         south.y >= area.down.low;
}

/// Rounds to so many significant digits, to keep the file small.
double rounded(double value, int digits = 9) { return *parse_float(fmt::format("{:.{}g}", value, digits)); }

Json json_of(const River& river) {
  constexpr std::array<std::string_view, 4> mouths{"sea", "lake", "river", "edge"};
  Json points = Json::array();
  for (const auto& [place, level, width] : river.points)
    points.push_back({rounded(place.x), rounded(level), rounded(place.y), rounded(width, 6)});
  return {{"ends_in", mouths[static_cast<std::size_t>(river.ends_in)]}, {"points", points}};
}

Json json_of(const Lake& lake) {
  Json outline = Json::array();
  for (const DVec2& point : lake.outline) outline.push_back({rounded(point.x), rounded(point.y)});
  return {{"level", rounded(lake.level)}, {"outline", outline}};
}

}  // namespace

std::string waters_json(Waters waters, const Atlas& atlas) {
  std::erase_if(waters.rivers, [&](const River& river) { return !reaches(river, atlas.area); });
  std::erase_if(waters.lakes, [&](const Lake& lake) { return !reaches(lake, atlas.area); });
  Json json{{"rivers", Json::array()}, {"lakes", Json::array()}};
  for (const River& river : waters.rivers) json["rivers"].push_back(json_of(river));
  for (const Lake& lake : waters.lakes) json["lakes"].push_back(json_of(lake));
  return json_text(json) + '\n';
}

}  // namespace knoll
