// How an older recipe keeps its world when a default improves. Nothing else reads `format`.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "recipe/document.hpp"

namespace knoll {

struct Settings;

/// A key whose default has changed.
struct FormerDefault {
  int last_format;         ///< The last format that had this default.
  std::string_view path;   ///< A `*` stands for each item of a list, or each name, as in `scatter.*.density`.
  std::string_view value;  ///< As TOML.
  /// A key of the same table that switches the table's feature on, as `width` does for lanes. Empty if there is none.
  std::string_view only_with = {};
  std::string_view only_type = {};  ///< If not empty, only layers of this type had the default.
};

/// The migration table, from the oldest format to the newest.
std::span<const FormerDefault> former_defaults();

struct MigratedKey {
  Path path;
  std::string_view value;
};

/// Gives the settings that were read from `document` the former defaults that their format relies on, and returns the
/// keys that would say so. It leaves out any that would have no effect, or that this kind of world does not take.
std::vector<MigratedKey> migrate(Settings& settings, const Document& document, std::span<const FormerDefault> rows);

}  // namespace knoll
