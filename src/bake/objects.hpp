#pragma once

#include <string>
#include <vector>

#include "world/world.hpp"

namespace knoll {

/// About how many objects an atlas holds, from a sample of it. Fails if that, or the search, is past the limit.
Result<double> estimate_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Rule by rule, in an order that does not depend on the threads.
Result<std::vector<Object>> gather_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Sixteen hexadecimal digits.
std::string id_text(const Object& object);

/// The text of objects.json.
std::string objects_json(const World& world, const Atlas& atlas, std::span<const Object> objects,
                         const Diagnostics& shortfalls);

}  // namespace knoll
