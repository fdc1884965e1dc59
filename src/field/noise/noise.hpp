#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "base/values.hpp"
#include "field/noise/lattice.hpp"
#include "field/positions.hpp"

namespace knoll {

enum class Basis : std::uint8_t { perlin, simplex, value, cellular };
enum class CellOutput : std::uint8_t { f1, f2, edge, value };
enum class Fractal : std::uint8_t { fbm, ridged, billow };

struct NoiseSettings {
  Basis basis = Basis::perlin;
  CellOutput cell = CellOutput::f1;
  double jitter = 1;
  Fractal fractal = Fractal::fbm;
  double scale = 400;
  int octaves = 6;
  double persistence = 0.5;
  double lacunarity = 2;
  double feedback = 0;
  Axes offset = {0, 0, 0};
  Axes stretch = {1, 1, 1};
};

struct Octave {
  Lattice lattice;
  float gain = 1;    ///< Applied by the basis.
  float weight = 1;  ///< Applied after ridges or billows are folded; plain sums have it in `gain`.
  float jitter = 1;
};

/// Fractal noise from -amplitude to amplitude, ready to sample.
struct Noise {
  Noise(const NoiseSettings& wanted, std::size_t dimensions, Random seed, double peak = 1);

  void sample(const Positions& positions, std::span<float> out, Scratch& scratch) const;
  /// Samples at least the positions at which `wanted` is above 0. The others get their own value or 0.
  void sample_where(std::span<const float> wanted, const Positions& positions, std::span<float> out,
                    Scratch& scratch) const;

  NoiseSettings settings;
  std::vector<Octave> octaves;
  float amplitude;
  bool is_plain_sum;
  bool is_skewed;
  double near_reach = 0;  ///< No lattice wraps within this many metres of the origin.
};

/// The vector kernel behind Noise::sample.
void sum_octaves(const Noise& noise, const Positions& positions, std::span<float> out, Scratch& scratch);

}  // namespace knoll
