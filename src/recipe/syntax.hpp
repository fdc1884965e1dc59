#pragma once

#include <toml++/toml.h>

#include <string_view>

#include "base/diagnostic.hpp"

namespace knoll {

/// A fault has its line and column, and names the slip behind it if that is a common one.
Result<toml::table> parse_toml(std::string_view text);

}  // namespace knoll
