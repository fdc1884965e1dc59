#pragma once

#include "base/values.hpp"

namespace knoll {

/// Converts between the recipe's metres, in which a world is generated, and the game metres that a World takes and
/// gives. Only a Domain is made from the recipe's setting, and all else asks that Domain for this.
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
