#include "place/sites/lanes.hpp"

#include <algorithm>
#include <set>

#include "base/exact.hpp"
#include "place/sites/lane_network.hpp"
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
/// cells, which only detours cross anywhere but at a gate.
double side_for(const LaneSettings& settings, const LaneShape& shape, const Chart::Layout& layout) {
  double side = chunk_cells;
  while (side * std::numbers::sqrt2 * layout.cell < settings.interval || side < 5 * shape.reach() + 16) side *= 2;
  return layout.face_cells > 0 ? std::min(side, layout.face_cells) : side;
}

std::unique_ptr<const LaneNetwork> network_of(const LaneSettings& settings, const Land& land,
                                              const NaturalGround& ground, Random seed) {
  const LaneShape shape = shape_of(settings, land, ground);
  return std::make_unique<LaneNetwork>(shape, PlanGrid(ground.chart, side_for(settings, shape, ground.chart.layout())),
                                       settings.heading == Heading::north_south, settings.detours, ground, seed);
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
      param("detours", lanes.detours)
          .help("A lane whose way is barred joins its neighbour, and leaves it again beyond the obstacle. Without them "
                "it ends there, but each lane keeps to its own column, and less is planned ahead"),
      param("expect_gaps", lanes.expect_gaps)
          .appearance()
          .help("The design has lanes end at cliffs and shores, so a stretch that is left out is not reported"),
  };
}

Lanes::Lanes(const LaneSettings& settings, const Land& land, const NaturalGround& ground, Random seed,
             Diagnostics& faults)
    : ground_(&ground),
      width_(*settings.width),
      expects_gaps_(settings.expect_gaps),
      is_down_(settings.heading == Heading::north_south),
      has_detours_(settings.detours),
      network_(network_of(settings, land, ground, seed)),
      levels_(hidden_level(network_->shape().reach(), network_->grid().side())) {
  if (network_->grid().side() >= 5 * network_->shape().reach() + 16) return;
  faults.push_back({.message = "a lane and its edges are too wide for this planet",
                    .hint = "make 'width' or 'edge' smaller, or the radius larger",
                    .path = {{"lanes", "width"}}});
}

Lanes::~Lanes() = default;

const PlanGrid& Lanes::grid() const { return network_->grid(); }

bool Lanes::shows_at(double stride) const { return !has_detours_ || stride < std::ldexp(1.0, levels_); }

std::vector<PlanCell> Lanes::cells_under(const ChartRect& rect) const {
  return ground_->chart.is_on_ring(rect.face, is_down_) ? grid().cells_under(rect) : std::vector<PlanCell>();
}

/// The lanes in one planning cell. They are planned only if a sample needs them.
class Lanes::Roadbed final : public Earthwork {
 public:
  /// All samples lie in `near`.
  Roadbed(const Lanes& lanes, const PlanCell& cell, const ChartRect& near, Scratch& scratch)
      : lanes_(lanes),
        network_(*lanes.network_),
        cell_(cell),
        near_(near),
        corridor_(network_.corridor({cell})),
        scratch_(scratch) {}

  [[nodiscard]] Blend blend() const override { return Blend::shared; }

  [[nodiscard]] bool may_pull(double stride) const override {
    const double from_gates = std::max(shape_.reach(), 1.0);
    if (along().low <= from_gates || along().high >= side_ - from_gates) return true;
    if (stride >= hidden_stride_) return false;
    look_up();
    for (std::size_t i = 0; i < spans_.size(); ++i) {
      const Range across = ranges_in(built_->stretches[i].corridor)[0];
      if (across.high >= spans_[i].low && across.low <= spans_[i].high) return true;
    }
    return false;
  }

