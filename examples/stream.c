/* Flies north over endless desert at 60 m/s, until 120 chunks have arrived. */
#include <knoll/knoll.h>
#include <stdio.h>
#include <threads.h>

int main(void) {
  knoll_recipe* recipe;
  knoll_world* world;
  knoll_streamer* streamer;
  if (knoll_recipe_preset("desert", &recipe) < 0 || knoll_world_create(recipe, NULL, &world) < 0 ||
      knoll_streamer_create(world, NULL, &streamer) < 0) {
    fprintf(stderr, "%s\n", knoll_message());
    return 1;
  }
  knoll_viewer viewer;
  knoll_viewer_init(&viewer, sizeof viewer);
  viewer.velocity[2] = -60;
  for (int chunks = 0; chunks < 120; viewer.position[2] -= 1) {
    if (knoll_streamer_update(streamer, &viewer, 1, 0.001) < 0) return 1;
    for (knoll_event event; knoll_streamer_next(streamer, &event, sizeof event) == KNOLL_OK;) {
      if (event.type != KNOLL_EVENT_READY) continue; /* The others say what to show, hide and free. */
      knoll_mesh mesh;
      knoll_chunk_mesh(event.chunk, KNOLL_MESH_GROUND, event.seams, &mesh, sizeof mesh);
      printf("chunk %d: %u triangles\n", ++chunks, mesh.index_count / 3); /* Upload it here. */
    }
    thrd_sleep(&(struct timespec){.tv_nsec = 16666667}, NULL); /* Draw here. */
  }
  knoll_streamer_destroy(streamer);
  knoll_world_destroy(world);
  knoll_recipe_destroy(recipe);
}
