#include "world/heights/simplify.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "mesh/simplify.hpp"
#include "world/domain/bounds.hpp"

namespace knoll {
namespace {

void hold_foothold(const HeightGrid& relief, const Window& window, const Foothold& foothold,
                   std::span<SampleConstraint> holds) {
  const std::int64_t column = foothold.column - window.column;
  const std::int64_t row = foothold.row - window.row;
  const auto width = static_cast<std::int64_t>(window.width);
  const auto rows = static_cast<std::int64_t>(window.rows);
  // A neighbouring piece cannot tell how a cell on the border is cut, so there the corners for both diagonals are kept.
  unsigned corners = foothold.if_falling | foothold.if_rising;
  if (column > 0 && row > 0 && column + 2 < width && row + 2 < rows) {
    corners = relief.is_falling(static_cast<std::size_t>(column), static_cast<std::size_t>(row)) ? foothold.if_falling
                                                                                                 : foothold.if_rising;
  }
  for (unsigned corner = 0; corner < 4; ++corner) {
    const std::int64_t x = column + (corner & 1U);
    const std::int64_t z = row + (corner >> 1U);
    if ((corners >> corner & 1U) == 0 || x < 0 || z < 0 || x >= width || z >= rows) continue;
    SampleConstraint& hold = holds[static_cast<std::size_t>(z * width + x)];
    if (hold == SampleConstraint::none) hold = SampleConstraint::vertex;
  }
}

Buffer<SampleConstraint> holds_of(const HeightGrid& relief, const SheetPiece& piece, Scratch& scratch) {
  Buffer<SampleConstraint> holds = scratch.take<SampleConstraint>(relief.heights.values.size());
  const std::vector<float>& pads = piece.patch.surface.traits.of(Trait::pads);
  const std::vector<float>& lanes = piece.patch.surface.traits.of(Trait::lanes);
  KNOLL_ASSERT(pads.size() == holds.size() && lanes.size() == holds.size());
  for (std::size_t i = 0; i < holds.size(); ++i)
    holds[i] = pads[i] >= 1 || lanes[i] >= 1 ? SampleConstraint::ground : SampleConstraint::none;

  const Window& window = piece.window;
  const auto from_column = [&](std::int64_t column) {
    return std::ranges::lower_bound(piece.footholds, column, {}, &Foothold::column);
  };
  for (const Foothold& foothold :
       std::span(from_column(window.column - 1), from_column(window.column + static_cast<std::int64_t>(window.width))))
    hold_foothold(relief, window, foothold, holds);
  return holds;
}

/// Ground that is within the error of a river's or a lake's level stays put, so that it neither floods nor dries.
void hold_shores(const HeightDomain& domain, const Patch& patch, double max_error, std::span<SampleConstraint> holds) {
  const std::vector<float>& depths = patch.surface.traits.of(Trait::water_depth);
  const double reach = domain.scale().to_recipe(max_error);
  for (std::size_t i = 0; i < holds.size(); ++i) {
    if (holds[i] == SampleConstraint::none && depths[i] != 0 && std::fabs(depths[i]) <= reach)
      holds[i] = SampleConstraint::vertex;
  }
}

/// No triangle may reach across the edge of a bounded map, where a chunk is cut off.
void hold_edges(const HeightDomain& domain, const Patch& patch, std::span<SampleConstraint> holds) {
  const std::optional<DVec2> corner = far_corner(domain);
  for (std::size_t i = 0; corner && i < holds.size(); ++i) {
    const DVec3& point = patch.surface.positions[i];
    if (holds[i] == SampleConstraint::none &&
        std::min(corner->x - point.x, corner->y - point.z) < domain.spacing(0) / 2)
      holds[i] = SampleConstraint::vertex;
  }
}

/// How many cells lie between a chunk's vertex and its border.
std::size_t depth_of(std::size_t vertex) {
  constexpr auto cells = static_cast<std::size_t>(chunk_cells);
  const std::size_t column = vertex % (cells + 1);
  const std::size_t row = vertex / (cells + 1);
  return std::min({column, row, cells - column, cells - row});
}

HeightGrid relief_of(const HeightDomain& domain, const Patch& patch, const DVec3& origin) {
  if (domain.curvature() > 0)
    return {
        .heights = patch.heights, .points = patch.surface.positions, .origin = origin, .cut_by = &patch.recipe_heights};
  return {.heights = patch.heights, .cut_by = &patch.recipe_heights};
}

}  // namespace

std::vector<std::uint32_t> simplified_triangles(const HeightDomain& domain, const Chunk& chunk, const Patch& patch,
                                                const SimplifyOptions& simplifying, Scratch& scratch) {
  KNOLL_ASSERT(simplifying.max_error.has_value());
  const double max_error = *simplifying.max_error;
  const Sheet sheet = domain.sheet(chunk.key, chunk_cells);
  const HeightGrid relief = relief_of(domain, patch, chunk.origin);
  const std::vector<Foothold> footholds = footholds_on(domain, sheet, simplifying.objects, scratch);
  const Buffer<SampleConstraint> holds = holds_of(relief, {patch, sheet.whole(), footholds}, scratch);
  hold_shores(domain, patch, max_error, holds);
  hold_edges(domain, patch, holds);
  // With all their corners held, the outermost cells come out whole, and can be left to the seams.
  for (std::size_t i = 0; i < holds.size(); ++i) holds[i] = depth_of(i) <= 1 ? SampleConstraint::vertex : holds[i];
  const std::vector<std::uint32_t> all = simplify(relief, max_error, holds, scratch);
  std::vector<std::uint32_t> inner;
  inner.reserve(all.size());
  for (std::size_t i = 0; i < all.size(); i += 3) {
    if (std::min({depth_of(all[i]), depth_of(all[i + 1]), depth_of(all[i + 2])}) > 0)
      inner.insert(inner.end(), {all[i], all[i + 1], all[i + 2]});
  }
  inner.shrink_to_fit();
  return inner;
}

std::vector<std::uint32_t> simplified_triangles(const HeightDomain& domain, const Atlas& atlas, const SheetPiece& piece,
                                                double max_error, Scratch& scratch) {
  HeightGrid relief = relief_of(domain, piece.patch, atlas.origin);
  if (!relief.is_bent()) {
    relief.origin = -DVec3(piece.window.column, 0, piece.window.row);
    // Objects stand on the chunks' triangles, so the bake must choose the same diagonals wherever its area starts.
    relief.first_column = round_to_int(atlas.cover.front().u.low);
    relief.first_row = round_to_int(atlas.cover.front().v.low);
  }
  const Buffer<SampleConstraint> holds = holds_of(relief, piece, scratch);
  hold_shores(domain, piece.patch, max_error, holds);
  return simplify(relief, max_error, holds, scratch);
}

}  // namespace knoll
