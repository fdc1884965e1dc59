#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstdint>

#include "base/exact.hpp"
#include "base/segment.hpp"
#include "scene/image.hpp"

namespace knoll::cells {

/// What a cell ends as.
constexpr std::uint8_t open = 0;
constexpr std::uint8_t breakable = 1;
constexpr std::uint8_t unbreakable = 2;

using Bytes = Grid<std::uint8_t>;

/// A column and a row, of cells or of tiles. Columns count east and rows south.
struct Coord {
  std::int64_t x = 0;
  std::int64_t y = 0;

  friend constexpr auto operator<=>(const Coord&, const Coord&) = default;
  friend constexpr Coord operator+(Coord a, Coord b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Coord operator-(Coord a, Coord b) { return {a.x - b.x, a.y - b.y}; }
  friend constexpr Coord operator*(Coord a, std::int64_t factor) { return {a.x * factor, a.y * factor}; }
  /// Rounds down.
  friend constexpr Coord operator/(Coord a, std::int64_t by) { return {floor_div(a.x, by), floor_div(a.y, by)}; }
};

/// North, east, south and west.
constexpr std::array<Coord, 4> steps{{{0, -1}, {1, 0}, {0, 1}, {-1, 0}}};

/// A rectangle of cells or tiles that includes `first` and not `end`.
struct Box {
  Coord first;
  Coord end;

  static constexpr Box square(Coord corner, std::int64_t side) { return {corner, corner + Coord{side, side}}; }

  [[nodiscard]] bool is_empty() const { return end.x <= first.x || end.y <= first.y; }
  [[nodiscard]] Coord size() const { return end - first; }
  [[nodiscard]] bool contains(Coord at) const {
    return at.x >= first.x && at.x < end.x && at.y >= first.y && at.y < end.y;
  }
  [[nodiscard]] Box grown(std::int64_t by) const { return {first - Coord{by, by}, end + Coord{by, by}}; }
  [[nodiscard]] Box within(const Box& other) const {
    return {{std::max(first.x, other.first.x), std::max(first.y, other.first.y)},
            {std::min(end.x, other.end.x), std::min(end.y, other.end.y)}};
  }
  /// The squares of a coarser grid that it touches.
  [[nodiscard]] Box coarsened(std::int64_t side) const {
    return is_empty() ? Box{} : Box{first / side, (end - Coord{1, 1}) / side + Coord{1, 1}};
  }

  /// Row by row.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int64_t y = first.y; y < end.y; ++y) {
      for (std::int64_t x = first.x; x < end.x; ++x) visit(Coord{x, y});
    }
  }
};

/// One value for each place in a box.
template <class T>
Grid<T> grid_for(const Box& box, T fill = {}) {
  if (box.is_empty()) return {};
  return {static_cast<std::size_t>(box.size().x), static_cast<std::size_t>(box.size().y), 1, fill};
}

template <class T>
Box box_of(const Grid<T>& grid) {
  return {{}, {static_cast<std::int64_t>(grid.width), static_cast<std::int64_t>(grid.rows)}};
}

/// The value of a grid with one channel.
template <class AnyGrid>
auto& at(AnyGrid& grid, Coord place) {
  return grid.values[static_cast<std::size_t>(place.y) * grid.width + static_cast<std::size_t>(place.x)];
}

/// Copies what two grids have in common. Each lies with its first value at the given place.
inline void paste(const Bytes& from, Coord from_corner, Bytes& to, Coord to_corner) {
  const Box common = Box{from_corner, from_corner + box_of(from).end}.within({to_corner, to_corner + box_of(to).end});
  for (Coord row = common.first; row.y < common.end.y && !common.is_empty(); ++row.y)
    std::copy_n(&at(from, row - from_corner), common.size().x, &at(to, row - to_corner));
}

inline DVec2 to_vector(Coord place) { return {place.x, place.y}; }
inline DVec2 middle_of(Coord cell) { return to_vector(cell) + 0.5; }
inline Coord cell_at(const DVec2& point) { return {floor_to_int(point.x), floor_to_int(point.y)}; }

/// A straight stroke of a round brush, in cells.
struct Line {
  DVec2 from;
  DVec2 to;
  double radius = 0;

  /// The distance from a point to the stroke's centre line.
  [[nodiscard]] double distance_to(const DVec2& point) const { return distance_from_segment(point - from, to - from); }
  /// Holds every cell whose middle is within `margin` of the stroke.
  [[nodiscard]] Box bounds(double margin) const {
    return {cell_at(DVec2(std::min(from.x, to.x), std::min(from.y, to.y)) - (radius + margin)),
            cell_at(DVec2(std::max(from.x, to.x), std::max(from.y, to.y)) + (radius + margin + 1))};
  }
};

}  // namespace knoll::cells
