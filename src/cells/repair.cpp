#include "cells/repair.hpp"

#include <functional>
#include <queue>
#include <tuple>
#include <utility>

#include "base/assert.hpp"
#include "cells/deposits.hpp"

namespace knoll::cells {
namespace {

/// Costs of changing a cell. They are far enough apart that a path goes through a wall's core only if there is no other
/// way, and through a mark only as the last resort.
constexpr std::int64_t wall_price = 1'000'000;
constexpr std::int64_t mark_price = 1'000'000'000'000;
constexpr std::int64_t any_price = std::numeric_limits<std::int64_t>::max();

/// A tile under repair.
struct TileRepair {
  Bytes cells;
  const Bytes& bits;
  const Bytes& marks;
  std::optional<MarkConflict> conflict = {};

  [[nodiscard]] std::uint8_t mark_at(Coord cell) const { return marks.empty() ? mark::none : at(marks, cell); }

  /// The cost of making every cell of a box no harder than `limit`, in the order open, breakable, unbreakable.
  [[nodiscard]] std::int64_t price_of(const Box& box, std::uint8_t limit) const {
    std::int64_t price = 0;
    box.for_each([&](Coord cell) {
      if (at(cells, cell) <= limit) return;
      const std::uint8_t own = mark_at(cell);
      if (own > mark::filled || (own == mark::filled && limit == open)) {
        price += mark_price;
      } else {
        price += (at(bits, cell) & sketched::held_unbreakable) != 0 ? wall_price : 8 + 4 * at(cells, cell);
      }
    });
    return price;
  }

  /// Makes every cell of a box no harder than `limit`, and records the first marked cell that this overrides.
  void soften(const Box& box, std::uint8_t limit, std::string_view goal) {
    box.for_each([&](Coord cell) {
      if (!conflict && price_of(Box::square(cell, 1), limit) >= mark_price) conflict = {cell, std::string(goal)};
      at(cells, cell) = std::min(at(cells, cell), limit);
    });
  }
};

/// Where a square unit can get, by steps along rows and columns, through cells no harder than a limit.
/// Its place is that of its north-western cell.
class Reachability {
 public:
  Reachability(TileRepair& work, std::int64_t width, std::uint8_t limit, Coord root)
      : work_(work),
        width_(width),
        limit_(limit),
        places_{{}, box_of(work.cells).end - Coord{width - 1, width - 1}},
        reached_(grid_for<std::uint8_t>(places_)),
        hopeless_(reached_) {
    spread(root);
  }

  /// Connects any one position in `goals` to the reached area by the cheapest path (Dijkstra's algorithm), unless that
  /// costs `most` or more. `goal` names the target in diagnostics.
  void extend_to(const Box& goals, std::string_view goal, std::int64_t most = any_price) {
    const Box ends = goals.within(places_);
    bool is_settled = false;
    ends.for_each([&](Coord place) { is_settled = is_settled || at(reached_, place) + at(hopeless_, place) > 0; });
    if (is_settled) return;

    using Entry = std::pair<std::int64_t, Coord>;
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    Grid<std::int64_t> prices = grid_for(places_, most);
    Grid<Coord> ways = grid_for<Coord>(places_);
    const auto offer = [&](Coord place, Coord step, std::int64_t price) {
      if (price >= at(prices, place)) return;
      at(prices, place) = price;
      at(ways, place) = step;
      queue.emplace(price, place);
    };
    ends.for_each([&](Coord place) { offer(place, {}, work_.price_of(Box::square(place, width_), limit_)); });
    while (!queue.empty() && at(reached_, queue.top().second) == 0) {
      const Entry entry = queue.top();
      queue.pop();
      if (entry.first > at(prices, entry.second)) continue;
      for (const Coord step : steps) {
        const Coord next = entry.second + step;
        if (places_.contains(next)) offer(next, step, entry.first + 1 + work_.price_of(front_of(next, step), limit_));
      }
    }
    if (queue.empty()) {
      places_.for_each([&](Coord place) {
        if (at(prices, place) < most) at(hopeless_, place) = 1;
      });
      return;
    }
    for (Coord place = queue.top().second;; place = place - at(ways, place)) {
      work_.soften(Box::square(place, width_), limit_, goal);
      if (at(ways, place) == Coord{}) break;
    }
    spread(queue.top().second);
  }

