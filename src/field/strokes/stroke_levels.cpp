#include "field/strokes/stroke_levels.hpp"

#include <algorithm>
#include <memory>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

/// The mean of the ground in each cell of a lattice near a path, read through a quadratic B-spline. That keeps any even
/// slope as it is.
class BlurLattice {
 public:
  BlurLattice(const StrokePath& path, const Space& space, const StrokeLevels& ground)
      : origin_(path.points.front()), cell_(path.radius / 2.5), depth_(space.dimensions == 3 ? 1 : 0) {
    for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
      const DVec3& from = path.points[i];
      const DVec3& to = path.points[i + 1];
      const double steps = std::floor(length(to - from) / path.radius) + 1;
      // Each ball holds the brush for half a step either way.
      const double reach = 1.01 * path.radius + length(to - from) / (2 * steps);
      for (int step = 0; step < steps; ++step) add_nodes({mix(from, to, (step + 0.5) / steps), reach}, space.radius);
    }
    std::ranges::sort(nodes_);
    nodes_.erase(std::unique(nodes_.begin(), nodes_.end()), nodes_.end());
    constexpr std::size_t at_once = 1024;
    for (std::size_t first = 0; first < nodes_.size(); first += at_once)
      add_means(std::span(nodes_).subspan(first, std::min(at_once, nodes_.size() - first)), space.radius, ground);
  }

  [[nodiscard]] std::vector<float> sample(std::span<const DVec3> points) const {
    std::vector<float> levels(points.size());
    std::optional<Node> middle;
    std::array<float, 27> around{};
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Node node = node_at(points[i]);
      if (middle != node) around = means_around(middle.emplace(node));
      const DVec3 offset = (points[i] - point_of(node)) / cell_;
      const std::array across = weights_at(offset.x);
      const std::array down = weights_at(offset.y);
      const std::array deep = depth_ == 0 ? std::array{1.0, 0.0, 0.0} : weights_at(offset.z);
      double sum = 0;
      for (std::size_t k = 0; k < (depth_ == 0 ? 9 : around.size()); ++k)
        sum += across[k % 3] * down[k / 3 % 3] * deep[k / 9] * around[k];
      levels[i] = static_cast<float>(sum);
    }
    return levels;
  }

 private:
  /// Whole cells along the third axis, the second and the first, so that sorted nodes lie in rows.
  using Node = std::array<std::int64_t, 3>;

  static std::array<double, 3> weights_at(double offset) {
    return {0.5 * (0.5 - offset) * (0.5 - offset), 0.75 - offset * offset, 0.5 * (0.5 + offset) * (0.5 + offset)};
  }

  [[nodiscard]] Node node_at(const DVec3& point) const {
    const DVec3 cells = (point - origin_) / cell_;
    return {round_to_int(cells.z), round_to_int(cells.y), round_to_int(cells.x)};
  }

  [[nodiscard]] DVec3 point_of(const Node& node) const { return origin_ + DVec3(node[2], node[1], node[0]) * cell_; }

  /// Adds all the nodes that the points of a ball read. On a sphere those are only the ones near its surface.
  void add_nodes(const Ball& ball, double sphere) {
    const double support = (depth_ == 0 ? 2.13 : 2.6) * cell_;
    const std::int64_t most = floor_to_int((ball.radius + support) / cell_) + 1;
    const Node middle = node_at(ball.centre);
    for (std::int64_t z = -most * depth_; z <= most * depth_; ++z) {
      for (std::int64_t y = -most; y <= most; ++y) {
        for (std::int64_t x = -most; x <= most; ++x) {
          const Node node{middle[0] + z, middle[1] + y, middle[2] + x};
          const DVec3 point = point_of(node);
          const bool is_off_sphere = sphere > 0 && std::fabs(length(point) - sphere) > support;
          if (!is_off_sphere && length(point - ball.centre) <= ball.radius + support) nodes_.push_back(node);
        }
      }
    }
  }

  void add_means(std::span<const Node> nodes, double sphere, const StrokeLevels& ground) {
    const std::size_t side = depth_ == 0 ? 4 : 2;
    const std::size_t count = depth_ == 0 ? 16 : 8;
    const auto share = [&](std::size_t k) {
      return (static_cast<double>(k % side) + 0.5) / static_cast<double>(side) - 0.5;
    };
    std::vector<DVec3> points;
    points.reserve(nodes.size() * count);
    for (const Node& node : nodes) {
      for (std::size_t k = 0; k < count; ++k) {
        const DVec3 offset(share(k), share(k / side), depth_ == 0 ? 0 : share(k / (side * side)));
        const DVec3 point = point_of(node) + offset * cell_;
        points.push_back(sphere > 0 ? unit(point, DVec3(0, 1, 0)) * sphere : point);
      }
    }
    const std::vector<float> levels = ground(points);
    KNOLL_ASSERT(levels.size() == points.size());
    for (std::size_t first = 0; first < levels.size(); first += count) {
      double sum = 0;
      for (std::size_t k = 0; k < count; ++k) sum += levels[first + k];
      means_.push_back(static_cast<float>(sum / static_cast<double>(count)));
    }
  }

  /// A node that the lattice lacks takes the mean of a stored one. Only a point off a planet's surface asks for one.
  [[nodiscard]] std::array<float, 27> means_around(const Node& middle) const {
    std::array<float, 27> around{};
    std::size_t count = 0;
    for (std::int64_t z = -depth_; z <= depth_ && !nodes_.empty(); ++z) {
      for (std::int64_t y = -1; y <= 1; ++y) {
        const auto row = std::ranges::lower_bound(nodes_, Node{middle[0] + z, middle[1] + y, middle[2] - 1});
        const auto first = static_cast<std::size_t>(row - nodes_.begin());
        for (std::size_t x = 0; x < 3; ++x) around[count++] = means_[std::min(first + x, means_.size() - 1)];
      }
    }
    return around;
  }

  DVec3 origin_;
  double cell_;
  std::int64_t depth_;       ///< 1 if the space has a third axis, and otherwise 0.
  std::vector<Node> nodes_;  ///< Sorted.
  std::vector<float> means_;
};

