// Sums the octaves of a basis over a grid or a list of points.

#include <algorithm>
#include <type_traits>

#include "base/limits.hpp"
#include "field/noise/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/noise/noise_kernel.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/strip-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

/// Adds octaves as they come.
struct PlainSum {
  Floats total;

  static HWY_INLINE PlainSum start() { return {splat(0)}; }
  HWY_INLINE void add(Floats value, const Octave& /*octave*/, const NoiseSettings& /*settings*/) {
    total = total + value;
  }
};

/// Folds each octave into ridges or billows, and lets low ground damp the octaves after it.
struct ShapedSum {
  Floats total;
  Floats damping;

  static HWY_INLINE ShapedSum start() { return {splat(0), splat(1)}; }
  HWY_INLINE void add(Floats value, const Octave& octave, const NoiseSettings& settings) {
    Floats share = saturate(value * 0.5F + 0.5F);
    if (settings.fractal != Fractal::fbm) {
      const Floats crest = at_least(1.0F - hn::Abs(value), 0);
      share = settings.fractal == Fractal::ridged ? crest * crest : 1.0F - crest * crest;
    }
    total = total + (share * 2.0F - 1.0F) * damping * octave.weight;
    damping = damping * (1.0F - (1.0F - share) * static_cast<float>(settings.feedback));
  }
};

HWY_INLINE Floats finish(Floats total, float amplitude) { return clamp(total, -1, 1) * amplitude + 0.0F; }

template <class Kind, std::size_t Dimensions>
HWY_INLINE Floats one_octave(const std::array<Place, Dimensions>& at, const Octave& octave) {
  if constexpr (Dimensions == 2) {
    return Kind::line(at[0], at[1].key, octave).at(row_of(at[1].fraction));
  } else if constexpr (std::is_same_v<Kind, Simplex>) {
    return Simplex::point(at, octave);
  } else {
    return Kind::cell(at[0], at[1].key, at[2].key, octave).line(at[1].fraction).at(row_of(at[2].fraction));
  }
}

/// Where one vector of points lies in each octave's lattice.
template <std::size_t Dimensions>
using OctavePlaces = std::array<std::array<Place, Dimensions>, limits::octaves>;

template <std::size_t Dimensions>
HWY_INLINE void find_places(const Noise& noise, const Positions& points, std::size_t first,
                            OctavePlaces<Dimensions>& places) {
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    const Coordinates at = load(points.axes[axis], first);
    auto* next = places.data();
    if (is_near(at, noise.near_reach)) {
      for (const Octave& octave : noise.octaves) (*next++)[axis] = place_on<false>(octave.lattice, axis, at);
    } else {
      for (const Octave& octave : noise.octaves) (*next++)[axis] = place_on<true>(octave.lattice, axis, at);
    }
  }
}

/// Sums the octaves at a list of points. Finding the lattice places of all octaves first shortens each octave's chain
/// of dependent instructions, so that the processor can overlap more of them.
template <class Kind, class Sum, std::size_t Dimensions>
void sum_points(const Noise& noise, const Positions& points, std::span<float> out) {
  OctavePlaces<Dimensions> places;
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    find_places(noise, points, i, places);
    Sum sum = Sum::start();
    const auto* next = places.data();
    for (const Octave& octave : noise.octaves) sum.add(one_octave<Kind>(*next++, octave), octave, noise.settings);
    store(finish(sum.total, noise.amplitude), out, i);
  }
}

/// The columns of a sheet that fill no strip are gathered into a list.
template <class Sum, std::size_t Dimensions>
void sum_last_columns(const Noise& noise, const Positions& points, std::span<float> out, Scratch& scratch) {
  const std::size_t width = points.row_length;
  const std::size_t rest = width % lanes;
  const std::size_t rows = out.size() / width;
  OwnedPositions list{{.dimensions = Dimensions}};
  for (std::size_t axis = 0; axis < Dimensions; ++axis) {
    double* next = list.allocate(axis, rest * rows, scratch).data();
    for (std::size_t i = width - rest; i < width; ++i) {
      for (std::size_t row = 0; row < rows; ++row) *next++ = points.axes[axis][row * width + i];
    }
  }
  const Buffer<> values = scratch.take(rest * rows);
  sum_points<Perlin, Sum, Dimensions>(noise, list, values);
  for (std::size_t i = 0; i < rest; ++i) {
    for (std::size_t row = 0; row < rows; ++row) out[(row + 1) * width - rest + i] = values[i * rows + row];
  }
}

