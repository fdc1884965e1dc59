#pragma once

#include <toml++/toml.h>

#include <string_view>

#include "base/diagnostic.hpp"

namespace knoll {

/// In a whole recipe. `index_toml` stops just past it, so that a huge list is refused before it is read.
constexpr std::size_t most_tables = 150'000;
/// In all of its arrays. Each takes some 100 bytes to read, though it may be written in two.
constexpr std::size_t most_items = 3'000'000;
/// The index keeps a whole path for each key, so both their number and their bytes are bounded.
constexpr std::size_t most_keys = 1'000'000;
constexpr std::size_t longest_path = 256;

/// A fault has its line and column, and names the slip behind it if that is a common one.
Result<toml::table> parse_toml(std::string_view text);

}  // namespace knoll
