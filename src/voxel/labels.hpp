#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "voxel/space.hpp"

namespace knoll {

/// Sets of numbers that can be joined. Each is named by its least member.
class Unions {
 public:
  explicit Unions(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }
  void join(std::uint32_t one, std::uint32_t other) {
    one = find(one);
    other = find(other);
    parents_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

/// The solid parts of a box of voxels. Voxels join across faces, just as their meshes do.
class Labels {
 public:
  /// Solid voxels in a row along X.
  struct Run {
    std::int16_t first;
    std::int16_t last;
    std::uint32_t part;
  };

  Labels(const VoxelGrid& grid, std::span<const float> densities);

  [[nodiscard]] const VoxelBox& box() const { return grid_.box; }
  [[nodiscard]] std::uint32_t parts() const { return parts_; }
  [[nodiscard]] std::span<const Run> row(int y, int z) const;
  /// The voxel is solid.
  [[nodiscard]] std::uint32_t part_at(const Voxel& voxel) const;

  /// Calls `visit` with each run, and its first voxel.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (int z = box().low[2]; z <= box().high[2]; ++z) {
      for (int y = box().low[1]; y <= box().high[1]; ++y) {
        for (const Run& run : row(y, z)) visit(run, Voxel{run.first, y, z});
      }
    }
  }

 private:
  VoxelGrid grid_;
  std::vector<Run> runs_;
  std::vector<std::uint32_t> firsts_;  ///< Of each row, and then the end.
  std::uint32_t parts_ = 0;
};

/// Calls `visit` with each pair of runs that lie side by side.
template <class Visit>
void for_each_contact(std::span<const Labels::Run> one, std::span<const Labels::Run> other, const Visit& visit) {
  while (!one.empty() && !other.empty()) {
    if (one[0].first <= other[0].last && other[0].first <= one[0].last) visit(one[0], other[0]);
    auto& earlier = one[0].last < other[0].last ? one : other;
    earlier = earlier.subspan(1);
  }
}

/// For each part of `before` that `after` has in several, a voxel in each of those. Nothing has been added between
/// them.
std::vector<std::vector<Voxel>> splits(const Labels& before, const Labels& after);

}  // namespace knoll
