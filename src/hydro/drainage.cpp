#include "hydro/drainage.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "base/assert.hpp"
#include "hydro/passes.hpp"
#include "hydro/rows.hpp"

namespace knoll {
namespace {

constexpr std::uint32_t hash_bits(std::uint32_t bits) {
  bits = (bits ^ bits >> 16U) * 0x7FEB352DU;
  bits = (bits ^ bits >> 15U) * 0x846CA68BU;
  return bits ^ bits >> 16U;
}

/// The way down from each inner sample of a row: 9 for none, and 8 in the sea. Written without branches, for the
/// compiler to vectorise: slopes are compared as integers that carry the way in their lowest bits.
template <bool wanders>
void descend_row(const float* __restrict here, std::ptrdiff_t width, const Routing& routing, std::uint32_t salt,
                 std::uint8_t* __restrict ways) {
  const float sea = routing.sea_level;
  const float per_step = routing.wander / 16;
  for (std::ptrdiff_t x = 1; x < width - 1; ++x) {
    const std::uint32_t dice = wanders ? hash_bits(salt + static_cast<std::uint32_t>(x)) : 0;
    float best = 0;
#pragma GCC unroll 8
    for (std::uint32_t way = 0; way < 8; ++way) {
      float slope = here[x] - here[x + neighbour_rows[way] * width + neighbour_columns[way]];
      if (way % 2 == 1) slope *= 0.70710678F;
      if (wanders) slope *= 1 - per_step * static_cast<float>(static_cast<int>(dice >> 4 * way & 15U));
      const auto tagged = std::bit_cast<float>((std::bit_cast<std::uint32_t>(slope) & ~7U) | way);
      best = tagged > best ? tagged : best;
    }
    const auto bits = std::bit_cast<std::int32_t>(best);
    const std::int32_t way = bits > 7 ? bits & 7 : 9;
    ways[x] = static_cast<std::uint8_t>(here[x] <= sea ? 8 : way);
  }
}

/// On level ground water goes to the neighbour with the lowest hash, so that a plain is not a pit at every sample.
std::uint8_t way_on_the_level(const Grid<float>& heights, std::uint32_t cell, std::span<const std::uint32_t> steps,
                              std::uint8_t otherwise) {
  std::uint32_t least = hash_bits(cell);
  for (std::uint8_t way = 0; way < 8; ++way) {
    const std::uint32_t other = cell + steps[way];
    if (heights.values[other] != heights.values[cell] || hash_bits(other) >= least) continue;
    least = hash_bits(other);
    otherwise = way;
  }
  return otherwise;
}

void count_donors(const std::uint8_t* __restrict ways, std::ptrdiff_t width, std::uint8_t* __restrict donors) {
  for (std::ptrdiff_t x = 1; x < width - 1; ++x) {
    std::uint8_t count = ways[x] >= 8 ? 16 : 0;
#pragma GCC unroll 8
    for (std::uint32_t way = 0; way < 8; ++way) {
      const bool gives = ways[x + neighbour_rows[way] * width + neighbour_columns[way]] == (way ^ 4U);
      count = static_cast<std::uint8_t>(count + (gives ? 1 : 0));
    }
    donors[x] = count;
  }
}

}  // namespace

void Drainage::descend(const Grid<float>& heights, const Routing& routing, const Jobs& jobs) {
  ways_.assign(heights.values.size(), outlet);
  for_rows(jobs, 1, heights.rows - 1, width_, [&](std::size_t row) {
    std::uint8_t* const ways = &ways_[row * width_];
    (routing.wander > 0 ? descend_row<true>
                        : descend_row<false>)(&heights.at(0, row), static_cast<std::ptrdiff_t>(width_), routing,
                                              static_cast<std::uint32_t>(routing.seed.with(row).bits), ways);
    for (std::size_t x = 0; x < width_; ++x) {
      auto* const next = static_cast<std::uint8_t*>(std::memchr(ways + x, pit, width_ - x));
      if (next == nullptr) break;
      x = static_cast<std::size_t>(next - ways);
      *next = way_on_the_level(heights, static_cast<std::uint32_t>(row * width_ + x), steps_, pit);
    }
  });
}

/// Sorts the samples topologically by Kahn's algorithm, a band of rows at a time so that the work stays in the cache.
/// Outlets and pits start with 16 extra donors, so their counts never reach 0 and they stay out of the order.
void Drainage::sort(const Jobs& jobs) {
  const std::size_t size = ways_.size();
  waiting_.assign(size, 16);
  for_rows(jobs, 1, size / width_ - 1, width_, [&](std::size_t row) {
    count_donors(&ways_[row * width_], static_cast<std::ptrdiff_t>(width_), &waiting_[row * width_]);
  });
  order_.resize(size + 1);
  const std::uint8_t* const ways = ways_.data();
  std::uint8_t* const waiting = waiting_.data();
  std::uint32_t* const order = order_.data();
  const std::array<std::uint32_t, 10> steps = steps_;
  std::size_t head = 0;
  std::size_t tail = 0;
  for (std::size_t first = 0; first < size; first += 16 * width_) {
    const std::size_t last = std::min(size, first + 16 * width_);
    for (std::size_t cell = first; cell < last; ++cell) {
      order[tail] = static_cast<std::uint32_t>(cell);
      tail += waiting[cell] == 0 ? 1 : 0;
    }
    while (head < tail) {
      const std::uint32_t cell = order[head++];
      const std::uint32_t next = cell + steps[ways[cell]];
      order[tail] = next;
      // A sample beyond the band is picked up when its own band is scanned.
      tail += static_cast<std::size_t>(--waiting[next] == 0) & static_cast<std::size_t>(next < last);
    }
  }
  ordered_ = tail;
}

std::uint32_t Drainage::label_basins() {
  basins_.assign(ways_.size(), 0);
  std::uint32_t count = 1;
  for (std::size_t cell = 0; cell < ways_.size(); ++cell) {
    const auto* const next = static_cast<std::uint8_t*>(std::memchr(&ways_[cell], pit, ways_.size() - cell));
    if (next == nullptr) break;
    cell = static_cast<std::size_t>(next - ways_.data());
    basins_[cell] = count++;
  }
  for (std::size_t i = ordered_; i-- > 0;) basins_[order_[i]] = basins_[receiver(order_[i])];
  return count;
}

/// Makes `from` drain towards `way`, and reverses the flow from there down to its pit, so that the pit drains too.
void Drainage::reverse_path(std::uint32_t from, std::uint8_t way) {
  for (std::uint8_t old = std::exchange(ways_[from], way); old != pit;) {
    from += steps_[old];
    old = std::exchange(ways_[from], old ^ 4U);
  }
}

void Drainage::route(const Grid<float>& heights, const Routing& routing, const Jobs& jobs) {
  width_ = heights.width;
  for (std::size_t way = 0; way < 8; ++way)
    steps_[way] = static_cast<std::uint32_t>(neighbour_rows[way] * static_cast<int>(width_) + neighbour_columns[way]);
  descend(heights, routing, jobs);
  sort(jobs);
  const std::uint32_t count = label_basins();
  spills_.assign(count, no_sea);
  if (count == 1) return;
  const std::vector<Saddle> passes = find_spills(heights, basins_, count);
  for (std::uint32_t basin = 1; basin < count; ++basin) {
    spills_[basin] = passes[basin].height;
    reverse_path(passes[basin].cell, passes[basin].way);
  }
  sort(jobs);
}

void Drainage::fill(Grid<float>& heights) const {
  KNOLL_ASSERT(heights.values.size() == basins_.size());
  for (std::size_t cell = 0; cell < basins_.size(); ++cell)
    heights.values[cell] = std::max(heights.values[cell], spills_[basins_[cell]]);
}

}  // namespace knoll
