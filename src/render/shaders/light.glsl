// Sun, shadows and skylight on a surface.

uniform highp sampler2DArrayShadow u_shadow;
uniform mat4 u_cascades[CASCADES];
uniform vec4 u_cascade_ends;
uniform vec4 u_cascade_texels;  // In metres.
uniform float u_cell_angle;
uniform vec3 u_sky_light;
uniform vec3 u_bounce_light;

float sun_reaching(vec3 p, vec3 form) {
  float distance = length(p);
  int cascade = int(dot(step(u_cascade_ends, vec4(distance)), vec4(1.0)));
  if (cascade >= CASCADES) return 1.0;
  // Normal offset bias against shadow acne: one texel, plus the bulge of the ground that a cell's flat triangles miss.
  float lift = 1.3 * u_cascade_texels[cascade] + 0.12 * distance * u_cell_angle;
  vec3 at = (u_cascades[cascade] * vec4(p + form * lift + u_sun * lift, 1.0)).xyz * 0.5 + 0.5;
  if (any(greaterThan(abs(at - 0.5), vec3(0.5)))) return 1.0;
  float texel = 1.0 / float(textureSize(u_shadow, 0).x);
  float lit = 0.0;
  vec2 offset = vec2(0.85, 0.35) * texel * (SHADOW_TAPS > 1 ? 1.0 : 0.0);
  for (int tap = 0; tap < SHADOW_TAPS + u_rolled; ++tap) {
    lit += texture(u_shadow, vec4(at.xy + offset, float(cascade), at.z));
    offset = vec2(-offset.y, offset.x);
  }
  return lit / float(SHADOW_TAPS);
}

vec3 sunlight_at(vec3 up) {
  float elevation = dot(up, u_sun);
  return u_sun_light * sun_tint(elevation, 1.0) * daylight(2.0 * elevation + 0.3 * u_twilight);
}

vec3 skylight_at(vec3 up) {
  float elevation = dot(up, u_sun);
  return u_sky_light * (0.035 + daylight(elevation) * mix(0.6, 1.0, saturate(2.5 * elevation)));
}

// The share of sunlight that a dielectric mirrors toward the eye: the GGX lobe, fading to nothing on a matt surface.
float highlight(Surface surface, vec3 ray) {
  vec3 halfway = normalize(u_sun - ray);
  float width = pow(max(1.0 - surface.gloss, 0.15), 4.0);
  float aligned = saturate(dot(surface.normal, halfway));
  float lobe = aligned * aligned * (width - 1.0) + 1.0;
  float grazing = saturate(dot(u_sun, halfway));
  float fresnel = 0.04 + 0.96 * pow(1.0 - grazing, 5.0);
  return saturate(4.0 * surface.gloss) * min(fresnel * width / (4.0 * lobe * lobe * max(grazing * grazing, 0.1)), 4.0);
}

vec3 lit(Surface surface, vec3 ray) {
  vec3 up = up_at(surface.position);
  bool is_in_space = u_is_in_space != 0;
  vec3 sun = is_in_space ? u_sun_light : sunlight_at(up);
  float facing = saturate(dot(surface.normal, u_sun)) * saturate(8.0 * dot(surface.form, u_sun) + 0.3);
  float shadow = facing > 0.0 ? sun_reaching(surface.position, surface.form) : 0.0;
  // Rough ground turns more light back toward the sun than a matt sheet does.
  float direct = facing * (1.25 - 0.25 * facing) * (1.0 + 0.15 * dot(-ray, u_sun)) * shadow * mix(1.0, surface.openness, 0.3);
  float skyward = 0.5 + 0.5 * dot(surface.normal, up);
  // The sky is brighter round the sun, and ground that the sun lights throws some back the other way.
  float sunward = dot(surface.normal - up * dot(surface.normal, up), u_sun);
  vec3 ambient = skylight_at(up) * skyward * (1.0 + 0.45 * sunward) +
                 u_bounce_light * sun * (0.12 + saturate(dot(up, u_sun))) * (1.05 - skyward);
  if (is_in_space) {
    // The sky lights the side that the sun does not, and lit rock throws some back into its own hollows.
    float away = 0.5 - 0.5 * dot(surface.normal, normalize(u_sun + 0.6 * cross(u_sun, up)));
    ambient = u_sky_light * (0.22 + 1.1 * away * away) + u_bounce_light * sun * (0.3 - 0.26 * away);
  }
  vec3 shine = surface.gloss > 0.0 ? sun * facing * shadow * highlight(surface, ray) : vec3(0.0);
  return surface.albedo * (surface.glow * 0.8 + sun * direct + ambient * surface.openness) + shine;
}
