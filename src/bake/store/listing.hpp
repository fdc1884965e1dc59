#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/values.hpp"

namespace knoll {

constexpr std::string_view manifest_name = "world.json";

/// The parts of an existing world.json that a later bake needs.
struct Listing {
  std::string text;
  std::string bake;                ///< The bake's id. Empty unless it is a tiled bake or a tile.
  std::vector<std::string> files;  ///< Only those that pass `is_inner_path`.
  Range heights;
};

/// Empty if the folder has no manifest written by Knoll.
std::optional<Listing> read_listing(const std::filesystem::path& folder);

/// Whether a name stays inside its folder on every system, and is not hidden.
bool is_inner_path(std::string_view name);

}  // namespace knoll
