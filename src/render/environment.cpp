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
  const double floor = around.sea_level.value_or(around.heights.low);
  const double air_height = std::max(20'000 * around.metre, look.haze_height);
  gl::set("u_air_depth", to_linear(look.sky_color) * 0.42F);
  gl::set("u_haze_color", to_linear(look.haze_color));
  gl::set("u_air",
          glm::vec4(around.eye_altitude - floor, 1 / air_height, 1 / look.haze_height, 1 / look.haze_distance));
  gl::set("u_reddening", 1.0);
  gl::set("u_twilight", 0.2);
  gl::set("u_air_steps", look.quality == Quality::high ? 4 : 1);

  const double deck = std::max(around.heights.high + 0.16 * air_height, around.eye_altitude + 0.05 * air_height);
  const double cloud_size = 0.2 * air_height;
  gl::set("u_clouds", glm::vec4(look.clouds, deck - around.eye_altitude, 1 / cloud_size, 1));
  gl::set("u_cloud_offset", place_in_pattern(camera.eye, cloud_size, 2 * noise_period));
}

void apply_water(const Camera& camera, const Surroundings& around) {
  const Look& look = around.look;
  const double wave = 14 * around.metre;
  gl::set("u_sea",
          Vec3(around.sea_level ? 1 : 0, around.sea_level.value_or(0) - around.eye_altitude, look.water_clarity));
  gl::set("u_water_color", to_linear(look.water_color));
  gl::set("u_shallows_color", to_linear(look.shallows_color) + 1e-4F);
  gl::set("u_waves", glm::vec4(place_in_pattern(camera.eye, wave, noise_period), 1 / wave));
}

}  // namespace

void apply_environment(const Camera& camera, const Surroundings& around, int rows, const Vec3& albedo) {
  const Look& look = around.look;
  gl::set("u_up", Vec3(around.up));
  gl::set("u_curvature", around.curvature);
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
