#pragma once

#include "base/values.hpp"

namespace knoll {

/// Converts between recipe metres, in which a world is generated, and the game metres that a World takes and returns.
/// The Domain holds the one Scale that is made from `world_scale`, and all other code gets it from there.
class Scale {
 public:
  explicit Scale(double factor = 1) : factor_(factor) {}

  template <class Length>
  [[nodiscard]] auto to_game(const Length& length) const {
    return length * factor_;
  }
  template <class Length>
  [[nodiscard]] auto to_recipe(const Length& length) const {
    return length / factor_;
  }
  [[nodiscard]] Range to_game(const Range& range) const { return {to_game(range.low), to_game(range.high)}; }
  [[nodiscard]] Range to_recipe(const Range& range) const { return {to_recipe(range.low), to_recipe(range.high)}; }

 private:
  double factor_;
};

}  // namespace knoll
