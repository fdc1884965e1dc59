// The error of a triangle on a planet. Its edges are straight in space, and so curved by column and row: the samples
// that it answers for are those whose verticals pass through it.

#include <limits>

#include "mesh/simplify_parts.hpp"

namespace knoll {
namespace {

struct Box {
  int left;
  int right;
  int top;
  int bottom;
};

Box box_of(const GridTriangle& triangle) {
  const auto [left, right] = std::minmax({triangle[0].column, triangle[1].column, triangle[2].column});
  const auto [top, bottom] = std::minmax({triangle[0].row, triangle[1].row, triangle[2].row});
  return {left, right, top, bottom};
}

GridPoint grid_point(int column, int row) {
  return {static_cast<std::int16_t>(column), static_cast<std::int16_t>(row)};
}

std::size_t index_of(const Gauge& gauge, int column, int row) {
  return static_cast<std::size_t>(row) * gauge.relief.heights.width + static_cast<std::size_t>(column);
}

/// The open sample nearest to a triangle's middle that would do away with it.
Misfit breaker_of(const Gauge& gauge, const GridTriangle& triangle) {
  const Box box = box_of(triangle);
  const DVec2 thrice_middle(triangle[0].column + triangle[1].column + triangle[2].column,
                            triangle[0].row + triangle[1].row + triangle[2].row);
  Misfit misfit;
  double nearest = std::numeric_limits<double>::max();
  for (int row = box.top; row <= box.bottom; ++row) {
    for (int column = box.left; column <= box.right; ++column) {
      const DVec2 way = 3.0 * DVec2(column, row) - thrice_middle;
      const double distance = way.x * way.x + way.y * way.y;
      if (distance >= nearest || std::isnan(gauge.open[index_of(gauge, column, row)]) ||
          !is_in_circle(triangle, grid_point(column, row)))
        continue;
      nearest = distance;
      misfit = {std::numeric_limits<float>::max(), grid_point(column, row)};
    }
  }
  return misfit;
}

/// The upright plane through an edge.
struct Wall {
  DVec3 inward;
  double offset;  ///< It stands a little outside, so that a sample on an edge counts for both triangles.
  int facing;     ///< -1 if it is toward the first row, 1 toward the last, 0 along a column.

  [[nodiscard]] bool admits(const DVec3& point) const { return dot(inward, point) >= offset; }
};

class Facet {
 public:
  Facet(const Gauge& gauge, const GridTriangle& triangle) : gauge_(gauge), box_(box_of(triangle)) {
    std::array<DVec3, 3> corners{};
    double reach = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      corners[i] = gauge.relief.points[index_of(gauge, triangle[i].column, triangle[i].row)];
      reach = std::max(reach, largest_part(corners[i] - gauge.relief.origin));
    }
    anchor_ = corners[0];
    normal_ = cross(corners[1] - anchor_, corners[2] - anchor_);
    // As floats, both the vertices and the samples move.
    const double shift = 2 * float_rounding * reach + 0x1p-48 * largest_part(anchor_);
    margin_ = shift * sum_of_parts(normal_);
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t next = (i + 1) % 3;
      const DVec3 inward = cross(corners[i], corners[next] - corners[i]);
      const int across = triangle[next].column - triangle[i].column;
      walls_[i] = {inward, -shift * sum_of_parts(inward), std::clamp(across, -1, 1)};
      is_sound_ = is_sound_ && dot(corners[i], corners[next]) > 0 && dot(normal_, anchor_) > -walls_[i].offset;
    }
  }

  /// Whether it faces up and spans less than a right angle. The bend can turn a sliver over.
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  Misfit measure() {
    // Columns are great circles, so an edge keeps between those of its ends. Rows of latitude are not.
    int top = box_.top;
    int bottom = box_.bottom;
    while (top > 0 && reaches(top - 1, -1)) --top;
    while (static_cast<std::size_t>(bottom) + 1 < gauge_.relief.heights.rows && reaches(bottom + 1, 1)) ++bottom;
    Misfit misfit;
    double worst = gauge_.max_error;
    for (int row = top; row <= bottom; ++row) {
      for (int column = box_.left; column <= box_.right; ++column) {
        const std::size_t i = index_of(gauge_, column, row);
        const DVec3& point = gauge_.relief.points[i];
        if (!walls_[0].admits(point) || !walls_[1].admits(point) || !walls_[2].admits(point)) continue;
        const double error =
            (std::fabs(dot(normal_, point - anchor_)) + margin_) * length(point) / std::fabs(dot(normal_, point));
        if (error <= worst || std::isnan(gauge_.open[i])) continue;
        worst = error;
        misfit = {static_cast<float>(std::min(1e38, error)), grid_point(column, row)};
      }
    }
    return misfit;
  }

 private:
  /// Whether the edges that face one way bulge out past a sample of a row.
  [[nodiscard]] bool reaches(int row, int facing) const {
    for (int column = box_.left; column <= box_.right; ++column) {
      const DVec3& point = gauge_.relief.points[index_of(gauge_, column, row)];
      if (std::ranges::all_of(walls_, [&](const Wall& wall) { return wall.facing != facing || wall.admits(point); }))
        return true;
    }
    return false;
  }

  const Gauge& gauge_;
  Box box_;
  DVec3 anchor_{0};
  DVec3 normal_{0};
  double margin_ = 0;
  std::array<Wall, 3> walls_{};
  bool is_sound_ = true;
};

}  // namespace

Misfit bent_misfit(const Gauge& gauge, const GridTriangle& triangle) {
  Facet facet(gauge, triangle);
  return facet.is_sound() ? facet.measure() : breaker_of(gauge, triangle);
}

}  // namespace knoll
