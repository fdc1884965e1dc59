#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/ball_index.hpp"
#include "place/earthworks/earthwork.hpp"

namespace knoll {

/// A batch of samples to level. Each span has a value for each point; a mask that nobody needs is empty.
struct LevellingBatch {
  std::span<const DVec3> points;  ///< See `GroundSample`.
  std::span<float> values;
  const Chart* chart = nullptr;  ///< Null in a volume.
  double stride = 1;
  std::span<float> pads = {};  ///< This mask and `lanes` are raised and never lowered.
  std::span<float> lanes = {};
  std::span<float> water_depths = {};
};

/// A world's earthworks, indexed by place. It is the only thing that levels ground. A copy is cheap.
class Earthworks {
 public:
  /// `footprint` holds the point of every sample that the earthwork pulls.
  void add(std::shared_ptr<const Earthwork> earthwork, const Ball& footprint);
  void add(std::shared_ptr<const PlannedEarthworks> planned);

  [[nodiscard]] std::size_t size() const { return fixed_.size() + planned_.size(); }
  [[nodiscard]] bool is_empty() const { return size() == 0; }
  /// Whether `level` may change any sample in a ball.
  [[nodiscard]] bool may_reach(const Ball& samples) const;
  /// A sample's result does not depend on which others are in its batch.
  void level(const LevellingBatch& batch, Scratch& scratch) const;

 private:
  class Leveller;

  [[nodiscard]] bool has_fixed_in(const Ball& samples) const;

  BallIndex<std::shared_ptr<const Earthwork>> fixed_;
  std::vector<std::shared_ptr<const PlannedEarthworks>> planned_;
};

}  // namespace knoll
