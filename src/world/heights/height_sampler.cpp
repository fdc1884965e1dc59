#include "world/heights/height_sampler.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "field/blend.hpp"
#include "mesh/grid_mesh.hpp"
#include "mesh/points.hpp"
#include "world/domain/bounds.hpp"

namespace knoll {
namespace {

template <class T>
std::vector<T> without_apron(std::span<const T> values, const Window& window, Scratch& scratch) {
  KNOLL_ASSERT(values.size() == (window.width + 2) * (window.rows + 2));
  std::vector<T> inner = scratch.spare_vector<T>();
  inner.reserve(window.width * window.rows);
  for (std::size_t row = 1; row <= window.rows; ++row) {
    const std::span<const T> part = values.subspan(row * (window.width + 2) + 1, window.width);
    inner.insert(inner.end(), part.begin(), part.end());
  }
  return inner;
}

Positions part_of(Positions grid, const Window& window) {
  grid.axes[0] = grid.axes[0].subspan(static_cast<std::size_t>(window.column), window.width);
  grid.axes[1] = grid.axes[1].subspan(static_cast<std::size_t>(window.row), window.rows);
  return grid;
}

/// The blocks of a flat grid that earthworks may reach. Nothing if that is over half of them, or it is no such grid.
std::optional<std::vector<Window>> few_blocks_reached(const Earthworks& earthworks, const Positions& positions) {
  if (!positions.is_grid || positions.dimensions != 2) return {};
  const auto is_reached = [&](const Window& window) {
    const Positions part = part_of(positions, window);
    const auto [west, east] = std::ranges::minmax(part.axes[0]);
    const auto [north, south] = std::ranges::minmax(part.axes[1]);
    return earthworks.may_reach(ball_around(std::array{DVec3(west, 0, north), DVec3(east, 0, south)}));
  };
  const Sheet sheet{positions.axes[0].size(), positions.axes[1].size()};
  if (!is_reached(sheet.whole())) return std::vector<Window>();
  std::vector<Window> blocks = sheet.windows(16, 0);
  const std::size_t all = blocks.size();
  std::erase_if(blocks, [&](const Window& block) { return !is_reached(block); });
  return 2 * blocks.size() > all ? std::nullopt : std::optional(std::move(blocks));
}

}  // namespace

std::array<MeshCell::Triangle, 2> MeshCell::triangles() const {
  return is_falling ? std::array<Triangle, 2>{{{0, 2, 3}, {0, 3, 1}}} : std::array<Triangle, 2>{{{0, 2, 1}, {1, 2, 3}}};
}

Contact contact_with(const MeshCell& cell, const DVec3& foot, const DVec3& up) {
  const auto from_foot = [&](std::size_t corner) { return cell.corners[corner] - foot; };
  const auto facing = [&](std::size_t a, std::size_t b) { return dot(cross(from_foot(a), from_foot(b)), up); };
  const auto [a, b, c] = cell.triangles()[(cell.is_falling ? facing(3, 0) : facing(2, 1)) >= 0 ? 0 : 1];
  Contact contact{{a, b, c}, {facing(b, c), facing(c, a), facing(a, b)}, {}, {}, 0};
  contact.shares *= 1 / std::max(contact.shares.x + contact.shares.y + contact.shares.z, 1e-300);
  contact.altitude = dot(contact.blend(from_foot), up);
  contact.position = foot + up * contact.altitude;
  contact.normal = unit(cross(from_foot(b) - from_foot(a), from_foot(c) - from_foot(a)), up);
  return contact;
}

void HeightSampler::shape(Batch& batch, bool shows_plans, std::span<float> heights) const {
  height_.sample(batch, heights);
  if (const double radius = domain_->space().radius; radius > 0) {
    blend(Blend::max, 1, batch.values_of({static_cast<float>(-deepest * radius)}), {}, heights);
  }
  if (!earthworks_->is_empty()) {
    const Buffer<DVec3> feet = points_at(batch.positions, batch.scratch);
    earthworks_->level({.points = feet,
                        .values = heights,
                        .chart = domain_,
                        // A mesh this coarse leaves out all lanes and planned sites; see `hidden_level`.
                        .stride = shows_plans ? batch.stride : 0x1p40,
                        .pads = batch.trait_outputs.of(Trait::pads),
                        .lanes = batch.trait_outputs.of(Trait::lanes),
                        .water_depths = batch.trait_outputs.of(Trait::water_depth)},
                       batch.scratch);
  }
}

HeightSampler::Samples HeightSampler::sample(const Positions& positions, double stride, Scratch& scratch,
                                             bool shows_plans) const {
  Batch batch(positions, scratch);
  batch.stride = stride;
  Samples samples{{}, scratch.take<DVec3>(batch.size()), scratch.take<Vec3>(batch.size())};
  for (const Trait trait : shaping_traits) {
    batch.trait_outputs.of(trait) = samples.traits.of(trait) = scratch.take(batch.size());
    std::ranges::fill(batch.trait_outputs.of(trait), 0.0F);
  }
  const std::span<float> heights = samples.traits.of(Trait::altitude) = scratch.take(batch.size());
  shape(batch, shows_plans, heights);
  domain_->lift(positions, heights, samples.points, samples.ups);
  // A grid's ends show whether any of it is beyond the edge.
  const auto is_within = [&](const DVec3& at, const DVec2& end) {
    return at.x >= 0 && at.x <= end.x && at.z >= 0 && at.z <= end.y;
  };
  if (const std::optional<DVec2> corner = far_corner(*domain_); corner && !samples.points.empty()) {
    if (positions.is_grid && is_within(samples.points.front(), *corner) && is_within(samples.points.back(), *corner))
      return samples;
    for (DVec3& point : samples.points)
      point = {std::clamp(point.x, 0.0, corner->x), point.y, std::clamp(point.z, 0.0, corner->y)};
  }
  return samples;
}

Surface HeightSampler::survey(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const double cells_apart = sheet.spacing / domain_->spacing(0);
  const auto [traits, points, ups] =
      sample(sheet.positions(window.with_apron(), scratch), cells_apart, scratch, sheet.shows_plans);
  Surface surface{.positions = without_apron<DVec3>(points, window, scratch),
                  .normals = {},
                  .ups = without_apron<Vec3>(ups, window, scratch),
                  .traits = {},
                  .stride = cells_apart};
  for (std::size_t trait = 0; trait < traits.size(); ++trait) {
    if (!traits[trait].empty()) surface.traits[trait] = without_apron<float>(traits[trait], window, scratch);
  }
  surface.normals.resize(surface.size());
  std::vector<float>& slopes = surface.traits.of(Trait::slope);
  slopes = scratch.spare_vector<float>();
  slopes.resize(surface.size());
  find_normals({points, surface.ups, window.width}, surface.normals, slopes);
  return surface;
}

std::vector<DVec3> HeightSampler::points(const Positions& positions, Scratch& scratch, double stride) const {
  const Samples samples = sample(positions, stride, scratch);
  return {samples.points.begin(), samples.points.end()};
}

std::vector<float> HeightSampler::altitudes(std::span<const DVec3> feet, Scratch& scratch) const {
  const Samples samples = sample(positions_at(feet, domain_->space().dimensions, scratch), 1, scratch);
  return {samples.traits.of(Trait::altitude).begin(), samples.traits.of(Trait::altitude).end()};
}

Surface HeightSampler::traits_at(std::span<const DVec3> feet, double stride, Scratch& scratch) const {
  const Samples samples = sample(positions_at(feet, domain_->space().dimensions, scratch), stride, scratch);
  Surface surface;
  for (std::size_t trait = 0; trait < surface.traits.size(); ++trait)
    surface.traits[trait].assign(samples.traits[trait].begin(), samples.traits[trait].end());
  return surface;
}

void HeightSampler::altitudes(const Positions& positions, std::span<float> out, Scratch& scratch) const {
  KNOLL_ASSERT(out.size() == positions.size());
  const auto level = [&](const Positions& part, std::span<float> heights) {
    Batch batch(part, scratch);
    // Earthworks keep out of rivers and lakes, so they need the depths.
    const Buffer<> depths = scratch.take(heights.size());
    std::ranges::fill(depths, 0.0F);
    batch.trait_outputs.of(Trait::water_depth) = depths;
    shape(batch, true, heights);
  };
  // Levelling costs several times as much as reading a region's map, so only the blocks that need it are levelled.
  const std::optional<std::vector<Window>> blocks = few_blocks_reached(*earthworks_, positions);
  if (!blocks) {
    level(positions, out);
    return;
  }
  height_.sample(positions, out, scratch);
  for (const Window& block : *blocks) {
    const Positions part = part_of(positions, block);
    const Buffer<> heights = scratch.take(part.size());
    level(part, heights);
    const std::size_t width = positions.axes[0].size();
    const std::size_t first = static_cast<std::size_t>(block.row) * width + static_cast<std::size_t>(block.column);
    for (std::size_t row = 0; row < block.rows; ++row)
      std::copy_n(&heights[row * block.width], block.width, &out[first + row * width]);
  }
}

/// The vertices of the cells that hold some places. Only those that are not known are sampled.
class HeightSampler::Corners {
 public:
  /// Where one cell's vertices are.
  struct Four {
    const DVec3* points;
    const PerTrait<const float*>* traits;
    std::array<std::size_t, 4> indices;

