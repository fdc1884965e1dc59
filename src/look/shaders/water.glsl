// The sea, rivers and lakes.

// The sea's mesh is too coarse to know the shore. So the ground under it takes this share of the water's absorption
// and all of the surf, at each pixel, and the mesh takes the rest.
#define KNOLL_BED_SHARE 0.7

// Where a ray meets water.
struct KnollWater {
  float range;   // KNOLL_FAR if it does not.
  float inland;  // 0 for the sea and 1 for rivers and lakes. They mix at a river's mouth.
  float rapids;  // 1 where it falls steeply.
  vec3 flow;     // Metres a second.
};

KnollWater knoll_no_water() {
  KnollWater water;
  water.range = KNOLL_FAR;
  water.inland = 0.0;
  water.rapids = 0.0;
  water.flow = knoll_grey(0.0);
  return water;
}

// The sea's level is met exactly, at any distance.
KnollWater knoll_sea_along(KnollLook look, vec3 ray) {
  KnollWater water = knoll_no_water();
  vec2 wet = knoll_stretch_below(look, ray, look.sea_rise);
  if (look.has_sea && wet.y > wet.x) water.range = wet.x;
  return water;
}

float knoll_rapids(KnollLook look, vec3 position, vec3 normal) {
  return smoothstep(0.035, 0.5, length(cross(normal, knoll_up(look, position))));
}

KnollWater knoll_fresh_water(KnollLook look, vec3 position, float rapids, vec3 flow) {
  KnollWater water;
  float over_sea = knoll_rise(look, position) - look.sea_rise;
  water.range = length(position);
  water.inland = look.has_sea ? smoothstep(0.0, 0.6 * look.river_clarity, over_sea) : 1.0;
  water.rapids = rapids;
  water.flow = flow;
  return water;
}

// The depth that colours the water in front of a point which is `range` metres along the ray. A glancing ray passes
// through more water than the point's own depth.
float knoll_depth_behind(KnollLook look, KnollWater water, vec3 ray, float range) {
  float level = water.inland > 0.0 ? knoll_rise(look, ray * water.range) : look.sea_rise;
  return max(level - knoll_rise(look, ray * range), 0.3 * (range - water.range));
}

// A point on the water, to be lit by knoll_lit_water or by an engine.
struct KnollWaterSurface {
  vec3 position;
  vec3 up;
  vec3 normal;
  vec3 albedo;      // Of the water's own body.
  float roughness;  // From the waves that are too small to see.
  float opacity;    // How much of the bed the body hides.
  vec3 bed_tint;    // What the water multiplies the rest of the bed's light by.
  float foam;       // How much of all that is covered by foam, whose albedo is 0.7.
  float wetness;    // It falls to 0 at the very shore, and the reflections with it.
  float inland;
};

// One octave of the waves. A current carries two copies along, half a cycle apart, and each starts again while it is
// faded out (Vlachos, "Water Flow in Portal 2").
vec4 knoll_waves(KnollLook look, sampler3D noises, vec3 position, vec3 flow, float frequency) {
  vec3 place = position * look.wave_place.w + look.wave_place.xyz;
  vec3 carried = flow * (look.flow_cycle * look.wave_place.w);
  vec4 one = knoll_noise(noises, (place - carried * (fract(look.flow_phase + 0.5) - 0.5)) * frequency);
  if (dot(flow, flow) == 0.0) return one;
  vec4 other = knoll_noise(noises, (place - carried * (look.flow_phase - 0.5)) * frequency);
  return mix(other, one, abs(2.0 * look.flow_phase - 1.0));
}

// How far above the sea's level its waves wet the shore.
float knoll_swash(KnollLook look) { return min(0.06 * look.sea_clarity, 0.09 / look.wave_place.w); }

// How much foam the surf makes, from 0 to 1. `depth` is in units of knoll_swash. Breakers follow the depth's contours,
// roll in every six seconds, and trail foam behind them. `swell` is broad noise, and `sharpness` falls to 0 from afar.
float knoll_surf(KnollLook look, float depth, vec4 swell, float sharpness) {
  float behind = fract(1.7 * sqrt(depth) + 1.5915494 * look.sway_phase + 0.14 * swell.x);
  float breaker = smoothstep(0.0, 0.05, behind) * (1.0 - behind) * (1.0 - behind);
  float breaking = knoll_saturate(1.2 - 0.45 * depth + 0.25 * swell.y);
  return max(mix(0.36, 0.12 + breaker, sharpness) * breaking, 0.8 - 5.0 * depth);
}

