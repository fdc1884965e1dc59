#pragma once

#include <array>
#include <cstdint>

#include "base/hash.hpp"

namespace knoll {

/// A lattice of cells laid over space. A coordinate becomes a cell and a fraction through one multiplication and one
/// addition in double precision: the addend is so large that the sum's low 23 bits are the fraction and the next 28
/// the cell. So detail is as fine far out as at the origin, and a lattice repeats after 2^28 cells.
struct Lattice {
  static constexpr double period = 0x1p28;

  std::array<double, 3> frequency{};  ///< Cells a metre.
  std::array<double, 3> addend{};

  /// A seed picks a place in the lattice. `offset`, in metres, is added to each position.
  static Lattice seeded(Random seed, const std::array<double, 3>& frequency, const std::array<double, 3>& offset = {});
};

/// What one step along each axis adds to a cell's key. They are odd multiples of 16, so keys wrap with the lattice.
constexpr std::array<std::uint32_t, 3> key_steps{0x9E3779B0U, 0x7FEB3530U, 0xC2B2AE70U};

}  // namespace knoll
