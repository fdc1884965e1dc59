#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/values.hpp"

namespace knoll {

struct Baking;

constexpr std::string_view manifest_name = "world.json";

/// What the manifest of a whole tiled bake adds.
struct TileGrid {
  std::string bake;  ///< As in TilePlace.
  std::size_t columns = 0;
  std::size_t rows = 0;
};

/// The text of world.json.
std::string manifest_of(const Baking& baking, const std::vector<std::string>& files,
                        const std::optional<TileGrid>& tiles = {});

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
