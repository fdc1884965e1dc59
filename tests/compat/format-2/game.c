/* A game of two players that was written against release 0.2.0. In each kind of world a player edits, and the server
 * takes the player's message, which is compared with the one that the release sent. Another server loads the release's
 * log. The game's argument is this folder, and it saves its own files in the current one. */
#include <inttypes.h>
#include <knoll/knoll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void save(knoll_array* array, const char* name, const char* ending) {
  char path[64];
  const void* items;
  size_t count;
  MUST(knoll_array_items(array, &items, &count));
  snprintf(path, sizeof path, "%s.%s", name, ending);
  FILE* file = fopen(path, "wb");
  if (file == NULL || fwrite(items, 1, count, file) != count || fclose(file) != 0) exit(1);
}

static void use_brushes(knoll_world* world, const double place[3]) {
  for (uint32_t i = 0; i < 4; ++i) {
    knoll_brush brush;
    MUST(knoll_brush_init(&brush, sizeof brush));
    brush.action = (uint32_t[]){KNOLL_DIG, KNOLL_FILL, KNOLL_PAINT, KNOLL_FLATTEN}[i];
    brush.shape = (uint32_t[]){KNOLL_SPHERE, KNOLL_BOX, KNOLL_CAPSULE, KNOLL_SPHERE}[i];
    brush.material = 1;
    brush.radius = 11 - 2 * i;
    for (int axis = 0; axis < 3; ++axis) {
      brush.position[axis] = place[axis] + i;
      brush.end[axis] = place[axis] + 9;
      brush.box_size[axis] = 8 + axis;
    }
    MUST(knoll_world_brush(world, &brush, NULL));
  }
}

static void ask_for_sites(knoll_world* world, const double place[3]) {
  const knoll_area area = {{place[0], place[1], place[2]}, {100, 100}};
  knoll_array* array;
  MUST(knoll_world_request_sites(world, "camp", &area, 1, &array));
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

static void print_server(knoll_world* world, const double place[3]) {
  knoll_edits_info info;
  MUST(knoll_world_get_edits_info(world, &info, sizeof info));
  printf("  %" PRIu64 " edits:", info.ordered);
  print_chunk(world, place);
  MUST(knoll_world_destroy(world));
}

static void play(const char* name, const double above[3], void (*edit)(knoll_world*, const double[3])) {
  knoll_world* player = open_world(name);
  knoll_world* server = open_world(name);
  knoll_ground ground;
  MUST(knoll_world_cast_ray(player, above, (double[]){0, -1, 0}, 5000, NULL, &ground));
  printf("%s at %.3f:", name, ground.position[1]);
  print_chunk(player, ground.position);

  MUST(knoll_world_set_player(player, 7));
  remove_an_object(player, ground.position);
  if (edit != NULL) edit(player, ground.position);
  use_brushes(player, ground.position);
  knoll_array* array;
  const void* items;
  size_t count;
  uint64_t point = 0;
  MUST(knoll_world_edits_since(player, &point, 0, &array));
  MUST(knoll_array_items(array, &items, &count));
  MUST(knoll_world_apply_edits(server, 7, items, count, NULL));
  save(array, name, "message");
  /* The fingerprint near its start and the checksum at its end differ between versions, which cannot play together. */
  const int is_same = read_file(name, "message") == count && memcmp(bytes + 5, (const char*)items + 5, count - 9) == 0;
  printf("  %s message of %zu bytes\n", is_same ? "the same" : "another", count);
  MUST(knoll_array_destroy(array));
  MUST(knoll_world_destroy(player));
  MUST(knoll_world_save_edits(server, &array));
  save(array, name, "edits");
  MUST(knoll_array_destroy(array));
  print_server(server, ground.position);

  server = open_world(name);
  MUST(knoll_world_load_edits(server, bytes, read_file(name, "edits")));
  print_server(server, ground.position);
}

int main(int count, char** arguments) {
  if (count != 2) return 2;
  folder = arguments[1];
  play("volume", (double[]){-40, 47, -50}, NULL);
  play("sites", (double[]){64, 200, 64}, ask_for_sites);
  play("tiles", (double[]){30, 200, 21}, fell_trees);
  play("planet", (double[]){20, 300, 90}, NULL);
  play("included", (double[]){20, 900, 20}, NULL);
  return 0;
}
