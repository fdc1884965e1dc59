#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bake/job/bake_context.hpp"
#include "bake/scene/baked_ground.hpp"

namespace knoll {

/// Fails if scattering would have to try too many candidate positions, even if few of them would get an object.
Status check_search(const World& world, const Atlas& atlas);

/// Estimates the number of objects in an atlas by sampling. Fails if that number is over the limit, or if
/// `check_search` fails.
Result<double> estimate_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// All the objects in an atlas, rule by rule, in an order that does not depend on the number of threads.
Result<std::vector<Object>> gather_objects(const World& world, const Atlas& atlas, const Jobs& jobs);

/// Sixteen hexadecimal digits.
std::string id_text(const Object& object);

/// Converts from Knoll's coordinates to another program's, whose axes may be swapped or mirrored.
struct CoordinateFrame {
  std::array<int, 3> axes{0, 1, 2};  ///< For each of its axes, the index of Knoll's axis.
  DVec3 signs{1};
  double units_per_metre = 1;
  DVec3 origin{0};  ///< In Knoll's world.

  [[nodiscard]] DVec3 direction(const DVec3& own) const {
    return DVec3(own[axes[0]], own[axes[1]], own[axes[2]]) * signs;
  }
  /// Adding 0.0 turns -0 into 0, which would otherwise be printed with its sign.
  [[nodiscard]] DVec3 point(const DVec3& own) const { return direction(own - origin) * units_per_metre + 0.0; }
  /// Converts a quaternion (x, y, z, w), for a model whose vertices have been converted by `direction`.
  [[nodiscard]] std::array<float, 4> rotation(const std::array<float, 4>& own) const;
};

/// objects.json. It reads `context.objects` only when it is written, so they may be gathered after this call.
/// With an engine's `terrain`, the objects and lanes lie on that in place of the bake's own mesh.
OutputFile objects_file(const BakeContext& context, const CoordinateFrame& frame = {},
                        std::optional<BakedGround> terrain = {});

}  // namespace knoll
