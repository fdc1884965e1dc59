#include "place/sites/lane_route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <tuple>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "place/sites/lane_profile.hpp"

namespace knoll {
namespace {

/// The search of one cell looks at this many rows and columns of ground, and moves at most so many columns a row.
constexpr std::size_t rows = Stretch::steps / 2 + 1;
constexpr std::size_t cell_columns = 33;
constexpr std::size_t swerve = 2;
constexpr double barred = 1e30;

/// The offset of a search column across the corridor. Offsets are whole numbers and symmetric about the middle, so two
/// faces that share an edge get the same points, whichever way they count along it.
double across_of(std::size_t column, const Corridor& corridor, const LaneShape& shape) {
  const double half = corridor.side() / 2;
  const double middle = (cell_columns - 1) / 2.0;
  const double from_middle = static_cast<double>(column) - middle;
  const double offset = std::floor(std::fabs(from_middle) / middle * (half - shape.reach() - 2));
  return from_middle < 0 ? half - offset : half + offset;
}

/// The offsets of all search columns. A detour's are spaced so that both gates lie on one, and so that the sharpest
/// move is just within the sharpest slant.
std::vector<double> columns_of(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape) {
  std::vector<double> offsets;
  if (!corridor.is_detour()) {
    for (std::size_t column = 0; column < cell_columns; ++column) offsets.push_back(across_of(column, corridor, shape));
    return offsets;
  }
  const auto [low, high] = std::minmax(gates[0].across, gates[1].across);
  const double between = std::ceil((high - low) / (0.99 * corridor.side() / (rows - 1)));
  const double pitch = (high - low) / between;
  const double margin = std::min({shape.reach() + 2, low, corridor.across().width() - high});
  const std::int64_t last = floor_to_int(between + (corridor.across().width() - margin - high) / pitch);
  for (std::int64_t column = -floor_to_int((low - margin) / pitch); column <= last; ++column)
    offsets.push_back(low + (high - low) * static_cast<double>(column) / between);
  return offsets;
}

double squared(double value) { return value * value; }

/// The ground in a corridor, in rows and columns.
struct Survey {
  std::vector<double> offsets;  ///< Of the columns, across the corridor.
  std::vector<Probe> ground;
  std::array<std::size_t, 2> ends;  ///< The columns of the gates.
  std::size_t straight;             ///< This many rows at each end stay in their gate's column.
  Range span;                       ///< The first and last offsets.
  DVec2 rise;                       ///< The greatest allowed climb between neighbouring columns (x) and rows (y).
  double half;                      ///< Metres from a lane's middle to the end of its level ground.

  [[nodiscard]] std::size_t columns() const { return offsets.size(); }
  [[nodiscard]] const Probe& at(std::size_t column, std::size_t row) const { return ground[row * columns() + column]; }
  [[nodiscard]] double column_at(double across) const {
    return (across - span.low) / span.width() * static_cast<double>(columns() - 1);
  }
  /// The slope across the corridor, divided by the steepest allowed slope.
  [[nodiscard]] double tilt(std::size_t column, std::size_t row) const {
    const double right = at(std::min(column + 1, columns() - 1), row).altitude;
    return (right - at(column - (column > 0 ? 1 : 0), row).altitude) / 2 / rise.x;
  }
  /// Whether the search can get from one gate's column to the other's.
  [[nodiscard]] bool is_in_reach() const {
    return std::max(ends[0], ends[1]) - std::min(ends[0], ends[1]) + swerve * 2 * straight <= swerve * (rows - 1);
  }
};

/// Lays out a survey, and leaves its ground for `probe_survey`.
Survey survey_of(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape) {
  const double row_step = corridor.side() / (rows - 1);
  std::vector<double> offsets = columns_of(corridor, gates, shape);
  std::array<std::size_t, 2> ends{};
  for (std::size_t end = 0; end < 2; ++end) {
    for (std::size_t column = 0; column < offsets.size(); ++column) {
      if (std::fabs(offsets[column] - gates[end].across) > 1e-3) continue;
      ends[end] = column;
      offsets[column] = gates[end].across;
    }
  }
  const Range span{offsets.front(), offsets.back()};
  const DVec2 steps(span.width() / static_cast<double>(offsets.size() - 1), row_step);
  return {std::move(offsets),
          {},
          ends,
          static_cast<std::size_t>(std::ceil(shape.reach() / row_step)),
          span,
          steps * shape.rise,
          shape.core * shape.cell};
}

void probe_survey(Survey& survey, const Corridor& corridor, const LaneShape& shape, const NaturalGround& ground,
                  Scratch& scratch) {
  const double row_step = corridor.side() / (rows - 1);
  std::vector<DVec3> feet;
  feet.reserve(rows * survey.columns());
  for (std::size_t row = 0; row < rows; ++row) {
    for (const double across : survey.offsets)
      feet.push_back(ground.chart.foot(corridor.place(across, static_cast<double>(row) * row_step)));
  }
  survey.ground = probe_for_lane(feet, 2 * row_step, shape, ground, scratch);
}

/// The guide line: the route that a lane would take over flat ground, from gate to gate in gentle random bends.
StretchLine meander(const Survey& survey, const std::array<Gate, 2>& gates, Random seed) {
  const auto straight = static_cast<double>(2 * survey.straight);
  const double free_steps = Stretch::steps - 2 * straight;
  const double amplitude = seed.with(0).between(0.08, 0.14) * survey.span.width() * free_steps / Stretch::steps;
  StretchLine line;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const double share = saturate((static_cast<double>(i) - straight) / free_steps);
    const double wave = sin_degrees(360 * (seed.with(1).between(0.6, 1.2) * share + seed.with(2).share()));
    const double across =
        mix(gates[0].across, gates[1].across, ease(share)) + amplitude * squared(sin_degrees(180 * share)) * wave;
    line[i] = std::clamp(across, survey.span.low, survey.span.high);
  }
  return line;
}

/// A detour's guide line: a slant from gate to gate, between two bends that are as wide as the slant allows.
StretchLine slant(const Survey& survey, const std::array<Gate, 2>& gates, double side) {
  const auto straight = static_cast<double>(2 * survey.straight);
  const double free_steps = Stretch::steps - 2 * straight;
  const double mean_slant = std::fabs(gates[1].across - gates[0].across) / (free_steps * side / Stretch::steps);
  // The share of the way that each bend takes.
  const double bend = std::clamp(1 - mean_slant / 1.7, 0.1, 0.5);
  const auto first_half = [&](double share) {
    return (share < bend ? share * share / (2 * bend) : share - bend / 2) / (1 - bend);
  };
  StretchLine line;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const double share = saturate((static_cast<double>(i) - straight) / free_steps);
    line[i] = mix(gates[0].across, gates[1].across, share < 0.5 ? first_half(share) : 1 - first_half(1 - share));
  }
  return line;
}

