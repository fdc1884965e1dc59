#pragma once

// The tables and lists of a recipe, found from the parameter declarations, and the changes that an outline makes.

#include <optional>

#include "world/world.hpp"

namespace knoll::editor {

/// What a path leads to. Its rows are bound to the settings that it was found in.
struct Node {
  /// The table, list or group of named lists at the path; for an item of a list, that list. Nothing for the world.
  std::optional<Param> param;
  std::optional<std::size_t> position;  ///< Of an item.
  Params rows;                          ///< Of the world, a table or an item.
  bool is_named = false;                ///< Whether it is a field or a zone.

  [[nodiscard]] bool is_list() const { return param && param->type == ParamType::list && !position; }
  /// Null unless it is an item of a list with types.
  [[nodiscard]] const Variant* variant() const;
  /// An item's own name, else its type, else what it is and its number.
  [[nodiscard]] std::string label() const;
};

std::optional<Node> node_at(Settings& settings, const Path& path);

/// The innermost table, list or item that a path is in.
Path node_around(Settings& settings, Path path);

/// `stem`, or that with a number, such that no field, zone, built-in mask or item of the list has it.
std::string unused_name(Settings& settings, const Path& list, const std::string& stem);

/// Adds an item that shows at once and has no fault, as far as that can be, or a field or zone. Gives its path.
Result<Path> add_item(Recipe& recipe, const Path& list, std::size_t position, std::size_t variant, double relief);

/// Nothing if it cannot be muted. A field or zone is muted if all of its items are.
std::optional<bool> is_muted(Settings& settings, const Path& path);
Status set_muted(Recipe& recipe, const Path& path, bool mute);
/// Mutes the others in its list, and not itself.
Status solo(Recipe& recipe, const Path& item);

/// A key that no widget shows, as it is misspelt or does not belong in this kind of world.
struct Stray {
  Path path;
  std::string meant;  ///< The key that its value was likely meant for, if there is one.
};
std::optional<Stray> stray_at(Settings& settings, const Recipe& recipe, const Path& fault);

/// Rewrites the paths of files, for a recipe that moves from one folder to another.
Status move_files(Recipe& recipe, const std::string& from, const std::string& to);
bool names_file(const Param& param);

}  // namespace knoll::editor
