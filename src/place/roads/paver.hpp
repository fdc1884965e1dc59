#pragma once

#include <functional>
#include <map>

#include "base/values.hpp"
#include "place/roads/frame.hpp"
#include "place/roads/roads.hpp"

namespace knoll {

constexpr double road_freeboard = 0.5;   ///< The least height of a road above nearby water.
constexpr double bridge_headroom = 1.4;  ///< The least height of a bridge above water.

/// How far a road's mesh is lifted above its bed. The ground's triangles only approximate the bed, and would otherwise
/// poke through where the slope changes. The ground is levelled `apron` beyond the road.
inline double road_lift(double rise, double apron, double width) { return 0.04 + 0.16 * rise * (apron + width / 6); }

struct RoadStyle {
  bool is_paved = false;
  double sidewalk_width = 0;
  double lift = 0;
};

/// Makes the surfaces, kerbs, markings and bridges of roads on one map, for streets and drawn roads alike.
class Paver {
 public:
  struct Corner {
    DVec2 point;
    double height = 0;
    Vec3 color{1};
    double gap = 0;  ///< The distance beyond the nearest kerb; negative on the road.
  };
  using Polygon = std::vector<Corner>;
  using Heights = std::function<double(const DVec2&)>;
  /// Gives the quad that spans distances `along` a road and `across` to its left, at a height of `over` above its bed.
  using Strip = std::function<Polygon(const Range& along, const Range& across, double over, const Vec3& color)>;

  static constexpr Vec3 flagstone{0.25F, 0.25F, 0.255F};
  static constexpr Vec3 dirt{0.3F, 0.215F, 0.125F};
  static constexpr Vec3 white_paint{0.7F, 0.7F, 0.68F};
  static constexpr Vec3 yellow_paint{0.75F, 0.5F, 0.06F};
  static constexpr double skirt = 1.2;  ///< How far the sides go down, which is also the depth of a bridge's deck.

  Paver(const RoadStyle& style, const PlanFrame& frame, Heights bed)
      : style_(style), frame_(frame), bed_(std::move(bed)) {}

  /// The part of a polygon where the gap is at most `limit` (`side` 1) or at least that (`side` -1).
  static Polygon clipped(const Polygon& polygon, double limit, double side);

  /// The heights over the bed of the highest part that is walked on, and of markings.
  [[nodiscard]] double top() const;
  [[nodiscard]] double paint_lift() const { return style_.lift + 0.035; }

  /// Lays the road and its sides over a convex cell of the bed, along the contours of its gaps.
  void pave(const Polygon& cell);
  /// Adds a polygon that is only paint.
  void mark(const Polygon& polygon);
  /// Adds the parapets and the underside of a span. `verge` is half of its width.
  void bridge(const Strip& strip, const Range& span, double verge);
  void pier(const Strip& strip, double along, double verge, const Heights& ground);
  /// Adds a convex polygon to the piece that holds its first corner. With `is_on_bed` it gets the bed's smooth normals.
  void add(const Polygon& polygon, bool is_on_bed = false);
  /// Adds a vertical quad along a polygon's edge. It faces outward if `rise` is negative, and inward otherwise.
  void add_wall(const Corner& a, const Corner& b, double rise, const Vec3& color);

  [[nodiscard]] std::vector<RoadPiece> take_pieces();

 private:
  void band(const Polygon& cell, const Range& gaps, const Range& lifts, const Vec3& color, std::optional<double> wall);
  void add_walls(const Polygon& lid, double depth);
  Vec3 bed_normal(const DVec2& point);

  RoadStyle style_;
  PlanFrame frame_;
  Heights bed_;
  bool is_marking_ = false;
  std::map<std::array<std::int64_t, 2>, RoadPiece> pieces_;
  /// The bed's normals at recent points, by a hash of the point. Four cells share each corner.
  static constexpr std::size_t known_normals = 2048;
  std::vector<std::pair<DVec2, Vec3>> normals_{known_normals, {DVec2(1e300), Vec3(0)}};
};

}  // namespace knoll
