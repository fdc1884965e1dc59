/* Knoll's runtime, for games. It opens no file and draws nothing.
 *
 * Results    A call returns KNOLL_OK, KNOLL_NONE or a negative error, and never throws. One that fails changes nothing
 *            and sets any handle that it was to make to NULL. No pointer may be NULL unless its comment says so.
 * Text       UTF-8, ending in a zero byte. No result depends on the locale or on the thread's floating-point mode.
 * Space      Metres, with the recipe's world_scale applied. Right-handed: X east, Y up, Z south. Planets and volumes
 *            are centred on the origin.
 * Structs    Those that you fill begin with their size: call their init function, then set what you need. Those that
 *            Knoll fills are passed with their size. Both kinds only ever grow at the end. The rest never change.
 * Lifetimes  Destroy each handle that you are given, in any order: each keeps alive what it needs. Destroying NULL does
 *            nothing. A pointer that Knoll gives is borrowed from the handle that it came from, and lasts as long
 *            unless its comment says otherwise. Knoll keeps no pointer that you give, but callbacks and their `user`.
 * Threads    Any number of threads may use a world, a look or an array at once. A recipe, a streamer or a chunk is for
 *            one thread at a time. A callback must not throw, or use the streamer that calls it.
 */
#ifndef KNOLL_KNOLL_H
#define KNOLL_KNOLL_H

/* NOLINTBEGIN: this is C. */
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(KNOLL_BUILDING)
#define KNOLL_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define KNOLL_API __attribute__((visibility("default")))
#else
#define KNOLL_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct knoll_recipe knoll_recipe;
typedef struct knoll_world knoll_world;
typedef struct knoll_streamer knoll_streamer;
typedef struct knoll_chunk knoll_chunk;
typedef struct knoll_array knoll_array;
typedef struct knoll_job knoll_job;
typedef struct knoll_look knoll_look;

/* ---- Results ---- */

typedef int32_t knoll_status;
enum {
  KNOLL_OK = 0,
  KNOLL_NONE = 1,            /* No fault, but nothing to give: no more events, no ground in the way. */
  KNOLL_ERROR_ARGUMENT = -1, /* A null pointer, a handle of another type, an unknown name, a number out of range. */
  KNOLL_ERROR_DATA = -2,     /* A fault in a recipe, a pack, an edit log or a message. */
  KNOLL_ERROR_CANCELLED = -3,
  KNOLL_ERROR_MEMORY = -4,
  KNOLL_ERROR_SYSTEM = -5 /* Anything else, such as a thread that could not be started. */
};

typedef struct knoll_diagnostic {
  const char* message;
  const char* hint; /* What is allowed, or the nearest valid spelling. Like the next two, it may be empty. */
  const char* path; /* In the recipe, as knoll_recipe_set takes it. */
  const char* file;
  uint32_t line; /* From 1, like the column, which counts code points. 0 if there is none. */
  uint32_t column;
  uint32_t is_warning;
} knoll_diagnostic;

/* Such as "0.1.0". */
KNOLL_API const char* knoll_version(void);

/* Each thread has a list of diagnostics. A call that fails replaces it, and so does one that is said to warn. Its texts
 * last until then. This gives all of it, ready to print, and is never NULL. */
KNOLL_API const char* knoll_message(void);
/* One of the list, or KNOLL_NONE past its end. */
KNOLL_API knoll_status knoll_diagnostic_at(size_t index, knoll_diagnostic* diagnostic, size_t size);

/* ---- Arrays: answers whose length is not known beforehand ---- */

/* The call that made the array says what its items are. `*items` is NULL if there are none. */
KNOLL_API knoll_status knoll_array_items(const knoll_array* array, const void** items, size_t* count);
KNOLL_API knoll_status knoll_array_destroy(knoll_array* array);

/* ---- Your job system ---- */

/* Have knoll_job_run called for the job exactly once, on any thread and at any time, even after whatever submitted it
 * is gone. Knoll never waits for a job that has not begun. */
typedef void (*knoll_submit_function)(void* user, knoll_job* job);
/* Does the job and frees it. A streamer's job makes at most one chunk. */
KNOLL_API knoll_status knoll_job_run(knoll_job* job);

/* ---- Recipes ---- */

/* `bytes` are a recipe's text, or a file from `knoll pack`; only a pack can have images and models. `name` is what
 * diagnostics call it, and may be NULL. */
KNOLL_API knoll_status knoll_recipe_load(const void* bytes, size_t size, const char* name, knoll_recipe** recipe);
/* One that is built in, such as "desert". */
KNOLL_API knoll_status knoll_recipe_preset(const char* name, knoll_recipe** recipe);
KNOLL_API knoll_status knoll_recipe_destroy(knoll_recipe* recipe);
/* It lasts until the recipe is edited. Edits keep comments and order. */
KNOLL_API knoll_status knoll_recipe_text(const knoll_recipe* recipe, const char** text);

/* A path is such as "seed", "height.0.octaves" or "scatter.trees.min_distance". The value is TOML, or else is taken as
 * text. Whether the key exists and the value suits it is checked by knoll_world_create. An item that is only included
 * goes by its name, and is first copied into the recipe's text. */
KNOLL_API knoll_status knoll_recipe_set(knoll_recipe* recipe, const char* path, const char* value);
KNOLL_API knoll_status knoll_recipe_set_number(knoll_recipe* recipe, const char* path, double value);
/* These leave all other layers and rules with the randomness that they had. `type` is a layer's, or else NULL. */
KNOLL_API knoll_status knoll_recipe_insert(knoll_recipe* recipe, const char* list, size_t position, const char* type);
KNOLL_API knoll_status knoll_recipe_remove(knoll_recipe* recipe, const char* path);
KNOLL_API knoll_status knoll_recipe_move(knoll_recipe* recipe, const char* list, size_t from, size_t to);
KNOLL_API knoll_status knoll_recipe_rename(knoll_recipe* recipe, const char* path, const char* name);
/* Replaces all of its text, and keeps the files of a pack. */
KNOLL_API knoll_status knoll_recipe_set_text(knoll_recipe* recipe, const char* text);
/* Gives a recipe the bytes of a file that it includes, at any depth, in place of any that it had. `path` starts at the
 * recipe's own folder. A pack has its included files already. */
KNOLL_API knoll_status knoll_recipe_add_include(knoll_recipe* recipe, const char* path, const void* bytes, size_t size);
/* The path of the next file to add, which lasts until this is called again. KNOLL_NONE if none is missing, or if a
 * fault hides the rest. A recipe may name any path, so check it before you open it. */
