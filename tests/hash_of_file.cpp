#include "hash_of_file.hpp"

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "support/rasters.hpp"
#include "world/world.hpp"

namespace knoll {

std::uint64_t hash_of_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  const auto hash = Recipe::parse(text.str(), path)
                        .and_then([](const Recipe& recipe) { return World::compile(recipe, test::made_up_files()); })
                        .and_then([](const World& world) { return world.hash(); });
  if (!hash) throw std::runtime_error(to_text(hash.error().front()));
  return *hash;
}

}  // namespace knoll
