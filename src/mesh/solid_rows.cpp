#include "mesh/solid_rows.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "mesh/solid_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

bool solid_rows_kernel(const CubeSamples& samples, SolidRows& rows) {
  constexpr hn::CappedTag<float, 16> tag;
  constexpr std::size_t lanes = hn::MaxLanes(tag);
  std::uint64_t any = 0;
  std::uint64_t all = ~std::uint64_t{0};
  for (std::size_t z = 0; z < cube_samples; ++z) {
    const float* row = samples.first + static_cast<std::ptrdiff_t>(z) * samples.strides[2];
    for (std::size_t y = 0; y < cube_samples; ++y, row += samples.strides[1]) {
      std::uint64_t solid = static_cast<std::uint64_t>(row[cube_cells] > 0) << cube_cells;
      for (std::size_t x = 0; x < cube_cells; x += lanes) {
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(tag, hn::LoadU(tag, row + x) > hn::Zero(tag), bytes.data());
        std::uint16_t bits = bytes[0];
        if constexpr (lanes > 8) std::memcpy(&bits, bytes.data(), sizeof bits);
        solid |= std::uint64_t{bits} << x;
      }
      rows[z][y] = solid;
      any |= solid;
      all &= solid;
    }
  }
  return any != 0 && all != (std::uint64_t{1} << cube_samples) - 1;
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(solid_rows_kernel);

bool find_solid_rows(const CubeSamples& samples, SolidRows& rows) {
  return HWY_DYNAMIC_DISPATCH(solid_rows_kernel)(samples, rows);
}

}  // namespace knoll
#endif
