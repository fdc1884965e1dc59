#include "place/roads/geometry.hpp"

#include <numeric>

#include "base/assert.hpp"

namespace knoll::planar {

double length_of(const Line& line) {
  double total = 0;
  for (std::size_t i = 1; i < line.size(); ++i) total += length(line[i] - line[i - 1]);
  return total;
}

std::pair<DVec2, std::size_t> point_along(const Line& line, double distance) {
  KNOLL_ASSERT(line.size() >= 2);
  for (std::size_t i = 0;; ++i) {
    const double own = length(line[i + 1] - line[i]);
    if (distance <= own || i + 2 == line.size())
      return {mix(line[i], line[i + 1], saturate(distance / std::max(own, 1e-9))), i};
    distance -= own;
  }
}

Line resampled(const Line& line, double pitch) {
  KNOLL_ASSERT(line.size() >= 2);
  const double total = length_of(line);
  const auto pieces = static_cast<std::size_t>(std::max<std::int64_t>(round_to_int(total / pitch), 1));
  Line even(pieces + 1, line.back());
  for (std::size_t i = 0; i < pieces; ++i)
    even[i] = point_along(line, total * static_cast<double>(i) / static_cast<double>(pieces)).first;
  return even;
}

double Rectangle::distance_to(const DVec2& from, const DVec2& to) const {
  double least = std::min(distance_to(from), distance_to(to));
  for (const DVec2& corner : corners()) least = std::min(least, distance_between(corner, from, to));
  return least;
}

bool Rectangle::overlaps(const Rectangle& other) const {
  // The separating axis test.
  return std::ranges::none_of(std::array{front, right(), other.front, other.right()}, [&](const DVec2& axis) {
    const auto shadow = [&](const Rectangle& box) {
      return std::fabs(dot(box.right(), axis)) * box.half.x + std::fabs(dot(box.front, axis)) * box.half.y;
    };
    return std::fabs(dot(other.centre - centre, axis)) >= shadow(*this) + shadow(other);
  });
}

Line Rectangle::samples(double pitch) const {
  const DVec2 pieces(std::ceil(2 * half.x / pitch), std::ceil(2 * half.y / pitch));
  Line points;
  for (int row = 0; row <= static_cast<int>(pieces.y); ++row) {
    for (int column = 0; column <= static_cast<int>(pieces.x); ++column)
      points.push_back(at(DVec2(column, row) * 2.0 / pieces - 1.0));
  }
  return points;
}

double Lattice::sample(std::span<const float> values, const DVec2& point) const {
  const DVec2 at(coordinate_of(point.x), coordinate_of(point.y));
  // Conversions to and from unsigned numbers would take several instructions each.
  const std::int64_t column = std::min(static_cast<std::int64_t>(at.x), 2 * half_ - 1);
  const std::int64_t row = std::min(static_cast<std::int64_t>(at.y), 2 * half_ - 1);
  const auto along = [&](std::size_t node) {
    return mix(double{values[node]}, double{values[node + 1]}, at.x - static_cast<double>(column));
  };
  const auto first = static_cast<std::size_t>(row * (2 * half_ + 1) + column);
  return mix(along(first), along(first + side()), at.y - static_cast<double>(row));
}

std::vector<std::uint32_t> Lattice::nearest_marked(const std::vector<bool>& marks) const {
  KNOLL_ASSERT(marks.size() == size());
  struct Found {
    std::int32_t column;
    std::int32_t row;
  };
  const auto first = static_cast<std::size_t>(std::find(marks.begin(), marks.end(), true) - marks.begin());
  if (first == marks.size()) return {};
  const auto own = [&](std::size_t node) {
    return Found{static_cast<std::int32_t>(node % side()), static_cast<std::int32_t>(node / side())};
  };
  std::vector<Found> found(size());
  for (std::size_t node = 0; node < size(); ++node) found[node] = own(marks[node] ? node : first);
  // Danielsson's distance transform: sweeping from each corner, a node adopts a neighbour's answer if that is nearer.
  const auto count = static_cast<std::int32_t>(side());
  for (const auto& [right, down] : {std::pair(1, 1), std::pair(-1, -1), std::pair(-1, 1), std::pair(1, -1)}) {
    for (std::int32_t j = 0; j < count; ++j) {
      for (std::int32_t i = 0; i < count; ++i) {
        const Found here{right > 0 ? i : count - 1 - i, down > 0 ? j : count - 1 - j};
        const auto squared = [&](const Found& mark) {
          return (mark.column - here.column) * (mark.column - here.column) +
                 (mark.row - here.row) * (mark.row - here.row);
        };
        Found* const best = &found[static_cast<std::size_t>(here.row) * side() + static_cast<std::size_t>(here.column)];
        const std::ptrdiff_t above = -static_cast<std::ptrdiff_t>(down) * count;
        if (i > 0 && squared(best[-right]) < squared(*best)) *best = best[-right];
        if (j > 0 && squared(best[above]) < squared(*best)) *best = best[above];
      }
    }
  }
  std::vector<std::uint32_t> nearest(size());
  std::ranges::transform(found, nearest.begin(),
                         [&](const Found& mark) { return static_cast<std::uint32_t>(mark.row * count + mark.column); });
  return nearest;
}

std::vector<float> Lattice::distances_to(const std::vector<bool>& marks) const {
  const std::vector<std::uint32_t> nearest = nearest_marked(marks);
  std::vector<float> distances(size(), 1e6F);
  for (std::size_t node = 0; node < nearest.size(); ++node)
    distances[node] = static_cast<float>(length(point(node) - point(nearest[node])));
  return distances;
}

void Lattice::blur(std::vector<float>& values, const std::vector<bool>& changed, const std::vector<bool>& read,
                   int passes) const {
  KNOLL_ASSERT(values.size() == size() && changed.size() == size() && read.size() == size());
  // A neighbour that is not read is listed as the node itself, which pulls with 0.
  struct Stencil {
    std::uint32_t node;
    std::array<std::uint32_t, 4> others;
  };
  std::vector<Stencil> stencils;
  for (std::uint32_t node = 0; node < size(); ++node) {
    if (!changed[node]) continue;
    Stencil& stencil = stencils.emplace_back(Stencil{node, {node, node, node, node}});
    std::size_t count = 0;
    beside(node, [&](std::size_t other) {
      if (read[other]) stencil.others[count++] = static_cast<std::uint32_t>(other);
    });
  }
  std::vector<float> next = values;
  for (int pass = 0; pass < passes; ++pass) {
    for (const auto& [node, others] : stencils) {
      float pull = 0;
      for (const std::uint32_t other : others) pull += values[other] - values[node];
      next[node] = values[node] + pull / 5;
    }
    values.swap(next);
  }
}

std::vector<std::uint32_t> order_of(std::span<const double> keys) {
  std::vector<std::uint32_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::stable_sort(order, {}, [&](std::uint32_t i) { return keys[i]; });
  return order;
}

}  // namespace knoll::planar
