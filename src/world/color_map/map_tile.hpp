#pragma once

// One tile of a colour map: a colour for the ground in each pixel, and triangles that are drawn over it.

#include <span>
#include <vector>

#include "world/color_map/map_view.hpp"

namespace knoll {

/// How bright a surface is under a sun in the north-west, where level ground is 1. `relief` exaggerates its slope.
float hillshade(const DVec3& normal, const Compass& compass, double relief = 1);

/// The colour of a part at one corner of a triangle, in linear light. `first` is the triangle's first index.
Vec3 color_of_corner(const ModelPart& part, std::size_t first, std::size_t corner);

/// Triangles to draw on a map: an object, a piece of road, or a chunk of a volume's ground.
struct MapItem {
  std::span<const ModelPart> parts;
  Object pose;
  double reach;            ///< From its position, with its shadow.
  bool is_object = false;  ///< It casts a shadow, and is not seen from inside.
};

class MapTile {
 public:
  MapTile(const MapView& view, const Domain& domain, const Window& pixels);

  /// Draws an item from above, with a depth buffer and several samples in each pixel.
  void draw(const MapItem& item);
  /// Writes the finished pixels into their place in an RGBA image of the whole map.
  void finish(Image& image) const;

  const Window window;
  /// The lit colour of a height field in each pixel, in linear light. It stays empty for a volume.
  std::vector<Vec3> ground;

 private:
  struct Sample {
    Vec3 color{0};
    float altitude = nothing;
    float shadow = nothing;  ///< Whatever is lower than this is in shadow.
  };
  static constexpr float nothing = -1e30F;
  static constexpr std::size_t samples_a_side = 3;

  /// Calls `visit(sample, shares)` for each sample in a triangle, whose corners are in samples from the tile's corner.
  template <class Visit>
  void rasterise(const std::array<DVec3, 3>& corners, const Visit& visit);

  const MapView& view_;
  const Domain& domain_;
  std::vector<Sample> samples_;  ///< Empty until something is drawn.
  std::vector<DVec3> places_;    ///< Of the vertices of the part that is being drawn, like `shades_`.
  std::vector<float> shades_;
};

}  // namespace knoll
