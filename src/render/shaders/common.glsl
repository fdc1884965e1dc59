// What every stage shares. Positions are metres from the eye, along the world's axes.

uniform vec3 u_up;          // At the eye.
uniform float u_curvature;  // One over the eye's distance from a planet's centre; 0 on a plane.
uniform vec3 u_sun;
uniform mat3 u_rays;        // From (x, y, 1) on the screen, each -1 to 1, to a direction.
uniform float u_pixel_angle;
uniform highp sampler3D u_noise;

// Always 0. Adding it to a loop's bound stops the compiler from unrolling the loop, which would take a software driver
// many seconds.
uniform int u_rolled;

const float FAR = 1e20;

float saturate(float x) { return clamp(x, 0.0, 1.0); }
float luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 up_at(vec3 p) { return normalize(u_up + p * u_curvature); }

// How much higher than the eye a point is. Written so that it keeps its precision on a planet of any size.
float rise_at(vec3 p) {
  float twice = 2.0 * dot(p, u_up) + u_curvature * dot(p, p);
  return twice / (1.0 + sqrt(max(1.0 + u_curvature * twice, 0.0)));
}

// The distances between which a ray from the eye is below a level `rise` metres above the eye. The level is a plane, or
// a sphere on a planet. If the ray is never below it, the end is less than the start.
vec2 stretch_below(vec3 ray, float rise) {
  float climb = dot(ray, u_up);
  float level = rise * (2.0 + u_curvature * rise);
  float discriminant = climb * climb + u_curvature * level;
  if (discriminant < 0.0) return vec2(FAR, -FAR);
  float q = climb < 0.0 ? sqrt(discriminant) - climb : -sqrt(discriminant) - climb - 1e-12;
  float one = -level / q;
  float other = u_curvature > 0.0 ? q / u_curvature : sign(q) * FAR;
  return vec2(max(min(one, other), 0.0), max(one, other));
}

// Four smooth noises from -1 to 1, which repeat every 32 units.
vec4 noise_at(vec3 p) {
  vec3 f = fract(p);
  return textureLod(u_noise, (floor(p) + f * f * (3.0 - 2.0 * f) + 0.5) / 32.0, 0.0) * 2.0 - 1.0;
}

// A point to be shaded. `openness` is its ambient visibility (1 is unoccluded), and `glow` its emission.
struct Surface {
  vec3 position;
  vec3 form;    // The mesh's normal.
  vec3 normal;  // With the textures' bumps.
  vec3 albedo;
  float openness;
  float glow;
  float gloss;  // 1 - roughness.
};
