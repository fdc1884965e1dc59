#pragma once

#include <cstdint>
#include <string>

namespace knoll {

/// Of a recipe whose images are made up. The C API takes no loader, so this uses the runtime's own types, whose names
/// cannot be in one file with those of knoll.hpp. It throws the recipe's first fault.
std::uint64_t hash_of_file(const std::string& path);

}  // namespace knoll
