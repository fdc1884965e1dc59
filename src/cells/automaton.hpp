#pragma once

// Cellular automata with 64 cells to a word, whose neighbours are counted by bitwise adders.

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll::cells {

/// The 4 cells that share a side, the 8 that touch, a square of five without its corners (20), and with them (24).
enum class Neighbourhood : std::uint8_t { cross, square, round, wide };

int neighbours_in(Neighbourhood neighbourhood);
/// How many cells away a step looks.
int reach_of(Neighbourhood neighbourhood);

struct Rule {
  Neighbourhood neighbourhood = Neighbourhood::square;
  std::uint32_t birth = 0;     ///< Bit n: a dead cell with n live neighbours comes alive.
  std::uint32_t survival = 0;  ///< Bit n: a live cell with n live neighbours stays so.
};

/// Reads "B5-8/S4-8" or "B3,6/S2,3". With fewer than ten neighbours the commas can go, as in "B36/S23".
Result<Rule> parse_rule(std::string_view text, Neighbourhood neighbourhood);

/// A grid of cells that are alive or dead, one bit each. All cells beyond its edges count as alive.
class BitGrid {
 public:
  /// All are dead.
  BitGrid(std::size_t width, std::size_t rows);
  /// Alive where a byte has any of the bits of `mask`. The bytes come row by row.
  BitGrid(std::size_t width, std::span<const std::uint8_t> bytes, std::uint8_t mask);

  [[nodiscard]] bool at(std::size_t column, std::size_t row) const {
    return (words_[index_of(column, row)] >> (column % 64) & 1U) != 0;
  }

  /// Union, difference and intersection with a grid of the same size.
  void add(const BitGrid& other);
  void remove(const BitGrid& other);
  void keep(const BitGrid& other);
  /// Becomes the generation after `before`, which is another grid.
  void follow(const BitGrid& before, const Rule& rule);

 private:
  [[nodiscard]] std::size_t index_of(std::size_t column, std::size_t row) const {
    return (column / 64 + 1) * pitch_ + margin + row;
  }
  void revive_outside();

  static constexpr std::size_t margin = 8;  ///< The words of the widest vector.
  std::size_t width_;
  std::size_t rows_;
  std::size_t pitch_;
  /// Strips of 64 columns, each from top to bottom, so that a vector holds rows and even a narrow grid fills it.
  /// A live strip lies on either side, and live rows above and below.
  std::vector<std::uint64_t> words_;
};

}  // namespace knoll::cells
