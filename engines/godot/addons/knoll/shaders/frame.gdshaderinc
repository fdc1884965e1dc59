// What every material of a KnollWorld starts from: Knoll's shader functions, and the values of this frame.

// The Compatibility renderer hands a shader sRGB colours, and wants them back, while Knoll works in linear light.
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
vec3 from_engine(vec3 color) { return color * (color * (color * 0.305306 + 0.682171) + 0.012523); }
vec3 to_engine(vec3 color) { return max(1.055 * pow(max(color, vec3(0.0)), vec3(1.0 / 2.4)) - 0.055, vec3(0.0)); }
#else
vec3 from_engine(vec3 color) { return color; }
vec3 to_engine(vec3 color) { return color; }
#endif
#define KNOLL_DECODE(texel) from_engine(texel)

#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS
#define KNOLL_HIGH_QUALITY
#endif

// `scripts/package godot` writes this file from Knoll's own.
#include "knoll.gdshaderinc"

// One row of texels holds the look's rows, the materials' rows, and last the two rows below. All materials share it,
// so a frame costs one upload however many there are.
uniform sampler2D frame_values : filter_nearest;
uniform sampler3D noise_image : filter_linear, repeat_enable;

vec4 frame_row(int row) { return texelFetch(frame_values, ivec2(row, 0), 0); }

// The camera's place in the scene. It is the same while shadows are drawn. In w is 1 if Knoll's sky lights the scene.
vec4 frame_eye() { return frame_row(KNOLL_LOOK_ROWS + KNOLL_ALL_MATERIAL_ROWS); }

// The distances between which the finest level morphs.
vec2 frame_morph_range() { return frame_row(KNOLL_LOOK_ROWS + KNOLL_ALL_MATERIAL_ROWS + 1).xy; }

KnollLook frame_look() {
	vec4 rows[KNOLL_LOOK_ROWS];
	for (int row = 0; row < KNOLL_LOOK_ROWS; row++) {
		rows[row] = frame_row(row);
	}
	return knoll_look(rows);
}

// Hands a KnollSurface to Godot's lighting, under Knoll's haze.
#define SHOW_SURFACE(look, surface) \
	ALBEDO = to_engine(surface.albedo); \
	EMISSION = to_engine(surface.emission); \
	NORMAL = mat3(VIEW_MATRIX) * surface.normal; \
	ROUGHNESS = surface.roughness; \
	METALLIC = surface.metalness; \
	SPECULAR = 0.5 * knoll_saturate(4.0 - 4.0 * surface.roughness); \
	AO = surface.occlusion; \
	AO_LIGHT_AFFECT = 0.3; \
	IRRADIANCE = vec4(knoll_ambient(look, knoll_up(look, surface.position), surface.normal), frame_eye().w); \
	FOG = knoll_fog(knoll_haze(look, noise_image, surface.position));
