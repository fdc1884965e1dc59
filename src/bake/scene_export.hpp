#pragma once

#include <optional>
#include <string>
#include <vector>

#include "world/footholds.hpp"
#include "world/world.hpp"

namespace knoll {

/// How far the ground may move for the sake of fewer triangles, and where it may not.
struct Simplifying {
  double max_error = 0;
  std::vector<std::vector<Foothold>> footholds;  ///< For each of the atlas's meshes.
};

/// The ground under `objects` will stay put.
Simplifying plan_simplifying(const World& world, const Atlas& atlas, std::span<const Object> objects, double max_error);

/// About how large the glTF of an atlas is.
double estimate_glb_bytes(const Atlas& atlas);

/// The ground with its baked colour, the sea and the objects, relative to the atlas's origin.
Result<std::string> make_glb(const World& world, const Atlas& atlas, std::span<const Object> objects,
                             const std::optional<Simplifying>& simplifying, const Jobs& jobs);

}  // namespace knoll
