#pragma once

#include "cells/cell.hpp"

namespace knoll::cells {

/// Lowers each cell of a box in `outside` to the distance from its middle to the stroke, which is negative inside that.
/// `off_line`, unless it is null, is lowered to `line.distance_to` of the middle.
void lower_to_line(const Line& line, const Box& box, Grid<double>& outside, Grid<double>* off_line);

}  // namespace knoll::cells
