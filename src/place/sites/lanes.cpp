#include "place/sites/lanes.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "scene/chunk.hpp"

namespace knoll {
namespace {

/// Places this near a border, in finest cells, are on it.
constexpr double on_border = 1.0 / 64;

LaneShape shape_of(const LaneSettings& settings, const Land& land, const NaturalGround& ground) {
  const Chart::Layout layout = ground.chart.layout();
  const double radius = ground.space.radius;
  // A planet's cells are narrowest at the middle of a cube's edge, and on its lowest dry ground.
  const double lowest = std::max(land.heights.low, land.sea_level.value_or(land.heights.low));
  const double cell = layout.cell * layout.narrowest * (radius > 0 ? std::clamp(1 + lowest / radius, 0.1, 1.0) : 1);
  // The grade leaves a little room for the rounding of altitudes to floats.
  return {.cell = cell,
          .core = *settings.width / 2 / cell + cell_diagonal / layout.narrowest,
          .edge = std::max(settings.edge / cell, 1.0),
          .rise = 0.98 * cell * sin_degrees(settings.max_grade) / cos_degrees(settings.max_grade),
          .max_cut = settings.max_cut};
}

/// The side of a planning cell. It is a power of two, so that the borders of coarse chunks fall on borders of planning
/// cells, which lanes cross only at gates.
double side_for(const LaneSettings& settings, const LaneShape& shape, const Chart::Layout& layout) {
  double side = chunk_cells;
  while (side * std::numbers::sqrt2 * layout.cell < settings.interval || side < 5 * shape.reach() + 16) side *= 2;
  return layout.face_cells > 0 ? std::min(side, layout.face_cells) : side;
}

}  // namespace

Params describe(LaneSettings& lanes) {
  return {
      param("width", lanes.width)
          .unit("m")
          .limits(0.1, 1e4)
          .slider(2, 30)
          .help("Of the drivable ground. Leave it out for no lanes"),
      param("max_grade", lanes.max_grade)
          .unit("°")
          .limits(0.1, 45)
          .help("No ground on a lane is steeper, in any direction"),
      choice("heading", lanes.heading, {"north_south", "east_west"})
          .help("Which way they run. On a planet they form a belt over both poles, or along the equator"),
      param("interval", lanes.interval)
          .unit("m")
          .limits(1, 1e6)
          .slider(64, 2048)
          .help("The mean distance from one lane to the next. It is rounded to a power of two of finest cells, and "
                "widened to leave room for bends"),
      param("edge", lanes.edge)
          .unit("m")
          .limits(0, 1e4)
          .slider(0, 30)
          .help("Width of the banks that blend it into the ground"),
      param("max_cut", lanes.max_cut)
          .unit("m")
          .limits(0, 1e5)
          .slider(0, 50)
          .help("No ground is cut or filled by more. A stretch that would need it is left out"),
      param("expect_gaps", lanes.expect_gaps)
          .appearance()
          .help("The design has lanes end at cliffs and shores, so a stretch that is left out is not reported"),
  };
}

Lanes::Lanes(const LaneSettings& settings, const Land& land, const NaturalGround& ground, Random seed,
             Diagnostics& faults)
    : ground_(&ground),
      seed_(seed),
      width_(*settings.width),
      expects_gaps_(settings.expect_gaps),
      is_down_(settings.heading == Heading::north_south),
      shape_(shape_of(settings, land, ground)),
      grid_(ground.chart, side_for(settings, shape_, ground.chart.layout())),
      levels_(hidden_level(shape_.reach(), grid_.side())) {
  if (grid_.side() >= 5 * shape_.reach() + 16) return;
  faults.push_back({.message = "a lane and its edges are too wide for this planet",
                    .hint = "make 'width' or 'edge' smaller, or the radius larger",
                    .path = {{"lanes", "width"}}});
}

Corridor Lanes::corridor(const PlanCell& cell) const { return {grid_.rect_of(cell), is_down_}; }

Gate Lanes::gate(const PlanCell& cell, std::size_t end, Scratch& scratch) const {
  return *gates_.get({cell, end}, [&] { return find_gate(corridor(cell), end, shape_, *ground_, seed_, scratch); });
}

std::shared_ptr<const Stretch> Lanes::stretch(const PlanCell& cell, Scratch& scratch) const {
  return stretches_.get(cell, [&] {
    return find_stretch(corridor(cell), {gate(cell, 0, scratch), gate(cell, 1, scratch)}, shape_, *ground_,
                        seed_.with(cell.face).with(cell.row).with(cell.column), scratch);
  });
}

bool Lanes::has_lane_at_gate(const PlanCell& cell, std::size_t end, Scratch& scratch) const {
  const Gate own = gate(cell, end, scratch);
  if (!own.why_shut.empty()) return false;
  if (stretch(cell, scratch)->why_missing.empty()) return true;
  // The next cell may be on another face, so it is found by a step through the gate in three dimensions.
  const Chart& chart = ground_->chart;
  const double side = grid_.side();
  const DVec3 on = chart.foot(corridor(cell).place(own.across, end == 0 ? 0 : side));
  const DVec3 inside = chart.foot(corridor(cell).place(own.across, end == 0 ? 2 : side - 2));
  return stretch(grid_.cell_at(chart.place_of(on + (on - inside))), scratch)->why_missing.empty();
}

std::vector<PlanCell> Lanes::cells_under(const ChartRect& rect) const {
  return ground_->chart.is_on_ring(rect.face, is_down_) ? grid_.cells_under(rect) : std::vector<PlanCell>();
}

/// The lane in one planning cell. Its stretch is planned only if a sample needs it.
class Lanes::Roadbed final : public Earthwork {
 public:
  Roadbed(const Lanes& lanes, const PlanCell& cell, Scratch& scratch)
      : lanes_(lanes), cell_(cell), corridor_(lanes.corridor(cell)), scratch_(scratch) {}

