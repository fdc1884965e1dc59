// The sky and the haze between the eye and the ground: single scattering in two layers that thin out with height.

uniform vec3 u_sun_light;
uniform vec3 u_air_depth;     // Optical depth of the air, straight up from the floor.
uniform vec3 u_haze_color;
uniform vec4 u_air;           // The eye's height above the floor; 1 / air height; 1 / haze height; 1 / haze distance.
uniform float u_reddening;
uniform float u_veil;         // How much of the air counts between the eye and something solid.
uniform vec3 u_horizon;       // How much thicker the air is along the horizon, and the sine of its dip.
uniform float u_twilight;     // How far below the horizon the sun still lights the air.
uniform int u_air_steps;
uniform vec4 u_clouds;        // Cover; their level above the eye; 1 / their size; the stars' brightness.
uniform vec3 u_cloud_offset;
uniform vec4 u_nebula;        // rgb: one of its two colours (the other is the haze's); a: its cover, 0 if there is air.
uniform int u_is_in_space;

// The transmittance of sunlight. `elevation` is the sine of the sun's elevation, and `overhead` the fraction of the
// atmosphere that lies above the point.
vec3 sun_tint(float elevation, float overhead) {
  float path = 1.0 / (max(elevation, 0.0) + 0.045) + 70.0 * max(-elevation, 0.0) - 0.95;
  return exp(-vec3(0.012, 0.04, 0.072) * (path * overhead * u_reddening));
}

float daylight(float elevation) {
  float lit = smoothstep(-u_twilight, 0.4 * u_twilight, elevation);
  return lit * lit;
}

// The mean of exp(-x) as x goes evenly from one value to the other.
float mean_density(float from, float to) {
  float low = max(min(from, to), 0.0);
  float span = max(max(from, to) - low, 1e-3);
  return exp(-low) * (1.0 - exp(-span)) / span;
}

// The effect of the atmosphere along a ray: `light` is the in-scattered light, and `clarity` the transmittance.
struct Veil {
  vec3 light;
  vec3 clarity;
};

// Integrates scattering along the ray from `origin`, between the distances stretch.x and stretch.y.
Veil veil_along(vec3 origin, vec3 ray, vec2 stretch, int steps, float share_of_air) {
  Veil veil = Veil(vec3(0.0), vec3(1.0));
  float toward = dot(ray, u_sun);
  float air_phase = 0.8 + 0.35 * toward * toward;
  float halo = 0.42 * inversesqrt(1.58 - 1.523 * toward);
  vec3 haze_glow = u_haze_color * (0.62 + u_sun_light * (0.13 * halo * halo * halo + 0.03 * (toward + 1.0)));
  float from = stretch.x;
  float from_height = u_air.x + rise_at(origin + ray * from);
  for (int i = 1; i <= steps; ++i) {
    float share = float(i) / float(steps);
    // When the ray starts inside the atmosphere, the steps are shorter near its start, which matters most.
    float to = mix(stretch.x, stretch.y, stretch.x > 0.0 ? share : share * share);
    float to_height = u_air.x + rise_at(origin + ray * to);
    float thickness = mean_density(from_height * u_air.y, to_height * u_air.y);
    vec3 air = u_air_depth * ((to - from) * u_air.y * thickness * share_of_air);
    float haze = (to - from) * u_air.w * mean_density(from_height * u_air.z, to_height * u_air.z);
    float elevation = dot(up_at(origin + ray * (0.5 * (from + to))), u_sun);
    vec3 depth = air + haze + 1e-7;
    vec3 source = air * sun_tint(elevation, 0.05 + (0.45 + 0.42 * max(share_of_air - 1.0, 0.0)) * thickness) * air_phase + haze * haze_glow * sun_tint(elevation, 0.7);
    vec3 passed = exp(-depth);
    veil.light += veil.clarity * (1.0 - passed) * source / depth * daylight(elevation);
    veil.clarity *= passed;
    from = to;
    from_height = to_height;
  }
  return veil;
}

Veil veil_to(vec3 ray, float distance) {
  vec2 stretch = stretch_below(ray, 7.0 / u_air.y - u_air.x);
  stretch.y = min(stretch.y, min(distance, stretch.x + 300.0 / u_air.y));
  if (stretch.y <= stretch.x) return Veil(vec3(0.0), vec3(1.0));
  float along_horizon = 1.0 + u_horizon.x * exp(-6.0 * max(dot(ray, u_up) + u_horizon.y, 0.0));
  return veil_along(vec3(0.0), ray, stretch, u_air_steps, distance < FAR ? u_veil : along_horizon);
}

// The sky as water mirrors it.
vec3 sky_from(vec3 origin, vec3 ray, vec3 up) {
  float reach = 3.0 / (u_air.y * (max(dot(ray, up), 0.0) + 0.02 + sqrt(u_curvature / u_air.y)));
  return veil_along(origin, ray, vec2(0.0, reach), 2, 1.0 + u_horizon.x * exp(-6.0 * max(dot(ray, up), 0.0))).light;
}

