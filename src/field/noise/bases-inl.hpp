// One octave of each kind of noise, factored so that a grid can share most of the work between samples.
//
// A basis is evaluated one axis at a time. `line` does all that is the same along the last axis within one cell,
// and `Line::at` finishes a sample. In 3D, `cell` first does what is the same along the last two axes. A grid calls
// each stage only when its inputs change; a point calls them all. So both give the same bits.

#if defined(KNOLL_FIELD_BASES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_FIELD_BASES_INL
#undef KNOLL_FIELD_BASES_INL
#else
#define KNOLL_FIELD_BASES_INL
#endif

#include "field/noise/lattice-inl.hpp"
#include "field/noise/noise.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {

/// A fraction along the last axis, with what the bases derive from it.
struct Row {
  Floats fraction;
  Floats faded;
  Floats product;
};

HWY_INLINE Row row_of(Floats fraction) {
  const Floats faded = fade(fraction);
  return {fraction, faded, fraction * faded};
}

/// The interpolation weights at a point on a cell's edge: for the values at its two ends, and for their gradients along
/// the edge.
struct Weights {
  Floats first;
  Floats second;
  Floats first_slope;
  Floats second_slope;
};

HWY_INLINE Weights weights_of(Floats fraction, Floats second, Floats first) {
  const Floats product = second * fraction;
  return {first, second, first * fraction, product - second};
}

HWY_INLINE Weights weights_of(Floats fraction) {
  const Floats second = fade(fraction);
  return weights_of(fraction, second, 1.0F - second);
}

/// Weights for `random` numbers that make the result `gain` times as large.
HWY_INLINE Weights weights_of(Floats fraction, float gain) {
  const Floats second = fade(fraction) * (gain * random_unit);
  return weights_of(fraction, second, gain * random_unit - second);
}

/// Gradient noise. Gradients are spread evenly through a square or cube, so hills differ in size as well as shape.
struct Perlin {
  struct Line {
    Floats constant;
    Floats linear;
    Floats faded;
    Floats product;

    [[nodiscard]] HWY_INLINE Floats at(const Row& row) const {
      return (constant + linear * row.fraction) + (faded * row.faded + product * row.product);
    }
  };

  static HWY_INLINE Line between(Floats value0, Floats slope0, Floats value1, Floats slope1) {
    return {value0, slope0, (value1 - slope1) - value0, slope1 - slope0};
  }

  /// Two corners blended along x: the value, and the slopes along the other axes.
  struct Edge {
    Floats value;
    Floats slope_y;
    Floats slope_z;
  };

  static HWY_INLINE Line between(const Edge& near, const Edge& far) {
    return between(near.value, near.slope_y, far.value, far.slope_y);
  }

  /// The gradients at both ends of a cell's edge along x.
  struct Gradients {
    std::array<Floats, 3> first;
    std::array<Floats, 3> second;

    [[nodiscard]] HWY_INLINE Edge blended(const Weights& w) const {
      return {first[0] * w.first_slope + second[0] * w.second_slope, first[1] * w.first + second[1] * w.second,
              first[2] * w.first + second[2] * w.second};
    }
  };

  static HWY_INLINE Gradients gradients(Bits x, Bits others) {
    const Bits a = hash(hn::Xor(x, others));
    const Bits b = hash(hn::Xor(step(x, 0), others));
    return {{random<0>(a), random<1>(a), random<2>(a)}, {random<0>(b), random<1>(b), random<2>(b)}};
  }

  static HWY_INLINE Edge edge(Bits x, Bits others, const Weights& w) { return gradients(x, others).blended(w); }

  static HWY_INLINE Line line(const Place& x, Bits y, const Octave& octave) {
    const Weights w = weights_of(x.fraction, octave.gain);
    return between(edge(x.key, y, w), edge(x.key, step(y, 1), w));
  }

  struct Cell {
    Edge y0z0, y1z0, y0z1, y1z1;

    static HWY_INLINE Floats value(const Edge& a, const Edge& b, const Weights& w) {
      return (a.value * w.first + a.slope_y * w.first_slope) + (b.value * w.second + b.slope_y * w.second_slope);
    }

    [[nodiscard]] HWY_INLINE Line line(Floats y) const { return line(weights_of(y)); }
    [[nodiscard]] HWY_INLINE Line line(const Weights& w) const {
      return between(value(y0z0, y1z0, w), y0z0.slope_z * w.first + y1z0.slope_z * w.second, value(y0z1, y1z1, w),
                     y0z1.slope_z * w.first + y1z1.slope_z * w.second);
    }
  };

  static HWY_INLINE Cell cell(const Place& x, Bits y, Bits z, const Octave& octave) {
    const Weights w = weights_of(x.fraction, octave.gain);
    return {edge(x.key, hn::Xor(y, z), w), edge(x.key, hn::Xor(step(y, 1), z), w),
            edge(x.key, hn::Xor(y, step(z, 2)), w), edge(x.key, hn::Xor(step(y, 1), step(z, 2)), w)};
  }
};

