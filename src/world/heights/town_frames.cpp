#include "world/heights/town_frames.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

constexpr double default_search = 2000;
constexpr double widest_on_planet = 0.6;  ///< A town's radius over the planet's.

std::vector<PlanFrame> frames_on_planet(const Domain& domain, const TownSettings& town, Random seed) {
  const double radius = domain.space().radius;
  const auto frame_at = [&](const DVec3& up) { return PlanFrame{up * radius, up, domain.compass(up).east, radius}; };
  if (town.position || town.search) {
    const DVec3 up = town.position ? direction_at(town.position->x, town.position->z) : unit(domain.home());
    return frames_near(frame_at(up), std::min(town.search.value_or(0), 4 * radius), seed);
  }
  // A Fibonacci spiral, in steps of the golden angle, spreads the candidates over all but the polar caps.
  constexpr int count = 128;
  std::vector<PlanFrame> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) {
    const double sine = (i % 2 == 0 ? 0.8 : -0.8) * i / count;
    frames.push_back(frame_at(direction_at(seed.between(0, 360) + 137.50776405 * i, 90 - acos_degrees(sine))));
  }
  return frames;
}

std::vector<PlanFrame> frames_on_plane(const Space& space, const TownSettings& town, Random seed) {
  if (town.position || town.search || !space.size) {
    const DVec2 middle =
        town.position ? DVec2(town.position->x, town.position->z) : space.size.value_or(DVec2(0)) / 2.0;
    return frames_near({{middle.x, 0, middle.y}}, town.search.value_or(town.position ? 0 : default_search), seed);
  }
  constexpr int side = 20;
  std::vector<PlanFrame> frames{{{space.size->x / 2, 0, space.size->y / 2}}};
  frames.reserve(1 + side * side);
  for (int i = 0; i < side * side; ++i) {
    const DVec2 place = *space.size * (DVec2(i % side, floor_div(i, side)) + 0.5) / static_cast<double>(side);
    frames.push_back({{place.x, 0, place.y}});
  }
  return frames;
}

}  // namespace

std::vector<PlanFrame> town_frames(const Domain& domain, const TownSettings& town, Random seed, const Path& path,
                                   Diagnostics& faults) {
  const Space space = domain.space();
  const std::size_t before = faults.size();
  const auto report = [&](std::string_view key, std::string message, std::string hint) {
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path / key});
  };
  const Axes place = town.position.value_or(Axes{});
  if (town.up)
    report("up", "only a town in a volume chooses its up", "remove it: here buildings stand upright on the ground");
  if (space.radius > 0 && !is_on_globe(place.x, place.z))
    report("position", "on a planet a position is [longitude, latitude]", globe_hint);
  if (space.radius > 0 && town.radius > widest_on_planet * space.radius)
    report("radius", "this town is too large for its planet",
           fmt::format("make it at most {:g}, or the planet larger", widest_on_planet * space.radius));
  if (space.size && std::min({place.x, place.z, space.size->x - place.x, space.size->y - place.z}) < 0)
    report("position", "this position is not on the map",
           fmt::format("it runs from [0, 0] to [{:g}, {:g}]", space.size->x, space.size->y));
  if (faults.size() > before) return {};
  return space.radius > 0 ? frames_on_planet(domain, town, seed) : frames_on_plane(space, town, seed);
}

std::vector<PlanFrame> frames_on_gentle_land(std::vector<PlanFrame> frames, const HeightDomain& domain,
                                             const Field& height, std::optional<double> sea_level, Random seed) {
  if (frames.empty()) return frames;
  const auto from_first = [first = frames[0].origin](const PlanFrame& frame) { return length(frame.origin - first); };
  const double search = from_first(*std::ranges::max_element(frames, {}, from_first));
  Scratch scratch;
  for (double spread = search; spread > std::max(2 * default_search, 2000 * domain.cell()); spread /= 8) {
    const double step = spread / 16;
    std::vector<DVec3> feet;
    for (const PlanFrame& frame : frames) {
      for (const DVec2& way : {DVec2(0), DVec2(1, 0), DVec2(0, 1), DVec2(-1, 0), DVec2(0, -1)})
        feet.push_back(domain.foot_under(frame.place(way * step, 0)));
    }
    const OwnedPositions positions = positions_at(feet, domain.space().dimensions, scratch);
    Batch batch(positions, scratch);
    batch.stride = step / domain.cell();
    std::vector<float> altitudes(feet.size());
    std::vector<float> depths(feet.size());
    batch.trait_outputs.of(Trait::water_depth) = depths;
    height.sample(batch, altitudes);
    // The number of samples under water, and then the relief.
    const auto drawback = [&](const PlanFrame& frame) {
      const std::size_t first = 5 * static_cast<std::size_t>(&frame - frames.data());
      int wet = 0;
      for (std::size_t i = first; i < first + 5; ++i)
        wet += depths[i] > 0 || altitudes[i] <= sea_level.value_or(-1e30) ? 1 : 0;
      const auto [low, high] = std::ranges::minmax(std::span(altitudes).subspan(first, 5));
      return std::pair(wet, high - low);
    };
    frames = frames_near(*std::ranges::min_element(frames, {}, drawback), spread / 8, seed);
    std::erase_if(frames, [&](const PlanFrame& frame) { return from_first(frame) > search; });
  }
  return frames;
}

}  // namespace knoll
