#include "place/scatter/blue_noise.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/exact.hpp"
#include "place/scatter/rivalry.hpp"

namespace knoll {

/// A rectangle of the grid's cells on one face, whose candidates are numbered row by row from `first`.
struct BlueNoise::Block {
  std::int64_t face;
  std::int64_t left;
  std::int64_t top;
  std::size_t width;
  std::size_t rows;
  std::size_t first;

  [[nodiscard]] std::size_t size() const { return width * rows; }
};

/// The candidates of some blocks.
struct BlueNoise::Pool {
  Pool(std::size_t count, Scratch& scratch)
      : candidates(count, scratch), u(scratch.take<double>(count)), v(scratch.take<double>(count)), present(count) {}

  Candidates candidates;
  Buffer<double> u;
  Buffer<double> v;
  Flags present;  ///< Some cells on a planet have no candidate.
};

BlueNoise::BlueNoise(const Chart& chart, double min_distance, double randomness, Random seed)
    : chart_(&chart), distance_(min_distance), irregularity_(saturate(2 * randomness - 1)), seed_(seed) {
  // Up to a randomness of 0.5, the grid is wide enough that jittered points on one face never clash. Above that the
  // grid tightens and the jitter grows, and a `Rivalry` resolves the clashes.
  const Chart::Layout layout = chart.layout();
  const double shaking = 0.7 * std::min(randomness, 0.5);
  jitter_ = mix(shaking, 1.0, irregularity_);
  pitch_ = mix(1.0001 / ((1 - shaking) * layout.narrowest), 0.7, irregularity_) * min_distance / layout.cell;
  if (layout.face_cells > 0) pitch_ = layout.face_cells / std::max(std::floor(layout.face_cells / pitch_), 1.0);
  can_clash_ = irregularity_ > 0 || layout.face_cells > 0;
}

BlueNoise::Block BlueNoise::block_under(const ChartRect& rect, std::size_t first) const {
  const double face_cells = chart_->layout().face_cells;
  const auto cells = [&](const Range& range) {
    std::array ends{floor_to_int(range.low / pitch_), floor_to_int(range.high / pitch_)};
    if (face_cells > 0)
      ends = {std::max<std::int64_t>(ends[0], 0), std::min(ends[1], round_to_int(face_cells / pitch_) - 1)};
    return std::pair(ends[0], static_cast<std::size_t>(std::max<std::int64_t>(ends[1] - ends[0] + 1, 0)));
  };
  const auto [left, width] = cells(rect.u);
  const auto [top, rows] = cells(rect.v);
  return {rect.face, left, top, width, rows, first};
}

void BlueNoise::fill(const Block& block, Pool& pool, Scratch& scratch) const {
  const auto own = [&](auto& all) { return all.subspan(block.first, block.size()); };
  const std::span<std::uint64_t> ranks = own(pool.candidates.ranks);
  const std::span<double> u = own(pool.u);
  const std::span<double> v = own(pool.v);
  const Buffer<std::uint64_t> draws = scratch.take<std::uint64_t>(block.size());
  const auto share = [&](std::size_t i, unsigned which) {
    return static_cast<double>(static_cast<int>(draws[i] >> (21 * which) & 0x1FFFFFU)) * 0x1p-21;
  };
  const Buffer<double> columns = scratch.take<double>(block.width);
  std::iota(columns.begin(), columns.end(), static_cast<double>(block.left) + 0.5);
  const double jitter = jitter_;
  const double pitch = pitch_;
  for (std::size_t row = 0; row < block.rows; ++row) {
    const std::int64_t line = block.top + static_cast<std::int64_t>(row);
    const Random row_seed = seed_.with(block.face).with(line);
    const std::size_t first = row * block.width;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const Random random = row_seed.with(block.left + static_cast<std::int64_t>(i));
      ranks[first + i] = random.bits;
      draws[first + i] = random.with(0).bits;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      u[first + i] = (columns[i] + jitter * (share(first + i, 0) - 0.5)) * pitch;
      v[first + i] = (static_cast<double>(line) + 0.5 + jitter * (share(first + i, 1) - 0.5)) * pitch;
    }
  }
  const Buffer<double> areas = scratch.take<double>(block.size());
  auto& [x, y, z] = pool.candidates.feet;
  chart_->locate({block.face, u, v, {own(x), own(y), own(z)}, areas});
  const bool is_flat = chart_->layout().face_cells == 0;
  for (std::size_t i = 0; i < areas.size();) {
    const std::size_t word = (block.first + i) / 64;
    std::uint64_t bits = 0;
    for (std::size_t bit = (block.first + i) % 64; bit < 64 && i < areas.size(); ++bit, ++i)
      bits |= std::uint64_t{is_flat || share(i, 2) < mix(1.0, areas[i], irregularity_)} << bit;
    pool.present.words()[word] |= bits;
  }
}

