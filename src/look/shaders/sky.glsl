// All that lies behind the meshes: the air, the sun, stars and nebulae, and the sea out to the horizon.

vec3 knoll_stars(KnollLook look, vec3 ray) {
  vec3 cell = floor(ray * 110.0);
  uvec3 bits = uvec3(cell + 1000.0) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint hash = (bits.x ^ bits.y ^ bits.z) * 0x2C1B3C6Du;
  hash = (hash ^ (hash >> 15u)) * 0x297A2D39u;
  vec4 shares = vec4(uvec4(hash & 255u, (hash >> 8u) & 255u, (hash >> 16u) & 255u, hash >> 24u)) / 255.0;
  vec3 apart = normalize(cell + 0.25 + 0.5 * shares.xyz) - ray;
  float size = max(0.0005, 0.7 * look.pixel_angle);
  float brightness = pow(shares.w, 60.0) * 1.4 + pow(shares.w, 7.0) * 0.035;
  vec3 color = mix(vec3(1.0, 0.8, 0.62), vec3(0.7, 0.82, 1.0), shares.y);
  return color * brightness * exp(-dot(apart, apart) / (size * size));
}

// Glowing gas in a broad band round the sky, with lanes of dust before it.
vec3 knoll_nebula(KnollLook look, sampler3D noises, vec3 ray) {
  vec3 place = ray * 2.6 + 7.0;
  place += 0.3 * knoll_noise(noises, place * 1.3).yzw;
  vec3 sum = knoll_grey(0.0);
  float weight = 0.5;
  for (float frequency = 1.0; frequency < 2.0 * KNOLL_CLOUD_DETAIL + float(look.rolled); frequency *= 2.1) {
    vec4 n = knoll_noise(noises, place * frequency + weight * 17.0);
    sum += weight * vec3(n.x, n.y, abs(n.z) - 0.3);
    place += n.yzw * (0.16 / frequency);
    weight *= 0.6;
  }
  float band = dot(ray, vec3(0.42, 0.86, -0.29)) + 0.25 * sum.y;
  float gas = knoll_saturate(0.7 * sum.x + exp(-4.0 * band * band) * 0.55 + 1.1 * look.nebula_cover - 0.55);
  float clear = smoothstep(-0.3, 0.12, sum.z);
  vec3 tint = mix(look.nebula_color, look.haze_color, smoothstep(-0.25, 0.35, sum.y));
  vec3 glow = (0.13 * tint + 0.05 * gas * gas) * gas * gas * mix(0.3, 1.0, clear);
  return (0.007 * look.nebula_color + glow) * min(5.0 * look.nebula_cover, 1.0);
}

// The sun, the stars and nebulae. The glow of the air drowns the stars.
vec3 knoll_beyond_air(KnollLook look, sampler3D noises, vec3 ray, vec3 air_glow) {
  float from_sun = length(ray - look.sun);
  vec3 beyond = look.sun_light * (14.0 * (1.0 - smoothstep(0.008, 0.011, from_sun)) + 0.5 * exp(-60.0 * from_sun));
  if (look.nebula_cover > 0.0) beyond += knoll_nebula(look, noises, ray);
  if (look.stars > 0.0) beyond += knoll_stars(look, ray) * look.stars * exp(-45.0 * knoll_luminance(air_glow));
  return beyond;
}

// The light along a ray that meets no mesh. Below the horizon of a world with a sea, that is deep water.
vec3 knoll_sky(KnollLook look, sampler3D noises, vec3 ray) {
  KnollWater water = knoll_sea_along(look, ray);
  KnollVeil veil = knoll_air(look, ray, water.range);
  vec3 behind;
  if (water.range < KNOLL_FAR) {
    KnollWaterSurface sea = knoll_water(look, noises, water, ray, 100.0 * look.sea_clarity);
    behind = knoll_lit_water(look, sea, ray, 1.0, knoll_mirrored_sky(look, sea, ray)).rgb;
  } else {
    behind = knoll_beyond_air(look, noises, ray, veil.glow);
  }
  return knoll_through(knoll_with_clouds(look, noises, veil, ray, water.range), behind);
}
