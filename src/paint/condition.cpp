#include "paint/condition.hpp"

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "paint/shares.hpp"

namespace knoll {
namespace {

/// Noise whose larger swings reach about `reach`.
std::optional<Noise> roughness(double reach, double scale, const Space& space, Random seed) {
  if (reach == 0) return std::nullopt;
  return Noise({.scale = scale, .octaves = 5, .persistence = 0.62, .lacunarity = 2.3}, space.dimensions, seed,
               2.5 * reach);
}

std::optional<double> metres(const std::optional<Level>& level, const Range& heights) {
  return level ? std::optional(level->in(heights)) : std::nullopt;
}

}  // namespace

Params describe(ConditionSettings& condition) {
  return {
      param("min_altitude", condition.min_altitude)
          .unit("m")
          .slider(-500, 3000)
          .help("The altitude above which it lies"),
      param("max_altitude", condition.max_altitude)
          .unit("m")
          .slider(-500, 3000)
          .help("The altitude below which it lies"),
      param("altitude_blend", condition.altitude_blend)
          .unit("m")
          .limits(0, 1e7)
          .slider(0, 200)
          .works_with("min_altitude")
          .works_with("max_altitude")
          .help("The height over which it fades at those altitudes"),
      param("slope", condition.slope)
          .unit("°")
          .limits(0, 180)
          .slider(0, 90)
          .help("The slopes on which it lies. An end at 0, 90 or 180 is open"),
      param("slope_blend", condition.slope_blend)
          .unit("°")
          .limits(0, 90)
          .slider(0, 30)
          .works_with("slope")
          .help("The angle over which it fades at those slopes"),
      param("depth", condition.depth)
          .unit("m")
          .limits(0, 1e7)
          .slider(0, 100)
          .help("How far under a volume's surface it lies, where digging lays it bare. An end at 0 is open"),
      param("depth_blend", condition.depth_blend)
          .unit("m")
          .limits(0, 1e7)
          .slider(0, 20)
          .works_with("depth")
          .help("The depth over which it fades at those limits"),
      param("mask", condition.mask).limits(0, 1).help("Where it lies: not at all at 0, wholly at 1"),
      param("temperature", condition.temperature)
          .unit("°C")
          .limits(-1000, 1000)
          .slider(-40, 50)
          .help("The temperatures at which it lies; see `[climate]`"),
      param("moisture", condition.moisture)
          .limits(0, 1)
          .help("The moisture in which it lies. An end at 0 or 1 is open"),
      param("climate_blend", condition.climate_blend)
          .limits(0, 1)
          .works_with("temperature")
          .works_with("moisture")
          .help("The moisture over which it fades at those limits; 40 °C count as 1"),
      param("altitude_noise", condition.altitude_noise)
          .unit("m")
          .limits(0, 1e7)
          .slider(0, 300)
          .works_with("min_altitude")
          .works_with("max_altitude")
          .help("How far noise moves `min_altitude` and `max_altitude`"),
      param("slope_noise", condition.slope_noise)
          .unit("°")
          .limits(0, 90)
          .slider(0, 30)
          .works_with("slope")
          .help("How far noise moves the ends of `slope`"),
      param("mask_noise", condition.mask_noise)
          .limits(0, 1)
          .works_with("mask")
          .help("How much noise breaks the soft parts of the mask into patches"),
      param("noise_scale", condition.noise_scale)
          .unit("m")
          .limits(1e-3, 1e9)
          .slider(1, 2000)
          .works_with("altitude_noise")
          .works_with("slope_noise")
          .works_with("mask_noise")
          .help("Size of that noise's largest features"),
  };
}

Condition::Condition(const ConditionSettings& settings, const Range& heights, FieldCompiler& fields, const Path& path,
                     Random seed)
    : altitude_{metres(settings.min_altitude, heights), metres(settings.max_altitude, heights), settings.altitude_blend,
                roughness(settings.altitude_noise, settings.noise_scale, fields.space, seed.with("height"))},
      slope_{settings.slope.low > 0 ? std::optional(settings.slope.low) : std::nullopt,
             settings.slope.high != 90 && settings.slope.high < 180 ? std::optional(settings.slope.high) : std::nullopt,
             settings.slope_blend,
             roughness(settings.slope_noise, settings.noise_scale, fields.space, seed.with("slope"))},
      mask_(fields.input(settings.mask, path / "mask", Stage::surface)),
      mask_noise_(roughness(settings.mask_noise, settings.noise_scale, fields.space, seed.with("mask"))) {
  if (const std::optional<Range> range = settings.temperature) {
    temperature_ = {range->low, range->high, 40 * settings.climate_blend};
    temperature_source_ = fields.input({.field = "temperature"}, path / "temperature", Stage::surface);
  }
  if (const std::optional<Range> range = settings.moisture) {
    moisture_ = {range->low > 0 ? range->low : -1e9, range->high < 1 ? range->high : 1e9, settings.climate_blend};
    moisture_source_ = fields.input({.field = "moisture"}, path / "moisture", Stage::surface);
  }
  if (const std::optional<Range> range = settings.depth) {
    depth_ = {range->low > 0 ? range->low : -1e9, range->high, settings.depth_blend};
    depth_source_ = fields.input({.field = "depth"}, path / "depth", Stage::surface);
  }
  if (settings.min_altitude && settings.max_altitude && *altitude_.low > *altitude_.high) {
    fields.diagnostics.push_back({.message = "'min_altitude' is above 'max_altitude', so this lies nowhere",
                                  .hint = "swap them",
                                  .path = path / "min_altitude",
                                  .severity = Severity::warning});
  }
}

template <class Visit>
void Condition::Band::for_each_ramp(const Visit& visit) const {
  const auto width = static_cast<float>(std::max(blend, 1e-6));
  const float reach = noise ? noise->amplitude : 0;
  if (low) visit(Ramp{static_cast<float>(*low), 1 / width, reach});
  if (high) visit(Ramp{static_cast<float>(*high), -1 / width, -reach});
}

void Condition::Band::rule_out(std::span<const float> values, std::span<float> live) const {
  for_each_ramp([&](Ramp ramp) { knoll::rule_out(ramp, values, live); });
}

void Condition::Band::apply(std::span<const float> values, std::span<const float> live, Batch& batch,
                            std::span<float> out) const {
  Buffer<> disturbed;
  if (noise && (low || high)) {
    const Buffer<> unsure = batch.scratch.take(out.size());
    std::ranges::fill(unsure, 0.0F);
    for_each_ramp([&](Ramp ramp) { mark_unsure(ramp, values, live, unsure); });
    disturbed = batch.scratch.take(out.size());
    noise->sample_where(unsure, batch.positions, disturbed, batch.scratch);
    for (std::size_t i = 0; i < out.size(); ++i) disturbed[i] += values[i];
    values = disturbed;
  }
  for_each_ramp([&](Ramp ramp) { fade_along(ramp, values, out); });
}

bool Condition::may_hold_at(const Range& altitudes) const {
  bool may_hold = true;
  altitude_.for_each_ramp([&](Ramp ramp) {
    may_hold = may_hold && ramp.most(static_cast<float>(ramp.steepness > 0 ? altitudes.high : altitudes.low)) > 0;
  });
  return may_hold;
}

// Noise is most of the cost. It is bounded, so it is sampled only where it can change the result.
bool Condition::evaluate(Batch& batch, std::span<float> out, std::span<const float> wanted) const {
  KNOLL_ASSERT(out.size() == batch.size() && (wanted.empty() || wanted.size() == out.size()));
  const std::array<std::pair<const Band*, const Source*>, 3> others{
      {{&depth_, &depth_source_}, {&temperature_, &temperature_source_}, {&moisture_, &moisture_source_}}};
  const Buffer<> live = batch.scratch.take(out.size());
  std::ranges::copy(wanted.empty() ? batch.values_of({.constant = 1}) : wanted, live.begin());
  altitude_.rule_out(batch.traits.of(Trait::altitude), live);
  slope_.rule_out(batch.traits.of(Trait::slope), live);
  for (const auto& [band, source] : others) {
    if (band->low && has_any(live)) band->rule_out(batch.values_of(*source), live);
  }
  const std::span<const float> mask = has_any(live) ? batch.values_of(mask_) : std::span<const float>();
  for (std::size_t i = 0; i < mask.size(); ++i) live[i] = std::min(live[i], mask[i]);
  if (!has_any(live)) {
    std::ranges::fill(out, 0.0F);
    return false;
  }

  if (mask_noise_) {
    // The noise fades out where the mask is 0 or 1, so that it only breaks up the soft parts.
    const Buffer<> soft = batch.scratch.take(out.size());
    for (std::size_t i = 0; i < out.size(); ++i) soft[i] = std::min(live[i], 1 - mask[i]);
    mask_noise_->sample_where(soft, batch.positions, out, batch.scratch);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const float share = saturate(mask[i]);
      out[i] = saturate(share + 6 * share * (1 - share) * out[i]);
    }
  } else {
    for (std::size_t i = 0; i < out.size(); ++i) out[i] = saturate(mask[i]);
  }
  altitude_.apply(batch.traits.of(Trait::altitude), live, batch, out);
  slope_.apply(batch.traits.of(Trait::slope), live, batch, out);
  for (const auto& [band, source] : others) {
    if (band->low) band->apply(batch.values_of(*source), live, batch, out);
  }
  return has_any(out);
}

}  // namespace knoll
