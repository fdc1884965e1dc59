#include "cells/automaton.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cells/automaton.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/assert.hpp"

#ifndef KNOLL_CELLS_THRESHOLD
#define KNOLL_CELLS_THRESHOLD
namespace knoll::cells {

/// A rule is compiled to a list of thresholds on the total of a cell and its live neighbours. The next state starts as
/// `Strip::alone`, and may flip at each threshold that the total reaches: `flips_dead` says whether it does for a dead
/// cell, and `differs_alive` whether a live cell does the opposite. Every word is all zeros or all ones.
struct Threshold {
  std::array<std::uint64_t, 5> addend;  ///< Adding this number carries out if the total reaches the threshold.
  std::uint64_t flips_dead;
  std::uint64_t differs_alive;
};

struct Strip {
  const std::uint64_t* before;
  std::uint64_t* after;
  std::size_t pitch;
  std::size_t rows;
  std::uint64_t alone;  ///< What becomes of a dead cell with no live neighbour.
  std::span<const Threshold> thresholds;
};

}  // namespace knoll::cells
#endif

HWY_BEFORE_NAMESPACE();
namespace knoll::cells::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<std::uint64_t> tag;
constexpr std::size_t lanes = hn::MaxLanes(tag);
using Words = hn::Vec<hn::ScalableTag<std::uint64_t>>;

/// A number for each cell, one binary digit to a vector, the lowest first.
template <std::size_t Digits>
using Count = std::array<Words, Digits>;

HWY_INLINE Count<2> add(Words a, Words b, Words c) {
  const Words odd = a ^ b;
  return {odd ^ c, (a & b) | (odd & c)};
}

/// Adds two counts whose sum is known to fit in `Digits` binary digits.
template <std::size_t Digits, std::size_t Long, std::size_t Short>
HWY_INLINE Count<Digits> add(const Count<Long>& a, const Count<Short>& b) {
  Count<Digits> sum;
  Words carry = hn::Zero(tag);
  for (std::size_t i = 0; i < Digits; ++i) {
    const Count<2> column = add(i < Long ? a[i] : hn::Zero(tag), i < Short ? b[i] : hn::Zero(tag), carry);
    sum[i] = column[0];
    carry = column[1];
  }
  return sum;
}

template <int By>
HWY_INLINE Words from_west(const std::uint64_t* row, std::size_t pitch) {
  return hn::ShiftLeft<By>(hn::LoadU(tag, row)) | hn::ShiftRight<64 - By>(hn::LoadU(tag, row - pitch));
}

template <int By>
HWY_INLINE Words from_east(const std::uint64_t* row, std::size_t pitch) {
  return hn::ShiftRight<By>(hn::LoadU(tag, row)) | hn::ShiftLeft<64 - By>(hn::LoadU(tag, row + pitch));
}

/// The live cells among three, and among five, side by side. They are kept for a band of rows.
struct RowCounts {
  static constexpr std::size_t band = 256;
  template <std::size_t Digits>
  using Planes = std::array<std::array<std::uint64_t, band + 16>, Digits>;
  alignas(64) Planes<2> threes;
  alignas(64) Planes<3> fives;
};

template <std::size_t Digits>
HWY_INLINE void put(const Count<Digits>& count, RowCounts::Planes<Digits>& planes, std::size_t row) {
  for (std::size_t i = 0; i < Digits; ++i) hn::Store(count[i], tag, &planes[i][row]);
}

template <std::size_t Digits>
HWY_INLINE Count<Digits> get(const RowCounts::Planes<Digits>& planes, std::size_t row) {
  Count<Digits> count;
  for (std::size_t i = 0; i < Digits; ++i) count[i] = hn::LoadU(tag, &planes[i][row]);
  return count;
}

/// The live cells in each cell's neighbourhood, the cell included. `row` indexes the counts of the row two above it.
template <Neighbourhood Shape>
HWY_INLINE auto total_of(const RowCounts& counts, std::size_t row, const std::uint64_t* own) {
  if constexpr (Shape == Neighbourhood::cross) {
    const Count<2> upright = add(hn::LoadU(tag, own - 1), hn::LoadU(tag, own + 1), hn::Zero(tag));
    return add<4>(get(counts.threes, row + 2), upright);
  } else if constexpr (Shape == Neighbourhood::square) {
    const Count<2> above = get(counts.threes, row + 1);
    const Count<2> level = get(counts.threes, row + 2);
    const Count<2> below = get(counts.threes, row + 3);
    const Count<2> ones = add(above[0], level[0], below[0]);
    const Count<2> twos = add(above[1], level[1], below[1]);
    const Words carry = ones[1] & twos[0];
    return Count<4>{ones[0], ones[1] ^ twos[0], twos[1] ^ carry, twos[1] & carry};
  } else {
    const Count<4> inner =
        add<4>(add<4>(get(counts.fives, row + 1), get(counts.fives, row + 2)), get(counts.fives, row + 3));
    if constexpr (Shape == Neighbourhood::round) {
      return add<5>(inner, add<3>(get(counts.threes, row), get(counts.threes, row + 4)));
    } else {
      return add<5>(inner, add<4>(get(counts.fives, row), get(counts.fives, row + 4)));
    }
  }
}

