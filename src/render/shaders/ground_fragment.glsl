in vec4 v_place;  // The position, and the altitude.
CENTROID in vec4 v_normal_tone;
CENTROID in vec4 v_weights[MATERIALS / 4];

uniform int u_is_wire;

vec3 position() { return knoll_true_position(LOOK, v_place.xyz, v_place.w); }

#ifdef DEFERRED
layout(location = 0) out uvec4 o_geometry;
#if MATERIALS > 8
layout(location = 1) out uvec2 o_more_weights;
#endif

void main() {
  uint bits[4] = uint[4](0u, 0u, 0u, 0u);
  for (int i = 0; i < MATERIALS / 4; ++i) bits[i] = pack_bytes(v_weights[i]);
  o_geometry = uvec4(floatBitsToUint(length(position())), pack_normal(v_normal_tone.xyz, v_normal_tone.w), bits[0], bits[1]);
  if (u_is_wire > 0) o_geometry.xzw = uvec3(floatBitsToUint(-length(position())), pack_bytes(vec4(0.08, 0.08, 0.1, 0.0)), 0u);
#if MATERIALS > 8
  o_more_weights = uvec2(bits[2], bits[3]);
#endif
}
#else
out vec4 o_color;

void main() {
  vec4 weights[4] = vec4[4](vec4(0.0), vec4(0.0), vec4(0.0), vec4(0.0));
  for (int i = 0; i < MATERIALS / 4; ++i) weights[i] = v_weights[i];
  o_color = picture_of(ground_at(position(), normalize(v_normal_tone.xyz), weights, v_normal_tone.w));
  if (u_is_wire > 0) o_color.rgb *= 0.25;
}
#endif
