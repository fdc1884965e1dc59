#pragma once

// Values and keys as TOML text.

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/param.hpp"

namespace knoll {

/// In double quotes, with escapes that TOML and JSON both read.
std::string in_quotes(std::string_view text);

/// Quoted only if it has to be.
std::string key_literal(std::string_view key);

/// Also valid JSON. Empty for a value that is left out.
std::string literal(const Value& value);

/// Splits `scatter.trees.min_distance` at its dots. A step in double quotes may contain dots.
Path parse_path(std::string_view text);

/// The number that all of `text` is, in any locale.
std::optional<double> parse_number(std::string_view text);

/// The position that a step of a path is, if it is one.
std::optional<std::size_t> parse_position(std::string_view step);

}  // namespace knoll
