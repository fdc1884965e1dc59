#include "place/roads/curve.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/ball_index.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"

namespace knoll {

std::optional<DVec3> foot_of_place(const Space& space, const DVec2& place, const Path& path, Diagnostics& faults) {
  if (space.radius > 0) {
    if (is_on_globe(place.x, place.y)) return direction_at(place.x, place.y) * space.radius;
    faults.push_back({.message = "on a planet a place is [longitude, latitude]", .hint = globe_hint, .path = path});
    return {};
  }
  const DVec3 foot(place.x, 0, place.y);
  if (room_on_map(space, foot) >= 0) return foot;
  faults.push_back({.message = fmt::format("[{:g}, {:g}] is not on the map", place.x, place.y),
                    .hint = fmt::format("it runs from [0, 0] to [{:g}, {:g}]", space.size->x, space.size->y),
                    .path = path});
  return {};
}

std::vector<DVec3> feet_of_line(const Space& space, const Places& places, double pitch, const Path& path,
                                Diagnostics& faults) {
  const auto refuse = [&](const Path& where, std::string message, std::string hint) {
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = where});
    return std::vector<DVec3>();
  };
  std::vector<DVec3> feet;
  double whole = 0;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i].size() != 2) return refuse(path / i, "a point has two numbers", "its altitude comes from the ground");
    const std::optional<DVec3> foot = foot_of_place(space, {places[i][0], places[i][1]}, path / i, faults);
    if (!foot) return {};
    const double step = feet.empty() ? 0 : length(*foot - feet.back());
    if (space.radius > 0 && step > 1.8 * space.radius)
      return refuse(path / i, "this point is nearly opposite the one before", "add a point between them");
    if (feet.empty() || step > 0.01 * pitch) feet.push_back(*foot);
    whole += step;
  }
  // This is no error, since a line on a planet grows with its radius.
  if (whole > limits::line_stations * pitch) {
    faults.push_back({.message = fmt::format("this line is longer than the limit of {:.0f} km, so it is left out",
                                             limits::line_stations * pitch / 1000),
                      .hint = "draw it as several",
                      .path = path,
                      .severity = Severity::warning});
    return {};
  }
  if (feet.size() < 2 && !places.empty()) {
    faults.push_back({.message = "a line needs two places, so this one is left out",
                      .hint = "add another point",
                      .path = path,
                      .severity = Severity::warning});
    feet.clear();
  }
  return feet;
}

std::string place_text(const Space& space, const DVec3& foot) {
  if (space.radius == 0) return fmt::format("[{}, {}]", round_to_int(foot.x), round_to_int(foot.z));
  return fmt::format("[{:.3f}, {:.3f}]", atan2_degrees(foot.x, foot.z),
                     atan2_degrees(foot.y, length(DVec2(foot.x, foot.z))));
}

DVec3 up_over(const Space& space, const DVec3& point) {
  return space.radius > 0 ? unit(point, DVec3(0, 1, 0)) : DVec3(0, 1, 0);
}

DVec3 foot_below(const Space& space, const DVec3& point) {
  return space.radius > 0 ? up_over(space, point) * space.radius : DVec3(point.x, 0, point.z);
}

PlanFrame frame_on(const Space& space, const DVec3& foot) {
  PlanFrame frame = PlanFrame::facing(foot, up_over(space, foot));
  frame.radius = space.radius;
  return frame;
}

double room_on_map(const Space& space, const DVec3& foot) {
  return space.size ? std::min({foot.x, foot.z, space.size->x - foot.x, space.size->y - foot.z}) : 1e30;
}

