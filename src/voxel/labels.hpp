#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "voxel/space.hpp"

namespace knoll {

/// Disjoint sets of the numbers from 0, with path halving. The root of a set is its least member.
class UnionFind {
 public:
  explicit UnionFind(std::size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0U); }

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

/// Connected-component labels for the solid voxels of a box, stored as runs along X. A component is called a part.
/// Voxels connect only across faces (6-connectivity), just as their meshes do.
class ComponentLabels {
 public:
  /// Solid voxels in a row along X.
  struct Run {
    std::int16_t first;
    std::int16_t last;
    std::uint32_t part;
  };

  ComponentLabels(const VoxelGrid& grid, std::span<const float> densities);

  [[nodiscard]] const VoxelBox& box() const { return grid_.box; }
  [[nodiscard]] std::uint32_t parts() const { return parts_; }
  [[nodiscard]] std::span<const Run> row(int y, int z) const;
  /// The number of the part that holds a voxel, which must be solid.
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
  std::vector<std::uint32_t> firsts_;  ///< The index of each row's first run, and then the number of runs.
  std::uint32_t parts_ = 0;
};

/// Calls `visit` with each pair of runs, one from each row, that overlap along X.
template <class Visit>
void for_each_contact(std::span<const ComponentLabels::Run> one, std::span<const ComponentLabels::Run> other,
                      const Visit& visit) {
  while (!one.empty() && !other.empty()) {
    if (one[0].first <= other[0].last && other[0].first <= one[0].last) visit(one[0], other[0]);
    auto& earlier = one[0].last < other[0].last ? one : other;
    earlier = earlier.subspan(1);
  }
}

/// Finds the parts of `before` that have fallen apart in `after`, and returns for each a list with one voxel of every
/// fragment. Both label the same box, and every voxel that is solid in `after` must be solid in `before`.
std::vector<std::vector<Voxel>> splits(const ComponentLabels& before, const ComponentLabels& after);

}  // namespace knoll
