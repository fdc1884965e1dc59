#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/scratch.hpp"
#include "base/vector.hpp"

namespace knoll {

/// Points that compete for room, numbered from 0. Of two that are too near each other, the higher rank wins.
struct Candidates {
  /// The arrays have this many more items than there are candidates, which whole vectors may read.
  static constexpr std::size_t padding = 64;

  Candidates(std::size_t size, Scratch& scratch);
  [[nodiscard]] DVec3 foot(std::size_t i) const { return {feet[0][i], feet[1][i], feet[2][i]}; }

  std::size_t count;
  std::array<Buffer<double>, 3> feet;
  Buffer<std::uint64_t> ranks;
};

/// One bit for each candidate.
class Flags {
 public:
  explicit Flags(std::size_t count) : words_(count / 64 + 3) {}

  [[nodiscard]] bool has(std::size_t i) const { return (words_[i / 64] >> (i % 64) & 1U) != 0; }
  void set(std::size_t i, bool is_set) { words_[i / 64] |= std::uint64_t{is_set} << (i % 64); }
  [[nodiscard]] std::span<std::uint64_t> words() { return words_; }
  [[nodiscard]] std::span<const std::uint64_t> words() const { return words_; }

 private:
  std::vector<std::uint64_t> words_;  ///< With spare ones at the end, for shifts.
};

/// Finds the candidates that are too near each other, and chooses between them.
class Rivalry {
 public:
  /// The candidates must outlive it.
  Rivalry(const Candidates& candidates, double min_distance) : candidates_(candidates), distance_(min_distance) {}

  /// Compares each candidate from `first` with the one `offset` further on, as long as that is before `end`. On a grid
  /// a few offsets find all rivals.
  void compare_along(std::size_t first, std::size_t end, std::size_t offset);
  /// Finds the rivals among candidates that lie anyhow. It is quickest if they lie near a level plane of `compass`.
  void compare_among(std::span<const std::uint32_t> members, const Compass& compass);

  /// Returns those of the `open` candidates that are taken in so many rounds. In each, a candidate is refused if a
  /// higher rival has been taken, and taken if all its higher rivals have been refused.
  [[nodiscard]] Flags settle(Flags open, int rounds) const;

 private:
  struct Pair {
    std::uint32_t higher;
    std::uint32_t lower;
  };
  /// The results of one `compare_along`. Bit i is for candidates `first + i` and `first + i + offset`.
  struct Diagonal {
    std::size_t first;  ///< A multiple of 64.
    std::size_t offset;
    std::vector<std::uint64_t> later_wins;
    std::vector<std::uint64_t> earlier_wins;
  };

  /// The candidates that have a higher rival among `others`.
  [[nodiscard]] Flags outranked_by(const Flags& others) const;

  const Candidates& candidates_;
  double distance_;
  std::vector<Pair> pairs_;
  std::vector<Diagonal> diagonals_;
};

/// The vector kernel behind `Rivalry::compare_along`. It fills whole words, for the candidates from `first` on.
void compare_candidates(const Candidates& candidates, std::size_t first, std::size_t offset, double distance,
                        std::span<std::uint64_t> later_wins, std::span<std::uint64_t> earlier_wins);

}  // namespace knoll
