#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/values.hpp"

namespace knoll {

constexpr std::string_view manifest_name = "world.json";

/// What a later bake needs to know of an earlier one.
struct Listing {
  std::string text;
  std::string bake;                ///< Empty unless it is tiled, or a tile.
  std::vector<std::string> files;  ///< Only those that pass `is_inner_path`.
  Range heights;
};

/// Empty if the folder has no manifest of ours.
std::optional<Listing> read_listing(const std::filesystem::path& folder);

/// Whether a name stays inside its folder on every system, and is not hidden.
bool is_inner_path(std::string_view name);

}  // namespace knoll
