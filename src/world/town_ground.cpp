#include "world/town_ground.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/float_mode.hpp"
#include "field/program.hpp"
#include "place/town/town.hpp"
#include "world/compiled.hpp"
#include "world/region.hpp"

namespace knoll {
namespace {

constexpr double usual_search = 2000;
constexpr double widest_on_planet = 0.6;  ///< A town's radius over the planet's.
constexpr float riverside = 40;           ///< Within so many metres of a river, nothing is built below its level.

DVec3 foot_of(const DVec3& place, const Space& space) {
  return space.radius > 0 ? unit(place) * space.radius : DVec3(place.x, 0, place.z);
}

std::vector<TownSounding> sound(const Compiled& world, const TownFrame& frame, std::span<const DVec2> points,
                                Scratch& scratch) {
  const Space space = world.domain->space();
  std::vector<DVec3> feet(points.size());
  std::ranges::transform(points, feet.begin(),
                         [&](const DVec2& point) { return foot_of(frame.place(point, 0), space); });
  const OwnedPositions positions = positions_at(feet, space.dimensions, scratch);
  Batch batch(positions, scratch);
  std::vector<float> altitudes(feet.size());
  std::vector<float> depths(feet.size());
  if (world.region) batch.marks.of(Trait::water_depth) = depths;
  world.height.sample(batch, altitudes);

  std::vector<TownSounding> soundings(feet.size());
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const DVec3& foot = feet[i];
    double water = world.settings.sea_level.value_or(-1e30);
    Sounding own{altitudes[i], altitudes[i] > water && (space.radius == 0 || altitudes[i] > -space.radius / 2)};
    if (world.region) {
      own = world.region->sound(foot, own);
      if (own.room < riverside && depths[i] != 0) water = std::max<double>(water, own.altitude + depths[i]);
      // The strip beside a river is not sound either, but it can be bridged.
      if (own.room < 0) water = std::max<double>(water, own.altitude);
      if (std::min({foot.x, foot.z, space.size->x - foot.x, space.size->y - foot.z}) < 0) water = -1e30;
    }
    const double zero = frame.height_of(foot);
    soundings[i] = {zero + own.altitude, own.is_dry, zero + water};
  }
  return soundings;
}

std::vector<TownFrame> frames_on_planet(const Domain& domain, const TownSettings& town, Random seed) {
  const double radius = domain.space().radius;
  const auto frame_at = [&](const DVec3& up) { return TownFrame{up * radius, up, domain.compass(up).east, radius}; };
  if (town.position || town.search) {
    const DVec3 up = town.position ? direction_at(town.position->x, town.position->z) : unit(domain.home());
    return frames_near(frame_at(up), std::min(town.search.value_or(0), 4 * radius), seed);
  }
  // Evenly over all but the polar caps.
  constexpr int count = 128;
  std::vector<TownFrame> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double sine = (i % 2 == 0 ? 0.8 : -0.8) * i / count;
    frames.push_back(frame_at(direction_at(seed.between(0, 360) + 137.50776405 * i, 90 - acos_degrees(sine))));
  }
  return frames;
}

std::vector<TownFrame> frames_on_plane(const Space& space, const TownSettings& town, Random seed) {
  if (town.position || town.search || !space.size) {
    const DVec2 middle =
        town.position ? DVec2(town.position->x, town.position->z) : space.size.value_or(DVec2(0)) / 2.0;
    return frames_near({{middle.x, 0, middle.y}}, town.search.value_or(town.position ? 0 : usual_search), seed);
  }
  constexpr int side = 20;
  std::vector<TownFrame> frames{{{space.size->x / 2, 0, space.size->y / 2}}};
  frames.reserve(1 + side * side);
  for (int i = 0; i < side * side; ++i) {
    const DVec2 place = *space.size * (DVec2(i % side, floor_div(i, side)) + 0.5) / static_cast<double>(side);
    frames.push_back({{place.x, 0, place.y}});
  }
  return frames;
}

std::vector<TownFrame> candidates(const Domain& domain, const TownSettings& town, Random seed, const Path& path,
                                  Diagnostics& faults) {
  const Space space = domain.space();
  const std::size_t before = faults.size();
  const auto report = [&](std::string_view key, std::string message, std::string hint) {
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path / key});
  };
  const Axes place = town.position.value_or(Axes{});
  if (town.up)
    report("up", "only a town in a volume chooses its up", "remove it: here buildings stand upright on the ground");
  if (space.radius > 0 && (std::fabs(place.x) > 360 || std::fabs(place.z) > 90))
    report("position", "on a planet a position is [longitude, latitude]",
           "longitude runs from -360 to 360 degrees, and latitude from -90 to 90");
  if (space.radius > 0 && town.radius > widest_on_planet * space.radius)
    report("radius", "this town is too large for its planet",
           fmt::format("make it at most {:g}, or the planet larger", widest_on_planet * space.radius));
  if (space.size && std::min({place.x, place.z, space.size->x - place.x, space.size->y - place.z}) < 0)
    report("position", "this position is not on the map",
           fmt::format("it runs from [0, 0] to [{:g}, {:g}]", space.size->x, space.size->y));
  if (faults.size() > before) return {};
  return space.radius > 0 ? frames_on_planet(domain, town, seed) : frames_on_plane(space, town, seed);
}

