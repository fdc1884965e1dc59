#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "bake/store/inputs.hpp"
#include "world/world.hpp"

namespace knoll {

/// Each engine adds a folder of its own to the files that `gltf` writes.
enum class Target : std::uint8_t { gltf, unity, unreal, godot };

/// In the order of Target.
std::vector<std::string> target_names();

/// One process's share of a tiled bake: every `count`th tile, from `index`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
  /// Whether it is only the rank that a launcher gave the process. The other ranks may then be doing something else, as
  /// in a sweep over seeds. So if none of them comes to this bake, the process does all of it.
  bool is_rank = false;
};

struct BakeOptions {
  static constexpr std::size_t most_lods = 4;

  std::filesystem::path folder;
  std::vector<std::string> only = {};  ///< Some of `bake_parts`; empty for all.
  std::optional<Area> area = {};
  std::optional<std::size_t> resolution = {};
  std::optional<double> max_error = {};   ///< Game metres. If given, the mesh is simplified that far.
  std::optional<double> max_memory = {};  ///< Bytes. By default what the machine and the process's cap allow.
  bool cube_faces = false;                ///< Also write the maps for each face of a planet.
  bool force = false;                     ///< Replace files that are not from a bake, or have changed since.
  InputFiles inputs = {};  ///< The files that the world is made from, which are never replaced or removed.

  Target target = Target::gltf;
  std::size_t lods = 0;     ///< Also write this many coarser glTFs, each with about a quarter of the triangles.
  bool collision = false;   ///< Also write a glTF of collision meshes.
  bool instancing = false;  ///< Write objects as GPU instances, which not every importer reads.
  bool obj = false;         ///< Also write the scene as OBJ.
  bool stl = false;         ///< Also write the ground as STL.

  std::optional<std::size_t> tile = {};  ///< Cells along a side of each tile.
  Shard shard = {};
  /// Required for a tiled bake, which uses it to recognise its own tiles when it resumes. See Provenance.
  std::optional<std::uint64_t> provenance = {};
};

std::vector<std::string> bake_parts();
/// Whether a world has anything to bake for one of those parts.
bool has_part(const World& world, std::string_view part);
/// Fails for options that contradict each other or the world.
Status check_options(const World& world, const BakeOptions& options);

struct BakeResult {
  std::vector<std::string> files;
  /// Warnings: one if the engine's terrain is coarser than the bake, and one for each planning cell in which a lane or
  /// some sites did not fit.
  Diagnostics shortfalls;
  std::string manifest;   ///< The text of world.json. Empty while other shards have tiles to bake.
  std::size_t tiles = 0;  ///< Of the whole bake.
  std::size_t tiles_written = 0;
  std::size_t tiles_found = 0;  ///< Those of this shard that an earlier run had finished.
};

}  // namespace knoll
