#include "io/grids/tmx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <pugixml.hpp>

#include "base/assert.hpp"

namespace knoll {
namespace {

struct Attribute {
  /// fmt writes numbers alike in every locale, which pugixml does not.
  template <class Value>
  Attribute(const char* key, const Value& value) : name(key), text(fmt::format("{}", value)) {
    // XML cannot represent most control characters, U+FFFE or U+FFFF, so they become spaces.
    const auto is_control = [](unsigned char letter) {
      return letter < ' ' && letter != '\t' && letter != '\n' && letter != '\r';
    };
    std::ranges::replace_if(text, is_control, ' ');
    for (const std::string_view banned : {"\xEF\xBF\xBE", "\xEF\xBF\xBF"}) {
      for (std::size_t at = 0; (at = text.find(banned, at)) != std::string::npos;) text.replace(at, banned.size(), " ");
    }
  }

  const char* name;
  std::string text;
};

pugi::xml_node add(pugi::xml_node parent, const char* name, std::initializer_list<Attribute> attributes = {}) {
  pugi::xml_node node = parent.append_child(name);
  for (const Attribute& attribute : attributes) node.append_attribute(attribute.name).set_value(attribute.text.c_str());
  return node;
}

std::string csv_of(const Grid<std::uint8_t>& tiles) {
  std::string text;
  text.reserve(2 * tiles.values.size() + tiles.rows + 1);
  for (std::size_t i = 0; i < tiles.values.size(); ++i) {
    if (i > 0) text += ',';
    if (i % tiles.width == 0) text += '\n';
    const fmt::format_int number(tiles.values[i]);
    text.append(number.data(), number.size());
  }
  return text += '\n';
}

struct StringWriter final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override { text.append(static_cast<const char*>(data), size); }

  std::string text;
};

}  // namespace

std::string encode_tmx(const TiledMap& map) {
  KNOLL_ASSERT(!map.layers.empty());
  const std::size_t pixels = map.tile_pixels;
  const std::size_t width = map.layers.front().tiles.width;
  const std::size_t rows = map.layers.front().tiles.rows;
  pugi::xml_document document;
  const pugi::xml_node root = add(document, "map",
                                  {{"version", "1.8"},
                                   {"orientation", "orthogonal"},
                                   {"renderorder", "right-down"},
                                   {"width", width},
                                   {"height", rows},
                                   {"tilewidth", pixels},
                                   {"tileheight", pixels},
                                   {"infinite", 0},
                                   {"nextlayerid", map.layers.size() + 2},
                                   {"nextobjectid", map.objects.size() + 1}});
  const pugi::xml_node properties = add(root, "properties");
  for (const auto& [name, value] : map.properties)
    add(properties, "property", {{"name", name}, {"type", "float"}, {"value", value}});

  const std::size_t count = map.tile_types.size();
  const pugi::xml_node tileset = add(root, "tileset",
                                     {{"firstgid", 1},
                                      {"name", "cells"},
                                      {"tilewidth", pixels},
                                      {"tileheight", pixels},
                                      {"tilecount", count},
                                      {"columns", count}});
  add(tileset, "image", {{"source", map.tileset_image}, {"width", count * pixels}, {"height", pixels}});
  for (std::size_t i = 0; i < count; ++i) add(tileset, "tile", {{"id", i}, {"type", map.tile_types[i]}});

  std::size_t id = 0;
  for (const TiledMap::Layer& layer : map.layers) {
    KNOLL_ASSERT(layer.tiles.width == width && layer.tiles.rows == rows);
    const pugi::xml_node node =
        add(root, "layer", {{"id", ++id}, {"name", layer.name}, {"width", width}, {"height", rows}});
    if (!add(node, "data", {{"encoding", "csv"}}).text().set(csv_of(layer.tiles).c_str())) throw std::bad_alloc();
  }
  const pugi::xml_node group = add(root, "objectgroup", {{"id", ++id}, {"name", "objects"}});
  for (std::size_t i = 0; i < map.objects.size(); ++i) {
    const TiledMap::Point& object = map.objects[i];
    const DVec2 place = object.place * static_cast<double>(pixels);
    add(add(group, "object",
            {{"id", i + 1}, {"name", object.name}, {"type", object.type}, {"x", place.x}, {"y", place.y}}),
        "point");
  }
  StringWriter writer;
  document.save(writer, " ");
  return std::move(writer.text);
}

}  // namespace knoll
