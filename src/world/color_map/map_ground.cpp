#include "world/color_map/map_ground.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "scene/color.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/waters.hpp"

namespace knoll {
namespace {

/// Rises from 0 at 0 toward 1, much as 1 - exp(-amount) does.
float saturation_of(float amount) { return 1 - 1 / (1 + amount * (1 + amount * (0.5F + amount / 6))); }

}  // namespace

MapGround::MapGround(const World& world, const MapView& view, const MeanColors& colors,
                     std::span<const Canopy> canopies)
    : world_(world),
      view_(view),
      colors_(colors),
      canopies_(canopies),
      sheet_(view.sheet()),
      look_(world.look()),
      waters_(waters_under(world, view.boxes(), view.pixel())),
      // Slopes that are measured over a longer way are gentler.
      relief_(std::clamp(std::sqrt(std::sqrt(view.pixel() / world.domain().spacing(0))), 1.0, 4.0)) {
  sheet_.shows_plans = shows_plans(world, view);
}

std::vector<Vec3> MapGround::colors_in(const Window& window, Scratch& scratch) const {
  const Patch patch = world_.heights().patch(sheet_, window, scratch);
  const Surface& surface = patch.surface;
  std::vector<Vec3> colors(surface.size());
  for (std::size_t i = 0; i < colors.size(); ++i) {
    // A lane shows even if no material marks it.
    colors[i] = colors_.at(patch.paint, i) * (1 - 0.2F * smoothstep(0.7F, 1.0F, surface.traits.of(Trait::lanes)[i]));
  }
  const OwnedPositions positions = sheet_.positions(window, scratch);
  Batch batch(positions, surface, scratch);
  for (const Canopy& canopy : canopies_) {
    const std::vector<float> chances = canopy.chances(batch, surface, patch.paint);
    for (std::size_t i = 0; i < colors.size(); ++i) {
      const float cover = saturation_of(1.3F * canopy.cover * chances[i]);
      // The ground between the objects is partly in their shadows.
      colors[i] = mix(colors[i] * (1 - 0.4F * cover), canopy.color, cover);
    }
  }
  for (std::size_t i = 0; i < colors.size(); ++i)
    colors[i] *= hillshade(surface.normals[i], world_.domain().compass(surface.positions[i]), relief_);
  add_water(patch, window, colors);
  return colors;
}

std::vector<float> MapGround::thin_rivers_in(const Window& window) const {
  std::vector<float> covers(window.width * window.rows);
  const DVec2 last = DVec2(window.width, window.rows) - 1.0;
  const auto pixel_of = [&](const RiverPoint& point) {
    return DVec2(view_.project(water_point(world_, point.place, 0))) - DVec2(window.column, window.row) - 0.5;
  };
  for (const River& river : waters_.rivers) {
    for (std::size_t i = 1; i < river.points.size(); ++i) {
      const double width = river.points[i].width / view_.pixel();
      if (width > 3) continue;
      const DVec2 from = pixel_of(river.points[i - 1]);
      const DVec2 way = pixel_of(river.points[i]) - from;
      // Such a piece crosses the seam of a globe, or a planet's limb.
      if (length(way) > 8 && world_.domain().curvature() > 0 && std::fabs(way.x) > static_cast<double>(view_.width) / 2)
        continue;
      const auto lowest = [&](int axis) { return std::max(std::ceil(from[axis] + std::min(way[axis], 0.0) - 2), 0.0); };
      const auto highest = [&](int axis) { return std::min(from[axis] + std::max(way[axis], 0.0) + 2, last[axis]); };
      for (double y = lowest(1); y <= highest(1); ++y) {
        for (double x = lowest(0); x <= highest(0); ++x) {
          const double distance = distance_from_segment(DVec2(x, y) - from, way);
          // A river is drawn at least a pixel wide, and fades slowly as it gets narrower than that.
          const double cover = saturate(std::max(width, 1.0) / 2 + 0.5 - distance) * std::sqrt(saturate(2 * width));
          float& most = covers[static_cast<std::size_t>(y * (last.x + 1) + x)];
          most = std::max(most, static_cast<float>(cover));
        }
      }
    }
  }
  return covers;
}

void MapGround::add_water(const Patch& patch, const Window& window, std::span<Vec3> colors) const {
  const std::optional<double> sea_level = world_.sea_level();
  const std::vector<float> rivers = thin_rivers_in(window);
  const Vec3 shallows = to_linear(look_.shallows_color);
  // Water also mirrors the sky, and without that a river would be darker than its banks.
  const Vec3 sky = to_linear(look_.sky_color);
  const Vec3 sea = to_linear(look_.sea_color) + 0.04F * sky;
  const Vec3 fresh = to_linear(look_.river_color) + 0.16F * sky;
  const Vec3 shoal = 0.3F * shallows + 0.2F * sky;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const double level = std::clamp<double>(dot(patch.surface.normals[i], patch.surface.ups[i]), 0.1, 1);
    // How far the ground rises across the pixel gives the share of it that a shore leaves under water.
    const double rise = view_.pixel() * std::max(std::sqrt(1 - level * level) / level, 1e-4);
    const auto wet_share = [&](double depth) { return static_cast<float>(saturate(0.5 + depth / rise)); };
    const double inland = world_.scale().to_game(patch.surface.traits.of(Trait::water_depth)[i]);
    const float wet = std::max(inland > 0 ? wet_share(inland) : 0, rivers[i]);
    double depth = sea_level ? *sea_level - patch.heights.values[i] : -1e30;
    // The bed of a river or a lake may be dug below the sea's level, and the higher water is the one that is seen.
    if (inland > 0 && inland > depth + world_.scale().to_game(1e-3)) depth = -1e30;
    if (wet > 0) {
      const float murk = saturation_of(static_cast<float>(std::max(inland, 0.0) / look_.river_clarity));
      colors[i] = mix(colors[i], mix(shoal, fresh, 0.4F + 0.6F * murk), wet * (1 - wet_share(depth)));
    }
    if (wet_share(depth) == 0) continue;
    const auto murk = static_cast<float>(std::max(depth, 0.0) / look_.sea_clarity);
    const Vec3 body = mix(shoal, sea, saturation_of(0.9F * murk));
    colors[i] =
        mix(colors[i], mix(colors[i] * shallows, body, 0.65F + 0.35F * saturation_of(2 * murk)), wet_share(depth));
  }
}

}  // namespace knoll
