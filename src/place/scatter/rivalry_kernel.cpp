// Compares candidates that are a fixed number of places apart in their list.

#include "place/scatter/rivalry.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "place/scatter/rivalry_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::array<std::uint8_t, 8> bytes{};
  hn::StoreMaskBits(tag, mask, bytes.data());
  return bytes[0];
}

void compare_kernel(const Candidates& candidates, std::size_t first, std::size_t offset, double distance,
                    std::span<std::uint64_t> later_wins, std::span<std::uint64_t> earlier_wins) {
  constexpr hn::CappedTag<double, 8> tag;
  constexpr hn::CappedTag<std::uint64_t, 8> rank_tag;
  const auto limit = hn::Set(tag, distance * distance);
  const double* const xs = candidates.feet[0].data();
  const double* const ys = candidates.feet[1].data();
  const double* const zs = candidates.feet[2].data();
  const std::uint64_t* const ranks = candidates.ranks.data();
  for (std::size_t word = 0; word < later_wins.size(); ++word) {
    const std::size_t start = first + 64 * word;
    std::uint64_t near = 0;
    for (std::size_t bit = 0; bit < 64; bit += hn::MaxLanes(tag)) {
      const std::size_t i = start + bit;
      const auto x = hn::LoadU(tag, xs + i + offset) - hn::LoadU(tag, xs + i);
      const auto y = hn::LoadU(tag, ys + i + offset) - hn::LoadU(tag, ys + i);
      const auto z = hn::LoadU(tag, zs + i + offset) - hn::LoadU(tag, zs + i);
      near |= bits_of(tag, (x * x + y * y) + z * z < limit) << bit;
    }
    std::uint64_t later = 0;
    for (std::size_t bit = 0; near != 0 && bit < 64; bit += hn::MaxLanes(tag)) {
      const std::uint64_t* const own = ranks + start + bit;
      later |= bits_of(rank_tag, hn::LoadU(rank_tag, own + offset) > hn::LoadU(rank_tag, own)) << bit;
    }
    later_wins[word] = near & later;
    earlier_wins[word] = near & ~later;
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(compare_kernel);

void compare_candidates(const Candidates& candidates, std::size_t first, std::size_t offset, double distance,
                        std::span<std::uint64_t> later_wins, std::span<std::uint64_t> earlier_wins) {
  HWY_DYNAMIC_DISPATCH(compare_kernel)(candidates, first, offset, distance, later_wins, earlier_wins);
}

}  // namespace knoll
#endif