  /// 1 for each cell that the unit can cover.
  [[nodiscard]] Bytes cover() const {
    Bytes covered = grid_for<std::uint8_t>(box_of(work_.cells));
    Box::square({}, width_).for_each([&](Coord part) {
      for (std::int64_t y = 0; y < places_.end.y; ++y) {
        std::uint8_t* const row = &at(covered, part + Coord{0, y});
        std::transform(row, row + places_.end.x, &at(reached_, {0, y}), row, std::bit_or());
      }
    });
    return covered;
  }

 private:
  /// The cells that a step to a place newly covers.
  [[nodiscard]] Box front_of(Coord place, Coord step) const {
    return Box::square(place, width_).within(Box::square(place + step * (width_ - 1), width_));
  }

  /// Sets `reached_` by a flood fill from a place where the unit fits.
  void spread(Coord root) {
    // 1 where the unit fits and the fill has yet to come. A border of 0 stops it.
    Bytes waiting = grid_for<std::uint8_t>(places_.grown(1));
    for (std::int64_t y = 0; y < places_.end.y; ++y) {
      std::uint8_t* const row = &at(waiting, {1, y + 1});
      std::fill_n(row, places_.end.x, 1);
      Box::square({0, y}, width_).for_each([&](Coord first) {
        std::transform(
            row, row + places_.end.x, &at(work_.cells, first), row,
            [limit = limit_](std::uint8_t fits, std::uint8_t cell) { return fits & (cell <= limit ? 1 : 0); });
      });
    }
    const Bytes fitting = waiting;
    const auto pitch = static_cast<std::ptrdiff_t>(waiting.width);
    std::vector<std::uint8_t*> front(waiting.values.size());
    front[0] = &at(waiting, root + Coord{1, 1});
    KNOLL_ASSERT(*front[0] == 1);
    *front[0] = 0;
    // Each neighbour is written down, and counted only if it waits, since a branch here would often be mispredicted.
    for (std::uint8_t **next = front.data(), **end = next + 1; next != end; ++next) {
      for (std::uint8_t* const beside : {*next - pitch, *next - 1, *next + 1, *next + pitch}) {
        *end = beside;
        end += std::exchange(*beside, 0);
      }
    }
    for (std::int64_t y = 0; y < places_.end.y; ++y) {
      const std::uint8_t* const fits = &at(fitting, {1, y + 1});
      std::transform(fits, fits + places_.end.x, &at(waiting, {1, y + 1}), &at(reached_, {0, y}), std::bit_xor());
    }
  }

