// A game that was written against the C++ header of release 0.2.0.

#include <iostream>
#include <knoll/knoll.hpp>

int main() try {
  const knoll::Recipe recipe =
      knoll::Recipe::load("format = 2\nkind = 'endless'\ninclude = 'biome:meadow'\nheight = [{type = 'noise'}]");
  knoll::World server(recipe, knoll::world_options());
  knoll::World player(recipe, knoll::world_options());
  player.set_player(1);
  const knoll_area area{{0, 0, 0}, {300, 300}};
  player.remove_object(player.objects(area).at(0));
  std::cout << server.hash() << ' ' << server.objects(area).size() << ' ';
  std::uint64_t point = 0;
  server.apply_edits(1, player.edits_since(point).value());
  std::cout << server.objects(area).size() << ' ' << (server.fingerprint() == player.fingerprint()) << '\n';
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
}