  [[nodiscard]] Pull pull_at(const GroundSample& sample) const override {
    const DVec2 point = corridor_.across_and_along(sample.place);
    const bool is_hidden = sample.stride >= hidden_stride_;
    const bool is_far_end = point.y > side_ / 2;
    Target target;
    if (point.y >= on_border && point.y <= side_ - on_border) {
      if (is_hidden) return {};
      if (!built_) look_up();
      for (std::size_t i = 0; i < spans_.size(); ++i) {
        const LaneNetwork::Built& built = built_->stretches[i];
        const DVec2 own = built.corridor.across_and_along(sample.place);
        if (own.x >= spans_[i].low && own.x <= spans_[i].high)
          add(built.stretch->distance_and_altitude(own, side_, shape_.reach()), target);
      }
      // The next cell's lane, if it has one, ends in a half circle here.
      const std::size_t end = is_far_end ? 1 : 0;
      if (!built_->is_gate_used[end])
        add(from_gate(built_->gates[end], end, {point.x, is_far_end ? side_ - point.y : point.y}), target);
    } else if (point.x >= 1 && point.x <= side_ - 1 && (!is_hidden || is_on_chunk_border(sample))) {
      const std::size_t end = is_far_end ? 1 : 0;
      add(from_gate(network_.gate({cell_, end}, scratch_), end, {point.x, 0}), target);
    }
    if (target.weight == 0) return {};
    return {.rise = rise_within(shape_.max_cut, target.altitude, target.weight, sample),
            // Where it crosses a highway, the highway's level ground is the stronger.
            .weight = lanes_.ground_->probe_crossings ? std::min(target.weight, 1 - 1e-9) : target.weight,
            .lanes = static_cast<float>(target.weight)};
  }

 private:
  /// Stretches that meet pull as one earthwork, so that together they keep to `max_cut`.
  struct Target {
    double altitude = 0;
    double weight = 0;
    double strength = 0;
  };

  /// Where `near_` lies across and along a corridor.
  [[nodiscard]] std::array<Range, 2> ranges_in(const Corridor& corridor) const {
    const DVec2 low = corridor.across_and_along({near_.face, near_.u.low, near_.v.low});
    const DVec2 high = corridor.across_and_along({near_.face, near_.u.high, near_.v.high});
    return {Range{low.x, high.x}, Range{low.y, high.y}};
  }
  [[nodiscard]] Range along() const { return ranges_in(corridor_)[1]; }

  void look_up() const {
    built_ = network_.built_in(cell_, scratch_);
    spans_ = scratch_.take<Range>(built_->stretches.size());
    std::ranges::transform(built_->stretches, spans_.begin(), [&](const LaneNetwork::Built& built) {
      return built.stretch->span_near(along(), side_, shape_.reach());
    });
  }

  /// `near` is the distance to a stretch and its altitude. Altitudes are averaged as in `Blend::shared`.
  void add(const std::optional<DVec2>& near, Target& target) const {
    const double weight = near ? ease(1 - (near->x - shape_.core) / shape_.edge) : 0;
    if (weight == 0) return;
    const double strength = weight / (1 - weight + 1e-15);
    target.strength += strength;
    target.altitude = target.weight == 0 ? near->y : mix(target.altitude, near->y, strength / target.strength);
    target.weight = std::max(target.weight, weight);
  }

  /// The borders of a coarse chunk cross many cells, and plan only those where a sample lies in a gate.
  [[nodiscard]] bool is_on_chunk_border(const GroundSample& sample) const {
    const double chunk = sample.stride * chunk_cells;
    const double chunks = (lanes_.is_down_ ? sample.place.v : sample.place.u) / chunk;
    return std::fabs(chunks - std::floor(chunks + 0.5)) * chunk <= on_border;
  }

  /// `point` is across the corridor, and in from the gate's border.
  [[nodiscard]] std::optional<DVec2> from_gate(const Gate& gate, std::size_t end, const DVec2& point) const {
    const double distance = length(DVec2(point.x - gate.across, point.y));
    if (distance >= shape_.reach() || !network_.has_lane_at({cell_, end}, scratch_)) return {};
    return DVec2(distance, gate.altitude);
  }

  const Lanes& lanes_;
  const LaneNetwork& network_;
  const LaneShape& shape_ = network_.shape();
  PlanCell cell_;
  ChartRect near_;
  Corridor corridor_;
  Scratch& scratch_;
  double side_ = network_.grid().side();
  double hidden_stride_ = std::ldexp(1.0, lanes_.levels_);
  mutable std::shared_ptr<const LaneNetwork::Cell> built_;
  mutable Buffer<Range> spans_;  ///< How far across each stretch reaches within `near_`.
};

void Lanes::for_each(const PlanCell& cell, const ChartRect& near, Scratch& scratch, const Visit& visit) const {
  if (ground_->chart.is_on_ring(cell.face, is_down_)) visit(Roadbed(*this, cell, near, scratch));
}

