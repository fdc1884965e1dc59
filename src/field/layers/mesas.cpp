#include "field/layers/mesas.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "field/layers/amplitude.hpp"
#include "field/noise/noise.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/mesas.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void mesas_kernel(MesasPlan plan, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Floats inside = (load(plan.outline, i) - plan.threshold) * plan.metres_per_unit;
    const Floats joints = load(plan.joints, i);
    // Scree lies smooth at the foot of its slope, and follows the cliff's outline at the top.
    const Floats smooth = (load(plan.smooth_outline, i) - plan.threshold) * plan.metres_per_unit;
    const Floats following = ease(1.0F + hn::Max(smooth, inside) * (0.8F / plan.talus_width));
    const Floats climb =
        saturate(1.0F + mix(smooth, inside + 0.3F * joints, following * following) * (1 / plan.talus_width));
    const Floats apron = climb * climb * (0.75F + 0.25F * climb);
    const Floats wall = (inside + joints) * (1 / plan.cliff_width);
    const Floats bench = ease((inside + joints * 0.4F) * (1 / plan.cliff_width) - 2.2F);
    const Floats cap = ease((inside - joints * 0.5F) * (1 / plan.cliff_width) - 4.6F);
    const Floats cliff = ease(wall) * (1 - plan.ledges) + ease(wall) * (bench * 0.6F + cap * 0.4F) * plan.ledges;
    store((apron * plan.talus + cliff * (1 - plan.talus)) * (1.0F + load(plan.height_variation, i)), out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(mesas_kernel);

struct Mesas {
  double scale = 700;
  Input amplitude = {110};
  double coverage = 0.12;
  double cliff_width = 10;
  double talus = 0.35;
  double talus_width = 110;
  double ledges = 0.25;
  double joints = 14;
  double variation = 0.4;
};

Params describe(Mesas& mesas) {
  return {
      scale_param(mesas.scale, "From one mesa to the next"),
      amplitude_param(mesas.amplitude, "Height of a typical mesa"),
      param("coverage", mesas.coverage).limits(0.001, 0.999).help("The share of the land that is mesa top"),
      param("cliff_width", mesas.cliff_width)
          .unit("m")
          .limits(0.01, 1e6)
          .slider(1, 100)
          .help("How far the cliff leans back"),
      param("talus", mesas.talus).limits(0, 1).help("The share of the height that is a slope of fallen rock"),
      param("talus_width", mesas.talus_width)
          .unit("m")
          .limits(0.01, 1e7)
          .slider(5, 500)
          .help("How far that slope spreads"),
      param("ledges", mesas.ledges).limits(0, 1).help("The share of the cliff that is set back in tiers at the top"),
      param("joints", mesas.joints)
          .unit("m")
          .limits(0, 1e6)
          .slider(0, 60)
          .help("Depth of the buttresses and clefts in the cliff"),
      param("variation", mesas.variation).limits(0, 1).help("How much mesas differ in height")};
}

/// The value that a normal distribution with unit deviation exceeds in `share` of cases, within 0.03 (Tukey's lambda).
double upper_quantile(double share) { return 4.91 * (exact_pow(1 - share, 0.14) - exact_pow(share, 0.14)); }

Step compile(const Mesas& mesas, LayerContext& context) {
  constexpr double outline_deviation = 0.2;
  const std::size_t dimensions = context.space.dimensions;
  const Noise outline({.scale = mesas.scale, .octaves = 4, .persistence = 0.42}, dimensions,
                      context.seed.with("outline"));
  constexpr double share_of_two_octaves = 1 / (1 + 0.42 * 0.42);
  // The same seed as `outline` and a matching amplitude make this the first two octaves of that noise.
  const Noise smooth_outline({.scale = mesas.scale, .octaves = 2, .persistence = 0.42}, dimensions,
                             context.seed.with("outline"), share_of_two_octaves);
  const Noise joints({.basis = Basis::cellular,
                      .cell = CellOutput::edge,
                      .scale = 5 * mesas.joints + 1e-3,
                      .octaves = 3,
                      .persistence = 0.4,
                      .lacunarity = 2.4},
                     dimensions, context.seed.with("joints"), mesas.joints);
  const Noise height_variation({.scale = 2.3 * mesas.scale, .octaves = 1}, dimensions, context.seed.with("stature"),
                               mesas.variation);
  const MesasPlan shape{.threshold = static_cast<float>(outline_deviation * upper_quantile(mesas.coverage)),
                        .metres_per_unit = static_cast<float>(0.9 * mesas.scale),
                        .cliff_width = static_cast<float>(mesas.cliff_width),
                        .talus_width = static_cast<float>(mesas.talus_width),
                        .talus = static_cast<float>(mesas.talus),
                        .ledges = static_cast<float>(mesas.ledges)};
  return [=, amplitude = context.input(mesas.amplitude, "amplitude")](const LayerWork& work) {
    Scratch& scratch = work.batch.scratch;
    const Positions& positions = work.batch.positions;
    std::array<Buffer<>, 4> values;
    for (Buffer<>& own : values) own = scratch.take(work.out.size());
    MesasPlan plan = shape;
    plan.outline = values[0];
    plan.smooth_outline = values[1];
    plan.joints = values[2];
    plan.height_variation = values[3];
    outline.sample(positions, values[0], scratch);
    smooth_outline.sample(positions, values[1], scratch);
    // Further from a cliff than its scree and its joints reach, the ground is 0 whatever the other two are.
    const float reach = 1.26F * std::max(plan.talus_width, joints.amplitude);
    for (std::size_t i = 0; i < work.out.size(); ++i)
      work.out[i] = (std::max(values[0][i], values[1][i]) - shape.threshold) * shape.metres_per_unit + reach;
    if (!has_any(work.out)) {
      std::ranges::fill(work.out, 0.0F);
      return;
    }
    joints.sample_where(work.out, positions, values[2], scratch);
    height_variation.sample_where(work.out, positions, values[3], scratch);
    HWY_DYNAMIC_DISPATCH(mesas_kernel)(plan, work.out);
    amplify(work, amplitude);
  };
}

}  // namespace

LayerType mesas_layer() {
  return layer_type<Mesas>("mesas", LayerRole::source,
                           "Flat-topped rocks with sheer, jointed cliffs above aprons of scree");
}

}  // namespace knoll
#endif
