in vec4 v_place;  // The position, and the altitude.
CENTROID in vec4 v_normal_tone;
CENTROID in vec4 v_weights[MATERIALS / 4];

uniform vec3 u_levels;  // The eye's altitude; the sea's; 1 if there is a sea.
uniform int u_is_wire;

// On a planet, flat triangles sag below the curved ground, and from orbit a float is too coarse to tell the coast from
// the sea. So the point is moved along its view ray to its true altitude, and kept far enough from sea level that
// rounding cannot put it on the wrong side.
vec3 position() {
  vec3 p = v_place.xyz;
  if (u_curvature == 0.0) return p;
  float distance = length(p);
  float dryness = v_place.w - u_levels.y;
  float altitude = v_place.w + u_levels.z * sign(dryness) * max(1e-6 * distance - abs(dryness), 0.0);
  float sag = (altitude - u_levels.x) - rise_at(p);
  return p * (1.0 - sag / max(-dot(p, up_at(p)), 0.15 * distance));
}

#ifdef DEFERRED
layout(location = 0) out uvec4 o_geometry;
#if MATERIALS > 8
layout(location = 1) out uvec2 o_more_weights;
#endif

void main() {
  uint bits[4] = uint[4](0u, 0u, 0u, 0u);
  for (int i = 0; i < MATERIALS / 4; ++i) bits[i] = pack_bytes(v_weights[i]);
  o_geometry = uvec4(floatBitsToUint(length(position())), pack_normal(v_normal_tone.xyz, v_normal_tone.w), bits[0], bits[1]);
  if (u_is_wire > 0) o_geometry.xz = uvec2(floatBitsToUint(-length(position())), pack_bytes(vec4(0.08, 0.08, 0.1, 0.0)));
#if MATERIALS > 8
  o_more_weights = uvec2(bits[2], bits[3]);
#endif
}
#else
out vec4 o_color;

void main() {
  vec4 weights[MATERIALS / 4];
  for (int i = 0; i < MATERIALS / 4; ++i) weights[i] = v_weights[i];
  o_color = picture_of(ground(position(), normalize(v_normal_tone.xyz), weights, v_normal_tone.w));
  if (u_is_wire > 0) o_color.rgb *= 0.25;
}
#endif