/// Perlin noise on a bent sheet, such as a planet's patch or a warped grid.
template <class Sum, std::size_t Dimensions>
void sum_sheet(const Noise& noise, const Positions& points, std::span<float> out, Scratch& scratch) {
  using Own = Strip<Sum, Dimensions>;
  const std::size_t width = points.row_length;
  const std::size_t rows = out.size() / width;
  const Buffer<Own> memory = scratch.take<Own>(1);
  Own& strip = memory[0];
  for (std::size_t top = 0; top < rows; top += Own::most_rows) {
    const std::size_t count = std::min(Own::most_rows, rows - top);
    for (std::size_t first = top * width; first + lanes <= (top + 1) * width; first += lanes) {
      if (!strip.start(points, first, count, noise.near_reach)) {
        sum_points<Perlin, Sum, Dimensions>(noise, points, out);
        return;
      }
      for (const Octave& octave : noise.octaves) strip.add(octave, noise.settings);
      for (std::size_t row = 0; row < count; ++row)
        store(finish(strip.total(row), noise.amplitude), out, first + row * width);
    }
  }
  sum_last_columns<Sum, Dimensions>(noise, points, out, scratch);
}

/// The places of a grid's rows along one axis, for every octave.
class RowTable {
 public:
  RowTable(const Noise& noise, std::span<const double> coordinates, std::size_t axis, Scratch& scratch)
      : stride_((coordinates.size() + lanes - 1) / lanes * lanes),
        keys_(scratch.take<std::uint32_t>(stride_ * noise.octaves.size())),
        run_ends_(scratch.take<std::uint32_t>(keys_.size())),
        fractions_(scratch.take(keys_.size())),
        fades_(scratch.take(keys_.size())),
        products_(scratch.take(keys_.size())) {
    for (std::size_t octave = 0; octave < noise.octaves.size(); ++octave) {
      const std::size_t first = octave * stride_;
      for (std::size_t i = 0; i < coordinates.size(); i += lanes) {
        const Place place = place_on(noise.octaves[octave].lattice, axis, load(coordinates, i));
        const Row row = row_of(place.fraction);
        hn::StoreU(place.key, bits_tag, &keys_[first + i]);
        store(row.fraction, fractions_, first + i);
        store(row.faded, fades_, first + i);
        store(row.product, products_, first + i);
      }
      std::size_t end = coordinates.size();
      for (std::size_t i = end; i-- > 0;) {
        run_ends_[first + i] = static_cast<std::uint32_t>(end);
        if (i > 0 && keys_[first + i - 1] != keys_[first + i]) end = i;
      }
    }
  }

  /// One octave's part of the table.
  struct View {
    const std::uint32_t* keys;
    const std::uint32_t* run_ends;  ///< The first later row that is in another cell.
    const float* fractions;
    const float* fades;
    const float* products;

    [[nodiscard]] HWY_INLINE Row row(std::size_t i) const {
      return {splat(fractions[i]), splat(fades[i]), splat(products[i])};
    }
  };

  [[nodiscard]] View of(std::size_t octave) const {
    const std::size_t first = octave * stride_;
    return {keys_.data() + first, run_ends_.data() + first, fractions_.data() + first, fades_.data() + first,
            products_.data() + first};
  }

 private:
  std::size_t stride_;
  Buffer<std::uint32_t> keys_;
  Buffer<std::uint32_t> run_ends_;
  Buffer<> fractions_;
  Buffer<> fades_;
  Buffer<> products_;
};

/// Consecutive rows of a grid that lie in the same lattice cell.
struct Run {
  std::size_t begin;
  std::size_t end;
};

/// Adds one line's samples to `sums`, which starts at the run's first row.
template <class Sum, class Line>
HWY_INLINE void add_run(const Line& line, const RowTable::View& rows, Run run, Sum* HWY_RESTRICT sums,
                        const Octave& octave, const NoiseSettings& settings) {
#pragma GCC unroll 4
  for (std::size_t i = run.begin; i < run.end; ++i) (sums++)->add(line.at(rows.row(i)), octave, settings);
}

