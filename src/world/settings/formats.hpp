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
};

/// The migration table, from the oldest format to the newest.
std::span<const FormerDefault> former_defaults();

/// Writes out, as ordinary keys, the former defaults that a recipe of `format` relies on. It changes nothing else.
Status write_former_defaults(Document& document, int format, std::span<const FormerDefault> table);

}  // namespace knoll