/// The cheapest column for each row, by dynamic programming over the column and the last move. Bends, climbs, side
/// slopes and water all cost, and so does straying from the guide, a little. So does leaving a gate's column within
/// `run_up` rows of the straight ends, which leaves no room to round the bend, and so does each row on a highway.
std::array<std::size_t, rows> cheapest_way(const Survey& survey, const StretchLine& guide, std::size_t run_up) {
  const auto& [offsets, ground, ends, straight, span, rise, half] = survey;
  const std::size_t columns = survey.columns();
  constexpr std::size_t moves = 2 * swerve + 1;
  std::vector<std::array<std::uint8_t, moves>> came_by(rows * columns);
  std::vector<std::array<double, moves>> costs(columns);
  std::vector<std::array<double, moves>> next(columns);
  for (auto& column : costs) column.fill(barred);
  costs[ends[0]][swerve] = 0;
  for (std::size_t row = 1; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      next[column].fill(barred);
      const auto turns_within = [&](std::size_t count) {
        return (row <= count && column != survey.ends[0]) || (row + count + 1 >= rows && column != survey.ends[1]);
      };
      if (turns_within(straight)) continue;
      const auto at = [&](std::size_t c, std::size_t r) -> double { return survey.at(c, r).altitude; };
      const double astray = std::fabs(static_cast<double>(column) - survey.column_at(guide[2 * row]));
      const double here = squared(survey.tilt(column, row)) + 0.04 * astray +
                          (survey.at(column, row).is_dry ? 0 : 1e4) + (turns_within(straight + run_up) ? 100 : 0) +
                          (survey.at(column, row).road_gap < half ? 8 : 0);
      for (std::size_t move = 0; move < moves; ++move) {
        const std::size_t from = column + swerve - move;
        if (from >= columns) continue;
        const double climb = squared((at(column, row) - at(from, row - 1)) / rise.y);
        const double step = here + climb * (1 + climb) + 0.04 * squared(static_cast<double>(move) - swerve);
        std::array<double, moves> totals;
        double least = barred;
        for (std::size_t last = 0; last < moves; ++last) {
          totals[last] =
              costs[from][last] + step + 0.15 * squared(static_cast<double>(move) - static_cast<double>(last));
          least = totals[last] < least ? totals[last] : least;
        }
        // The first of the cheapest, found without branches. A barred way counts as the first.
        unsigned cheapest = least < barred ? 0U : 1U;
        for (std::size_t last = 0; last < moves; ++last)
          cheapest |= static_cast<unsigned>(totals[last] == least) << last;
        next[column][move] = least;
        came_by[row * columns + column][move] = static_cast<std::uint8_t>(std::countr_zero(cheapest));
      }
    }
    costs.swap(next);
  }
  std::array<std::size_t, rows> way{};
  way.back() = ends[1];
  for (std::size_t row = rows - 1, move = swerve; row > 0; --row) {
    way[row - 1] = std::min(way[row] + swerve - move, columns - 1);
    move = came_by[row * columns + way[row]][move];
  }
  return way;
}

