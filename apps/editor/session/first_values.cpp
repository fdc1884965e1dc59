#include "session/first_values.hpp"

#include <algorithm>
#include <cmath>

#include "base/exact.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "world/query/editing.hpp"
#include "world/query/queries.hpp"

namespace knoll::editor {
namespace {

/// How far from a world's middle new things may be put, in game metres.
double room_in(const World& world) {
  const WorldBounds bounds = world.domain().bounds();
  if (bounds.size) return std::min(bounds.size->x, bounds.size->y) / 3;
  if (bounds.box) return std::min(bounds.box->x, bounds.box->z) / 3;
  return bounds.radius > 0 ? std::min(bounds.radius, world.scale().to_game(2000.0)) : world.scale().to_game(300.0);
}

/// Dry and gentle ground near the world's middle, or else the best there is.
DVec3 open_ground(const World& world) {
  constexpr int candidates = 24;
  const DVec3 home = world.domain().home();
  const Compass compass = world.domain().compass(home);
  std::vector<DVec3> points;
  points.reserve(candidates);
  for (int i = 0; i < candidates; ++i) {
    const DVec3 way = compass.east * cos_degrees(137.5 * i) + compass.north * sin_degrees(137.5 * i);
    points.push_back(home + way * (room_in(world) * i / candidates));
  }
  Scratch scratch;
  const std::vector<GroundPoint> ground = ground_at(world, points, scratch);
  const auto cost = [&](const GroundPoint& point) {
    const double level = dot(DVec3(point.normal), world.domain().compass(point.position).up);
    return (point.water_depth > 0 ? 2 : 0) - std::min(level, cos_degrees(8));
  };
  const GroundPoint best = std::ranges::min(ground, {}, cost);
  return best.normal == Vec3(0) ? home : best.position;
}

/// A place on the map or, with `is_line`, the two ends of a short line through it.
Places first_places(const Settings& settings, const World* world, bool is_line) {
  Places places;
  const DVec3 middle = world != nullptr ? open_ground(*world) : DVec3(0);
  for (const double side : is_line ? std::vector{-1.0, 1.0} : std::vector{0.0}) {
    if (world == nullptr) {
      const Axes size = takes_key(settings, "volume") ? Axes{} : settings.size.value_or(Axes{});
      places.push_back({size.x / 2 + 5 * side, size.z / 2});
      continue;
    }
    const double half = std::min(world->scale().to_game(30.0), room_in(*world) / 4);
    places.push_back(stroke_place(*world, middle + world->domain().compass(middle).east * (side * half)));
    const double steps = world->domain().curvature() > 0 ? 1e5 : 10;
    for (double& number : places.back()) number = std::round(number * steps) / steps + 0.0;
  }
  return places;
}

std::string place_literal(const std::vector<double>& place) {
  const std::string list = literal(Places{place});
  return list.substr(1, list.size() - 2);
}

}  // namespace

std::vector<Range> place_ranges(const World& world) {
  const WorldBounds bounds = world.domain().bounds();
  const auto up_to = [&](double length) { return Range{0, std::floor(world.scale().to_recipe(length))}; };
  const auto around = [&](double length) { return Range{-up_to(length / 2).high, up_to(length / 2).high}; };
  if (bounds.radius > 0) return {{-180, 180}, {-90, 90}};
  if (bounds.size) return {up_to(bounds.size->x), up_to(bounds.size->y)};
  if (bounds.box) return {around(bounds.box->x), around(bounds.box->y), around(bounds.box->z)};
  return {{-3000, 3000}, {-3000, 3000}};
}

Document::Members first_values(const Settings& settings, const Path& list, const Params& rows, double relief,
                               const World* world) {
  const std::string& top = list.steps.front();
  const std::string name = top == "biomes" ? list.steps.back() : list.text();
  if (name == "biomes") return {{"share", "0.2"}};
  // A biome's first material covers it, and a later one should show without painting.
  if (top == "biomes" && name == "materials") return {{"texture", R"("dirt")"}, {"mask", "0.5"}, {"mask_noise", "1"}};
  // A new material lies nowhere until it is painted or placed.
  if (name == "materials") return {{"texture", R"("dirt")"}, {"mask", "0"}};
  if (name == "scatter") return {{"model", R"("broadleaf")"}, {"min_distance", "24"}};
  if (name == "sites") return {{"footprint", "[12, 12]"}, {"count", "3"}};
  if (name == "tiles.marks") return {{"points", "[[0, 0]]"}};
  if (name == "towns" && settings.radius) {
    const double widest = std::max(std::floor(*settings.radius / 2), 20.0);
    if (widest < std::get<double>(find_param(rows, "radius")->get())) return {{"radius", literal(widest)}};
  }
  Document::Members members;
  if (name == "objects") members.emplace_back("model", R"("cottage")");
  if ((name == "height" || name == "density" || name == "finish") && find_param(rows, "amplitude") != nullptr)
    members.emplace_back("amplitude",
                         literal(std::max(std::round(relief / (name == "finish" || top == "biomes" ? 50 : 8)), 2.0)));
  for (const Param& row : rows) {
    if (!row.is_required) continue;
    const Names words = suggestions_for(world != nullptr ? world->settings() : settings, list / row.key);
    if (row.type == ParamType::places) {
      members.emplace_back(row.key, literal(first_places(settings, world, name == "roads" || name == "rivers.drawn")));
    } else if (row.type == ParamType::axes) {
      const bool is_place = row.key == "position" && top != "tiles";
      members.emplace_back(row.key, is_place ? place_literal(first_places(settings, world, false)[0]) : "[0, 0]");
    } else if (row.type == ParamType::input) {
      members.emplace_back(row.key, "1");
    } else if (name == "paint") {
      // The first material is the one that shows already. Of the default ones, a tile map has no rock.
      const char* const usual = takes_key(settings, "tiles") ? "dirt" : "rock";
      members.emplace_back(row.key, in_quotes(words.empty() ? usual : words.back()));
    } else if (!words.empty()) {
      members.emplace_back(row.key, in_quotes(words.front()));
    }
  }
  if (name == "objects" && !takes_key(settings, "volume")) members.emplace_back("pad", "true");
  if (name == "clearings") members.emplace_back("radius", takes_key(settings, "radius") ? "2" : "20");
  return members;
}

Status write_default_materials(Recipe& recipe, const World& world) {
  MaterialSettings blank;
  const Params defaults = describe(blank);
  Status status;
  std::size_t position = 0;
  for (MaterialSettings material : world.settings().materials) {
    Document::Members members;
    for (const Param& row : describe(material)) {
      if (literal_of(row) != literal_of(*find_param(defaults, row.key))) members.emplace_back(row.key, literal_of(row));
    }
    if (status) status = recipe.insert({{"materials"}}, position++, members);
  }
  return status;
}

}  // namespace knoll::editor
