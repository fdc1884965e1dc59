#pragma once

// The finished ground and its masks at any positions: a level of eroded land, the stack's finer detail, and the beds
// and banks of rivers and lakes.

#include "field/program.hpp"
#include "world/watershed/land_reader.hpp"

namespace knoll {

class LandSampler {
 public:
  /// The land must outlive the sampler.
  explicit LandSampler(const ErodedLand& land);

  /// Writes the heights, and the traits that the batch has outputs for.
  void ground(const LayerWork& work) const;
  /// Writes one of the masks that the nodes hold, whose bytes run from `low` to 1.
  void stored_mask(std::uint8_t LandNode::* mask, float low, const LayerWork& work) const;
  void beach(const LayerWork& work) const;
  void banks(const LayerWork& work) const;
  /// Writes a lower bound on the metres from each foot to the nearest river or lake, on the finest mesh.
  void distances_to_water(std::span<const DVec3> feet, std::span<float> out) const;

 private:
  /// Calls `visit(index, reader, carver, find_water)` at each position in turn. Returns false, and does nothing, if
  /// the batch is too coarse to show any erosion.
  template <class Visit>
  bool for_each_foot(const Batch& batch, const Visit& visit, std::span<const float> wanted = {}) const;

  const ErodedLand& land_;
  const LandPlan& plan_;
  Noise edge_noise_;
  Noise beach_noise_;
  Noise bank_noise_;
};

}  // namespace knoll
