// Roads. Their meshes have only a colour at each vertex, which also tells what they are made of: brown is earth, a light
// colour is paint, and anything else is asphalt or stone.

// Noise with about `frequency` cells to a metre of the recipe, which stays in place as the eye moves. It fades to 0 as its cells
// shrink to a pixel, which is `blur` metres wide.
vec4 knoll_road_noise(KnollLook look, sampler3D noises, vec3 position, float frequency, float blur, vec3 bend) {
  // Only a whole multiple of the eye's place repeats when that does.
  float times = max(floor(frequency / (look.metre * look.warp_place.w)), 1.0);
  vec3 place = position * (look.warp_place.w * times) + 32.0 * fract(look.warp_place.xyz * (times / 32.0));
  return knoll_noise(noises, place + bend) * knoll_saturate(1.5 - 1.1 * blur * frequency);
}

// A point of a chunk's roads. `color` is that of the vertices.
KnollSurface knoll_road(KnollLook look, sampler3D noises, vec3 position, vec3 normal, vec3 color) {
  float range = length(position);
  float blur = range / look.metre * look.pixel_angle * inversesqrt(abs(dot(normal, position)) / range + 0.02);
  vec4 broad = knoll_road_noise(look, noises, position, 0.3, blur, knoll_grey(0.0));
  vec4 patches = knoll_road_noise(look, noises, position, 1.3, blur, 0.7 * broad.yzw);
  vec4 lumps = knoll_road_noise(look, noises, position, 6.0, blur, 1.5 * patches.yzw);
  vec4 grit = knoll_road_noise(look, noises, position, 24.0, blur, 0.6 * lumps.yzw);
  float paint = smoothstep(0.52, 0.62, color.r);
  float earth = smoothstep(0.3, 0.45, 1.0 - color.b / max(color.r, 1e-3)) * (1.0 - paint);

  float damp = smoothstep(-0.3, 0.7, broad.x + 0.55 * patches.x + 0.2 * lumps.x);
  float pebble = smoothstep(0.5, 0.64, 0.75 * grit.w + 0.3 * lumps.w + 0.25 * patches.w);
  // Weeds grow where the vertices are greener, which is toward the verge.
  float verge = knoll_saturate(16.0 * (color.g / max(color.r, 1e-3) - 0.72));
  float weeds = smoothstep(0.0, 0.45, verge - 0.75 + 0.55 * patches.y + 0.4 * lumps.y + 0.4 * grit.y);
  vec3 soil = color * mix(vec3(0.88, 0.9, 0.86), vec3(0.52, 0.52, 0.48), damp) * (1.0 + 0.24 * lumps.x + 0.34 * grit.x);
  soil = mix(soil, vec3(1.1, 0.95, 0.68) * (color.g * (1.15 + 0.6 * lumps.z)), pebble);
  soil = mix(soil, color * vec3(0.6, 0.95, 0.42) * (1.0 + 0.6 * grit.z), 0.8 * weeds);

  float repair = smoothstep(0.5, 0.52, broad.z + 0.06 * patches.z);
  float width = 0.012 + blur;
  float crack = (1.0 - smoothstep(0.0, 2.0 * width, abs(patches.z + 0.6 * broad.w + 0.1 * lumps.z))) * (0.012 / width);
  crack *= smoothstep(0.0, 0.3, broad.y) * (1.0 - repair);
  // Asphalt greys with age.
  vec3 paving = (color + 0.03) * ((1.1 - 0.35 * damp + 0.09 * lumps.x + 0.3 * grit.x) * (1.0 - 0.22 * repair) * (1.0 - 0.8 * crack));
  float scuff = smoothstep(0.2, 0.8, 0.5 * patches.w + 0.4 * lumps.w + 0.5 * grit.w);
  paving = mix(paving, knoll_grey(0.06), 0.85 * paint * scuff);

  KnollSurface surface = knoll_surface(position, normal, mix(paving, soil, earth));
  vec3 tilt = 0.1 * grit.xyz + earth * (0.09 * patches.xyz + 0.13 * lumps.xyz);
  surface.normal = normalize(normal + tilt - normal * dot(tilt, normal));
  return surface;
}
