#include "world/biomes/biome_map.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

constexpr float per_degree = 1.0F / 40;
constexpr float per_share_of_land = 2;
/// Beyond any misfit, and so the open end of a range.
constexpr float open_end = 1e12F;

}  // namespace

BiomeMap::BiomeMap(const Settings& settings, std::shared_ptr<const LandSurvey> land, const BiomeClimate& climate,
                   FieldCompiler& fields)
    : land_(std::move(land)) {
  double shares = 0;
  for (std::size_t i = 0; i < settings.biomes->size(); ++i) {
    const BiomeSettings& biome = (*settings.biomes)[i];
    add_claims(settings, i, fields);
    if (biome.mute || !biome.share) continue;
    shares += *biome.share;
    if (shares <= 1.001) continue;
    fields.diagnostics.push_back({.message = fmt::format("with this one the biomes' shares add up to {:.3g}", shares),
                                  .hint = "keep their sum to 1, or the earlier biomes get less than they ask for",
                                  .path = biome_path(i) / "share",
                                  .severity = Severity::warning});
  }
  std::ranges::stable_sort(claims_, {}, [](const Claim& claim) { return std::pair(claim.sort, claim.priority); });
  for (std::size_t i = 1; i < claims_.size(); ++i) {
    if (claims_[i - 1].sort != Sort::rest || claims_[i].sort != Sort::rest) continue;
    const BiomeList& biomes = *settings.biomes;
    fields.diagnostics.push_back(
        {.message = fmt::format("the biome '{}' lies nowhere, since nothing places it or '{}', which covers it",
                                biomes[claims_[i - 1].biome].name, biomes[claims_[i].biome].name),
         .hint = "give one a 'share', a 'mask', a range such as 'moisture', or a zone of its name",
         .path = biome_path(claims_[i - 1].biome) / "name",
         .severity = Severity::warning});
  }
  if (shares > 0 && !has_errors(fields.diagnostics)) measure_shares(climate, fields.space.dimensions);
}

void BiomeMap::add_claims(const Settings& settings, std::size_t position, FieldCompiler& fields) {
  const BiomeSettings& biome = (*settings.biomes)[position];
  const Path path = biome_path(position);
  Claim claim{.priority = biome.priority,
              .biome = position,
              .mask = fields.input(biome.mask, path / "mask", Stage::shape),
              .blends = {static_cast<float>(std::max(biome.height_blend, 1e-6)),
                         static_cast<float>(std::max(biome.surface_blend, 1e-6))}};
  if (biome.min_altitude || biome.max_altitude) {
    const auto end = [&](const std::optional<Level>& level, float open) {
      std::size_t step = 0;
      return level ? per_share_of_land * land_->share_below(static_cast<float>(land_->metres(*level)), step) : open;
    };
    claim.ranges[0] = {end(biome.min_altitude, -open_end), end(biome.max_altitude, open_end)};
    if (claim.ranges[0]->width() < 0 && !land_->feet.empty()) {
      fields.diagnostics.push_back({.message = "'min_altitude' is above 'max_altitude', so no place suits this biome",
                                    .hint = "swap them",
                                    .path = path / "min_altitude",
                                    .severity = Severity::warning});
    }
  }
  if (const std::optional<Range> range = biome.temperature)
    claim.ranges[1] = {range->low * per_degree, range->high * per_degree};
  if (const std::optional<Range> range = biome.moisture)
    claim.ranges[2] = {range->low > 0 ? range->low : -open_end, range->high < 1 ? range->high : open_end};

  const bool has_mask = !claim.mask.is_constant() || claim.mask.constant < 1;
  claim.sort = biome.has_ranges() ? Sort::climate : (has_mask ? Sort::mask : Sort::rest);
  if (biome.share) {
    claim.sort = Sort::share;
    claim.share = *biome.share;
    // With ranges, the noise only decides between places that suit it about as well.
    claim.patches =
        Noise({.scale = biome.scale.value_or(scale_of(settings.climate, fields.space)), .octaves = 5},
              fields.space.dimensions, fields.seed.with("biome").with(salt_of(biome.salt, biome.name, path)),
              biome.has_ranges() ? 0.15 : 1.2);
  }
  std::optional<Input> zone = biome.zone;
  if (!zone && settings.zones.contains(biome.name)) zone = Input{.field = biome.name};
  const Source painted = fields.input(zone.value_or(Input{}), path / "zone", Stage::shape);
  if (biome.mute) return;
  if (zone) claims_.push_back({.sort = Sort::painted, .priority = biome.priority, .biome = position, .mask = painted});
  const bool is_only_painted = zone && claim.sort == Sort::rest;
  if (!is_only_painted && (!biome.share || *biome.share > 0)) claims_.push_back(std::move(claim));
}

BiomeMap::Measures BiomeMap::measure(Batch& batch, const BiomeClimate& climate) const {
  Measures values;
  const auto fill = [&](std::size_t which, const auto& source, const auto& convert) {
    if (std::ranges::none_of(claims_, [&](const Claim& claim) { return claim.ranges[which].has_value(); })) return;
    values[which] = batch.scratch.take(batch.size());
    std::ranges::transform(source(), values[which].begin(), convert);
  };
  // Neighbouring samples mostly lie between the same two quantiles.
  std::size_t step = 0;
  fill(
      0, [&] { return batch.traits.of(Trait::altitude); },
      [&](float altitude) { return per_share_of_land * land_->share_below(altitude, step); });
  fill(1, [&] { return batch.values_of(climate.temperature); }, [](float degrees) { return degrees * per_degree; });
  fill(2, [&] { return batch.values_of(climate.moisture); }, std::identity());
  return values;
}

