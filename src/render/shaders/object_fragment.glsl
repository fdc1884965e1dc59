uniform sampler2D u_skin;
uniform vec3 u_skin_use;  // 1 if there is a texture; the alpha below which it has holes; its glow.
in vec2 v_uv;

vec3 skin() {
  vec4 texel = u_skin_use.x > 0.0 ? texture(u_skin, v_uv) : vec4(1.0);
  if (texel.a < u_skin_use.y) discard;
  return texel.rgb;
}

#ifdef DEPTH_ONLY
void main() { skin(); }
#else
in vec3 v_position;
CENTROID in vec3 v_normal;
CENTROID in vec3 v_color;
#ifdef DEFERRED
layout(location = 0) out uvec4 o_geometry;
#else
out vec4 o_color;
#endif

void main() {
  vec3 albedo = v_color * skin();
  vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
#ifdef DEFERRED
  o_geometry = uvec4(floatBitsToUint(-length(v_position)), pack_normal(normal, 0.0), pack_bytes(sqrt(vec4(albedo, 0.25 * u_skin_use.z))), 0u);
#else
  o_color = picture_of(Surface(v_position, normal, normal, albedo, 1.0, u_skin_use.z, 0.0));
#endif
}
#endif