/// The cheapest route moves by whole columns, so it has kinks. This pulls it toward the guide where the ground between
/// the two is level and dry, and then smooths it.
StretchLine eased(const StretchLine& way, const StretchLine& guide, const Survey& survey) {
  StretchLine shares;
  for (std::size_t i = 0; i < way.size(); ++i) {
    const auto first = static_cast<std::size_t>(std::max(survey.column_at(std::min(way[i], guide[i])), 0.0));
    const auto last = static_cast<std::size_t>(std::ceil(survey.column_at(std::max(way[i], guide[i]))));
    double worst = 0;
    for (std::size_t row = i / 2 - std::min<std::size_t>(i / 2, 1); row < std::min(i / 2 + 3, rows); ++row) {
      for (std::size_t column = first; column <= std::min(last, survey.columns() - 1); ++column)
        worst = std::max(worst, survey.at(column, row).is_dry && survey.at(column, row).road_gap >= survey.half
                                    ? std::fabs(survey.tilt(column, row))
                                    : 1e3);
    }
    shares[i] = 1 / (1 + squared(squared(worst / 1.5)));
  }
  smooth(shares, 12, 1);
  StretchLine line;
  for (std::size_t i = 0; i < line.size(); ++i) line[i] = mix(way[i], guide[i], shares[i]);
  smooth(line, 12, 2 * survey.straight);
  return line;
}

}  // namespace

Gate find_gate(const Corridor& corridor, std::size_t end, const LaneShape& shape, const NaturalGround& ground,
               Random seed, Scratch& scratch) {
  KNOLL_ASSERT(end < 2);
  // Adding 0.0 turns -0 into +0, so that both sides of the border hash the same bits.
  const auto foot_at = [&](double across) {
    return ground.chart.foot(corridor.place(across, static_cast<double>(end) * corridor.side())) + 0.0;
  };
  // Two faces may count along their shared edge in opposite directions, so the 3D end points decide the order.
  const DVec3 first = foot_at(0);
  const DVec3 last = foot_at(corridor.side());
  const bool is_reversed = std::tie(first.x, first.y, first.z) > std::tie(last.x, last.y, last.z);
  const auto across_at = [&](std::size_t i) {
    return across_of(is_reversed ? cell_columns - 1 - i : i, corridor, shape);
  };
  std::vector<DVec3> feet(cell_columns);
  for (std::size_t i = 0; i < cell_columns; ++i) feet[i] = foot_at(across_at(i));
  const std::vector<Probe> probes = probe_for_lane(feet, 0, shape, ground, scratch);

  Digest border;
  border.add(std::array{first + last});
  const double favourite = seed.with(border.value()).between(0.25, 0.75) * (cell_columns - 1);
  const double lowest = std::ranges::min(probes, {}, &Probe::altitude).altitude;
  const double rise = shape.rise * (corridor.side() - 2 * across_of(0, corridor, shape)) / (cell_columns - 1);
  Gate best{.why_shut = ground.space.size ? "a border is all water, or at the edge of the map"
                                          : "there is water all along a border"};
  double least = barred;
  for (std::size_t i = 1; i + 1 < cell_columns; ++i) {
    if (!probes[i - 1].is_dry || !probes[i].is_dry || !probes[i + 1].is_dry) continue;
    const double altitude = probes[i].altitude;
    const double tilt =
        std::max(std::fabs(probes[i - 1].altitude - altitude), std::fabs(probes[i + 1].altitude - altitude));
    const double cost =
        squared(tilt / rise) + (altitude - lowest) / (4 * rise) + squared((static_cast<double>(i) - favourite) / 12);
    if (cost >= least) continue;
    least = cost;
    best = {across_at(i), altitude,
            tilt > 4 * rise + shape.max_cut / 8 ? "the ground is steep all along a border" : ""};
  }
  return best;
}

Stretch find_stretch(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape,
                     const NaturalGround& ground, Random seed, Scratch& scratch) {
  for (const Gate& gate : gates) {
    if (!gate.why_shut.empty()) return {.gates = gates, .why_missing = std::string(gate.why_shut)};
  }
  const double climb = std::fabs(gates[1].altitude - gates[0].altitude);
  if (const double most = shape.rise * corridor.side(); climb > most) {
    return {.gates = gates,
            .why_missing = fmt::format("it would climb {:.1f} m, and 'max_grade' allows {:.1f} m", climb, most)};
  }

  Survey survey = survey_of(corridor, gates, shape);
  if (corridor.is_detour() && !survey.is_in_reach())
    return {.gates = gates, .why_missing = "it would bend too sharply"};
  probe_survey(survey, corridor, shape, ground, scratch);
  const StretchLine guide = corridor.is_detour() ? slant(survey, gates, corridor.side()) : meander(survey, gates, seed);
  const std::array way = cheapest_way(survey, guide, corridor.is_detour() ? 2 : 0);
  StretchLine across;
  for (std::size_t i = 0; i < across.size(); ++i)
    across[i] = (survey.offsets[way[i / 2]] + survey.offsets[way[(i + 1) / 2]]) / 2;
  smooth(across, corridor.is_detour() ? 14 : 8, 2 * survey.straight);
  // The smoother route is only cosmetic, so if it is unusable the cheapest route is tried too.
  Stretch stretch = stretch_along(eased(across, guide, survey), corridor, gates, shape, ground, scratch);
  return stretch.why_missing.empty() ? stretch : stretch_along(across, corridor, gates, shape, ground, scratch);
}

}  // namespace knoll
