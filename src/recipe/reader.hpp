#pragma once

#include <string>

#include "base/param.hpp"
#include "recipe/document.hpp"

namespace knoll {

/// Reads a document into the struct that `params` is bound to, and returns every fault, by its path.
/// A parameter with a fault keeps its default, so that the struct can still be checked further.
Diagnostics read(const Document& document, const Params& params);

/// What a parameter takes, in words: "a whole number from 1 to 24".
std::string expectation(const Param& param);

}  // namespace knoll