std::vector<DVec3> curve_through(const Space& space, std::span<const DVec3> feet, double pitch) {
  const std::size_t last = feet.size() - 1;
  const bool is_closed = last > 2 && feet[0] == feet[last];
  // The rate of change at a foot, for a parameter that grows by the square root of the distance.
  const auto tangent = [&](std::size_t i) {
    const DVec3 before = i > 0 ? feet[i] - feet[i - 1] : (is_closed ? feet[last] - feet[last - 1] : feet[1] - feet[0]);
    const DVec3 after = i < last ? feet[i + 1] - feet[i] : (is_closed ? feet[1] - feet[0] : before);
    const double a = std::sqrt(length(before)) + 1e-9;
    const double b = std::sqrt(length(after)) + 1e-9;
    return before / a + after / b - (before + after) / (a + b);
  };
  std::vector<DVec3> dense{feet[0]};
  for (std::size_t i = 0; i < last; ++i) {
    const DVec3 chord = feet[i + 1] - feet[i];
    const DVec3 from = tangent(i) * std::sqrt(length(chord));
    const DVec3 to = tangent(i + 1) * std::sqrt(length(chord));
    const std::int64_t steps = floor_to_int(3 * length(chord) / pitch) + 1;
    for (std::int64_t step = 1; step <= steps; ++step) {
      const double t = static_cast<double>(step) / static_cast<double>(steps);
      const DVec3 point = feet[i] + (chord * ease(t) + (from * (1 - t) - to * t) * (t * (1 - t)));
      dense.push_back(foot_below(space, point));
    }
  }
  return evenly_spaced(space, dense, pitch);
}

std::vector<DVec3> evenly_spaced(const Space& space, std::span<const DVec3> feet, double pitch) {
  std::vector<double> alongs{0};
  for (std::size_t i = 1; i < feet.size(); ++i) alongs.push_back(alongs.back() + length(feet[i] - feet[i - 1]));
  const std::int64_t steps = std::max<std::int64_t>(round_to_int(alongs.back() / pitch), 1);
  std::vector<DVec3> even{feet.front()};
  std::size_t end = 1;
  for (std::int64_t step = 1; step < steps; ++step) {
    const double along = alongs.back() * static_cast<double>(step) / static_cast<double>(steps);
    while (alongs[end] < along) ++end;
    const double share = (along - alongs[end - 1]) / (alongs[end] - alongs[end - 1]);
    even.push_back(foot_below(space, mix(feet[end - 1], feet[end], share)));
  }
  even.push_back(feet.back());
  return even;
}

std::vector<DVec3> lefts_of(const Space& space, std::span<const DVec3> feet) {
  const std::size_t last = feet.size() - 1;
  const bool is_closed = last > 2 && feet[0] == feet[last];
  std::vector<DVec3> lefts(feet.size());
  for (std::size_t i = 0; i <= last; ++i) {
    const DVec3 along =
        is_closed && i % last == 0 ? feet[1] - feet[last - 1] : feet[std::min(i + 1, last)] - feet[i - (i > 0 ? 1 : 0)];
    lefts[i] = unit(cross(up_over(space, feet[i]), along), frame_on(space, feet[i]).east);
  }
  return lefts;
}

std::vector<std::array<std::size_t, 2>> near_passes(std::span<const DVec3> feet, double distance) {
  const double pitch = length(feet[1] - feet[0]);
  std::vector<std::array<std::size_t, 2>> pairs;
  BallIndex<std::size_t> earlier;
  std::vector<const BallIndex<std::size_t>::Entry*> near;
  for (std::size_t i = 0; i < feet.size(); ++i) {
    earlier.find({feet[i], distance}, near);
    for (const auto* entry : near) {
      const double along = pitch * static_cast<double>(i - entry->item);
      if (along > 1.6 * length(feet[i] - feet[entry->item]) + distance / 2) pairs.push_back({entry->item, i});
    }
    earlier.add(i, {feet[i], 0});
  }
  return pairs;
}

void smooth_along(std::vector<double>& values, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    double before = values.front();
    for (std::size_t i = 1; i + 1 < values.size(); ++i)
      before = std::exchange(values[i], (before + values[i + 1]) / 4 + values[i] / 2);
  }
}

}  // namespace knoll
