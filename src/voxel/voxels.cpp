#include "voxel/voxels.hpp"

#include "base/assert.hpp"

namespace knoll {
namespace {

constexpr int survey_level = 3;
static_assert(cube_cells == 1 << cube_shift && brick_side == 1 << brick_shift);

/// Classifies one cube from its survey samples, which are 8 voxels apart. No point is more than 7 voxels from a sample.
/// The field is assumed to be at most 1.5 times as steep as a distance field, or as the steepest step between the
/// samples if that is steeper. The margin is therefore 1.5 * 7 / 8, or 1.3, of a step.
Voxels::Fill classify_cube(const VoxelGrid& grid, std::span<const float> values, const VoxelBox& part, double spacing) {
  float low = values[grid.index_of(part.low)];
  float high = low;
  auto steepest = static_cast<float>(8 * spacing);
  part.for_each([&](const Voxel& at) {
    const float value = values[grid.index_of(at)];
    low = std::min(low, value);
    high = std::max(high, value);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      Voxel next = at;
      if (++next[axis] <= part.high[axis])
        steepest = std::max(steepest, std::fabs(values[grid.index_of(next)] - value));
    }
  });
  const float margin = 1.3F * steepest;
  if (low > margin) return Voxels::Fill::solid;
  return high < -margin ? Voxels::Fill::air : Voxels::Fill::mixed;
}

}  // namespace

VoxelGrid grid_of(const ChunkKey& key) {
  const VoxelBox own =
      voxels_of({static_cast<int>(key.x), static_cast<int>(key.y), static_cast<int>(key.z)}, cube_shift);
  return {{own.grown(1).low, own.grown(2).high}, key.level};
}

void Voxels::sample(const Positions& positions, std::span<float> out, Scratch& scratch) const {
  *samples_taken_ += out.size();
  shape_(positions, out, scratch);
  std::array<Buffer<>, 3> room;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    room[axis] = scratch.take(positions.axes[axis].size());
    std::ranges::transform(positions.axes[axis], room[axis].begin(), [wall = 0 - space_.along(axis, 0)](double at) {
      return static_cast<float>(wall - std::fabs(at));
    });
  }
  if (!positions.is_grid) {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::min({out[i], room[0][i], room[1][i], room[2][i]});
    return;
  }
  float* row = out.data();
  for (const float deep : room[2]) {
    for (const float high : room[1]) {
      std::transform(room[0].begin(), room[0].end(), row, row, [most = std::min(high, deep)](float wide, float value) {
        const float within = std::min(value, wide);
        return std::min(within, most);
      });
      row += room[0].size();
    }
  }
}

void Voxels::sample(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const {
  OwnedPositions positions{{.dimensions = 3, .is_grid = true}};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    int step = grid.box.low[axis];
    for (double& place : positions.allocate(axis, grid.along(axis), scratch))
      place = space_.along(axis, step++ * (1 << grid.level));
  }
  sample(positions, out, scratch);
}

Voxels::Block Voxels::survey(const Voxel& block, Scratch& scratch) const {
  const auto closed = [](const VoxelBox& box) { return VoxelBox{box.low, box.grown(1).high}; };
  const VoxelGrid grid{closed(voxels_of(block, block_shift + cube_shift - survey_level)), survey_level};
  const Buffer<> values = scratch.take(grid.size());
  sample(grid, values, scratch);
  Block fills{};
  std::size_t next = 0;
  voxels_of(block, block_shift).for_each([&](const Voxel& cube) {
    fills[next++] = classify_cube(grid, values, closed(voxels_of(cube, cube_shift - survey_level)), space_.spacing);
  });
  return fills;
}

Voxels::Fill Voxels::fill_of(const VoxelBox& cubes, Scratch& scratch) const {
  // Neighbouring cubes share samples, so a solid cube never touches an air cube. If none is mixed, all are alike.
  Fill fill = Fill::air;
  const VoxelBox inside = cubes.within(space_.inner().cubes(cube_shift));
  if (inside.is_empty()) return fill;
  inside.cubes(block_shift).for_each([&](const Voxel& block) {
    if (fill == Fill::mixed) return;
    const auto fills = blocks_.get(block, [&] { return survey(block, scratch); });
    const VoxelGrid grid{voxels_of(block, block_shift)};
    inside.within(grid.box).for_each(
        [&](const Voxel& cube) { fill = fill == Fill::mixed ? fill : (*fills)[grid.index_of(cube)]; });
  });
  return fill;
}

/// Samples a grid, and then forces the voxels of each cube that the survey found uniform to that side of the surface.
void Voxels::compute(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const {
  KNOLL_ASSERT(out.size() == grid.size());
  sample(grid, out, scratch);
  if (grid.level >= survey_level) return;
  const auto least = static_cast<float>(space_.spacing / 64);
  grid.voxels().grown(1).within(space_.inner()).cubes(cube_shift).for_each([&](const Voxel& cube) {
    const Fill fill = fill_of({cube, cube}, scratch);
    const VoxelBox own = voxels_of(cube, cube_shift);
    const VoxelBox part = grid.steps_in({own.low, own.grown(1).high});
    if (fill == Fill::mixed || part.is_empty()) return;
    part.for_each([&](const Voxel& at) {
      float& value = out[grid.index_of(at)];
      value = fill == Fill::solid ? std::max(value, least) : std::min(value, -least);
    });
  });
}

std::shared_ptr<const std::vector<float>> Voxels::chunk(const ChunkKey& key, Scratch& scratch) const {
  return chunks_.get(key, [&] {
    std::vector<float> values(grid_of(key).size());
    compute(grid_of(key), values, scratch);
    return values;
  });
}

Buffer<> Voxels::read(const VoxelBox& box, Scratch& scratch) const {
  const VoxelGrid grid{box};
  Buffer<> values = scratch.take(grid.size());
  box.cubes(cube_shift).for_each([&](const Voxel& cube) {
    const ChunkKey key = key_of(cube);
    const VoxelBox part = voxels_of(cube, cube_shift).within(box);
    // A chunk is 64 bricks, and a voxel costs about twice as much in a brick.
    constexpr std::size_t most_bricks = 32;
    const bool is_large = VoxelGrid{part.cubes(brick_shift)}.size() > most_bricks;
    if (const auto whole = is_large ? chunk(key, scratch) : chunks_.find(key))
      return copy_shared<float>(grid_of(key), *whole, part, grid, values);
    part.cubes(brick_shift).for_each([&](const Voxel& brick) {
      const VoxelGrid own{voxels_of(brick, brick_shift)};
      const auto densities = bricks_.get(brick, [&] {
        std::array<float, Brick::size> made{};
        compute(own, made, scratch);
        return made;
      });
      copy_shared<float>(own, *densities, own.box.within(part), grid, values);
    });
  });
  return values;
}

}  // namespace knoll