KNOLL_API knoll_status knoll_recipe_missing_include(knoll_recipe* recipe, const char** path);
/* An array of the bytes that `knoll pack` would write. It compiles the recipe on this thread, and warns. */
KNOLL_API knoll_status knoll_recipe_pack(const knoll_recipe* recipe, knoll_array** bytes);
/* The name of a preset, and a sentence about it. KNOLL_NONE past the last. Both texts last for good. */
KNOLL_API knoll_status knoll_preset_at(uint32_t index, const char** name, const char** summary);

enum {
  KNOLL_PARAMETER_NUMBER = 0,
  KNOLL_PARAMETER_INTEGER = 1,
  KNOLL_PARAMETER_FLAG = 2,
  KNOLL_PARAMETER_CHOICE = 3,
  KNOLL_PARAMETER_COLOR = 4,
  KNOLL_PARAMETER_RANGE = 5,
  KNOLL_PARAMETER_OTHER = 6 /* Such as a text, a curve, or a number that is now given by a field. */
};

/* What a slider or a menu needs to know about one key of a recipe. This struct never grows. */
typedef struct knoll_parameter {
  const char* path;  /* As knoll_recipe_set takes it. */
  const char* owner; /* The name or the type of the layer or rule that it is in. Like the next four, it may be empty. */
  const char* value; /* As TOML. */
  const char* unit;
  const char* help;
  const char* choices; /* One on each line. */
  double numbers[3];   /* The value as knoll_world_setting gives it, but in the recipe's own metres. */
  double limits[2];
  double slider[2]; /* The part of the limits that is usually useful. */
  uint32_t type;
  uint32_t is_written; /* Otherwise the value is a default. */
} knoll_parameter;

/* An array of knoll_parameter: every key of the recipe's tables, layers and rules. Its texts last as long as the array.
 * A key with a fault has its default. It compiles nothing. */
KNOLL_API knoll_status knoll_recipe_parameters(const knoll_recipe* recipe, knoll_array** parameters);

/* ---- Worlds ---- */

/* They matter for worlds with steps over the whole map, such as erosion. Other worlds are made at once. */
typedef struct knoll_world_options {
  uint32_t size;
  int32_t threads;              /* 0, the default, for one on each core. The caller's counts as one. */
  knoll_submit_function submit; /* NULL, the default, for threads of Knoll's own. */
  /* May be NULL. It is called on any thread, but one at a time. Return 0 to cancel. */
  int32_t (*progress)(void* user, const char* stage, double share);
  void* user;
  uint64_t max_memory; /* Bytes. Work that would take more is refused before it starts. 0, the default, for no limit. */
  uint32_t is_draft;   /* Runs those steps at a low resolution, for a quick look at a different world. */
  uint32_t padding;
} knoll_world_options;

KNOLL_API knoll_status knoll_world_options_init(knoll_world_options* options, size_t size);
/* Fails with every fault in the recipe, and warns. `options` may be NULL. */
KNOLL_API knoll_status knoll_world_create(const knoll_recipe* recipe, const knoll_world_options* options,
                                          knoll_world** world);
KNOLL_API knoll_status knoll_world_destroy(knoll_world* world);

typedef struct knoll_world_info {
  const char* kind;  /* As in the recipe. */
  double spacing;    /* Between the finest samples. */
  double radius;     /* Of a planet at altitude 0; otherwise 0. */
  double home[3];    /* A place at altitude 0 to start from. */
  double heights[2]; /* The altitudes that nearly all the ground lies between. */
  double size[2];    /* A bounded map runs from 0 to this X and Z; otherwise zeros. */
  double sea_level;
  uint32_t has_sea;
  uint32_t material_count;
  uint32_t rule_count;
  uint32_t biome_count;
  /* The rules of ground cover. They are numbered from `rule_count` on, but only for knoll_world_rule,
   * knoll_world_model_part, knoll_cutout_mipmaps, knoll_world_model_range and knoll_chunk_instances. */
  uint32_t cover_count;
  uint32_t padding;
} knoll_world_info;

KNOLL_API knoll_status knoll_world_get_info(const knoll_world* world, knoll_world_info* info, size_t size);
/* What `knoll hash` prints: a hash of a few chunks, which it makes on this thread. It shows that a build gives the
 * right bits, and can miss a difference elsewhere. Edits do not enter it. */
KNOLL_API knoll_status knoll_world_hash(const knoll_world* world, uint64_t* hash);
/* What players compare: a hash of the recipe's values, its files and Knoll's version, which any difference in the world
 * changes. Edits do not enter it, nor do comments, tints, textures, the look, ground cover, or a model's shape and
 * collider. It makes no chunk. */
KNOLL_API knoll_status knoll_world_fingerprint(const knoll_world* world, uint64_t* fingerprint);
/* The numbers of a setting, be it written or a default: one for "look.sun_elevation", three of sRGB from 0 to 1 for a
 * colour, two for a range or a footprint, 0 or 1 for a flag, its position for a choice. Lengths under "look" have
 * world_scale applied. KNOLL_NONE if it is left out and has no default. It fails unless `count` is the number that it
 * has. */
KNOLL_API knoll_status knoll_world_setting(const knoll_world* world, const char* path, double* numbers, size_t count);

/* ---- What to draw with ---- */

enum { KNOLL_MAX_MATERIALS = 16 };

/* Rows of bytes, the top one first. */
typedef struct knoll_image {
  const uint8_t* pixels; /* NULL if there is no image. */
  uint32_t width;
  uint32_t rows;
  uint32_t channels; /* Grey, grey and alpha, RGB or RGBA. */
  uint32_t padding;
} knoll_image;

typedef struct knoll_material {
  const char* name;
  knoll_image color;     /* sRGB. All three images tile. */
  knoll_image normal;    /* Red is right and green is up, as in OpenGL. */
  knoll_image occlusion; /* It also stands in for height where materials meet. */
  double texture_scale;  /* Metres across the images from close by. */
  double far_scale;      /* And from afar. */
  float tint[3];         /* Multiplies the colour, in linear light. */
  float relief;          /* Strength of the normal map. */
  uint32_t is_layered;   /* The images are a side view, as of strata. */
  uint32_t padding;
  knoll_image roughness; /* White is matt. Without it, all of the material is. */
  uint32_t is_warped;    /* The images are gently bent, which hides their repetition. */
} knoll_material;

