#pragma once

#include <span>
#include <vector>

#include "place/blue_noise.hpp"
#include "world/domain.hpp"

namespace knoll {

/// A height field laid on a domain.
class Ground {
 public:
  Ground(std::shared_ptr<const Domain> domain, Field height) : domain_(std::move(domain)), height_(std::move(height)) {}

  /// Normals come from an apron of samples round the window, so they are the same from both sides of a border.
  [[nodiscard]] Surface survey(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  /// The ground at each of the positions, and no more.
  [[nodiscard]] std::vector<DVec3> points(const Positions& positions, Scratch& scratch) const;
  /// The finest mesh at each spot, with the normal of its triangle. Needs no chunk.
  [[nodiscard]] Surface seat(std::span<const Spot> spots, Scratch& scratch) const;

  /// No ground is lower than this share of a planet's radius below altitude 0.
  static constexpr double deepest = 0.9;

 private:
  struct Samples {
    PerTrait<Buffer<>> traits;  ///< All but the slope.
    Buffer<DVec3> points;
    Buffer<Vec3> ups;
  };
  [[nodiscard]] Samples sample(const Positions& positions, Scratch& scratch) const;

  std::shared_ptr<const Domain> domain_;
  Field height_;
};

}  // namespace knoll
