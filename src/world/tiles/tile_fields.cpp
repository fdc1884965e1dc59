// The cells of a tile map as fields, by which materials and scatter follow them.

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "cells/cell_map.hpp"
#include "field/raster.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {
namespace {

using cells::Box;
using cells::Coord;
using cells::Layers;

using Reading = float (*)(const Layers&, Coord);

template <std::uint8_t Value>
float has_value(const Layers& layers, Coord cell) {
  return cells::at(layers.cells, cell) == Value ? 1 : 0;
}

float has_resource(const Layers& layers, Coord cell) { return cells::at(layers.resources, cell) != 0 ? 1 : 0; }

float trail_in(const Layers& layers, Coord cell) {
  return has_value<cells::open>(layers, cell) * static_cast<float>(cells::at(layers.trails, cell)) / 255;
}

/// The shares of three cells in a row, for a place in the middle one.
std::array<float, 3> spline_shares(double place, std::int64_t cell) {
  const auto t = static_cast<float>(place - static_cast<double>(cell));
  return {0.5F * (1 - t) * (1 - t), 0.5F + t * (1 - t), 0.5F * t * t};
}

/// Blends the nearest nine cells with a quadratic B-spline, which shows no corners.
template <Reading reading>
class CellSampler {
 public:
  static void sample(const cells::CellMap& map, const Positions& positions, std::span<float> out, Scratch& scratch) {
    CellSampler sampler(map);
    if (positions.is_grid) {
      sampler.sample_grid(positions, out, scratch);
    } else {
      for_each_place(positions, map.design().settings.cell_size,
                     [&](std::size_t i, double x, double y) { out[i] = sampler.at({x, y}); });
    }
  }

 private:
  explicit CellSampler(const cells::CellMap& map) : map_(map), side_(map.design().side) {}

  float at(const DVec2& place) {
    const Coord cell = cells::cell_at(place);
    const std::array across = spline_shares(place.x, cell.x);
    const std::array down = spline_shares(place.y, cell.y);
    move_to(cell);
    float sum = 0;
    for (std::size_t i = 0; i < around_.size(); ++i) sum += across[i % 3] * down[i / 3] * around_[i];
    return saturate(sum);
  }

  /// The same sums, a row at a time. A mesh has several rows in each row of cells, and these share their readings.
  void sample_grid(const Positions& grid, std::span<float> out, Scratch& scratch) {
    const double size = map_.design().settings.cell_size;
    const std::size_t width = grid.axes[0].size();
    const Buffer<std::int64_t> columns = scratch.take<std::int64_t>(width);
    const Buffer<> across = scratch.take(3 * width);
    const Buffer<> readings = scratch.take(9 * width);
    for (std::size_t x = 0; x < width; ++x) {
      const double place = grid.axes[0][x] / size;
      columns[x] = cells::cell_at({place, 0}).x;
      for (std::size_t i = 0; i < 3; ++i) across[i * width + x] = spline_shares(place, columns[x])[i];
    }
    std::optional<std::int64_t> held;
    for (std::size_t y = 0; y < grid.axes[1].size(); ++y) {
      const double place = grid.axes[1][y] / size;
      const std::int64_t row = cells::cell_at({0, place}).y;
      for (std::size_t x = 0; held != row && x < width; ++x) {
        move_to({columns[x], row});
        for (std::size_t i = 0; i < 9; ++i) readings[i * width + x] = around_[i];
      }
      held = row;
      const std::array down = spline_shares(place, row);
      const std::span<float> line = out.subspan(y * width, width);
      std::ranges::fill(line, 0.0F);
      for (std::size_t i = 0; i < 9; ++i) {
        for (std::size_t x = 0; x < width; ++x)
          line[x] += across[i % 3 * width + x] * down[i / 3] * readings[i * width + x];
      }
      for (float& value : line) value = saturate(value);
    }
  }

  void move_to(Coord cell) {
    if (std::exchange(middle_, cell) == cell) return;
    const Coord first = cell - Coord{1, 1};
    const bool is_in_tile = box_.contains(first) && box_.contains(cell + Coord{1, 1});
    for (std::int64_t i = 0; i < 9; ++i) {
      const Coord near = first + Coord{i % 3, i / 3};
      around_[static_cast<std::size_t>(i)] = is_in_tile ? reading(*tile_, near - box_.first) : read(near);
    }
  }

  float read(Coord cell) {
    if (const std::optional<Coord>& tiles = map_.design().tiles; tiles && !box_.contains(cell)) {
      cell = {std::clamp<std::int64_t>(cell.x, 0, tiles->x * side_ - 1),
              std::clamp<std::int64_t>(cell.y, 0, tiles->y * side_ - 1)};
    }
    if (!box_.contains(cell)) {
      const Coord place = cell / side_;
      auto& [held, layers] = tiles_[static_cast<std::size_t>((place.x & 1) + 2 * (place.y & 1))];
      if (!layers || held != place) layers = map_.finished(held = place);
      box_ = Box::square(place * side_, side_);
      tile_ = layers.get();
    }
    return reading(*tile_, cell - box_.first);
  }

  const cells::CellMap& map_;
  std::optional<Coord> middle_;
  std::array<float, 9> around_{};  ///< The readings of `middle_` and its neighbours, row by row.
  std::int64_t side_;
  Box box_;
  const Layers* tile_ = nullptr;  ///< The one that covers `box_`.
  /// Any four tiles that meet have a slot each. Asking the map for a tile takes a lock that all threads share, and a
  /// blend at a border would otherwise do that several times for each sample.
  std::array<std::pair<Coord, std::shared_ptr<const Layers>>, 4> tiles_;
};

struct CellField {
  const char* name;
  Reading reading;
  void (*sample)(const cells::CellMap&, const Positions&, std::span<float>, Scratch&);
};

template <Reading reading>
CellField cell_field(const char* name) {
  return {name, reading, CellSampler<reading>::sample};
}

}  // namespace

void define_cell_fields(const std::shared_ptr<const cells::CellMap>& map, FieldCompiler& fields) {
  // A mesh whose vertices are more than this many cells apart gets the field's mean. Single cells would alias there,
  // and each vertex would need a whole tile to be generated.
  constexpr double coarsest = 8;
  const Layers some = map->read(map->on_map(Box::square({}, 4 * map->design().side)));
  for (const CellField& entry :
       {cell_field<has_value<cells::open>>("open"), cell_field<has_value<cells::breakable>>("breakable"),
        cell_field<has_value<cells::unbreakable>>("unbreakable"), cell_field<has_resource>("resources"),
        cell_field<trail_in>("trails")}) {
    double sum = 0;
    cells::box_of(some.cells).for_each([&](Coord cell) { sum += entry.reading(some, cell); });
    const auto mean = static_cast<float>(sum / static_cast<double>(std::max<std::size_t>(some.cells.values.size(), 1)));
    const Step step = [map, mean, sample = entry.sample, is_empty = some.cells.empty()](const LayerWork& work) {
      const Positions& positions = work.batch.positions;
      const double size = map->design().settings.cell_size;
      const std::span<const double> columns = positions.axes[0];
      const bool is_mesh = positions.is_grid && columns.size() > 1 && !work.batch.traits.of(Trait::slope).empty();
      if (is_empty || (is_mesh && columns[1] - columns[0] > 1.001 * coarsest * size)) {
        std::ranges::fill(work.out, mean);
        return;
      }
      sample(*map, positions, work.out, work.batch.scratch);
    };
    // These fields may not shape the ground. They depend on the mesh's spacing, and all levels must agree on heights.
    fields.define(entry.name, step, true);
  }
}

}  // namespace knoll