/// Works through the grid in tiles that are one vector wide, and small enough for their sums to stay in the cache.
/// A 2D grid is treated as a 3D one whose middle axis has a single sample.
template <class Kind, class Sum, std::size_t Dimensions>
void sum_grid(const Noise& noise, const Positions& grid, std::span<float> out, Scratch& scratch) {
  constexpr std::size_t tile_middle = Dimensions == 2 ? 1 : 8;
  constexpr std::size_t tile_last = 256 / tile_middle;
  const std::size_t width = grid.axes[0].size();
  const std::size_t middle_size = Dimensions == 2 ? 1 : grid.axes[1].size();
  const std::size_t last_size = grid.axes[Dimensions - 1].size();
  const RowTable middle_table(noise, Dimensions == 2 ? std::span<const double>() : grid.axes[1], 1, scratch);
  const RowTable last_table(noise, grid.axes[Dimensions - 1], Dimensions - 1, scratch);
  const Buffer<Sum> tile = scratch.take<Sum>(tile_middle * tile_last);
  const float amplitude = noise.amplitude;

  for (std::size_t z0 = 0; z0 < last_size; z0 += tile_last) {
    const std::size_t z1 = std::min(z0 + tile_last, last_size);
    for (std::size_t y0 = 0; y0 < middle_size; y0 += tile_middle) {
      const std::size_t y1 = std::min(y0 + tile_middle, middle_size);
      for (std::size_t x0 = 0; x0 < width; x0 += lanes) {
        const Coordinates columns = load(grid.axes[0], x0);
        Sum* const sums = tile.data();
        for (std::size_t i = 0; i < (y1 - y0) * (z1 - z0); ++i) sums[i] = Sum::start();

        for (std::size_t index = 0; index < noise.octaves.size(); ++index) {
          const Octave& octave = noise.octaves[index];
          const Place x = place_on(octave.lattice, 0, columns);
          const RowTable::View last = last_table.of(index);
          for (Run z{z0, z0}; z.end < z1;) {
            z = {z.end, std::min<std::size_t>(last.run_ends[z.end], z1)};
            const Bits z_key = splat_bits(last.keys[z.begin]);
            if constexpr (Dimensions == 2) {
              add_run(Kind::line(x, z_key, octave), last, z, sums + (z.begin - z0), octave, noise.settings);
            } else {
              const RowTable::View middle = middle_table.of(index);
              for (std::size_t y = y0; y < y1;) {
                const auto cell = Kind::cell(x, splat_bits(middle.keys[y]), z_key, octave);
                for (const std::size_t end = std::min<std::size_t>(middle.run_ends[y], y1); y < end; ++y) {
                  add_run(cell.line(splat(middle.fractions[y])), last, z, sums + (y - y0) * (z1 - z0) + (z.begin - z0),
                          octave, noise.settings);
                }
              }
            }
          }
        }

        const Sum* sum = sums;
        for (std::size_t y = y0; y < y1; ++y) {
          for (std::size_t z = z0; z < z1; ++z) {
            store(finish((sum++)->total, amplitude), out.subspan((z * middle_size + y) * width, width), x0);
          }
        }
      }
    }
  }
}

template <class Kind, class Sum>
void sum_with(const Noise& noise, const Positions& positions, std::span<float> out, Scratch& scratch) {
  if (positions.dimensions == 2 && positions.is_grid) {
    sum_grid<Kind, Sum, 2>(noise, positions, out, scratch);
  } else if (std::is_same_v<Kind, Perlin> && positions.row_length >= lanes) {
    (positions.dimensions == 2 ? sum_sheet<Sum, 2> : sum_sheet<Sum, 3>)(noise, positions, out, scratch);
  } else if (positions.dimensions == 2) {
    sum_points<Kind, Sum, 2>(noise, positions, out);
  } else if (!positions.is_grid) {
    sum_points<Kind, Sum, 3>(noise, positions, out);
  } else if constexpr (!std::is_same_v<Kind, Simplex>) {
    sum_grid<Kind, Sum, 3>(noise, positions, out, scratch);
  }
}

using Kernel = void (*)(const Noise&, const Positions&, std::span<float>, Scratch&);

/// The kernels in the order of Basis. The cellular basis comes last, with one entry for each CellOutput.
template <class Sum>
constexpr std::array<Kernel, 7> kernels{sum_with<Perlin, Sum>,
                                        sum_with<Simplex, Sum>,
                                        sum_with<ValueNoise, Sum>,
                                        sum_with<Cellular<CellOutput::f1>, Sum>,
                                        sum_with<Cellular<CellOutput::f2>, Sum>,
                                        sum_with<Cellular<CellOutput::edge>, Sum>,
                                        sum_with<Cellular<CellOutput::value>, Sum>};

void sum_octaves_kernel(const Noise& noise, const Positions& positions, std::span<float> out, Scratch& scratch) {
  auto index = static_cast<std::size_t>(noise.settings.basis);
  if (noise.settings.basis == Basis::cellular) index += static_cast<std::size_t>(noise.settings.cell);
  (noise.is_plain_sum ? kernels<PlainSum> : kernels<ShapedSum>)[index](noise, positions, out, scratch);
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {

HWY_EXPORT(sum_octaves_kernel);

void sum_octaves(const Noise& noise, const Positions& positions, std::span<float> out, Scratch& scratch) {
  HWY_DYNAMIC_DISPATCH(sum_octaves_kernel)(noise, positions, out, scratch);
}

}  // namespace knoll
#endif
