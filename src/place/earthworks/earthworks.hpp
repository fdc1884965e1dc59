#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/ball_index.hpp"
#include "base/trie.hpp"
#include "place/earthworks/craters.hpp"
#include "place/earthworks/earthwork.hpp"

namespace knoll {

/// A batch of samples to level. Each span has a value for each point; a mask that nobody needs is empty.
struct LevellingBatch {
  std::span<const DVec3> points;  ///< See `GroundSample`.
  std::span<float> values;
  const Chart* chart = nullptr;  ///< Null in a volume.
  double stride = 1;
  std::span<float> pads = {};  ///< This mask and `lanes` are raised, and only craters lower them.
  std::span<float> lanes = {};
  std::span<float> water_depths = {};
};

/// The water of a height field, which earthworks keep out of.
struct Shores {
  std::optional<double> sea_level = {};
  /// Rises from 0 in and beside a river or a lake to 1 a few cells away. It is empty in a world that has neither.
  std::function<double(const DVec3& foot)> dryness = {};
};

/// A world's earthworks, indexed by place. It is the only thing that levels ground. A copy is cheap.
class Earthworks {
 public:
  /// `footprint` holds the point of every sample that the earthwork pulls.
  void add(std::shared_ptr<const Earthwork> earthwork, const Ball& footprint);
  void add(std::shared_ptr<const PlannedEarthworks> planned);
  /// Only a crater raises ground that is under this water, and banks fade out before they reach it.
  void keep_out_of(Shores shores) { shores_ = std::make_shared<const Shores>(std::move(shores)); }
  /// Takes away the earthwork of an object, be it planned or fixed.
  void retire(std::uint64_t owner) { retired_.set(owner, true); }
  [[nodiscard]] bool is_retired(std::uint64_t owner) const { return retired_.find(owner) != nullptr; }

  /// A game's craters move the ground after all other earthworks.
  [[nodiscard]] const Craters& craters() const { return craters_; }
  void set_craters(Craters craters) { craters_ = std::move(craters); }
  /// The altitude below which a crater may not cut a sample, so that the banks of rivers and lakes hold their water.
  /// `altitude` and `water_depth` are the sample's without craters, and `cell` is the width of a finest cell.
  [[nodiscard]] double lowest_cut(const DVec3& foot, float altitude, float water_depth, double cell) const;

  [[nodiscard]] std::size_t size() const { return fixed_.size() + planned_.size() + (craters_.is_empty() ? 0 : 1); }
  [[nodiscard]] bool is_empty() const { return size() == 0; }
  /// Whether these are still the `earlier` ones that they were copied from.
  [[nodiscard]] bool is_unchanged_since(const Earthworks& earlier) const {
    return size() == earlier.size() && retired_.is_empty() && craters_.is_empty() && earlier.craters_.is_empty();
  }
  /// Whether `level` may change any sample in a ball.
  [[nodiscard]] bool may_reach(const Ball& samples) const;
  /// Whether meshes of two strides may have different heights at a vertex that they share.
  [[nodiscard]] bool differ_between(double stride, double coarser) const;
  /// See `Ground::prepare`.
  [[nodiscard]] bool prepare(const ChartRect& rect, double stride, bool may_work) const;
  /// A sample's result does not depend on which others are in its batch.
  void level(const LevellingBatch& batch, Scratch& scratch) const;

 private:
  class Leveller;

  [[nodiscard]] bool has_fixed_in(const Ball& samples) const;
  [[nodiscard]] bool is_retired(const Earthwork& earthwork) const;

  BallIndex<std::shared_ptr<const Earthwork>> fixed_;
  std::vector<std::shared_ptr<const PlannedEarthworks>> planned_;
  std::shared_ptr<const Shores> shores_ = std::make_shared<const Shores>();
  Trie<bool> retired_;
  Craters craters_;
};

}  // namespace knoll
