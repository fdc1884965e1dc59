#include "voxel/labels.hpp"

#include "base/assert.hpp"

namespace knoll {

ComponentLabels::ComponentLabels(const VoxelGrid& grid, std::span<const float> densities) : grid_(grid) {
  KNOLL_ASSERT(grid.level == 0 && densities.size() == grid.size());
  const std::size_t width = grid.along(0);
  const auto place = [&](std::size_t x) { return static_cast<std::int16_t>(grid.box.low[0] + static_cast<int>(x)); };
  firsts_.reserve(grid.size() / width + 1);
  for (std::size_t start = 0; start < grid.size(); start += width) {
    firsts_.push_back(static_cast<std::uint32_t>(runs_.size()));
    for (std::size_t x = 0; x < width; ++x) {
      if (densities[start + x] <= 0) continue;
      const std::size_t first = x;
      while (x + 1 < width && densities[start + x + 1] > 0) ++x;
      runs_.push_back({place(first), place(x), static_cast<std::uint32_t>(runs_.size())});
    }
  }
  firsts_.push_back(static_cast<std::uint32_t>(runs_.size()));

  UnionFind unions(runs_.size());
  const auto join = [&](const Run& one, const Run& other) { unions.join(one.part, other.part); };
  for (int z = box().low[2]; z <= box().high[2]; ++z) {
    for (int y = box().low[1]; y <= box().high[1]; ++y) {
      if (y > box().low[1]) for_each_contact(row(y, z), row(y - 1, z), join);
      if (z > box().low[2]) for_each_contact(row(y, z), row(y, z - 1), join);
    }
  }
  for (std::uint32_t run = 0; run < runs_.size(); ++run) {
    const std::uint32_t first = unions.find(run);
    runs_[run].part = first == run ? parts_++ : runs_[first].part;
  }
}

std::span<const ComponentLabels::Run> ComponentLabels::row(int y, int z) const {
  const std::size_t row =
      static_cast<std::size_t>(z - box().low[2]) * grid_.along(1) + static_cast<std::size_t>(y - box().low[1]);
  return std::span(runs_).subspan(firsts_[row], firsts_[row + 1] - firsts_[row]);
}

std::uint32_t ComponentLabels::part_at(const Voxel& voxel) const {
  return std::ranges::lower_bound(row(voxel[1], voxel[2]), voxel[0], {}, &Run::last)->part;
}

std::vector<std::vector<Voxel>> splits(const ComponentLabels& before, const ComponentLabels& after) {
  KNOLL_ASSERT(before.box().low == after.box().low && before.box().high == after.box().high);
  std::vector<std::vector<Voxel>> seeds(before.parts());
  // Parts are numbered in the order in which they are first met.
  std::uint32_t met = 0;
  after.for_each([&](const ComponentLabels::Run& run, const Voxel& first) {
    if (run.part < met) return;
    ++met;
    seeds[before.part_at(first)].push_back(first);
  });
  std::erase_if(seeds, [](const std::vector<Voxel>& some) { return some.size() < 2; });
  return seeds;
}

}  // namespace knoll