enum { KNOLL_WRAP_REPEAT, KNOLL_WRAP_CLAMP, KNOLL_WRAP_MIRROR };

/* How an image is read between its pixels and beyond its edges. This struct never grows. */
typedef struct knoll_sampler {
  uint32_t wrap_u; /* A KNOLL_WRAP_ value. */
  uint32_t wrap_v;
  uint32_t is_nearest; /* From close by its pixels are sharp squares. */
} knoll_sampler;

/* A further texture of a mesh. If the mesh has no such map, its pointers are NULL. This struct never grows. */
typedef struct knoll_texture_map {
  knoll_image image; /* Four channels. */
  const float* uvs;  /* Two for each vertex. */
  knoll_sampler sampler;
} knoll_texture_map;

/* Triangles that wind counter-clockwise as seen from outside. An array that a mesh lacks is NULL. */
typedef struct knoll_mesh {
  const float* positions; /* Three for each vertex, from the origin of its chunk or model. */
  const float* normals;   /* Three. */
  const float* colors;    /* Three, in linear light. */
  const float* uvs;       /* Two. */
  const float* altitudes; /* One. */
  const uint8_t* weights; /* `weight_stride` for each vertex: one for each material, adding up to 255, then zeros. */
  const uint8_t* tones;   /* One. Multiply the colour by 1 + (1, 0.9, 0.75) * (tone / 127.5 - 1). */
  const uint32_t* indices;
  uint32_t vertex_count;
  uint32_t index_count;       /* With other seams it may be more or less. */
  uint32_t fixed_index_count; /* So many at the start are the same for any seams. */
  uint32_t weight_stride;     /* A multiple of 4. */
  knoll_image texture;        /* sRGB with alpha. */
  float color[3];             /* Multiplies `colors` and `texture`, in linear light. */
  float cutoff;               /* It has holes where its alpha is below this. */
  float glow;                 /* The light that it gives off, in units of its colour as the sun would light it. */
  uint32_t is_double_sided;
  knoll_sampler sampler; /* Of `texture`. */
  /* Its alpha is the product of `opacity`, `alphas` and the texture's. That counts if it is blended or has a cutoff. */
  float opacity;
  const float* alphas; /* One for each vertex. */
  uint32_t is_blended;
  uint32_t level;                  /* A model's level of detail, from 0 for the finest. */
  knoll_texture_map normal_map;    /* Red is right and green is up, as in OpenGL. */
  knoll_texture_map emissive_map;  /* sRGB. It multiplies `emissive`. */
  float normal_scale;              /* Multiplies the normal map's red and green. */
  float emissive[3];               /* Light that it gives off whatever its colour, in linear light. */
  knoll_texture_map roughness_map; /* As in glTF, its green multiplies `roughness`, and its blue `metalness`. */
  float roughness;
  float metalness;
  const float* depths; /* One for each vertex of water: the metres down to its bed, or less than 0 under a bank. */
  const float* flows;  /* Three for each vertex of rivers and lakes: the current, in metres a second. */
  /* The rest are for the chunks of a streamer with the option `morphs`; see knoll_event.morph_range. */
  const float* morphs;            /* Three for each vertex: from its position to the next coarser level's mesh. */
  const float* morph_normals;     /* Three: the normal there. */
  const float* far_morphs;        /* Three: from there to the mesh of the level after that. */
  const float* far_morph_normals; /* Three. */
  const uint8_t* skirt_flags; /* One: 0, or one of the bits of knoll_event.seams, perhaps with KNOLL_SKIRT_COARSE. */
  /* Four for each vertex of a natural plant or of ground cover, for the shader function knoll_plant, which moves it. */
  const float* limbs;
} knoll_mesh;

enum {
  /* In `skirt_flags`: the vertex is a coarser neighbour's, so halve its distance before you work out its amounts. */
  KNOLL_SKIRT_COARSE = 64,
  /* For knoll_chunk_mesh: one mesh for all neighbours. It has a skirt for each side that may meet a coarser one. Put a
   * vertex at the chunk's origin if `skirt_flags & 63 & ~seams` is not 0, which hides the skirts that are not needed.
   */
  KNOLL_SEAMS_ANY = 256
};

/* One kind of object. */
typedef struct knoll_rule {
  const char* name;
  const char* model;           /* Its name or file. Empty for a bare marker. */
  double footprint[2];         /* Of a site, along its own X and Z; otherwise zeros. */
  double reach;                /* How far the largest reaches from its position. */
  uint32_t part_count;         /* The meshes of its model. */
  uint32_t distant_part_count; /* Those of a cheaper likeness; 0 if it has none. */
  uint32_t middle_part_count;  /* Those of all levels of detail between these two. */
  uint32_t collider_count;     /* The model's own shapes for physics, which are not to be drawn. */
} knoll_rule;

typedef struct knoll_object {
  uint64_t id; /* The same in every chunk, on every run and on every machine. */
  double position[3];
  float rotation[4]; /* x, y, z, w. */
  float scale;
  uint32_t rule;
} knoll_object;

KNOLL_API knoll_status knoll_world_material_name(const knoll_world* world, uint32_t index, const char** name);
/* The first call generates the textures of all the world's materials, so make it while loading. */
KNOLL_API knoll_status knoll_world_material(const knoll_world* world, uint32_t index, knoll_material* material,
                                            size_t size);
KNOLL_API knoll_status knoll_world_rule(const knoll_world* world, uint32_t index, knoll_rule* rule, size_t size);
KNOLL_API knoll_status knoll_world_find_rule(const knoll_world* world, const char* name, uint32_t* index);
/* A mesh of a rule's model. Those of the distant likeness follow the others, from `part_count` on. Then come those of
 * the levels between, the finest first, and last the colliders, which have only positions and indices. The first
 * call for a natural plant grows it, so make it while loading. */
KNOLL_API knoll_status knoll_world_model_part(const knoll_world* world, uint32_t rule, uint32_t part, knoll_mesh* mesh,
                                              size_t size);

/* Metres from the nearest viewer to an object. */
typedef struct knoll_model_range {
  double drawn[2]; /* Draw this level between these. They are equal if it is never needed. */
  double fade[2];  /* The same for all levels. Fade out between these, and it is gone before its chunk drops it. */
} knoll_model_range;

/* When to draw a level of a rule's model, or KNOLL_NONE past its last level. `detail_distance` is the streamer's. */
KNOLL_API knoll_status knoll_world_model_range(const knoll_world* world, uint32_t rule, uint32_t level,
                                               double detail_distance, knoll_model_range* range, size_t size);

