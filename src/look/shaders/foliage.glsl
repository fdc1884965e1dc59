// Plants and all other objects.

vec3 knoll_rotated(vec4 rotation, vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }

// A number between 0 and 1 that differs between pixels, and between the surfaces in one pixel. `fragment` is the
// pixel's coordinates and depth.
float knoll_chance(vec3 fragment) {
  uvec3 bits = floatBitsToUint(fragment) * uvec3(0x9E3779B1u, 0x85EBCA77u, 0xC2B2AE3Du);
  uint hash = bits.x ^ ((bits.y >> 11u) | (bits.y << 21u)) ^ bits.z;
  hash = (hash ^ (hash >> 16u)) * 0x7FEB352Du;
  hash = (hash ^ (hash >> 15u)) * 0x846CA68Bu;
  return (float(hash >> 24u) + 1.0) / 257.0;
}

// Whether a pixel of a cut-out is a hole. Its texture must have the mipmaps of knoll_cutout_mipmaps. `texels` is how
// many texels of the finest mipmap the pixel spans, and `chance` is from knoll_chance.
//
// Once a pixel spans several texels, their mean would fall below the cutoff and sparse leaves would vanish. So the
// pixel is kept with the chance that it meets a leaf, as it would be if the leaves were triangles.
bool knoll_is_hole(float texture_alpha, float vertex_alpha, float cutoff, float texels, float chance) {
  float afar = clamp(log2(max(texels, 1.0)), 0.0, 1.0);
  return texture_alpha * mix(vertex_alpha, step(cutoff, vertex_alpha), afar) < mix(cutoff, chance, afar);
}

// Bends a normal by a texel of a normal map, with no tangents in the mesh (Schueler, "Normal Mapping Without Precomputed
// Tangents"). The parameters that end in `_dx` and `_dy` are derivatives along the screen, whose y must run up. For a
// back face, negate both the normal and `scale`.
vec3 knoll_mapped_normal(vec3 normal, vec3 texel, float scale, vec3 position_dx, vec3 position_dy, vec2 uv_dx, vec2 uv_dy) {
  vec3 bump = texel * 2.0 - 1.0;
  vec3 across = cross(position_dy, normal);
  vec3 along = cross(normal, position_dx);
  vec3 right = across * uv_dx.x + along * uv_dy.x;
  // Green is up in the image, where v falls.
  vec3 down = across * uv_dx.y + along * uv_dy.y;
  vec3 tilt = bump.x * right / max(length(right), 1e-18) - bump.y * down / max(length(down), 1e-18);
  return normalize(normal * max(bump.z, 0.01) + tilt * scale);
}

// A point of a model. `albedo` is the product of the part's colour, the vertex's, the texture's and the instance's tint.
// `glow` and `emissive` are the part's, the second times its emissive map.
KnollSurface knoll_object(vec3 position, vec3 normal, vec3 albedo, float glow, vec3 emissive) {
  KnollSurface surface = knoll_surface(position, normal, albedo);
  surface.emission = albedo * (0.8 * glow) + emissive;
  return surface;
}
