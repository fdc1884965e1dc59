#include "place/sites/lane_profile.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

std::vector<Probe> probe_between_gates(std::span<const DVec3> feet, const NaturalGround& ground, Scratch& scratch) {
  return (ground.probe_crossings ? ground.probe_crossings : ground.probe_ground)(feet, scratch);
}

/// Fits an altitude profile with no step over `rise`. It takes the mean of the highest such profile under the ground
/// and the lowest over it, and clamps that to the altitudes that can be reached from both gates.
StretchLine fit_profile(const StretchLine& natural, const std::array<Gate, 2>& gates, double rise) {
  StretchLine profile;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    Range envelope{1e30, -1e30};
    for (std::size_t j = 0; j < natural.size(); ++j) {
      const double slack = rise * std::fabs(static_cast<double>(i) - static_cast<double>(j));
      envelope = {std::min(envelope.low, natural[j] + slack), std::max(envelope.high, natural[j] - slack)};
    }
    profile[i] = envelope.at(0.5);
    for (std::size_t end = 0; end < 2; ++end) {
      const double slack = rise * static_cast<double>(end == 0 ? i : Stretch::steps - i);
      profile[i] = std::clamp(profile[i], gates[end].altitude - slack, gates[end].altitude + slack);
    }
  }
  smooth(profile, 6, 1);
  return profile;
}

/// The altitudes that each step of a stretch can have, if those that are fixed are to be reached within the grade.
class FixedProfile {
 public:
  /// `rise` is the greatest climb in a step.
  FixedProfile(const std::array<Gate, 2>& gates, double rise) : rise_(rise) {
    allowed_.fill({-1e30, 1e30});
    fix(0, gates[0].altitude);
    fix(Stretch::steps, gates[1].altitude);
  }

  void fix(std::size_t at, double altitude, double play = 0) {
    for (std::size_t i = 0; i < allowed_.size(); ++i) {
      const double slack = play + rise_ * std::fabs(static_cast<double>(i) - static_cast<double>(at));
      allowed_[i] = {std::max(allowed_[i].low, altitude - slack), std::min(allowed_[i].high, altitude + slack)};
    }
  }

  /// Bends a profile to pass through the fixed altitudes, and returns whether it can.
  bool bend(StretchLine& altitudes) const {
    // The tolerance is for rounding, where another stretch climbs at its full grade.
    if (std::ranges::any_of(allowed_, [](const Range& range) { return range.width() < -1e-6; })) return false;
    for (int pass = 0; pass < 8; ++pass) {
      smooth(altitudes, pass > 0 ? 1 : 0, 1);
      for (std::size_t i = 0; i < allowed_.size(); ++i)
        altitudes[i] = std::min(std::max(altitudes[i], allowed_[i].low), allowed_[i].high);
    }
    return true;
  }

 private:
  double rise_;
  std::array<Range, Stretch::steps + 1> allowed_;
};

constexpr std::string_view misses_highway = "it cannot cross a highway on the level within 'max_grade'";

std::string why_too_deep(double cut) { return fmt::format("it would cut or fill {:.1f} m, more than 'max_cut'", cut); }

/// Tests each sample of a stretch's level ground, since the sides of a lane may meet a cliff or a shore that its middle
/// misses. Returns why it cannot be built, or an empty string. On a huge stretch it tests an even share of them.
std::string check_roadbed(const Stretch& stretch, const Corridor& corridor, const LaneShape& shape,
                          const NaturalGround& ground, Scratch& scratch) {
  constexpr double most_samples = 16384;
  const double side = corridor.side();
  const double pitch =
      std::max(std::ceil(std::sqrt(2 * shape.core * side / most_samples)), std::floor(side / most_samples));
  // At its sharpest slant a lane is root 5 times as wide across the corridor.
  const auto half = static_cast<int>(2.24 * shape.core / pitch) + 1;
  std::vector<DVec3> feet;
  std::vector<DVec2> nears;  // Each foot's distance from the middle line, and the altitude there.
  for (int row = 0; row * pitch <= side; ++row) {
    const double middle = std::floor(Stretch::value_at(stretch.across, row * pitch, side));
    const Range span = stretch.span_near({row * pitch, row * pitch}, side, shape.core);
    for (int column = -half; column <= half + 1; ++column) {
      const DVec2 point(middle + column * pitch, row * pitch);
      if (point.x < span.low || point.x > span.high) continue;
      const std::optional<DVec2> near = stretch.distance_and_altitude(point, side, shape.core);
      if (!near) continue;
      feet.push_back(ground.chart.foot(corridor.place(point.x, point.y)));
      nears.push_back(*near);
    }
  }
  const std::vector<Probe> probes = probe_between_gates(feet, ground, scratch);
  if (!std::ranges::all_of(probes, &Probe::is_dry)) return "a town, a road or water is in the way";
  double cut = 0;
  for (std::size_t i = 0; i < probes.size(); ++i) {
    cut = std::max(cut, std::fabs(nears[i].y - probes[i].altitude));
    // A lane is level from side to side, and a highway climbs across it.
    if (probes[i].road_gap < 0 && std::fabs(nears[i].y - probes[i].road_level) > 0.15 + 0.15 * nears[i].x * shape.cell)
      return std::string(misses_highway);
  }
  return cut > shape.max_cut ? why_too_deep(cut) : "";
}

