#pragma once

#include <optional>

#include "base/diagnostic.hpp"

namespace knoll {

/// Bytes that the machine has and the process may use.
double available_memory();

/// Refuses work that is estimated to need more than `allowed` bytes, or by default more than the machine has and the
/// process may use.
Status check_memory(double needed, std::optional<double> allowed);

}  // namespace knoll
