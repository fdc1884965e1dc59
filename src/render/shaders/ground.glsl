// The ground's materials, with triplanar mapping that works wherever up points. Level ground is projected along the
// world axes nearest to up. Walls are projected from the side, with altitude as the texture's vertical.

uniform highp sampler2DArray u_colors;  // Alpha is occlusion, which stands in for height.
uniform highp sampler2DArray u_bumps;   // Blue is roughness.
uniform vec4 u_near[MATERIALS];    // The eye's place in the texture, along each axis and in altitude.
uniform vec4 u_far[MATERIALS];
uniform vec4 u_scales[MATERIALS];  // 1 / near scale; 1 / far scale; relief; 1 if layered.
uniform vec4 u_means[MATERIALS];
uniform vec4 u_tints[MATERIALS];   // Alpha is 1 if the texture is bent.
uniform vec4 u_drift;  // The eye's place in the noise that bends the textures, and 1 / its size.
uniform vec3 u_ramp[5];
uniform int u_has_ramp;

struct Texel {
  vec4 color;
  vec3 tilt;
  float gloss;
};

struct Projection {
  vec4 place;  // The position, and the altitude above the eye.
  vec3 up;
  vec3 floors;
  vec3 walls;
  vec3 drift;
  float footprint;  // Texels that a pixel would cover if a texture were a metre across.
};

// The unit axis of the greatest component.
vec3 greatest(vec3 v) { return v.x >= max(v.y, v.z) ? vec3(1, 0, 0) : (v.y >= v.z ? vec3(0, 1, 0) : vec3(0, 0, 1)); }

Texel project(Projection at, int material, vec4 offset, float frequency, float layered) {
  vec4 place = at.place * frequency + offset + vec4(at.drift, 0.15 * at.drift.x) * u_tints[material].a;
  float level = log2(at.footprint * frequency);
  Texel sum = Texel(vec4(0.0), vec3(0.0), 0.0);
  float total = 0.0;
  vec3 floors = at.floors;
  vec3 walls = at.walls;
  for (int i = 0; i < PROJECTIONS + u_rolled; ++i) {
    vec3 floor_axis = greatest(floors);
    vec3 wall_axis = greatest(walls);
    bool is_wall = dot(walls, wall_axis) > dot(floors, floor_axis);
    // Subtracting the threshold lets a projection fade in from nothing.
    float weight = (is_wall ? dot(walls, wall_axis) : dot(floors, floor_axis)) - 0.04;
    if (weight <= 0.0) break;
    walls *= is_wall ? 1.0 - wall_axis : vec3(1.0);
    floors *= is_wall ? vec3(1.0) : 1.0 - floor_axis;
    vec3 right = is_wall ? wall_axis : floor_axis.yzx;
    vec3 down = is_wall ? -at.up : floor_axis.zxy;
    float cut_across = is_wall ? 0.0 : layered;
    vec3 uv = vec3(dot(place.xyz, right), is_wall || layered > 0.0 ? -place.w : dot(place.xyz, down), float(material));
    float blur = max(level, 5.0 * cut_across - 1.0);
    vec3 finish = textureLod(u_bumps, uv, blur).xyz;
    vec2 bump = finish.xy * 2.0 - 1.004;
    sum.gloss += weight * (1.0 - finish.z);
    sum.color += weight * textureLod(u_colors, uv, blur);
    sum.tilt += weight * (1.0 - cut_across) * (right * bump.x - down * bump.y);
    total += weight;
  }
  return Texel(sum.color / total, sum.tilt / total, sum.gloss / total);
}

// The far texture gives the pattern and hides the near one's repetition; the near one adds detail close by.
Texel material_at(Projection at, int material) {
  vec4 scales = u_scales[material];
  vec4 mean = u_means[material];
  Texel texel = project(at, material, u_far[material], scales.y, scales.w);
  float nearness = saturate(1.0 - 0.3 * log2(at.footprint * scales.x * 0.9));
  if (nearness > 0.0) {
    Texel detail = project(at, material, u_near[material], scales.x, scales.w);
    texel.color = mix(texel.color, mean, 0.45 * nearness) * mix(vec4(1.0), detail.color / mean, nearness);
    texel.tilt = texel.tilt * (1.0 - 0.75 * nearness) + detail.tilt * nearness;
    texel.gloss = mix(texel.gloss, detail.gloss, nearness);
  }
  return Texel(vec4(texel.color.rgb * u_tints[material].rgb, texel.color.a / mean.a), texel.tilt * scales.z, texel.gloss);
}

Surface ground(vec3 p, vec3 form, vec4 weights[MATERIALS / 4], float tone) {
  if (u_has_ramp > 0) {
    vec3 color = u_ramp[0];
    for (int i = 1; i < 5; ++i) color = mix(color, u_ramp[i], saturate(4.0 * tone - float(i - 1)));
    return Surface(p, form, form, 0.45 * color, 0.6, 0.6, 0.0);
  }
  Projection at;
  at.place = vec4(p, rise_at(p));
  at.up = up_at(p);
  at.drift = 0.45 * noise_at(p * u_drift.w + u_drift.xyz).xyz;
  float distance = length(p);
  at.footprint = float(textureSize(u_colors, 0).x) * distance * u_pixel_angle * inversesqrt(abs(dot(form, p)) / distance + 0.02);
  float steep = smoothstep(0.8, 0.62, abs(dot(form, at.up)));
  at.floors = pow(abs(at.up) + 1e-4, vec3(8.0));
  at.floors *= (1.0 - steep) / dot(at.floors, vec3(1.0));
  at.walls = pow(abs(cross(form, at.up)) + 0.01, vec3(6.0));
  at.walls *= steep / dot(at.walls, vec3(1.0));

  Texel sum = Texel(vec4(0.0), vec3(0.0), 0.0);
  float total = 0.0;
  for (int layer = 0; layer < LAYERS + u_rolled; ++layer) {
    float weight = 0.0;
    int material = 0;
    for (int i = 0; i < MATERIALS; ++i) {
      if (weights[i / 4][i % 4] > weight) {
        weight = weights[i / 4][i % 4];
        material = i;
      }
    }
    if (weight < 0.02) break;
    for (int i = 0; i < MATERIALS / 4; ++i) weights[i] *= vec4(notEqual(ivec4(0, 1, 2, 3) + 4 * i, ivec4(material)));
    Texel texel = material_at(at, material);
    // Height blending: where materials meet, the one whose texture is higher at this point wins.
    weight = (weight - 0.0199) * exp2(12.0 * (min(texel.color.a, 1.3) - 1.0));
    sum.color += weight * texel.color;
    sum.tilt += weight * texel.tilt;
    sum.gloss += weight * texel.gloss;
    total += weight;
  }
  vec3 tilt = sum.tilt / total;
  vec3 albedo = sum.color.rgb / total * (1.0 + vec3(1.0, 0.9, 0.75) * (2.0 * tone - 1.0));
  return Surface(p, form, normalize(form + tilt - form * dot(tilt, form)), albedo, min(sum.color.a / total, 1.05), 0.0, sum.gloss / total);
}
