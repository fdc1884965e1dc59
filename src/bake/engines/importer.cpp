#include "bake/engines/importer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bake/job/names.hpp"

namespace knoll {

double cells_to_keep(const Baking& baking) {
  const Sheet& map = baking.tile ? baking.tile->whole.map : baking.atlas.map;
  const std::size_t cells = std::max(map.width, map.rows) - 1;
  return 0.98 * static_cast<double>(std::min(cells, baking.options.tile.value_or(cells)));
}

Frame frame_for(const Importer& importer, const Baking& baking) {
  Frame frame = importer.conventions().frame;
  frame.origin = baking.anchor();
  return frame;
}

std::string layer_name(const Importer& importer, const World& world, std::size_t material) {
  std::string word = file_word(world.palette().name(material));
  if (!importer.conventions().shuns_digits) return fmt::format("{:02}_{}", material, word);
  std::erase_if(word, [](char letter) { return letter >= '0' && letter <= '9'; });
  return fmt::format("{}_{}", static_cast<char>('a' + material), word);
}

}  // namespace knoll
