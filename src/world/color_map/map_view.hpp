#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "world/world.hpp"

namespace knoll {

struct ColorMapRequest {
  /// In game metres. Without one the map shows the whole world, which must not be endless.
  std::optional<GroundRect> area = {};
  std::size_t width = 0;
  std::size_t rows = 0;
  /// All of a volume that is above this Y is cut away.
  double ceiling = std::numeric_limits<double>::infinity();
};

/// How a world is laid on the pixels of a map, with north at the top. Lengths are game metres.
class MapView {
 public:
  /// A whole planet is laid out by longitude and latitude, and everything else is seen from above. The world must
  /// outlive the view.
  MapView(const World& world, const ColorMapRequest& request);

  /// A point's column and row, where the middle of the first pixel is (0.5, 0.5), and its altitude. A point on the far
  /// side of a planet is far off the map.
  [[nodiscard]] DVec3 project(const DVec3& point) const;
  /// How many pixels a metre covers at a point, eastward and northward. It is never too few.
  [[nodiscard]] DVec2 pixels_a_metre(const DVec3& point) const;
  /// The share of a pixel that shows the world, and not what is beyond the edge of a map or the limb of a planet.
  [[nodiscard]] float coverage(std::size_t column, std::size_t row) const;
  /// A sheet with a sample in the middle of each pixel. The world must be a height field.
  [[nodiscard]] Sheet sheet() const;
  /// Boxes that hold all that the map shows.
  [[nodiscard]] std::vector<CellBox> boxes() const;

  /// The longer side of a pixel.
  [[nodiscard]] double pixel() const { return std::max(step_.x, step_.y); }
  /// How much of the world it shows, in square metres.
  [[nodiscard]] double area() const;
  /// Whether its left and right edges meet.
  [[nodiscard]] bool wraps() const { return is_globe_; }

  const std::size_t width;
  const std::size_t rows;
  const double ceiling;  ///< Infinite unless the world is a volume.

 private:
  /// Metres east and south from the middle of the map.
  [[nodiscard]] DVec2 offset_of(const DVec2& pixel) const { return pixel * step_ - area_.size / 2.0; }

  const World& world_;
  WorldBounds bounds_;
  bool is_globe_;
  GroundRect area_;
  Compass compass_;
  DVec2 step_;
};

}  // namespace knoll
