#include "place/rule.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knoll {
namespace {

/// The rotation that takes X, Y and Z to these perpendicular unit vectors (Shepperd's method).
std::array<float, 4> quaternion_of(const DVec3& x, const DVec3& y, const DVec3& z) {
  const std::array<std::array<double, 4>, 4> multiples{{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y},
                                                        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                                        {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                                        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
  std::size_t best = 3;
  for (std::size_t i = 0; i < 3; ++i) best = multiples[i][i] > multiples[best][best] ? i : best;
  const double factor = 0.5 / std::sqrt(multiples[best][best]);
  std::array<float, 4> rotation{};
  // Adding 0.0 turns -0 into +0, so that equal rotations have equal bits.
  for (std::size_t i = 0; i < 4; ++i) rotation[i] = static_cast<float>(multiples[best][i] * factor + 0.0);
  return rotation;
}

}  // namespace

std::string rule_name(const std::string& given, const Path& path) {
  return given.empty() ? fmt::format("{} {}", path.parent().text(), path.steps.back()) : given;
}

MaterialFilter::MaterialFilter(const Names& allowed, const Land& land, const Path& path, Diagnostics& faults) {
  for (const std::string& material : allowed) {
    allowed_.push_back(static_cast<std::size_t>(std::ranges::find(land.materials, material) - land.materials.begin()));
    if (allowed_.back() < land.materials.size()) continue;
    faults.push_back({.message = fmt::format("there is no material named '{}'", material),
                      .hint = suggest(material, land.materials),
                      .path = path});
  }
}

bool MaterialFilter::allows(const Paint& paint, std::size_t sample) const {
  if (allows_all()) return true;
  const auto weights = std::span(paint.weights).subspan(sample * paint.stride, paint.stride);
  const auto strongest = static_cast<std::size_t>(std::ranges::max_element(weights) - weights.begin());
  return std::ranges::count(allowed_, strongest) > 0;
}

OwnedPositions positions_of(std::span<const Spot> spots, std::size_t dimensions, Scratch& scratch) {
  const Buffer<DVec3> feet = scratch.take<DVec3>(spots.size());
  std::ranges::transform(spots, feet.begin(), &Spot::foot);
  return positions_at(feet, dimensions, scratch);
}

std::array<float, 4> rotation_of(const DVec3& right, const DVec3& up, const Compass& compass) {
  const DVec3 front = unit(cross(right, up), compass.up);
  return quaternion_of(cross(up, front), up, front);
}

}  // namespace knoll