/* ---- The look: shader functions for ground, water, foliage, sky and haze, and all that they read ---- */

enum { KNOLL_SHADERS_GLSL = 0, KNOLL_SHADERS_HLSL_PRELUDE = 1 };

/* The installed files share/knoll/shaders as one text, for GLSL ES 3.00, GLSL 3.30 or Godot. For HLSL, put the prelude
 * before it. The text lasts for good. */
KNOLL_API knoll_status knoll_shader_text(uint32_t which, const char** text);

/* It generates the textures of all the world's materials, so make it while loading. The ground's images get at most
 * `max_side` pixels a side, which is from 4 to 8,192. */
KNOLL_API knoll_status knoll_look_create(const knoll_world* world, uint32_t max_side, knoll_look** look);
KNOLL_API knoll_status knoll_look_destroy(knoll_look* look);

enum {
  KNOLL_IMAGE_COLORS = 0, /* A texture array with a layer for each material: sRGB bytes with alpha. Give it mipmaps. */
  KNOLL_IMAGE_BUMPS = 1,  /* The same, in linear bytes. */
  KNOLL_IMAGE_NOISE = 2   /* A 3D texture of half floats, with no mipmaps. It is the same for every world. */
};

/* An array of the bytes of an image that has `layers` squares of `side` pixels, and four channels. Sample each with
 * linear filtering, and let it repeat. */
KNOLL_API knoll_status knoll_look_image(const knoll_look* look, uint32_t which, uint32_t* side, uint32_t* layers,
                                        knoll_array** bytes);

typedef struct knoll_view {
  uint32_t size;
  uint32_t rows;        /* The picture's height in pixels; by default 1,080. */
  double eye[3];        /* The shader functions take positions from here. */
  double field_of_view; /* Vertical, in degrees; by default 40. */
  double seconds;       /* Any clock. It moves waves, rivers and clouds. */
  /* The direction toward the sun. Zeros, the default, for the recipe's, which on a planet follows the eye. */
  double sun[3];
} knoll_view;

enum { KNOLL_LOOK_ROWS = 32, KNOLL_MATERIAL_ROWS = 5, KNOLL_ALL_MATERIAL_ROWS = 80 };

typedef struct knoll_look_values {
  /* Two arrays of vec4 uniforms, which the shader functions unpack. */
  float rows[KNOLL_LOOK_ROWS * 4];
  float material_rows[KNOLL_ALL_MATERIAL_ROWS * 4];
  /* The rest is for an engine's own camera and lights. */
  double view_distance; /* How far ground is worth drawing. */
  double up[3];         /* At the eye. */
  double sun[3];        /* The direction toward it. */
  /* Linear light at the eye. Each is what a white surface gives back when it faces the sun, the sky or the ground. */
  float sunlight[3];
  float skylight[3];
  float ground_light[3];
  uint32_t has_shadows;
} knoll_look_values;

KNOLL_API knoll_status knoll_view_init(knoll_view* view, size_t size);
/* Call it for each frame and camera. It takes microseconds. */
KNOLL_API knoll_status knoll_look_get_values(const knoll_look* look, const knoll_view* view, knoll_look_values* values,
                                             size_t size);

/* An array of the bytes of the `texture` of a model's part, and then of each mipmap, down to one pixel. Each has half
 * the width and rows of the one before, rounded down. With these, the leaves of a cut-out do not vanish from afar.
 * KNOLL_NONE unless the part has a texture and a cutoff and is not blended. */
KNOLL_API knoll_status knoll_cutout_mipmaps(const knoll_world* world, uint32_t rule, uint32_t part,
                                            knoll_array** bytes);

/* ---- Queries. They need no chunk, and agree with the finest mesh ---- */

typedef struct knoll_ground {
  double position[3];
  double altitude;
  double water_depth; /* 0 on dry ground. */
  float normal[3];    /* Of its triangle. */
  uint32_t material;  /* The strongest. */
  float weights[KNOLL_MAX_MATERIALS];
} knoll_ground;

/* A rectangle of ground, as seen from above its centre. */
typedef struct knoll_area {
  double center[3];
  double size[2]; /* From west to east, and from north to south. */
} knoll_area;

typedef struct knoll_lane_point {
  double position[3];
  uint64_t stretch; /* The points of a stretch are in order. It ends where the next along its lane begins. */
} knoll_lane_point;

typedef struct knoll_water_point {
  double position[3]; /* On the water's surface. */
  double width;       /* Of a river; 0 on a lake's shore. */
  uint32_t body;      /* The points of one are in order: from a river's source to its mouth, or round a lake. */
  uint32_t is_lake;
} knoll_water_point;

typedef struct knoll_road_point {
  double position[3]; /* On the middle line of the road's surface. */
  double width;
  const char* name;  /* The road's, or for a street its town's. It lives as long as the array. */
  uint32_t road;     /* The points of one are in order. A street runs from one junction to the next. */
  uint32_t junction; /* Points with the same number above 0 are where roads meet, in every answer of one world. */
} knoll_road_point;

typedef struct knoll_settlement {
  uint64_t id;        /* The same in every run, and wherever it is asked for from. */
  double position[3]; /* On its streets, near its middle. */
  double radius;
  const char* name; /* That of its town in the recipe. It lives as long as the array. */
  uint32_t buildings;
} knoll_settlement;

/* The water above or below a point: that of a river, a lake or the sea. */
typedef struct knoll_flow {
  double position[3]; /* On the water's surface; where it is dry, on the ground. */
  double depth;       /* 0 where it is dry. */
  double velocity[3]; /* The current, in metres a second. It dies away in lakes, and the sea has none. */
} knoll_flow;

/* The biome that has the most of a place. This struct never grows. */
typedef struct knoll_biome {
  const char* name; /* Empty where there is none. It lives as long as the world. */
  int32_t index;    /* Its position in the recipe's biomes, included ones first; -1 where there is none. */
  float weight;     /* How much of the place that is. It is 1 inside, and falls toward a border. */
} knoll_biome;

/* Points along the axes of the world. X varies fastest, then Y, then Z. A map has a count of 1 along Y. */
typedef struct knoll_grid {
  double origin[3];
  double step[3];
  uint64_t count[3];
} knoll_grid;

/* The ground above or below each of `count` points, which are three numbers each. */
KNOLL_API knoll_status knoll_world_ground(const knoll_world* world, const double* points, size_t count,
                                          knoll_ground* ground);
