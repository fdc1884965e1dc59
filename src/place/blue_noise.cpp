#include "place/blue_noise.hpp"

#include <algorithm>
#include <numeric>

#include "base/exact.hpp"

namespace knoll {
namespace {

/// Five steps find about 99% of the points that going on to the end would.
constexpr int steps = 5;

/// For each candidate, the higher ones that are too near it.
struct Rivals {
  std::vector<std::uint32_t> starts;
  std::vector<std::uint32_t> list;
  std::vector<std::uint32_t> candidates;  ///< The others are indices into this, and this holds the caller's.
};

/// Sorts candidates into square buckets on the level plane of `compass`. Flattening only shortens distances, so
/// rivals are always in neighbouring buckets, even across the edge of a face.
Rivals find_rivals(const std::vector<Spot>& candidates, const Compass& compass, double distance) {
  const std::size_t count = candidates.size();
  std::vector<DVec2> flat(count);
  DVec2 low(0);
  DVec2 high(0);
  for (std::size_t i = 0; i < count; ++i) {
    const DVec3 offset = (candidates[i].foot - candidates[0].foot) * (0.999 / distance);
    flat[i] = {dot(offset, compass.east), dot(offset, compass.north)};
    low = {std::min(low.x, flat[i].x), std::min(low.y, flat[i].y)};
    high = {std::max(high.x, flat[i].x), std::max(high.y, flat[i].y)};
  }
  const std::size_t width = static_cast<std::size_t>(high.x - low.x) + 3;
  std::vector<std::uint32_t> buckets(count);
  std::vector<std::uint32_t> firsts(width * (static_cast<std::size_t>(high.y - low.y) + 3) + 2);
  for (std::size_t i = 0; i < count; ++i) {
    buckets[i] = (static_cast<std::uint32_t>(flat[i].y - low.y) + 1) * static_cast<std::uint32_t>(width) +
                 static_cast<std::uint32_t>(flat[i].x - low.x) + 1;
    ++firsts[buckets[i] + 2];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  struct Sorted {
    DVec3 foot;
    std::uint64_t rank;
  };
  std::vector<Sorted> sorted(count);
  Rivals rivals{std::vector<std::uint32_t>(count + 1), std::vector<std::uint32_t>(5 * count),
                std::vector<std::uint32_t>(count)};
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t slot = firsts[buckets[i] + 1]++;
    sorted[slot] = {candidates[i].foot, candidates[i].random.bits};
    rivals.candidates[slot] = i;
  }
  std::uint32_t found = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const Sorted own = sorted[i];
    const std::size_t bucket = buckets[rivals.candidates[i]];
    for (const std::size_t middle : {bucket - width, bucket, bucket + width}) {
      const std::uint32_t end = firsts[middle + 2];
      if (found + end - firsts[middle - 1] >= rivals.list.size()) rivals.list.resize(2 * rivals.list.size() + count);
      for (std::uint32_t other = firsts[middle - 1]; other < end; ++other) {
        const DVec3 apart = sorted[other].foot - own.foot;
        rivals.list[found] = other;
        found += static_cast<std::uint32_t>(dot(apart, apart) < distance * distance) &
                 static_cast<std::uint32_t>(sorted[other].rank > own.rank);
      }
    }
    rivals.starts[i + 1] = found;
  }
  return rivals;
}

/// Whether each candidate is taken.
std::vector<bool> settle(const Rivals& rivals) {
  // As bits, so that the states of all of a candidate's rivals can be joined.
  enum State : std::uint8_t { refused = 0, open = 1, taken = 2 };
  std::vector<std::uint8_t> states(rivals.candidates.size(), open);
  std::vector<std::uint32_t> undecided(states.size());
  std::iota(undecided.begin(), undecided.end(), 0U);
  for (int step = 0; step < steps; ++step) {
    const std::vector<std::uint8_t> before = states;
    std::size_t left = 0;
    for (const std::uint32_t i : undecided) {
      unsigned seen = refused;
      for (std::uint32_t k = rivals.starts[i]; k < rivals.starts[i + 1]; ++k) seen |= before[rivals.list[k]];
      states[i] = std::array{taken, open, refused, refused}[seen];
      undecided[left] = i;
      left += seen == open ? 1 : 0;
    }
    undecided.resize(left);
  }
  std::vector<bool> result(states.size());
  for (std::size_t i = 0; i < states.size(); ++i) result[rivals.candidates[i]] = states[i] == taken;
  return result;
}

}  // namespace

BlueNoise::BlueNoise(const Chart& chart, double min_distance, double randomness, Random seed)
    : chart_(&chart), distance_(min_distance), evening_(saturate(2 * randomness - 1)), seed_(seed) {
  // Up to 0.5 the grid is wide enough for its shaken points never to clash. From there it closes up.
  const Chart::Layout layout = chart.layout();
  const double shaking = 0.7 * std::min(randomness, 0.5);
  jitter_ = mix(shaking, 1.0, evening_);
  pitch_ = mix(1.0001 / ((1 - shaking) * layout.narrowest), 0.7, evening_) * min_distance / layout.cell;
  if (layout.face_cells > 0) pitch_ = layout.face_cells / std::max(std::floor(layout.face_cells / pitch_), 1.0);
  can_clash_ = evening_ > 0 || layout.face_cells > 0;
}

void BlueNoise::add_candidates(const ChartRect& rect, std::vector<Spot>& candidates) const {
  const double face_cells = chart_->layout().face_cells;
  const auto cells = [&](const Range& range) {
    const std::array ends{floor_to_int(range.low / pitch_), floor_to_int(range.high / pitch_)};
    if (face_cells == 0) return ends;
    return std::array{std::max<std::int64_t>(ends[0], 0), std::min(ends[1], round_to_int(face_cells / pitch_) - 1)};
  };
  const auto [left, right] = cells(rect.u);
  const auto [top, bottom] = cells(rect.v);
  candidates.reserve(candidates.size() +
                     static_cast<std::size_t>(std::max<std::int64_t>((right - left + 1) * (bottom - top + 1), 0)));
  for (std::int64_t row = top; row <= bottom; ++row) {
    const Random row_seed = seed_.with(rect.face).with(row);
    for (std::int64_t column = left; column <= right; ++column) {
      const Random random = row_seed.with(column);
      const std::uint64_t bits = random.with(0).bits;
      const auto share = [bits](unsigned which) {
        return static_cast<double>(static_cast<int>(bits >> (21 * which) & 0x1FFFFFU)) * 0x1p-21;
      };
      const ChartPoint place{rect.face, (static_cast<double>(column) + 0.5 + jitter_ * (share(0) - 0.5)) * pitch_,
                             (static_cast<double>(row) + 0.5 + jitter_ * (share(1) - 0.5)) * pitch_};
      if (face_cells > 0 && share(2) >= mix(1.0, chart_->cell_area(place), evening_)) continue;
      candidates.push_back({place, chart_->foot(place), random});
    }
  }
}

std::vector<Spot> BlueNoise::spots_in(const ChartRect& rect) const {
  std::vector<Spot> spots;
  for (const ChartRect& part : chart_->around(rect, can_clash_ ? steps * distance_ : 0)) add_candidates(part, spots);
  if (spots.empty()) return spots;
  const std::vector<bool> taken =
      can_clash_ ? settle(find_rivals(spots, chart_->compass(chart_->foot(rect.middle())), distance_))
                 : std::vector<bool>(spots.size(), true);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (taken[i] && rect.contains(spots[i].place)) spots[kept++] = spots[i];
  }
  spots.resize(kept);
  return spots;
}

}  // namespace knoll
