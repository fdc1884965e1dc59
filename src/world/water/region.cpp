#include "world/water/region.hpp"

#include <algorithm>
#include <mutex>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "hydro/landscape.hpp"
#include "hydro/levels.hpp"
#include "hydro/rows.hpp"
#include "world/domain/bounds.hpp"
#include "world/settings/digest.hpp"

namespace knoll {
namespace {

/// The traits that layers write, which have to be kept once the layers are no longer sampled.
constexpr std::array<Trait, 2> kept_traits{Trait::ridges, Trait::gullies};

/// Peak memory in bytes for each sample, with some to spare.
constexpr double heights_bytes = 6;
constexpr double shore_bytes = 22;
constexpr double flow_bytes = 30;
constexpr double water_bytes = 62;

/// Hashes the samples whose column and row are multiples of `step` and are less than `end`.
void add_samples(Digest& digest, const Grid<float>& map, std::size_t step, const std::array<std::size_t, 2>& end) {
  std::vector<float> kept;
  for (std::size_t row = 0; row < std::min(end[1], map.rows); row += step) {
    kept.clear();
    for (std::size_t column = 0; column < end[0]; column += step) kept.push_back(map.at(column, row));
    digest.add(kept);
  }
}

/// Hashes all inputs of the whole-map steps. The maps hold every `stride`-th sample of the full grid, and every
/// `step`-th sample of the full grid is hashed.
std::uint64_t digest_of(const Terrain& terrain, const ErosionMaps& given, WaterSettings water, const WholeMap& whole,
                        std::size_t stride, std::size_t step) {
  KNOLL_ASSERT(stride > 0 && step >= stride && step % stride == 0);
  Digest digest;
  add_values(digest, describe(water));
  digest.add(std::array{whole.cell, terrain.side, double{terrain.sea_level}});
  digest.add(std::array<std::uint64_t, 3>{terrain.seed.bits, whole.width, whole.rows});
  for (const Grid<float>* map : {&terrain.heights, &given.hardness, &given.mask})
    add_samples(digest, *map, step / stride, {(whole.width - 1) / stride + 1, (whole.rows - 1) / stride + 1});
  return digest.value();
}

}  // namespace

struct Region::Maps {
  std::uint64_t digest = 0;
  std::uint64_t draft_digest = 0;  ///< Covers only the samples that a draft uses.
  Landscape land;
  std::array<Mask8, kept_traits.size()> traits;

  const FlowMasks& flow(const Jobs& jobs = {.threads = 1}) {
    std::call_once(has_flow_, [&] {
      flow_ = land.terrain.heights.empty() ? FlowMasks() : flow_masks(land.terrain, land.distances, jobs);
    });
    return flow_;
  }

  const Mask8& curvature() {
    std::call_once(has_curvature_,
                   [&] { curvature_ = land.terrain.heights.empty() ? Mask8() : curvature_mask(land.terrain); });
    return curvature_;
  }

  static void define_masks(const std::shared_ptr<std::shared_ptr<Maps>>& maps, FieldCompiler& fields) {
    const auto define = [&](const std::string& name, const Mask8& (*mask_of)(Maps&), float low = 0) {
      fields.define(
          name,
          [maps, mask_of, low](const LayerWork& work) {
            sample_linear(mask_of(**maps), (*maps)->land.terrain.cell, work.batch.positions, (1 - low) / 255, work.out);
            for (float& value : work.out) value += low;
          },
          true);
    };
    define("flow", [](Maps& all) -> const Mask8& { return all.flow().flow; });
    define("wetness", [](Maps& all) -> const Mask8& { return all.flow().wetness; });
    define("curvature", [](Maps& all) -> const Mask8& { return all.curvature(); }, -1);
    define("sediment", [](Maps& all) -> const Mask8& { return all.land.sediment; });
    define("beach", [](Maps& all) -> const Mask8& { return all.land.beach; });
    define("banks", [](Maps& all) -> const Mask8& { return all.land.banks; });
  }

