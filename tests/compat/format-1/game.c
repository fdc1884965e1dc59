/* A game that was written against the first release. For each kind of edit it makes some in one world, loads the log
 * that the release saved of them into another, and prints what it then finds in both. Its argument is this folder. It
 * saves its own logs in the current one. */
#include <inttypes.h>
#include <knoll/knoll.h>
#include <stdio.h>
#include <stdlib.h>

#define MUST(call) must(call, #call)

static const char* folder;
static char bytes[1 << 20];

static knoll_status must(knoll_status status, const char* call) {
  if (status >= 0) return status;
  fprintf(stderr, "%s\n%s\n", call, knoll_message());
  exit(1);
}

static size_t read_file(const char* name, const char* ending) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.%s", folder, name, ending);
  FILE* file = fopen(path, "rb");
  const size_t size = file != NULL ? fread(bytes, 1, sizeof bytes, file) : 0;
  if (file != NULL) fclose(file);
  return size;
}

static knoll_world* open_world(const char* name) {
  knoll_recipe* recipe;
  knoll_world* world;
  knoll_world_options options;
  MUST(knoll_world_options_init(&options, sizeof options));
  options.threads = 1;
  options.max_memory = 1 << 30;
  MUST(knoll_recipe_load(bytes, read_file(name, "knoll"), name, &recipe));
  MUST(knoll_world_create(recipe, &options, &world));
  MUST(knoll_recipe_destroy(recipe));
  return world;
}

static void print_chunk(const knoll_world* world, const double place[3]) {
  knoll_chunk* chunk;
  knoll_chunk_info info;
  knoll_mesh mesh;
  knoll_cells cells;
  MUST(knoll_chunk_create(world, place, 0, -1, &chunk));
  MUST(knoll_chunk_get_info(chunk, &info, sizeof info));
  MUST(knoll_chunk_mesh(chunk, KNOLL_MESH_GROUND, 0, &mesh, sizeof mesh));
  uint64_t ids = 0;
  double heights = 0;
  unsigned long weights = 0;
  unsigned long filled = 0;
  for (uint32_t i = 0; i < info.object_count; ++i) ids += info.objects[i].id;
  for (uint32_t i = 0; i < mesh.vertex_count; ++i) {
    heights += info.origin[1] + mesh.positions[3 * i + 1];
    weights += mesh.weights[i * mesh.weight_stride + 1];
  }
  if (MUST(knoll_chunk_cells(chunk, &cells, sizeof cells)) == KNOLL_OK) {
    for (uint32_t i = 0; i < cells.width * cells.rows; ++i) filled += cells.values[i];
  }
  printf("  %" PRIu32 " vertices, heights %.3f, weights %lu, cells %lu, %" PRIu32 " objects, ids %016" PRIx64 "\n",
         mesh.vertex_count, heights, weights, filled, info.object_count, ids);
  MUST(knoll_chunk_destroy(chunk));
}

static void remove_an_object(knoll_world* world, const double place[3]) {
  knoll_chunk* chunk;
  knoll_chunk_info info;
  MUST(knoll_chunk_create(world, place, 0, -1, &chunk));
  MUST(knoll_chunk_get_info(chunk, &info, sizeof info));
  if (info.object_count > 0) MUST(knoll_world_remove_object(world, &info.objects[0]));
  MUST(knoll_chunk_destroy(chunk));
}

static void dig(knoll_world* world, const double place[3]) {
  for (uint32_t i = 0; i < 3; ++i) {
    knoll_brush brush;
    knoll_report* report;
    knoll_report_info info;
    MUST(knoll_brush_init(&brush, sizeof brush));
    brush.action = (uint32_t[]){KNOLL_DIG, KNOLL_FILL, KNOLL_PAINT}[i];
    brush.shape = (uint32_t[]){KNOLL_SPHERE, KNOLL_BOX, KNOLL_CAPSULE}[i];
    brush.material = 1;
    brush.radius = 11;
    for (int axis = 0; axis < 3; ++axis) {
      brush.position[axis] = place[axis];
      brush.end[axis] = place[axis] + 9;
      brush.box_size[axis] = 8 + axis;
    }
    MUST(knoll_world_brush(world, &brush, &report));
    MUST(knoll_report_get_info(report, &info, sizeof info));
    printf("  removed %.2f, added %.2f\n", info.removed[0], info.added);
    MUST(knoll_report_destroy(report));
  }
}

static void ask_for_sites(knoll_world* world, const double place[3]) {
  const knoll_area area = {{place[0], place[1], place[2]}, {100, 100}};
  knoll_array* array;
  const void* items;
  size_t count;
  MUST(knoll_world_request_sites(world, "camp", &area, 1, &array));
  MUST(knoll_array_items(array, &items, &count));
  for (const knoll_object* site = items; count-- > 0; ++site)
    printf("  a site at %.3f %.3f %.3f\n", site->position[0], site->position[1], site->position[2]);
  MUST(knoll_array_destroy(array));
}

