#include "hydro/course.hpp"

#include "base/assert.hpp"
#include "field/raster.hpp"

namespace knoll {
namespace {

double ground_at(const Terrain& terrain, const DVec2& place) {
  return bilinear(terrain.heights, place.x / terrain.cell, place.y / terrain.cell);
}

/// The unit vector to the right of the flow.
DVec2 across(const Course& course, std::size_t i) {
  const DVec2 along =
      unit(course[std::min(i + 2, course.size() - 1)].place - course[i < 2 ? 0 : i - 2].place, DVec2(1, 0));
  return {-along.y, along.x};
}

/// Each value becomes a weighted mean of those within `radius(i)` points. The window narrows towards the ends.
template <class T, class Radius>
std::vector<T> smoothed(const std::vector<T>& values, const Radius& radius) {
  std::vector<T> result = values;
  for (std::size_t i = 1; i + 1 < values.size(); ++i) {
    const double reach = std::min({radius(i), 64.0, static_cast<double>(std::min(i + 1, values.size() - i))});
    double total = 1;
    for (std::size_t step = 1; static_cast<double>(step) < reach; ++step) {
      const double weight = ease(1 - static_cast<double>(step) / reach);
      result[i] += (values[i - step] + values[i + step]) * weight;
      total += 2 * weight;
    }
    result[i] /= total;
  }
  return result;
}

template <class T, class Radius>
void smooth(Course& course, T RiverPoint::* member, const Radius& radius) {
  std::vector<T> values(course.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = course[i].*member;
  values = smoothed(values, radius);
  for (std::size_t i = 0; i < values.size(); ++i) course[i].*member = values[i];
}

Course resampled(const Course& course, double step) {
  Course even{course.front()};
  double ahead = step;
  for (std::size_t i = 1; i < course.size(); ++i) {
    const RiverPoint& from = course[i - 1];
    const double span = length(course[i].place - from.place);
    while (ahead < span) {
      even.push_back(
          {mix(from.place, course[i].place, ahead / span), 0, mix(from.width, course[i].width, ahead / span)});
      ahead += step;
    }
    ahead -= span;
  }
  if (ahead > step / 2 && even.size() > 1) even.pop_back();
  even.push_back(course.back());
  return even;
}

/// Smooth noise along a line, from -1 to 1.
double wobble(Random seed, double at) {
  const std::int64_t knot = floor_to_int(at);
  return mix(seed.with(knot).between(-1, 1), seed.with(knot + 1).between(-1, 1), ease(at - static_cast<double>(knot)));
}

/// How far the river can swing at each point: not at all on a steep bed, and not up the sides of its valley.
std::vector<double> room_to_swing(const Course& course, const Terrain& terrain, double meander) {
  std::vector<double> room(course.size());
  for (std::size_t i = 0; i < course.size(); ++i) {
    const auto [place, level, width] = course[i];
    const auto span = static_cast<std::size_t>(3 * width / terrain.cell) + 2;
    const DVec2 before = course[i < span ? 0 : i - span].place;
    const DVec2 after = course[std::min(i + span, course.size() - 1)].place;
    const double fall = (ground_at(terrain, before) - ground_at(terrain, after)) / (length(after - before) + 1e-9);
    const double widest = 3.2 * meander * width * (1 - smoothstep(0.06, 0.25, fall));
    const double floor = ground_at(terrain, place);
    for (int part = 1; part <= 6; ++part) {
      const double swing = widest * part / 6;
      const DVec2 aside = across(course, i) * swing;
      if (std::max(ground_at(terrain, place + aside), ground_at(terrain, place - aside)) > floor + 0.45 * width) break;
      room[i] = swing;
    }
  }
  return smoothed(room, [&](std::size_t i) { return 5 * course[i].width / terrain.cell; });
}

/// The first point that has the sea for a bank, or one past the last.
std::size_t start_of_estuary(const Course& course, const Terrain& terrain) {
  for (std::size_t i = 0; i < course.size(); ++i) {
    const DVec2 aside = across(course, i) * (0.7 * course[i].width + 1.5 * terrain.cell);
    const DVec2& place = course[i].place;
    if (std::min(ground_at(terrain, place + aside), ground_at(terrain, place - aside)) <= terrain.sea_level) return i;
  }
  return course.size();
}

}  // namespace

Course shape_course(Course course, const Terrain& terrain, double meander, std::span<const DVec2> pins, Random seed) {
  KNOLL_ASSERT(course.size() >= 2);
  const auto freedom = [&](const RiverPoint& point, double widths) {
    double share = 1;
    for (const DVec2& pin : pins) share = std::min(share, ease(length(point.place - pin) / (widths * point.width)));
    return share;
  };
  smooth(course, &RiverPoint::width, [&](std::size_t i) { return 4 * course[i].width / terrain.cell; });
  smooth(course, &RiverPoint::place,
         [&](std::size_t i) { return (4 + 2 * course[i].width / terrain.cell) * freedom(course[i], 1.5); });
  course = resampled(course, terrain.cell);

  const std::vector<double> room = room_to_swing(course, terrain, meander);
  const DVec2 last = DVec2(terrain.heights.width - 1, terrain.heights.rows - 1) * terrain.cell;
  Course axis = course;
  smooth(axis, &RiverPoint::place, [&](std::size_t i) { return 3 * room[i] / terrain.cell; });
  double turns = seed.share();
  for (std::size_t i = 1; i + 1 < course.size(); ++i) {
    RiverPoint& point = course[i];
    // Bends are 10 to 14 widths long (Leopold and Wolman 1960).
    turns += terrain.cell / (point.width * (12 + 2 * wobble(seed.with("length"), 2 * turns)));
    const double from_end = static_cast<double>(std::min(i, course.size() - 1 - i)) * terrain.cell;
    const double free = ease(from_end / (3 * point.width)) * freedom(point, 4);
    const double swing = room[i] * (0.7 + 0.3 * wobble(seed.with("swing"), 1.7 * turns));
    const double phase = 360 * turns + 50 * wobble(seed.with("phase"), 1.3 * turns);
    const DVec2 right = across(axis, i);
    // The second term rounds each bend into a loop, where a sine would be a zigzag.
    const DVec2 bend = right * sin_degrees(phase) - DVec2(right.y, -right.x) * (0.25 * sin_degrees(2 * phase));
    const DVec2 moved = mix(point.place, axis[i].place + bend * swing, free);
    point.place = {std::clamp(moved.x, 0.0, last.x), std::clamp(moved.y, 0.0, last.y)};
  }
  course = resampled(course, terrain.cell);
  for (std::size_t i = 1; i < course.size(); ++i) course[i].width = std::max(course[i].width, course[i - 1].width);
  return course;
}

void grade_course(Course& course, const Terrain& terrain, std::optional<double> source, std::optional<double> mouth) {
  KNOLL_ASSERT(!course.empty());
  double level = source.value_or(std::numeric_limits<double>::max());
  const double lowest = mouth.value_or(terrain.sea_level);
  // Smoothing reaches three points upstream, and must not lift the water there.
  const std::size_t estuary = lowest == terrain.sea_level ? start_of_estuary(course, terrain) : course.size();
  for (std::size_t i = 0; i < course.size(); ++i) {
    const auto [place, unset, width] = course[i];
    const DVec2 aside = across(course, i) * (width / 2);
    const double ground =
        std::min({ground_at(terrain, place), ground_at(terrain, place + aside), ground_at(terrain, place - aside)});
    // Beside a lake the ground is its bed, which says nothing of the river's level.
    const double leaving = source ? ease((static_cast<double>(i) - 2) * terrain.cell / (2 * width)) : 1;
    level = std::min(level, mix(source.value_or(ground), ground - 0.06 * width, leaving));
    course[i].level = estuary < course.size() && i + 3 >= estuary ? lowest : std::max(level, lowest);
  }
  smooth(course, &RiverPoint::level, [](std::size_t) { return 4.0; });
  const double excess = course.back().level - mouth.value_or(course.back().level);
  const double ramp = 2 * course.back().width + 4 * excess;
  for (std::size_t i = 0; i < course.size(); ++i) {
    const double from_end = static_cast<double>(course.size() - 1 - i) * terrain.cell - course.back().width / 2;
    course[i].level = std::max(lowest, course[i].level - excess * (1 - ease(from_end / ramp)));
  }
  if (source) course.front().level = std::max(*source, lowest);
  for (std::size_t i = 1; i < course.size(); ++i) course[i].level = std::min(course[i].level, course[i - 1].level);
  if (mouth) course.back().level = *mouth;
}

}  // namespace knoll
