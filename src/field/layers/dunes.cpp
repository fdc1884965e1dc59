#include "field/layers/dunes.hpp"

#include "base/exact.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/dunes.cpp"
#include <hwy/foreach_target.h>

#include "field/noise/stripes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

template <std::size_t Dimensions>
void dunes_in(const DunesPlan& plan, const Positions& points, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const auto at = load_points<Dimensions>(points, i);
    const auto tangents = Tangents<Dimensions>::at(at, plan.space);
    const Vectors<Dimensions> north = tangents.north();
    const Phasor wave = stripes(
        at, added(scaled(north, splat(plan.northward)), scaled(tangents.turned_right(north), splat(plan.eastward))),
        plan.lattice);
    // Sand creeps up a long convex back to a sharp brink, and slides down a slip face that is straight at the top.
    const Floats phase = turns_of(wave.sine, wave.cosine) + 0.5F;
    const Floats back = ease(phase * (0.85F / (1 - plan.lee))) * (1 / 0.93925F);
    const Floats face = (1.0F - phase) * (1 / plan.lee);
    const Floats profile = select(phase < splat(1 - plan.lee), back, face * face * (1.6F - 0.6F * face));
    store(mix(splat(0.3F), profile, ease(length(wave) * 1.25F)), out, i);
  }
}

void dunes_kernel(const DunesPlan& plan, const Positions& points, std::span<float> out) {
  (points.dimensions == 2 ? dunes_in<2> : dunes_in<3>)(plan, points, out);
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(dunes_kernel);

struct Dunes {
  double scale = 90;
  Input amplitude = {9};
  double wind = 70;
  double lee = 0.25;
  double crest_length = 2;
  double sinuosity = 0.5;
};

Params describe(Dunes& dunes) {
  return {scale_param(dunes.scale, "From one crest to the next"),
          amplitude_param(dunes.amplitude, "Height of a crest above the trough"),
          param("wind", dunes.wind).unit("°").limits(-360, 360).help("Where the wind blows to, clockwise from north"),
          param("lee", dunes.lee).limits(0.05, 0.5).help("The share of a dune that is its steep slip face"),
          param("crest_length", dunes.crest_length)
              .limits(0.5, 20)
              .help("How far crests run before they fork, in `scale`s"),
          param("sinuosity", dunes.sinuosity).limits(0, 2).help("How much the crests wind")};
}

Step compile(const Dunes& dunes, LayerContext& context) {
  const double frequency = 1 / (dunes.scale * dunes.crest_length);
  const DunesPlan plan{.space = context.space,
                       .lattice = Lattice::seeded(context.seed, {frequency, frequency, frequency}),
                       .northward = static_cast<float>(cos_degrees(dunes.wind) * dunes.crest_length),
                       .eastward = static_cast<float>(sin_degrees(dunes.wind) * dunes.crest_length),
                       .lee = static_cast<float>(dunes.lee)};
  const Warp warp({.distance = 1.6 * dunes.scale * dunes.sinuosity, .octaves = 2}, 2 * dunes.scale,
                  context.space.dimensions, context.seed);
  return [plan, warp, amplitude = context.input(dunes.amplitude, "amplitude")](const LayerWork& work) {
    const OwnedPositions warped = warp.apply(work.batch.positions, work.batch.scratch);
    HWY_DYNAMIC_DISPATCH(dunes_kernel)(plan, warp.moves() ? warped : work.batch.points(), work.out);
    amplify(work, amplitude);
  };
}

}  // namespace

LayerType dunes_layer() {
  return layer_type<Dunes>("dunes", LayerRole::source, "Sand dunes across the wind, with winding, forking crests");
}

}  // namespace knoll
#endif
