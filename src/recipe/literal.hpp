#pragma once

// Values and keys as TOML text.

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"
#include "base/param.hpp"
#include "base/text.hpp"

namespace knoll {

/// A TOML string on one line, in double quotes.
std::string in_quotes(std::string_view text);
/// The text of a TOML string. Anything else is returned as it is written.
std::string unquoted(std::string_view written);

/// Quoted only if it has to be.
std::string key_literal(std::string_view key);

/// Empty for a value that is left out.
std::string literal(const Value& value);

/// Splits `scatter.trees.min_distance` at its dots. A step in double quotes may contain dots.
Path parse_path(std::string_view text);

/// The whole number that a seed is, if it is one.
std::optional<std::int64_t> number_of(const Seed& seed);

/// The position that a step of a path is, if it is one.
std::optional<std::size_t> parse_position(std::string_view step);

}  // namespace knoll
