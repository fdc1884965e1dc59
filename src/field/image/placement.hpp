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

  /// Whether it leaves the image to cover a bounded plane.
  [[nodiscard]] bool is_left_out() const { return !position && !size && turn == 0 && repeat == Repeat::none; }
};

Params describe(PlacementSettings& placement);

/// Where in a world an image lies.
class Placement {
 public:
  Placement(const PlacementSettings& settings, const Raster& raster, LayerContext& context);

  [[nodiscard]] Edges edges() const;
  /// Whether there are places that it leaves out.
  [[nodiscard]] bool is_stamp() const { return shape_ == Shape::stamp; }
  /// Metres from its west edge to its east.
  [[nodiscard]] double width() const { return size_.x; }

  /// 1 inside a stamp, falling to 0 at its edge.
  void cover(Batch& batch, std::span<float> out) const;
  void sample(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const;

 private:
  enum class Shape : std::uint8_t { bounds, stamp, pattern, globe };

  /// Metres from the image's north-west corner along its own axes, before any repeating. A grid stays one if it can.
  [[nodiscard]] OwnedPositions unturned(Batch& batch) const;
  /// The same within one copy.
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
};

}  // namespace knoll::imagery
