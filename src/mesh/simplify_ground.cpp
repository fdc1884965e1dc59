// Resolves SampleConstraint::ground, the ground that must keep its shape. Only the inside of a flat area may lose its
// vertices. The ring of samples around the area stays, and an edge between neighbouring samples is always Delaunay, so
// no triangle from outside can reach into the area.

#include "mesh/simplify_parts.hpp"

namespace knoll {
namespace {

/// A sample that is not on the border.
struct Inner {
  std::size_t column;
  std::size_t row;
};

struct Plane {
  DVec3 point;
  DVec3 normal;  ///< Scaled so that dot(normal, up) is 1, which makes distances from the plane vertical.
  double tolerance;
};

/// A level plane through a sample, and one that leans as the ground does.
std::array<Plane, 2> planes_at(const HeightGrid& relief, Inner at) {
  const DVec3 point = relief.point(at.column, at.row);
  const DVec3 up = relief.is_bent() ? unit(point) : DVec3(0, 1, 0);
  const DVec3 normal = cross(relief.point(at.column, at.row + 1) - relief.point(at.column, at.row - 1),
                             relief.point(at.column + 1, at.row) - relief.point(at.column - 1, at.row));
  const double reach = relief.is_bent() ? largest_part(point - relief.origin) : 0;
  const double tolerance = 2 * float_rounding * (2 * std::fabs(relief.heights.at(at.column, at.row)) + reach);
  return {Plane{point, up, tolerance}, Plane{point, normal / dot(normal, up), tolerance}};
}

/// Whether the four cells round a sample are all held, and in a plane.
bool is_flat_round(const HeightGrid& relief, std::span<const SampleConstraint> given, Inner at, const Plane& plane) {
  if (at.column == 0 || at.row == 0 || at.column + 1 == relief.heights.width || at.row + 1 == relief.heights.rows)
    return false;
  for (std::size_t row = at.row - 1; row <= at.row + 1; ++row) {
    for (std::size_t column = at.column - 1; column <= at.column + 1; ++column) {
      if (given[row * relief.heights.width + column] != SampleConstraint::ground ||
          !(std::fabs(dot(relief.point(column, row) - plane.point, plane.normal)) <= plane.tolerance))
        return false;
    }
  }
  return true;
}

/// Flood-fills the flat area around a sample with SampleConstraint::none, and makes the ring around it vertices. The
/// whole area is measured against one plane, so a gentle curve cannot pass as flat step by step.
void free_stretch(const HeightGrid& relief, std::span<const SampleConstraint> given, Inner seed, const Plane& plane,
                  std::span<SampleConstraint> holds) {
  for (std::vector<Inner> pending{seed}; !pending.empty();) {
    const Inner at = pending.back();
    pending.pop_back();
    for (std::size_t row = at.row - 1; row <= at.row + 1; ++row) {
      for (std::size_t column = at.column - 1; column <= at.column + 1; ++column) {
        SampleConstraint& hold = holds[row * relief.heights.width + column];
        if (hold != SampleConstraint::ground) continue;
        hold = is_flat_round(relief, given, {column, row}, plane) ? SampleConstraint::none : SampleConstraint::vertex;
        if (hold == SampleConstraint::none) pending.push_back({column, row});
      }
    }
  }
}

}  // namespace

void settle_ground(const HeightGrid& relief, std::span<SampleConstraint> holds) {
  if (std::ranges::find(holds, SampleConstraint::ground) == holds.end()) return;
  const std::vector<SampleConstraint> given(holds.begin(), holds.end());
  for (std::size_t row = 1; row + 1 < relief.heights.rows; ++row) {
    for (std::size_t column = 1; column + 1 < relief.heights.width; ++column) {
      const SampleConstraint& hold = holds[row * relief.heights.width + column];
      if (hold != SampleConstraint::ground) continue;
      for (const Plane& plane : planes_at(relief, {column, row})) {
        if (hold == SampleConstraint::ground && is_flat_round(relief, given, {column, row}, plane))
          free_stretch(relief, given, {column, row}, plane, holds);
      }
    }
  }
  std::ranges::replace(holds, SampleConstraint::ground, SampleConstraint::vertex);
}

}  // namespace knoll
