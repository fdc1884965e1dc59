#pragma once

#include "mesh/isosurface.hpp"

namespace knoll {

constexpr std::size_t cube_samples = cube_cells + 1;

/// For each row along X, by Z and then Y: bit x is set if that sample is solid.
using SolidRows = std::array<std::array<std::uint64_t, cube_samples>, cube_samples>;

/// Fills `rows`. Returns whether the cube has both solid and empty samples, and so a surface.
bool find_solid_rows(const CubeSamples& samples, SolidRows& rows);

}  // namespace knoll