vec3 stars(vec3 ray) {
  vec3 cell = floor(ray * 110.0);
  uvec3 bits = uvec3(ivec3(cell) + 1000) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint random = (bits.x ^ bits.y ^ bits.z) * 0x2C1B3C6Du;
  random = (random ^ (random >> 15)) * 0x297A2D39u;
  vec4 shares = vec4((uvec4(random) >> uvec4(0, 8, 16, 24)) & 255u) / 255.0;
  vec3 apart = normalize(cell + 0.25 + 0.5 * shares.xyz) - ray;
  float size = max(0.0005, 0.7 * u_pixel_angle);
  float brightness = pow(shares.w, 60.0) * 1.4 + pow(shares.w, 7.0) * 0.035;
  return mix(vec3(1.0, 0.8, 0.62), vec3(0.7, 0.82, 1.0), shares.y) * brightness * exp(-dot(apart, apart) / (size * size));
}

// Blends the cloud layer over the colour `behind`, if the ray meets the clouds before `distance`.
vec3 with_clouds(vec3 behind, vec3 ray, float distance) {
  vec2 under = stretch_below(ray, u_clouds.y);
  float reach = u_clouds.y > 0.0 ? under.y : under.x;
  if (u_clouds.x <= 0.0 || under.y < under.x || reach >= min(distance, 0.5 * FAR)) return behind;
  vec3 p = ray * reach * u_clouds.z + u_cloud_offset;
  vec3 up = up_at(ray * reach);
  float footprint = reach * u_pixel_angle * u_clouds.z / max(abs(dot(ray, up)), 0.02);
  p += 0.55 * noise_at(p * 0.5).yzw;
  float density = 0.0;
  float weight = 0.5;
  for (float frequency = 1.0; frequency < CLOUD_DETAIL + float(u_rolled); frequency *= 2.0) {
    vec4 n = noise_at(p * frequency + weight * 17.0);
    density += weight * n.x * saturate(2.0 - 2.5 * footprint * frequency);
    p += n.yzw * (0.22 / frequency);
    weight *= 0.58;
  }
  float cover = smoothstep(0.0, 0.55, density - 0.42 + 0.95 * u_clouds.x);
  if (u_clouds.y < 0.0) cover *= smoothstep(0.2, 0.55, -dot(ray, up));
  float elevation = dot(up, u_sun);
  float toward = max(dot(ray, u_sun), 0.0);
  vec3 lit = u_sun_light * sun_tint(elevation, u_clouds.y < 0.0 ? 0.2 : 0.8) * (0.3 + 0.3 * toward * toward * toward) * (1.0 - 0.2 * cover) + 0.35 * u_haze_color;
  Veil veil = veil_to(ray, reach);
  return mix(behind, lit * daylight(elevation) * veil.clarity + veil.light, 0.9 * cover);
}

// Glowing gas in a broad band round the sky, with lanes of dust before it.
vec3 nebula(vec3 ray) {
  vec3 p = ray * 2.6 + 7.0;
  p += 0.3 * noise_at(p * 1.3).yzw;
  vec3 sum = vec3(0.0);
  float weight = 0.5;
  for (float frequency = 1.0; frequency < 2.0 * CLOUD_DETAIL + float(u_rolled); frequency *= 2.1) {
    vec4 n = noise_at(p * frequency + weight * 17.0);
    sum += weight * vec3(n.x, n.y, abs(n.z) - 0.3);
    p += n.yzw * (0.16 / frequency);
    weight *= 0.6;
  }
  float band = dot(ray, vec3(0.42, 0.86, -0.29)) + 0.25 * sum.y;
  float gas = saturate(0.7 * sum.x + exp(-4.0 * band * band) * 0.55 + 1.1 * u_nebula.a - 0.55);
  float clear = smoothstep(-0.3, 0.12, sum.z);
  vec3 tint = mix(u_nebula.rgb, u_haze_color, smoothstep(-0.25, 0.35, sum.y));
  return (0.007 * u_nebula.rgb + (0.13 * tint + 0.05 * gas * gas) * gas * gas * mix(0.3, 1.0, clear)) * min(5.0 * u_nebula.a, 1.0);
}

// The sun, the stars and nebulae. Bright air drowns the stars.
vec3 beyond_air(vec3 ray, Veil veil) {
  float from_sun = length(ray - u_sun);
  vec3 beyond = u_sun_light * (14.0 * (1.0 - smoothstep(0.008, 0.011, from_sun)) + 0.5 * exp(-60.0 * from_sun));
  if (u_nebula.a > 0.0) beyond += nebula(ray);
  if (u_clouds.w > 0.0) beyond += stars(ray) * u_clouds.w * exp(-45.0 * luminance(veil.light));
  return beyond;
}
