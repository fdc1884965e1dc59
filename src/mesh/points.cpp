#include "mesh/points.hpp"

#include <algorithm>
#include <vector>

#include "base/assert.hpp"
#include "base/exact.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/points.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::point_kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<double> wide;
constexpr hn::CappedTag<double, 1> single;  ///< For the items that fill no vector.
constexpr std::size_t lanes = hn::MaxLanes(wide);

template <class Tag>
HWY_INLINE void onto_sphere_at(Tag tag, const std::array<std::span<double>, 3>& axes, double radius, std::size_t i) {
  const auto x = hn::LoadU(tag, &axes[0][i]);
  const auto y = hn::LoadU(tag, &axes[1][i]);
  const auto z = hn::LoadU(tag, &axes[2][i]);
  const auto factor = hn::Set(tag, 1) / hn::Sqrt((x * x + y * y) + z * z);
  hn::StoreU((x * factor + hn::Zero(tag)) * hn::Set(tag, radius), tag, &axes[0][i]);
  hn::StoreU((y * factor + hn::Zero(tag)) * hn::Set(tag, radius), tag, &axes[1][i]);
  hn::StoreU((z * factor + hn::Zero(tag)) * hn::Set(tag, radius), tag, &axes[2][i]);
}

void sphere_kernel(std::array<std::span<double>, 3> axes, double radius) {
  std::size_t i = 0;
  for (; i + lanes <= axes[0].size(); i += lanes) onto_sphere_at(wide, axes, radius, i);
  for (; i < axes[0].size(); ++i) onto_sphere_at(single, axes, radius, i);
}

/// `south` and `east` lead from a sample's neighbour on one side to that on the other.
template <class Tag>
HWY_INLINE void normal_at(Tag tag, const DVec3* south, const DVec3* east, const Vec3* up, Vec3* normal,
                          double* cosine) {
  const hn::Rebind<float, Tag> narrow;
  hn::Vec<Tag> sx, sy, sz, ex, ey, ez;  // NOLINT(readability-isolate-declaration): the loads set them.
  hn::LoadInterleaved3(tag, &south->x, sx, sy, sz);
  hn::LoadInterleaved3(tag, &east->x, ex, ey, ez);
  hn::Vec<decltype(narrow)> fx, fy, fz;  // NOLINT(readability-isolate-declaration)
  hn::LoadInterleaved3(narrow, &up->x, fx, fy, fz);
  const auto ux = hn::PromoteTo(tag, fx);
  const auto uy = hn::PromoteTo(tag, fy);
  const auto uz = hn::PromoteTo(tag, fz);
  auto x = sy * ez - sz * ey;
  auto y = sz * ex - sx * ez;
  auto z = sx * ey - sy * ex;
  const auto size = hn::Sqrt((x * x + y * y) + z * z);
  const auto has_size = size > hn::Zero(tag);
  const auto factor = hn::Set(tag, 1) / size;
  x = hn::IfThenElse(has_size, x * factor + hn::Zero(tag), ux);
  y = hn::IfThenElse(has_size, y * factor + hn::Zero(tag), uy);
  z = hn::IfThenElse(has_size, z * factor + hn::Zero(tag), uz);
  hn::StoreInterleaved3(hn::DemoteTo(narrow, x), hn::DemoteTo(narrow, y), hn::DemoteTo(narrow, z), narrow, &normal->x);
  hn::StoreU((x * ux + y * uy) + z * uz, tag, cosine);
}

void subtract(const DVec3* from, const DVec3* less, std::span<DVec3> out) {
  const double* const a = &from->x;
  const double* const b = &less->x;
  double* const difference = &out.data()->x;
  for (std::size_t i = 0; i < 3 * out.size(); ++i) difference[i] = a[i] - b[i];
}

