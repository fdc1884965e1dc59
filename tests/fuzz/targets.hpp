#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace knoll::fuzz {

/// Feeds any bytes to a parser. `run` returns whether they were accepted, and throws if a promise is broken.
struct Target {
  std::string_view name;
  bool (*run)(std::string_view bytes);
  std::vector<std::string> (*examples)();  ///< Inputs that it accepts, to start from.
};

std::span<const Target> targets();

}  // namespace knoll::fuzz
