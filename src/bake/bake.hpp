#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "world/world.hpp"

namespace knoll {

struct BakeOptions {
  std::filesystem::path folder;
  std::vector<std::string> only = {};  ///< Some of `bake_parts`; empty for all.
  std::optional<Area> area = {};
  std::optional<std::size_t> resolution = {};
  std::optional<double> max_error = {};   ///< Finished metres. If given, the mesh is simplified that far.
  std::optional<double> max_memory = {};  ///< Bytes. By default what the machine and the process's cap allow.
  bool cube_faces = false;                ///< Also write the maps for each face of a planet.
  bool force = false;                     ///< Replace files that are not from an earlier bake.
};

std::vector<std::string> bake_parts();

struct Baked {
  std::vector<std::string> files;
  Diagnostics shortfalls;  ///< A warning for each planning cell in which a lane or some sites did not fit.
  std::string manifest;    ///< The text of world.json.
};

/// A bake that fails or is killed leaves the earlier one in the folder whole.
Result<Baked> bake(const World& world, const BakeOptions& options, const Jobs& jobs = {});

}  // namespace knoll