    [[nodiscard]] float trait(Trait which, std::size_t corner) const { return traits->of(which)[indices[corner]]; }
    [[nodiscard]] MeshCell cell(const ChartPoint& place) const {
      const auto height = [&](std::size_t corner) { return trait(Trait::altitude, corner); };
      return {
          {points[indices[0]], points[indices[1]], points[indices[2]], points[indices[3]]},
          is_cut_falling(floor_to_int(place.u), floor_to_int(place.v), {height(0), height(1), height(2), height(3)})};
    }
  };

  Corners(const HeightSampler& sampler, std::span<const ChartPoint> places, Scratch& scratch)
      : fours_(scratch.take<Four>(places.size())) {
    const KnownVertices& known = sampler.known_;
    const Buffer<DVec3> feet = scratch.take<DVec3>(4 * places.size());
    std::size_t count = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
      const DVec2 cell(floor_to_int(places[i].u), floor_to_int(places[i].v));
      if (known.surface != nullptr && known.cells.contains(places[i])) {
        constexpr std::size_t width = chunk_cells + 1;
        const auto first = static_cast<std::size_t>((cell.y - known.cells.v.low) * width + cell.x - known.cells.u.low);
        fours_[i] = {known.surface->positions.data(), &known_, {first, first + 1, first + width, first + width + 1}};
        continue;
      }
      fours_[i] = {nullptr, &sampled_, {count, count + 1, count + 2, count + 3}};
      for (unsigned corner = 0; corner < 4; ++corner)
        feet[count++] = sampler.domain_->foot({places[i].face, cell.x + (corner & 1U), cell.y + (corner >> 1U)});
    }
    if (count > 0)
      samples_ =
          sampler.sample(positions_at(feet.first(count), sampler.domain_->space().dimensions, scratch), 1, scratch);
    for (Four& four : fours_) {
      if (four.points == nullptr) four.points = samples_.points.data();
    }
    for (std::size_t trait = 0; trait < sampled_.size(); ++trait) {
      sampled_[trait] = samples_.traits[trait].data();
      if (known.surface != nullptr) known_[trait] = known.surface->traits[trait].data();
    }
  }
  Corners(const Corners&) = delete;
  Corners& operator=(const Corners&) = delete;