KnollWaterSurface knoll_water(KnollLook look, sampler3D noises, KnollWater water, vec3 ray, float depth) {
  KnollWaterSurface surface;
  surface.position = ray * water.range;
  surface.up = knoll_up(look, surface.position);
  surface.inland = water.inland;
  float steepness = max(-dot(ray, surface.up), 0.0);
  float footprint = water.range * look.pixel_angle * look.wave_place.w * inversesqrt(steepness + 0.01);
  float swell = mix(0.05, 0.035 + 0.1 * water.rapids, water.inland);
  vec3 tilt = knoll_grey(0.0);
  float variance = 0.012;
  float froth = 0.0;
  vec4 broad = vec4(0.0, 0.0, 0.0, 0.0);
  for (float frequency = 1.0; frequency < 40.0 + float(look.rolled); frequency *= KNOLL_WAVE_STEP) {
    float seen = knoll_saturate(1.5 - 2.0 * footprint * frequency);
    vec4 n = knoll_waves(look, noises, surface.position, water.flow, frequency) * seen;
    tilt += swell * n.xyz;
    froth += n.w;
    if (frequency == 1.0) broad = n;
    variance += 0.005 * (1.0 - seen);
  }
  surface.normal = normalize(surface.up + tilt - surface.up * dot(tilt, surface.up));
  surface.roughness = sqrt(sqrt(variance));

  float murk = depth * mix(1.0 / look.sea_clarity, 1.0 / look.river_clarity, water.inland) * (1.6 - 0.6 * steepness);
  vec3 deep = mix(look.sea_color, look.river_color, water.inland);
  surface.albedo = mix(look.shallows_color * mix(0.3, 0.2, water.inland), deep, 1.0 - exp(-0.8 * murk));
  // Rapids are full of air, however shallow they are.
  surface.opacity = 1.0 - exp(-1.7 * murk - water.rapids * min(12.0 * murk, 1.2));
  vec3 shallows = mix(look.shallows_color, sqrt(look.shallows_color) * 0.8, water.inland);
  surface.bed_tint = pow(shallows, knoll_grey(min(2.5 * murk, 1.5)));
  surface.wetness = knoll_saturate(30.0 * murk);

  // A glancing ray's `depth` is greater than the water's own. From afar the surf is spread out and faint, since on a
  // steep shore it would be thinner than a pixel.
  float blur = water.range * look.pixel_angle / knoll_swash(look);
  float shoal = depth * clamp(steepness / 0.3, 0.35, 1.0) / knoll_swash(look);
  float surf = knoll_surf(look, shoal * inversesqrt(1.0 + blur), broad, knoll_saturate(1.3 - 0.9 * blur)) * knoll_saturate(1.5 - footprint);
  float lapping = 0.3 * knoll_saturate(1.0 - depth / (0.03 * look.river_clarity)) * knoll_saturate(1.5 - footprint);
  float white_water = sqrt(water.rapids) * (0.5 + 0.3 * froth);
  float churn = mix(surf, max(white_water, lapping), water.inland);
  surface.foam = 0.0;
  if (churn > 0.0) {
    // Thin foam is a net along the zeros of a noise, whose holes close as it thickens.
    vec4 fine = knoll_waves(look, noises, surface.position, water.flow, 24.0);
    float net = 0.55 * min(abs(fine.x + 0.3 * fine.z), abs(fine.y + 0.25 * froth)) + 0.2 * abs(froth) + 0.12;
    float lace = smoothstep(0.0, 0.3, churn - 1.25 * net);
    float far_off = knoll_saturate(churn * (1.45 + 1.1 * (froth - broad.w)) - 0.25);
    surface.foam = 0.9 * mix(far_off, lace, knoll_saturate(1.3 - 11.0 * footprint));
    // White water is torn into streaks along the current, between which the stream shows.
    vec3 down = normalize(water.flow + 1e-6 * surface.up);
    vec4 swept = knoll_waves(look, noises, surface.position + down * (0.12 * fine.z / look.wave_place.w), water.flow, 48.0);
    float streaks = smoothstep(-0.9, 0.7, swept.x + 0.6 * fine.w);
    surface.foam *= mix(1.0, 0.25 + 0.75 * streaks, sqrt(water.rapids) * knoll_saturate(1.3 - 11.0 * footprint));
    surface.foam *= knoll_saturate(shoal / (0.04 + 0.5 * blur * (1.0 - water.rapids)));
  }
  return surface;
}

// A point of KNOLL_MESH_SEA, with the depth from its vertices.
KnollWaterSurface knoll_sea_mesh(KnollLook look, sampler3D noises, vec3 position, float depth) {
  KnollWater water = knoll_no_water();
  water.range = length(position);
  KnollWaterSurface surface = knoll_water(look, noises, water, position / water.range, max(depth, 0.0));
  surface.opacity = 1.0 - pow(1.0 - surface.opacity, 1.0 - KNOLL_BED_SHARE);
  surface.bed_tint = knoll_grey(1.0);
  surface.foam = 0.0;
  surface.wetness = 1.0;
  return surface;
}