  Grid<float> sample_with_traits(const Field& field, WholeMap& whole, std::size_t stride) {
    traits.fill(Mask8(thinned_side(whole.width, stride), thinned_side(whole.rows, stride)));
    Grid<float> heights = whole.sample(field, stride, [&](std::size_t first, const Batch& batch) {
      for (std::size_t i = 0; i < traits.size(); ++i)
        std::ranges::transform(batch.trait_outputs.of(kept_traits[i]), &traits[i].values[first], to_byte);
    });
    for (Mask8& trait : traits) {
      if (std::ranges::max(trait.values) == 0) trait = {};
    }
    return heights;
  }

  void sample_ground(const LayerWork& work) const {
    const Batch& batch = work.batch;
    const double cell = land.terrain.cell;
    sample_cubic(land.terrain.heights, cell, batch.positions, work.out);
    for (std::size_t i = 0; i < traits.size(); ++i)
      sample_linear(traits[i], cell, batch.positions, 1.0F / 255, batch.trait_outputs.of(kept_traits[i]));
    const std::span<float> depths = batch.trait_outputs.of(Trait::water_depth);
    if (depths.empty() || land.depths.empty()) return;
    // The water's surface is interpolated, rather than its depth, so that a lake is level at any resolution.
    const Buffer<> beds = batch.scratch.take(depths.size());
    sample_linear(land.terrain.heights, cell, batch.positions, 1, beds);
    sample_linear(land.depths, cell, batch.positions, 1, depths);
    for (std::size_t i = 0; i < depths.size(); ++i) {
      const float depth = depths[i];
      const float true_depth = depth + (beds[i] - work.out[i]);
      depths[i] = depth > 0 ? true_depth : std::min(true_depth, std::max(depth, -least_freeboard));
    }
  }

