// The ground's materials, with triplanar mapping that works wherever up points. Level ground is projected along the
// world axes nearest to up. Walls are projected from the side, with altitude as the texture's vertical.
//
// The loop over a pixel's materials is yours, so that the table of materials is read in place and never copied:
//
//   KnollGround ground = knoll_ground_begin(look, noises, position, normal, weights_0, weights_1, weights_2, weights_3);
//   while (knoll_ground_next(look, ground)) {
//     int row = KNOLL_MATERIAL_ROWS * ground.material;
//     knoll_ground_add(look, ground, colors, bumps, table[row], table[row + 1], table[row + 2], table[row + 3], table[row + 4]);
//   }
//   KnollSurface surface = knoll_ground_end(ground, tone);

// A renderer whose textures cannot decode sRGB defines this to do so.
#ifndef KNOLL_DECODE
#define KNOLL_DECODE(texel) (texel)
#endif

struct KnollTexel {
  vec4 color;  // Alpha is occlusion, which stands in for height.
  vec3 tilt;
  float gloss;
};

KnollTexel knoll_no_texel() {
  KnollTexel texel;
  texel.color = vec4(0.0, 0.0, 0.0, 0.0);
  texel.tilt = knoll_grey(0.0);
  texel.gloss = 0.0;
  return texel;
}

KnollTexel knoll_add_texel(KnollTexel sum, KnollTexel texel, float weight) {
  KnollTexel more;
  more.color = sum.color + weight * texel.color;
  more.tilt = sum.tilt + weight * texel.tilt;
  more.gloss = sum.gloss + weight * texel.gloss;
  return more;
}

// One pixel of ground, while its materials are being added up.
struct KnollGround {
  vec4 place;  // The position, and the altitude above the eye.
  vec3 form;
  vec3 up;
  vec3 floors;  // How much each axis counts for level ground, and for walls.
  vec3 walls;
  vec3 warp;
  float footprint;  // Texels that a pixel would cover if a texture were a metre across.
  vec4 weights_0;   // Of the materials that are still to come.
  vec4 weights_1;
  vec4 weights_2;
  vec4 weights_3;
  int material;  // The one to add next, and its weight.
  float weight;
  int count;
  KnollTexel sum;
  float total;
};

// On a planet, flat triangles sag below the curved ground, and from orbit a float is too coarse to tell the coast from
// the sea. So this moves a point along its view ray to its true altitude, and keeps it far enough from sea level that
// rounding cannot put it on the wrong side. `altitude` is from the mesh's vertices.
vec3 knoll_true_position(KnollLook look, vec3 position, float altitude) {
  if (look.curvature == 0.0) return position;
  float range = length(position);
  float dryness = altitude - look.sea_level;
  float margin = look.has_sea ? sign(dryness) * max(1e-6 * range - abs(dryness), 0.0) : 0.0;
  float sag = (altitude + margin - look.eye_altitude) - knoll_rise(look, position);
  return position * (1.0 - sag / max(-dot(position, knoll_up(look, position)), 0.15 * range));
}

// The weights are from 0 to 1. Pass zeros for those that the world lacks.
KnollGround knoll_ground_begin(KnollLook look, sampler3D noises, vec3 position, vec3 normal, vec4 weights_0,
                               vec4 weights_1, vec4 weights_2, vec4 weights_3) {
  KnollGround ground;
  ground.place = vec4(position, knoll_rise(look, position));
  ground.form = normal;
  ground.up = knoll_up(look, position);
  ground.warp = 0.45 * knoll_noise(noises, position * look.warp_place.w + look.warp_place.xyz).xyz;
  float range = length(position);
  float slant = inversesqrt(abs(dot(normal, position)) / range + 0.02);
  ground.footprint = look.texture_side * range * look.pixel_angle * slant;
  float steep = 1.0 - smoothstep(0.62, 0.8, abs(dot(normal, ground.up)));
  vec3 floors = pow(abs(ground.up) + 1e-4, knoll_grey(8.0));
  ground.floors = floors * (1.0 - steep) / (floors.x + floors.y + floors.z);
  vec3 walls = pow(abs(cross(normal, ground.up)) + 0.01, knoll_grey(6.0));
  ground.walls = walls * steep / (walls.x + walls.y + walls.z);
  ground.weights_0 = weights_0;
  ground.weights_1 = weights_1;
  ground.weights_2 = weights_2;
  ground.weights_3 = weights_3;
  ground.material = 0;
  ground.weight = 0.0;
  ground.count = 0;
  ground.sum = knoll_no_texel();
  ground.total = 0.0;
  return ground;
}

// Gives the greater of `best` and four weights, each as (weight, material).
vec2 knoll_strongest(vec2 best, vec4 weights, float first) {
  vec2 low = weights.y > weights.x ? vec2(weights.y, first + 1.0) : vec2(weights.x, first);
  vec2 high = weights.w > weights.z ? vec2(weights.w, first + 3.0) : vec2(weights.z, first + 2.0);
  vec2 own = high.x > low.x ? high : low;
  return own.x > best.x ? own : best;
}

// Picks the strongest material that is left. It is false when there is none to add.
bool knoll_ground_next(KnollLook look, inout KnollGround ground) {
  vec2 best = knoll_strongest(vec2(0.0, 0.0), ground.weights_0, 0.0);
  best = knoll_strongest(best, ground.weights_1, 4.0);
  best = knoll_strongest(best, ground.weights_2, 8.0);
  best = knoll_strongest(best, ground.weights_3, 12.0);
  vec4 apart = vec4(0.0, 1.0, 2.0, 3.0) - best.y;
  ground.weights_0 *= min(abs(apart), 1.0);
  ground.weights_1 *= min(abs(apart + 4.0), 1.0);
  ground.weights_2 *= min(abs(apart + 8.0), 1.0);
  ground.weights_3 *= min(abs(apart + 12.0), 1.0);
  ground.weight = best.x;
  ground.material = int(best.y);
  ground.count += 1;
  return best.x >= 0.02 && ground.count <= KNOLL_LAYERS + look.rolled;
}