void BiomeMap::misfit(const Claim& claim, const Measures& values, Batch& batch, std::span<float> out) {
  // Outside the ranges it is the distance to their box, and inside minus the distance to its nearest side.
  const Buffer<> squares = batch.scratch.take(out.size());
  std::ranges::fill(squares, 0.0F);
  const bool has_ranges = std::ranges::any_of(claim.ranges, [](const auto& range) { return range.has_value(); });
  std::ranges::fill(out, has_ranges ? -open_end : 0.0F);
  for (std::size_t which = 0; which < measures; ++which) {
    const std::optional<Range>& range = claim.ranges[which];
    if (!range) continue;
    const auto low = static_cast<float>(range->low);
    const auto high = static_cast<float>(range->high);
    const float* const own = values[which].data();
    for (std::size_t i = 0; i < out.size(); ++i) {
      const float beyond = std::max(low - own[i], own[i] - high);
      const float outside = std::min(std::max(beyond, 0.0F), 1e6F);
      out[i] = std::max(out[i], beyond);
      squares[i] += outside * outside;
    }
  }
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = std::min(out[i], 0.0F) + std::sqrt(squares[i]);
  if (!claim.patches) return;
  claim.patches->sample(batch.positions, squares, batch.scratch);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] += squares[i];
}

void BiomeMap::measure_shares(const BiomeClimate& climate, std::size_t dimensions) {
  Scratch scratch;
  const OwnedPositions positions = positions_at(land_->feet, dimensions, scratch);
  Batch batch(positions, scratch);
  batch.traits.of(Trait::altitude) = land_->altitudes;
  const Measures values = measure(batch, climate);
  const Buffer<> misfits = scratch.take(batch.size());
  std::vector<bool> is_taken(batch.size());
  double shares = 0;
  // From the top down, each takes its share from the places that are left.
  for (std::size_t position = claims_.size(); position-- > 0;) {
    Claim& claim = claims_[position];
    if (claim.sort != Sort::share) continue;
    misfit(claim, values, batch, misfits);
    const std::span<const float> mask = batch.values_of(claim.mask);
    std::vector<float> left;
    for (std::size_t i = 0; i < misfits.size(); ++i) {
      if (!is_taken[i] && mask[i] >= 0.5F) left.push_back(misfits[i]);
    }
    std::ranges::sort(left);
    const auto wanted = static_cast<std::size_t>(claim.share * static_cast<double>(misfits.size()));
    shares += claim.share;
    claim.threshold = shares > 0.999 || wanted >= left.size() ? open_end : left[wanted];
    for (std::size_t i = 0; i < misfits.size(); ++i)
      is_taken[i] = is_taken[i] || (mask[i] >= 0.5F && misfits[i] < claim.threshold);
  }
}

void BiomeMap::weigh(Batch& batch, const BiomeClimate& climate, Use use, std::span<float> out) const {
  const std::size_t count = batch.size();
  const Measures values = measure(batch, climate);
  const Buffer<> covers = batch.scratch.take(claims_.size() * count);
  const Buffer<> misfits = batch.scratch.take(count);
  // How much the claims so far hold of each place, and their least misfit. A biome reaches beyond its ranges as long as
  // it fits better than that.
  const Buffer<> held = batch.scratch.take(count);
  const Buffer<> best = batch.scratch.take(count);
  std::ranges::fill(held, 0.0F);
  std::ranges::fill(best, 0.0F);
  for (std::size_t position = 0; position < claims_.size(); ++position) {
    const Claim& claim = claims_[position];
    const std::span<float> cover = covers.subspan(position * count, count);
    std::ranges::transform(batch.values_of(claim.mask), cover.begin(), [](float mask) { return saturate(mask); });
    if (claim.sort == Sort::rest) std::ranges::fill(held, 1.0F);
    if (claim.sort != Sort::climate && claim.sort != Sort::share) continue;
    misfit(claim, values, batch, misfits);
    const float steepness = 1 / claim.blends[static_cast<std::size_t>(use)];
    if (claim.sort == Sort::share) {
      const float threshold = claim.threshold;
      for (std::size_t i = 0; i < count; ++i) cover[i] *= ease(0.5F + (threshold - misfits[i]) * steepness);
      continue;
    }
    for (std::size_t i = 0; i < count; ++i) {
      const float mask = cover[i];
      const float own = std::max(misfits[i], 0.0F);
      cover[i] = mask * (1 - held[i] * ease(0.5F + (misfits[i] - best[i]) * steepness));
      best[i] = mix(own, mix(best[i], std::min(best[i], own), mask), held[i]);
      held[i] = 1 - (1 - held[i]) * (1 - mask);
    }
  }

  const Buffer<> bare = batch.scratch.take(count);
  std::ranges::fill(bare, 1.0F);
  std::ranges::fill(out, 0.0F);
  for (std::size_t position = claims_.size(); position-- > 0;) {
    const std::span<const float> cover = covers.subspan(position * count, count);
    const std::span<float> weights = out.subspan(claims_[position].biome * count, count);
    for (std::size_t i = 0; i < count; ++i) {
      weights[i] += bare[i] * cover[i];
      bare[i] *= 1 - cover[i];
    }
  }
  // Where one biome's mask fades, those that have none take up the rest.
  const auto is_unmasked = [](const Claim& claim) {
    return claim.sort == Sort::climate && claim.mask.is_constant() && claim.mask.constant >= 1;
  };
  if (std::ranges::none_of(claims_, is_unmasked) || std::ranges::max(bare) == 0) return;
  for (float& share : bare) share = std::max(1 - share, 1e-6F);
  for (std::size_t first = 0; first < out.size(); first += count)
    std::ranges::transform(out.subspan(first, count), bare, &out[first], std::divides());
}

}  // namespace knoll
