// Prints the hash of each preset, of other seeds, of a dug asteroid, and of each recipe file that is named.
// tests/recipes/hashes.txt is its output. All but the files go through the shared library, as in a game.
// With --dug alone it prints only the dug asteroid's, and with --files first only those of the files.

#include <fmt/format.h>

#include <knoll/knoll.hpp>

#include "base/hash.hpp"
#include "base/vector.hpp"
#include "hash_of_file.hpp"
#include "world/settings/presets.hpp"

namespace knoll {
namespace {

void print_hash(std::uint64_t hash, std::string_view name) { fmt::print("{:016x} {}\n", hash, name); }

void print_preset(const std::string& name, const std::string& seed = {}) {
  api::Recipe recipe = api::Recipe::preset(name.c_str());
  if (!seed.empty()) recipe.set("seed", seed);
  print_hash(api::World(recipe).hash(), seed.empty() ? name : fmt::format("{}, seed {}", name, seed));
}

/// Each action with each shape, where rays from all round meet the rock: what the brushes report, the chunks that
/// they leave, and the edit log.
std::uint64_t dug_asteroid() {
  api::World world(api::Recipe::preset("asteroid"));
  Digest digest;
  for (std::uint32_t i = 0; i < 9; ++i) {
    const auto part = [&](int axis) { return Random{i}.with(axis).between(-1, 1); };
    const DVec3 way = unit(DVec3(part(0), part(1), part(2)));
    const knoll_ground hit =
        world.cast_ray({400 * way.x, 400 * way.y, 400 * way.z}, {-way.x, -way.y, -way.z}, 800).value();
    const auto [x, y, z] = hit.position;
    const knoll_brush brush{.size = sizeof(knoll_brush),
                            .action = i % 3,
                            .shape = i / 3,
                            .material = 1,
                            .position = {x, y, z},
                            .end = {x - 9 * way.x, y - 9 * way.y, z - 9 * way.z},
                            .radius = 6.3,
                            .box_size = {7, 11, 5},
                            .rotation = {0.6F, 0, 0, 0.8F},
                            .removes_loose = 1,
                            .padding = 0};
    const api::Report report = world.brush(brush);
    const knoll_report_info info = report.info();
    digest.add(std::span(info.removed, info.material_count));
    digest.add(std::span(info.undermined, info.undermined_count));
    const api::Chunk chunk = world.chunk({x, y, z}).value();
    const knoll_mesh mesh = chunk.mesh();
    const std::size_t count = mesh.vertex_count;
    for (const float* vectors : {mesh.positions, mesh.normals}) digest.add(std::span(vectors, 3 * count));
    digest.add(std::span(mesh.weights, mesh.weight_stride * count));
  }
  // The log's header and checksum depend on the fingerprint, which each new key and version changes.
  const std::string log = world.save_edits();
  digest.add(log.substr(38, log.size() - 46));
  return digest.value();
}

}  // namespace
}  // namespace knoll

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): an exception should end this with a trace.
  const std::string_view part = argc > 1 && argv[1][0] == '-' ? argv[1] : "";
  if (part.empty()) {
    for (const knoll::EmbeddedFile& preset : knoll::presets()) knoll::print_preset(std::string(preset.name));
    for (const char* seed : {"42", "forêt"}) knoll::print_preset("desert", seed);
  }
  if (part != "--files") knoll::print_hash(knoll::dug_asteroid(), "asteroid, dug");
  for (const std::string path : std::span(argv + (part.empty() ? 1 : 2), argv + argc))
    knoll::print_hash(knoll::hash_of_file(path), path.substr(path.find_last_of("/\\") + 1));
}