// The unit axis of the greatest component.
vec3 knoll_greatest(vec3 v) {
  return v.x >= max(v.y, v.z) ? vec3(1.0, 0.0, 0.0) : (v.y >= v.z ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0));
}

// Samples the current material at one scale. `place` is the pixel's, in repeats of the texture.
KnollTexel knoll_project(KnollLook look, KnollGround ground, sampler2DArray colors, sampler2DArray bumps, vec4 place,
                         float frequency, float layered) {
  float level = log2(ground.footprint * frequency);
  KnollTexel sum = knoll_no_texel();
  float total = 0.0;
  vec3 floors = ground.floors;
  vec3 walls = ground.walls;
  for (int i = 0; i < KNOLL_PROJECTIONS + look.rolled; i++) {
    vec3 floor_axis = knoll_greatest(floors);
    vec3 wall_axis = knoll_greatest(walls);
    bool is_wall = dot(walls, wall_axis) > dot(floors, floor_axis);
    // Subtracting the threshold lets a projection fade in from nothing.
    float weight = (is_wall ? dot(walls, wall_axis) : dot(floors, floor_axis)) - 0.04;
    if (weight <= 0.0) break;
    walls *= is_wall ? 1.0 - wall_axis : knoll_grey(1.0);
    floors *= is_wall ? knoll_grey(1.0) : 1.0 - floor_axis;
    vec3 right = is_wall ? wall_axis : floor_axis.yzx;
    vec3 down = is_wall ? -ground.up : floor_axis.zxy;
    float cut_across = is_wall ? 0.0 : layered;
    float v = (is_wall || layered > 0.0) ? -place.w : dot(place.xyz, down);
    vec3 uv = vec3(dot(place.xyz, right), v, float(ground.material));
    float blur = max(level, 5.0 * cut_across - 1.0);
    vec3 finish = textureLod(bumps, uv, blur).xyz;
    vec2 bump = finish.xy * 2.0 - 1.004;
    KnollTexel texel;
    texel.color = textureLod(colors, uv, blur);
    texel.color.rgb = KNOLL_DECODE(texel.color.rgb);
    texel.tilt = (1.0 - cut_across) * (right * bump.x - down * bump.y);
    texel.gloss = 1.0 - finish.z;
    sum = knoll_add_texel(sum, texel, weight);
    total += weight;
  }
  return knoll_add_texel(knoll_no_texel(), sum, 1.0 / total);
}

// Adds the current material. The last five parameters are its rows of `material_rows` in knoll_look_values:
//   near_place, far_place  The eye's place in the texture at each scale, along each axis and in altitude.
//   scales                 One over the near scale; one over the far scale; the relief; 1 if it is layered.
//   mean                   The mean of its layer of `colors`.
//   tint                   Alpha is 1 if the texture is bent.
void knoll_ground_add(KnollLook look, inout KnollGround ground, sampler2DArray colors, sampler2DArray bumps,
                      vec4 near_place, vec4 far_place, vec4 scales, vec4 mean, vec4 tint) {
  // A texture that is much larger than the bending noise is bent less, since it would be wrung into swirls.
  vec4 warp = vec4(ground.warp, 0.15 * ground.warp.x) * tint.a * min(scales.y / look.warp_place.w, 1.0);
  // The far texture gives the pattern and hides the near one's repetition; the near one adds detail close by.
  KnollTexel texel = knoll_project(look, ground, colors, bumps, ground.place * scales.y + far_place + warp, scales.y, scales.w);
  float nearness = knoll_saturate(1.0 - 0.3 * log2(ground.footprint * scales.x * 0.9));
  if (nearness > 0.0) {
    KnollTexel detail = knoll_project(look, ground, colors, bumps, ground.place * scales.x + near_place + warp, scales.x, scales.w);
    texel.color = mix(texel.color, mean, 0.45 * nearness) * (1.0 + (detail.color / mean - 1.0) * nearness);
    texel.tilt = texel.tilt * (1.0 - 0.75 * nearness) + detail.tilt * nearness;
    texel.gloss = mix(texel.gloss, detail.gloss, nearness);
  }
  texel.color = vec4(texel.color.rgb * tint.rgb, texel.color.a / mean.a);
  texel.tilt *= scales.z;
  // Height blending: where materials meet, the one whose texture is higher at this point wins.
  float weight = (ground.weight - 0.0199) * exp2(12.0 * (min(texel.color.a, 1.3) - 1.0));
  ground.sum = knoll_add_texel(ground.sum, texel, weight);
  ground.total += weight;
}

// `tone` is the vertices' tone, from 0 to 1. Light patches are a little warmer.
KnollSurface knoll_ground_end(KnollGround ground, float tone) {
  KnollTexel texel = knoll_add_texel(knoll_no_texel(), ground.sum, 1.0 / ground.total);
  vec3 albedo = texel.color.rgb * (1.0 + vec3(1.0, 0.9, 0.75) * (2.0 * tone - 1.0));
  KnollSurface surface = knoll_surface(ground.place.xyz, ground.form, albedo);
  surface.normal = normalize(ground.form + texel.tilt - ground.form * dot(texel.tilt, ground.form));
  surface.occlusion = min(texel.color.a, 1.05);
  surface.roughness = 1.0 - texel.gloss;
  return surface;
}
