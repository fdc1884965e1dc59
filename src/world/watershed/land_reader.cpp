#include "world/watershed/land_reader.hpp"

#include <algorithm>

namespace knoll {
namespace {

constexpr std::size_t most_held_tiles = 24;

std::array<float, 4> cubic_weights(float t) {
  const float rest = 1 - t;
  return {-0.5F * t * rest * rest, 1 + t * t * (1.5F * t - 2.5F), 1 + rest * rest * (1.5F * rest - 2.5F),
          -0.5F * t * t * rest};
}

std::array<float, 4> spline_weights(float t) {
  const float rest = 1 - t;
  return {rest * rest * rest / 6, 2.0F / 3 + t * t * (0.5F * t - 1), 2.0F / 3 + rest * rest * (0.5F * rest - 1),
          t * t * t / 6};
}

}  // namespace

const LandTile& LandReader::tile(const TileKey& key) {
  for (std::size_t i = held_.size(); i-- > 0;) {
    if (held_[i].first == key) return *held_[i].second;
  }
  return *held_.emplace_back(key, land_.tiles().get(key)).second;
}

void LandReader::forget_old_tiles() {
  if (held_.size() > most_held_tiles) held_.clear();
  cell_.reset();
  entered_ = nullptr;
}

const LandNode& LandReader::node(const GridNode& at) {
  forget_old_tiles();
  const GridNode own = grid_.owned(at);
  return tile(grid_.tile_of(own)).at(own);
}

void LandReader::enter(const GridNode& cell) {
  if (entered_ == nullptr || !entered_->square.has_cell(cell) || held_.size() > most_held_tiles) {
    forget_old_tiles();
    entered_ = &tile(grid_.tile_of(cell));
  }
  const LandTile& own = *entered_;
  const auto column = static_cast<std::size_t>(cell.x - own.square.first.x);
  const auto row = static_cast<std::size_t>(cell.y - own.square.first.y);
  const std::size_t width = own.square.width;
  // The nodes on a tile's borders may belong to another.
  if (std::min(column, row) > 1 && std::max(column, row) + 3 < width) {
    const LandNode* const first = &own.nodes[(row - 1) * width + column - 1];
    for (std::size_t i = 0; i < around_.size(); ++i) around_[i] = first + i / 4 * width + i % 4;
  } else {
    const LandTile* owner = &own;
    for (std::size_t i = 0; i < around_.size(); ++i) {
      const GridNode at = grid_.owned(NodeSquare{cell, 2}.grown(1).at(i % 4, i / 4));
      if (!owner->square.has_cell(at)) owner = &tile(grid_.tile_of(at));
      around_[i] = &owner->at(at);
    }
  }
  lakeside_ = std::ranges::min({around_[5], around_[6], around_[9], around_[10]}, {}, &LandNode::shore);
  const std::size_t bin = row / LandTile::bin_cells * own.bins_across() + column / LandTile::bin_cells;
  rivers_ = std::span(own.rivers).subspan(own.bins[bin], own.bins[bin + 1] - own.bins[bin]);
  segments_ = own.segments;
  cell_ = cell;
}

LandReader::Place LandReader::locate(const DVec3& foot) const {
  const ChartPoint place = grid_.place_of(foot);
  const GridNode cell = grid_.cell_at(place);
  const auto axis = [&](double at, std::int64_t index) {
    const auto share = static_cast<float>(at - static_cast<double>(index));
    return Axis{index, share, is_finest_ ? spline_weights(share) : cubic_weights(share)};
  };
  return {cell.face, axis(place.u, cell.x), axis(place.v, cell.y)};
}

float LandReader::cubic(float LandNode::* member) const {
  return weighed(member, cubic_weights(share_.x), cubic_weights(share_.y));
}

float LandReader::slope() const {
  const auto at = [&](std::size_t i) {
    return length(
        Vec3(around_[i + 1]->ground - around_[i - 1]->ground, 0, around_[i + 4]->ground - around_[i - 4]->ground));
  };
  return mix(mix(at(5), at(6), share_.x), mix(at(9), at(10), share_.x), share_.y) /
         static_cast<float>(2 * grid_.cell());
}

}  // namespace knoll
