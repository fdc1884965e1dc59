// Prints the hash of each preset, and of each recipe file that is named. tests/recipes/hashes.txt is its output.

#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/rasters.hpp"
#include "world/presets.hpp"
#include "world/world.hpp"

namespace {

void print_hash(std::string_view name, std::string_view text) {
  const auto hash = knoll::Recipe::parse(text, std::string(name))
                        .and_then([](const knoll::Recipe& recipe) {
                          return knoll::World::compile(recipe, knoll::test::made_up_files());
                        })
                        .and_then([](const knoll::World& world) { return world.hash(); });
  fmt::print("{} {}\n", hash ? fmt::format("{:016x}", *hash) : to_text(hash.error().front()), name);
}

}  // namespace

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): an exception should end this with a trace.
  for (const knoll::EmbeddedFile& preset : knoll::presets()) print_hash(preset.name, preset.text);
  for (const char* path : std::span(argv + 1, argv + argc)) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    print_hash(std::filesystem::path(path).filename().string(), text.str());
  }
}
