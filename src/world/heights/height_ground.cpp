// A height field's meshes. Its queries, its scatter and what craters undermine have files of their own.

#include "world/heights/height_ground.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "field/blend.hpp"
#include "mesh/grid_mesh.hpp"
#include "mesh/points.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/canopy_shade.hpp"
#include "world/heights/simplify.hpp"
#include "world/water/water_mesh.hpp"
#include "world/watershed/watershed.hpp"

namespace knoll {
namespace {

using Footholds = std::vector<std::vector<Foothold>>;

/// The samples that each of an atlas's meshes must keep as vertices.
Footholds footholds_for(const HeightDomain& domain, const Atlas& atlas, std::span<const Object> objects) {
  KNOLL_ASSERT(!atlas.meshes.empty());
  Scratch scratch;
  Footholds all = footholds_on(domain, atlas.meshes, objects, scratch);
  if (atlas.meshes.front().face.empty()) return all;
  // The face across a cube edge may count its pieces from the opposite end. The corners of those pieces are always
  // vertices, so this face has to keep them too.
  const auto cells = static_cast<std::int32_t>(atlas.meshes.front().width - 1);
  for (std::vector<Foothold>& footholds : all) {
    for (std::int32_t along = cells; along > 0; along -= std::int32_t{HeightGround::piece_cells}) {
      footholds.insert(footholds.end(), {vertex_foothold(along, 0), vertex_foothold(along, cells),
                                         vertex_foothold(0, along), vertex_foothold(cells, along)});
    }
    std::ranges::stable_sort(footholds, {}, &Foothold::column);
  }
  return all;
}

/// The altitudes of a patch's triangles, which on a planet sag a little between their vertices.
Range altitudes_between(const Patch& patch, double cell) {
  const auto [low, high] = extremes_of(patch.recipe_heights.values);
  const double margin = 0.05 * cell + 1e-3 * std::max(-low, high);
  return {low - margin, high + margin};
}

/// Keeps the memory of what a chunk does not take from its patch, for the next chunk.
void recycle(Patch patch, Scratch& scratch) {
  scratch.recycle(std::move(patch.surface.positions));
  scratch.recycle(std::move(patch.surface.ups));
  for (std::vector<float>& trait : patch.surface.traits) scratch.recycle(std::move(trait));
  scratch.recycle(std::move(patch.heights.values));
  scratch.recycle(std::move(patch.recipe_heights.values));
}

}  // namespace

std::shared_ptr<const Ground> HeightGround::with(Edits edits) const {
  return std::make_shared<HeightGround>(base_, std::move(edits));
}

std::optional<double> HeightGround::sea_level() const {
  return base_->sea_level ? std::optional(domain().scale().to_game(*base_->sea_level)) : std::nullopt;
}

Patch HeightGround::bare_patch(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const ExactFloatMode mode;
  Patch patch{.surface = levelled().survey(sheet, window, scratch), .paint = {}};
  for (Grid<float>* grid : {&patch.heights, &patch.recipe_heights}) {
    grid->width = window.width;
    grid->rows = window.rows;
    grid->values = scratch.spare_vector<float>();
    grid->values = patch.surface.traits.of(Trait::altitude);
  }
  std::ranges::transform(
      patch.recipe_heights.values, patch.heights.values.begin(),
      [scale = domain().scale()](float height) { return static_cast<float>(scale.to_game(height)); });
  return patch;
}

Patch HeightGround::patch(const Sheet& sheet, const Window& window, Scratch& scratch) const {
  const ExactFloatMode mode;
  Patch made = bare_patch(sheet, window, scratch);
  const OwnedPositions positions = sheet.positions(window, scratch);
  Batch batch(positions, made.surface, scratch);
  made.paint = painter().paint(batch);
  if (craters().has_coats()) craters().coat(domain(), points_at(positions, scratch), made.paint);
  return made;
}

bool HeightGround::prepare(const ChunkKey& key, bool may_work) const {
  const CellBox box = domain().cells_of(key);
  const double stride = std::ldexp(1.0, key.level);
  return (!base_->watershed || base_->watershed->prepare(box, stride, may_work)) &&
         edits_.earthworks.prepare(box, stride, may_work);
}

Ball HeightGround::estimate_bounds(const ChunkKey& key, Scratch& scratch) const {
  const Sheet sheet = domain().sheet(key, 8);
  // Only a watershed's ground depends on the stride, but coarser ground would also leave out the roads of towns.
  const double stride = base_->watershed ? std::ldexp(8.0, key.level) : 1;
  return ball_around(without_sites().points(sheet.positions(sheet.whole(), scratch), scratch, stride));
}

Chunk HeightGround::mesh(const ChunkKey& key, const SimplifyOptions& simplifying, Scratch& scratch) const {
  return wooded_mesh(key, simplifying.max_error, [&](const Ground&) { return simplifying.objects; }, {}, scratch);
}

std::optional<Range> HeightGround::known_altitudes(const ChartRect& rect) const {
  const ChartRect& known = known_.cells;
  const auto holds = [](const Range& outer, const Range& inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
  };
  if (known_.surface == nullptr || rect.face != known.face || !holds(known.u, rect.u) || !holds(known.v, rect.v))
    return {};
  return known_.altitudes;
}

bool HeightGround::is_same_as(const Ground& earlier) const {
  return edits_.earthworks.is_unchanged_since(earlier.edits().earthworks);
}

Chunk HeightGround::wooded_mesh(const ChunkKey& key, std::optional<double> max_error, const Populate& populate,
                                std::span<const ObjectRule> rules, Scratch& scratch) const {
  const Sheet sheet = domain().sheet(key, chunk_cells);
  Patch made = patch(sheet, sheet.whole(), scratch);
  HeightGround seating = *this;
  if (key.level == 0)
    seating.known_ = {domain().cells_of(key), &made.surface, altitudes_between(made, domain().cell())};
  const SimplifyOptions simplifying{max_error, populate(seating)};
  if (key.level > 0 && !rules.empty())
    shade_under_trees(rules, domain().spacing(key.level), sheet.positions(sheet.whole(), scratch), made, scratch);
  const std::vector<DVec3>& points = made.surface.positions;
  // Members are set one by one: if an initialiser throws after a nested list, GCC 12 may destroy that list twice.
  Chunk chunk;
  chunk.key = key;
  chunk.origin = domain().anchor(points[points.size() / 2]);
  chunk.seams = grid_seams(made.recipe_heights);
  chunk.paint = std::move(made.paint);
  chunk.heights = made.heights;
  chunk.ground.normals = std::move(made.surface.normals);
  chunk.ground.positions.resize(points.size());
  chunk.bounds = localise(points, chunk.origin, chunk.ground.positions);
  chunk.ground.indices = simplifying.max_error ? simplified_triangles(domain(), chunk, made, simplifying, scratch)
                                               : grid_triangles(made.recipe_heights, 1);
  if (const std::optional<double> sea = sea_level()) add_sea(chunk, made, *sea);
  chunk.water = fresh_water_over(made, sea_level(), domain().scale(), chunk.origin, &chunk.water_depths);
  trim_at_edges(domain(), chunk);
  meet_coarser_level(chunk, scratch);
  recycle(std::move(made), scratch);
  return chunk;
}

void HeightGround::add_water(GroundPiece& piece, const DVec3& origin) const {
  const ExactFloatMode mode;
  if (const std::optional<double> sea = sea_level()) piece.sea = sea_over(piece.patch, *sea, origin);
  piece.water = fresh_water_over(piece.patch, sea_level(), domain().scale(), origin);
}

std::vector<PieceMaker> HeightGround::pieces(const Atlas& atlas, const SimplifyOptions& simplifying) const {
  const std::optional<double> max_error = simplifying.max_error;
  const auto footholds =
      std::make_shared<const Footholds>(max_error ? footholds_for(domain(), atlas, simplifying.objects) : Footholds());
  std::vector<PieceMaker> makers;
  for (std::size_t sheet = 0; sheet < atlas.meshes.size(); ++sheet) {
    for (const Window& window : atlas.meshes[sheet].windows(piece_cells, 1)) {
      makers.emplace_back([this, &atlas, sheet, window, max_error, footholds](Scratch& scratch) {
        GroundPiece piece{patch(atlas.meshes[sheet], window, scratch), {}, sheet, window};
        piece.indices = max_error ? simplified_triangles(domain(), atlas, {piece.patch, window, (*footholds)[sheet]},
                                                         *max_error, scratch)
                                  : grid_triangles(piece.patch.recipe_heights);
        add_water(piece, atlas.origin);
        return piece;
      });
    }
  }
  return makers;
}

}  // namespace knoll
