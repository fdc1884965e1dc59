// The haze between the eye and the ground: single scattering in two layers that thin out with height, and the clouds.

// What the air does along a ray: the eye gets what lies behind times `clarity`, plus `glow`.
struct KnollVeil {
  vec3 glow;
  vec3 clarity;
};

KnollVeil knoll_no_veil() {
  KnollVeil veil;
  veil.glow = knoll_grey(0.0);
  veil.clarity = knoll_grey(1.0);
  return veil;
}

vec3 knoll_through(KnollVeil veil, vec3 behind) { return behind * veil.clarity + veil.glow; }

// The transmittance of sunlight. `elevation` is the sine of the sun's elevation, and `overhead` the fraction of the
// atmosphere that lies above the point.
vec3 knoll_sun_tint(KnollLook look, float elevation, float overhead) {
  float path = 1.0 / (max(elevation, 0.0) + 0.045) + 70.0 * max(-elevation, 0.0) - 0.95;
  return exp(-vec3(0.012, 0.04, 0.072) * (path * overhead * look.reddening));
}

float knoll_daylight(KnollLook look, float elevation) {
  float share = smoothstep(-look.twilight, 0.4 * look.twilight, elevation);
  return share * share;
}

// The mean of exp(-x) as x goes evenly from one value to the other.
float knoll_mean_density(float from, float to) {
  float low = max(min(from, to), 0.0);
  float span = max(max(from, to) - low, 1e-3);
  return exp(-low) * (1.0 - exp(-span)) / span;
}

// Integrates scattering along the ray from `origin`, between the distances stretch.x and stretch.y.
KnollVeil knoll_air_along(KnollLook look, vec3 origin, vec3 ray, vec2 stretch, int steps, float share_of_air) {
  KnollVeil veil = knoll_no_veil();
  float toward = dot(ray, look.sun);
  float air_phase = 0.8 + 0.35 * toward * toward;
  float halo = 0.42 * inversesqrt(1.58 - 1.523 * toward);
  vec3 haze_glow = look.haze_color * (0.62 + look.sun_light * (0.13 * halo * halo * halo + 0.03 * (toward + 1.0)));
  float from = stretch.x;
  float from_height = look.above_floor + knoll_rise(look, origin + ray * from);
  for (int i = 1; i <= steps; i++) {
    float share = float(i) / float(steps);
    // When the ray starts inside the atmosphere, the steps are shorter near its start, which matters most.
    float to = mix(stretch.x, stretch.y, stretch.x > 0.0 ? share : share * share);
    float to_height = look.above_floor + knoll_rise(look, origin + ray * to);
    float thickness = knoll_mean_density(from_height * look.air_thinning, to_height * look.air_thinning);
    vec3 air = look.air_depth * ((to - from) * look.air_thinning * thickness * share_of_air);
    float haze = (to - from) * look.haze_density *
                 knoll_mean_density(from_height * look.haze_thinning, to_height * look.haze_thinning);
    float elevation = dot(knoll_up(look, origin + ray * (0.5 * (from + to))), look.sun);
    float overhead = 0.05 + (0.45 + 0.42 * max(share_of_air - 1.0, 0.0)) * thickness;
    vec3 depth = air + haze + 1e-7;
    vec3 source = air * knoll_sun_tint(look, elevation, overhead) * air_phase +
                  haze * haze_glow * knoll_sun_tint(look, elevation, 0.7);
    vec3 passed = exp(-depth);
    veil.glow += veil.clarity * (1.0 - passed) * source / depth * knoll_daylight(look, elevation);
    veil.clarity *= passed;
    from = to;
    from_height = to_height;
  }
  return veil;
}

// The air between the eye and something `range` metres along a ray, which is KNOLL_FAR for the sky.
KnollVeil knoll_air(KnollLook look, vec3 ray, float range) {
  vec2 stretch = knoll_stretch_below(look, ray, 7.0 / look.air_thinning - look.above_floor);
  stretch.y = min(stretch.y, min(range, stretch.x + 300.0 / look.air_thinning));
  if (stretch.y <= stretch.x) return knoll_no_veil();
  float along_horizon = 1.0 + look.horizon_thickness * exp(-6.0 * max(dot(ray, look.up) + look.horizon_dip, 0.0));
  int steps = KNOLL_AIR_STEPS * (look.curvature > 0.0 ? 3 : 1) + look.rolled;
  return knoll_air_along(look, knoll_grey(0.0), ray, stretch, steps, range < KNOLL_FAR ? look.veil : along_horizon);
}

// Adds the cloud layer to a veil, if the ray meets the clouds before `range`.
KnollVeil knoll_with_clouds(KnollLook look, sampler3D noises, KnollVeil veil, vec3 ray, float range) {
  vec2 under = knoll_stretch_below(look, ray, look.cloud_rise);
  float reach = look.cloud_rise > 0.0 ? under.y : under.x;
  if (look.cloud_cover <= 0.0 || under.y < under.x || reach >= min(range, 0.5 * KNOLL_FAR)) return veil;
  vec3 place = ray * reach * look.cloud_place.w + look.cloud_place.xyz;
  vec3 up = knoll_up(look, ray * reach);
  float footprint = reach * look.pixel_angle * look.cloud_place.w / max(abs(dot(ray, up)), 0.02);
  place += 0.55 * knoll_noise(noises, place * 0.5).yzw;
  float density = 0.0;
  float weight = 0.5;
  for (float frequency = 1.0; frequency < KNOLL_CLOUD_DETAIL + float(look.rolled); frequency *= 2.0) {
    vec4 n = knoll_noise(noises, place * frequency + weight * 17.0);
    density += weight * n.x * knoll_saturate(2.0 - 2.5 * footprint * frequency);
    place += n.yzw * (0.22 / frequency);
    weight *= 0.58;
  }
  float cover = smoothstep(0.0, 0.55, density - 0.42 + 0.95 * look.cloud_cover);
  if (look.cloud_rise < 0.0) cover *= smoothstep(0.2, 0.55, -dot(ray, up));
  float elevation = dot(up, look.sun);
  float toward = max(dot(ray, look.sun), 0.0);
  vec3 sunlit = look.sun_light * knoll_sun_tint(look, elevation, look.cloud_rise < 0.0 ? 0.2 : 0.8);
  vec3 cloud = sunlit * (0.3 + 0.3 * toward * toward * toward) * (1.0 - 0.2 * cover) + 0.35 * look.haze_color;
  KnollVeil clouded;
  cloud = knoll_through(knoll_air(look, ray, reach), cloud * knoll_daylight(look, elevation));
  clouded.glow = mix(veil.glow, cloud, 0.9 * cover);
  clouded.clarity = veil.clarity * (1.0 - 0.9 * cover);
  return clouded;
}

// The air and the clouds between the eye and a point.
KnollVeil knoll_haze(KnollLook look, sampler3D noises, vec3 position) {
  float range = length(position);
  return knoll_with_clouds(look, noises, knoll_air(look, position / range, range), position / range, range);
}

// The same as one colour and the share of it that is mixed in, for an engine's fog.
vec4 knoll_fog(KnollVeil veil) {
  float share = max(1.0 - knoll_luminance(veil.clarity), 1e-5);
  return vec4(veil.glow / share, share);
}
