// Reads the shadow maps.

uniform highp sampler2DArrayShadow u_shadow;
uniform mat4 u_cascades[CASCADES];
uniform vec4 u_cascade_ends;
uniform vec4 u_cascade_texels;  // In metres.
uniform float u_cell_angle;

float sun_reaching(vec3 p, vec3 form) {
  float distance = length(p);
  int cascade = int(dot(step(u_cascade_ends, vec4(distance)), vec4(1.0)));
  if (cascade >= CASCADES) return 1.0;
  // Normal offset bias against shadow acne: one texel, plus the bulge of the ground that a cell's flat triangles miss.
  float lift = 1.3 * u_cascade_texels[cascade] + 0.12 * distance * u_cell_angle;
  vec3 at = (u_cascades[cascade] * vec4(p + (form + LOOK.sun) * lift, 1.0)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
  float texel = 1.0 / float(textureSize(u_shadow, 0).x);
  float lit = 0.0;
  vec2 offset = vec2(0.85, 0.35) * texel * (SHADOW_TAPS > 1 ? 1.0 : 0.0);
  for (int tap = 0; tap < SHADOW_TAPS + LOOK.rolled; ++tap) {
    lit += texture(u_shadow, vec4(at.xy + offset, float(cascade), at.z));
    offset = vec2(-offset.y, offset.x);
  }
  return lit / float(SHADOW_TAPS);
}

vec3 lit(KnollSurface surface, vec3 ray) {
  return knoll_lit(LOOK, surface, ray, knoll_facing(LOOK, surface) > 0.0 ? sun_reaching(surface.position, surface.form) : 0.0);
}
