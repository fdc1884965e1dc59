// The final colour of a pixel: water, atmosphere and clouds over a lit surface or the sky, and then tone mapping.

uniform vec3 u_grade;       // Exposure; saturation; 1 for filmic tone mapping.
uniform vec4 u_background;  // Replaces the sky if its alpha is 1.

// Applies exposure, saturation and tone mapping to linear light, and encodes it as dithered sRGB.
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

// `light` comes from `distance` along the ray, which is FAR for the sky. `fresh` is any river or lake on the way.
vec4 picture_along(vec3 ray, float distance, vec3 light, Water fresh) {
  if (distance == FAR && u_background.a > 0.0) return u_background;
  Water water = sea_along(ray);
  if (fresh.distance < water.distance) water = fresh;
  if (water.distance < distance) {
    float depth = 100.0 * u_sea.z;
    if (distance < FAR) {
      float level = water.distance == fresh.distance ? rise_at(ray * water.distance) : u_sea.y;
      depth = max(level - rise_at(ray * distance), 0.3 * (distance - water.distance));
    }
    light = water_color(water, ray, light, depth);
    distance = water.distance;
  }
  Veil veil = veil_to(ray, distance);
  if (distance == FAR) light = beyond_air(ray, veil);
  return develop(with_clouds(light * veil.clarity + veil.light, ray, distance));
}

vec4 picture_of(Surface surface) {
  vec3 ray = normalize(surface.position);
  return picture_along(ray, length(surface.position), lit(surface, ray), NO_WATER);
}

vec4 picture_of_nothing(vec3 ray) { return picture_along(ray, FAR, vec3(0.0), NO_WATER); }
