#pragma once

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

/// A chunk of level 0 is 2^this voxels a side, and a brick 2^`brick_shift`.
constexpr int cube_shift = 5;
constexpr int brick_shift = 3;

/// The samples of a chunk, with one more all round.
VoxelGrid grid_of(const ChunkKey& key);
inline ChunkKey key_of(const Voxel& cube, int level = 0) { return {cube[0], cube[1], cube[2], level}; }

/// A volume's voxels before any edit, each a pure function of its place. They are worked out when they are asked for,
/// and only the latest are kept. Any number of threads may use it.
///
/// A cube of level 0 whose every eighth sample is far from the surface, on one side, counts as wholly on that side.
/// That is part of what the voxels are, and no mere short cut, so meshes close even where a field is too wild for it.
class Voxels {
 public:
  /// Metres under the surface, at any positions.
  using Shape = std::function<void(const Positions&, std::span<float>, Scratch&)>;
  enum class Fill : std::uint8_t { mixed, air, solid };

  Voxels(const VoxelSpace& space, Shape shape) : space_(space), shape_(std::move(shape)) {}

  [[nodiscard]] const VoxelSpace& space() const { return space_; }
  /// The shape, cut off at the walls. At a voxel in a mixed cube it is that voxel.
  void sample(const Positions& positions, std::span<float> out, Scratch& scratch) const;
  /// What is known of a box of cubes without looking closely. One that is `mixed` may yet have no surface.
  [[nodiscard]] Fill fill_of(const VoxelBox& cubes, Scratch& scratch) const;
  /// Those of `grid_of`.
  [[nodiscard]] std::shared_ptr<const std::vector<float>> chunk(const ChunkKey& key, Scratch& scratch) const;
  /// Any box of voxels, in the order of a VoxelGrid.
  [[nodiscard]] Buffer<> read(const VoxelBox& box, Scratch& scratch) const;

 private:
  static constexpr int block_shift = 2;
  using Block = std::array<Fill, 1U << (3 * block_shift)>;

  [[nodiscard]] Block survey(const Voxel& block, Scratch& scratch) const;
  void sample(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const;
  void compute(const VoxelGrid& grid, std::span<float> out, Scratch& scratch) const;

  VoxelSpace space_;
  Shape shape_;
  Memo<Voxel, Block> blocks_{8192};
  Memo<ChunkKey, std::vector<float>> chunks_{80};  ///< At most 28 MB.
};

/// Copies the part of one grid of level 0 that is in another.
template <class T>
void copy_shared(const VoxelGrid& from, std::span<const T> source, const VoxelBox& part, const VoxelGrid& to,
                 std::span<T> target) {
  const int count = part.high[0] - part.low[0] + 1;
  VoxelBox{part.low, {part.low[0], part.high[1], part.high[2]}}.for_each(
      [&](const Voxel& start) { std::copy_n(&source[from.index_of(start)], count, &target[to.index_of(start)]); });
}

}  // namespace knoll
