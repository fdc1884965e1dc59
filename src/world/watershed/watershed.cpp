#include "world/watershed/watershed.hpp"

#include <algorithm>

#include "field/whole_map.hpp"
#include "world/domain/bounds.hpp"
#include "world/settings/biome_settings.hpp"
#include "world/settings/digest.hpp"
#include "world/watershed/land_sampler.hpp"
#include "world/watershed/tracing.hpp"

namespace knoll {
namespace {

/// Hashes the settings without those that only paint the ground or stand on it. `used` names the fields that shape it.
std::uint64_t ground_digest(Settings settings, const std::set<std::string>& used) {
  const auto is_unused = [&](const auto& named) { return !used.contains(named.first); };
  std::erase_if(settings.fields, is_unused);
  std::erase_if(settings.zones, is_unused);
  if (!used.contains("temperature") && !used.contains("moisture")) settings.climate = {};
  settings.water = settings.water.natural();
  settings.finish.clear();
  settings.by_hand = {};
  keep_only_shapes(*settings.biomes);
  settings.materials.clear();
  settings.paint.clear();
  settings.towns.clear();
  settings.highways = {};
  settings.lanes = {};
  settings.sites.clear();
  settings.scatter.clear();
  settings.look = {};
  Digest digest;
  add_settings(digest, std::move(settings));
  return digest.value();
}

}  // namespace

struct Watershed::Land {
  explicit Land(ErodedLand land) : eroded(std::move(land)) {}

  ErodedLand eroded;
  LandSampler sampler{eroded};
};

Watershed::LandSlot Watershed::define_masks(FieldCompiler& fields) {
  auto slot = std::make_shared<std::shared_ptr<const Land>>();
  const auto define = [&](const std::string& name, auto write) {
    const auto step = [slot, write](const LayerWork& work) {
      if (*slot) return write((*slot)->sampler, work);
      std::ranges::fill(work.out, 0.0F);
    };
    fields.define(name, step, true);
  };
  const auto stored = [](std::uint8_t LandNode::* mask, float low = 0) {
    return [=](const LandSampler& sampler, const LayerWork& work) { sampler.stored_mask(mask, low, work); };
  };
  define("flow", stored(&LandNode::flow));
  define("wetness", stored(&LandNode::wetness));
  define("curvature", stored(&LandNode::curvature, -1));
  define("sediment", stored(&LandNode::sediment));
  define("beach", std::mem_fn(&LandSampler::beach));
  define("banks", std::mem_fn(&LandSampler::banks));
  return slot;
}

Watershed::Watershed(const Settings& settings, std::shared_ptr<const HeightDomain> domain, const Field& shape,
                     const LandSlot& slot, FieldCompiler& fields, const Options& options)
    : height_(shape) {
  const WaterSettings water = settings.water.natural();
  const Path erosion{{"erosion"}};
  LandPlan::Fields given{shape, fields.input(water.erosion.hardness, erosion / "hardness", Stage::shape),
                         fields.input(water.erosion.mask, erosion / "mask", Stage::shape)};
  // An image may have changed under the same name.
  if (water.changes_ground() && fields.decoded_rasters.empty()) digest_ = ground_digest(settings, fields.used);
  const Watershed* const earlier = options.earlier;
  land_ = std::make_shared<const Land>(
      digest_ && earlier != nullptr && earlier->digest_ == digest_
          ? ErodedLand(earlier->land_->eroded, options.is_draft)
          : ErodedLand(LandPlan(std::move(domain), std::move(given), water, settings.sea_level, fields.seed),
                       options.cached_tiles, options.is_draft));
  if (!water.rivers.through.empty()) {
    fields.diagnostics.push_back(
        {.message = "'through' traces rivers over a whole map, and this kind of world has none",
         .hint = R"(choose the rivers by 'catchment', or write kind = "region")",
         .path = {{"rivers", "through"}},
         .about_key = true});
  }
  // After an error nothing is sampled, since the error may be that the stack is too expensive.
  if (has_errors(fields.diagnostics)) return;
  *slot = land_;
  if (!water.changes_ground()) return;
  height_ = field_from(fields.space, [land = land_](const LayerWork& work) { land->sampler.ground(work); });
}

bool Watershed::has_water() const { return land_->eroded.plan().settings.has_waters(); }
bool Watershed::is_draft() const { return land_->eroded.is_draft(); }
double Watershed::cell() const { return land_->eroded.plan().domain->cell(); }

float Watershed::distance_to_water(const DVec3& foot) const {
  float distance = Probe().room;
  if (has_water()) land_->sampler.distances_to_water({&foot, 1}, {&distance, 1});
  return distance;
}

std::vector<float> Watershed::distances_to_water(std::span<const DVec3> feet) const {
  std::vector distances(feet.size(), Probe().room);
  if (has_water()) land_->sampler.distances_to_water(feet, distances);
  return distances;
}

Result<Waters> Watershed::waters_under(std::span<const CellBox> boxes, double stride, const Jobs& jobs) const {
  const std::optional<int> level = land_->eroded.level_for(stride);
  if (!level || !has_water()) return Waters();
  return trace_waters(land_->eroded, *level, boxes, jobs);
}

std::vector<Reach> Watershed::reaches_near(const Ball& feet, double stride) const {
  const std::optional<int> level = land_->eroded.level_for(stride);
  if (!level || !has_water()) return {};
  const LandPlan& plan = land_->eroded.plan();
  const ChartPoint middle = plan.domain->place_of(feet.centre);
  // A segment moves the water within its length and three quarters of its width, and is found by its start.
  const double distance = feet.radius + 6 * plan.grid(*level).cell() + 0.75 * plan.width_of(1e30);
  const std::vector<CellBox> boxes =
      boxes_of(plan.domain->around({middle.face, {middle.u, middle.u}, {middle.v, middle.v}}, distance));
  std::vector<Reach> reaches;
  for (const StreamSegment& segment : river_segments(land_->eroded, *level, boxes, 0)) {
    // The current dies away in a lake.
    if (segment.from.pool > 0 && segment.to.pool > 0) continue;
    reaches.push_back(
        {segment.from.foot, segment.to.foot, segment.from.level - segment.to.level, plan.width_of(segment.catchment)});
  }
  return reaches;
}

bool Watershed::differs_between(double stride, double coarser) const {
  const std::optional<int> level = land_->eroded.level_for(stride);
  return level != land_->eroded.level_for(coarser) || (level && has_water() && coarser > 2);
}

bool Watershed::prepare(const ChartRect& rect, double stride, bool may_work) const {
  const std::optional<int> level = land_->eroded.level_for(stride);
  if (!level) return true;
  const NodeGrid& grid = land_->eroded.plan().grid(*level);
  const auto cells = [&](double finest) { return floor_to_int(std::ldexp(finest, -*level)); };
  const NodeSquare square{{rect.face, cells(rect.u.low), cells(rect.v.low)},
                          static_cast<std::size_t>(cells(std::max(rect.u.width(), rect.v.width()))) + 2};
  // Interpolation, morphs and currents all read a little beyond the rectangle.
  return land_->eroded.tiles().prepare(grid.tiles_under(square.grown(24)), may_work);
}

}  // namespace knoll
