#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/values.hpp"
#include "io/json.hpp"

namespace knoll {

constexpr std::string_view manifest_name = "world.json";

struct BakedFile {
  std::string name;    ///< Relative to the manifest's folder.
  std::string digest;  ///< Of its bytes as they were baked. It is empty if the manifest records none.
};

/// The parts of an existing world.json that a later bake needs.
struct Listing {
  std::string text;
  std::string bake;              ///< The bake's id. Empty unless it is a tiled bake or a tile.
  std::vector<BakedFile> files;  ///< Only those that pass `is_inner_path`.
  Range heights;
  bool is_edited = false;  ///< Whether the manifest itself has changed since it was baked.
};

/// Empty if the folder has no manifest written by Knoll.
std::optional<Listing> read_listing(const std::filesystem::path& folder);

/// The text of a manifest, which ends with the list of the files, their digests, and a digest of itself.
std::string with_listing(Json manifest, const std::vector<BakedFile>& files);

Result<std::string> digest_of_file(const std::filesystem::path& path);
std::vector<std::string> names_of(const std::vector<BakedFile>& files);

/// Whether a name stays inside its folder on every system, and is not hidden.
bool is_inner_path(std::string_view name);

}  // namespace knoll