  const Four& operator[](std::size_t place) const { return fours_[place]; }

 private:
  Samples samples_;
  PerTrait<const float*> sampled_{};
  PerTrait<const float*> known_{};
  Buffer<Four> fours_;
};

std::vector<MeshCell> HeightSampler::cells(std::span<const ChartPoint> places, Scratch& scratch) const {
  if (places.empty()) return {};
  const Corners corners(*this, places, scratch);
  std::vector<MeshCell> cells(places.size());
  for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = corners[i].cell(places[i]);
  return cells;
}

Surface HeightSampler::seat(std::span<const Spot> spots, Scratch& scratch) const {
  const Buffer<ChartPoint> places = scratch.take<ChartPoint>(spots.size());
  std::ranges::transform(spots, places.begin(), &Spot::place);
  const Corners corners(*this, places, scratch);

  Surface surface{
      std::vector<DVec3>(spots.size()), std::vector<Vec3>(spots.size()), std::vector<Vec3>(spots.size()), {}};
  surface.traits.fill(std::vector<float>(spots.size()));
  // This ratio can differ from the Scale in its last bit, and every saved object's position depends on that bit.
  const double scale = domain_->spacing(0) / domain_->cell();
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const DVec3 up = domain_->compass(spots[i].foot).up;
    const Contact contact = contact_with(corners[i].cell(places[i]), spots[i].foot * scale, up);
    surface.positions[i] = contact.position;
    surface.normals[i] = contact.normal;
    surface.ups[i] = up;
    surface.traits.of(Trait::altitude)[i] = static_cast<float>(contact.altitude / scale);
    surface.traits.of(Trait::slope)[i] = static_cast<float>(acos_degrees(dot(contact.normal, up)));
    for (const Trait trait : shaping_traits) {
      surface.traits.of(trait)[i] =
          static_cast<float>(contact.blend([&](std::size_t corner) { return corners[i].trait(trait, corner); }));
    }
  }
  return surface;
}

}  // namespace knoll
