// The sea is a level, met exactly by each ray, so it never fights with the ground for a pixel.

uniform vec3 u_sea;  // 1 if there is one; its level above the eye; how deep one sees into it.
uniform vec3 u_water_color;
uniform vec3 u_shallows_color;
uniform vec4 u_waves;  // The eye's place in the waves' noise, and 1 / their size.

// How far along a ray the sea begins; FAR if it does not.
float sea_distance(vec3 ray) {
  vec2 wet = stretch_below(ray, u_sea.y);
  return u_sea.x > 0.0 && wet.y > wet.x ? wet.x : FAR;
}

// `bed` is the light from the ground `depth` below the surface, as if it were dry.
vec3 sea(vec3 ray, float distance, vec3 bed, float depth) {
  vec3 p = ray * distance;
  vec3 up = up_at(p);
  float steepness = max(-dot(ray, up), 0.0);
  float footprint = distance * u_pixel_angle * u_waves.w * inversesqrt(steepness + 0.01);
  vec3 tilt = vec3(0.0);
  float roughness = 0.012;
  float froth = 0.0;
  for (float frequency = 1.0; frequency < WAVE_DETAIL; frequency *= 2.0) {
    float seen = saturate(1.5 - 2.0 * footprint * frequency);
    vec4 n = noise_at((p * u_waves.w + u_waves.xyz) * frequency) * seen;
    tilt += 0.05 * n.xyz;
    froth += n.w;
    roughness += 0.005 * (1.0 - seen);
  }
  vec3 normal = normalize(up + tilt - up * dot(tilt, up));

  vec3 sun = sunlight_at(up) * sun_reaching(p, up);
  vec3 light = sun * saturate(dot(up, u_sun)) + skylight_at(up);
  float murk = depth / u_sea.z * (1.6 - 0.6 * steepness);
  vec3 body = mix(u_shallows_color * 0.3, u_water_color, 1.0 - exp(-0.8 * murk)) * light;
  vec3 color = mix(body, bed * pow(u_shallows_color, vec3(min(2.5 * murk, 1.5))), exp(-1.7 * murk));

  // At a glancing angle only the near sides of the waves show, so they differ little.
  float mirror = 0.02 + 0.6 * pow(1.0 - saturate(mix(steepness, -dot(ray, normal), 0.5) + 0.03), 5.0);
  color = mix(color, sky_from(p, reflect(ray, up), up), mirror * saturate(30.0 * murk));
  vec3 halfway = normalize(u_sun - ray);
  float aligned = saturate(dot(halfway, normal));
  float lobe = aligned * aligned * (roughness - 1.0) + 1.0;
  float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(halfway, u_sun)), 5.0);
  color += sun * min(fresnel * roughness / (4.0 * lobe * lobe * (steepness + 0.15)), 3.0) * saturate(30.0 * murk);

  float foam = saturate(1.0 - depth / (0.035 * u_sea.z * max(1.2 + 0.7 * froth, 0.1))) * saturate(1.5 - footprint);
  return mix(color, 0.7 * light, 0.55 * foam * saturate(200.0 * murk));
}
