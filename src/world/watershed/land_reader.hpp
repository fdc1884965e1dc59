#pragma once

#include "base/exact.hpp"
#include "world/watershed/eroded_land.hpp"

namespace knoll {

/// Reads one level of eroded land at any places. It is quickest for places that follow each other closely, and is for
/// one thread. What it gives depends on the place alone.
class LandReader {
 public:
  LandReader(const ErodedLand& land, int level)
      : land_(land), grid_(land.plan().grid(level)), is_finest_(level == land.plan().finest) {}

  [[nodiscard]] const NodeGrid& grid() const { return grid_; }
  /// The result lasts until the next call of `move_to` or `node`.
  const LandNode& node(const GridNode& at);

  using Weights = std::array<float, 4>;
  /// Where a place lies along one axis. The columns of a flat grid share one each, and so do its rows.
  struct Axis {
    std::int64_t cell;
    float share;
    Weights weights;
  };
  struct Place {
    std::int64_t face;
    Axis across;
    Axis down;
  };
  [[nodiscard]] Place locate(const DVec3& foot) const;

  /// The calls below are about the place of the last call of either of these.
  void move_to(const DVec3& foot) { move_to(locate(foot)); }
  void move_to(const Place& place) {
    if (const GridNode cell{place.face, place.across.cell, place.down.cell}; cell != cell_) enter(cell);
    share_ = {place.across.share, place.down.share};
    across_ = place.across.weights;
    down_ = place.down.weights;
  }
  /// Catmull-Rom interpolation, which passes through the nodes with a continuous slope.
  [[nodiscard]] float cubic(float LandNode::* member) const;
  /// For heights. Meshes are finer than the finest level, and a curve through its nodes would make a row of pits of
  /// each valley that crosses the grid at a slant. So there it is a B-spline, and on the other levels it is `cubic`.
  [[nodiscard]] float smooth(float LandNode::* member) const { return weighed(member, across_, down_); }
  template <class T>
  [[nodiscard]] float linear(T LandNode::* member) const {
    const auto along = [&](std::size_t first) {
      return static_cast<float>(around_[first]->*member) * (1 - share_.x) +
             static_cast<float>(around_[first + 1]->*member) * share_.x;
    };
    return along(5) * (1 - share_.y) + along(9) * share_.y;
  }
  /// The rise over run of the ground, across a cell.
  [[nodiscard]] float slope() const;
  /// The corner of the cell that is nearest to a lake.
  [[nodiscard]] const LandNode& nearest_to_lake() const { return *lakeside_; }
  /// The rivers whose banks may reach the place, as positions in `segments`.
  [[nodiscard]] std::span<const std::uint32_t> rivers() const { return rivers_; }
  [[nodiscard]] std::span<const StreamSegment> segments() const { return segments_; }

 private:
  [[nodiscard]] float weighed(float LandNode::* member, const Weights& across, const Weights& down) const {
    const auto along = [&](std::size_t first) {
      return (across[0] * (around_[first]->*member) + across[3] * (around_[first + 3]->*member)) +
             (across[1] * (around_[first + 1]->*member) + across[2] * (around_[first + 2]->*member));
    };
    return (down[0] * along(0) + down[3] * along(12)) + (down[1] * along(4) + down[2] * along(8));
  }
  const LandTile& tile(const TileKey& key);
  void enter(const GridNode& cell);
  void forget_old_tiles();

  const ErodedLand& land_;
  const NodeGrid& grid_;
  bool is_finest_;
  std::vector<std::pair<TileKey, std::shared_ptr<const LandTile>>> held_;
  std::optional<GridNode> cell_;
  const LandTile* entered_ = nullptr;         ///< The one of `held_` that has the cell.
  std::array<const LandNode*, 16> around_{};  ///< The four by four nodes around the cell.
  const LandNode* lakeside_ = nullptr;
  std::span<const std::uint32_t> rivers_;
  std::span<const StreamSegment> segments_;
  Vec2 share_{0};
  Weights across_{};
  Weights down_{};
};

}  // namespace knoll
