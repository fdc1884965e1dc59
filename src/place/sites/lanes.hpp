#pragma once

#include <array>
#include <memory>
#include <optional>

#include "base/memo.hpp"
#include "place/sites/lane_route.hpp"

namespace knoll {

enum class Heading : std::uint8_t { north_south, east_west };

struct LaneSettings {
  std::optional<double> width = {};
  double max_grade = 10;
  Heading heading = Heading::north_south;
  double interval = 256;
  double edge = 6;
  double max_cut = 12;
  bool expect_gaps = false;
};

Params describe(LaneSettings& lanes);

/// A point on a lane's centre line.
struct LanePoint {
  ChartPoint place;
  double altitude;
  DVec3 ahead;   ///< A level unit vector.
  double slope;  ///< The steepest slope nearby, in degrees.
};

/// Drivable strips that wind side by side across a world.
///
/// Each planning cell holds one stretch, from a gate in one border to a gate in the opposite one. The stretch's
/// altitude depends only on the coordinate that runs between those borders, so however the lane bends, no direction on
/// it is steeper than its profile.
class Lanes final : public PlannedEarthworks {
 public:
  /// `settings.width` must be set.
  Lanes(const LaneSettings& settings, const Land& land, const NaturalGround& ground, Random seed, Diagnostics& faults);

  [[nodiscard]] double width() const { return width_; }
  /// The area of a planning cell, in square finest cells.
  [[nodiscard]] double cell_area() const { return grid_.side() * grid_.side(); }
  [[nodiscard]] int levels() const { return levels_; }
  [[nodiscard]] const PlanGrid& grid() const override { return grid_; }
  /// Always true: a mesh that is too coarse for stretches still needs the gates on its borders, to match finer meshes.
  [[nodiscard]] bool shows_at(double /*stride*/) const override { return true; }
  void for_each(const PlanCell& cell, const ChartRect& near, Scratch& scratch, const Visit& visit) const override;

  /// The point on the centre line of the lane in the same planning cell that is as far along the cell as `place`. Its
  /// slope is the steepest within `radius`. Returns nothing if there is no lane, or a border is within `radius`.
  [[nodiscard]] std::optional<LanePoint> abreast_of(const ChartPoint& place, double radius, Scratch& scratch) const;
  /// Appends discs that cover all lanes in the planning cells under a rectangle.
  void add_claims(const ChartRect& rect, std::vector<Claim>& claims, Scratch& scratch) const;
  /// The middle lines of the stretches in the cells under a rectangle.
  [[nodiscard]] std::vector<std::vector<ChartPoint>> lines(const ChartRect& rect, Scratch& scratch) const;
  [[nodiscard]] std::vector<Shortfall> shortfalls(const ChartRect& rect, Scratch& scratch) const;

 private:
  class Roadbed;

  [[nodiscard]] Corridor corridor(const PlanCell& cell) const;
  [[nodiscard]] Gate gate(const PlanCell& cell, std::size_t end, Scratch& scratch) const;
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(const PlanCell& cell, Scratch& scratch) const;
  /// Whether a stretch is built on either side of a gate. If none is, the ground there is left alone.
  [[nodiscard]] bool has_lane_at_gate(const PlanCell& cell, std::size_t end, Scratch& scratch) const;
  [[nodiscard]] std::vector<PlanCell> cells_under(const ChartRect& rect) const;

  const NaturalGround* ground_;
  Random seed_;
  double width_;
  bool expects_gaps_;
  bool is_down_;
  LaneShape shape_;
  PlanGrid grid_;
  int levels_;
  Memo<std::pair<PlanCell, std::size_t>, Gate> gates_;
  Memo<PlanCell, Stretch> stretches_;
};

}  // namespace knoll
