// Feeds the look's ground functions, or draws the editor's colour ramp in their place.

uniform sampler2DArray u_colors;
uniform sampler2DArray u_bumps;
uniform vec4 u_materials[KNOLL_MATERIAL_ROWS * MATERIALS];
uniform vec3 u_ramp[5];
uniform int u_has_ramp;

KnollSurface ground_at(vec3 p, vec3 form, vec4 weights[4], float tone) {
  if (u_has_ramp > 0) {
    vec3 color = u_ramp[0];
    for (int i = 1; i < 5; ++i) color = mix(color, u_ramp[i], knoll_saturate(4.0 * tone - float(i - 1)));
    KnollSurface surface = knoll_object(p, form, 0.45 * color, 0.6, vec3(0.0));
    surface.occlusion = 0.6;
    return surface;
  }
  KnollGround ground = knoll_ground_begin(LOOK, u_noise, p, form, weights[0], weights[1], weights[2], weights[3]);
  while (knoll_ground_next(LOOK, ground)) {
    int row = KNOLL_MATERIAL_ROWS * ground.material;
    knoll_ground_add(LOOK, ground, u_colors, u_bumps, u_materials[row], u_materials[row + 1], u_materials[row + 2],
                     u_materials[row + 3], u_materials[row + 4]);
  }
  return knoll_ground_end(ground, tone);
}

// A material's colour from afar.
vec3 mean_albedo(int material) {
  return u_materials[KNOLL_MATERIAL_ROWS * material + 3].rgb * u_materials[KNOLL_MATERIAL_ROWS * material + 4].rgb;
}
