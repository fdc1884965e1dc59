#include "place/earthworks/craters.hpp"

#include <algorithm>
#include <vector>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

constexpr std::int64_t tile_side = 16;  ///< In vertices. A brush copies each tile that it changes.
constexpr std::int64_t block_side = 8;  ///< In tiles.
constexpr std::size_t tile_size = std::size_t{tile_side} * tile_side;

/// The position of an item in the square of `side` by `side` items that holds it.
std::size_t slot_in(std::int64_t side, std::int64_t u, std::int64_t v) {
  return static_cast<std::size_t>((v - floor_div(v, side) * side) * side + u - floor_div(u, side) * side);
}

std::uint64_t block_key(std::int64_t face, std::int64_t u, std::int64_t v) {
  return Random{}.with(face).with(floor_div(u, tile_side * block_side)).with(floor_div(v, tile_side * block_side)).bits;
}

std::size_t tile_slot(std::int64_t u, std::int64_t v) {
  return slot_in(block_side, floor_div(u, tile_side), floor_div(v, tile_side));
}

}  // namespace

struct Craters::Tile {
  std::array<float, tile_size> offsets = {};
  std::vector<Coat> coats;  ///< Empty until a vertex has one.
};

struct Craters::Block {
  std::array<std::shared_ptr<const Tile>, std::size_t{block_side} * block_side> tiles;
};

/// Looks up vertices. It remembers the last tile, since consecutive samples mostly lie in the same one.
class Craters::Reader {
 public:
  Reader(const Craters& craters, const Chart& chart) : craters_(craters), chart_(chart) {}

  /// Returns the tile that holds a vertex, or null.
  const Tile* tile_at(std::int64_t face, std::int64_t u, std::int64_t v) {
    const std::array name{face, floor_div(u, tile_side), floor_div(v, tile_side)};
    if (name[0] == name_[0] && name[1] == name_[1] && name[2] == name_[2]) return tile_;
    name_ = name;
    const auto* const block = craters_.blocks_.find(block_key(face, u, v));
    return tile_ = block != nullptr ? (*block)->tiles[tile_slot(u, v)].get() : nullptr;
  }

  /// Calls `visit(tile, slot, share)` for those corners of the cell at a foot that count there and are in a tile.
  template <class Visit>
  void for_each_corner(DVec3 foot, const Visit& visit) {
    if (const std::optional<DVec2>& corner = craters_.corner_)
      foot = {std::clamp(foot.x, 0.0, corner->x), 0, std::clamp(foot.z, 0.0, corner->y)};
    const ChartPoint place = chart_.place_of(foot);
    // `place_of` rounds, and a vertex of a mesh has to get exactly its own values.
    constexpr double snap = 1.0 / 512;
    const std::int64_t u = floor_to_int(place.u + snap);
    const std::int64_t v = floor_to_int(place.v + snap);
    DVec2 within(place.u - static_cast<double>(u), place.v - static_cast<double>(v));
    within = {within.x > snap ? within.x : 0, within.y > snap ? within.y : 0};
    for (int down = 0; down <= (within.y > 0 ? 1 : 0); ++down) {
      for (int right = 0; right <= (within.x > 0 ? 1 : 0); ++right) {
        if (const Tile* const tile = tile_at(place.face, u + right, v + down)) {
          visit(*tile, slot_in(tile_side, u + right, v + down),
                (right == 1 ? within.x : 1 - within.x) * (down == 1 ? within.y : 1 - within.y));
        }
      }
    }
  }

  /// Calls `visit(index)` for the feet that may have an offset or a coat. They are culled in runs.
  template <class Visit>
  void for_each_near(std::span<const DVec3> feet, const Visit& visit) const {
    constexpr std::size_t run = 256;
    for (std::size_t first = 0; first < feet.size(); first += run) {
      const std::size_t count = std::min(run, feet.size() - first);
      if (!craters_.may_reach(ball_around(feet.subspan(first, count)))) continue;
      for (std::size_t i = first; i < first + count; ++i) visit(i);
    }
  }

 private:
  const Craters& craters_;
  const Chart& chart_;
  std::array<std::int64_t, 3> name_{-1, 0, 0};
  const Tile* tile_ = nullptr;
};

VertexRect vertices_under(const Chart& chart, const ChartRect& rect) {
  const double side = chart.layout().face_cells;
  const auto line = [side](double at) { return floor_to_int(side > 0 ? std::clamp(at, 0.0, side) : at); };
  return {rect.face, line(rect.u.low), line(rect.v.low), line(std::ceil(rect.u.high)), line(std::ceil(rect.v.high))};
}

bool Craters::may_reach(const Ball& feet) const {
  if (!corner_) return index_.touches(feet);
  // Moving points onto the map brings them no further apart.
  const DVec3& middle = feet.centre;
  return index_.touches(
      {{std::clamp(middle.x, 0.0, corner_->x), 0, std::clamp(middle.z, 0.0, corner_->y)}, feet.radius});
}

