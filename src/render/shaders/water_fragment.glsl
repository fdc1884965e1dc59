// Rivers and lakes.

in vec3 v_position;
CENTROID in vec4 v_normal_depth;

#ifdef DEFERRED
layout(location = 0) out uvec2 o_water;

void main() { o_water = uvec2(floatBitsToUint(length(v_position)), pack_normal(v_normal_depth.xyz, 0.0)); }
#else
out vec4 o_color;

// The bed is already in the picture, and shows through as far as the water is clear.
void main() {
  float distance = length(v_position);
  vec3 ray = v_position / distance;
  Water water = fresh_water(ray, distance, normalize(v_normal_depth.xyz));
  float depth = max(v_normal_depth.w, 0.0);
  vec3 bed = u_bounce_light * (sunlight_at(u_up) * saturate(dot(u_up, u_sun)) + skylight_at(u_up));
  Veil veil = veil_to(ray, distance);
  vec3 light = water_color(water, ray, bed, depth) * veil.clarity + veil.light;
  vec4 color = develop(with_clouds(light, ray, distance));
  o_color = vec4(color.rgb, 1.0 - exp(-5.0 * depth / clarity_of(water)));
}
#endif