void BlueNoise::find_rivals(std::span<const Block> blocks, const Pool& pool, Rivalry& rivalry) const {
  const double spanned = 1.0001 * chart_->cells_spanned(distance_);
  const std::int64_t reach = floor_to_int(std::min(spanned / pitch_, 1e6)) + 1;
  for (const Block& block : blocks) {
    const auto width = static_cast<std::int64_t>(block.width);
    const std::int64_t across = std::min(reach, width - 1);
    for (std::int64_t down = 0; down <= reach && std::cmp_less(down, block.rows); ++down) {
      for (std::int64_t right = down == 0 ? 1 : -across; right <= across; ++right)
        rivalry.compare_along(block.first, block.first + block.size(), static_cast<std::size_t>(down * width + right));
    }
  }
  if (blocks.size() == 1) return;

  // The grids of two faces do not line up.
  const double side = chart_->layout().face_cells;
  std::vector<std::uint32_t> at_edges;
  for (std::uint32_t i = 0; i < pool.candidates.count; ++i) {
    const double inside = std::min({pool.u[i], pool.v[i], side - pool.u[i], side - pool.v[i]});
    if (inside < spanned && pool.present.has(i)) at_edges.push_back(i);
  }
  if (!at_edges.empty()) rivalry.compare_among(at_edges, chart_->compass(pool.candidates.foot(at_edges.back())));
}

std::vector<Spot> BlueNoise::spots_in(const ChartRect& rect, Scratch& scratch) const {
  std::vector<Block> blocks;
  std::size_t count = 0;
  for (const ChartRect& part : chart_->around(rect, can_clash_ ? blue_noise_reach * distance_ : 0))
    count += blocks.emplace_back(block_under(part, count)).size();
  Pool pool(count, scratch);
  for (const Block& block : blocks) fill(block, pool, scratch);
  Rivalry rivalry(pool.candidates, distance_);
  if (can_clash_) find_rivals(blocks, pool, rivalry);
  const Flags taken = rivalry.settle(pool.present, blue_noise_reach);

  const Block& own = *std::ranges::find(blocks, rect.face, &Block::face);
  std::vector<Spot> spots;
  spots.reserve(own.size() / 4);
  for (std::size_t word = own.first / 64; 64 * word < own.first + own.size(); ++word) {
    for (std::uint64_t bits = taken.words()[word]; bits != 0; bits &= bits - 1) {
      const std::size_t i = 64 * word + static_cast<std::size_t>(std::countr_zero(bits));
      const ChartPoint place{rect.face, pool.u[i], pool.v[i]};
      if (i - own.first < own.size() && rect.contains(place))
        spots.push_back({place, pool.candidates.foot(i), {pool.candidates.ranks[i]}});
    }
  }
  return spots;
}

std::vector<Spot> keep_apart(const std::vector<Spot>& spots, double min_distance, Scratch& scratch) {
  Candidates candidates(spots.size(), scratch);
  std::vector<std::uint32_t> all(spots.size());
  Flags open(spots.size());
  for (std::uint32_t i = 0; i < spots.size(); ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis) candidates.feet[axis][i] = spots[i].foot[static_cast<int>(axis)];
    candidates.ranks[i] = spots[i].random.bits;
    all[i] = i;
    open.set(i, true);
  }
  Rivalry rivalry(candidates, min_distance);
  rivalry.compare_among(all, {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}});
  const Flags taken = rivalry.settle(std::move(open), blue_noise_reach);
  std::vector<Spot> kept;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (taken.has(i)) kept.push_back(spots[i]);
  }
  return kept;
}

}  // namespace knoll
