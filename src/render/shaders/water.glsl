// The sea has no mesh: each ray is intersected with sea level analytically, so there is no z-fighting with the ground.
// Rivers and lakes are meshes. Both kinds of water are shaded here.

uniform vec3 u_sea;  // 1 if there is one; its level above the eye; how deep one sees into it.
uniform vec3 u_sea_color;
uniform vec3 u_shallows_color;
uniform vec4 u_river;  // The colour of rivers and lakes, and how deep one sees into them.
uniform vec4 u_waves;  // The eye's place in the waves' noise, and 1 / their size.

// Where a ray meets water.
struct Water {
  float distance;  // FAR if it does not.
  float inland;    // 0 for the sea and 1 for rivers and lakes. They mix at a river's mouth.
  float rapids;    // 1 where it falls steeply.
};

const Water NO_WATER = Water(FAR, 0.0, 0.0);

Water sea_along(vec3 ray) {
  vec2 wet = stretch_below(ray, u_sea.y);
  return Water(u_sea.x > 0.0 && wet.y > wet.x ? wet.x : FAR, 0.0, 0.0);
}

Water fresh_water(vec3 ray, float distance, vec3 normal) {
  float inland = u_sea.x > 0.0 ? smoothstep(0.0, 0.6 * u_river.w, rise_at(ray * distance) - u_sea.y) : 1.0;
  return Water(distance, inland, smoothstep(0.12, 0.8, length(cross(normal, u_up))));
}

float clarity_of(Water water) { return 1.0 / mix(1.0 / u_sea.z, 1.0 / u_river.w, water.inland); }

// The reflection of the land along a ray from the water: rgb is its light, and alpha how much of the sky it hides.
#if defined(DEFERRED) && !defined(BLENDED)
vec4 mirrored(vec3 origin, vec3 ray);
#else
vec4 mirrored(vec3 origin, vec3 ray) { return vec4(0.0); }
#endif

// `bed` is the light from the ground `depth` below the surface, as if it were dry.
vec3 water_color(Water water, vec3 ray, vec3 bed, float depth) {
  vec3 p = ray * water.distance;
  vec3 up = up_at(p);
  float steepness = max(-dot(ray, up), 0.0);
  float footprint = water.distance * u_pixel_angle * u_waves.w * inversesqrt(steepness + 0.01);
  float swell = mix(0.05, 0.018 + 0.1 * water.rapids, water.inland);
  vec3 tilt = vec3(0.0);
  float roughness = 0.012;
  float froth = 0.0;
  for (float frequency = 1.0; frequency < WAVE_DETAIL + float(u_rolled); frequency *= 2.0) {
    float seen = saturate(1.5 - 2.0 * footprint * frequency);
    vec4 n = noise_at((p * u_waves.w + u_waves.xyz) * frequency) * seen;
    tilt += swell * n.xyz;
    froth += n.w;
    roughness += 0.005 * (1.0 - seen);
  }
  tilt -= up * dot(tilt, up);
  vec3 normal = normalize(up + tilt);

  vec3 sun = sunlight_at(up) * sun_reaching(p, up);
  vec3 light = sun * saturate(dot(up, u_sun)) + skylight_at(up);
  float murk = depth / clarity_of(water) * (1.6 - 0.6 * steepness);
  vec3 shallows = mix(u_shallows_color, sqrt(u_shallows_color) * 0.8, water.inland);
  vec3 body = mix(u_shallows_color * mix(0.3, 0.2, water.inland), mix(u_sea_color, u_river.rgb, water.inland), 1.0 - exp(-0.8 * murk)) * light;
  vec3 color = mix(body, bed * pow(shallows, vec3(min(2.5 * murk, 1.5))), exp(-1.7 * murk));

  // At a glancing angle only the near sides of the waves show, so they differ little.
  float mirror = mix(0.02, 0.06, water.inland) + 0.6 * pow(1.0 - saturate(mix(steepness, -dot(ray, normal), 0.5) + 0.03), 5.0);
  vec3 away = reflect(ray, normalize(up + 0.5 * tilt));
  vec4 land = mirrored(p, normalize(away + up * max(0.01 - dot(away, up), 0.0)));
  color = mix(color, mix(sky_from(p, reflect(ray, up), up), land.rgb, land.a * mix(0.6, 1.0, water.inland)), mirror * saturate(30.0 * murk));
  vec3 halfway = normalize(u_sun - ray);
  float aligned = saturate(dot(halfway, normal));
  float lobe = aligned * aligned * (roughness - 1.0) + 1.0;
  float fresnel = 0.02 + 0.98 * pow(1.0 - saturate(dot(halfway, u_sun)), 5.0);
  color += sun * min(fresnel * roughness / (4.0 * lobe * lobe * (steepness + 0.15)), 3.0) * saturate(30.0 * murk);

  float surf = saturate(1.0 - depth / (0.035 * u_sea.z * max(1.2 + 0.7 * froth, 0.1))) * saturate(1.5 - footprint);
  float foam = mix(surf, saturate(1.6 * water.rapids - 0.3 + 1.2 * sqrt(water.rapids) * froth), water.inland);
  return mix(color, 0.7 * light, 0.55 * foam * saturate(200.0 * murk));
}