/* The biome above or below each point. Edits do not move it. For the weight of any one, sample "biome:NAME". */
KNOLL_API knoll_status knoll_world_biome(const knoll_world* world, const double* points, size_t count,
                                         knoll_biome* biomes);
KNOLL_API knoll_status knoll_world_biome_name(const knoll_world* world, uint32_t index, const char** name);
/* Where a ray first meets the ground, or KNOLL_NONE. `distance` and `ground` may be NULL. */
KNOLL_API knoll_status knoll_world_cast_ray(const knoll_world* world, const double origin[3], const double direction[3],
                                            double max_distance, double* distance, knoll_ground* ground);
/* An array of knoll_object: those of the rule with this name, or for NULL those of all rules. */
KNOLL_API knoll_status knoll_world_objects(const knoll_world* world, const knoll_area* area, const char* rule,
                                           knoll_array** objects);
/* An array of knoll_lane_point: the middle lines of the stretches of lane in and near an area. */
KNOLL_API knoll_status knoll_world_lanes(const knoll_world* world, const knoll_area* area, knoll_array** points);
/* An array of knoll_road_point: the roads, streets and highways that pass through an area, each of them whole. */
KNOLL_API knoll_status knoll_world_roads(const knoll_world* world, const knoll_area* area, knoll_array** points);
/* An array of knoll_settlement: at most `count` towns within `max_distance` of a point, the nearest first. It makes no
 * chunk, but plans the towns that are new, so call it off the game's thread. It looks no further than 35 towns away. */
KNOLL_API knoll_status knoll_world_settlements(const knoll_world* world, const double point[3], uint32_t count,
                                               double max_distance, knoll_array** settlements);
/* An array of knoll_road_point: the way by road between the towns that are nearest to two points, as one line named
 * "highway", or empty if there is none. It plans the highways that are new, which can take seconds. */
KNOLL_API knoll_status knoll_world_route(const knoll_world* world, const double from[3], const double to[3],
                                         knoll_array** points);
/* An array of knoll_water_point: the lines of all rivers and lakes of a bounded map, for boats, sounds and maps. It is
 * empty for endless land and planets, whose rivers are worked out only where they are needed. */
KNOLL_API knoll_status knoll_world_waters(const knoll_world* world, knoll_array** points);
/* The same for the rivers and lakes in and near an area, in any world. On endless land and planets they are cut off
 * just beyond the area, and one that is over 4,096 finest cells wide may get coarser lines and fewer small rivers.
 * As in every query, an area may be at most 16,384 finest cells wide. */
KNOLL_API knoll_status knoll_world_waters_in(const knoll_world* world, const knoll_area* area, knoll_array** points);
/* The water at each of `count` points, as the finest chunks have it. */
KNOLL_API knoll_status knoll_world_flow(const knoll_world* world, const double* points, size_t count,
                                        knoll_flow* flows);
/* Endless land and planets are eroded in cached tiles, so the first query at a new place can take half a second, unless
 * a streamer has been there. This makes at most `steps` of the tiles that queries near a point need, most in a few
 * milliseconds, and returns KNOLL_NONE while any is missing. With 0 steps it only asks. */
KNOLL_API knoll_status knoll_world_prepare(const knoll_world* world, const double* point, uint32_t steps);
/* Warns of each stretch of lane and each count of sites that did not fit in and near an area, with the reason. */
KNOLL_API knoll_status knoll_world_shortfalls(const knoll_world* world, const knoll_area* area, size_t* count);

/* "height", a volume's "density", or any named field. Values are as in the recipe: without world_scale, pads or edits.
 */
KNOLL_API knoll_status knoll_world_sample(const knoll_world* world, const char* field, const double* points,
                                          size_t count, float* values);
/* The same values, several times as fast on a flat world. `count` is that of all the grid's points. */
KNOLL_API knoll_status knoll_world_sample_grid(const knoll_world* world, const char* field, const knoll_grid* grid,
                                               size_t count, float* values);

/* ---- Edits. Queries see one at once, and the world's streamers from their next update ---- */

/* Levels pads for `count` more sites of a rule. `sites` may be NULL, or gets an array of knoll_object. If fewer fit, it
 * succeeds and warns with the reason. The ground of a site that has been removed is free. */
KNOLL_API knoll_status knoll_world_request_sites(knoll_world* world, const char* rule, const knoll_area* area,
                                                 uint32_t count, knoll_array** sites);

/* Takes an object out of any kind of world for good. Only its id and position are read. */
KNOLL_API knoll_status knoll_world_remove_object(knoll_world* world, const knoll_object* object);

enum { KNOLL_DIG = 0, KNOLL_FILL = 1, KNOLL_PAINT = 2, KNOLL_FLATTEN = 3 };
enum { KNOLL_SPHERE = 0, KNOLL_BOX = 1, KNOLL_CAPSULE = 2 };

typedef struct knoll_brush {
  uint32_t size;
  uint32_t action;
  uint32_t shape;
  uint32_t material;      /* To fill or paint with. */
  double position[3];     /* The middle of a sphere or box; the start of a capsule. */
  double end[3];          /* Of a capsule. */
  double radius;          /* Of a sphere or capsule; by default 1. */
  double box_size[3];     /* Along the box's own axes. */
  float rotation[4];      /* Of a box: x, y, z, w. */
  uint32_t removes_loose; /* If not 0, pieces that a dig cuts off vanish. Otherwise they stay where they are. */
  uint32_t padding;
} knoll_brush;

/* Rock that a dig has cut off. The largest of the pieces that a body falls into does not count. */
typedef struct knoll_piece {
  double volume;
  double center[3]; /* Of its mass. */
  double low[3];    /* The corners of a box around it. */
  double high[3];
} knoll_piece;

typedef struct knoll_report knoll_report;

typedef struct knoll_report_info {
  const double* removed; /* Cubic metres of each material that the brush took. */
  double added;
  const knoll_object* undermined; /* They lost their footing or were buried, and are gone. */
  const knoll_piece* loose;
  uint32_t material_count;
  uint32_t undermined_count;
  uint32_t loose_count;
} knoll_report_info;

KNOLL_API knoll_status knoll_brush_init(knoll_brush* brush, size_t size);
/* Digs, fills, paints or flattens any kind of world. `report` may be NULL. Ground with heights has no caves, so there
 * what a dig undercuts and what a fill leaves in the air settles. KNOLL_FLATTEN levels the ground to a sphere's centre,
 * to a ramp along a capsule's axis, or to the plane through the middle of a box. */
