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

/// A key as TOML text, in quotes only if it is not a valid bare key.
std::string key_literal(std::string_view key);

/// A value as TOML text. Empty for a value that is not set.
std::string literal(const Value& value);

/// Splits `scatter.trees.min_distance` at its dots. A step in double quotes may contain dots.
Path parse_path(std::string_view text);

/// The seed as an integer, if its text is exactly that integer's decimal form.
std::optional<std::int64_t> number_of(const Seed& seed);

/// A step of a path as a position in a list, if the step consists of digits.
std::optional<std::size_t> parse_position(std::string_view step);

}  // namespace knoll
