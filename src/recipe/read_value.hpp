#pragma once

#include "base/param.hpp"
#include "recipe/syntax.hpp"

namespace knoll {

/// Checks a TOML value against a parameter that is not a table or a list.
Result<Value> read_value(const toml::node& node, const Param& param);

/// For messages: "a table", "the number 3".
std::string kind_of(const toml::node& node);

}  // namespace knoll
