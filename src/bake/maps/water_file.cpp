#include "bake/maps/water_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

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

/// By the box around it, so that an area in the middle of a lake counts too.
bool reaches(const Lake& lake, const Area& area) {
  const auto [west, east] = std::ranges::minmax(lake.outline, {}, [](const DVec2& point) { return point.x; });
  const auto [north, south] = std::ranges::minmax(lake.outline, {}, [](const DVec2& point) { return point.y; });
  return west.x <= area.across.high && east.x >= area.across.low && north.y <= area.down.high &&
         south.y >= area.down.low;
}

/// Appends the items with commas between them.
template <class Items, class Write>
void write_list(std::string& text, const Items& items, const Write& write) {
  text += '[';
  for (const auto& item : items) {
    if (&item != items.data()) text += ',';
    write(item);
  }
  text += ']';
}

}  // namespace

std::string waters_json(const World& world, const Atlas& atlas) {
  Waters waters = world.waters();
  std::erase_if(waters.rivers, [&](const River& river) { return !reaches(river, atlas.area); });
  std::erase_if(waters.lakes, [&](const Lake& lake) { return !reaches(lake, atlas.area); });
  constexpr std::array<std::string_view, 4> mouths{"sea", "lake", "river", "edge"};

  std::string text = R"({"rivers": )";
  const auto out = std::back_inserter(text);
  write_list(text, waters.rivers, [&](const River& river) {
    fmt::format_to(out, "\n  {{\"ends_in\": \"{}\", \"points\": ", mouths[static_cast<std::size_t>(river.ends_in)]);
    write_list(text, river.points, [&](const RiverPoint& point) {
      fmt::format_to(out, "[{:.9g},{:.9g},{:.9g},{:.6g}]", point.place.x, point.level, point.place.y, point.width);
    });
    text += '}';
  });
  text += ",\n\"lakes\": ";
  write_list(text, waters.lakes, [&](const Lake& lake) {
    fmt::format_to(out, "\n  {{\"level\": {:.9g}, \"outline\": ", lake.level);
    write_list(text, lake.outline,
               [&](const DVec2& point) { fmt::format_to(out, "[{:.9g},{:.9g}]", point.x, point.y); });
    text += '}';
  });
  return text + "}\n";
}

}  // namespace knoll
