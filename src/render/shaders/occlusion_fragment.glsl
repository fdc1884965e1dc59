// Screen-space ambient occlusion. The search runs from a few pixels out to a fifth of the picture's height, so it sees
// across chunks. Each pixel of a 4 x 4 block searches in different directions, and the blur pass averages them.

uniform highp usampler2D u_geometry;
in vec2 v_screen;
out vec4 o_openness;

void main() {
  vec2 size = vec2(textureSize(u_geometry, 0));
  vec2 pixel = floor((v_screen * 0.5 + 0.5) * size) + 0.5;
  uvec4 geometry = texelFetch(u_geometry, ivec2(pixel), 0);
  o_openness = vec4(1.0);
  if (geometry.x == 0u) return;
  float distance = abs(uintBitsToFloat(geometry.x));
  vec3 p = ray_through(pixel, size) * distance;
  vec3 normal = unpack_normal(geometry.y);

  ivec2 block = ivec2(gl_FragCoord.xy) & 3;
  int index = block.x * 4 + block.y;
  float angle = float(index) * (6.2831853 / 48.0);
  float hidden = 0.0;
  for (int line = 0; line < 3; ++line) {
    vec2 along = vec2(cos(angle), sin(angle));
    angle += 2.0943951;
    float horizon = 0.0;
    float radius = 0.002 * size.y * pow(2.15, fract(float(index + 5 * line) * 0.618034));
    for (int i = 0; i < 6; ++i) {
      vec2 other = floor(pixel + along * max(radius, 1.5)) + 0.5;
      float other_distance = abs(uintBitsToFloat(texelFetch(u_geometry, ivec2(clamp(other, vec2(0.0), size - 1.0)), 0).x));
      vec3 apart = ray_through(other, size) * other_distance - p;
      float gap = length(apart) + 1e-6;
      // Geometry far in front of the point hides it from the eye but not from the sky, so it counts for less.
      float trust = knoll_saturate(1.6 - gap / (5.0 * radius * LOOK.pixel_angle * distance));
      if (other_distance > 0.0 && other == clamp(other, vec2(0.0), size)) horizon = max(horizon, dot(normal, apart) / gap * trust);
      radius *= 2.15;
    }
    hidden += horizon;
  }
  o_openness = vec4(1.0 - hidden / 3.0);
}