/// A random value at each corner, blended.
struct ValueNoise {
  struct Line {
    Floats start;
    Floats rise;

    [[nodiscard]] HWY_INLINE Floats at(const Row& row) const { return start + rise * row.faded; }
  };

  static HWY_INLINE Floats edge(Bits x, Bits others, const Weights& w) {
    return random<0>(hash(hn::Xor(x, others))) * w.first + random<0>(hash(hn::Xor(step(x, 0), others))) * w.second;
  }

  static HWY_INLINE Line line(const Place& x, Bits y, const Octave& octave) {
    const Weights w = weights_of(x.fraction, octave.gain);
    const Floats start = edge(x.key, y, w);
    return {start, edge(x.key, step(y, 1), w) - start};
  }

  struct Cell {
    Floats y0z0, y1z0, y0z1, y1z1;

    [[nodiscard]] HWY_INLINE Line line(Floats y) const {
      const Floats faded = fade(y);
      const Floats start = mix(y0z0, y1z0, faded);
      return {start, mix(y0z1, y1z1, faded) - start};
    }
  };

  static HWY_INLINE Cell cell(const Place& x, Bits y, Bits z, const Octave& octave) {
    const Weights w = weights_of(x.fraction, octave.gain);
    return {edge(x.key, hn::Xor(y, z), w), edge(x.key, hn::Xor(step(y, 1), z), w),
            edge(x.key, hn::Xor(y, step(z, 2)), w), edge(x.key, hn::Xor(step(y, 1), step(z, 2)), w)};
  }
};

/// Gradient noise on triangles or tetrahedra.
struct Simplex {
  /// In 2D the triangles lie in rows along x, every other row shifted by half a side. No skew is then needed, and a
  /// sample is within reach of at most the two nearest corners in the row on either side.
  struct Line {
    static constexpr float row_height = 0.8660254F;

    struct Corner {
      Floats reach;  ///< The square of the radius, less that of the distance along x.
      Floats value;
      Floats slope;

      [[nodiscard]] HWY_INLINE Floats at(Floats dy) const {
        const Floats falloff = at_least(reach - dy * dy, 0);
        const Floats squared = falloff * falloff;
        return (squared * squared) * (value + slope * dy);
      }
    };
    std::array<Corner, 4> corners;

    [[nodiscard]] HWY_INLINE Floats at(const Row& row) const {
      const Floats near = row.fraction * row_height;
      const Floats far = near - row_height;
      return (corners[0].at(near) + corners[1].at(near)) + (corners[2].at(far) + corners[3].at(far));
    }
  };

  static HWY_INLINE Line::Corner corner(Bits keys, Floats dx, float gain) {
    const Bits hashed = hash(keys);
    return {0.75F - dx * dx, random<0>(hashed) * gain * dx, random<1>(hashed) * gain};
  }

  static HWY_INLINE Line line(const Place& x, Bits y, const Octave& octave) {
    Line line;
    for (std::size_t side = 0; side < 2; ++side) {
      const Bits row = step(y, 1, static_cast<int>(side));
      const Mask shifted = hn::RebindMask(float_tag, hn::TestBit(row, splat_bits(16)));
      const Floats moved = x.fraction + hn::IfThenElseZero(shifted, splat(0.5F));
      const Mask carried = moved >= splat(1);
      const Floats dx = moved - hn::IfThenElseZero(carried, splat(1));
      const Bits key = hn::IfThenElse(hn::RebindMask(bits_tag, carried), step(x.key, 0), x.key);
      line.corners[2 * side] = corner(hn::Xor(key, row), dx, octave.gain * random_unit);
      line.corners[2 * side + 1] = corner(hn::Xor(step(key, 0), row), dx - 1.0F, octave.gain * random_unit);
    }
    return line;
  }

  /// Evaluates one 3D sample. The caller must already have skewed the coordinates.
  static HWY_INLINE Floats point(const std::array<Place, 3>& at, const Octave& octave) {
    const Floats unskew = (at[0].fraction + at[1].fraction + at[2].fraction) * (1.0F / 6);
    // The tetrahedron's corners are reached by stepping along the axes in the order of falling fractions.
    const Floats xy = hn::IfThenElseZero(at[0].fraction >= at[1].fraction, splat(1));
    const Floats xz = hn::IfThenElseZero(at[0].fraction >= at[2].fraction, splat(1));
    const Floats yz = hn::IfThenElseZero(at[1].fraction >= at[2].fraction, splat(1));
    const std::array<Floats, 3> rank{2.0F - (xy + xz), (1.0F + xy) - yz, xz + yz};
    Floats sum = splat(0);
    for (int steps = 0; steps < 4; ++steps) {
      const auto taken = static_cast<float>(steps);
      Bits keys = splat_bits(0);
      std::array<Floats, 3> d;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Mask stepped = rank[axis] < splat(taken);
        const Bits key = at[axis].key;
        keys = hn::Xor(keys, hn::IfThenElse(hn::RebindMask(bits_tag, stepped), step(key, axis), key));
        d[axis] = (at[axis].fraction - unskew) + (taken / 6 - hn::IfThenElseZero(stepped, splat(1)));
      }
      const Bits hashed = hash(keys);
      const Floats falloff = at_least(0.5F - (d[0] * d[0] + d[1] * d[1] + d[2] * d[2]), 0);
      const Floats slope = random<0>(hashed) * d[0] + random<1>(hashed) * d[1] + random<2>(hashed) * d[2];
      sum = sum + falloff * falloff * falloff * slope;
    }
    return sum * (octave.gain * random_unit);
  }
};

