// How the ground and the water of a height field's chunk morph to the coarser levels.

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "mesh/grid_mesh.hpp"
#include "mesh/grid_morph.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

constexpr auto grid_cells = static_cast<std::size_t>(chunk_cells);

/// The part of a coarser chunk's mesh that lies in this chunk. `surface` has its samples, `cells` wide, and `uneven` is
/// as for `grid_places`.
CoarseLevel coarse_ground(const Chunk& chunk, Surface& surface, std::int64_t cells, std::span<const Vec3> uneven) {
  CoarseLevel level;
  level.positions.resize(surface.size());
  std::ranges::transform(surface.positions, level.positions.begin(),
                         [&](const DVec3& point) { return Vec3(point - chunk.origin); });
  level.normals = std::move(surface.normals);
  const auto width = static_cast<std::size_t>(cells + 1);
  const auto is_falling = [&](std::size_t column, std::size_t row) {
    const float* const at = &surface.traits.of(Trait::altitude)[row * width + column];
    return is_cut_falling(chunk.key.x * cells + static_cast<std::int64_t>(column),
                          chunk.key.z * cells + static_cast<std::int64_t>(row),
                          {at[0], at[1], at[width], at[width + 1]});
  };
  level.places = grid_places(2 * (width - 1), is_falling, uneven);
  return level;
}

/// The sea is a grid too, which on a planet follows the curve more closely at each finer level.
void add_sea_morphs(Chunk& chunk, int count, bool is_uneven) {
  if (chunk.sea.positions.empty()) return;
  const auto sea_cells =
      static_cast<std::size_t>(round_to_int(std::sqrt(static_cast<double>(chunk.sea.positions.size())))) - 1;
  std::vector<CoarseLevel> levels;
  for (std::size_t cells = sea_cells; std::ssize(levels) < count; cells /= 2) {
    const std::vector<Vec3>& positions = levels.empty() ? chunk.sea.positions : levels.back().positions;
    const std::vector<Vec3>& normals = levels.empty() ? chunk.sea.normals : levels.back().normals;
    CoarseLevel level;
    for (std::size_t row = 0; row <= cells; row += 2) {
      for (std::size_t column = 0; column <= cells; column += 2) {
        level.positions.push_back(positions[row * (cells + 1) + column]);
        level.normals.push_back(normals[row * (cells + 1) + column]);
      }
    }
    level.places = grid_places(
        cells, [](std::size_t /*column*/, std::size_t /*row*/) { return true; },
        is_uneven ? positions : std::span<const Vec3>());
    levels.push_back(std::move(level));
  }
  for (const std::uint32_t source : add_morphs(chunk.sea, levels, grid_skirts(chunk.key, sea_cells), chunk.sea_morphs))
    chunk.sea_depths.push_back(chunk.sea_depths[source]);
}

/// The vertex of a chunk's ground that one of its water lies over.
std::size_t vertex_under(const HeightDomain& domain, const Chunk& chunk, const Vec3& position) {
  const auto index = [](double at) { return std::min(static_cast<std::size_t>(std::max(at, 0.0)), grid_cells); };
  if (domain.curvature() == 0) {
    // A vertex that the edge of a map has moved belongs to the next column or row.
    const DVec3 cell = DVec3(position - chunk.ground.positions[0]) / domain.spacing(chunk.key.level) + 0.999;
    return index(cell.z) * (grid_cells + 1) + index(cell.x);
  }
  // A vertex on an edge of the cube is drawn a little toward the chunk's middle, so that it is found on the same face.
  const ChartPoint place = domain.place_of(mix(chunk.origin + DVec3(position), chunk.origin, 1e-3));
  const CellBox box = domain.cells_of(chunk.key);
  const auto along = [&](double at, const Range& range) {
    return index(std::ldexp(at - range.low, -chunk.key.level) + 0.5);
  };
  return along(place.v, box.v) * (grid_cells + 1) + along(place.u, box.u);
}

/// Rivers and lakes have their vertices over some of the ground's. `levels` are the ground's, raised to the water.
void add_water_morphs(Chunk& chunk, std::vector<CoarseLevel> levels, const HeightDomain& domain) {
  if (!levels.empty()) {
    std::vector<MeshPlace> places;
    places.reserve(chunk.water.positions.size());
    for (const Vec3& position : chunk.water.positions)
      places.push_back(levels[0].places[vertex_under(domain, chunk, position)]);
    levels[0].places = std::move(places);
  }
  add_morphs(chunk.water, levels, {}, chunk.water_morphs);
  chunk.water_morphs.morph_normals = std::vector<Vec3>();
  chunk.water_morphs.far_morph_normals = std::vector<Vec3>();
}

}  // namespace

void HeightGround::add_morphs(Chunk& chunk, int coarser_levels, Scratch& scratch) const {
  KNOLL_ASSERT(chunk.ground.positions.size() >= (grid_cells + 1) * (grid_cells + 1));
  const int count = std::min(coarser_levels, morph_levels);
  const bool is_uneven = far_corner(domain()).has_value();
  const bool has_water = !chunk.water.positions.empty();
  std::vector<CoarseLevel> levels;
  std::vector<CoarseLevel> water_levels;
  for (int i = 0; i < count; ++i) {
    // The coarser levels are sampled afresh, because they leave out small earthworks and take normals over wider cells.
    const std::int64_t cells = chunk_cells >> (i + 1);
    const Sheet sheet = domain().sheet(chunk.key, cells);
    Surface surface = levelled().survey(sheet, sheet.whole(), scratch);
    const std::span<const Vec3> finer = i == 0 ? chunk.ground.positions : levels.back().positions;
    levels.push_back(coarse_ground(chunk, surface, cells, finer.first(is_uneven ? finer.size() : 0)));
    if (has_water) {
      std::vector<Vec3>& raised = water_levels.emplace_back(levels.back()).positions;
      for (std::size_t k = 0; k < raised.size(); ++k)
        raised[k] +=
            surface.ups[k] * static_cast<float>(domain().scale().to_game(surface.traits.of(Trait::water_depth)[k]));
    }
    scratch.recycle(std::move(surface.positions));
    scratch.recycle(std::move(surface.ups));
    for (std::vector<float>& trait : surface.traits) scratch.recycle(std::move(trait));
  }
  if (has_water) add_water_morphs(chunk, std::move(water_levels), domain());
  add_sea_morphs(chunk, count, is_uneven);
  chunk.copy_paint(knoll::add_morphs(chunk.ground, levels, grid_skirts(chunk.key, grid_cells), chunk));
}

}  // namespace knoll