Towns::Choice within(const Domain& domain, const ChartRect& rect) {
  // The ball spares most places the work of finding where they are on a chart.
  const Ball ball{domain.foot(rect.middle()), (rect.u.width() + rect.v.width()) * domain.layout().cell};
  return [&domain, rect, ball, space = domain.space()](const DVec3& place) {
    const DVec3 foot = foot_of(place, space);
    return length(foot - ball.centre) <= ball.radius && rect.contains(domain.place_of(foot));
  };
}

}  // namespace

Towns plan_towns_on_heights(const Compiled& world, FieldCompiler& fields) {
  Scratch scratch;
  const Settings& settings = world.settings;
  const Chart::Layout layout = world.domain->layout();
  const double radius = world.domain->space().radius;
  // High ground is stretched on a planet, and its cells with it.
  const double swell = radius > 0 ? 1 + std::max(world.heights.high, 0.0) / radius : 1;
  const TownLand land{
      .sound = [&](const TownFrame& frame,
                   std::span<const DVec2> points) { return sound(world, frame, points, scratch); },
      .candidates = [&](const TownSettings& town, Random seed, const Path& path,
                        Diagnostics& faults) { return candidates(*world.domain, town, seed, path, faults); },
      .cell = layout.cell,
      .diagonal = cell_diagonal * layout.cell / layout.narrowest * swell,
      .world_scale = settings.world_scale,
      .first_rule = static_cast<std::uint32_t>(settings.scatter.size() + settings.sites.size()),
      .has_heights = true};
  return {settings.towns, land, fields};
}

Field with_towns(const Field& height, const Towns& towns) {
  if (towns.is_empty()) return height;
  const Space space = height.program()->space;
  Step step = [height, &towns, space](const LayerWork& work) {
    Batch& batch = work.batch;
    height.sample(batch, work.out);
    const auto& [first, second, third] = batch.points().axes;
    const Buffer<DVec3> feet = batch.scratch.take<DVec3>(batch.size());
    for (std::size_t i = 0; i < feet.size(); ++i)
      feet[i] = space.dimensions == 2 ? DVec3(first[i], 0, second[i]) : DVec3(first[i], second[i], third[i]);
    // The water stays where it is, and what was dry stays so.
    const std::span<float> depths = batch.marks.of(Trait::water_depth);
    const Buffer<> natural = batch.scratch.take(depths.size());
    std::copy_n(work.out.begin(), natural.size(), natural.begin());
    towns.level(feet, work.out, batch.marks.of(Trait::pads), batch.marks.of(Trait::lanes));
    for (std::size_t i = 0; i < depths.size(); ++i) {
      if (depths[i] < 0) depths[i] = std::min(depths[i] - (work.out[i] - natural[i]), std::max(depths[i], -0.01F));
    }
  };
  const auto layer = std::make_shared<CompiledLayer>(CompiledLayer{.step = std::move(step), .is_self_contained = true});
  return Field(std::make_shared<Program>(Program{.space = space, .layers = {layer}}));
}

void keep_clear_of_towns(const Compiled& world, std::span<const DVec3> feet, std::span<Sounding> soundings) {
  if (world.towns.is_empty()) return;
  const Settings& settings = world.settings;
  const double cell = world.domain->layout().cell;
  // Planners know the room that their level ground needs, but not that for its edges.
  double margin = settings.lanes.width ? std::max(settings.lanes.edge, cell) + *settings.lanes.width : 0;
  for (const SiteSettings& rule : settings.sites) margin = std::max({margin, rule.edge, cell});
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const double room = world.towns.clearance(feet[i], true) - margin;
    soundings[i].room = std::min(soundings[i].room, static_cast<float>(room));
    soundings[i].is_dry = soundings[i].is_dry && room > 0;
  }
}

std::vector<Object> town_objects_in(const World& world, std::size_t rule, const ChartRect& rect) {
  return world.compiled().towns.objects(rule, within(world.domain(), rect));
}

ModelPart roads_in(const World& world, const ChartRect& rect, const DVec3& origin, int level) {
  const ExactFloatMode mode;
  return world.compiled().towns.roads(within(world.domain(), rect), origin,
                                      std::ldexp(world.domain().layout().cell, level));
}

void add_roads(const World& world, Chunk& chunk) {
  chunk.roads = roads_in(world, rect_of(chunk.key), chunk.origin, chunk.key.level);
  for (const DVec3 position : chunk.roads.mesh.positions)
    chunk.bounds.radius = std::max(chunk.bounds.radius, length(chunk.origin + position - chunk.bounds.centre));
}

}  // namespace knoll
