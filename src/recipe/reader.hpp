#pragma once

#include <string>

#include "base/param.hpp"
#include "recipe/document.hpp"

namespace knoll {

/// Reads a document into the struct that `params` is bound to, and returns every fault, by its path.
/// A parameter with a fault keeps its default, so that the struct can still be checked further.
Diagnostics read(const Document& document, const Params& params);

using ParamVisitor = std::function<void(const Param&, const Path&)>;

/// Visits each parameter, and then the parameters nested in it. `path` is the path of the table that holds `params`.
void for_each_param(const Params& params, const Path& path, const ParamVisitor& visit);

/// A parameter's current value as TOML text. Empty if it has no value.
std::string literal_of(const Param& param);

/// What a parameter takes, in words: "a whole number from 1 to 24".
std::string expectation(const Param& param);

}  // namespace knoll
