#include "cells/marks.hpp"

#include <fmt/format.h>

#include <utility>

namespace knoll::cells {
namespace {

constexpr std::int64_t most_cells_a_side = 4096;

Bytes marks_in(const Raster& raster) {
  Bytes grid(raster.width(), raster.rows());
  std::visit(
      [&](const auto& image) {
        const bool is_float = std::is_floating_point_v<typename decltype(image.values)::value_type>;
        const double white = is_float ? 1 : std::ldexp(1.0, raster.bits) - 1;
        const std::size_t colors = image.channels < 3 ? 1 : 3;
        for (std::size_t i = 0; i < grid.values.size(); ++i) {
          const auto* const pixel = &image.values[i * image.channels];
          if (image.channels > colors && pixel[colors] < white / 2) continue;
          double shade = 0;
          for (std::size_t channel = 0; channel < colors; ++channel) shade += pixel[channel] / white;
          shade /= static_cast<double>(colors);
          grid.values[i] = shade > 2.0 / 3 ? mark::open : (shade > 1.0 / 3 ? mark::breakable : mark::unbreakable);
        }
      },
      raster.samples);
  return grid;
}

Bytes largest_room(const Bytes& marks, std::int64_t unit) {
  if (marks.empty()) return {};
  const Box places{{}, box_of(marks).end - Coord{unit - 1, unit - 1}};
  Bytes is_seen = grid_for<std::uint8_t>(places);
  const auto enter = [&](Coord place, std::vector<Coord>& part) {
    if (!places.contains(place) || std::exchange(at(is_seen, place), 1) != 0) return;
    bool fits = true;
    Box::square(place, unit).for_each([&](Coord cell) { fits = fits && at(marks, cell) <= mark::open; });
    if (fits) part.push_back(place);
  };
  Bytes room = grid_for<std::uint8_t>(box_of(marks));
  std::size_t largest = 0;
  places.for_each([&](Coord first) {
    std::vector<Coord> part;
    enter(first, part);
    for (std::size_t next = 0; next < part.size();) {
      const Coord place = part[next++];
      for (const Coord step : steps) enter(place + step, part);
    }
    if (part.size() < largest) return;
    if (part.size() > std::exchange(largest, part.size())) std::ranges::fill(room.values, 0);
    for (const Coord place : part) Box::square(place, unit).for_each([&](Coord cell) { at(room, cell) = 1; });
  });
  return room;
}

}  // namespace

Marks::Marks(const Design& design, const Loader& loader, Diagnostics& faults)
    : design_(design),
      has_templates_(std::ranges::any_of(design.types, [](const Type& type) { return !type.marks.empty(); })) {
  marks_.reserve(design.settings.marks.size());
  for (const TileMark& settings : design.settings.marks)
    marks_.push_back(read(settings, tiles_path("marks") / marks_.size(), loader, faults));
}

Marks::Mark Marks::read(const TileMark& settings, const Path& path, const Loader& loader, Diagnostics& faults) const {
  const auto refuse = [&](std::string message, std::string hint, Severity severity = Severity::error) {
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path, .severity = severity});
    return Mark{};
  };
  if (std::ranges::count(std::array{settings.points.empty(), settings.grid.empty(), settings.image.empty()}, false) !=
      1)
    return refuse("a mark needs just one of 'points', 'grid' and 'image'", "make a mark of its own for each");
  const double cell = design_.settings.cell_size;
  Mark made{.box = {}, .value = static_cast<std::uint8_t>(mark::open + static_cast<int>(settings.cells))};
  if (!settings.grid.empty()) made.grid = design_.read_grid(settings.grid, path / "grid", faults);
  if (!settings.image.empty()) {
    const Result<SharedRaster> raster =
        loader.raster ? loader.raster(settings.image, {}) : failure("the host gave no loader for rasters");
    if (!raster) {
      return refuse(fmt::format("cannot use the image '{}': {}", settings.image, raster.error()[0].message),
                    raster.error()[0].hint);
    }
    made.grid = marks_in(**raster);
  }
  const Coord corner = cell_at(DVec2(settings.position.x, settings.position.z) / cell);
  made.box = {corner, corner + box_of(made.grid).end};
  made.stroke.reserve(settings.points.size());
  for (const std::vector<double>& point : settings.points) {
    const DVec2 to = DVec2(point.front(), point.back()) / cell;
    // A radius of at least half a cell's diagonal keeps a thin stroke from leaving gaps.
    const Line line{made.stroke.empty() ? to : made.stroke.back().to, to, std::max(settings.radius / cell, 0.71)};
    const Box box = line.bounds(0);
    if (made.stroke.empty()) made.box = box;
    made.box = {{std::min(made.box.first.x, box.first.x), std::min(made.box.first.y, box.first.y)},
                {std::max(made.box.end.x, box.end.x), std::max(made.box.end.y, box.end.y)}};
    made.stroke.push_back(line);
  }
  if (design_.tiles && !made.box.is_empty() && made.box.within({{}, *design_.tiles * design_.side}).is_empty())
    return refuse("this mark lies outside the map's 'size'", "its places are metres from (0, 0)", Severity::warning);
  if (std::max(made.box.size().x, made.box.size().y) > most_cells_a_side) {
    return refuse(fmt::format("this mark is over the limit of {} cells a side", most_cells_a_side),
                  "cut it into several");
  }
  return made;
}