  [[nodiscard]] Blend blend() const override { return Blend::shared; }

  [[nodiscard]] Pull pull_at(const GroundSample& sample) const override {
    const std::optional<DVec2> near = distance_and_altitude_at(sample);
    if (!near) return {};
    const double weight = ease(1 - (near->x - lanes_.shape_.core) / lanes_.shape_.edge);
    return {.rise = rise_within(lanes_.shape_.max_cut, near->y, weight, sample),
            .weight = weight,
            .lanes = static_cast<float>(weight)};
  }

 private:
  [[nodiscard]] std::optional<DVec2> distance_and_altitude_at(const GroundSample& sample) const {
    const double side = lanes_.grid_.side();
    const DVec2 point = corridor_.across_and_along(sample.place);
    if (point.x < 1 || point.x > side - 1) return {};
    const bool is_hidden = sample.stride >= hidden_stride_;
    if (point.y >= on_border && point.y <= side - on_border) {
      if (is_hidden) return {};
      if (!stretch_) stretch_ = lanes_.stretch(cell_, scratch_);
      if (stretch_->why_missing.empty()) return stretch_->distance_and_altitude(point, side, lanes_.shape_.reach());
      // The neighbour's lane, if it has one, ends in a half circle here.
      const bool is_far_end = point.y > side / 2;
      return from_gate(stretch_->gates[is_far_end ? 1 : 0], is_far_end,
                       {point.x, is_far_end ? side - point.y : point.y});
    }
    // The borders of a coarse chunk cross many cells, and plan only those where a sample lies in a gate.
    const double chunk = sample.stride * chunk_cells;
    const double chunks = (lanes_.is_down_ ? sample.place.v : sample.place.u) / chunk;
    if (is_hidden && std::fabs(chunks - std::floor(chunks + 0.5)) * chunk > on_border) return {};
    const bool is_far_end = point.y >= on_border;
    return from_gate(lanes_.gate(cell_, is_far_end ? 1 : 0, scratch_), is_far_end, {point.x, 0});
  }

  /// `point` is across the corridor, and in from the gate's border.
  [[nodiscard]] std::optional<DVec2> from_gate(const Gate& gate, bool is_far_end, const DVec2& point) const {
    const double distance = length(DVec2(point.x - gate.across, point.y));
    if (distance >= lanes_.shape_.reach() || !lanes_.has_lane_at_gate(cell_, is_far_end ? 1 : 0, scratch_)) return {};
    return DVec2(distance, gate.altitude);
  }

