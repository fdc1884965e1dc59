// The error of a triangle on a planet. Its edges are straight in space, and therefore curved in columns and rows. A
// triangle is measured against the samples whose vertical lines pass through it.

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

std::size_t index_of(const ErrorContext& context, int column, int row) {
  return static_cast<std::size_t>(row) * context.relief.heights.width + static_cast<std::size_t>(column);
}

/// For a triangle that must go: the candidate sample nearest to its centroid that lies in its circumcircle, so that
/// inserting the sample removes the triangle.
WorstSample sample_that_removes(const ErrorContext& context, const GridTriangle& triangle) {
  const Box box = box_of(triangle);
  const DVec2 thrice_middle(triangle[0].column + triangle[1].column + triangle[2].column,
                            triangle[0].row + triangle[1].row + triangle[2].row);
  WorstSample worst_sample;
  double nearest = std::numeric_limits<double>::max();
  for (int row = box.top; row <= box.bottom; ++row) {
    for (int column = box.left; column <= box.right; ++column) {
      const DVec2 way = 3.0 * DVec2(column, row) - thrice_middle;
      const double distance = way.x * way.x + way.y * way.y;
      if (distance >= nearest || std::isnan(context.open[index_of(context, column, row)]) ||
          !is_in_circle(triangle, grid_point(column, row)))
        continue;
      nearest = distance;
      worst_sample = {std::numeric_limits<float>::max(), grid_point(column, row)};
    }
  }
  return worst_sample;
}

/// The plane through an edge and the planet's centre.
struct Wall {
  DVec3 inward;
  double offset;  ///< It stands a little outside, so that a sample on an edge counts for both triangles.
  int facing;     ///< -1 if it is toward the first row, 1 toward the last, 0 along a column.

  [[nodiscard]] bool admits(const DVec3& point) const { return dot(inward, point) >= offset; }
};

class Facet {
 public:
  Facet(const ErrorContext& context, const GridTriangle& triangle) : context_(context), box_(box_of(triangle)) {
    std::array<DVec3, 3> corners{};
    double reach = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      corners[i] = context.relief.points[index_of(context, triangle[i].column, triangle[i].row)];
      reach = std::max(reach, largest_part(corners[i] - context.relief.origin));
    }
    anchor_ = corners[0];
    normal_ = cross(corners[1] - anchor_, corners[2] - anchor_);
    // Allow for vertices and samples moving when they are rounded to floats.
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

  /// Whether the triangle faces up and spans less than a right angle. The planet's curvature can flip a sliver.
  [[nodiscard]] bool is_sound() const { return is_sound_; }

  WorstSample measure() {
    // Columns are great circles, so an edge stays between the columns of its ends. Rows of latitude are not great
    // circles, so an edge can bulge beyond the rows of its ends.
    int top = box_.top;
    int bottom = box_.bottom;
    while (top > 0 && reaches(top - 1, -1)) --top;
    while (static_cast<std::size_t>(bottom) + 1 < context_.relief.heights.rows && reaches(bottom + 1, 1)) ++bottom;
    WorstSample worst_sample;
    double worst = context_.max_error;
    for (int row = top; row <= bottom; ++row) {
      for (int column = box_.left; column <= box_.right; ++column) {
        const std::size_t i = index_of(context_, column, row);
        const DVec3& point = context_.relief.points[i];
        if (!walls_[0].admits(point) || !walls_[1].admits(point) || !walls_[2].admits(point)) continue;
        const double error =
            (std::fabs(dot(normal_, point - anchor_)) + margin_) * length(point) / std::fabs(dot(normal_, point));
        if (error <= worst || std::isnan(context_.open[i])) continue;
        worst = error;
        worst_sample = {static_cast<float>(std::min(1e38, error)), grid_point(column, row)};
      }
    }
    return worst_sample;
  }

 private:
  /// Whether the edges that face one way bulge out past a sample of a row.
  [[nodiscard]] bool reaches(int row, int facing) const {
    for (int column = box_.left; column <= box_.right; ++column) {
      const DVec3& point = context_.relief.points[index_of(context_, column, row)];
      if (std::ranges::all_of(walls_, [&](const Wall& wall) { return wall.facing != facing || wall.admits(point); }))
        return true;
    }
    return false;
  }

  const ErrorContext& context_;
  Box box_;
  DVec3 anchor_{0};
  DVec3 normal_{0};
  double margin_ = 0;
  std::array<Wall, 3> walls_{};
  bool is_sound_ = true;
};

}  // namespace

WorstSample bent_worst_sample(const ErrorContext& context, const GridTriangle& triangle) {
  Facet facet(context, triangle);
  return facet.is_sound() ? facet.measure() : sample_that_removes(context, triangle);
}

}  // namespace knoll