static void fell_trees(knoll_world* world, const double place[3]) {
  knoll_cells_info info;
  uint8_t row[32];
  MUST(knoll_world_get_cells_info(world, &info, sizeof info));
  const int64_t which = (int64_t)(place[2] / info.cell_size);
  MUST(knoll_world_read_cells(world, 0, which, sizeof row, 1, row, NULL));
  for (int64_t column = 0; column < 32; ++column) {
    if (row[column] == KNOLL_CELL_BREAKABLE) MUST(knoll_world_clear_cell(world, column, which, NULL));
  }
}

static void stream(const knoll_world* world, const double place[3]) {
  knoll_streamer_options options;
  knoll_streamer* streamer;
  knoll_viewer viewer;
  knoll_streamer_stats stats = {0};
  uint64_t ready = 0;
  MUST(knoll_streamer_options_init(&options, sizeof options));
  options.threads = 0;
  MUST(knoll_streamer_create(world, &options, &streamer));
  MUST(knoll_viewer_init(&viewer, sizeof viewer));
  for (int axis = 0; axis < 3; ++axis) viewer.position[axis] = place[axis];
  viewer.radius = 50;
  while (!stats.is_settled) {
    MUST(knoll_streamer_update(streamer, &viewer, 1, 0.01));
    for (knoll_event event; MUST(knoll_streamer_next(streamer, &event, sizeof event)) == KNOLL_OK;)
      ready += event.type == KNOLL_EVENT_READY;
    MUST(knoll_streamer_get_stats(streamer, &stats, sizeof stats));
  }
  printf("  %s\n", stats.shown > 0 && ready >= stats.shown ? "streams" : "shows nothing");
  MUST(knoll_streamer_destroy(streamer));
}

static void save_log(const knoll_world* world, const char* name) {
  char path[64];
  knoll_array* log;
  const void* items;
  size_t count;
  MUST(knoll_world_save_edits(world, &log));
  MUST(knoll_array_items(log, &items, &count));
  snprintf(path, sizeof path, "%s.edits", name);
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(items, 1, count, file) != count || fclose(file) != 0) exit(1);
  MUST(knoll_array_destroy(log));
}

static void play(const char* name, const double above[3], void (*edit)(knoll_world*, const double[3])) {
  knoll_world* own = open_world(name);
  knoll_world* other = open_world(name);
  knoll_world_info info;
  knoll_rule rule;
  knoll_ground ground;
  uint64_t hash;
  const char* material;
  MUST(knoll_world_get_info(own, &info, sizeof info));
  MUST(knoll_world_hash(own, &hash));
  MUST(knoll_world_rule(own, 0, &rule, sizeof rule));
  MUST(knoll_world_cast_ray(own, above, (double[]){0, -1, 0}, 1000, NULL, &ground));
  MUST(knoll_world_material_name(own, ground.material, &material));
  printf("%s %016" PRIx64 ": %" PRIu32 " rules from '%s', %s at %.3f\n", info.kind, hash, info.rule_count, rule.name,
         material, ground.position[1]);

  print_chunk(own, ground.position);
  remove_an_object(own, ground.position);
  if (edit != NULL) edit(own, ground.position);
  print_chunk(own, ground.position);
  save_log(own, name);
  MUST(knoll_world_load_edits(other, bytes, read_file(name, "edits")));
  print_chunk(other, ground.position);
  stream(other, ground.position);
  MUST(knoll_world_destroy(own));
  MUST(knoll_world_destroy(other));
}

static void edit_a_recipe(void) {
  knoll_recipe* recipe;
  knoll_world* world;
  knoll_diagnostic fault;
  float height;
  double sun;
  const char text[] = "format = 1\nkind = 'endless'\n[[height]]\ntype = 'noise'\noctaves = 99\n";
  MUST(knoll_recipe_load(text, sizeof text - 1, NULL, &recipe));
  printf("status %d", (int)knoll_world_create(recipe, NULL, &world));
  MUST(knoll_diagnostic_at(0, &fault, sizeof fault));
  printf(" for %s on line %" PRIu32 "\n", fault.path, fault.line);
  MUST(knoll_recipe_set_number(recipe, "height.0.octaves", 3));
  MUST(knoll_recipe_insert(recipe, "height", 0, "dunes"));
  MUST(knoll_recipe_insert(recipe, "height", 2, "terrace"));
  MUST(knoll_recipe_move(recipe, "height", 0, 1));
  MUST(knoll_recipe_rename(recipe, "height.1", "sand"));
  MUST(knoll_recipe_set(recipe, "height.sand.amplitude", "20"));
  MUST(knoll_recipe_remove(recipe, "height.2"));
  MUST(knoll_world_create(recipe, NULL, &world));
  MUST(knoll_world_sample(world, "height", (double[]){70, 0, -30}, 1, &height));
  MUST(knoll_world_setting(world, "look.sun_elevation", &sun, 1));
  printf("height %.4f, sun %g\n", height, sun);
  MUST(knoll_world_destroy(world));
  MUST(knoll_recipe_destroy(recipe));
}

int main(int argc, char** argv) {
  folder = argc > 1 ? argv[1] : ".";
  play("volume", (double[]){-40, 47, -50}, dig);
  play("sites", (double[]){64, 200, 64}, ask_for_sites);
  play("tiles", (double[]){30, 200, 21}, fell_trees);
  play("planet", (double[]){20, 300, 90}, NULL);
  edit_a_recipe();
  return 0;
}
