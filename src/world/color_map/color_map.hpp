#pragma once

#include <span>

#include "world/color_map/map_view.hpp"

namespace knoll {

/// Fails for an area or a size that is out of range.
Status check_color_map(const World& world, const ColorMapRequest& request);

/// A picture of a world from above, for a minimap: sRGB, with an alpha of 0 where there is no ground. The request must
/// pass `check_color_map`, and `materials` are the world's. It fails only if it is cancelled.
Result<Image> color_map(const World& world, const ColorMapRequest& request, std::span<const Material> materials,
                        const Jobs& jobs);

}  // namespace knoll