  const Lanes& lanes_;
  PlanCell cell_;
  Corridor corridor_;
  Scratch& scratch_;
  double hidden_stride_ = std::ldexp(1.0, lanes_.levels_);
  mutable std::shared_ptr<const Stretch> stretch_;
};

void Lanes::for_each(const PlanCell& cell, const ChartRect& /*near*/, Scratch& scratch, const Visit& visit) const {
  if (ground_->chart.is_on_ring(cell.face, is_down_)) visit(Roadbed(*this, cell, scratch));
}

std::optional<LanePoint> Lanes::abreast_of(const ChartPoint& place, double radius, Scratch& scratch) const {
  if (!ground_->chart.is_on_ring(place.face, is_down_)) return {};
  const Chart& chart = ground_->chart;
  const PlanCell cell = grid_.cell_at(place);
  const std::shared_ptr<const Stretch> planned = stretch(cell, scratch);
  const Corridor own = corridor(cell);
  const double along = own.across_and_along(place).y;
  const double side = grid_.side();
  const double span = radius / shape_.cell + cell_diagonal;
  if (!planned->why_missing.empty() || along < span || along > side - span) return {};

  double rise = 0;
  for (std::size_t i = Stretch::step_at(along - span, side); i <= Stretch::step_at(along + span, side); ++i)
    rise = std::max(rise, std::fabs(planned->altitudes[i + 1] - planned->altitudes[i]));
  const auto middle = [&](double at) { return own.place(Stretch::value_at(planned->across, at, side), at); };
  return LanePoint{middle(along), Stretch::value_at(planned->altitudes, along, side),
                   unit(chart.foot(middle(along + span)) - chart.foot(middle(along - span))),
                   atan2_degrees(rise, shape_.cell * side / Stretch::steps)};
}

void Lanes::add_claims(const ChartRect& rect, std::vector<Claim>& claims, Scratch& scratch) const {
  const Chart& chart = ground_->chart;
  const double side = grid_.side();
  const double step = std::max(shape_.core / 2, side / 1024);
  for (const PlanCell& cell : cells_under(rect)) {
    const std::shared_ptr<const Stretch> planned = stretch(cell, scratch);
    const auto claim = [&](double across, double along) {
      claims.push_back({chart.foot(corridor(cell).place(across, along)), (shape_.core + step) * chart.layout().cell});
    };
    if (planned->why_missing.empty()) {
      for (int i = 0; i * step < side + step; ++i) {
        const double along = std::min(i * step, side);
        claim(Stretch::value_at(planned->across, along, side), along);
      }
      continue;
    }
    for (std::size_t end = 0; end < 2; ++end) {
      if (has_lane_at_gate(cell, end, scratch)) claim(planned->gates[end].across, end == 0 ? 0 : side);
    }
  }
}

std::vector<std::vector<ChartPoint>> Lanes::lines(const ChartRect& rect, Scratch& scratch) const {
  std::vector<std::vector<ChartPoint>> lines;
  for (const PlanCell& cell : cells_under(rect)) {
    const std::shared_ptr<const Stretch> planned = stretch(cell, scratch);
    if (!planned->why_missing.empty()) continue;
    std::vector<ChartPoint>& line = lines.emplace_back(planned->across.size());
    for (std::size_t i = 0; i < line.size(); ++i)
      line[i] = corridor(cell).place(planned->across[i], static_cast<double>(i) * grid_.side() / Stretch::steps);
  }
  return lines;
}

std::vector<Shortfall> Lanes::shortfalls(const ChartRect& rect, Scratch& scratch) const {
  std::vector<Shortfall> found;
  if (expects_gaps_) return found;
  for (const PlanCell& cell : cells_under(rect)) {
    const std::shared_ptr<const Stretch> planned = stretch(cell, scratch);
    if (!planned->why_missing.empty()) found.push_back({grid_.rect_of(cell), "no lane fits", planned->why_missing});
  }
  return found;
}

}  // namespace knoll
