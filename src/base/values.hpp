#pragma once

// The kinds of value, beyond numbers and text, that a parameter can have.

#include <array>
#include <string>
#include <vector>

namespace knoll {

struct Range {
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double at(double share) const { return low + width() * share; }
};

/// sRGB, from 0 to 1.
struct Color {
  double red = 1;
  double green = 1;
  double blue = 1;
};

constexpr Color rgb(unsigned hex) {
  return {(hex >> 16U & 255U) / 255.0, (hex >> 8U & 255U) / 255.0, (hex & 255U) / 255.0};
}

/// One number for each axis. A world that is a plane ignores `y`.
struct Axes {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// A number, or the name of a field that gives a number for each place.
struct Input {
  double number = 0;
  std::string field = {};
};

/// An altitude in metres, or as a share of the world's height range.
struct Level {
  double amount = 0;
  bool is_share = false;

  [[nodiscard]] double in(const Range& heights) const { return is_share ? heights.at(amount) : amount; }
};

/// A whole number or any text. The number 7 and the text "7" are the same seed.
struct Seed {
  std::string text;
};

/// Places on the ground, each two or three numbers whose meaning depends on the kind of world.
using Places = std::vector<std::vector<double>>;

using Names = std::vector<std::string>;

/// Points [input, output], with the inputs rising.
using CurvePoints = std::vector<std::array<double, 2>>;

}  // namespace knoll
