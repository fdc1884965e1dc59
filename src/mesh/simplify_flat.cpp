// The error of a triangle on a flat grid. Nearly all of the simplifier's arithmetic is here.

#include "mesh/simplify_parts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/simplify_flat.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Triangles are rasterised with columns in 32.32 fixed point, in which `whole` is one column. Over the longest edge
/// rounding adds up to less than `slack`, and an edge that misses a sample misses it by more than twice `slack`, so
/// exactly the triangle's samples are visited.
constexpr std::int64_t whole = std::int64_t{1} << 32;
constexpr std::int64_t slack = std::int64_t{1} << 15;

struct Corner {
  int column;
  int row;
};

std::int64_t columns_a_row(Corner from, Corner to) {
  return static_cast<std::int64_t>((to.column - from.column) * 0x1p32 / std::max(to.row - from.row, 1));
}

std::array<Corner, 3> top_to_bottom(const GridTriangle& triangle) {
  const auto key = [&](std::size_t i) { return triangle[i].row << 16 | triangle[i].column; };
  const int first = std::min({key(0), key(1), key(2)});
  const int last = std::max({key(0), key(1), key(2)});
  const auto corner = [](int packed) { return Corner{packed & 0xFFFF, packed >> 16}; };
  return {corner(first), corner(key(0) ^ key(1) ^ key(2) ^ first ^ last), corner(last)};
}

WorstSample flat_kernel(const ErrorContext& context, const GridTriangle& triangle) {
  const auto [a, b, c] = top_to_bottom(triangle);
  const Grid<float>& heights = context.relief.heights;
  const auto width = static_cast<std::ptrdiff_t>(heights.width);
  const auto height_at = [&](Corner corner) { return heights.values.data()[corner.row * width + corner.column]; };
  const double rise_b = double{height_at(b)} - height_at(a);
  const double rise_c = double{height_at(c)} - height_at(a);
  const double per_area = 1.0 / ((b.column - a.column) * (c.row - a.row) - (c.column - a.column) * (b.row - a.row));
  const double eastward = (rise_b * (c.row - a.row) - rise_c * (b.row - a.row)) * per_area;
  const double southward = (rise_c * (b.column - a.column) - rise_b * (c.column - a.column)) * per_area;

  // The allowed error is reduced by what float rounding can add: vertices and samples move sideways when they become
  // floats, and the sums below are rounded too.
  const DVec3& origin = context.relief.origin;
  const double shift = float_rounding * (2 * std::max(std::fabs(origin.x), std::fabs(origin.z)) +
                                         8 * static_cast<double>(std::max(heights.width, heights.rows)));
  const double allowed =
      context.max_error * (1 - 8 * float_rounding) - (std::fabs(eastward) + std::fabs(southward)) * shift;

  const hn::CappedTag<float, ErrorContext::padding> floats;
  const hn::RebindToSigned<decltype(floats)> ints;
  const auto lanes = static_cast<int>(hn::Lanes(floats));
  const auto limit = hn::Set(floats, static_cast<float>(std::clamp(allowed, -1.0, 1e38)));
  const auto base = hn::Set(floats, height_at(a));
  const auto per_column = hn::Set(floats, static_cast<float>(eastward));
  const auto per_row = static_cast<float>(southward);
  const auto offsets = hn::Iota(ints, 0);
  auto worst = limit;
  auto where = hn::Zero(ints);

  const std::int64_t long_step = columns_a_row(a, c);
  const std::int64_t upper_step = columns_a_row(a, b);
  const std::int64_t lower_step = columns_a_row(b, c);
  // A row that holds only a corner has nothing to measure.
  const int last_row = c.row - static_cast<int>(b.row != c.row);
  for (int row = a.row + static_cast<int>(a.row != b.row); row <= last_row; ++row) {
    const std::int64_t one = a.column * whole + long_step * (row - a.row);
    const std::int64_t other = b.column * whole + (row < b.row ? upper_step : lower_step) * (row - b.row);
    auto column = static_cast<int>((std::min(one, other) - slack + whole) >> 32);
    const auto last = static_cast<int>((std::max(one, other) + slack) >> 32);
    const float* const samples = context.open.data() + row * width;
    const auto along_row = hn::Set(floats, per_row * static_cast<float>(row - a.row));
    const auto end = hn::Set(ints, last + 1 - a.column);
    const auto row_key = hn::Set(ints, (row << 16) + a.column);
    do {
      const auto across = hn::Set(ints, column - a.column) + offsets;
      const auto plane = hn::ConvertTo(floats, across) * per_column + along_row;
      const auto error = hn::Abs((hn::LoadU(floats, samples + column) - base) - plane);
      // A sample that cannot become a vertex is NaN, which fails the comparison and so is ignored.
      const auto excess = hn::IfThenElse(hn::And(hn::RebindMask(floats, across < end), error > limit), error, limit);
      where = hn::IfThenElse(hn::RebindMask(ints, excess > worst), across + row_key, where);
      worst = hn::Max(worst, excess);
      column += lanes;
    } while (column <= last);
  }
  if (hn::AllFalse(floats, worst > limit)) return {};
  const auto most = hn::MaxOfLanes(floats, worst);
  const int first = hn::GetLane(
      hn::MinOfLanes(ints, hn::IfThenElse(hn::RebindMask(ints, worst == most), where, hn::Set(ints, 0x7FFFFFFF))));
  return {hn::GetLane(most), {static_cast<std::int16_t>(first & 0xFFFF), static_cast<std::int16_t>(first >> 16)}};
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(flat_kernel);

}  // namespace

WorstSample flat_worst_sample(const ErrorContext& context, const GridTriangle& triangle) {
  return HWY_DYNAMIC_DISPATCH(flat_kernel)(context, triangle);
}

}  // namespace knoll
#endif
