// Knoll's own lighting, for a renderer that has none. An engine lights a KnollSurface itself.

vec3 knoll_sunlight(KnollLook look, vec3 up) {
  float elevation = dot(up, look.sun);
  float day = knoll_daylight(look, 2.0 * elevation + 0.3 * look.twilight);
  return look.is_in_space ? look.sun_light : look.sun_light * knoll_sun_tint(look, elevation, 1.0) * day;
}

vec3 knoll_skylight(KnollLook look, vec3 up) {
  float elevation = dot(up, look.sun);
  return look.sky_light * (0.035 + knoll_daylight(look, elevation) * mix(0.6, 1.0, knoll_saturate(2.5 * elevation)));
}

// How squarely a surface faces the sun. At 0 its shadow map need not be read.
float knoll_facing(KnollLook look, KnollSurface surface) {
  return knoll_saturate(dot(surface.normal, look.sun)) * knoll_saturate(8.0 * dot(surface.form, look.sun) + 0.3);
}

// The share of sunlight that a surface mirrors toward the eye: the GGX lobe, fading to nothing on a matt surface.
vec3 knoll_highlight(KnollLook look, KnollSurface surface, vec3 ray) {
  vec3 halfway = normalize(look.sun - ray);
  float width = pow(max(surface.roughness, 0.15), 4.0);
  float aligned = knoll_saturate(dot(surface.normal, halfway));
  float lobe = aligned * aligned * (width - 1.0) + 1.0;
  float grazing = knoll_saturate(dot(look.sun, halfway));
  vec3 head_on = mix(knoll_grey(0.04), surface.albedo, surface.metalness);
  vec3 fresnel = mix(head_on, knoll_grey(1.0), pow(1.0 - grazing, 5.0));
  vec3 mirrored = min(fresnel * width / (4.0 * lobe * lobe * max(grazing * grazing, 0.1)), knoll_grey(1.2 + 2.8 * surface.metalness));
  return knoll_saturate(4.0 - 4.0 * surface.roughness) * mirrored;
}

// The light that reaches a surface from the sky and from the ground around.
vec3 knoll_ambient(KnollLook look, vec3 up, vec3 normal) {
  vec3 sun = knoll_sunlight(look, up);
  if (look.is_in_space) {
    // The sky lights the side that the sun does not, and lit rock throws some back into its own hollows.
    float away = 0.5 - 0.5 * dot(normal, normalize(look.sun + 0.6 * cross(look.sun, up)));
    return look.sky_light * (0.22 + 1.1 * away * away) + look.bounce_light * sun * (0.3 - 0.26 * away);
  }
  float skyward = 0.5 + 0.5 * dot(normal, up);
  // The sky is brighter round the sun, and ground that the sun lights throws some back the other way.
  float sunward = dot(normal - up * dot(normal, up), look.sun);
  return knoll_skylight(look, up) * skyward * (1.0 + 0.45 * sunward) +
         look.bounce_light * sun * (0.12 + knoll_saturate(dot(up, look.sun))) * (1.05 - skyward);
}

// The light that leaves a surface back along `ray`. `sunlit` is from your shadow map: 0 in shadow, and else 1.
vec3 knoll_lit(KnollLook look, KnollSurface surface, vec3 ray, float sunlit) {
  vec3 up = knoll_up(look, surface.position);
  float facing = knoll_facing(look, surface);
  vec3 sun = knoll_sunlight(look, up) * (facing * sunlit);
  // Rough ground turns more light back toward the sun than a matt sheet does.
  float direct = (1.25 - 0.25 * facing) * (1.0 + 0.15 * dot(-ray, look.sun)) * mix(1.0, surface.occlusion, 0.3);
  vec3 shine = surface.roughness < 1.0 ? knoll_highlight(look, surface, ray) : knoll_grey(0.0);
  // Polished metal scatters little, and shows the light along the mirrored ray. Rough metal looks like anything matt.
  float polish = surface.metalness * (1.0 - surface.roughness * surface.roughness);
  vec3 toward = polish > 0.0 ? normalize(mix(surface.normal, reflect(ray, surface.normal), polish)) : surface.normal;
  vec3 ambient = knoll_ambient(look, up, toward) * surface.occlusion;
  return surface.albedo * (sun * direct * (1.0 - polish) + ambient) + sun * shine + surface.emission;
}

// Applies exposure, saturation and tone mapping. The result is still linear light, from 0 to 1.
vec3 knoll_grade(KnollLook look, vec3 color) {
  vec3 graded = max(mix(knoll_grey(knoll_luminance(color)), color, look.saturation) * look.exposure, knoll_grey(0.0));
  if (!look.is_filmic) return graded;
  // Like film, bright colours pale a little instead of clipping in one channel.
  float brightness = knoll_luminance(graded);
  graded = 1.22 * pow(mix(graded, knoll_grey(brightness), 0.3 * knoll_saturate(brightness)), knoll_grey(1.14));
  return graded * inversesqrt(1.0 + graded * graded);
}

// The finished colour of a pixel, graded and encoded as dithered sRGB.
vec3 knoll_develop(KnollLook look, vec3 color, vec2 pixel) {
  vec3 graded = knoll_grade(look, color);
  vec3 curved = 1.055 * pow(graded, knoll_grey(1.0 / 2.4)) - 0.055;
  return mix(12.92 * graded, curved, step(knoll_grey(0.0031308), graded)) + (knoll_dither(pixel) - 0.5) / 255.0;
}
