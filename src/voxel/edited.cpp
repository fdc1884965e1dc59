#include "voxel/edited.hpp"

#include <cstring>

#include "base/assert.hpp"
#include "base/limits.hpp"

namespace knoll {
namespace {

/// `Bricks::occupied` has entries for cubes of 512, 128 and 32 voxels a side, which form a sparse tree over the bricks.
constexpr std::array marked_shifts{9, 7, 5};
constexpr VoxelBox everywhere{{0, 0, 0}, {limits::voxels_a_side, limits::voxels_a_side, limits::voxels_a_side}};

std::uint64_t trie_key(const Voxel& cube, int shift) {
  auto name = static_cast<std::uint64_t>(shift);
  for (const int part : cube) name = name << 16U | static_cast<std::uint64_t>(part);
  return name;
}

/// Descends that tree. Calls `visit` with each brick that holds samples of the grid, the brick's own grid, and the box
/// of those samples in steps of `grid`.
template <class Visit>
void find_bricks(const Bricks& bricks, const VoxelGrid& grid, const VoxelBox& within, std::size_t depth,
                 const Visit& visit) {
  const int shift = depth < marked_shifts.size() ? marked_shifts[depth] : brick_shift;
  within.cubes(shift).for_each([&](const Voxel& cube) {
    const VoxelBox own = voxels_of(cube, shift);
    const VoxelBox steps = grid.steps_in(own);
    if (steps.is_empty()) return;
    if (shift != brick_shift) {
      if (bricks.occupied.find(trie_key(cube, shift)) != nullptr)
        find_bricks(bricks, grid, own.within(within), depth + 1, visit);
    } else if (const auto* brick = bricks.by_place.find(trie_key(cube, shift))) {
      visit(**brick, VoxelGrid{own}, steps);
    }
  });
}

/// Copies the samples in `steps` from a brick, whose voxels are `own`, into the values of `grid`.
template <class T>
void copy_steps(const T* brick, const VoxelGrid& own, const VoxelBox& steps, const VoxelGrid& grid, T* values) {
  const int stride = 1 << grid.level;
  const VoxelGrid part{steps};
  const auto width = static_cast<std::ptrdiff_t>(part.along(0));
  const auto rows = static_cast<std::ptrdiff_t>(part.along(1));
  const auto layers = static_cast<std::ptrdiff_t>(part.along(2));
  const std::array strides = grid.strides();
  const T* const source = brick + own.index_of({steps.low[0] * stride, steps.low[1] * stride, steps.low[2] * stride});
  T* const target = values + grid.index_of(steps.low);
  for (std::ptrdiff_t z = 0; z < layers; ++z) {
    for (std::ptrdiff_t y = 0; y < rows; ++y) {
      const T* const from = source + (z * brick_side + y) * brick_side * stride;
      T* const to = target + z * strides[2] + y * strides[1];
      if (width == brick_side) {
        std::memcpy(to, from, sizeof(T) * brick_side);
      } else {
        for (std::ptrdiff_t x = 0; x < width; ++x) to[x] = from[x * stride];
      }
    }
  }
}

}  // namespace

bool is_edited(const Bricks& bricks, const VoxelBox& box) {
  const VoxelBox inside = box.within(everywhere);
  if (bricks.by_place.is_empty() || inside.is_empty()) return false;
  const int side = box.high[0] - box.low[0];
  const int shift = marked_shifts[side > 1024 ? 0 : (side > 256 ? 1 : 2)];
  bool is_so = false;
  inside.cubes(shift).for_each(
      [&](const Voxel& cube) { is_so = is_so || bricks.occupied.find(trie_key(cube, shift)) != nullptr; });
  return is_so;
}

Buffer<std::uint8_t> overlay(const Bricks& bricks, const VoxelGrid& grid, std::span<float> densities,
                             Scratch& scratch) {
  KNOLL_ASSERT(densities.size() == grid.size());
  Buffer<std::uint8_t> coats;
  const VoxelBox within = grid.voxels().within(everywhere);
  if (bricks.by_place.is_empty() || within.is_empty()) return coats;
  find_bricks(bricks, grid, within, 0, [&](const Brick& brick, const VoxelGrid& own, const VoxelBox& steps) {
    if (coats.empty() && brick.has_coats) {
      coats = scratch.take<std::uint8_t>(grid.size());
      std::ranges::fill(coats, Brick::bare);
    }
    copy_steps(brick.density.data(), own, steps, grid, densities.data());
    if (brick.has_coats) copy_steps(brick.coat.data(), own, steps, grid, coats.data());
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
  KNOLL_ASSERT(grid.box.contains(changed.low) && grid.box.contains(changed.high));
  changed.cubes(brick_shift).for_each([&](const Voxel& cube) {
    const VoxelGrid own{voxels_of(cube, brick_shift)};
    const auto* const earlier = bricks.by_place.find(trie_key(cube, brick_shift));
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
    bricks.by_place.set(trie_key(cube, brick_shift), brick);
    for (const int shift : marked_shifts) {
      const std::uint64_t name = trie_key(own.box.cubes(shift).low, shift);
      if (bricks.occupied.find(name) == nullptr) bricks.occupied.set(name, true);
    }
  });
}

}  // namespace knoll
