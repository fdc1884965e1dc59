#pragma once

#include <span>
#include <vector>

#include "scene/waters.hpp"
#include "world/color_map/map_items.hpp"

namespace knoll {

/// Colours a height field for a map: its materials, the forests that are not drawn tree by tree, its relief and its
/// water. Any number of threads may use it. What it is given must outlive it.
class MapGround {
 public:
  MapGround(const World& world, const MapView& view, const MeanColors& colors, std::span<const Canopy> canopies);

  /// The lit colour of each pixel of a window, in linear light.
  [[nodiscard]] std::vector<Vec3> colors_in(const Window& window, Scratch& scratch) const;

 private:
  /// The share of each pixel that is covered by rivers which are too narrow for the samples to find.
  [[nodiscard]] std::vector<float> thin_rivers_in(const Window& window) const;
  void add_water(const Patch& patch, const Window& window, std::span<Vec3> colors) const;

  const World& world_;
  const MapView& view_;
  const MeanColors& colors_;
  std::span<const Canopy> canopies_;
  Sheet sheet_;
  Look look_;
  Waters waters_;
  double relief_;
};

}  // namespace knoll
