// Brushes on a height field. They are in the recipe's metres, and have passed `check_brush`.
#pragma once

#include <vector>

#include "world/edits/digging.hpp"

namespace knoll {

/// A brush's area as a share of the largest that is allowed. It fails if the brush is larger than that.
Result<double> height_brush_share(const World& world, const Brush& brush);

/// Changes the craters in `edits`, and adds the volumes that moved to `dug`. Returns a ball around the feet of the
/// vertices that changed, or nothing if none did. The brush must pass `height_brush_share`.
std::optional<Ball> apply_to_heights(const World& world, const Brush& brush, Edits& edits, BrushResult& dug,
                                     Scratch& scratch);

/// The chart's rectangles that hold all places within `margin` of a ball of feet.
std::vector<ChartRect> rects_under(const World& world, const Ball& feet, double margin = 0);

/// The places whose chunks a change to the ground in a ball of feet can alter.
std::vector<Change> changes_around(const World& world, const Ball& feet);

}  // namespace knoll
