#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/memo.hpp"
#include "field/positions.hpp"
#include "scene/chunk.hpp"
#include "voxel/bricks.hpp"
#include "voxel/space.hpp"

namespace knoll {

/// A cube, which is a chunk of level 0, is 2^`cube_shift` voxels a side. A brick is 2^`brick_shift` voxels a side.
constexpr int cube_shift = 5;
constexpr int brick_shift = 3;

/// The samples at the corners of a chunk's cells, with an apron of one sample on every side.
VoxelGrid grid_of(const ChunkKey& key);
inline ChunkKey key_of(const Voxel& cube, int level = 0) { return {cube[0], cube[1], cube[2], level}; }

/// A volume's voxels before any edit, each a pure function of its position. They are computed on demand, and the most
/// recent chunks are cached. Any number of threads may use it.
///
/// A cube is first surveyed at every eighth voxel. If all those samples are far from the surface and on the same side
/// of it, every voxel of the cube is forced to that side. This defines the voxels and is not only an optimisation, so
/// meshes stay closed even where the field changes too fast for the survey to notice.
class Voxels {
 public:
  /// Computes densities at any positions. A density is the depth under the surface in metres: positive is solid.
  using Shape = std::function<void(const Positions&, std::span<float>, Scratch&)>;
  enum class Fill : std::uint8_t { mixed, air, solid };

  Voxels(const VoxelSpace& space, Shape shape) : space_(space), shape_(std::move(shape)) {}

  [[nodiscard]] const VoxelSpace& space() const { return space_; }
  /// Samples the shape, clipped to the volume's box. At a voxel of a mixed cube the result is that voxel's density.
  void sample(const Positions& positions, std::span<float> out, Scratch& scratch) const;
  /// Classifies a box of cubes from the coarse survey alone. A `mixed` box may still turn out to have no surface.
  [[nodiscard]] Fill fill_of(const VoxelBox& cubes, Scratch& scratch) const;
  /// A chunk's densities, laid out as `grid_of(key)`.
  [[nodiscard]] std::shared_ptr<const std::vector<float>> chunk(const ChunkKey& key, Scratch& scratch) const;
  /// Any box of voxels, in the order of a VoxelGrid. A small one does not cost the whole chunks around it.
  [[nodiscard]] Buffer<> read(const VoxelBox& box, Scratch& scratch) const;
  /// How many positions the shape has been sampled at, which is nearly all that a volume's queries cost.
  [[nodiscard]] std::uint64_t samples_taken() const { return *samples_taken_; }

 private:
  /// Cubes are surveyed and cached in blocks of 2^`block_shift` cubes a side.
  static constexpr int block_shift = 2;
  using Block = std::array<Fill, 1U << (3 * block_shift)>;

  [[nodiscard]] Block survey(const Voxel& block, Scratch& scratch) const;
  void sample(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const;
  void compute(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const;

  VoxelSpace space_;
  Shape shape_;
  std::unique_ptr<std::atomic<std::uint64_t>> samples_taken_ = std::make_unique<std::atomic<std::uint64_t>>(0);
  Memo<Voxel, Block> blocks_{8192};
  Memo<ChunkKey, std::vector<float>> chunks_{160};            ///< At most 28 MB.
  Memo<Voxel, std::array<float, Brick::size>> bricks_{2048};  ///< At most 4 MB.
};

/// Copies the voxels of `part` from one grid to another. Both grids are of level 0 and contain `part`.
template <class T>
void copy_shared(const VoxelGrid& from, std::span<const T> source, const VoxelBox& part, const VoxelGrid& to,
                 std::span<T> target) {
  const int count = part.high[0] - part.low[0] + 1;
  VoxelBox{part.low, {part.low[0], part.high[1], part.high[2]}}.for_each(
      [&](const Voxel& start) { std::copy_n(&source[from.index_of(start)], count, &target[to.index_of(start)]); });
}

}  // namespace knoll
