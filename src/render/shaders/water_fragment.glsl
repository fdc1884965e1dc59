// Rivers and lakes.

in vec3 v_position;
CENTROID in vec3 v_normal;
CENTROID in vec4 v_flow_depth;

#ifdef DEFERRED
layout(location = 0) out uvec2 o_water;

void main() {
  float rapids = knoll_rapids(LOOK, v_position, normalize(v_normal));
  o_water = uvec2(floatBitsToUint(length(v_position)), pack_current(v_flow_depth.xyz, rapids));
}
#else
out vec4 o_color;

// The bed is already in the picture, and shows through as far as the water is clear.
void main() {
  KnollWaterSurface surface = knoll_water_mesh(LOOK, u_noise, v_position, normalize(v_normal), v_flow_depth.w, v_flow_depth.xyz);
  vec4 own = lit_water(surface, normalize(v_position));
  o_color = vec4(developed(knoll_through(knoll_haze(LOOK, u_noise, v_position), own.rgb / max(own.a, 1e-4))).rgb, own.a);
}
#endif
