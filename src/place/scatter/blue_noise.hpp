#pragma once

#include <vector>

#include "base/hash.hpp"
#include "place/chart.hpp"

namespace knoll {

/// Points that keep a least distance from each other, over a whole world, of which any part can be had alone.
///
/// Each cell of a grid has one candidate with a random rank. A candidate is taken once every higher one that is too
/// near has been refused, and refused once one of them has been taken. That runs for a fixed number of steps, so a
/// fixed border around a rectangle decides everything in it, and the order of asking cannot matter.
class BlueNoise {
 public:
  /// `randomness` goes from a square grid at 0, through a shaken one, to no trace of a grid at 1.
  BlueNoise(const Chart& chart, double min_distance, double randomness, Random seed);

  [[nodiscard]] std::vector<Spot> spots_in(const ChartRect& rect) const;

 private:
  void add_candidates(const ChartRect& rect, std::vector<Spot>& candidates) const;

  const Chart* chart_;
  double distance_;
  double pitch_;  ///< In finest cells.
  double jitter_;
  double evening_;  ///< How far candidates are thinned where cells are small.
  bool can_clash_;
  Random seed_;
};

/// How many times the least distance around a candidate decide whether it is taken.
constexpr int blue_noise_reach = 5;

/// The candidates that are taken, by the same rule, among any that lie in space.
std::vector<Spot> keep_apart(const std::vector<Spot>& candidates, double min_distance);

}  // namespace knoll
