// Screen-space reflections for water. The reflected ray is marched over the G-buffer, and the point that it hits is lit
// with the mean colours of its materials.

// Returns how far `p` lies behind the G-buffer's surface, or a negative number if nothing hides it. Also gives the
// G-buffer's texel and the screen position there.
float hidden_by(vec3 p, out uvec4 geometry, out vec2 screen) {
  float ahead = dot(p, u_rays[2]);
  screen = vec2(dot(p, u_rays[0]) / dot(u_rays[0], u_rays[0]), dot(p, u_rays[1]) / dot(u_rays[1], u_rays[1])) / ahead;
  geometry = uvec4(0u);
  if (ahead <= 0.0 || abs(screen.y) >= 1.0) return -1.0;
  geometry = texelFetch(u_geometry, ivec2((clamp(screen, -0.9999, 0.9999) * 0.5 + 0.5) * vec2(textureSize(u_geometry, 0))), 0);
  return geometry.x == 0u ? -1.0 : length(p) - abs(uintBitsToFloat(geometry.x));
}

vec4 mirrored(vec3 origin, vec3 ray) {
  if (LOOK.curvature > 0.0 || dot(ray, LOOK.up) > 0.6) return vec4(0.0);
  uvec4 geometry;
  vec2 screen;
  float near = 0.0;
  float far = 0.02 * length(origin) * (1.0 + 0.35 * knoll_dither(gl_FragCoord.xy));
  bool is_met = false;
  for (int i = 0; i < 28 + LOOK.rolled && !is_met; ++i) {
    float behind = hidden_by(origin + ray * far, geometry, screen);
    is_met = behind > 0.0 && behind < 2.0 * far;
    if (is_met) break;
    near = far;
    far *= 1.35;
  }
  if (!is_met) return vec4(0.0);
  for (int i = 0; i < 5 + LOOK.rolled; ++i) {
    uvec4 nearer;
    float middle = 0.5 * (near + far);
    if (hidden_by(origin + ray * middle, nearer, screen) > 0.0) {
      far = middle;
      geometry = nearer;
    } else {
      near = middle;
    }
  }

  float distance = uintBitsToFloat(geometry.x);
  vec3 albedo = unpack_bytes(geometry.z).rgb * unpack_bytes(geometry.z).rgb;
  if (distance > 0.0) {
    vec4 sum = vec4(mean_albedo(0), 1.0) * 1e-3;
    for (int i = 0; i < min(MATERIALS, 8); ++i) {
      sum += vec4(mean_albedo(i), 1.0) * unpack_bytes(i < 4 ? geometry.z : geometry.w)[i % 4];
    }
    albedo = sum.rgb / sum.a;
  }
  vec3 normal = unpack_normal(geometry.y);
  KnollSurface surface = knoll_surface(normalize(origin + ray * far) * abs(distance), normal, albedo);
  surface.occlusion = 0.75;
  vec3 light = lit(surface, ray);
  float haze = 1.0 - exp(-far * LOOK.haze_density);
  return vec4(light, (1.0 - haze) * knoll_saturate(8.0 * (1.0 - abs(screen.y))) * knoll_saturate(5.0 * (0.6 - dot(ray, LOOK.up))));
}
