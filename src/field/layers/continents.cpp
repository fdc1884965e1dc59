#include "field/layers/continents.hpp"

#include <algorithm>

#include "field/layers/amplitude.hpp"
#include "field/noise/warp.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/layers/continents.cpp"
#include <hwy/foreach_target.h>

#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::HWY_NAMESPACE {
namespace {

void continents_kernel(ContinentsPlan plan, std::span<float> out) {
  for (std::size_t i = 0; i < out.size(); i += lanes) {
    const Floats inland = load(plan.crust, i) - plan.coast;
    const Floats offshore = 0.0F - inland;
    const Floats land = (0.35F * ease_out(inland * 14.0F) + 0.65F * ease(inland * 3.0F)) * plan.plains;
    // A shallow shelf, then the slope down to the ocean's floor.
    const Floats sea = (0.16F * ease_out(offshore * 14.0F) + 0.84F * ease(offshore * 6.0F - 0.15F)) * plan.depth;
    const Floats belt = ease(1.0F - (load(plan.plates, i) + 1.0F) * (0.5F / plan.range_width));
    const Floats uplift = belt * ease(load(plan.collision, i) * 2.2F + 0.75F) * ease(inland * 7.0F + 0.25F);
    store(land - sea + uplift * (0.7F + 0.5F * load(plan.peaks, i)) * plan.mountains, out, i);
  }
}

}  // namespace
}  // namespace knoll::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll {
namespace {

HWY_EXPORT(continents_kernel);

struct Continents {
  std::optional<double> scale = {};
  double land = 0.4;
  std::optional<double> plains = {};
  std::optional<double> depth = {};
  std::optional<double> mountains = {};
  double range_width = 0.35;
  int octaves = 7;
};

Params describe(Continents& continents) {
  const auto height = [](std::string_view key, std::optional<double>& member) {
    return param(key, member).limits(0, 1e8).slider(0, 8000);
  };
  return {param("scale", continents.scale)
              .unit("m")
              .limits(1e-3, 1e9)
              .slider(100, 1e5)
              .automatic()
              .help("Size of a continent, and of a plate. By default a planet's radius, else 4,000"),
          param("land", continents.land).limits(0, 1).help("The share of the world that is above 0"),
          height("plains", continents.plains)
              .automatic()
              .help("How high the land rises inland. By default 1.6% of `scale`, up to 600"),
          height("depth", continents.depth)
              .automatic()
              .help("How deep the oceans are. By default 5% of `scale`, up to 4,000"),
          height("mountains", continents.mountains)
              .automatic()
              .help("Height of the ranges along the plates' edges. By default 8% of `scale`, up to 6,000"),
          param("range_width", continents.range_width).limits(0.01, 1).help("Their width, as a share of a plate's"),
          param("octaves", continents.octaves).limits(1, 24).slider(3, 12).help("Levels of detail in the coasts")};
}

Step compile(const Continents& continents, LayerContext& context) {
  const Space& space = context.space;
  const double scale = continents.scale.value_or(space.radius > 0 ? space.radius : 4000);
  const auto noise = [&](std::string_view name, const NoiseSettings& settings) {
    return Noise(settings, space.dimensions, context.seed.with(name));
  };
  const Warp warp({.distance = 0.35 * scale, .octaves = 3}, 0.7 * scale, space.dimensions, context.seed);
  const std::array noises{
      noise("crust", {.scale = scale, .octaves = continents.octaves}),
      noise("plates", {.basis = Basis::cellular, .cell = CellOutput::edge, .scale = scale, .octaves = 1}),
      noise("collision", {.scale = 0.6 * scale, .octaves = 2}),
      noise("peaks", {.scale = 0.4 * scale * continents.range_width, .octaves = 2})};

  // A world has too few continents for the noise's statistics to predict the share of land. The coast's level is
  // therefore measured, as a quantile of the noise at fixed places.
  Scratch scratch;
  const OwnedPositions places = survey_places(space, scratch);
  const Buffer<> crust = scratch.take(places.size());
  noises[0].sample(warp.apply(places, scratch), crust, scratch);
  std::sort(crust.begin(), crust.end());
  const ContinentsPlan shape{
      .coast = crust[static_cast<std::size_t>((1 - continents.land) * static_cast<double>(crust.size() - 1))],
      .plains = static_cast<float>(continents.plains.value_or(std::min(0.016 * scale, 600.0))),
      .depth = static_cast<float>(continents.depth.value_or(std::min(0.05 * scale, 4000.0))),
      .mountains = static_cast<float>(continents.mountains.value_or(std::min(0.08 * scale, 6000.0))),
      .range_width = static_cast<float>(continents.range_width)};
  return [=](const LayerWork& work) {
    const OwnedPositions warped = warp.apply(work.batch.positions, work.batch.scratch);
    Scratch& memory = work.batch.scratch;
    std::array<Buffer<>, 4> values;
    for (Buffer<>& own : values) own = memory.take(work.out.size());
    ContinentsPlan plan = shape;
    plan.crust = values[0];
    plan.plates = values[1];
    plan.collision = values[2];
    plan.peaks = values[3];
    // The kernel's uplift is a product. Each noise matters only where the factors before it are above 0.
    const std::span<float> live = work.out;
    noises[0].sample(warped, values[0], memory);
    for (std::size_t i = 0; i < live.size(); ++i) live[i] = (plan.crust[i] - shape.coast) * 7.0F + 0.25F;
    noises[1].sample_where(live, warped, values[1], memory);
    const float steepness = 0.5F / shape.range_width;
    for (std::size_t i = 0; i < live.size(); ++i) live[i] = std::min(live[i], 1 - (plan.plates[i] + 1) * steepness);
    noises[2].sample_where(live, warped, values[2], memory);
    for (std::size_t i = 0; i < live.size(); ++i) live[i] = std::min(live[i], plan.collision[i] * 2.2F + 0.75F);
    noises[3].sample_where(live, warped, values[3], memory);
    HWY_DYNAMIC_DISPATCH(continents_kernel)(plan, work.out);
  };
}

}  // namespace

LayerType continents_layer() {
  return layer_type<Continents>("continents", LayerRole::source,
                                "Land, shelves and oceans with their coasts at 0, and ranges where plates collide");
}

}  // namespace knoll
#endif
