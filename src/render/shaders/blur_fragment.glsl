// A depth-aware 4 x 4 blur of the ambient occlusion, which does not reach across silhouettes.

uniform highp usampler2D u_geometry;
uniform sampler2D u_openness;
out vec4 o_openness;

float distance_at(ivec2 pixel, vec2 enlargement) {
  return abs(uintBitsToFloat(texelFetch(u_geometry, ivec2((vec2(pixel) + 0.5) * enlargement), 0).x));
}

void main() {
  ivec2 size = textureSize(u_openness, 0);
  vec2 enlargement = vec2(textureSize(u_geometry, 0)) / vec2(size);
  float distance = distance_at(ivec2(gl_FragCoord.xy), enlargement);
  vec2 sum = vec2(1e-4);
  for (int i = 0; i < 16; ++i) {
    ivec2 other = clamp(ivec2(gl_FragCoord.xy) + ivec2(i & 3, i >> 2) - 2, ivec2(0), size - 1);
    float weight = knoll_saturate(1.5 - abs(distance_at(other, enlargement) - distance) / (0.06 * distance + 1e-6));
    sum += weight * vec2(texelFetch(u_openness, other, 0).x, 1.0);
  }
  o_openness = vec4(sum.x / sum.y);
}
