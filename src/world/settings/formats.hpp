// How an older recipe keeps its world when a default improves. Nothing else reads `format`.
#pragma once

#include <span>
#include <string_view>

#include "recipe/document.hpp"

namespace knoll {

/// A key whose default has changed.
struct FormerDefault {
  int last_format;         ///< The last format that had this default.
  std::string_view path;   ///< A `*` stands for any item of a list, or any name, as in `scatter.*.density`.
  std::string_view value;  ///< As TOML.
  /// A key of the same table that switches the table's feature on, as `width` does for lanes. Empty if there is none.
  std::string_view only_with = {};
};

/// The migration table, from the oldest format to the newest.
std::span<const FormerDefault> former_defaults();

/// Writes out, as ordinary keys, the former defaults that a recipe of `format` relies on. It leaves out any that would
/// have no effect, or that this kind of world does not take, and changes nothing else.
Status write_former_defaults(Document& document, int format, std::span<const FormerDefault> table);

}  // namespace knoll