KNOLL_API knoll_status knoll_world_brush(knoll_world* world, const knoll_brush* brush, knoll_report** report);
KNOLL_API knoll_status knoll_report_get_info(const knoll_report* report, knoll_report_info* info, size_t size);
KNOLL_API knoll_status knoll_report_destroy(knoll_report* report);

/* An array of bytes that holds all edits so far, to save or to send to a player who joins. */
KNOLL_API knoll_status knoll_world_save_edits(const knoll_world* world, knoll_array** bytes);
/* Puts those edits in place of the world's own. It fails only if they are damaged, or the world's kind, its seed or the
 * ground under one of them is another. It warns of each edit whose target a patch has taken away, and keeps it. */
KNOLL_API knoll_status knoll_world_load_edits(knoll_world* world, const void* bytes, size_t size);

/* ---- Many players. Each applies its own edits at once, and ends with the server's order and the server's bits ---- */

enum { KNOLL_SERVER = 0, KNOLL_MAX_MESSAGE_BYTES = 262144 };

typedef struct knoll_edits_info {
  uint64_t ordered; /* The edits whose order is final. A player needs the server's edits since this point. */
  uint64_t pending; /* Those that are applied here, and that the server has yet to order. */
  uint64_t held;    /* Messages that wait for an earlier one. They are not saved. */
  uint32_t player;
  uint32_t padding;
} knoll_edits_info;

/* A world starts as KNOLL_SERVER. Give every other a number of its own before it edits. The edits that it has by then
 * must be the start of the server's. A server that loads a player's saved edits becomes that player. */
KNOLL_API knoll_status knoll_world_set_player(knoll_world* world, uint32_t player);
/* An array of bytes with the edits since `*point`, which starts at 0 and is moved past them; or KNOLL_NONE and NULL.
 * Call it until then. The server gives everyone's edits in their order, and a player its own that are still pending.
 * A message has at least one edit, and more as far as `max_bytes` allows; 0 is for no limit of your own. */
KNOLL_API knoll_status knoll_world_edits_since(const knoll_world* world, uint64_t* point, size_t max_bytes,
                                               knoll_array** message);
/* Applies a message, and keeps the world's own edits. `sender` is the player that your network says it is from.
 * Messages may come in any order and more than once. It fails with KNOLL_ERROR_DATA for one that is damaged, over a
 * limit, or from another world, history or sender. `report` may be NULL, or sums up the brushes that were new here. */
KNOLL_API knoll_status knoll_world_apply_edits(knoll_world* world, uint32_t sender, const void* bytes, size_t size,
                                               knoll_report** report);
KNOLL_API knoll_status knoll_world_get_edits_info(const knoll_world* world, knoll_edits_info* info, size_t size);

/* ---- Chunks ---- */

enum {
  KNOLL_MESH_GROUND = 0, /* It has weights and tones, and altitudes unless it is of voxels. */
  KNOLL_MESH_SEA = 1,    /* It has depths. */
  KNOLL_MESH_WATER = 2,  /* Rivers and lakes. It has depths and flows. */
  KNOLL_MESH_ROADS = 3   /* It has colors. */
};

typedef struct knoll_chunk_info {
  int64_t key[3];   /* With the level, it names a place for good. */
  double origin[3]; /* Subtract the camera's position in double precision, and nothing jitters however far out. */
  double center[3]; /* Of a ball around its meshes and objects. */
  double radius;
  const knoll_object* objects; /* A coarse chunk leaves out the rules whose objects are too small for it. */
  uint32_t object_count;
  uint32_t level; /* 0 is the finest, and each above is twice as wide. */
} knoll_chunk_info;

/* Makes the chunk at a point, at once and on this thread. With a `max_error` of 0 or more it has fewer triangles
 * and vertices, within so many metres of the full ground. KNOLL_NONE beyond the edge of a bounded world. */
KNOLL_API knoll_status knoll_chunk_create(const knoll_world* world, const double point[3], uint32_t level,
                                          double max_error, knoll_chunk** chunk);
/* Another handle to the same memory: to keep an event's chunk, or to hand it to another thread. */
KNOLL_API knoll_status knoll_chunk_share(const knoll_chunk* chunk, knoll_chunk** shared);
KNOLL_API knoll_status knoll_chunk_destroy(knoll_chunk* chunk);
KNOLL_API knoll_status knoll_chunk_get_info(const knoll_chunk* chunk, knoll_chunk_info* info, size_t size);
/* `seams` is from an event, 0 among neighbours of the same level, or KNOLL_SEAMS_ANY for a chunk with morphs. The
 * indices last until this mesh is asked for again from the same handle. A mesh that the chunk lacks has no vertices. */
KNOLL_API knoll_status knoll_chunk_mesh(const knoll_chunk* chunk, uint32_t which, uint32_t seams, knoll_mesh* mesh,
                                        size_t size);

/* An object, ready for an instanced draw. This struct never grows. */
typedef struct knoll_instance {
  float transform[12]; /* Three rows of four, which take a point of the model to its place from the chunk's origin. */
  float tint[4];       /* Multiplies its colour, in linear light. The fourth is 1. */
} knoll_instance;

/* The objects of one rule in a chunk. */
typedef struct knoll_instances {
  const knoll_instance* items;
  uint32_t count;
  uint32_t rule;
  uint32_t first_object; /* They are the `objects` of knoll_chunk_info from this one on. */
  uint32_t padding;
} knoll_instances;

/* A chunk has a group for each rule of which it holds objects. They count from 0. KNOLL_NONE past the last.
 * Groups of ground cover come last, and only from a streamer with the option `cover`. They have no objects, so their
 * `first_object` is the chunk's `object_count`. Draw them like plants, but let them cast no shadow. */
KNOLL_API knoll_status knoll_chunk_instances(const knoll_chunk* chunk, uint32_t group, knoll_instances* instances,
                                             size_t size);

/* ---- The cells of tile maps. Columns count east and rows south, from a corner at the origin ---- */

enum { KNOLL_CELL_OPEN = 0, KNOLL_CELL_BREAKABLE = 1, KNOLL_CELL_UNBREAKABLE = 2 };

typedef struct knoll_cells_info {
  double cell_size;
  uint32_t width; /* In cells, like the next three. It and `rows` are 0 if the map is endless. */
  uint32_t rows;
  uint32_t tile_size;
  uint32_t unit_width;
  uint32_t resource_count;
  uint32_t padding;
} knoll_cells_info;

