#include "world/ground.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

template <class T>
std::vector<T> without_apron(std::span<const T> values, const Window& window) {
  std::vector<T> inner;
  inner.reserve(window.width * window.rows);
  for (std::size_t row = 1; row <= window.rows; ++row) {
    const std::span<const T> part = values.subspan(row * (window.width + 2) + 1, window.width);
    inner.insert(inner.end(), part.begin(), part.end());
  }
  return inner;
}

}  // namespace

Surface Ground::survey(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const OwnedPositions positions = sheet.positions(window.with_apron(), scratch);
  Batch batch(positions, scratch);
  PerTrait<Buffer<>> traits;
  for (const Trait mark : {Trait::ridges, Trait::gullies}) {
    batch.marks.of(mark) = traits.of(mark) = scratch.take(batch.size());
    std::ranges::fill(batch.marks.of(mark), 0.0F);
  }
  const std::span<float> heights = traits.of(Trait::altitude) = scratch.take(batch.size());
  height_.sample(batch, heights);
  const Buffer<DVec3> points = scratch.take<DVec3>(batch.size());
  const Buffer<Vec3> ups = scratch.take<Vec3>(batch.size());
  domain_->lift(positions, heights, points, ups);

  Surface surface{.positions = without_apron<DVec3>(points, window),
                  .normals = {},
                  .ups = without_apron<Vec3>(ups, window),
                  .traits = {}};
  for (std::size_t trait = 0; trait < traits.size(); ++trait) {
    if (!traits[trait].empty()) surface.traits[trait] = without_apron<float>(traits[trait], window);
  }
  surface.normals.resize(surface.size());
  const Buffer<double> cosines = scratch.take<double>(surface.size());
  const std::size_t stride = window.width + 2;
  for (std::size_t row = 0, i = 0; row < window.rows; ++row) {
    for (std::size_t at = (row + 1) * stride + 1; i < (row + 1) * window.width; ++at, ++i) {
      const DVec3 up = ups[at];
      const DVec3 normal = unit(cross(points[at + stride] - points[at - stride], points[at + 1] - points[at - 1]), up);
      surface.normals[i] = normal;
      cosines[i] = dot(normal, up);
    }
  }
  std::vector<float>& slopes = surface.traits.of(Trait::slope);
  slopes.resize(surface.size());
  for (std::size_t i = 0; i < slopes.size(); ++i) slopes[i] = static_cast<float>(acos_degrees(cosines[i]));
  return surface;
}

std::vector<DVec3> Ground::points(const Positions& positions, Scratch& scratch) const {
  const Buffer<> heights = scratch.take(positions.size());
  height_.sample(positions, heights, scratch);
  std::vector<DVec3> points(heights.size());
  domain_->lift(positions, heights, points, scratch.take<Vec3>(heights.size()));
  return points;
}

Batch batch_on(const Surface& surface, const Positions& positions, Scratch& scratch) {
  Batch batch(positions, scratch);
  std::ranges::copy(surface.traits, batch.traits.begin());
  return batch;
}

}  // namespace knoll