template <std::size_t Digits>
HWY_INLINE Words flips_at(const Threshold& threshold, const Count<Digits>& total, Words own) {
  Words carry = total[0] & hn::Set(tag, threshold.addend[0]);
  for (std::size_t i = 1; i < Digits; ++i)
    carry = (total[i] & carry) | ((total[i] | carry) & hn::Set(tag, threshold.addend[i]));
  return carry & (hn::Set(tag, threshold.flips_dead) ^ (own & hn::Set(tag, threshold.differs_alive)));
}

template <Neighbourhood Shape>
void follow_strip(const Strip strip) {
  RowCounts counts;
  // Most rules have one threshold, and a copy of it stays in registers.
  const Threshold first = strip.thresholds.front();
  const std::span<const Threshold> others = strip.thresholds.subspan(1);
  for (std::size_t top = 0; top < strip.rows; top += RowCounts::band) {
    const std::size_t rows = (std::min(strip.rows - top, RowCounts::band) + lanes - 1) / lanes * lanes;
    for (std::size_t row = 0; row < rows + 4; row += lanes) {
      const std::uint64_t* const line = strip.before + top + row - 2;
      const Count<2> three =
          add(from_west<1>(line, strip.pitch), hn::LoadU(tag, line), from_east<1>(line, strip.pitch));
      put(three, counts.threes, row);
      if constexpr (Shape >= Neighbourhood::round) {
        const Count<2> ones = add(three[0], from_west<2>(line, strip.pitch), from_east<2>(line, strip.pitch));
        put(Count<3>{ones[0], ones[1] ^ three[1], ones[1] & three[1]}, counts.fives, row);
      }
    }
    for (std::size_t row = 0; row < rows; row += lanes) {
      const std::uint64_t* const line = strip.before + top + row;
      const auto total = total_of<Shape>(counts, row, line);
      const Words own = hn::LoadU(tag, line);
      Words next = hn::Set(tag, strip.alone) ^ flips_at(first, total, own);
      for (const Threshold& threshold : others) next = next ^ flips_at(threshold, total, own);
      hn::StoreU(next, tag, strip.after + top + row);
    }
  }
}

void strip_kernel(Neighbourhood shape, const Strip& strip) {
  switch (shape) {
    case Neighbourhood::cross:
      return follow_strip<Neighbourhood::cross>(strip);
    case Neighbourhood::square:
      return follow_strip<Neighbourhood::square>(strip);
    case Neighbourhood::round:
      return follow_strip<Neighbourhood::round>(strip);
    case Neighbourhood::wide:
      return follow_strip<Neighbourhood::wide>(strip);
  }
}

}  // namespace
}  // namespace knoll::cells::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::cells {
namespace {

HWY_EXPORT(strip_kernel);

constexpr std::uint64_t alive = ~std::uint64_t{0};

std::uint64_t mask_of(std::uint32_t bits, int which) { return (bits >> static_cast<unsigned>(which) & 1U) * alive; }

/// Compiles a rule to thresholds. The list is never empty, because the kernel always reads the first.
std::vector<Threshold> thresholds_of(const Rule& rule) {
  const int most = neighbours_in(rule.neighbourhood);
  const int overflow = most < 15 ? 16 : 32;
  std::vector<Threshold> thresholds;
  for (int total = 1; total <= most + 1; ++total) {
    // A dead cell cannot have the greatest total, nor a live cell a total of 0. Each impossible case copies the result
    // of the other state, which avoids a needless threshold.
    const auto dead = [&](int at) { return at > most ? mask_of(rule.survival, most) : mask_of(rule.birth, at); };
    const auto live = [&](int at) { return at == 0 ? mask_of(rule.birth, 0) : mask_of(rule.survival, at - 1); };
    const std::uint64_t flips_dead = dead(total) ^ dead(total - 1);
    const std::uint64_t flips_live = live(total) ^ live(total - 1);
    if ((flips_dead | flips_live) == 0) continue;
    Threshold& threshold = thresholds.emplace_back(Threshold{{}, flips_dead, flips_dead ^ flips_live});
    for (std::size_t digit = 0; digit < threshold.addend.size(); ++digit)
      threshold.addend[digit] = mask_of(static_cast<std::uint32_t>(overflow - total), static_cast<int>(digit));
  }
  if (thresholds.empty()) thresholds.emplace_back();
  return thresholds;
}

/// The counts of one half of a rule, as bits.
std::optional<std::uint64_t> counts_in(std::string_view text, bool has_single_digits) {
  std::uint64_t counts = 0;
  const auto take = [&]() -> std::optional<unsigned> {
    unsigned number = 0;
    const std::string_view digits = text.substr(0, has_single_digits ? 1 : text.size());
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    if (error != std::errc()) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(end - digits.data()));
    return std::min(number, 63U);
  };
  const auto skips = [&](char letter) {
    const bool is_next = text.starts_with(letter);
    text.remove_prefix(is_next ? 1 : 0);
    return is_next;
  };
  while (!text.empty()) {
    const std::optional<unsigned> low = take();
    const std::optional<unsigned> high = skips('-') ? take() : low;
    if (!low || !high || *high < *low) return std::nullopt;
    for (unsigned count = *low; count <= *high; ++count) counts |= std::uint64_t{1} << count;
    skips(',');
  }
  return counts;
}

}  // namespace