void normals_kernel(const GridWithApron& grid, std::span<Vec3> normals, std::span<float> slopes) {
  const std::size_t width = grid.width;
  std::vector<DVec3> south(width);
  std::vector<DVec3> east(width);
  std::vector<double> cosines(normals.size());
  for (std::size_t row = 0, first = 0; first < normals.size(); ++row, first += width) {
    const DVec3* const line = &grid.points[(row + 1) * (width + 2) + 1];
    subtract(line + (width + 2), line - (width + 2), south);
    subtract(line + 1, line - 1, east);
    std::size_t i = 0;
    for (; i + lanes <= width; i += lanes)
      normal_at(wide, &south[i], &east[i], &grid.ups[first + i], &normals[first + i], &cosines[first + i]);
    for (; i < width; ++i)
      normal_at(single, &south[i], &east[i], &grid.ups[first + i], &normals[first + i], &cosines[first + i]);
  }
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] = static_cast<float>(acos_degrees(cosines[i]));
}

Ball localise_kernel(std::span<const DVec3> points, const DVec3& origin, std::span<Vec3> out) {
  using Doubles = hn::Vec<hn::ScalableTag<double>>;
  const hn::Rebind<float, hn::ScalableTag<double>> narrow;
  Doubles x, y, z;  // NOLINT(readability-isolate-declaration): the loads set them.
  hn::LoadInterleaved3(wide, &points[0].x, x, y, z);
  Doubles west = x, east = x, down = y, up = y, north = z, south = z;  // NOLINT(readability-isolate-declaration)
  // The last vector overlaps the one before.
  const std::size_t last = points.size() - lanes;
  for (std::size_t next = 0; next < points.size(); next += lanes) {
    const std::size_t i = std::min(next, last);
    hn::LoadInterleaved3(wide, &points[i].x, x, y, z);
    west = hn::Min(west, x);
    east = hn::Max(east, x);
    down = hn::Min(down, y);
    up = hn::Max(up, y);
    north = hn::Min(north, z);
    south = hn::Max(south, z);
    hn::StoreInterleaved3(hn::DemoteTo(narrow, x - hn::Set(wide, origin.x)),
                          hn::DemoteTo(narrow, y - hn::Set(wide, origin.y)),
                          hn::DemoteTo(narrow, z - hn::Set(wide, origin.z)), narrow, &out[i].x);
  }
  const Doubles half = hn::Set(wide, 0.5);
  const Doubles middle_x = (hn::MinOfLanes(wide, west) + hn::MaxOfLanes(wide, east)) * half;
  const Doubles middle_y = (hn::MinOfLanes(wide, down) + hn::MaxOfLanes(wide, up)) * half;
  const Doubles middle_z = (hn::MinOfLanes(wide, north) + hn::MaxOfLanes(wide, south)) * half;
  Doubles furthest = hn::Zero(wide);
  for (std::size_t next = 0; next < points.size(); next += lanes) {
    hn::LoadInterleaved3(wide, &points[std::min(next, last)].x, x, y, z);
    x = x - middle_x;
    y = y - middle_y;
    z = z - middle_z;
    furthest = hn::Max(furthest, (x * x + y * y) + z * z);
  }
  return {DVec3(hn::GetLane(middle_x), hn::GetLane(middle_y), hn::GetLane(middle_z)) + 0.0,
          std::sqrt(hn::GetLane(hn::MaxOfLanes(wide, furthest)))};
}

}  // namespace
}  // namespace knoll::point_kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace point_kernels {

HWY_EXPORT(sphere_kernel);
HWY_EXPORT(normals_kernel);
HWY_EXPORT(localise_kernel);

}  // namespace point_kernels

void onto_sphere(const std::array<std::span<double>, 3>& axes, double radius) {
  using namespace point_kernels;
  HWY_DYNAMIC_DISPATCH(sphere_kernel)(axes, radius);
}

void find_normals(const GridWithApron& grid, std::span<Vec3> normals, std::span<float> slopes) {
  using namespace point_kernels;
  KNOLL_ASSERT(normals.size() == grid.ups.size() && slopes.size() == normals.size());
  HWY_DYNAMIC_DISPATCH(normals_kernel)(grid, normals, slopes);
}

Ball localise(std::span<const DVec3> points, const DVec3& origin, std::span<Vec3> out) {
  using namespace point_kernels;
  KNOLL_ASSERT(points.size() >= 8 && out.size() == points.size());
  return HWY_DYNAMIC_DISPATCH(localise_kernel)(points, origin, out);
}

}  // namespace knoll
#endif
