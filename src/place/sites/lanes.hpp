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
};

Params describe(LaneSettings& lanes);

/// The middle of a lane at some point of its way.
struct LanePoint {
  ChartPoint place;
  double altitude;
  DVec3 ahead;   ///< A level unit vector.
  double slope;  ///< The steepest near by, in degrees.
};

/// Drivable strips that wind side by side across a world.
///
/// Each planning cell holds one stretch, from a gate in one border to a gate in the opposite one. Its altitude depends
/// only on how far across the cell a place is, so no direction on it is steeper than its profile, however it bends.
class Lanes final : public PlannedEarthworks {
 public:
  /// The settings have a width.
  Lanes(const LaneSettings& settings, const Land& land, const NaturalGround& ground, Random seed, Diagnostics& faults);

  [[nodiscard]] double width() const { return width_; }
  /// Of a planning cell, in finest cells.
  [[nodiscard]] double cell_area() const { return grid_.side() * grid_.side(); }
  [[nodiscard]] int levels() const { return levels_; }
  [[nodiscard]] const PlanGrid& grid() const override { return grid_; }
  /// Even a mesh that is too coarse for the stretches has the gates on its borders, to meet finer ones.
  [[nodiscard]] bool shows_at(double /*stride*/) const override { return true; }
  void for_each(const PlanCell& cell, const ChartRect& near, Scratch& scratch, const Visit& visit) const override;

  /// The middle of the lane that passes through the same cell, abreast of `place`; nothing if there is none.
  /// Its slope holds for `radius` around.
  [[nodiscard]] std::optional<LanePoint> abreast_of(const ChartPoint& place, double radius, Scratch& scratch) const;
  /// Discs that cover all lanes in the cells under a rectangle.
  void add_claims(const ChartRect& rect, std::vector<Claim>& claims, Scratch& scratch) const;
  /// The middle lines of the stretches in the cells under a rectangle.
  [[nodiscard]] std::vector<std::vector<ChartPoint>> lines(const ChartRect& rect, Scratch& scratch) const;
  [[nodiscard]] std::vector<Shortfall> shortfalls(const ChartRect& rect, Scratch& scratch) const;

 private:
  class Roadbed;

  [[nodiscard]] Corridor corridor(const PlanCell& cell) const;
  [[nodiscard]] Gate gate(const PlanCell& cell, std::size_t end, Scratch& scratch) const;
  [[nodiscard]] std::shared_ptr<const Stretch> stretch(const PlanCell& cell, Scratch& scratch) const;
  [[nodiscard]] std::vector<PlanCell> cells_under(const ChartRect& rect) const;

  const NaturalGround* ground_;
  Random seed_;
  double width_;
  bool is_down_;
  LaneShape shape_;
  PlanGrid grid_;
  int levels_;
  Memo<std::pair<PlanCell, std::size_t>, Gate> gates_;
  Memo<PlanCell, Stretch> stretches_;
};

}  // namespace knoll
