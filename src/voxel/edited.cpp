#include "voxel/edited.hpp"

#include "base/limits.hpp"

namespace knoll {
namespace {

/// `Bricks::occupied` marks cubes of these sizes.
constexpr std::array marked_shifts{9, 7, 5};
constexpr VoxelBox everywhere{{0, 0, 0}, {limits::voxels_a_side, limits::voxels_a_side, limits::voxels_a_side}};

std::uint64_t name_of(const Voxel& cube, int shift) {
  auto name = static_cast<std::uint64_t>(shift);
  for (const int part : cube) name = name << 16U | static_cast<std::uint64_t>(part);
  return name;
}

/// Calls `visit` with each brick that holds some of the grid, and those steps of the grid.
template <class Visit>
void find_bricks(const Bricks& bricks, const VoxelGrid& grid, const VoxelBox& within, std::size_t depth,
                 const Visit& visit) {
  const int shift = depth < marked_shifts.size() ? marked_shifts[depth] : brick_shift;
  within.cubes(shift).for_each([&](const Voxel& cube) {
    const VoxelBox own = voxels_of(cube, shift);
    const VoxelBox steps = grid.steps_in(own);
    if (steps.is_empty()) return;
    if (shift != brick_shift) {
      if (bricks.occupied.find(name_of(cube, shift)) != nullptr)
        find_bricks(bricks, grid, own.within(within), depth + 1, visit);
    } else if (const auto* brick = bricks.by_place.find(name_of(cube, shift))) {
      visit(**brick, VoxelGrid{own}, steps);
    }
  });
}

}  // namespace

bool is_edited(const Bricks& bricks, const VoxelBox& box) {
  const VoxelBox inside = box.within(everywhere);
  if (bricks.by_place.is_empty() || inside.is_empty()) return false;
  const int side = box.high[0] - box.low[0];
  const int shift = marked_shifts[side > 1024 ? 0 : (side > 256 ? 1 : 2)];
  bool is_so = false;
  inside.cubes(shift).for_each(
      [&](const Voxel& cube) { is_so = is_so || bricks.occupied.find(name_of(cube, shift)) != nullptr; });
  return is_so;
}

Buffer<std::uint8_t> overlay(const Bricks& bricks, const VoxelGrid& grid, std::span<float> densities,
                             Scratch& scratch) {
  Buffer<std::uint8_t> coats;
  const VoxelBox within = grid.voxels().within(everywhere);
  if (bricks.by_place.is_empty() || within.is_empty()) return coats;
  const int stride = 1 << grid.level;
  find_bricks(bricks, grid, within, 0, [&](const Brick& brick, const VoxelGrid& own, const VoxelBox& steps) {
    if (coats.empty() && brick.has_coats) {
      coats = scratch.take<std::uint8_t>(grid.size());
      std::ranges::fill(coats, Brick::bare);
    }
    VoxelBox{steps.low, {steps.low[0], steps.high[1], steps.high[2]}}.for_each([&](const Voxel& start) {
      std::size_t from = own.index_of({start[0] * stride, start[1] * stride, start[2] * stride});
      std::size_t to = grid.index_of(start);
      for (int x = start[0]; x <= steps.high[0]; ++x, ++to, from += static_cast<std::size_t>(stride)) {
        densities[to] = brick.density[from];
        if (brick.has_coats) coats[to] = brick.coat[from];
      }
    });
  });
  return coats;
}

Slab::Slab(const Voxels& voxels, const Bricks& bricks, const VoxelBox& box, Scratch& scratch)
    : grid{box}, density(voxels.read(box, scratch)), coats(overlay(bricks, grid, density, scratch)) {
  if (!coats.empty()) return;
  coats = scratch.take<std::uint8_t>(grid.size());
  std::ranges::fill(coats, Brick::bare);
}

void Slab::store(const Voxels& voxels, const VoxelBox& changed, Bricks& bricks, Scratch& scratch) const {
  changed.cubes(brick_shift).for_each([&](const Voxel& cube) {
    const VoxelGrid own{voxels_of(cube, brick_shift)};
    const auto* const earlier = bricks.by_place.find(name_of(cube, brick_shift));
    Brick before{};
    if (earlier != nullptr) {
      before = **earlier;
    } else {
      std::ranges::copy(voxels.read(own.box, scratch), before.density.begin());
      before.coat.fill(Brick::bare);
    }
    const auto brick = std::make_shared<Brick>(before);
    copy_shared<float>(grid, density, own.box.within(changed), own, brick->density);
    copy_shared<std::uint8_t>(grid, coats, own.box.within(changed), own, brick->coat);
    if (brick->density == before.density && brick->coat == before.coat) return;
    brick->has_coats = std::ranges::count(brick->coat, Brick::bare) != Brick::size;
    bricks.by_place.set(name_of(cube, brick_shift), brick);
    for (const int shift : marked_shifts) {
      const std::uint64_t name = name_of(own.box.cubes(shift).low, shift);
      if (bricks.occupied.find(name) == nullptr) bricks.occupied.set(name, true);
    }
  });
}

}  // namespace knoll
