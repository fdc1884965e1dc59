uniform sampler2D u_skin;
uniform vec3 u_skin_use;  // 1 if there is a texture; the alpha below which it has holes; its glow.
uniform vec3 u_map_use;   // The normal map's scale, or 0; 1 if there is an emissive map; 1 if mipmaps hold coverage.
in vec3 v_uv_alpha;

// A number between 0 and 1 that differs between pixels, and between the surfaces in one pixel.
float fragment_chance() {
  uvec3 bits = floatBitsToUint(gl_FragCoord.xyz) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint hash = bits.x ^ (bits.y >> 11 | bits.y << 21) ^ bits.z;
  hash = (hash ^ hash >> 16) * 0x7FEB352Du;
  hash = (hash ^ hash >> 15) * 0x846CA68Bu;
  return (float(hash >> 24) + 1.0) / 257.0;
}

vec4 skin() {
  vec4 texel = u_skin_use.x > 0.0 ? texture(u_skin, v_uv_alpha.xy) : vec4(1.0);
  float alpha = texel.a * v_uv_alpha.z;
  float least = u_skin_use.y;
  if (u_map_use.z > 0.0) {
    // Once a pixel spans several texels, their mean would fall below the cutoff and sparse leaves would vanish. So the
    // pixel is kept with the chance that it meets a leaf, as it would be if the leaves were triangles.
    vec2 texels = v_uv_alpha.xy * vec2(textureSize(u_skin, 0));
    float afar = clamp(log2(max(max(length(dFdx(texels)), length(dFdy(texels))), 1.0)), 0.0, 1.0);
    alpha = mix(alpha, texel.a * step(least, v_uv_alpha.z), afar);
    least = mix(least, fragment_chance(), afar);
  }
#ifdef BLENDED
  if (alpha >= least || alpha <= 0.0) discard;
#else
  if (alpha < least) discard;
#endif
  return vec4(texel.rgb, alpha);
}

#ifdef DEPTH_ONLY
void main() { skin(); }
#else
uniform sampler2D u_skin_normals;
uniform sampler2D u_skin_emission;
uniform vec3 u_emissive;
uniform float u_range_end;  // The depth at which the next depth range takes over.
in vec3 v_position;
in vec4 v_map_uvs;  // Of the normal map, and of the emissive map.
CENTROID in vec3 v_normal;
CENTROID in vec3 v_color;

// The tangents are the directions in which the map's coordinates grow (Schüler, "Normal Mapping Without Precomputed
// Tangents"). Green is up in the image, where v falls.
vec3 mapped_normal(vec3 normal) {
  vec3 bump = texture(u_skin_normals, v_map_uvs.xy).xyz * 2.0 - 1.0;
  vec3 across = cross(dFdy(v_position), normal);
  vec3 along = cross(normal, dFdx(v_position));
  vec3 right = across * dFdx(v_map_uvs.x) + along * dFdy(v_map_uvs.x);
  vec3 down = across * dFdx(v_map_uvs.y) + along * dFdy(v_map_uvs.y);
  vec3 tilt = bump.x * right / max(length(right), 1e-18) - bump.y * down / max(length(down), 1e-18);
  return normalize(normal * max(bump.z, 0.01) + tilt * (gl_FrontFacing ? u_map_use.x : -u_map_use.x));
}

#if defined(DEFERRED) && !defined(BLENDED)
layout(location = 0) out uvec4 o_geometry;
#else
uniform highp usampler2D u_geometry;
out vec4 o_color;
#endif

void main() {
  vec3 form = normalize(gl_FrontFacing ? v_normal : -v_normal);
  vec3 normal = u_map_use.x != 0.0 ? mapped_normal(form) : form;
  vec3 emission = u_map_use.y > 0.0 ? u_emissive * texture(u_skin_emission, v_map_uvs.zw).rgb : u_emissive;
  vec4 texel = skin();
  vec3 albedo = v_color * texel.rgb;
  float distance = length(v_position);
#if defined(DEFERRED) && !defined(BLENDED)
  o_geometry = uvec4(floatBitsToUint(-distance), pack_normal(normal, 0.0), pack_bytes(sqrt(vec4(albedo, 0.25 * u_skin_use.z))), pack_emission(emission));
#else
#ifdef BLENDED
  // Depth ranges overlap a little, and nothing may be blended twice.
  if (gl_FragCoord.w * u_range_end < 1.0) discard;
#ifdef DEFERRED
  uint solid = texelFetch(u_geometry, ivec2(gl_FragCoord.xy), 0).x;
  if (solid != 0u && abs(uintBitsToFloat(solid)) < 0.9999 * distance) discard;
#endif
#endif
  vec3 ray = v_position / distance;
  vec3 light = lit(Surface(v_position, form, normal, albedo, 1.0, u_skin_use.z, 0.0), ray) + emission;
  o_color = picture_along(ray, distance, light, NO_WATER);
#ifdef BLENDED
  o_color.a = texel.a;
#endif
#endif
}
#endif
