#include "render/environment.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "render/gpu_materials.hpp"
#include "scene/color.hpp"

namespace knoll {
namespace {

constexpr double noise_period = 32;

void apply_air(const Camera& camera, const Surroundings& around) {
  const Look& look = around.look;
  const bool is_round = around.curvature > 0;
  const double radius = is_round ? 1 / around.curvature - around.eye_altitude : 1e300;
  const double floor = around.sea_level.value_or(is_round ? around.heights.at(0.4) : around.heights.low);
  const double air_height = look.air_height.value_or(20'000 * around.metre);
  const double above = around.eye_altitude - floor;
  gl::set("u_air_depth", to_linear(look.sky_color) * static_cast<float>(0.42 * look.air));
  gl::set("u_haze_color", to_linear(look.haze_color));
  gl::set("u_air",
          glm::vec4(above, 1 / air_height, 1 / look.haze_height, std::min(look.air, 1.0) / look.haze_distance));
  gl::set("u_reddening", look.air * (is_round ? 1.7 : 1));
  gl::set("u_twilight", look.air > 0 ? 0.2 + 0.5 * std::sqrt(air_height / radius) : 0.12);
  gl::set("u_air_steps", (look.quality == Quality::high ? 4 : 1) * (is_round ? 3 : 1));
  // Air dense enough to make a blue sky in a small planet's thin atmosphere would hide nearby ground. So only a
  // fraction of it counts between the eye and solid surfaces.
  const double from_the_ground = std::min(1.0, 1.6 * air_height / std::min(radius, 30'000 * around.metre));
  gl::set("u_veil", mix(from_the_ground, is_round ? 0.3 : 1.0, smoothstep(1.0, 7.0, above / air_height)));

  // A small planet's horizon is too near for the air to redden it, so the air is made thicker along the horizon.
  const double smallness = is_round ? saturate(40 * air_height / radius) : 0;
  const double nearness = 1 - smoothstep(1.0, 4.0, above / air_height);
  gl::set("u_horizon", Vec3(5 * smallness * nearness, is_round ? std::sqrt(2 * std::max(above, 0.0) / radius) : 0, 0));

  const double deck = is_round
                          ? std::max(around.heights.high, floor + 0.5 * air_height) + 0.1 * air_height
                          : std::max(around.heights.high + 0.16 * air_height, around.eye_altitude + 0.05 * air_height);
  // From orbit a large planet shows weather systems, not single clouds.
  const double on_planet = above > 7 * air_height
                               ? 0.16 * radius
                               : std::min(0.16 * radius, std::max(3.2 * air_height * smallness, 0.2 * air_height));
  const double size = is_round ? on_planet : 0.2 * air_height;
  gl::set("u_clouds", glm::vec4(look.air > 0 ? look.clouds : 0, deck - around.eye_altitude, 1 / size, look.stars));
  gl::set("u_cloud_offset", place_in_pattern(camera.eye, size, 2 * noise_period));
}

void apply_water(const Camera& camera, const Surroundings& around) {
  const Look& look = around.look;
  const double wave = 7 * around.metre;
  gl::set("u_sea",
          Vec3(around.sea_level ? 1 : 0, around.sea_level.value_or(0) - around.eye_altitude, look.sea_clarity));
  gl::set("u_levels", Vec3(around.eye_altitude, around.sea_level.value_or(0), around.sea_level ? 1 : 0));
  gl::set("u_sea_color", to_linear(look.sea_color));
  gl::set("u_shallows_color", to_linear(look.shallows_color) + 1e-4F);
  gl::set("u_river", glm::vec4(to_linear(look.river_color), look.river_clarity));
  gl::set("u_waves", glm::vec4(place_in_pattern(camera.eye, wave, noise_period), 1 / wave));
}

}  // namespace

void apply_environment(const Camera& camera, const Surroundings& around, int rows, const Vec3& albedo) {
  const Look& look = around.look;
  gl::set("u_up", Vec3(around.up));
  gl::set("u_curvature", around.curvature);
  gl::set("u_nebula", glm::vec4(to_linear(look.sky_color), look.air == 0 ? look.clouds : 0));
  gl::set("u_is_in_space", around.is_in_space ? 1 : 0);
  gl::set("u_rays", glm::mat3(camera.ray(1, 0) - camera.forward, camera.ray(0, 1) - camera.forward, camera.forward));
  gl::set("u_pixel_angle", 2 * camera.half_height / rows);
  gl::set("u_cell_angle", around.cell_angle);

  gl::set("u_sun", Vec3(around.sun));
  gl::set("u_sun_light", to_linear(look.sun_color) * static_cast<float>(2.6 * look.sun_strength));
  gl::set("u_sky_light",
          mix(to_linear(look.sky_color), to_linear(look.haze_color), 0.3F) * static_cast<float>(0.72 * look.sky_light));
  gl::set("u_bounce_light", albedo * static_cast<float>(look.sky_light));
  gl::set("u_occlusion", look.occlusion);
  apply_air(camera, around);
  apply_water(camera, around);

  gl::set("u_grade",
          Vec3(exact_exp2(look.exposure), look.saturation, look.tone_mapping == ToneMapping::filmic ? 1 : 0));
  const Color flat = around.background.value_or(Color{});
  gl::set("u_background", glm::vec4(flat.red, flat.green, flat.blue, around.background ? 1 : 0));
}

}  // namespace knoll
