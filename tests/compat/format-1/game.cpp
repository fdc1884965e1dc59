// A game that was written against the first release's C++ header.

#include <iostream>
#include <knoll/knoll.hpp>

int main() try {
  knoll::Recipe recipe = knoll::Recipe::load("format = 1\nkind = 'endless'\nheight = [{type = 'noise'}]");
  recipe.set("seed", "forêt");
  recipe.set("sites", "[{name = 'base', count = 0}]");
  recipe.set("height.0.amplitude", 20.0);
  knoll::World world(recipe, knoll::world_options());
  const knoll_area area{{0, 0, 0}, {100, 100}};
  const knoll_object site = world.request_sites("base", area, 2).at(0);
  world.load_edits(world.save_edits());
  const knoll::Point place{site.position[0], 500, site.position[2]};
  std::cout << world.info().kind << ' ' << world.hash() << ' ' << world.rule(0).name << ' '
            << world.objects(area).size() << ' ' << world.ground(place).altitude << ' '
            << world.cast_ray(place, {0, -1, 0}, 1000).value().altitude << ' ' << world.sample("height", place) << ' '
            << world.chunk(place).value().mesh().vertex_count << ' ' << world.material(0).name << '\n';

  knoll::Streamer streamer(world, knoll::streamer_options());
  knoll_viewer viewer = knoll::viewer();
  viewer.radius = 50;
  while (streamer.stats().shown == 0) {
    streamer.update(&viewer, 1, 0.01);
    while (const auto event = streamer.next()) static_cast<void>(knoll::Chunk::share(event->chunk).info());
  }
  static_cast<void>(knoll::Recipe::preset("none of that name"));
} catch (const knoll::Error& error) {
  std::cout << error.status << '\n';
} catch (...) {
  return 1;
}
