#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "base/values.hpp"
#include "base/vector.hpp"

namespace knoll {

/// A place on the ground, in finest cells to the right and down on one face. A plane has one endless face.
struct ChartPoint {
  std::int64_t face = 0;
  double u = 0;
  double v = 0;

  bool operator==(const ChartPoint&) const = default;
};

/// A half-open rectangle on one face. It excludes its high ends, so rectangles that touch share no place.
struct ChartRect {
  std::int64_t face = 0;
  Range u;
  Range v;

  [[nodiscard]] bool contains(const ChartPoint& point) const {
    return point.face == face && point.u >= u.low && point.u < u.high && point.v >= v.low && point.v < v.high;
  }
  [[nodiscard]] ChartRect grown(double cells) const {
    return {face, {u.low - cells, u.high + cells}, {v.low - cells, v.high + cells}};
  }
  [[nodiscard]] ChartPoint middle() const { return {face, u.at(0.5), v.at(0.5)}; }
};

/// A box of finest cells. Queries for objects take one, for every kind of ground. In a volume u is X, v is Z, and
/// `layers` is Y. A height field ignores `layers`.
struct CellBox : ChartRect {
  Range layers = {-1e300, 1e300};
};

inline std::vector<CellBox> boxes_of(const std::vector<ChartRect>& rects) {
  std::vector<CellBox> boxes(rects.size());
  for (std::size_t i = 0; i < rects.size(); ++i) boxes[i] = {rects[i]};
  return boxes;
}

/// Picks out the places in a CellBox. Boxes that only touch share no place.
struct Selection {
  Ball around;  ///< Bounds those places. On a height field it bounds their feet.
  std::function<bool(const DVec3& place)> contains;
};

/// Places on one face, with room for what `Chart::locate` finds. All the spans are equally long.
struct PlaceList {
  std::int64_t face = 0;
  std::span<const double> u;
  std::span<const double> v;
  std::array<std::span<double>, 3> feet;  ///< X, Y and Z.
  std::span<double> cell_areas;
};

/// Flat maps of a world's ground: all that placement needs to know of its shape. Lengths are the recipe's metres.
class Chart {
 public:
  struct Layout {
    double cell = 1;        ///< Metres across a finest cell where it is largest.
    double narrowest = 1;   ///< The least distance between opposite sides of any cell, divided by `cell`.
    double face_cells = 0;  ///< Finest cells along a side of a face; 0 if the face is endless.
  };

  virtual ~Chart() = default;

  [[nodiscard]] virtual Layout layout() const = 0;
  /// The point at altitude 0. At whole coordinates it is bit-identical to the position of a chunk's sample.
  [[nodiscard]] virtual DVec3 foot(const ChartPoint& point) const = 0;
  /// The reverse of `foot`, to a thousandth of a cell or better. It takes a point at any altitude.
  [[nodiscard]] virtual ChartPoint place_of(const DVec3& point) const = 0;
  virtual void places_of(std::span<const DVec3> points, std::span<ChartPoint> places) const {
    for (std::size_t i = 0; i < points.size(); ++i) places[i] = place_of(points[i]);
  }
  /// Whether lines of constant u (`is_down`) or constant v lead on from this face round the world, and back to it.
  [[nodiscard]] virtual bool is_on_ring(std::int64_t /*face*/, bool /*is_down*/) const { return true; }
  /// The area of the cell at a point, divided by that of the largest cell.
  [[nodiscard]] virtual double cell_area(const ChartPoint& point) const = 0;
  /// Gives the same bits as `foot` and `cell_area`, for many places that lie within their face.
  virtual void locate(const PlaceList& places) const = 0;
  /// Two places on a face that are within `distance` of each other differ by at most this in u and in v.
  [[nodiscard]] virtual double cells_spanned(double distance) const = 0;
  /// At most one rectangle on each face, which together hold every place within `distance` of `rect`.
  [[nodiscard]] virtual std::vector<ChartRect> around(const ChartRect& rect, double distance) const = 0;
  /// The local directions at a point, which may be at any altitude and in recipe or game metres.
  [[nodiscard]] virtual Compass compass(const DVec3& point) const = 0;

  /// A ball, with room to spare, around the feet of a rectangle's places.
  [[nodiscard]] Ball ball_over(const ChartRect& rect) const {
    return {foot(rect.middle()), (rect.u.width() + rect.v.width()) * layout().cell};
  }
};

/// A place where an object may stand.
struct Spot {
  ChartPoint place;  ///< Not used in a volume.
  DVec3 foot;        ///< At altitude 0; in a volume, on the surface.
  Random random;     ///< Depends only on the spot, and not on the area of the query that found it.
};

}  // namespace knoll
