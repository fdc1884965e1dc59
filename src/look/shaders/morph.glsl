// For vertex shaders: moves a chunk's vertices toward coarser levels of detail, so that no change of level shows.

// How far a vertex has moved by its `morphs` and by its `far_morphs`. `range` is from the nearest viewer to its unmorphed
// position, `morph_range` is the event's, and `skirt_flags` the vertex's.
vec2 knoll_morph_amounts(float range, vec2 morph_range, uint skirt_flags) {
  float own = (skirt_flags & 64u) != 0u ? 0.5 * range : range;
  return clamp((vec2(own, 0.5 * own) - morph_range.x) / (morph_range.y - morph_range.x), 0.0, 1.0);
}

// The position from the chunk's origin. A skirt that the event's `seams` do not need shrinks to that point.
vec3 knoll_morphed(vec3 position, vec3 morph, vec3 far_morph, vec2 amounts, uint skirt_flags, uint seams) {
  if ((skirt_flags & 63u & ~seams) != 0u) return knoll_grey(0.0);
  return position + morph * amounts.x + far_morph * amounts.y;
}

vec3 knoll_morphed_normal(vec3 normal, vec3 morph_normal, vec3 far_morph_normal, vec2 amounts) {
  return normalize(mix(mix(normal, morph_normal, amounts.x), far_morph_normal, amounts.y));
}

// Whether to leave out a pixel of an object that is `range` metres from the nearest viewer. `drawn` and `fade` are from
// knoll_model_range, and `dither` from knoll_dither. Over the last tenth of a level's range its pixels give way to the
// next level's, so draw a level from 0.9 times the start of its range.
bool knoll_is_faded(float range, vec2 drawn, vec2 fade, float dither) {
  float dithered = range / (0.9 + 0.1 * dither);
  return dithered < drawn.x || (dithered >= drawn.y && drawn.y < fade.y) || range >= mix(fade.x, fade.y, dither);
}
