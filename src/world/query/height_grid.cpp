#include "world/query/height_grid.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "mesh/grid_mesh.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {
namespace {

constexpr std::size_t height_tile_side = 256;

/// Some of a grid's columns or rows, and the lines of the mesh's vertices that they lie on or between.
struct GridLines {
  struct Place {
    std::size_t line;  ///< An index into `lines`.
    double share;      ///< How far it is toward the next line.
  };

  GridLines(const Domain& domain, const PointGrid& grid, int axis, std::size_t first) {
    const std::optional<DVec2> size = domain.space().size;
    const double end = size ? std::floor((axis == 0 ? size->x : size->y) / domain.cell() + 0.5) : 0;
    std::vector<double> cells(std::min(height_tile_side, grid.count[static_cast<std::size_t>(axis)] - first));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      double at = grid.coordinate(axis, first + i) / domain.spacing(0);
      // A point that is meant to be on a vertex may miss it by rounding, in the game's sums or in these.
      const double nearest = std::floor(at + 0.5);
      if (std::fabs(at - nearest) < 1e-6 + 1e-15 * std::fabs(at)) at = nearest;
      cells[i] = at = size ? std::clamp(at, 0.0, end) : at;
      lines.push_back(floor_to_int(at));
      if (at != std::floor(at)) lines.push_back(lines.back() + 1);
    }
    const bool is_on_lines = lines.size() == cells.size();
    if (!is_on_lines) {
      std::ranges::sort(lines);
      lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    }
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const auto line =
          is_on_lines
              ? i
              : static_cast<std::size_t>(std::ranges::lower_bound(lines, floor_to_int(cells[i])) - lines.begin());
      places.push_back({line, cells[i] - std::floor(cells[i])});
    }
    is_exact = is_on_lines;
  }

  std::vector<std::int64_t> lines;  ///< In finest cells.
  std::vector<Place> places;
  bool is_exact;  ///< Each place is on the line with the same index.
};

/// The altitude on the triangles of the cell that holds a place. `heights` has one for each crossing of the lines.
double altitude_between(std::span<const float> heights, const GridLines& columns, const GridLines& rows,
                        const GridLines::Place& x, const GridLines::Place& z) {
  const std::size_t first = z.line * columns.lines.size() + x.line;
  const std::size_t east = x.share > 0 ? 1 : 0;
  const std::size_t south = z.share > 0 ? columns.lines.size() : 0;
  const std::array corners{heights[first], heights[first + east], heights[first + south],
                           heights[first + south + east]};
  const double nw = corners[0];
  const double ne = corners[1];
  const double sw = corners[2];
  const double se = corners[3];
  if (is_cut_falling(columns.lines[x.line], rows.lines[z.line], corners)) {
    return x.share > z.share ? nw + (ne - nw) * x.share + (se - ne) * z.share
                             : nw + (sw - nw) * z.share + (se - sw) * x.share;
  }
  return x.share + z.share <= 1 ? nw + (ne - nw) * x.share + (sw - nw) * z.share
                                : se + (sw - se) * (1 - x.share) + (ne - se) * (1 - z.share);
}

/// `out` begins at the tile's first point, and has `stride` values from row to row.
void sample_height_tile(const HeightGround& ground, const GridLines& columns, const GridLines& rows,
                        std::span<float> out, std::size_t stride, Scratch& scratch) {
  OwnedPositions positions{{.dimensions = 2, .is_grid = true}};
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const std::vector<std::int64_t>& lines = (axis == 0 ? columns : rows).lines;
    std::ranges::transform(
        lines, positions.allocate(axis, lines.size(), scratch).begin(),
        [cell = ground.domain().cell()](std::int64_t line) { return static_cast<double>(line) * cell; });
  }
  const Buffer<> heights = scratch.take(positions.size());
  ground.levelled().altitudes(positions, heights, scratch);
  const auto to_game = [scale = ground.domain().scale()](double height) {
    return static_cast<float>(scale.to_game(height));
  };
  const std::size_t width = columns.places.size();
  for (std::size_t row = 0; row < rows.places.size(); ++row) {
    float* const line = &out[row * stride];
    if (columns.is_exact && rows.is_exact) {
      std::ranges::transform(heights.subspan(row * width, width), line, to_game);
      continue;
    }
    std::ranges::transform(columns.places, line, [&](const GridLines::Place& place) {
      return to_game(altitude_between(heights, columns, rows, place, rows.places[row]));
    });
  }
}

}  // namespace

Status sample_height_grid(const World& world, const PointGrid& grid, std::span<float> out, Scratch& scratch) {
  const ExactFloatMode mode;
  if (!world.abilities().is_flat)
    return failure("only a flat world has a grid of heights", "use collision chunks for planets and volumes");
  if (Status status = check_grid(world, grid, out.size()); !status || out.empty()) return status;
  if (grid.count[1] != 1) return failure("a grid of heights has a count of 1 along Y");
  for (std::size_t row = 0; row < grid.count[2]; row += height_tile_side) {
    const GridLines rows(world.domain(), grid, 2, row);
    for (std::size_t column = 0; column < grid.count[0]; column += height_tile_side) {
      sample_height_tile(world.heights(), GridLines(world.domain(), grid, 0, column), rows,
                         out.subspan(row * grid.count[0] + column), grid.count[0], scratch);
    }
  }
  return {};
}

}  // namespace knoll