/// Distances to points scattered one in each cell (Worley). Only neighbouring cells are searched, so distances are
/// capped where a point further off could be nearer, which keeps the result continuous.
template <CellOutput Output>
struct Cellular {
  /// A cell's feature point relative to a sample: the squared distance along x, and the point's coordinates on the axes
  /// that are still to be evaluated.
  struct Feature {
    Floats squared;
    Floats y;
    Floats z;
    Floats value;
  };

  template <std::size_t Count>
  struct Line {
    std::array<Floats, Count> squared;
    std::array<Floats, Count> last;
    std::array<Floats, Output == CellOutput::value ? Count : 0> values;
    Floats off_centre;
    float gain;

    HWY_INLINE void set(std::size_t i, Floats known, Floats along_last, Floats value) {
      squared[i] = known;
      last[i] = along_last;
      if constexpr (Output == CellOutput::value) values[i] = value;
    }

    [[nodiscard]] HWY_INLINE Floats at(const Row& row) const {
      Floats nearest = splat(100);
      Floats second = nearest;
      Floats value = splat(0);
#pragma GCC unroll 9
      for (std::size_t i = 0; i < Count; ++i) {
        const Floats along = last[i] - row.fraction;
        const Floats distance = squared[i] + along * along;
        if constexpr (Output == CellOutput::value) value = select(distance < nearest, values[i], value);
        second = hn::Min(second, hn::Max(nearest, distance));
        nearest = hn::Min(nearest, distance);
      }
      if constexpr (Output == CellOutput::value) return value * (gain * random_unit);
      if constexpr (Output == CellOutput::f1) return at_most(hn::Sqrt(nearest), 1) * (2 * gain) - gain;
      const Floats searched = 1.5F - hn::Max(off_centre, hn::Abs(row.fraction - 0.5F));
      const Floats f2 = hn::Min(hn::Sqrt(second), searched);
      if constexpr (Output == CellOutput::f2) return f2 * (gain / 0.75F) - gain;
      return at_most(f2 - hn::Min(hn::Sqrt(nearest), searched), 1) * (2 * gain) - gain;
    }
  };

  static HWY_INLINE Feature feature(const Place& x, Bits others, std::array<int, 3> cell, const Octave& octave) {
    const Bits hashed = hash(hn::Xor(step(x.key, 0, cell[0]), others));
    const float spread = 0.5F * octave.jitter * random_unit;
    const Floats dx = (random<0>(hashed) * spread + (static_cast<float>(cell[0]) + 0.5F)) - x.fraction;
    return {dx * dx, random<1>(hashed) * spread + (static_cast<float>(cell[1]) + 0.5F),
            random<2>(hashed) * spread + (static_cast<float>(cell[2]) + 0.5F), random<0>(hash(hashed))};
  }

  static HWY_INLINE Line<9> line(const Place& x, Bits y, const Octave& octave) {
    Line<9> line;
#pragma GCC unroll 9
    for (int i = 0; i < 9; ++i) {
      const Feature point = feature(x, step(y, 1, i / 3 - 1), {i % 3 - 1, i / 3 - 1, 0}, octave);
      line.set(static_cast<std::size_t>(i), point.squared, point.y, point.value);
    }
    line.off_centre = hn::Abs(x.fraction - 0.5F);
    line.gain = octave.gain;
    return line;
  }

  struct Cell {
    std::array<Feature, 27> points;
    Floats off_centre;
    float gain;

    [[nodiscard]] HWY_INLINE Line<27> line(Floats y) const {
      Line<27> line;
      for (std::size_t i = 0; i < points.size(); ++i) {
        const Floats dy = points[i].y - y;
        line.set(i, points[i].squared + dy * dy, points[i].z, points[i].value);
      }
      line.off_centre = hn::Max(off_centre, hn::Abs(y - 0.5F));
      line.gain = gain;
      return line;
    }
  };

  static HWY_INLINE Cell cell(const Place& x, Bits y, Bits z, const Octave& octave) {
    Cell cell;
    std::size_t i = 0;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        const Bits others = hn::Xor(step(y, 1, dy), step(z, 2, dz));
        for (int dx = -1; dx <= 1; ++dx) cell.points[i++] = feature(x, others, {dx, dy, dz}, octave);
      }
    }
    cell.off_centre = hn::Abs(x.fraction - 0.5F);
    cell.gain = octave.gain;
    return cell;
  }
};

}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
