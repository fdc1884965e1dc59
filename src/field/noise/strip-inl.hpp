// Perlin noise down a strip of a bent sheet.

#if defined(KNOLL_FIELD_STRIP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_FIELD_STRIP_INL
#undef KNOLL_FIELD_STRIP_INL
#else
#define KNOLL_FIELD_STRIP_INL
#endif

#include <algorithm>
#include <cmath>

#include "field/noise/bases-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {

/// Some rows of a sheet, one vector wide. An octave's corners are hashed again only when a lane has left its cell. The
/// work is done in passes over the rows, whose short chains of instructions overlap well.
template <class Sum, std::size_t Dimensions>
class Strip {
 public:
  /// So many fit in the first-level cache.
  static constexpr std::size_t most_rows = std::min<std::size_t>(544 / lanes, 68);

  /// Returns false if any coordinate is further from the origin than `reach`, where lattices may wrap.
  HWY_INLINE bool start(const Positions& points, std::size_t first, std::size_t rows, double reach) {
    rows_ = rows;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) {
      const double* next = &points.axes[axis][first];
      const Doubles origin = hn::Set(double_tag, *next);
      Doubles furthest = hn::Zero(double_tag);
      for (std::size_t row = 0; row < rows; ++row) {
        const double* const own = next + row * points.row_length;
        const Coordinates at{hn::LoadU(double_tag, own), hn::LoadU(double_tag, own + lanes / 2)};
        at_[row][axis] = at;
        furthest = hn::Max(furthest, hn::Max(hn::Abs(at.lower - origin), hn::Abs(at.upper - origin)));
      }
      spreads_[axis] = hn::GetLane(hn::MaxOfLanes(double_tag, furthest));
      if (!(std::fabs(*next) + spreads_[axis] < reach)) return false;
    }
    for (std::size_t row = 0; row < rows; ++row) sums_[row] = Sum::start();
    return true;
  }

  HWY_INLINE void add(const Octave& octave, const NoiseSettings& settings) {
    const std::size_t runs = find_runs(octave.lattice);
    const Floats gain = splat(octave.gain * random_unit);
    for (std::size_t run = 0; run < runs; ++run) {
      const auto edges = edges_at(at_[starts_[run]], octave.lattice);
      for (std::size_t row = starts_[run], end = starts_[run + 1]; row < end; ++row) {
        const auto& [fractions, fades] = places_[row];
        const Floats second = fades[0] * gain;
        const Weights w = weights_of(fractions[0], second, gain - second);
        const Row last{fractions.back(), fades.back(), fractions.back() * fades.back()};
        if constexpr (Dimensions == 2) {
          sums_[row].add(Perlin::between(edges[0].blended(w), edges[1].blended(w)).at(last), octave, settings);
        } else {
          const Perlin::Cell cell{edges[0].blended(w), edges[1].blended(w), edges[2].blended(w), edges[3].blended(w)};
          sums_[row].add(cell.line(weights_of(fractions[1], fades[1], 1.0F - fades[1])).at(last), octave, settings);
        }
      }
    }
  }

  [[nodiscard]] HWY_INLINE Floats total(std::size_t row) const { return sums_[row].total; }

 private:
  using Point = std::array<Coordinates, Dimensions>;

  /// Where one vector lies within its cells.
  struct InCell {
    std::array<Floats, Dimensions> fractions;
    std::array<Floats, Dimensions> fades;
  };

  static HWY_INLINE auto edges_at(const Point& at, const Lattice& lattice) {
    const Bits x = place_on<false>(lattice, 0, at[0]).key;
    const Bits y = place_on<false>(lattice, 1, at[1]).key;
    if constexpr (Dimensions == 2) {
      return std::array{Perlin::gradients(x, y), Perlin::gradients(x, step(y, 1))};
    } else {
      const Bits z = place_on<false>(lattice, 2, at[2]).key;
      return std::array{Perlin::gradients(x, hn::Xor(y, z)), Perlin::gradients(x, hn::Xor(step(y, 1), z)),
                        Perlin::gradients(x, hn::Xor(y, step(z, 2))),
                        Perlin::gradients(x, hn::Xor(step(y, 1), step(z, 2)))};
    }
  }

  /// Fills `places_`, and `starts_` with the rows at which a lane may enter another cell. Returns their number.
  HWY_INLINE std::size_t find_runs(const Lattice& lattice) {
    // Only the lowest 9 bits of cells are compared, so a strip that may span 512 cells has no runs.
    bool is_long = false;
    for (std::size_t axis = 0; axis < Dimensions; ++axis) is_long |= spreads_[axis] * lattice.frequency[axis] > 250;
    std::size_t runs = 0;
    std::array<Bits, Dimensions> before;
    for (Bits& low : before) low = splat_bits(0);
    for (std::size_t row = 0; row < rows_; ++row) {
      Bits changed = splat_bits(0);
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < Dimensions; ++axis) {
        const Bits low = words_on<false>(lattice, axis, at_[row][axis]).low;
        changed = hn::Or(changed, hn::Xor(low, before[axis]));
        before[axis] = low;
        places_[row].fractions[axis] = fraction_in(low);
      }
      starts_[runs] = row;
      runs += is_long || row == 0 || !hn::AllTrue(bits_tag, hn::ShiftRight<23>(changed) == splat_bits(0)) ? 1U : 0U;
    }
    starts_[runs] = rows_;
    for (std::size_t row = 0; row < rows_; ++row) {
#pragma GCC unroll 3
      for (std::size_t axis = 0; axis < Dimensions; ++axis)
        places_[row].fades[axis] = fade(places_[row].fractions[axis]);
    }
    return runs;
  }

  std::array<Point, most_rows> at_;
  std::array<InCell, most_rows> places_;
  std::array<Sum, most_rows> sums_;
  std::array<std::size_t, most_rows + 1> starts_;
  std::array<double, Dimensions> spreads_;  ///< No coordinate is further than this from the first.
  std::size_t rows_;
};

}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