  TileRepair& work_;
  std::int64_t width_;
  std::uint8_t limit_;
  Box places_;
  Bytes reached_;
  Bytes hopeless_;
};

/// The square of `side` cells nearest to the hub that lies within `room` and overrides no wall or mark. If there is no
/// such square, it is the one that overrides least.
Box clearing_near(const TileRepair& work, const Bytes& room, const DVec2& hub, std::int64_t side) {
  const double half = static_cast<double>(side) / 2;
  const Box wanted = Box::square(cell_at(hub - half + 0.5), side);
  const Box corners{{}, box_of(work.cells).end - Coord{side - 1, side - 1}};
  const auto price_at = [&](Coord corner) {
    const Box square = Box::square(corner, side);
    std::int64_t price = work.price_of(square, open);
    if (!room.empty()) square.for_each([&](Coord cell) { price += at(room, cell) == 0 ? mark_price : 0; });
    return price / wall_price;
  };
  if (corners.contains(wanted.first) && price_at(wanted.first) == 0) return wanted;
  std::tuple<std::int64_t, double, Coord> best{any_price, 0, {}};
  corners.for_each(
      [&](Coord corner) { best = std::min(best, {price_at(corner), length(to_vector(corner) + half - hub), corner}); });
  return Box::square(std::get<Coord>(best), side);
}

}  // namespace

RepairedTile repair_tile(const Design& design, Coord tile, const Plan& plan, Bytes grown, const Bytes& bits,
                         const Marks& all_marks) {
  KNOLL_ASSERT(grown.width == bits.width && grown.rows == bits.rows);
  constexpr std::array exit_names{"the north exit", "the east exit", "the south exit", "the west exit"};
  const std::vector<Turn> turns = design.symmetry.origin_of_tile(tile).turns;
  const std::shared_ptr<const Bytes> own_marks = all_marks.of(tile);
  const Bytes& marks = *own_marks;
  TileRepair work{std::move(grown), bits, marks};

  std::vector<std::pair<Box, std::string_view>> goals;
  for (std::size_t side = 0; side < steps.size(); ++side) {
    if (plan.exits[side]) goals.emplace_back(cells_of_exit(design, side, *plan.exits[side]), exit_names[side]);
  }
  // A start's clearing is large enough for a unit to fit whichever of its cells stands on the start.
  const bool is_start = design.is_start(tile);
  const Box clearing =
      clearing_near(work, *all_marks.room_in(tile), plan.hub, is_start ? 2 * design.unit - 1 : design.unit);
  if (is_start || plan.type->glade > 0 || goals.empty())
    goals.emplace_back(clearing, is_start ? "the start" : "the glade");
  for (const auto& [box, goal] : goals) work.soften(box, open, goal);
  const Coord root = goals.back().first.first;
  Reachability walking(work, design.unit, open, root);
  for (const auto& [box, goal] : goals) walking.extend_to(Box::square(box.first, 1), goal);
  fold(work.cells, turns, std::ranges::min);

  Bytes resources = grid_for<std::uint8_t>(box_of(bits));
  if (!marks.empty()) {
    Reachability cutting(work, design.unit, breakable, root);
    box_of(marks).for_each([&](Coord cell) {
      if (at(marks, cell) < mark::first_resource || at(work.cells, cell) != breakable) return;
      at(resources, cell) = static_cast<std::uint8_t>(at(marks, cell) - mark::first_resource + 1);
      cutting.extend_to(Box::square(cell + Coord{1, 1} * (1 - design.unit), design.unit), "a resource");
    });
    Reachability creeping(work, 1, breakable, root);
    box_of(marks).for_each([&](Coord cell) {
      if (at(marks, cell) != mark::none && at(work.cells, cell) != unbreakable)
        creeping.extend_to(Box::square(cell, 1), "a mark", wall_price);
    });
    fold(work.cells, turns, std::ranges::min);
  }
  if (plan.type->richness > 0) {
    const DepositInputs inputs{work.cells, marks, Reachability(work, design.unit, open, root).cover(),
                               Reachability(work, design.unit, breakable, root).cover()};
    lay_deposits(design, tile, plan, inputs, resources);
    fold(resources, turns, std::ranges::max);
  }
  Bytes reached = Reachability(work, 1, breakable, root).cover();
  return {std::move(work.cells), std::move(resources), std::move(reached),
          (clearing.first + clearing.end - Coord{1, 1}) / 2, std::move(work.conflict)};
}

Bytes without_pockets(const Bytes& cells, const Bytes& reached, const Bytes& marks) {
  KNOLL_ASSERT(cells.width == cells.rows && cells.width % 3 == 0);
  KNOLL_ASSERT(reached.width == cells.width && reached.rows == cells.rows);
  const Box all = box_of(cells);
  const std::int64_t side = all.end.x / 3;
  // 1 for a cell that can be entered, and to which no way is known yet.
  Bytes lost = grid_for<std::uint8_t>(all);
  std::transform(
      cells.values.data(), cells.values.data() + cells.values.size(), reached.values.data(), lost.values.data(),
      [](std::uint8_t cell, std::uint8_t way) { return (cell != unbreakable ? 1 : 0) & (way == 0 ? 1 : 0); });
  const auto for_each_lost = [&](const auto& visit) {
    for (std::int64_t y = 0; y < all.end.y; ++y) {
      const std::string_view row(reinterpret_cast<const char*>(&at(lost, {0, y})), lost.width);
      for (std::size_t x = row.find(1); x != std::string_view::npos; x = row.find(1, x + 1))
        visit(Coord{static_cast<std::int64_t>(x), y});
    }
  };
  std::vector<Coord> front;
  for_each_lost([&](Coord cell) {
    const auto leads_on = [&](Coord step) { return all.contains(cell + step) && at(reached, cell + step) != 0; };
    if (std::ranges::none_of(steps, leads_on)) return;
    at(lost, cell) = 0;
    front.push_back(cell);
  });
  for (std::int64_t distance = 1; distance < side && !front.empty(); ++distance) {
    for (const Coord cell : std::exchange(front, {})) {
      for (const Coord step : steps) {
        if (all.contains(cell + step) && std::exchange(at(lost, cell + step), 0) != 0) front.push_back(cell + step);
      }
    }
  }
  Bytes middle = grid_for<std::uint8_t>(Box::square({}, side));
  paste(cells, {}, middle, {side, side});
  for_each_lost([&](Coord cell) {
    const Coord own = cell - Coord{side, side};
    if (!box_of(middle).contains(own)) return;
    const bool is_marked = !marks.empty() && at(marks, own) != mark::none && at(marks, own) != mark::filled;
    if (!is_marked) at(middle, own) = unbreakable;
  });
  return middle;
}

}  // namespace knoll::cells
