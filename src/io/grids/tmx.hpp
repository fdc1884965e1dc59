#pragma once

// Maps for the Tiled editor.

#include <string>
#include <utility>
#include <vector>

#include "scene/image.hpp"

namespace knoll {

struct TiledMap {
  struct Layer {
    std::string name;
    Grid<std::uint8_t> tiles;  ///< 0 for none, or a position in the tileset from 1.
  };
  struct Point {
    std::string name;
    std::string type;
    DVec2 place;  ///< In tiles from the top left corner.
  };

  std::size_t tile_pixels = 0;
  std::string tileset_image;            ///< The path of an image with one row of tiles.
  std::vector<std::string> tile_types;  ///< One for each tile of that image.
  std::vector<Layer> layers = {};       ///< At least one, and all of one size.
  std::vector<Point> objects = {};
  std::vector<std::pair<std::string, double>> properties = {};
};

std::string encode_tmx(const TiledMap& map);

}  // namespace knoll