 private:
  std::once_flag has_flow_;
  std::once_flag has_curvature_;
  FlowMasks flow_;
  Mask8 curvature_;
};

Region::MapSlot Region::define_masks(FieldCompiler& fields) {
  auto maps = std::make_shared<std::shared_ptr<Maps>>(std::make_shared<Maps>());
  Maps::define_masks(maps, fields);
  return maps;
}

Region::Region(const Settings& settings, const Field& shape, MapSlot maps_slot, FieldCompiler& fields,
               const Options& options)
    : maps_(std::move(maps_slot)),
      is_draft_(options.is_draft && draft_stride(fields.whole_map->width, fields.whole_map->rows) > 1),
      size_(*fields.space.size) {
  WholeMap& whole = *fields.whole_map;
  const WaterSettings water = settings.water.natural();
  const std::size_t stride = is_draft_ ? draft_stride(whole.width, whole.rows) : 1;
  const double bytes = water.changes_ground() ? water_bytes : (settings.sea_level ? shore_bytes : heights_bytes);
  whole.reserve(bytes / static_cast<double>(stride * stride));
  const Path erosion{{"erosion"}};
  const Source hardness = fields.input(water.erosion.hardness, erosion / "hardness", Stage::shape);
  const Source mask = fields.input(water.erosion.mask, erosion / "mask", Stage::shape);
  height_ = clamped_to_edges(shape, fields.space);
  for (Diagnostic& fault : check_points(size_, water.rivers.through)) fields.diagnostics.push_back(std::move(fault));
  // What follows takes long, and only the range of heights is needed to find the recipe's other faults.
  if (has_errors(fields.diagnostics) || !whole.status) {
    heights_ = height_.measure_range();
    return;
  }

  const auto map_of = [&](const Source& source) {
    return source.is_constant() || water.erosion.strength == 0 ? Grid<float>() : whole.sample(source.field, stride);
  };
  Terrain terrain{
      .heights = water.changes_ground() ? maps().sample_with_traits(shape, whole, stride) : whole.sample(shape, stride),
      .cell = whole.cell * static_cast<double>(stride),
      .side = std::max(size_.x, size_.y),
      .sea_level = settings.sea_level ? static_cast<float>(*settings.sea_level) : no_sea,
      .seed = fields.seed.with("water")};
  ErosionMaps given{map_of(hardness), map_of(mask)};
  if (!whole.status) return;
  Digest digest;
  digest.add(std::array<std::uint64_t, 2>{stride, digest_of(terrain, given, water, whole, stride, stride)});
  for (const Mask8& trait : maps().traits) digest.add(trait.values);
  maps().digest = digest.value();
  maps().draft_digest = digest_of(terrain, given, water, whole, stride, draft_stride(whole.width, whole.rows));
  const Region* const earlier = options.earlier;
  if (earlier != nullptr &&
      (is_draft_ ? earlier->maps().draft_digest == maps().draft_digest : earlier->digest() == maps().digest)) {
    *maps_ = *earlier->maps_;
  } else {
    Result<Landscape> land = shape_landscape(std::move(terrain), water, std::move(given), whole.jobs);
    if (!land) {
      whole.status = failure(land);
      return;
    }
    maps().land = std::move(*land);
  }
  fields.diagnostics.insert(fields.diagnostics.end(), maps().land.warnings.begin(), maps().land.warnings.end());
  const auto [low, high] = std::ranges::minmax(maps().land.terrain.heights.values);
  heights_ = {low + 0.0, high + 0.0};
  if (water.changes_ground())
    height_ = field_from(fields.space, [maps = *maps_](const LayerWork& work) { maps->sample_ground(work); });
}

void Region::prepare_masks(const FieldCompiler& fields) const {
  KNOLL_ASSERT(fields.whole_map != nullptr);
  WholeMap& whole = *fields.whole_map;
  const auto wants = [&](const std::string& name) { return whole.status && fields.used.contains(name); };
  if (wants("flow") || wants("wetness")) {
    const double share =
        static_cast<double>(maps().land.terrain.heights.values.size()) / static_cast<double>(whole.width * whole.rows);
    // The steps before have given their working memory back.
    if (whole.reserve(std::max(0.0, (heights_bytes + flow_bytes) * share - whole.bytes_a_sample)))
      whole.status = report(whole.jobs, "Finding flow", 0).and_then([&] {
        maps().flow(whole.jobs);
        return report(whole.jobs, "Finding flow", 1);
      });
  }
  if (wants("curvature")) maps().curvature();
}

std::uint64_t Region::digest() const { return maps().digest; }

const Waters& Region::waters() const { return maps().land.waters; }

float Region::distance_to_water(const DVec3& foot) const {
  const Landscape& land = maps().land;
  if (land.distances.empty()) return Probe().room;
  const double cell = land.terrain.cell;
  // The distances run along the grid and its diagonals, which overstates them by up to a twelfth.
  return 0.92F * bilinear(land.distances, foot.x / cell, foot.z / cell) - static_cast<float>(cell);
}

double Region::cell() const { return maps().land.terrain.cell; }

std::vector<Reach> Region::reaches_near(const Ball& feet, double /*stride*/) const {
  std::vector<Reach> reaches;
  for (const River& river : waters().rivers) {
    for (std::size_t i = 1; i < river.points.size(); ++i) {
      const RiverPoint& from = river.points[i - 1];
      const RiverPoint& to = river.points[i];
      const Reach reach{{from.place.x, 0, from.place.y}, {to.place.x, 0, to.place.y}, from.level - to.level, to.width};
      if (reach.ball().touches(feet)) reaches.push_back(reach);
    }
  }
  return reaches;
}

Probe Region::probe_ground(const DVec3& foot, Probe probe) const {
  probe.room = static_cast<float>(std::min({foot.x, foot.z, size_.x - foot.x, size_.y - foot.z}));
  return InlandWater::probe_ground(foot, probe);
}

std::vector<MaterialSettings> default_region_materials(const Range& heights, std::optional<double> sea_level,
                                                       bool has_waters) {
  const double floor = std::clamp(sea_level.value_or(heights.low), heights.low, heights.high);
  // Low hills stay green.
  const double relief = std::max(heights.high - floor, 120.0);
  std::vector<MaterialSettings> materials{
      {.name = "grass"},
      {.name = "scree",
       .where = {.min_altitude = Level{floor + 0.75 * relief},
                 .altitude_blend = 0.5 * relief,
                 .altitude_noise = 0.1 * relief}},
      {.name = "rock", .texture_scale = 8, .where = {.slope = {38, 180}, .slope_blend = 10, .slope_noise = 5}}};
  if (sea_level) materials.push_back({.name = "sand", .where = {.mask = {.field = "beach"}}});
  if (has_waters)
    materials.push_back({.name = "banks", .texture = BuiltInTexture::sand, .where = {.mask = {.field = "banks"}}});
  return materials;
}

}  // namespace knoll
