// The look of erosion as a pure function of position, after the idea of Rune Skovbo Johansen's erosion filter.
// Each octave lays stripes down the slope that the octaves before it left, so gullies branch. Along a crest or a
// channel later octaves repeat that line's value instead of their own, which keeps it unbroken and makes it sharp.

#include "field/layers/gullies.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"
#include "field/layers/amplitude.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/gullies.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

/// The height of the earlier layers a short step along each axis, from which the slope is found.
using Probes = std::array<Buffer<>, 3>;

/// Raises a trait to at least `line`. The span is empty if the caller does not want that trait.
HWY_INLINE void raise_trait(std::span<float> trait, Floats line, std::size_t at) {
  if (!trait.empty()) store(hn::Max(load(trait, at), saturate(line)) + 0.0F, trait, at);
}

/// One vector of samples, between two octaves.
template <std::size_t Dimensions>
struct Carving {
  std::array<Coordinates, Dimensions> at;
  Tangents<Dimensions> tangents;
  Vectors<Dimensions> uphill;
  Floats open;  ///< How freely the next octave may cut.
  Floats line;
  Floats cut;
  Floats ridge;
  Vectors<Dimensions> across;
  Phasor raw;

  HWY_INLINE void start(const GulliesPlan& plan, const Positions& points, Floats ground, const Probes& probes,
                        std::size_t i) {
    at = load_points<Dimensions>(points, i);
    tangents = Tangents<Dimensions>::at(at, plan.space);
    for (std::size_t axis = 0; axis < Dimensions; ++axis)
      uphill[axis] = (load(probes[axis], i) - ground) * static_cast<float>(1 / plan.probe);
    uphill = tangents.level(uphill);
    // Level ground has no downhill. It counts as a crest where it is high, and as a channel where it is low.
    open = ease(hn::Sqrt(dot(uphill, uphill)) * (1 / plan.full_slope));
    line = clamp((ground - plan.middle) * plan.per_half_range, -1, 1);
    uphill = unit(uphill);
    cut = ridge = splat(0);
  }

  HWY_INLINE void carve(const GulliesPlan& plan, const GulliesPlan::Octave& octave) {
    const Floats boost = splat(1) / at_least(length(raw), 0.45F);
    const Floats crest = raw.cosine * boost;
    const Floats wall = raw.sine * boost;
    line = mix(line, crest * 0.7F, open);
    uphill = added(uphill, scaled(across, clamp(wall * 6.0F, -1, 1) * -octave.turn));
    const Floats on_wall = ease_out(hn::Abs(wall) * plan.sharpness);
    ridge = ridge + open * (1.0F - ease_out(hn::Abs(wall) * 0.9F)) * crest * octave.trait_weight;
    open = mix(open, ease_out(open), splat(0.6F)) * on_wall;
  }
};

/// Each octave waits for the one before, so several vectors go through each step together to keep the processor busy.
template <std::size_t Dimensions>
void gullies_in(const GulliesPlan& plan, const LayerWork& work, const Probes& probes, std::span<const float> strength) {
  const Positions& points = work.batch.points();
  constexpr std::size_t at_once = 8;
  std::array<Carving<Dimensions>, at_once> all;
  std::array<Carving<Dimensions>*, at_once> sloping{};
  for (std::size_t first = 0; first < work.out.size(); first += all.size() * lanes) {
    const std::span some(all.data(), std::min(all.size(), (work.out.size() - first + lanes - 1) / lanes));
    std::size_t count = 0;
    for (std::size_t k = 0, i = first; k < some.size(); ++k, i += lanes) {
      some[k].start(plan, points, load(work.below, i), probes, i);
      if (!hn::AllTrue(float_tag, some[k].open == splat(0))) sloping[count++] = &some[k];
    }
    const std::span busy(sloping.data(), count);
    for (const GulliesPlan::Octave& octave : plan.octaves) {
      for (auto* const own : busy) own->across = own->tangents.turned_right(unit(own->uphill));
      for (auto* const own : busy)
        own->raw = stripes(own->at, scaled(own->across, splat(plan.waves_per_cell)), octave.lattice);
      for (auto* const own : busy) own->carve(plan, octave);
      for (auto& own : some) own.cut = own.cut + own.line * octave.depth;
    }
    for (std::size_t k = 0, i = first; k < some.size(); ++k, i += lanes) {
      store(load(work.below, i) + some[k].cut * load(strength, i), work.out, i);
      const Floats ridge = work.mask.empty() ? some[k].ridge : some[k].ridge * saturate(load(work.mask, i));
      raise_trait(work.batch.trait_outputs.of(Trait::ridges), ridge, i);
      raise_trait(work.batch.trait_outputs.of(Trait::gullies), 0.0F - ridge, i);
    }
  }
}