std::optional<LanePoint> Lanes::abreast_of(const ChartPoint& place, double radius, Scratch& scratch) const {
  if (!ground_->chart.is_on_ring(place.face, is_down_)) return {};
  const Chart& chart = ground_->chart;
  const PlanCell cell = grid().cell_at(place);
  const std::shared_ptr<const LaneNetwork::Cell> planned = network_->built_in(cell, scratch);
  const double along = network_->corridor({cell}).across_and_along(place).y;
  const double side = grid().side();
  const double metres = network_->shape().cell;
  const double span = radius / metres + cell_diagonal;
  if (planned->stretches.empty() || along < span || along > side - span) return {};

  const auto middle = [&](const LaneNetwork::Built& built, double at) {
    return built.corridor.place(Stretch::value_at(built.stretch->across, at, side), at);
  };
  const LaneNetwork::Built& nearest = *std::ranges::min_element(planned->stretches, {}, [&](const auto& built) {
    const ChartPoint on = middle(built, along);
    return std::pair(grid().cell_at(on) != cell, std::fabs(is_down_ ? on.u - place.u : on.v - place.v));
  });
  if (grid().cell_at(middle(nearest, along)) != cell) return {};
  const auto& altitudes = nearest.stretch->altitudes;
  double rise = 0;
  for (std::size_t i = Stretch::step_at(along - span, side); i <= Stretch::step_at(along + span, side); ++i)
    rise = std::max(rise, std::fabs(altitudes[i + 1] - altitudes[i]));
  return LanePoint{middle(nearest, along), Stretch::value_at(altitudes, along, side),
                   unit(chart.foot(middle(nearest, along + span)) - chart.foot(middle(nearest, along - span))),
                   atan2_degrees(rise, metres * side / Stretch::steps), nearest.corridor.is_detour()};
}

void Lanes::add_claims(const ChartRect& rect, std::vector<Claim>& claims, Scratch& scratch) const {
  const Chart& chart = ground_->chart;
  const double side = grid().side();
  const double core = network_->shape().core;
  const double step = std::max(core / 2, side / 1024);
  const auto claim = [&](const ChartPoint& place) {
    claims.push_back({chart.foot(place), (core + step) * chart.layout().cell});
  };
  for (const PlanCell& cell : cells_under(rect)) {
    const std::shared_ptr<const LaneNetwork::Cell> planned = network_->built_in(cell, scratch);
    for (const LaneNetwork::Built& built : planned->stretches) {
      for (int i = 0; i * step < side + step; ++i) {
        const double along = std::min(i * step, side);
        claim(built.corridor.place(Stretch::value_at(built.stretch->across, along, side), along));
      }
    }
    for (std::size_t end = 0; end < 2; ++end) {
      if (network_->stops_at({cell, end}, scratch))
        claim(network_->corridor({cell}).place(planned->gates[end].across, end == 0 ? 0 : side));
    }
  }
}

std::vector<std::vector<ChartPoint>> Lanes::lines(const ChartRect& rect, Scratch& scratch) const {
  std::vector<std::vector<ChartPoint>> lines;
  std::set<LaneNetwork::Link> listed;
  for (const PlanCell& cell : cells_under(rect)) {
    const std::shared_ptr<const LaneNetwork::Cell> planned = network_->built_in(cell, scratch);
    for (const auto& [link, corridor, stretch] : planned->stretches) {
      if (!listed.insert(link).second) continue;
      std::vector<ChartPoint>& line = lines.emplace_back(stretch->across.size());
      for (std::size_t i = 0; i < line.size(); ++i)
        line[i] = corridor.place(stretch->across[i], static_cast<double>(i) * grid().side() / Stretch::steps);
    }
  }
  return lines;
}

std::vector<Shortfall> Lanes::shortfalls(const ChartRect& rect, Scratch& scratch) const {
  std::vector<Shortfall> found;
  if (expects_gaps_) return found;
  for (const PlanCell& cell : cells_under(rect)) {
    std::string why = network_->why_missing(cell, scratch);
    if (!why.empty()) found.push_back({grid().rect_of(cell), "no lane fits", std::move(why)});
  }
  return found;
}

}  // namespace knoll
