#pragma once

#include "place/roads/geometry.hpp"
#include "world/world.hpp"

namespace knoll {

/// How far the places of a finest chunk of a height field are from roads and buildings, seen from above. It is much
/// finer than the chunk's vertices, so that grass can grow up to a verge or a wall. Lengths are game metres, and places
/// are measured from the chunk's origin.
class BuiltGround {
 public:
  BuiltGround(const World& world, const Chunk& chunk, Scratch& scratch);

  [[nodiscard]] double to_road(const Vec3& place) const { return lattice_.sample(roads_, flat(place)); }
  [[nodiscard]] double to_any(const Vec3& place) const { return lattice_.sample(all_, flat(place)); }

 private:
  [[nodiscard]] DVec2 flat(const DVec3& place) const { return {dot(place, compass_.east), dot(place, compass_.north)}; }
  /// Marks the nodes in a convex polygon, and those that are nearest to its corners.
  void mark(std::span<const DVec2> corners, std::vector<bool>& marks) const;

  Compass compass_;
  planar::Lattice lattice_;
  std::vector<float> roads_;
  std::vector<float> all_;
};

}  // namespace knoll
