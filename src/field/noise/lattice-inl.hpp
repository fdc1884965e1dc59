// From double-precision coordinates to the cells of a Lattice, and from cells to random numbers.

#if defined(KNOLL_FIELD_LATTICE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_FIELD_LATTICE_INL
#undef KNOLL_FIELD_LATTICE_INL
#else
#define KNOLL_FIELD_LATTICE_INL
#endif

#include "field/lanes-inl.hpp"
#include "field/noise/lattice.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {

/// One coordinate of as many points as Floats has lanes.
struct Coordinates {
  Doubles lower;
  Doubles upper;
};

HWY_INLINE Coordinates load(std::span<const double> values, std::size_t at) {
  std::array<double, lanes> padded;
  const double* source = values.data() + at;
  if (HWY_UNLIKELY(at + lanes > values.size())) {
    for (std::size_t i = 0; i < lanes; ++i) padded[i] = at + i < values.size() ? source[i] : values.back();
    source = padded.data();
  }
  return {hn::LoadU(double_tag, source), hn::LoadU(double_tag, source + lanes / 2)};
}

/// Where points lie along one axis of a lattice.
struct Place {
  Bits key;  ///< The cell times the axis's key step.
  Floats fraction;
};

/// Whether every coordinate is so near the origin that `place_on` need not wrap it.
HWY_INLINE bool is_near(const Coordinates& at, double reach) {
  return hn::AllTrue(double_tag, hn::Max(hn::Abs(at.lower), hn::Abs(at.upper)) < hn::Set(double_tag, reach));
}

/// Converts metres to cells and adds the lattice's addend, which puts the cell and the fraction at fixed bits of the
/// mantissa. With `Wrap`, the nearest multiple of the period is subtracted first.
template <bool Wrap>
HWY_INLINE Doubles fixed_point(Doubles at, const Lattice& lattice, std::size_t axis) {
  Doubles cells = at * hn::Set(double_tag, lattice.frequency[axis]);
  if constexpr (Wrap) {
    const Doubles rounder = hn::Set(double_tag, 0x1.8p52 * Lattice::period);
    cells = cells - ((cells + rounder) - rounder);
  }
  return cells + hn::Set(double_tag, lattice.addend[axis]);
}

/// The two halves of each lane's `fixed_point`. `low` has the fraction, and above it the cell's lowest 9 bits.
struct Words {
  Bits low;
  Bits high;
};

template <bool Wrap>
HWY_INLINE Words words_on(const Lattice& lattice, std::size_t axis, const Coordinates& at) {
  const Doubles lower = fixed_point<Wrap>(at.lower, lattice, axis);
#if HWY_TARGET == HWY_SCALAR
  const auto word = std::bit_cast<std::uint64_t>(hn::GetLane(lower));
  return {splat_bits(static_cast<std::uint32_t>(word)), splat_bits(static_cast<std::uint32_t>(word >> 32U))};
#else
  const Bits upper = hn::BitCast(bits_tag, fixed_point<Wrap>(at.upper, lattice, axis));
  return {hn::ConcatEven(bits_tag, upper, hn::BitCast(bits_tag, lower)),
          hn::ConcatOdd(bits_tag, upper, hn::BitCast(bits_tag, lower))};
#endif
}

/// The 23 bits of the fraction become the mantissa of a float between 1 and 2.
HWY_INLINE Floats fraction_in(Bits low) {
  return hn::BitCast(float_tag, hn::OrAnd(splat_bits(0x3F800000U), low, splat_bits(0x007FFFFFU))) - 1.0F;
}

/// Finds the cell and the fraction along one axis. `Wrap` may be false for points within half a period of the origin,
/// where wrapping changes no bit.
template <bool Wrap = true>
HWY_INLINE Place place_on(const Lattice& lattice, std::size_t axis, const Coordinates& at) {
  const auto [low, high] = words_on<Wrap>(lattice, axis, at);
  const Bits cell = hn::Or(hn::ShiftRight<23>(low), hn::ShiftLeft<9>(high));
  return {.key = cell * splat_bits(key_steps[axis]), .fraction = fraction_in(low)};
}

/// The key of the cell `steps` further along an axis.
HWY_INLINE Bits step(Bits key, std::size_t axis, int steps = 1) {
  return key + splat_bits(key_steps[axis] * static_cast<std::uint32_t>(steps));
}

/// Random bits for a cell, from the exclusive or of its keys.
HWY_INLINE Bits hash(Bits keys) {
  const Bits product = keys * splat_bits(0x2C1B3C6DU);
  return hn::Xor(product, hn::ShiftRight<12>(product));
}

/// Turns a `random` number into one from -1 to 1. Kernels fold it into a weight that they need anyway.
constexpr float random_unit = 0x1p-31F;

/// One of three random numbers in a hash, from -2^31 to 2^31.
template <int Which>
HWY_INLINE Floats random(Bits hashed) {
  if constexpr (Which > 0) hashed = hn::ShiftLeft<9 * Which>(hashed);
  return hn::ConvertTo(float_tag, hn::BitCast(int_tag, hashed));
}

/// Perlin's quintic: 0 to 1 with no slope or curvature at the ends.
HWY_INLINE Floats fade(Floats t) { return (t * t * t) * (t * (t * 6.0F - 15.0F) + 10.0F); }

}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
