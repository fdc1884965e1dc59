// The deferred pass that does all texturing and lighting. Its cost does not depend on the number of triangles.

uniform highp usampler2D u_geometry;
uniform highp usampler2D u_more_weights;
uniform highp usampler2D u_water;
uniform int u_has_water;
uniform sampler2D u_openness;
uniform float u_occlusion;
in vec2 v_screen;
out vec4 o_color;

KnollSurface surface_in(uvec4 geometry, ivec2 pixel, vec3 ray) {
  uvec4 bits = uvec4(geometry.zw, MATERIALS > 8 ? texelFetch(u_more_weights, pixel, 0).xy : uvec2(0));
  vec4 weights[4];
  for (int i = 0; i < 4; ++i) weights[i] = i < MATERIALS / 4 ? unpack_bytes(bits[i]) : vec4(0.0);
  float distance = uintBitsToFloat(geometry.x);
  vec3 normal = unpack_normal(geometry.y);
  KnollSurface surface = knoll_object(ray * -distance, normal, weights[0].rgb * weights[0].rgb, 0.0, unpack_emission(geometry.w));
  surface.roughness = unpack_bytes(geometry.y).w;
  surface.metalness = weights[0].a;
  if (distance > 0.0) surface = ground_at(ray * distance, normal, weights, unpack_bytes(geometry.y).w);
  if (u_occlusion > 0.0) surface.occlusion *= pow(textureLod(u_openness, v_screen * 0.5 + 0.5, 0.0).x + 1e-3, 1.5 * u_occlusion);
  return surface;
}

void main() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uvec4 geometry = texelFetch(u_geometry, pixel, 0);
  vec3 ray = normalize(u_rays * vec3(v_screen, 1.0));
  float distance = KNOLL_FAR;
  vec3 light = vec3(0.0);
  KnollWater fresh = knoll_no_water();
  if (geometry.x != 0u) {
    distance = abs(uintBitsToFloat(geometry.x));
    light = lit(surface_in(geometry, pixel, ray), ray);
    uvec2 water = u_has_water > 0 ? texelFetch(u_water, pixel, 0).xy : uvec2(0);
    vec4 current = unpack_current(water.y);
    if (water.x != 0u) fresh = knoll_fresh_water(LOOK, ray * uintBitsToFloat(water.x), current.w, current.xyz);
  }
  o_color = picture_along(ray, distance, light, fresh);
}