/// How far along a path a point lies. Near a bend it blends what the straight lines on either side say, so that a ramp
/// has no step there.
double distance_along(const StrokePath& path, const DVec3& point) {
  double before = 0;
  double sum = 0;
  double weights = 0;
  for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
    const DVec3 line = path.points[i + 1] - path.points[i];
    const double size = length(line);
    if (size == 0) continue;
    const DVec3 offset = point - path.points[i];
    const double along = dot(offset, line) / size;
    const DVec3 aside = (offset - line * saturate(along / size)) / path.radius;
    const double nearness = std::max(1.02 - dot(aside, aside), 0.0);
    sum += nearness * nearness * (before + along);
    weights += nearness * nearness;
    before += size;
  }
  return weights > 0 ? sum / weights : 0;
}

}  // namespace

double radii_along(const StrokePath& path) {
  double sum = 0;
  for (std::size_t i = 0; i + 1 < path.points.size(); ++i) sum += length(path.points[i + 1] - path.points[i]);
  return sum / path.radius;
}

StrokeLevels ramp_levels(StrokePath path, float start, float end) {
  const double whole = radii_along(path) * path.radius;
  return [path = std::move(path), whole, start, end](std::span<const DVec3> points) {
    std::vector<float> levels(points.size());
    std::ranges::transform(points, levels.begin(), [&](const DVec3& point) {
      return whole > 0 ? mix(start, end, static_cast<float>(saturate(distance_along(path, point) / whole))) : end;
    });
    return levels;
  };
}

StrokeLevels smoothed_levels(const StrokePath& path, const Space& space, const StrokeLevels& ground) {
  return [lattice = std::make_shared<const BlurLattice>(path, space, ground)](std::span<const DVec3> points) {
    return lattice->sample(points);
  };
}

}  // namespace knoll