// A point of KNOLL_MESH_WATER, with the normal, depth and flow from its vertices.
KnollWaterSurface knoll_water_mesh(KnollLook look, sampler3D noises, vec3 position, vec3 normal, float depth, vec3 flow) {
  KnollWater water = knoll_fresh_water(look, position, knoll_rapids(look, position, normal), flow);
  vec3 ray = position / water.range;
  float glancing = clamp(0.3 / max(-dot(ray, knoll_up(look, position)), 0.01), 1.0, 3.0);
  KnollWaterSurface surface = knoll_water(look, noises, water, ray, max(depth, 0.0) * glancing);
  // Blending cannot tint what is behind. So only the least of the tint's channels shows the true bed, and the usual
  // colour of the ground stands in for the rest.
  float least = min(min(surface.bed_tint.r, surface.bed_tint.g), surface.bed_tint.b);
  float clear = 1.0 - surface.opacity;
  vec3 own = surface.albedo * surface.opacity + look.bounce_light * (surface.bed_tint - least) * clear;
  surface.opacity = 1.0 - clear * least;
  surface.albedo = own / max(surface.opacity, 1e-5);
  surface.bed_tint = knoll_grey(1.0);
  return surface;
}

// The albedo and alpha of a water mesh with its foam, for an engine that lights it.
vec4 knoll_water_color(KnollWaterSurface surface) {
  float alpha = mix(surface.opacity, 1.0, surface.foam);
  return vec4(mix(surface.albedo * surface.opacity, knoll_grey(0.7), surface.foam) / max(alpha, 1e-5), alpha);
}

// What ground or an object looks like from above the sea's mesh. One that is dry stays as it is.
KnollSurface knoll_under_sea(KnollLook look, sampler3D noises, KnollSurface bed) {
  float range = length(bed.position);
  vec3 ray = bed.position / range;
  KnollWater water = knoll_sea_along(look, ray);
  if (water.range >= range) return bed;
  KnollWaterSurface sea = knoll_water(look, noises, water, ray, knoll_depth_behind(look, water, ray, range));
  float clear = pow(1.0 - sea.opacity, KNOLL_BED_SHARE) * (1.0 - sea.foam);
  vec3 own = sea.albedo * (1.0 - sea.foam - clear) + 0.7 * sea.foam;
  KnollSurface wet = knoll_surface(sea.position, normalize(mix(sea.up, bed.normal, clear)), own);
  wet.albedo += bed.albedo * sea.bed_tint * clear;
  wet.occlusion = mix(1.0, bed.occlusion, clear);
  wet.emission = bed.emission * sea.bed_tint * clear;
  return wet;
}

// The sky as water mirrors it.
vec3 knoll_mirrored_sky(KnollLook look, KnollWaterSurface surface, vec3 ray) {
  vec3 away = reflect(ray, normalize(surface.up + surface.normal));
  away -= 2.0 * min(dot(away, surface.up), 0.0) * surface.up;
  float climb = max(dot(away, surface.up), 0.0);
  float reach = 3.0 / (look.air_thinning * (climb + 0.02 + sqrt(look.curvature / look.air_thinning)));
  float thickness = 1.0 + look.horizon_thickness * exp(-6.0 * climb);
  return knoll_air_along(look, surface.position, away, vec2(0.0, reach), 2, thickness).glow;
}

// The share of the light from the sky that the water mirrors. At a glancing angle only the near sides of the waves
// show, so they differ little.
float knoll_water_reflectance(KnollWaterSurface surface, vec3 ray) {
  float facing = mix(max(-dot(ray, surface.up), 0.0), -dot(ray, surface.normal), 0.5);
  return (mix(0.02, 0.06, surface.inland) + 0.6 * pow(1.0 - knoll_saturate(facing + 0.03), 5.0)) * surface.wetness;
}

// Knoll's own lighting of water. The eye gets rgb, plus what is behind times `bed_tint` times one minus alpha.
// `mirrored` is the light that falls on it along the mirrored ray, such as knoll_mirrored_sky.
vec4 knoll_lit_water(KnollLook look, KnollWaterSurface surface, vec3 ray, float sunlit, vec3 mirrored) {
  vec3 sun = knoll_sunlight(look, surface.up) * sunlit;
  vec3 daylight = sun * knoll_saturate(dot(surface.up, look.sun)) + knoll_skylight(look, surface.up);
  vec4 color = vec4(surface.albedo * daylight, 1.0) * surface.opacity;
  color = mix(color, vec4(mirrored, 1.0), knoll_water_reflectance(surface, ray));

  vec3 halfway = normalize(look.sun - ray);
  float width = pow(surface.roughness, 4.0);
  float aligned = knoll_saturate(dot(halfway, surface.normal));
  float lobe = aligned * aligned * (width - 1.0) + 1.0;
  float fresnel = 0.02 + 0.98 * pow(1.0 - knoll_saturate(dot(halfway, look.sun)), 5.0);
  float glint = min(fresnel * width / (4.0 * lobe * lobe * (max(-dot(ray, surface.up), 0.0) + 0.15)), 3.0);
  color += vec4(sun * (glint * surface.wetness), 0.0);
  return mix(color, vec4(0.7 * daylight, 1.0), surface.foam);
}
