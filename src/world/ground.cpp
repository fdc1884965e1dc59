#include "world/ground.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "field/blend.hpp"
#include "mesh/grid_mesh.hpp"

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

Ground::Samples Ground::sample(const Positions& positions, Scratch& scratch) const {
  Batch batch(positions, scratch);
  Samples samples{{}, scratch.take<DVec3>(batch.size()), scratch.take<Vec3>(batch.size())};
  for (const Trait mark : mark_traits) {
    batch.marks.of(mark) = samples.traits.of(mark) = scratch.take(batch.size());
    std::ranges::fill(batch.marks.of(mark), 0.0F);
  }
  const std::span<float> heights = samples.traits.of(Trait::altitude) = scratch.take(batch.size());
  height_.sample(batch, heights);
  if (const double radius = domain_->space().radius; radius > 0) {
    blend(Blend::max, 1, batch.values_of({static_cast<float>(-deepest * radius)}), {}, heights);
  }
  domain_->lift(positions, heights, samples.points, samples.ups);
  return samples;
}

Surface Ground::survey(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const auto [traits, points, ups] = sample(sheet.positions(window.with_apron(), scratch), scratch);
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
  const Samples samples = sample(positions, scratch);
  return {samples.points.begin(), samples.points.end()};
}

Surface Ground::seat(std::span<const Spot> spots, Scratch& scratch) const {
  // The corners of each spot's cell: north-west, north-east, south-west, south-east.
  const Buffer<DVec3> feet = scratch.take<DVec3>(4 * spots.size());
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const ChartPoint& place = spots[i].place;
    const DVec2 cell(floor_to_int(place.u), floor_to_int(place.v));
    for (unsigned corner = 0; corner < 4; ++corner)
      feet[4 * i + corner] = domain_->foot({place.face, cell.x + (corner & 1U), cell.y + (corner >> 1U)});
  }
  const Samples corners = sample(positions_at(feet, domain_->space().dimensions, scratch), scratch);

  Surface surface{
      std::vector<DVec3>(spots.size()), std::vector<Vec3>(spots.size()), std::vector<Vec3>(spots.size()), {}};
  surface.traits.fill(std::vector<float>(spots.size()));
  const double scale = domain_->spacing(0) / domain_->layout().cell;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const float* const heights = &corners.traits.of(Trait::altitude)[4 * i];
    const bool falling = is_cut_falling(floor_to_int(spots[i].place.u), floor_to_int(spots[i].place.v),
                                        {heights[0], heights[1], heights[2], heights[3]});
    const DVec3 up = domain_->compass(spots[i].foot).up;
    const DVec3 foot = spots[i].foot * scale;
    // How much each corner of a triangle counts where the vertical through the spot meets it.
    const auto from_foot = [&](std::size_t corner) { return corners.points[4 * i + corner] - foot; };
    const auto facing = [&](std::size_t a, std::size_t b) { return dot(cross(from_foot(a), from_foot(b)), up); };
    using Triangle = std::array<std::size_t, 3>;
    const Triangle triangle = falling ? (facing(3, 0) >= 0 ? Triangle{0, 2, 3} : Triangle{0, 3, 1})
                                      : (facing(2, 1) >= 0 ? Triangle{0, 2, 1} : Triangle{1, 2, 3});
    DVec3 shares(facing(triangle[1], triangle[2]), facing(triangle[2], triangle[0]), facing(triangle[0], triangle[1]));
    shares *= 1 / std::max(shares.x + shares.y + shares.z, 1e-300);
    const auto blended = [&](const auto& at) {
      return at(triangle[0]) * shares.x + at(triangle[1]) * shares.y + at(triangle[2]) * shares.z;
    };

    const double altitude = dot(blended(from_foot), up);
    const DVec3 normal = unit(
        cross(from_foot(triangle[1]) - from_foot(triangle[0]), from_foot(triangle[2]) - from_foot(triangle[0])), up);
    surface.positions[i] = foot + up * altitude;
    surface.normals[i] = normal;
    surface.ups[i] = up;
    surface.traits.of(Trait::altitude)[i] = static_cast<float>(altitude / scale);
    surface.traits.of(Trait::slope)[i] = static_cast<float>(acos_degrees(dot(normal, up)));
    for (const Trait mark : mark_traits) {
      surface.traits.of(mark)[i] =
          static_cast<float>(blended([&](std::size_t corner) { return corners.traits.of(mark)[4 * i + corner]; }));
    }
  }
  return surface;
}

}  // namespace knoll
