#include "place/scatter/blue_noise.hpp"

#include <algorithm>
#include <numeric>

#include "base/assert.hpp"
#include "base/exact.hpp"

namespace knoll {
namespace {

/// Five rounds find about 99% of the points that running to convergence would.
constexpr int steps = blue_noise_reach;

/// Two candidates that are too near each other.
struct Rivals {
  std::uint32_t higher;
  std::uint32_t lower;
};

/// Sorts candidates into square buckets on the level plane of `compass`. Flattening only shortens distances, so
/// rivals are always in neighbouring buckets, even across the edge of a face.
std::vector<Rivals> find_rivals(const std::vector<Spot>& candidates, const Compass& compass, double distance) {
  KNOLL_ASSERT(!candidates.empty());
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
  // A counting sort, with a border of empty buckets. Afterwards `firsts[b]` is the first slot of bucket b.
  const std::size_t width = static_cast<std::size_t>(high.x - low.x) + 3;
  std::vector<std::uint32_t> buckets(count);
  std::vector<std::uint32_t> firsts(width * (static_cast<std::size_t>(high.y - low.y) + 3) + 2);
  for (std::size_t i = 0; i < count; ++i) {
    buckets[i] = (static_cast<std::uint32_t>(flat[i].y - low.y) + 1) * static_cast<std::uint32_t>(width) +
                 static_cast<std::uint32_t>(flat[i].x - low.x) + 1;
    ++firsts[buckets[i] + 2];
  }
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());

  std::vector<DVec3> feet(count);
  std::vector<std::uint32_t> indices(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t slot = firsts[buckets[i] + 1]++;
    feet[slot] = candidates[i].foot;
    indices[slot] = i;
  }
  // Each pair is visited once, from the member that sorts first. The other is later in the same row of buckets, or in
  // the next row. The inner loop avoids a branch by always writing the pair and counting it only if it is close.
  std::vector<Rivals> pairs(3 * count);
  std::size_t found = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const DVec3 own = feet[i];
    const std::size_t bucket = buckets[indices[i]];
    for (const auto [begin, end] :
         {std::array{i + 1, firsts[bucket + 2]}, std::array{firsts[bucket + width - 1], firsts[bucket + width + 2]}}) {
      if (found + end - begin >= pairs.size()) pairs.resize(2 * pairs.size());
      for (std::uint32_t other = begin; other < end; ++other) {
        const DVec3 apart = feet[other] - own;
        pairs[found] = {i, other};
        found += dot(apart, apart) < distance * distance ? 1U : 0U;
      }
    }
  }
  pairs.resize(found);
  for (Rivals& pair : pairs) {
    const std::array both{indices[pair.higher], indices[pair.lower]};
    const auto higher = static_cast<std::size_t>(candidates[both[1]].random.bits > candidates[both[0]].random.bits);
    pair = {both[higher], both[1 - higher]};
  }
  return pairs;
}

/// The values are bit flags, so that the states of a candidate's higher rivals can be combined with OR.
enum State : std::uint8_t { refused = 0, open = 1, taken = 2 };

/// Runs the rounds of selection. Candidates that are still `open` at the end get no point.
std::vector<State> settle(std::vector<Rivals> pairs, std::size_t count) {
  std::vector<State> states(count, open);
  std::vector<std::uint8_t> seen;
  for (int step = 0; step < steps; ++step) {
    seen.assign(count, refused);
    std::size_t left = 0;
    for (const Rivals pair : pairs) {
      seen[pair.lower] |= states[pair.higher];
      pairs[left] = pair;
      left += states[pair.lower] & states[pair.higher] & open;
    }
    pairs.resize(left);
    for (std::size_t i = 0; i < count; ++i) {
      const State next = seen[i] == refused ? taken : (seen[i] == open ? open : refused);
      states[i] = states[i] == open ? next : states[i];
    }
  }
  return states;
}

}  // namespace

BlueNoise::BlueNoise(const Chart& chart, double min_distance, double randomness, Random seed)
    : chart_(&chart), distance_(min_distance), irregularity_(saturate(2 * randomness - 1)), seed_(seed) {
  // Up to a randomness of 0.5, the grid is wide enough that jittered points on one face never clash. Above that the
  // grid tightens and the jitter grows, and `settle` resolves the clashes.
  const Chart::Layout layout = chart.layout();
  const double shaking = 0.7 * std::min(randomness, 0.5);
  jitter_ = mix(shaking, 1.0, irregularity_);
  pitch_ = mix(1.0001 / ((1 - shaking) * layout.narrowest), 0.7, irregularity_) * min_distance / layout.cell;
  if (layout.face_cells > 0) pitch_ = layout.face_cells / std::max(std::floor(layout.face_cells / pitch_), 1.0);
  can_clash_ = irregularity_ > 0 || layout.face_cells > 0;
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
      if (face_cells > 0 && share(2) >= mix(1.0, chart_->cell_area(place), irregularity_)) continue;
      candidates.push_back({place, chart_->foot(place), random});
    }
  }
}

std::vector<Spot> BlueNoise::spots_in(const ChartRect& rect) const {
  std::vector<Spot> spots;
  for (const ChartRect& part : chart_->around(rect, can_clash_ ? steps * distance_ : 0)) add_candidates(part, spots);
  if (spots.empty()) return spots;
  const Compass compass = chart_->compass(chart_->foot(rect.middle()));
  const std::vector<State> states =
      settle(can_clash_ ? find_rivals(spots, compass, distance_) : std::vector<Rivals>(), spots.size());
  std::size_t kept = 0;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    if (states[i] == taken && rect.contains(spots[i].place)) spots[kept++] = spots[i];
  }
  spots.resize(kept);
  return spots;
}

std::vector<Spot> keep_apart(const std::vector<Spot>& candidates, double min_distance) {
  if (candidates.empty()) return {};
  const Compass level{{1, 0, 0}, {0, 1, 0}, {0, 0, -1}};
  const std::vector<State> states = settle(find_rivals(candidates, level, min_distance), candidates.size());
  std::vector<Spot> spots;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (states[i] == taken) spots.push_back(candidates[i]);
  }
  return spots;
}

}  // namespace knoll
