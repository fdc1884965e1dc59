#pragma once

#include <optional>
#include <string>

#include "bake/pieces.hpp"
#include "world/world.hpp"

namespace knoll {

class GltfWriter;

/// About how large the glTF of an atlas is, without objects.
double estimate_glb_bytes(const Atlas& atlas, double kept_share);

/// The ground with its baked colour, the sea and the objects, relative to the atlas's origin.
Result<std::string> make_glb(const World& world, const Atlas& atlas, std::span<const Object> objects,
                             const std::optional<Simplifying>& simplifying, const Jobs& jobs);

/// As plain nodes that share meshes, which every importer understands.
Status add_objects(GltfWriter& writer, const World& world, std::span<const Object> objects, const DVec3& origin);

}  // namespace knoll