std::uint8_t Marks::Mark::value_at(Coord cell) const {
  if (!box.contains(cell)) return mark::none;
  if (stroke.empty()) return at(grid, cell - box.first);
  const auto covers = [&](const Line& line) { return line.distance_to(middle_of(cell)) <= line.radius; };
  return std::ranges::any_of(stroke, covers) ? value : mark::none;
}

std::uint8_t Marks::with_copies(const Mark& own, Coord cell) const {
  std::uint8_t value = mark::none;
  for (const Turn& turn : design_.symmetry.turns())
    value = std::max(value, own.value_at(design_.symmetry.image(turn, cell, design_.side)));
  return value;
}

Bytes Marks::draw(Coord tile) const {
  const std::int64_t side = design_.side;
  const Box whole = Box::square({}, side);
  Bytes grid;
  if (has_templates_ && !design_.type_of(tile).marks.empty()) {
    const Bytes& drawn = design_.type_of(tile).marks;
    grid = grid_for<std::uint8_t>(whole);
    const Coord size = box_of(drawn).end;
    whole.for_each([&](Coord cell) {
      at(grid, cell) = at(drawn, Coord{(2 * cell.x + 1) * size.x, (2 * cell.y + 1) * size.y} / (2 * side));
    });
    const Symmetry::Origin origin = design_.symmetry.origin_of_tile(tile);
    fold(grid, design_.symmetry.origin_of_tile(origin.place).turns, std::ranges::max);
    grid = origin.turns.front()(grid);
  }
  for (const Mark& own : marks_) {
    const auto touches = [&](const Turn& turn) {
      return own.box.coarsened(side).contains(design_.symmetry.image(turn, tile, 1));
    };
    if (std::ranges::none_of(design_.symmetry.turns(), touches)) continue;
    if (grid.empty()) grid = grid_for<std::uint8_t>(whole);
    whole.for_each([&](Coord cell) {
      if (const std::uint8_t value = with_copies(own, tile * side + cell); value != mark::none) at(grid, cell) = value;
    });
  }
  return grid.empty() || std::ranges::max(grid.values) == mark::none ? Bytes() : grid;
}

std::shared_ptr<const Bytes> Marks::of(Coord tile) const {
  if (is_empty()) return std::make_shared<Bytes>();
  return drawn_.get(tile, [&] { return draw(tile); });
}

std::shared_ptr<const Bytes> Marks::room_in(Coord tile) const {
  if (is_empty()) return std::make_shared<Bytes>();
  return rooms_.get(tile, [&] { return largest_room(*of(tile), design_.unit); });
}

std::set<Coord> Marks::tiles() const {
  std::set<Coord> found;
  for (const Mark& own : marks_) {
    own.box.coarsened(design_.side).for_each([&](Coord tile) {
      if (design_.has(tile)) found.insert(design_.symmetry.origin_of_tile(tile).place);
    });
  }
  return found;
}

Path Marks::author_of(Coord cell) const {
  for (std::size_t i = marks_.size(); i-- > 0;) {
    if (with_copies(marks_[i], cell) != mark::none) return tiles_path("marks") / i;
  }
  return tiles_path("types") / static_cast<std::size_t>(&design_.type_of(cell / design_.side) - design_.types.data()) /
         "grid";
}

}  // namespace knoll::cells
