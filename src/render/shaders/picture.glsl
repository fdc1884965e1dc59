// From a surface, or from nothing, to the colour of a pixel.

uniform vec3 u_grade;       // Exposure; saturation; 1 for filmic tone mapping.
uniform vec4 u_background;  // Replaces the sky if its alpha is 1.

vec4 develop(vec3 light) {
  light = max(mix(vec3(luminance(light)), light, u_grade.y) * u_grade.x, 0.0);
  if (u_grade.z > 0.0) {
    // Like film, bright colours pale a little instead of clipping in one channel.
    light = mix(light, vec3(luminance(light)), 0.3 * saturate(luminance(light)));
    light = 1.22 * pow(light, vec3(1.14));
    light *= inversesqrt(1.0 + light * light);
  }
  vec3 encoded = mix(12.92 * light, 1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
  float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
  return vec4(encoded + dither / 255.0, 1.0);
}

vec4 seen_through_air(vec3 light, vec3 ray, float distance) {
  Veil veil = veil_to(ray, distance);
  return develop(with_clouds(light * veil.clarity + veil.light, ray, distance));
}

// `fresh` is the surface of any river or lake along the ray.
vec4 picture_of(Surface surface, Water fresh) {
  float distance = length(surface.position);
  vec3 ray = surface.position / distance;
  vec3 light = lit(surface, ray);
  Water water = sea_along(ray);
  if (fresh.distance < water.distance) water = fresh;
  if (water.distance < distance) {
    float depth = rise_at(ray * water.distance) - rise_at(surface.position);
    if (water.distance != fresh.distance) depth = u_sea.y - rise_at(surface.position);
    light = water_color(water, ray, light, max(depth, 0.3 * (distance - water.distance)));
    distance = water.distance;
  }
  return seen_through_air(light, ray, distance);
}

vec4 picture_of(Surface surface) { return picture_of(surface, NO_WATER); }

vec4 picture_of_nothing(vec3 ray) {
  if (u_background.a > 0.0) return u_background;
  Water sea = sea_along(ray);
  if (sea.distance < FAR) return seen_through_air(water_color(sea, ray, vec3(0.0), 100.0 * u_sea.z), ray, sea.distance);
  return develop(sky(ray));
}