void gullies_kernel(const GulliesPlan& plan, const LayerWork& work, const Probes& probes,
                    std::span<const float> strength) {
  (plan.space.dimensions == 2 ? gullies_in<2> : gullies_in<3>)(plan, work, probes, strength);
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(gullies_kernel);

struct Gullies {
  double scale = 300;
  Input depth = {14};
  int octaves = 5;
  double persistence = 0.5;
  double lacunarity = 2;
  double branching = 0.7;
  double sharpness = 0.5;
  double full_slope = 14;
};

Params describe(Gullies& gullies) {
  return {scale_param(gullies.scale, "From one of the largest gullies to the next"),
          param("depth", gullies.depth)
              .limits(0, 1e6)
              .slider(0, 200)
              .help("How far the largest cut in and stand out. A twentieth of `scale` looks natural"),
          param("octaves", gullies.octaves).limits(1, limits::octaves).slider(1, 8).help("Levels of branching"),
          param("persistence", gullies.persistence).limits(0, 1).help("Depth of an octave against the one before"),
          param("lacunarity", gullies.lacunarity).limits(1, 4).help("How much finer each octave is"),
          param("branching", gullies.branching).limits(0, 2).help("How sharply small gullies turn toward large ones"),
          param("sharpness", gullies.sharpness).limits(0, 1).help("How near small gullies come to crests and channels"),
          param("full_slope", gullies.full_slope)
              .unit("°")
              .limits(0.1, 80)
              .help("Gullies fade out on ground gentler than this")};
}

Step compile(const Gullies& gullies, LayerContext& context) {
  constexpr double waves_per_cell = 0.8;
  const Field below = context.below(static_cast<double>(context.space.dimensions));
  const Range heights = below.measure_range();
  GulliesPlan plan{.space = context.space,
                   .octaves = {},
                   .probe = gullies.scale / 16,
                   .full_slope = static_cast<float>(sin_degrees(gullies.full_slope) / cos_degrees(gullies.full_slope)),
                   .middle = static_cast<float>(heights.at(0.5)),
                   .per_half_range = static_cast<float>(2 / std::max(heights.width(), 1e-6)),
                   .sharpness = static_cast<float>(0.6 + 1.4 * gullies.sharpness),
                   .waves_per_cell = static_cast<float>(waves_per_cell)};
  double frequency = 1 / (gullies.scale * waves_per_cell);
  GulliesPlan::Octave octave{
      .lattice = {}, .depth = 1, .turn = static_cast<float>(gullies.branching), .trait_weight = 1};
  for (int i = 0; i < gullies.octaves && frequency < 1e9; ++i) {
    octave.lattice = Lattice::seeded(context.seed.with(i), {frequency, frequency, frequency});
    plan.octaves.push_back(octave);
    frequency *= gullies.lacunarity;
    octave.depth *= static_cast<float>(gullies.persistence);
    octave.trait_weight *= 0.85F;
  }
  return [plan, below, depth = context.input(gullies.depth, "depth")](const LayerWork& work) {
    Batch& batch = work.batch;
    std::array<Buffer<>, 3> probes;
    for (std::size_t axis = 0; axis < plan.space.dimensions; ++axis) {
      const OwnedPositions further = shifted(batch.positions, axis, plan.probe, batch.scratch);
      Batch moved = batch.moved_to(further);
      probes[axis] = batch.scratch.take(batch.size());
      below.sample(moved, probes[axis]);
    }
    HWY_DYNAMIC_DISPATCH(gullies_kernel)(plan, work, probes, batch.values_of(depth));
  };
}

}  // namespace

std::optional<double> scale_of_gullies(const Layer& layer) {
  const auto* const gullies = std::any_cast<Gullies>(&layer.settings);
  return gullies != nullptr ? std::optional(gullies->scale) : std::nullopt;
}

LayerType gullies_layer() {
  return layer_type<Gullies>("gullies", LayerRole::filter,
                             "Cuts branching gullies down every slope: the look of erosion, with no need for bounds. "
                             "Put it after smooth shapes and before fine detail");
}

}  // namespace knoll
#endif
