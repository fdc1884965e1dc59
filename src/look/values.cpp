#include "look/values.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "look/images.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

constexpr auto noise_period = static_cast<double>(noise_side);

/// The rows of KnollLook, in the order in which shaders/common.glsl unpacks them.
enum Row : std::uint8_t {
  up_row,
  eye_row,
  sun_row,
  sun_light_row,
  sky_light_row,
  bounce_light_row,
  air_depth_row,
  haze_color_row,
  air_row,
  horizon_row,
  clouds_row,
  cloud_place_row,
  nebula_row,
  sea_row,
  sea_color_row,
  shallows_color_row,
  river_row,
  wave_place_row,
  flow_row,
  warp_place_row,
  texture_row,
  grade_row,
  wind_row,
  gust_row
};
using Rows = std::array<glm::vec4, look_rows>;

/// A point's coordinates within a pattern that repeats every `period` units, where a unit is `size` metres. The wrap is
/// done in double precision, so that shaders can add small offsets from the eye to it anywhere in the world.
Vec3 place_in_pattern(const DVec3& point, double size, double period) {
  const DVec3 repeats = point / (size * period);
  return (repeats - DVec3(std::floor(repeats.x), std::floor(repeats.y), std::floor(repeats.z))) * period;
}

void fill_air(Rows& rows, const Surroundings& around, const Viewpoint& viewpoint) {
  const Look& look = around.look;
  const bool is_round = around.curvature > 0;
  const double radius = is_round ? 1 / around.curvature - around.eye_altitude : 1e300;
  const double floor = around.sea_level.value_or(is_round ? around.heights.at(0.4) : around.heights.low);
  const double air_height = look.air_height.value_or(20'000 * around.metre);
  const double above = around.eye_altitude - floor;
  rows[sun_row] = {around.sun, look.air > 0 ? 0.2 + 0.5 * std::sqrt(air_height / radius) : 0.12};
  rows[air_depth_row] = {to_linear(look.sky_color) * static_cast<float>(0.42 * look.air),
                         look.air * (is_round ? 1.7 : 1)};
  rows[air_row] = {above, 1 / air_height, 1 / look.haze_height, std::min(look.air, 1.0) / look.haze_distance};
  // Air dense enough to make a blue sky in a small planet's thin atmosphere would hide nearby ground. So only a
  // fraction of it counts between the eye and solid surfaces.
  const double from_the_ground = std::min(1.0, 1.6 * air_height / std::min(radius, 30'000 * around.metre));
  rows[haze_color_row] = {to_linear(look.haze_color),
                          mix(from_the_ground, is_round ? 0.3 : 1.0, smoothstep(1.0, 7.0, above / air_height))};

  // A small planet's horizon is too near for the air to redden it, so the air is made thicker along the horizon.
  const double smallness = is_round ? saturate(40 * air_height / radius) : 0;
  const double nearness = 1 - smoothstep(1.0, 4.0, above / air_height);
  rows[horizon_row] = {5 * smallness * nearness, is_round ? std::sqrt(2 * std::max(above, 0.0) / radius) : 0, 0, 0};

  const double deck = is_round
                          ? std::max(around.heights.high, floor + 0.5 * air_height) + 0.1 * air_height
                          : std::max(around.heights.high + 0.16 * air_height, around.eye_altitude + 0.05 * air_height);
  // From orbit a large planet shows weather systems, not single clouds.
  const double on_planet = above > 7 * air_height
                               ? 0.16 * radius
                               : std::min(0.16 * radius, std::max(3.2 * air_height * smallness, 0.2 * air_height));
  const double size = is_round ? on_planet : 0.2 * air_height;
  const DVec3 wind = DVec3(0.002, 0.0003, 0.0007) * size;
  rows[clouds_row] = {look.air > 0 ? look.clouds : 0, deck - around.eye_altitude, look.stars, 0};
  rows[cloud_place_row] = {place_in_pattern(viewpoint.eye - wind * viewpoint.seconds, size, 2 * noise_period),
                           1 / size};
  rows[nebula_row] = {to_linear(look.sky_color), look.air == 0 ? look.clouds : 0};
}

void fill_water(Rows& rows, const Surroundings& around, const Viewpoint& viewpoint) {
  constexpr double flow_cycle = 2;
  const Look& look = around.look;
  const double level = around.sea_level.value_or(0);
  rows[sea_row] = {around.sea_level ? 1 : 0, level, level - around.eye_altitude, look.sea_clarity};
  rows[sea_color_row] = {to_linear(look.sea_color), 0};
  rows[shallows_color_row] = {to_linear(look.shallows_color) + 1e-4F, 0};
  rows[river_row] = {to_linear(look.river_color), look.river_clarity};
  // The surface moves mostly upward through the noise, so that on a plane waves change in place and show no current.
  const double wave = 7 * around.metre;
  const DVec3 moved = DVec3(0.008, 0.09, 0.005) * (wave * viewpoint.seconds);
  rows[wave_place_row] = {place_in_pattern(viewpoint.eye + moved, wave, noise_period), 1 / wave};
  rows[flow_row] = {place_in_pattern(DVec3(viewpoint.seconds), flow_cycle, 1).x, flow_cycle, 0, 0};
}

void fill_wind(Rows& rows, const Surroundings& around, const Viewpoint& viewpoint) {
  constexpr DVec3 way(0.96, 0, 0.28);
  constexpr double gust_seconds = 10;
  const double gust_length = 70 * around.metre;
  const auto phase_of = [](double turns) { return 2 * pi * (turns - std::floor(turns)); };
  rows[wind_row] = {way * around.look.wind, phase_of(viewpoint.seconds / 60)};
  rows[gust_row] = {way * (2 * pi / gust_length),
                    phase_of(dot(viewpoint.eye, way) / gust_length - viewpoint.seconds / gust_seconds)};
}

std::vector<glm::vec4> material_table(const GroundStyle& ground, const DVec3& eye, double eye_altitude) {
  const auto place = [&](double size) {
    return glm::vec4(place_in_pattern(eye, size, 1), place_in_pattern(DVec3(eye_altitude), size, 1).x);
  };
  std::vector<glm::vec4> table;
  table.reserve(material_rows * ground.materials.size());
  for (std::size_t i = 0; i < ground.materials.size(); ++i) {
    const Material& material = ground.materials[i];
    table.insert(table.end(), {place(material.near_scale), place(material.far_scale),
                               glm::vec4(1 / material.near_scale, 1 / material.far_scale, material.relief,
                                         material.is_layered ? 1 : -static_cast<int>(material.is_metallic)),
                               ground.means[i], glm::vec4(material.tint, material.is_warped ? 1 : 0)});
  }
  return table;
}

/// The mean colour of the first three materials, which usually cover the most ground.
Vec3 typical_albedo(const GroundStyle& ground) {
  const std::size_t count = std::min<std::size_t>(ground.materials.size(), 3);
  Vec3 sum(0);
  for (std::size_t i = 0; i < count; ++i) sum += Vec3(ground.means[i]) * ground.materials[i].tint;
  return sum / static_cast<float>(count);
}

/// An engine's lights are set on the processor, so this repeats shaders/light.glsl for one point. A test compares them.
void fill_lights(LookValues& values, const Surroundings& around) {
  const Rows& rows = values.rows;
  const double elevation = dot(around.up, around.sun);
  const double twilight = rows[sun_row].w;
  const auto daylight = [&](double sine) {
    const double share = smoothstep(-twilight, 0.4 * twilight, sine);
    return share * share;
  };
  const double path = 1 / (std::max(elevation, 0.0) + 0.045) + 70 * std::max(-elevation, 0.0) - 0.95;
  const DVec3 depth = DVec3(0.012, 0.04, 0.072) * (path * rows[air_depth_row].w);
  const DVec3 passed =
      DVec3(std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)) * daylight(2 * elevation + 0.3 * twilight);
  values.sunlight = Vec3(rows[sun_light_row]) * Vec3(around.is_in_space ? DVec3(1) : passed);
  const double sky = around.is_in_space ? 0.6 : 0.035 + daylight(elevation) * mix(0.6, 1.0, saturate(2.5 * elevation));
  values.skylight = Vec3(rows[sky_light_row]) * static_cast<float>(sky);
  const double bounced = around.is_in_space ? 0.17 : 0.12 + saturate(elevation);
  values.ground_light = Vec3(rows[bounce_light_row]) * values.sunlight * static_cast<float>(bounced);
}

}  // namespace

GroundStyle GroundStyle::of(std::span<const Material> materials, std::size_t image_side) {
  GroundStyle style{{materials.begin(), materials.end()}, {}, image_side};
  for (const Material& material : materials) {
    const auto first = std::ranges::find(materials, material.textures, &Material::textures);
    if (&*first != &material) {
      style.means.push_back(style.means[static_cast<std::size_t>(first - materials.begin())]);
      continue;
    }
    const TextureSet& set = *material.textures;
    const float occlusion = color_at(resized(set.occlusion, 1, 1, Encoding::linear), 0, 0, Encoding::linear).x;
    style.means.emplace_back(mean_color(set.color) + 1e-4F, occlusion + 1e-4F);
  }
  return style;
}

LookValues look_values(const Surroundings& around, const Viewpoint& viewpoint, const GroundStyle& ground) {
  KNOLL_ASSERT(!ground.materials.empty() && ground.means.size() == ground.materials.size());
  const Look& look = around.look;
  LookValues values;
  Rows& rows = values.rows;
  rows[up_row] = {around.up, around.curvature};
  rows[eye_row] = {around.eye_altitude, viewpoint.pixel_angle, around.is_in_space ? 1 : 0, 0};
  rows[sun_light_row] = {to_linear(look.sun_color) * static_cast<float>(2.6 * look.sun_strength), 0};
  const Vec3 sky = mix(to_linear(look.sky_color), to_linear(look.haze_color), 0.3F);
  rows[sky_light_row] = {sky * static_cast<float>(0.72 * look.sky_light), 0};
  rows[bounce_light_row] = {typical_albedo(ground) * static_cast<float>(look.sky_light), 0};
  fill_air(rows, around, viewpoint);
  fill_water(rows, around, viewpoint);
  fill_wind(rows, around, viewpoint);
  const double warp = 2.3 * ground.materials.front().far_scale;
  rows[warp_place_row] = {place_in_pattern(viewpoint.eye, warp, noise_period), 1 / warp};
  rows[texture_row] = {ground.image_side, around.metre, 0, 0};
  rows[grade_row] = {exact_exp2(look.exposure), look.saturation, look.tone_mapping == ToneMapping::filmic ? 1 : 0, 0};
  values.materials = material_table(ground, viewpoint.eye, around.eye_altitude);
  fill_lights(values, around);
  return values;
}

}  // namespace knoll