/* KNOLL_NONE if the world has no cells. */
KNOLL_API knoll_status knoll_world_get_cells_info(const knoll_world* world, knoll_cells_info* info, size_t size);
/* Resources are numbered from 1. */
KNOLL_API knoll_status knoll_world_resource_name(const knoll_world* world, uint32_t number, const char** name);
/* Fills `width` times `rows` bytes, row by row, and needs no chunk. Cells beyond a bounded map are unbreakable.
 * `resources` may be NULL, or gets as many bytes: 0, or the number of the resource in the cell. */
KNOLL_API knoll_status knoll_world_read_cells(const knoll_world* world, int64_t column, int64_t row, uint32_t width,
                                              uint32_t rows, uint8_t* values, uint8_t* resources);
/* An edit: opens a breakable cell, and takes away its object. `resource` may be NULL, or gets what the cell held.
 * KNOLL_NONE if it is open already. It fails for an unbreakable one. */
KNOLL_API knoll_status knoll_world_clear_cell(knoll_world* world, int64_t column, int64_t row, uint32_t* resource);

typedef struct knoll_cells {
  int64_t column; /* Of the first. */
  int64_t row;
  const uint8_t* values;
  const uint8_t* resources;
  uint32_t width;
  uint32_t rows;
} knoll_cells;

/* The cells whose middles lie in a chunk of level 0. KNOLL_NONE for other chunks, and if there are none. */
KNOLL_API knoll_status knoll_chunk_cells(const knoll_chunk* chunk, knoll_cells* cells, size_t size);

/* ---- Streaming ---- */

typedef struct knoll_streamer_options {
  uint32_t size;
  int32_t threads;              /* Of its own; by default 1. With 0, chunks are made within each frame's budget. */
  knoll_submit_function submit; /* If not NULL, it takes the place of those threads. */
  void* user;
  /* The finest level is wanted this near a viewer, and each level above within twice the distance of the one below.
   * Negative, the default, for 100 finest cells. */
  double detail_distance;
  double look_ahead; /* Seconds of each viewer's travel that are prepared; by default 1. */
  /* As in knoll_chunk_create for the finest level, and doubling with each above. Negative, the default, for none. */
  double max_error;
  uint64_t cache_bytes; /* For chunks that nothing needs just now; by default 32 MiB. */
  uint32_t morphs; /* If not 0, meshes can morph between levels and take KNOLL_SEAMS_ANY. They need twice the memory. */
  /* If not 0, it gives collision chunks, and only those within `detail_distance` of a viewer; see "Collision". */
  uint32_t collision_only;
  uint32_t map_sides; /* If not 0, a bounded map without a sea has walls of earth at its edges, in KNOLL_MESH_ROADS. */
  uint32_t is_remote; /* If not 0, it makes no chunk itself, and gives you tasks; see "Workers that share no memory". */
  uint32_t cover;     /* If not 0, the finest chunks have grass, flowers and pebbles; see knoll_chunk_instances. */
  uint32_t padding;
} knoll_streamer_options;

typedef struct knoll_viewer {
  uint32_t size;
  uint32_t padding;
  double position[3];
  double velocity[3]; /* Metres a second. */
  double radius;      /* How far it sees; by default 1,000. */
  double forward[3];  /* Zeros, the default, to see all round. Then the rest does not count. */
  double up[3];       /* Roughly the top of the picture; by default +Y. */
  double spread[2];   /* The tangents of half the horizontal and half the vertical field of view. */
  double window[2];   /* Half the width and height of an orthographic view, whose spread is 0. */
} knoll_viewer;

enum {
  KNOLL_EVENT_READY = 0,   /* Upload the chunk, but do not draw it yet. */
  KNOLL_EVENT_SHOWN = 1,   /* Draw it with these seams. It comes again when they change. */
  KNOLL_EVENT_HIDDEN = 2,  /* Stop drawing it, and keep it. */
  KNOLL_EVENT_DROPPED = 3, /* Free it. It is hidden, and its id never returns. */
  /* These three come only after knoll_streamer_watch. They have an `object`, whose id is the event's, and no chunk. */
  KNOLL_EVENT_OBJECT_ENTERED = 4, /* Spawn it. This does not come again until it has left. */
  KNOLL_EVENT_OBJECT_EXITED = 5,
  KNOLL_EVENT_OBJECT_MOVED = 6, /* An edit has shifted the ground under one that has entered. */
  /* Only after knoll_streamer_replace_world: the world of `world_number` is shown from this frame on. */
  KNOLL_EVENT_WORLD_REPLACED = 7
};

typedef struct knoll_event {
  uint32_t type;
  uint32_t seams; /* A bit for each side that meets a coarser neighbour. */
  uint64_t id;
  const knoll_chunk* chunk; /* The streamer's. It and all that it lends last until the next knoll_streamer_next. */
  /* For KNOLL_EVENT_READY: 0, or the id of a chunk that had the same meshes, and more objects or uncleared cells. That
   * one is hidden and about to be dropped, so you can take over its buffers and upload only the objects. */
  uint64_t replaces;
  /* For a chunk: metres from the nearest viewer to a vertex's unmorphed position. The amount of `morphs` to add rises
   * evenly from 0 at the first to 1 at the second, and that of `far_morphs` between twice these distances. */
  double morph_range[2];
  knoll_object object;
  uint32_t is_gone;      /* For KNOLL_EVENT_OBJECT_EXITED: an edit has removed or undermined it. */
  uint32_t world_number; /* Of the world whose rules and materials it refers to. A streamer's first world is 0. */
} knoll_event;

typedef struct knoll_streamer_stats {
  uint64_t shown;
  uint64_t ready;   /* Shown or not. */
  uint64_t pending; /* Wanted and not yet ready. */
  uint64_t bytes;
  uint64_t cache_bytes; /* The part of them that nothing needs just now. */
  uint64_t made;
  uint64_t cancelled;
  double busy_seconds; /* Spent making chunks. */
  uint32_t is_settled; /* All that the viewers want is shown. */
} knoll_streamer_stats;

KNOLL_API knoll_status knoll_streamer_options_init(knoll_streamer_options* options, size_t size);
KNOLL_API knoll_status knoll_viewer_init(knoll_viewer* viewer, size_t size);
/* `options` may be NULL. */
KNOLL_API knoll_status knoll_streamer_create(const knoll_world* world, const knoll_streamer_options* options,
                                             knoll_streamer** streamer);
