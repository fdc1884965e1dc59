#pragma once

#include <string>
#include <vector>

#include "bake/job/baking.hpp"

namespace knoll {

/// Fails if there are too many places to try, however few of them would get an object.
Status check_search(const World& world, const Atlas& atlas);

/// About how many objects an atlas holds, from a sample of it. Fails if that, or the search, is past the limit.
Result<double> estimate_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Rule by rule, in an order that does not depend on the threads.
Result<std::vector<Object>> gather_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Sixteen hexadecimal digits.
std::string id_text(const Object& object);

/// Another program's axes, which may be mirrored.
struct Frame {
  std::array<int, 3> axes{0, 1, 2};  ///< Which of Knoll's each of its own is.
  DVec3 signs{1};
  double units_a_metre = 1;
  DVec3 origin{0};  ///< In Knoll's world.

  [[nodiscard]] DVec3 direction(const DVec3& own) const {
    return DVec3(own[axes[0]], own[axes[1]], own[axes[2]]) * signs;
  }
  [[nodiscard]] DVec3 point(const DVec3& own) const { return direction(own - origin) * units_a_metre + 0.0; }
  /// For a model whose vertices have gone through `direction` too.
  [[nodiscard]] std::array<float, 4> rotation(const std::array<float, 4>& own) const;
};

/// objects.json, which reads the objects when it is written.
OutputFile objects_file(const Baking& baking, const Frame& frame = {});

}  // namespace knoll
