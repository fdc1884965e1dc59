#include "place/lane_route.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "base/exact.hpp"

namespace knoll {
namespace {

/// The search looks at this many rows and columns of ground, and moves at most so many columns a row.
constexpr std::size_t rows = Stretch::steps / 2 + 1;
constexpr std::size_t columns = 33;
constexpr std::size_t swerve = 2;
constexpr double barred = 1e30;

using Line = std::array<double, Stretch::steps + 1>;

/// Whole numbers, which both faces of an edge turn into the same point, and the same counted from either side.
double across_of(std::size_t column, const Corridor& corridor, const LaneShape& shape) {
  const double half = corridor.side() / 2;
  const double middle = (columns - 1) / 2.0;
  const double from_middle = static_cast<double>(column) - middle;
  const double offset = std::floor(std::fabs(from_middle) / middle * (half - shape.reach() - 2));
  return from_middle < 0 ? half - offset : half + offset;
}

double squared(double value) { return value * value; }

/// Averages each value with its neighbours, but for `fixed` at each end. No step comes out steeper than the steepest.
void smooth(Line& line, int passes, std::size_t fixed) {
  for (int pass = 0; pass < passes; ++pass) {
    const Line before = line;
    for (std::size_t i = fixed; i + fixed < line.size(); ++i)
      line[i] = (before[i - 1] + before[i + 1]) / 4 + before[i] / 2;
  }
}

/// The cheapest column for each row, by dynamic programming over the column and the last move. Bends, climbs, side
/// slopes and water all cost. The first and last `straight` rows keep to their gates.
std::array<std::size_t, rows> cheapest_way(std::span<const Sounding> ground, std::array<std::size_t, 2> ends,
                                           std::size_t straight, const DVec2& rise) {
  constexpr std::size_t moves = 2 * swerve + 1;
  using Row = std::array<std::array<double, moves>, columns>;
  std::vector<std::array<std::array<std::uint8_t, moves>, columns>> came_by(rows);
  Row costs;
  for (auto& column : costs) column.fill(barred);
  costs[ends[0]][swerve] = 0;
  for (std::size_t row = 1; row < rows; ++row) {
    Row next;
    for (std::size_t column = 0; column < columns; ++column) {
      next[column].fill(barred);
      if ((row <= straight && column != ends[0]) || (row + straight + 1 >= rows && column != ends[1])) continue;
      const auto at = [&](std::size_t c, std::size_t r) -> double { return ground[r * columns + c].altitude; };
      const double tilt = (at(std::min(column + 1, columns - 1), row) - at(column - (column > 0 ? 1 : 0), row)) / 2;
      const double here = squared(tilt / rise.x) + (ground[row * columns + column].is_dry ? 0 : 1e4);
      for (std::size_t move = 0; move < moves; ++move) {
        const std::size_t from = column + swerve - move;
        if (from >= columns) continue;
        const double climb = squared((at(column, row) - at(from, row - 1)) / rise.y);
        const double step = here + climb * (1 + climb) + 0.04 * squared(static_cast<double>(move) - swerve);
        for (std::size_t last = 0; last < moves; ++last) {
          const double cost =
              costs[from][last] + step + 0.15 * squared(static_cast<double>(move) - static_cast<double>(last));
          if (cost >= next[column][move]) continue;
          next[column][move] = cost;
          came_by[row][column][move] = static_cast<std::uint8_t>(last);
        }
      }
    }
    costs = next;
  }
  std::array<std::size_t, rows> way{};
  way.back() = ends[1];
  for (std::size_t row = rows - 1, move = swerve; row > 0; --row) {
    way[row - 1] = std::min(way[row] + swerve - move, columns - 1);
    move = came_by[row][way[row]][move];
  }
  return way;
}

Line find_way(const Corridor& corridor, const std::array<Gate, 2>& gates, const LaneShape& shape,
              const NaturalGround& ground, Scratch& scratch) {
  const double row_step = corridor.side() / (rows - 1);
  std::vector<DVec3> feet(rows * columns);
  std::array<std::size_t, 2> ends{};
  for (std::size_t column = 0; column < columns; ++column) {
    const double across = across_of(column, corridor, shape);
    for (std::size_t end = 0; end < 2; ++end) ends[end] = across == gates[end].across ? column : ends[end];
    for (std::size_t row = 0; row < rows; ++row)
      feet[row * columns + column] = ground.chart.foot(corridor.place(across, static_cast<double>(row) * row_step));
  }
  const auto straight = static_cast<std::size_t>(std::ceil(shape.reach() / row_step));
  const double column_step = (corridor.side() - 2 * across_of(0, corridor, shape)) / (columns - 1);
  const auto way = cheapest_way(ground.sound(feet, scratch), ends, straight, DVec2(column_step, row_step) * shape.rise);
  Line across;
  for (std::size_t i = 0; i < across.size(); ++i)
    across[i] = (across_of(way[i / 2], corridor, shape) + across_of(way[(i + 1) / 2], corridor, shape)) / 2;
  smooth(across, 8, 2 * straight);
  return across;
}

/// Half way between the highest profile that stays under the ground and the lowest that stays over it, and then within
/// reach of both gates. No step of it is over `rise`.
Line fit_profile(const Line& natural, const std::array<Gate, 2>& gates, double rise) {
  Line profile;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    Range envelope{barred, -barred};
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

}  // namespace

Gate find_gate(const Corridor& corridor, std::size_t end, const LaneShape& shape, const NaturalGround& ground,
               Random seed, Scratch& scratch) {
  const auto foot_at = [&](double across) {
    return ground.chart.foot(corridor.place(across, static_cast<double>(end) * corridor.side())) + 0.0;
  };
  // Two faces may count along their shared edge in opposite directions, so the points themselves set the order.
  const DVec3 first = foot_at(0);
  const DVec3 last = foot_at(corridor.side());
  const bool is_reversed = std::tie(first.x, first.y, first.z) > std::tie(last.x, last.y, last.z);
  const auto across_at = [&](std::size_t i) { return across_of(is_reversed ? columns - 1 - i : i, corridor, shape); };
  std::vector<DVec3> feet(columns);
  for (std::size_t i = 0; i < columns; ++i) feet[i] = foot_at(across_at(i));
  const std::vector<Sounding> soundings = ground.sound(feet, scratch);

  Digest border;
  border.add(std::array{first + last});
  const double favourite = seed.with(border.value()).between(0.25, 0.75) * (columns - 1);
  const double lowest = std::ranges::min(soundings, {}, &Sounding::altitude).altitude;
  const double rise = shape.rise * (corridor.side() - 2 * across_of(0, corridor, shape)) / (columns - 1);
  Gate best{.why_shut = "there is water all along a border"};
  double least = barred;
  for (std::size_t i = 1; i + 1 < columns; ++i) {
    if (!soundings[i - 1].is_dry || !soundings[i].is_dry || !soundings[i + 1].is_dry) continue;
    const double altitude = soundings[i].altitude;
    const double tilt =
        std::max(std::fabs(soundings[i - 1].altitude - altitude), std::fabs(soundings[i + 1].altitude - altitude));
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
                     const NaturalGround& ground, Scratch& scratch) {
  Stretch stretch{.gates = gates};
  const auto missing = [&](std::string why) {
    stretch.why_missing = std::move(why);
    return stretch;
  };
  for (const Gate& gate : gates) {
    if (!gate.why_shut.empty()) return missing(std::string(gate.why_shut));
  }
  const double climb = std::fabs(gates[1].altitude - gates[0].altitude);
  if (climb > shape.rise * corridor.side())
    return missing(
        fmt::format("it would climb {:.1f} m, and 'max_grade' allows {:.1f} m", climb, shape.rise * corridor.side()));

  stretch.across = find_way(corridor, gates, shape, ground, scratch);
  const double step = corridor.side() / Stretch::steps;
  std::vector<DVec3> feet(stretch.across.size());
  for (std::size_t i = 0; i < feet.size(); ++i)
    feet[i] = ground.chart.foot(corridor.place(stretch.across[i], static_cast<double>(i) * step));
  const std::vector<Sounding> soundings = ground.sound(feet, scratch);
  if (!std::ranges::all_of(soundings, &Sounding::is_dry)) return missing("water is in the way");

  Line natural;
  std::ranges::transform(soundings, natural.begin(), &Sounding::altitude);
  stretch.altitudes = fit_profile(natural, gates, shape.rise * step);
  double cut = 0;
  for (std::size_t i = 0; i < natural.size(); ++i) cut = std::max(cut, std::fabs(stretch.altitudes[i] - natural[i]));
  if (cut > shape.max_cut) return missing(fmt::format("it would cut or fill {:.1f} m, more than 'max_cut'", cut));
  return stretch;
}

}  // namespace knoll
