// What all of Knoll's shader functions share. They read nothing but their parameters. A position is in metres from the
// eye that was given to knoll_look_get_values, along the world's axes, and a `ray` is a unit direction from that eye.
//
// These files keep to what GLSL, Godot's language and HLSL (after prelude.hlsl) have in common: no overloads, no
// constructor of a struct, no vector made from one number, and no variable that has the name of a built-in function.

#define KNOLL_LOOK_ROWS 32
#define KNOLL_MATERIAL_ROWS 5
#define KNOLL_ALL_MATERIAL_ROWS 80
#define KNOLL_FAR 1e20

// Define KNOLL_HIGH_QUALITY before these files for the finer look. KNOLL_LAYERS is the most materials that are blended
// in a pixel, KNOLL_SCALES the most sizes of each, and KNOLL_PROJECTIONS the most projections of each of those. A DETAIL
// is the highest frequency of a noise.
#ifdef KNOLL_HIGH_QUALITY
#define KNOLL_LAYERS 4
#define KNOLL_SCALES 3
#define KNOLL_PROJECTIONS 5
#define KNOLL_AIR_STEPS 4
#define KNOLL_CLOUD_DETAIL 100.0
#define KNOLL_WAVE_STEP 2.0
#else
#define KNOLL_LAYERS 2
#define KNOLL_SCALES 2
#define KNOLL_PROJECTIONS 2
#define KNOLL_AIR_STEPS 1
#define KNOLL_CLOUD_DETAIL 10.0
#define KNOLL_WAVE_STEP 3.0
#endif

// The light, air and water around the eye. Colours are linear light, in which 1 is white ground under a lamp of 1.
struct KnollLook {
  vec3 up;          // At the eye.
  float curvature;  // One over the eye's distance from a planet's centre; 0 on a plane.
  float eye_altitude;
  float pixel_angle;
  bool is_in_space;  // There is no horizon, so the sun is never down.
  // Always 0. Adding it to a loop's bound stops the compiler from unrolling the loop, which would take a software
  // driver many seconds.
  int rolled;

  vec3 sun;  // The direction toward it.
  vec3 sun_light;
  vec3 sky_light;
  vec3 bounce_light;  // The usual colour of the ground.
  float twilight;     // How far below the horizon the sun still lights the air.

  vec3 air_depth;  // The optical depth of the air, straight up from its floor.
  float reddening;
  vec3 haze_color;
  float veil;               // How much of the air counts between the eye and something solid.
  float above_floor;        // The eye's height over the floor of the air.
  float air_thinning;       // One over the height in which the air thins out.
  float haze_thinning;      // The same for the haze.
  float haze_density;       // One over how far one sees through the thickest haze.
  float horizon_thickness;  // How much thicker the air is along the horizon.
  float horizon_dip;        // The sine of the angle by which the horizon is below the level.

  float cloud_cover;
  float cloud_rise;  // The clouds' level above the eye.
  vec4 cloud_place;  // The eye's place in their noise, and one over their size.
  float stars;
  vec3 nebula_color;  // One of its two colours. The other is the haze's.
  float nebula_cover;

  bool has_sea;
  float sea_level;
  float sea_rise;     // Its level above the eye.
  float sea_clarity;  // How deep one sees into it.
  vec3 sea_color;
  vec3 shallows_color;
  vec3 river_color;
  float river_clarity;
  vec4 wave_place;   // The eye's place in the waves' noise, and one over their size.
  float flow_phase;  // It runs from 0 to 1 again and again,
  float flow_cycle;  // in so many seconds.

  vec4 warp_place;  // The eye's place in the noise that bends the ground's textures, and one over its size.
  float texture_side;
  float metre;  // One of the recipe's, in the game's.

  vec3 wind;         // Its direction, times its strength.
  vec3 gust_wave;    // How the phase of gusts changes with each metre, in radians.
  float gust_phase;  // At the eye.
  float sway_phase;  // It runs from 0 to 2 pi in a minute, so any whole multiple of it has no jump.

  float exposure;
  float saturation;
  bool is_filmic;
};

