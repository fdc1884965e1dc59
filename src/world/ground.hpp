#pragma once

#include <span>
#include <vector>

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

 private:
  std::shared_ptr<const Domain> domain_;
  Field height_;
};

/// A batch for fields that read the surface's traits. `positions` are those that the surface was surveyed at.
Batch batch_on(const Surface& surface, const Positions& positions, Scratch& scratch);

}  // namespace knoll
