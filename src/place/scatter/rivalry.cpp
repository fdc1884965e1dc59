#include "place/scatter/rivalry.hpp"

#include <algorithm>
#include <numeric>

#include "base/assert.hpp"

namespace knoll {

Candidates::Candidates(std::size_t size, Scratch& scratch)
    : count(size), ranks(scratch.take<std::uint64_t>(size + padding)) {
  std::ranges::fill(ranks.last(padding), 0U);
  for (Buffer<double>& axis : feet) {
    axis = scratch.take<double>(size + padding);
    std::ranges::fill(axis.last(padding), 0.0);
  }
}

// The last word also compares some candidates past `end`. Those that it finds too near really are, and the padding is
// never open, so no harm is done.
void Rivalry::compare_along(std::size_t first, std::size_t end, std::size_t offset) {
  KNOLL_ASSERT(offset > 0 && end <= candidates_.count);
  if (first + offset >= end) return;
  first -= first % 64;
  const std::vector<std::uint64_t> words((end - offset - first + 63) / 64);
  Diagonal diagonal{first, offset, words, words};
  compare_candidates(candidates_, first, offset, distance_, diagonal.later_wins, diagonal.earlier_wins);
  const auto is_set = [](std::uint64_t word) { return word != 0; };
  if (std::ranges::any_of(diagonal.later_wins, is_set) || std::ranges::any_of(diagonal.earlier_wins, is_set))
    diagonals_.push_back(std::move(diagonal));
}

// The members are sorted into square buckets on the level plane. Flattening only shortens distances, so rivals are
// always in neighbouring buckets.
void Rivalry::compare_among(std::span<const std::uint32_t> members, const Compass& compass) {
  if (members.empty()) return;
  const std::size_t count = members.size();
  const DVec3 origin = candidates_.foot(members[0]);
  const double limit = distance_ * distance_;
  std::vector<DVec2> flat(count);
  DVec2 low(0);
  DVec2 high(0);
  for (std::size_t i = 0; i < count; ++i) {
    const DVec3 offset = (candidates_.foot(members[i]) - origin) * (0.999 / distance_);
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
    feet[slot] = candidates_.foot(members[i]);
    indices[slot] = i;
  }
  // Each pair is visited once, from the member that sorts first. The other is later in the same row of buckets, or in
  // the next row. The inner loop avoids a branch by always writing the pair and counting it only if it is close.
  std::vector<Pair> pairs(3 * count);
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
        found += dot(apart, apart) < limit ? 1U : 0U;
      }
    }
  }
  pairs.resize(found);
  pairs_.reserve(pairs_.size() + found);
  for (const Pair& pair : pairs) {
    const std::array both{members[indices[pair.higher]], members[indices[pair.lower]]};
    const auto higher = static_cast<std::size_t>(candidates_.ranks[both[1]] > candidates_.ranks[both[0]]);
    pairs_.push_back({both[higher], both[1 - higher]});
  }
}

Flags Rivalry::outranked_by(const Flags& others) const {
  Flags outranked(candidates_.count);
  for (const Pair& pair : pairs_) outranked.set(pair.lower, others.has(pair.higher));
  for (const Diagonal& diagonal : diagonals_) {
    const std::uint64_t* const from = &others.words()[diagonal.first / 64];
    std::uint64_t* const to = &outranked.words()[diagonal.first / 64];
    const std::size_t ahead = diagonal.offset / 64;
    const std::size_t shift = diagonal.offset % 64;
    const std::size_t words = diagonal.later_wins.size();
    // A shift by 64 is undefined, so the shifts by 64 - `shift` take two steps.
    for (std::size_t i = 0; i < words; ++i)
      to[i] |= diagonal.later_wins[i] & (from[i + ahead] >> shift | from[i + ahead + 1] << 1U << (63 - shift));
    for (std::size_t i = 0; i < words; ++i) to[i + ahead] |= (diagonal.earlier_wins[i] & from[i]) << shift;
    for (std::size_t i = 0; i < words; ++i)
      to[i + ahead + 1] |= (diagonal.earlier_wins[i] & from[i]) >> 1U >> (63 - shift);
  }
  return outranked;
}

Flags Rivalry::settle(Flags open, int rounds) const {
  Flags taken(candidates_.count);
  for (int round = 0; round < rounds; ++round) {
    const Flags waiting = outranked_by(open);
    const Flags refused = round > 0 ? outranked_by(taken) : taken;
    for (std::size_t i = 0; i < open.words().size(); ++i) {
      const std::uint64_t left = open.words()[i] & ~refused.words()[i];
      taken.words()[i] |= left & ~waiting.words()[i];
      open.words()[i] = left & waiting.words()[i];
    }
  }
  return taken;
}

}  // namespace knoll