/// Offsets that hold all level ground whose altitude depends on that of node `i`.
Range level_ground_at(const Stretch& stretch, std::size_t i, double core, double step) {
  const auto nodes = static_cast<std::size_t>(std::ceil(core / step)) + 1;
  const std::size_t first = i - std::min(i, nodes);
  const auto [low, high] =
      std::ranges::minmax(std::span(stretch.across).subspan(first, std::min(i + nodes, Stretch::steps) - first + 1));
  return {low - core, high + core};
}

}  // namespace

void smooth(StretchLine& line, int passes, std::size_t fixed) {
  for (int pass = 0; pass < passes; ++pass) {
    const StretchLine before = line;
    for (std::size_t i = fixed; i + fixed < line.size(); ++i)
      line[i] = (before[i - 1] + before[i + 1]) / 4 + before[i] / 2;
  }
}

std::vector<Probe> probe_for_lane(std::span<const DVec3> feet, double gap, const LaneShape& shape,
                                  const NaturalGround& ground, Scratch& scratch) {
  std::vector<Probe> probes = gap > 0 ? probe_between_gates(feet, ground, scratch) : ground.probe_ground(feet, scratch);
  KNOLL_ASSERT(probes.size() == feet.size());
  const double needed = (shape.core + gap / 2) * ground.chart.layout().cell;
  for (Probe& probe : probes) probe.is_dry = probe.is_dry && probe.room >= needed;
  return probes;
}

Stretch stretch_along(const StretchLine& across, const Corridor& corridor, const std::array<Gate, 2>& gates,
                      const LaneShape& shape, const NaturalGround& ground, Scratch& scratch) {
  Stretch stretch{.gates = gates, .across = across};
  const double step = corridor.side() / Stretch::steps;
  std::vector<DVec3> feet(across.size());
  double widest_move = 0;
  for (std::size_t i = 0; i < feet.size(); ++i) {
    feet[i] = ground.chart.foot(corridor.place(across[i], static_cast<double>(i) * step));
    if (i > 0) widest_move = std::max(widest_move, std::fabs(across[i] - across[i - 1]));
  }
  const std::vector<Probe> probes = probe_for_lane(feet, length(DVec2(widest_move, step)), shape, ground, scratch);
  StretchLine natural;
  std::ranges::transform(probes, natural.begin(), &Probe::altitude);
  stretch.altitudes = fit_profile(natural, gates, shape.rise * step);
  if (std::ranges::any_of(probes, [](const Probe& probe) { return probe.road_gap < 0; })) {
    FixedProfile profile(gates, shape.rise * step);
    for (std::size_t i = 0; i < probes.size(); ++i) {
      if (probes[i].road_gap < shape.cell * step / 2) profile.fix(i, probes[i].road_level, 0.03);
    }
    if (!profile.bend(stretch.altitudes)) return {.gates = gates, .why_missing = std::string(misses_highway)};
  }
  double cut = 0;
  for (std::size_t i = 0; i < natural.size(); ++i) cut = std::max(cut, std::fabs(stretch.altitudes[i] - natural[i]));

  if (!std::ranges::all_of(probes, &Probe::is_dry)) {
    stretch.why_missing = "a town, a road or water is in the way";
  } else if (cut > shape.max_cut) {
    stretch.why_missing = why_too_deep(cut);
  } else if (widest_move > 2 * step) {
    stretch.why_missing = "it would bend too sharply";
  } else {
    stretch.why_missing = check_roadbed(stretch, corridor, shape, ground, scratch);
  }
  return stretch;
}

Stretch levelled_with(Stretch stretch, const Corridor& corridor, std::span<const Neighbour> others,
                      const LaneShape& shape, const NaturalGround& ground, Scratch& scratch) {
  if (others.empty()) return stretch;
  const double step = corridor.side() / Stretch::steps;
  FixedProfile profile(stretch.gates, shape.rise * step);
  for (const auto& [their_corridor, other] : others) {
    const double offset = their_corridor.across().low - corridor.across().low;
    for (std::size_t i = 0; i <= Stretch::steps; ++i) {
      const Range own = level_ground_at(stretch, i, shape.core, step);
      const Range theirs = level_ground_at(*other, i, shape.core, step);
      if (theirs.low + offset < own.high && own.low < theirs.high + offset) profile.fix(i, other->altitudes[i]);
    }
  }
  if (!profile.bend(stretch.altitudes))
    return {.gates = stretch.gates, .why_missing = "it cannot meet the lane beside it within 'max_grade'"};
  stretch.why_missing = check_roadbed(stretch, corridor, shape, ground, scratch);
  return stretch;
}

}  // namespace knoll