// Unpacks `rows` of knoll_look_values. A compiler drops whatever a shader does not use.
KnollLook knoll_look(vec4 rows[KNOLL_LOOK_ROWS]) {
  KnollLook look;
  look.up = rows[0].xyz;
  look.curvature = rows[0].w;
  look.eye_altitude = rows[1].x;
  look.pixel_angle = rows[1].y;
  look.is_in_space = rows[1].z > 0.0;
  look.rolled = int(rows[1].w);
  look.sun = rows[2].xyz;
  look.twilight = rows[2].w;
  look.sun_light = rows[3].rgb;
  look.sky_light = rows[4].rgb;
  look.bounce_light = rows[5].rgb;
  look.air_depth = rows[6].rgb;
  look.reddening = rows[6].w;
  look.haze_color = rows[7].rgb;
  look.veil = rows[7].w;
  look.above_floor = rows[8].x;
  look.air_thinning = rows[8].y;
  look.haze_thinning = rows[8].z;
  look.haze_density = rows[8].w;
  look.horizon_thickness = rows[9].x;
  look.horizon_dip = rows[9].y;
  look.cloud_cover = rows[10].x;
  look.cloud_rise = rows[10].y;
  look.stars = rows[10].z;
  look.cloud_place = rows[11];
  look.nebula_color = rows[12].rgb;
  look.nebula_cover = rows[12].w;
  look.has_sea = rows[13].x > 0.0;
  look.sea_level = rows[13].y;
  look.sea_rise = rows[13].z;
  look.sea_clarity = rows[13].w;
  look.sea_color = rows[14].rgb;
  look.shallows_color = rows[15].rgb;
  look.river_color = rows[16].rgb;
  look.river_clarity = rows[16].w;
  look.wave_place = rows[17];
  look.flow_phase = rows[18].x;
  look.flow_cycle = rows[18].y;
  look.warp_place = rows[19];
  look.texture_side = rows[20].x;
  look.metre = rows[20].y;
  look.exposure = rows[21].x;
  look.saturation = rows[21].y;
  look.is_filmic = rows[21].z > 0.0;
  look.wind = rows[22].xyz;
  look.sway_phase = rows[22].w;
  look.gust_wave = rows[23].xyz;
  look.gust_phase = rows[23].w;
  return look;
}

// A point to be lit, by knoll_lit or by an engine.
struct KnollSurface {
  vec3 position;
  vec3 form;    // The mesh's normal.
  vec3 normal;  // With the textures' bumps.
  vec3 albedo;
  float roughness;
  float metalness;
  float occlusion;  // 1 where nothing hides the sky.
  vec3 emission;
};

// A matt surface with no bumps.
KnollSurface knoll_surface(vec3 position, vec3 normal, vec3 albedo) {
  KnollSurface surface;
  surface.position = position;
  surface.form = normal;
  surface.normal = normal;
  surface.albedo = albedo;
  surface.roughness = 1.0;
  surface.metalness = 0.0;
  surface.occlusion = 1.0;
  surface.emission = vec3(0.0, 0.0, 0.0);
  return surface;
}

vec3 knoll_grey(float value) { return vec3(value, value, value); }
float knoll_saturate(float value) { return clamp(value, 0.0, 1.0); }
float knoll_luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 knoll_up(KnollLook look, vec3 position) { return normalize(look.up + position * look.curvature); }

// How much higher than the eye a point is. It is written so that it keeps its precision on a planet of any size.
float knoll_rise(KnollLook look, vec3 position) {
  float twice = 2.0 * dot(position, look.up) + look.curvature * dot(position, position);
  return twice / (1.0 + sqrt(max(1.0 + look.curvature * twice, 0.0)));
}

// The distances between which a ray is below a level `rise` metres above the eye. The level is a plane, or a sphere on
// a planet. If the ray is never below it, the end is less than the start.
vec2 knoll_stretch_below(KnollLook look, vec3 ray, float rise) {
  float climb = dot(ray, look.up);
  float level = rise * (2.0 + look.curvature * rise);
  float discriminant = climb * climb + look.curvature * level;
  if (discriminant < 0.0) return vec2(KNOLL_FAR, -KNOLL_FAR);
  float q = climb < 0.0 ? sqrt(discriminant) - climb : -sqrt(discriminant) - climb - 1e-12;
  float one = -level / q;
  float other = look.curvature > 0.0 ? q / look.curvature : sign(q) * KNOLL_FAR;
  return vec2(max(min(one, other), 0.0), max(one, other));
}

// Four smooth noises from -1 to 1, which repeat every 32 units. `noises` is the image KNOLL_IMAGE_NOISE.
vec4 knoll_noise(sampler3D noises, vec3 place) {
  vec3 f = fract(place);
  return textureLod(noises, (floor(place) + f * f * (3.0 - 2.0 * f) + 0.5) / 32.0, 0.0) * 2.0 - 1.0;
}

// A number from 0 to 1 that is spread evenly over any few neighbouring pixels (Roberts's R2 sequence).
float knoll_dither(vec2 pixel) { return fract(dot(pixel, vec2(0.7548777, 0.5698403))); }
