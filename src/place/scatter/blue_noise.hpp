#pragma once

#include <vector>

#include "base/hash.hpp"
#include "base/scratch.hpp"
#include "place/chart.hpp"

namespace knoll {

class Rivalry;

/// Poisson-disc points over a whole world. Any rectangle of them can be generated on its own.
///
/// Each cell of a grid has one candidate with a random rank, and candidates that are too close together are rivals. A
/// candidate is taken once all its higher-ranked rivals have been refused, and refused once one of them has been taken.
/// This runs for a fixed number of rounds, so a fixed margin around a rectangle decides everything in it, and the order
/// of queries cannot matter.
class BlueNoise {
 public:
  /// `randomness` goes from a square grid at 0, through a jittered one, to no trace of a grid at 1.
  BlueNoise(const Chart& chart, double min_distance, double randomness, Random seed);

  [[nodiscard]] std::vector<Spot> spots_in(const ChartRect& rect, Scratch& scratch) const;

 private:
  struct Block;
  struct Pool;

  [[nodiscard]] Block block_under(const ChartRect& rect, std::size_t first) const;
  void fill(const Block& block, Pool& pool, Scratch& scratch) const;
  void find_rivals(std::span<const Block> blocks, const Pool& pool, Rivalry& rivalry) const;

  const Chart* chart_;
  double distance_;
  double pitch_;  ///< The grid's spacing, in finest cells.
  double jitter_;
  /// From 0 to 1 as randomness goes from 0.5 to 1. It also sets how far candidates are thinned where a planet's cells
  /// are small.
  double irregularity_;
  bool can_clash_;
  Random seed_;
};

/// The rounds of selection, which find about 99% of the points that running to convergence would. So whether a
/// candidate is taken depends only on candidates within this many times the least distance.
constexpr int blue_noise_reach = 5;

/// Applies the selection rule of `BlueNoise` to arbitrary candidates in 3D, and returns the ones that are taken.
std::vector<Spot> keep_apart(const std::vector<Spot>& spots, double min_distance, Scratch& scratch);

}  // namespace knoll
