#include "world/built_ground.hpp"

#include <algorithm>

namespace knoll {

BuiltGround::BuiltGround(const World& world, const Chunk& chunk, Scratch& scratch)
    : compass_(world.domain().compass(chunk.origin)) {
  const Domain& domain = world.domain();
  const double cell = domain.spacing(0);
  const double metre = world.scale().to_game(1.0);
  double reach = 0;
  for (const Vec3& position : chunk.ground.positions)
    reach = std::max({reach, std::fabs(flat(position).x), std::fabs(flat(position).y)});
  lattice_ = {reach + 2 * metre, std::max(0.4 * metre, cell / 6)};
  std::vector<bool> marks(lattice_.size());
  const CellBox box = domain.cells_of(chunk.key);

  // A piece of road belongs to one chunk, and may reach this far into the next.
  const Mesh roads = world.roads({box.grown(20 * metre / cell)}, chunk.origin, 0, scratch).mesh;
  for (std::size_t i = 0; i < roads.indices.size(); i += 3) {
    const auto corner = [&](std::size_t which) { return flat(roads.positions[roads.indices[i + which]]); };
    mark(std::array{corner(0), corner(1), corner(2)}, marks);
  }
  roads_ = lattice_.distances_to(marks);

  for (std::size_t number = 0; number < world.rules().size(); ++number) {
    const std::optional<DVec2>& footprint = world.rules()[number].footprint;
    if (!footprint) continue;
    const DVec2 half = *footprint / 2.0;
    for (const Object& object : world.objects(number, {box.grown((length(half) + 2 * metre) / cell)}, scratch)) {
      const auto corner = [&](double x, double z) {
        return flat(object.position - chunk.origin + rotated({x * half.x, 0, z * half.y}, object.rotation));
      };
      mark(std::array{corner(-1, -1), corner(1, -1), corner(1, 1), corner(-1, 1)}, marks);
    }
  }
  all_ = lattice_.distances_to(marks);
  // An edge may lie anywhere between a marked node and the next.
  for (float& distance : all_) distance -= static_cast<float>(0.8 * lattice_.step());
}

void BuiltGround::mark(std::span<const DVec2> corners, std::vector<bool>& marks) const {
  DVec2 middle(0);
  for (const DVec2& corner : corners) middle += corner / static_cast<double>(corners.size());
  double reach = 0;
  for (const DVec2& corner : corners) reach = std::max(reach, length(corner - middle));
  if (std::max(std::fabs(middle.x), std::fabs(middle.y)) - reach > -lattice_.point(0).x) return;
  for (const DVec2& corner : corners) marks[lattice_.nearest(corner)] = true;
  lattice_.around(middle, reach, [&](std::size_t node) {
    std::size_t lefts = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const DVec2 edge = corners[(i + 1) % corners.size()] - corners[i];
      lefts += dot(planar::left_of(edge), lattice_.point(node) - corners[i]) > 0 ? 1U : 0U;
    }
    if ((lefts == 0 || lefts == corners.size()) && length(lattice_.point(node) - middle) <= reach) marks[node] = true;
  });
}

}  // namespace knoll
