// The deferred pass that does all texturing and lighting. Its cost does not depend on the number of triangles.

uniform highp usampler2D u_geometry;
uniform highp usampler2D u_more_weights;
uniform highp usampler2D u_water;
uniform int u_has_water;
uniform sampler2D u_openness;
uniform float u_occlusion;
in vec2 v_screen;
out vec4 o_color;

Surface surface_in(uvec4 geometry, ivec2 pixel, vec3 ray) {
  uvec4 bits = uvec4(geometry.zw, MATERIALS > 8 ? texelFetch(u_more_weights, pixel, 0).xy : uvec2(0));
  vec4 weights[MATERIALS / 4];
  for (int i = 0; i < MATERIALS / 4; ++i) weights[i] = unpack_bytes(bits[i]);
  float distance = uintBitsToFloat(geometry.x);
  vec3 normal = unpack_normal(geometry.y);
  Surface surface = Surface(ray * -distance, normal, normal, weights[0].rgb * weights[0].rgb, 1.0, 4.0 * weights[0].a * weights[0].a, 0.0);
  if (distance > 0.0) surface = ground(ray * distance, normal, weights, unpack_bytes(geometry.y).w);
  if (u_occlusion > 0.0) surface.openness *= pow(textureLod(u_openness, v_screen * 0.5 + 0.5, 0.0).x + 1e-3, 1.5 * u_occlusion);
  return surface;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uvec4 geometry = texelFetch(u_geometry, pixel, 0);
  vec3 ray = normalize(u_rays * vec3(v_screen, 1.0));
  float distance = FAR;
  vec3 light = vec3(0.0);
  Water fresh = NO_WATER;
  if (geometry.x != 0u) {
    distance = abs(uintBitsToFloat(geometry.x));
    light = lit(surface_in(geometry, pixel, ray), ray);
    if (uintBitsToFloat(geometry.x) < 0.0) light += unpack_emission(geometry.w);
    uvec2 water = u_has_water > 0 ? texelFetch(u_water, pixel, 0).xy : uvec2(0);
    if (water.x != 0u) fresh = fresh_water(ray, uintBitsToFloat(water.x), unpack_normal(water.y));
  }
  o_color = picture_along(ray, distance, light, fresh);
}
