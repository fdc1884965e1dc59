#include "world/domain/bounds.hpp"

#include <algorithm>

#include "base/assert.hpp"

namespace knoll {
namespace {

std::optional<DVec2> map_cells(const Domain& domain) {
  const std::optional<DVec2> size = domain.space().size;
  if (!size) return std::nullopt;
  const DVec2 cells = *size / domain.cell() + 0.5;
  return DVec2(std::floor(cells.x), std::floor(cells.y));
}

void drop_flat(const std::vector<Vec3>& positions, std::vector<std::uint32_t>& indices) {
  KNOLL_ASSERT(indices.size() % 3 == 0);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < indices.size(); i += 3) {
    const DVec3 corner = positions[indices[i]];
    if (cross(DVec3(positions[indices[i + 1]]) - corner, DVec3(positions[indices[i + 2]]) - corner).y <= 0) continue;
    for (std::size_t k = 0; k < 3; ++k) indices[kept++] = indices[i + k];
  }
  indices.resize(kept);
}

void drop_flat(Mesh& mesh, std::span<Seam> seams) {
  drop_flat(mesh.positions, mesh.indices);
  for (Seam& seam : seams) {
    drop_flat(mesh.positions, seam.level);
    drop_flat(mesh.positions, seam.coarse);
  }
}

}  // namespace

std::optional<DVec2> far_corner(const Domain& domain) {
  const std::optional<DVec2> cells = map_cells(domain);
  return cells ? std::optional(*cells * domain.spacing(0)) : std::nullopt;
}

std::optional<ChartRect> on_map(const Domain& domain, ChartRect rect) {
  const std::optional<DVec2> cells = map_cells(domain);
  if (!cells) return rect;
  rect.u = {std::max(rect.u.low, 0.0), std::min(rect.u.high, cells->x)};
  rect.v = {std::max(rect.v.low, 0.0), std::min(rect.v.high, cells->y)};
  return rect.u.width() > 0 && rect.v.width() > 0 ? std::optional(rect) : std::nullopt;
}

Field field_from(const Space& space, Step step) {
  const auto layer = std::make_shared<CompiledLayer>(CompiledLayer{.step = std::move(step), .is_self_contained = true});
  return Field(std::make_shared<Program>(Program{.space = space, .layers = {layer}}));
}

Field clamped_to_edges(const Field& field, const Space& space) {
  if (!space.size) return field;
  return field_from(space, [field, size = *space.size](const LayerWork& work) {
    OwnedPositions inside{work.batch.positions};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::span<const double> places = work.batch.positions.axes[axis];
      std::ranges::transform(places, inside.allocate(axis, places.size(), work.batch.scratch).begin(),
                             [end = axis == 0 ? size.x : size.y](double place) { return std::clamp(place, 0.0, end); });
    }
    Batch batch(inside, work.batch.scratch);
    batch.trait_outputs = work.batch.trait_outputs;
    field.sample(batch, work.out);
  });
}

void trim_at_edges(const Domain& domain, Chunk& chunk) {
  const ChartRect whole = domain.cells_of(chunk.key);
  const std::optional<ChartRect> part = on_map(domain, whole);
  if (part && part->u.high == whole.u.high && part->v.high == whole.v.high) return;
  drop_flat(chunk.ground, chunk.seams);
  drop_flat(chunk.sea, chunk.sea_seams);
  drop_flat(chunk.water, {});
}

}  // namespace knoll