/* It waits for any chunk that a thread of its own is making. There are no events for the chunks that it held. */
KNOLL_API knoll_status knoll_streamer_destroy(knoll_streamer* streamer);
/* Begins a frame. `viewers` may be NULL if `count` is 0. */
KNOLL_API knoll_status knoll_streamer_update(knoll_streamer* streamer, const knoll_viewer* viewers, size_t count,
                                             double budget_seconds);
/* Call it until KNOLL_NONE, and then draw. Your time between calls counts against the budget: chunks stop becoming
 * ready when it is nearly used up, though one a frame always may. What is shown and hidden always comes whole. */
KNOLL_API knoll_status knoll_streamer_next(knoll_streamer* streamer, knoll_event* event, size_t size);
KNOLL_API knoll_status knoll_streamer_get_stats(const knoll_streamer* streamer, knoll_streamer_stats* stats,
                                                size_t size);
/* Asks for an event when an object of the rule with this name comes within `range` metres of any viewer, and another
 * when it is 1.1 times as far from all. Call it again for other rules or another range. With 0 the objects all leave.
 */
KNOLL_API knoll_status knoll_streamer_watch(knoll_streamer* streamer, const char* rule, double range);
/* Goes over to any other world without a blank frame. Its chunks become ready while the old ones are still shown, and
 * all change places in one frame. `number` may be NULL, or gets the `world_number` that its events will have. */
KNOLL_API knoll_status knoll_streamer_replace_world(knoll_streamer* streamer, const knoll_world* world,
                                                    uint32_t* number);

/* ---- Workers that share no memory, such as Web Workers. Each has a copy of the world, from the same recipe ---- */

/* An array of bytes with the next task of a streamer that `is_remote`, or KNOLL_NONE and NULL. `worker` is any number
 * by which you know the worker that will run it. Each must run its tasks in order, since edits are sent only once.
 * `world_number` may be NULL, or gets the number of the world that the task is for. */
KNOLL_API knoll_status knoll_streamer_take_task(knoll_streamer* streamer, uint32_t worker, uint32_t* world_number,
                                                knoll_array** task);
/* Gives a worker's world the streamer's edits in place of its own, and does the task. `answer` gets an array of bytes
 * for the streamer, which holds no vertices. `chunk` gets the chunk, or NULL if the task was to find watched objects:
 * send on its meshes in whatever form you draw them. */
KNOLL_API knoll_status knoll_world_run_task(knoll_world* world, const void* task, size_t size, knoll_array** answer,
                                            knoll_chunk** chunk);
/* KNOLL_NONE if the answer is no longer wanted. Otherwise its chunk becomes ready after those of that world's earlier
 * answers, unless it ceases to be wanted first. The event's chunk has objects and cells. Its meshes have only the
 * indices that follow the worker's `fixed_index_count`. */
KNOLL_API knoll_status knoll_streamer_finish_task(knoll_streamer* streamer, const void* answer, size_t size);

/* ---- Collision ---- */

enum { KNOLL_COLLIDER_CAPSULE = 1, KNOLL_COLLIDER_BOX = 2, KNOLL_COLLIDER_HULL = 3, KNOLL_COLLIDER_MESH = 4 };

/* A shape in the space of a rule's model. Scale, turn and move it as you would the model, by each object's values. */
typedef struct knoll_collision_shape {
  /* The points of a convex hull, or the vertices of a mesh: three numbers each. Every type has triangles
   * here, which wind counter-clockwise and already have `center` and `rotation` applied. */
  const float* positions;
  const uint32_t* indices;
  uint32_t vertex_count;
  uint32_t index_count;
  uint32_t type;         /* A KNOLL_COLLIDER_ value. */
  float center[3];       /* Of a capsule or a box. */
  float rotation[4];     /* Turns a capsule from along Y: x, y, z, w. Other types are not turned. */
  float half_extents[3]; /* Of a box. */
  float radius;          /* Of a capsule. */
  float half_height;     /* From a capsule's centre to the centre of either cap. */
  uint32_t padding;
} knoll_collision_shape;

/* One of a rule's shapes, or KNOLL_NONE past the last. A rule is solid if it has any. */
KNOLL_API knoll_status knoll_world_collision_shape(const knoll_world* world, uint32_t rule, uint32_t index,
                                                   knoll_collision_shape* shape, size_t size);
/* The altitudes of a flat world's finest mesh, for a height-field collider: with world_scale, pads, lanes, towns and
 * edits. At a vertex the value has that vertex's bits, and between vertices it lies on their triangle. Beyond the edge
 * of a map it is that of the edge. `count` is that of all the grid's points. It fails for planets and volumes. */
KNOLL_API knoll_status knoll_world_height_grid(const knoll_world* world, const knoll_grid* grid, size_t count,
                                               float* values);
/* Makes the collision chunk at a point, at once and on this thread, or gives KNOLL_NONE beyond the edge of a bounded
 * world. It is of level 0, and has the key and the origin of the chunk that is drawn there. Its KNOLL_MESH_GROUND and
 * KNOLL_MESH_ROADS have positions and indices without slivers, and no seams; ground that is not of voxels also has
 * altitudes. It holds the objects of solid rules and a tile map's cells, and nothing else. */
KNOLL_API knoll_status knoll_chunk_create_collision(const knoll_world* world, const double point[3],
                                                    knoll_chunk** chunk);

/* ---- Colour maps, for minimaps ---- */

typedef struct knoll_map_options {
  uint32_t size;
  uint32_t width; /* In pixels, like `rows`: from 1 to 16,384, and by default 512. */
  uint32_t rows;
  int32_t threads; /* This and the next three are as in knoll_world_options. */
  knoll_submit_function submit;
  int32_t (*progress)(void* user, const char* stage, double share);
  void* user;
  /* It may be of any size. With a size of zeros, the default, the map shows all of a world that is not endless. A whole
   * planet then runs from longitude -180 to 180, and from latitude 90 to -90. */
  knoll_area area;
  /* All of a volume that is above this Y is cut away, to show a cave. Cut rock is nearly black. By default infinity. */
  double ceiling;
} knoll_map_options;

KNOLL_API knoll_status knoll_map_options_init(knoll_map_options* options, size_t size);
/* Draws the world from above as it now is, with north at the top. `pixels` gets `size` bytes, four for each pixel:
 * sRGB, and an alpha that is 0 where there is no world. `options` may be NULL. */
KNOLL_API knoll_status knoll_world_draw_map(const knoll_world* world, const knoll_map_options* options, uint8_t* pixels,
                                            size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
