#pragma once

#include "base/ball_index.hpp"
#include "field/strokes/stroke.hpp"
#include "place/by_hand/objects.hpp"

namespace knoll {

/// The ground that a designer has taken from one scatter rule: its clearings, and the plots of placed objects.
class Clearings {
 public:
  /// Gives one for each scatter rule, whose names are `rules`.
  static std::vector<Clearings> for_rules(const std::vector<ClearingSettings>& settings, std::span<const Plot> plots,
                                          const Names& rules, FieldCompiler& fields);

  [[nodiscard]] bool is_empty() const { return strokes_.empty() && plots_.size() == 0; }
  /// Tells for each object whether it is removed. Its ball is the ground that it takes up, around its position.
  [[nodiscard]] std::vector<bool> removes(std::span<const Ball> objects, Scratch& scratch) const;

 private:
  Space space_;
  std::vector<Stroke> strokes_;
  BallIndex<Plot> plots_;
};

}  // namespace knoll
