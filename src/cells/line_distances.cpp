#include "cells/line_distances.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cells/line_distances.cpp"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::cells::HWY_NAMESPACE {
namespace {

/// Does the sums of `Line::distance_to` for as many cells at once as `doubles` has lanes. The box must be that wide.
template <class Tag>
HWY_INLINE void lower_rows(Tag doubles, const Line& line, const Box& box, Grid<double>& outside,
                           Grid<double>* off_line) {
  using namespace hwy::HWY_NAMESPACE;
  const auto count = static_cast<std::int64_t>(Lanes(doubles));
  const DVec2 along = line.to - line.from;
  const auto along_x = Set(doubles, along.x);
  const auto along_y = Set(doubles, along.y);
  const auto squared = Set(doubles, std::max(dot(along, along), 1e-12));
  const auto radius = Set(doubles, line.radius);
  const auto middles = Iota(doubles, 0) + Set(doubles, 0.5);
  for (std::int64_t first = box.first.x; first < box.end.x; first += count) {
    // The last vector overlaps the one before it.
    const std::int64_t column = std::min(first, box.end.x - count);
    const auto x = middles + Set(doubles, static_cast<double>(column)) - Set(doubles, line.from.x);
    for (std::int64_t row = box.first.y; row < box.end.y; ++row) {
      const auto y = Set(doubles, static_cast<double>(row) + 0.5 - line.from.y);
      const auto share = Min(Max((x * along_x + y * along_y) / squared, Zero(doubles)), Set(doubles, 1.0));
      const auto off_x = x - along_x * share;
      const auto off_y = y - along_y * share;
      const auto distance = Sqrt(off_x * off_x + off_y * off_y);
      double* const own = &at(outside, {column, row});
      StoreU(Min(LoadU(doubles, own), distance - radius), doubles, own);
      if (off_line == nullptr) continue;
      double* const other = &at(*off_line, {column, row});
      StoreU(Min(LoadU(doubles, other), distance), doubles, other);
    }
  }
}

void line_kernel(const Line& line, const Box& box, Grid<double>& outside, Grid<double>* off_line) {
  using hwy::HWY_NAMESPACE::CappedTag;
  if (box.size().x >= 8) return lower_rows(CappedTag<double, 8>(), line, box, outside, off_line);
  if (box.size().x >= 4) return lower_rows(CappedTag<double, 4>(), line, box, outside, off_line);
  lower_rows(CappedTag<double, 1>(), line, box, outside, off_line);
}

}  // namespace
}  // namespace knoll::cells::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::cells {

HWY_EXPORT(line_kernel);

void lower_to_line(const Line& line, const Box& box, Grid<double>& outside, Grid<double>* off_line) {
  HWY_DYNAMIC_DISPATCH(line_kernel)(line, box, outside, off_line);
}

}  // namespace knoll::cells
#endif
