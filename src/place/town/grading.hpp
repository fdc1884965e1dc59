#pragma once

#include "place/town/network.hpp"

namespace knoll::town {

/// The ground of one building.
struct Lot {
  Rectangle plot = {};  ///< Its footprint, with the front toward its street.
  double height = 0;
  DVec2 gate{0};  ///< Where its path meets the road or the sidewalk.
  std::uint32_t link = 0;
  std::uint32_t district = 0;
  std::uint32_t rule = 0;  ///< Among the town's own.
  bool is_landmark = false;
};

/// One surface for all the roads of a network, so that they agree wherever they meet. On them no step along an axis is
/// steeper than the gauge's `rise`.
struct RoadBed {
  RoadBed() = default;
  RoadBed(const Gauge& gauge, const Network& network);

  Lattice lattice;
  std::vector<float> heights;
  std::vector<float> gaps;  ///< The distance beyond the nearest road and its sidewalk, as far as that matters.

  [[nodiscard]] double height(const DVec2& point) const { return lattice.sample(heights, point); }
  /// Keeps the heights on the roads that are left in `network`, and carries them smoothly on over their banks.
  void narrow_to(const Gauge& gauge, const Network& network);
};

/// What a town wants of the ground at a point of its map.
struct Grade {
  double height = 0;
  double weight = 0;  ///< 1 on pads and roads, falling to 0 over the banks.
  float pads = 0;     ///< 1 on them, falling to 0 within a few metres.
  float roads = 0;
};

/// The levelling of a town's ground.
class Grading {
 public:
  Grading() = default;
  Grading(const Gauge& gauge, const TownFrame& frame, const Survey& survey, RoadBed bed, std::vector<Lot> lots);

  [[nodiscard]] Grade at(const DVec2& point) const;
  [[nodiscard]] double natural(const DVec2& point) const { return coarse_.sample(naturals_, point); }
  /// No changed ground is nearer to a point than this.
  [[nodiscard]] double clearance(const DVec2& point) const;
  [[nodiscard]] const RoadBed& bed() const { return bed_; }
  [[nodiscard]] const std::vector<Lot>& lots() const { return lots_; }

 private:
  Gauge gauge_;
  TownFrame frame_;
  RoadBed bed_;
  std::vector<Lot> lots_;
  Bins bins_;  ///< Of lots.
  Lattice coarse_;
  std::vector<float> naturals_;
  std::vector<float> rooms_;
  std::vector<float> clearances_;
  double shore_ = 0;
};

}  // namespace knoll::town