bool Craters::may_reach_closely(const Chart& chart, const Ball& feet) const {
  if (!may_reach(feet)) return false;
  const ChartPoint middle = chart.place_of(feet.centre);
  Reader reader(*this, chart);
  for (const ChartRect& rect : chart.around({middle.face, {middle.u, middle.u}, {middle.v, middle.v}}, feet.radius)) {
    const VertexRect near = vertices_under(chart, rect);
    for (std::int64_t v = floor_div(near.first_v, tile_side) * tile_side; v <= near.last_v; v += tile_side) {
      for (std::int64_t u = floor_div(near.first_u, tile_side) * tile_side; u <= near.last_u; u += tile_side) {
        if (reader.tile_at(near.face, u, v) != nullptr) return true;
      }
    }
  }
  return false;
}

void Craters::change(const Chart& chart, const VertexRect& rect, const Visit& visit) {
  const auto next_tile = [](std::int64_t line) { return (floor_div(line, tile_side) + 1) * tile_side; };
  for (std::int64_t top = rect.first_v; top <= rect.last_v; top = next_tile(top)) {
    for (std::int64_t left = rect.first_u; left <= rect.last_u; left = next_tile(left)) {
      const VertexRect part{rect.face, left, top, std::min(next_tile(left) - 1, rect.last_u),
                            std::min(next_tile(top) - 1, rect.last_v)};
      const Tile* const earlier = Reader(*this, chart).tile_at(rect.face, left, top);
      Tile tile = earlier != nullptr ? *earlier : Tile();
      bool is_changed = false;
      for (std::int64_t v = top; v <= part.last_v; ++v) {
        for (std::int64_t u = left; u <= part.last_u; ++u) {
          const std::size_t slot = slot_in(tile_side, u, v);
          const Vertex before{tile.offsets[slot], tile.coats.empty() ? Coat{} : tile.coats[slot]};
          Vertex vertex = before;
          visit({rect.face, static_cast<double>(u), static_cast<double>(v)}, vertex);
          if (vertex == before) continue;
          KNOLL_ASSERT(std::isfinite(vertex.offset));
          is_changed = true;
          tile.offsets[slot] = vertex.offset;
          if (vertex.coat == before.coat) continue;
          tile.coats.resize(tile_size);
          tile.coats[slot] = vertex.coat;
        }
      }
      if (is_changed) store(chart, part, std::move(tile));
    }
  }
}

void Craters::store(const Chart& chart, const VertexRect& part, Tile tile) {
  const auto [low, high] = std::ranges::minmax(tile.offsets);
  extremes_ = {std::min<double>(extremes_.low, low), std::max<double>(extremes_.high, high)};
  has_coats_ = has_coats_ || !tile.coats.empty();
  const std::uint64_t key = block_key(part.face, part.first_u, part.first_v);
  const auto* const earlier = blocks_.find(key);
  if (earlier == nullptr) {
    // Twice a block's side reaches all of it from any of its vertices, also where a planet's cells are skewed.
    const DVec3 foot = chart.foot({part.face, static_cast<double>(part.first_u), static_cast<double>(part.first_v)});
    index_.add(key, {foot, 2 * chart.layout().cell * tile_side * block_side});
  }
  const auto block = earlier != nullptr ? std::make_shared<Block>(**earlier) : std::make_shared<Block>();
  block->tiles[tile_slot(part.first_u, part.first_v)] = std::make_shared<const Tile>(std::move(tile));
  blocks_.set(key, block);
}

void Craters::for_each_offset(const Chart& chart, std::span<const DVec3> feet,
                              const std::function<void(std::size_t, float)>& visit) const {
  if (extremes_.width() == 0) return;
  Reader reader(*this, chart);
  reader.for_each_near(feet, [&](std::size_t i) {
    double offset = 0;
    reader.for_each_corner(
        feet[i], [&](const Tile& tile, std::size_t slot, double share) { offset += share * tile.offsets[slot]; });
    if (offset != 0) visit(i, static_cast<float>(offset));
  });
}

double Craters::movement_at(const Chart& chart, const DVec3& foot) const {
  double movement = 0;
  Reader(*this, chart).for_each_corner(foot, [&](const Tile& tile, std::size_t slot, double share) {
    movement += share * std::fabs(tile.offsets[slot]);
  });
  return movement;
}

void Craters::coat(const Chart& chart, std::span<const DVec3> feet, Paint& paint) const {
  KNOLL_ASSERT(paint.weights.size() == feet.size() * paint.stride && paint.stride <= Coat().size());
  Reader reader(*this, chart);
  reader.for_each_near(feet, [&](std::size_t i) {
    std::array<double, limits::materials> cover{};
    double covered = 0;
    reader.for_each_corner(feet[i], [&](const Tile& tile, std::size_t slot, double share) {
      for (std::size_t material = 0; material < paint.stride && !tile.coats.empty(); ++material) {
        cover[material] += share * tile.coats[slot][material];
        covered += share * tile.coats[slot][material];
      }
    });
    if (covered == 0) return;
    // A weight is the difference between two rounded running sums, so the weights still add up to exactly 255.
    const double bare = 1 - covered / 255;
    double sum = 0.5;
    for (std::size_t material = 0; material < paint.stride; ++material) {
      std::uint8_t& weight = paint.weights[i * paint.stride + material];
      const auto before = static_cast<int>(sum);
      sum += weight * bare + cover[material];
      weight = static_cast<std::uint8_t>(static_cast<int>(sum) - before);
    }
  });
}

}  // namespace knoll
