#pragma once

#include <optional>

#include "base/param.hpp"
#include "field/compiler.hpp"
#include "field/image/spline.hpp"

namespace knoll::imagery {

enum class Repeat : std::uint8_t { none, stamp, tile, mirror };

struct PlacementSettings {
  std::optional<Axes> position = {};
  std::optional<Axes> size = {};
  double turn = 0;
  double softness = 0.2;
  Repeat repeat = Repeat::none;
  double gap = 0;

  /// Whether the recipe gives no placement, in which case the image covers the whole of a bounded plane.
  [[nodiscard]] bool is_default() const { return !position && !size && turn == 0 && repeat == Repeat::none; }
};

Params describe(PlacementSettings& placement);

/// The map coordinates under the metres of a plane on which a georeferenced raster is placed so.
Georeference frame_under(const PlacementSettings& settings, const Raster& raster, const Space& space);

/// Where in a world an image lies.
class Placement {
 public:
  /// With a `frame`, as MapLayout has it, the raster lies where its coordinates say.
  Placement(const PlacementSettings& settings, const Raster& raster, const Georeference* frame, LayerContext& context);

  [[nodiscard]] Edges edges() const;
  /// Whether the image covers only part of the world, and so needs `cover`.
  [[nodiscard]] bool is_stamp() const { return shape_ == Shape::stamp || shape_ == Shape::mapped; }
  /// Metres from its west edge to its east.
  [[nodiscard]] double width() const { return size_.x; }

  /// Writes the stamp's weight at each sample: 1 inside it, falling to 0 at its edge.
  void cover(Batch& batch, std::span<float> out) const;
  void sample(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const;

 private:
  enum class Shape : std::uint8_t { bounds, stamp, pattern, globe, mapped };

  void follow_coordinates(const Georeference& place, const Georeference& frame);
  /// The fractional column and row of a mapped image at one of `points`.
  [[nodiscard]] DVec2 pixel_at(const Positions& points, std::size_t index) const;
  void sample_mapped(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const;

  /// Converts the batch's positions to metres from the image's north-west corner along the image's own axes, before any
  /// repeating. A 2D grid stays a grid if the image's axes are parallel to the world's.
  [[nodiscard]] OwnedPositions to_image_space(Batch& batch) const;
  /// Like `to_image_space`, but wrapped or mirrored into a single copy of a repeating image.
  [[nodiscard]] OwnedPositions local(Batch& batch) const;
  void sample_globe(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const;

  Shape shape_ = Shape::stamp;
  PlacementSettings settings_;
  double radius_;
  DVec2 samples_;
  DVec2 size_;
  DVec2 centre_{0};
  DVec2 turn_;         ///< Cosine and sine.
  Compass compass_{};  ///< At the middle of a stamp on a sphere.
  Georeference
      pixels_;  ///< Of a mapped image. Its `to_map` gives the pixel at X and Z, or at a longitude and latitude.
  double columns_around_ = 0;  ///< The columns in 360 degrees, if a mapped image goes all round a planet.
};

}  // namespace knoll::imagery
