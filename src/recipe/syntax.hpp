#pragma once

#include <toml++/toml.h>

#include <string_view>

#include "base/diagnostic.hpp"

namespace knoll {

/// The most tables in a whole recipe. `index_toml` stops just past this limit, so that a huge list is refused before
/// toml++ reads it.
constexpr std::size_t most_tables = 150'000;
/// The most items in all of a recipe's arrays together. An item takes about 100 bytes of memory to parse, though two
/// bytes of text are enough to write it.
constexpr std::size_t most_items = 3'000'000;
/// The index keeps a whole path for each key, so both their number and their bytes are bounded.
constexpr std::size_t most_keys = 1'000'000;
constexpr std::size_t longest_path = 256;

/// Parses a text with toml++. A syntax error carries its line and column, and a hint at the likely mistake.
Result<toml::table> parse_toml(std::string_view text);

}  // namespace knoll