int neighbours_in(Neighbourhood neighbourhood) {
  return std::array{4, 8, 20, 24}[static_cast<std::size_t>(neighbourhood)];
}

int reach_of(Neighbourhood neighbourhood) { return neighbourhood >= Neighbourhood::round ? 2 : 1; }

Result<Rule> parse_rule(std::string_view text, Neighbourhood neighbourhood) {
  const int most = neighbours_in(neighbourhood);
  const std::string lower = lower_case(text);
  const std::size_t cut = lower.find("/s");
  const bool has_halves = lower.starts_with('b') && cut != std::string::npos;
  const auto birth = has_halves ? counts_in(lower.substr(1, cut - 1), most < 10) : std::nullopt;
  const auto survival = has_halves ? counts_in(lower.substr(cut + 2), most < 10) : std::nullopt;
  if (!birth || !survival) {
    return failure(fmt::format("'{}' is not a rule", text),
                   R"(write the counts of neighbours for birth and for survival, as in "B5-8/S4-8" or "B3/S2,3")");
  }
  if ((*birth | *survival) >> static_cast<unsigned>(most + 1) != 0) {
    return failure(fmt::format("'rule' counts more than the {} cells that 'neighborhood' has", most),
                   "use lower counts, or a larger neighbourhood");
  }
  return Rule{neighbourhood, static_cast<std::uint32_t>(*birth), static_cast<std::uint32_t>(*survival)};
}

BitGrid::BitGrid(std::size_t width, std::size_t rows)
    : width_(width),
      rows_(rows),
      pitch_((rows + margin - 1) / margin * margin + 2 * margin),
      words_(((width + 63) / 64 + 2) * pitch_) {
  revive_outside();
}

BitGrid::BitGrid(std::size_t width, std::span<const std::uint8_t> bytes, std::uint8_t mask)
    : BitGrid(width, bytes.size() / width) {
  for (std::size_t row = 0; row < rows_; ++row) {
    for (std::size_t first = 0; first < width; first += 64) {
      std::uint64_t word = 0;
      for (std::size_t bit = std::min<std::size_t>(64, width - first); bit-- > 0;)
        word = 2 * word + ((bytes[row * width + first + bit] & mask) != 0 ? 1 : 0);
      words_[index_of(first, row)] |= word;
    }
  }
}

void BitGrid::revive_outside() {
  std::fill_n(words_.begin(), pitch_, alive);
  std::fill_n(words_.rbegin(), pitch_, alive);
  for (std::size_t first = 0; first < width_; first += 64) {
    std::uint64_t* const strip = &words_[index_of(first, 0)];
    std::fill_n(strip - margin, margin, alive);
    std::fill(strip + rows_, strip - margin + pitch_, alive);
    if (width_ - first >= 64) continue;
    std::for_each(strip, strip + rows_, [beyond = alive << (width_ - first)](std::uint64_t& word) { word |= beyond; });
  }
}

void BitGrid::add(const BitGrid& other) { std::ranges::transform(words_, other.words_, words_.begin(), std::bit_or()); }

void BitGrid::keep(const BitGrid& other) {
  KNOLL_ASSERT(other.width_ == width_ && other.rows_ == rows_);
  std::ranges::transform(words_, other.words_, words_.begin(), std::bit_and());
}

void BitGrid::remove(const BitGrid& other) {
  KNOLL_ASSERT(other.width_ == width_ && other.rows_ == rows_);
  std::ranges::transform(words_, other.words_, words_.begin(), [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
  revive_outside();
}

void BitGrid::follow(const BitGrid& before, const Rule& rule) {
  KNOLL_ASSERT(&before != this && before.width_ == width_ && before.rows_ == rows_);
  const std::vector<Threshold> thresholds = thresholds_of(rule);
  for (std::size_t first = 0; first < width_; first += 64) {
    const std::size_t top = index_of(first, 0);
    HWY_DYNAMIC_DISPATCH(strip_kernel)
    (rule.neighbourhood, {&before.words_[top], &words_[top], pitch_, rows_, mask_of(rule.birth, 0), thresholds});
  }
  revive_outside();
}

}  // namespace knoll::cells
#endif
