#pragma once

// The plain way to run an automaton: a byte for each cell, and a table for the rule. The tests compare with it too.

#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

#include "cells/automaton.hpp"

namespace knoll::bench {

class PlainAutomaton {
 public:
  /// A border of live cells spares the loop all tests for edges.
  PlainAutomaton(std::size_t width, std::span<const std::uint8_t> start)
      : width_(width), rows_(start.size() / width), now_((width + 4) * (rows_ + 4), 1), next_(now_) {
    for (std::size_t i = 0; i < start.size(); ++i) now_[index_of(i % width, i / width)] = start[i];
  }

  [[nodiscard]] bool at(std::size_t column, std::size_t row) const { return now_[index_of(column, row)] != 0; }

  void step(const cells::Rule& rule) {
    using enum cells::Neighbourhood;
    if (rule.neighbourhood == cross) step<1, 1>(rule);
    if (rule.neighbourhood == square) step<1, 2>(rule);
    if (rule.neighbourhood == round) step<2, 3>(rule);
    if (rule.neighbourhood == wide) step<2, 4>(rule);
  }

 private:
  [[nodiscard]] std::size_t index_of(std::size_t column, std::size_t row) const {
    return (row + 2) * (width_ + 4) + column + 2;
  }

  /// Neighbours are at most `Reach` away along each axis, and `Steps` along both together.
  template <int Reach, int Steps>
  void step(const cells::Rule& rule) {
    std::array<std::array<std::uint8_t, 32>, 2> table{};
    for (unsigned count = 0; count < 31; ++count) {
      table[0][count] = rule.birth >> count & 1U;
      table[1][count + 1] = rule.survival >> count & 1U;
    }
    const auto width = static_cast<std::ptrdiff_t>(width_);
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::uint8_t* const from = &now_[index_of(0, row)];
      std::uint8_t* const to = &next_[index_of(0, row)];
      for (std::ptrdiff_t x = 0; x < width; ++x) {
        std::size_t total = 0;
        for (int down = -Reach; down <= Reach; ++down) {
          for (int across = -Reach; across <= Reach; ++across)
            total += std::abs(down) + std::abs(across) <= Steps ? from[down * (width + 4) + x + across] : 0U;
        }
        to[x] = table[from[x]][total];
      }
    }
    std::swap(now_, next_);
  }

  std::size_t width_;
  std::size_t rows_;
  std::vector<std::uint8_t> now_;
  std::vector<std::uint8_t> next_;
};

}  // namespace knoll::bench
