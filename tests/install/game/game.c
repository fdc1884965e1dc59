/* Prints the hash of the desert, as `knoll hash desert` does. */
#include <inttypes.h>
#include <knoll/knoll.h>
#include <stdio.h>

int main(void) {
  knoll_recipe* recipe;
  knoll_world* world;
  uint64_t hash;
  if (knoll_recipe_preset("desert", &recipe) < 0 || knoll_world_create(recipe, NULL, &world) < 0 ||
      knoll_world_hash(world, &hash) < 0) {
    fprintf(stderr, "%s\n", knoll_message());
    return 1;
  }
  printf("%016" PRIx64 "\n", hash);
  knoll_world_destroy(world);
  knoll_recipe_destroy(recipe);
}
