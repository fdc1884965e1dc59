#include "world/heights/height_landform.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"
#include "world/heights/town_frames.hpp"

namespace knoll {
namespace {

constexpr float riverside = 40;  ///< Within so many metres of a river, nothing is built below its level.

/// The range of the height field, clamped to the lowest altitude that a planet's ground can have.
Range ground_range(const Field& height, double radius, Diagnostics& faults) {
  // After an error the field is not sampled, since the error may be that it is too expensive.
  if (has_errors(faults)) return {0, 1};
  const Range range = height.measure_range();
  const double floor = -HeightSampler::deepest * radius;
  if (radius == 0 || range.low >= floor) return range;
  faults.push_back({.message = fmt::format(
                        "the ground sinks to {:.0f} m, to or through the planet's centre, and is held at {:.0f} m",
                        range.low, floor),
                    .hint = "make the radius larger, or the amplitudes smaller",
                    .path = {{"height"}},
                    .severity = Severity::warning});
  return {floor, std::max(range.high, floor)};
}

/// The extra distance that lanes and sites keep from towns. Their planners allow for the level ground, but not for the
/// embankments around it.
double margin_round_towns(const Settings& settings, double cell) {
  double margin = settings.lanes.width ? std::max(settings.lanes.edge, cell) + *settings.lanes.width : 0;
  for (const SiteSettings& rule : settings.sites) margin = std::max({margin, rule.edge, cell});
  return margin;
}

Relief natural_relief(const Space& space, const Field& shape, const HeightLandform::Water& water, Diagnostics& faults) {
  if (water.region) return {water.region->height(), water.region, water.region->heights()};
  // A watershed keeps to the range of its stack, and measuring its own would make thousands of tiles.
  if (water.watershed) return {water.watershed->height(), water.watershed, ground_range(shape, space.radius, faults)};
  const Field height = clamped_to_edges(shape, space);
  return {height, nullptr, ground_range(height, space.radius, faults)};
}

/// No triangle of the finest mesh is longer than this, as seen from above at altitude 0.
double longest_diagonal(const Chart::Layout& layout) { return cell_diagonal * layout.cell / layout.narrowest; }

}  // namespace

HeightLandform::HeightLandform(std::shared_ptr<const HeightDomain> domain, const Field& shape, const Water& water,
                               const Settings& settings, FieldCompiler& fields)
    : domain_(std::move(domain)),
      watershed_(water.watershed),
      sea_level_(settings.sea_level),
      has_waters_(settings.water.has_waters() || !settings.water.rivers.drawn.empty() ||
                  !settings.water.lakes.drawn.empty()),
      natural_(natural_relief(domain_->space(), shape, water, fields.diagnostics)),
      // If the whole-map steps have stopped, there is no ground to finish.
      finished_(fields.whole_map != nullptr && !fields.whole_map->status
                    ? natural_
                    : finish(natural_, settings, domain_, fields)) {}

std::vector<MaterialSettings> HeightLandform::default_materials() const {
  return natural_.water && domain_->curvature() == 0 ? default_region_materials(heights(), sea_level_, has_waters_)
                                                     : knoll::default_materials(sea_level_, domain_->space().radius);
}

std::vector<TownProbe> HeightLandform::probe_for_town(const Relief& relief, const PlanFrame& frame,
                                                      std::span<const DVec2> points, Scratch& scratch) const {
  const Space space = domain_->space();
  std::vector<DVec3> feet(points.size());
  std::ranges::transform(points, feet.begin(),
                         [&](const DVec2& point) { return domain_->foot_under(frame.place(point, 0)); });
  const OwnedPositions positions = positions_at(feet, space.dimensions, scratch);
  Batch batch(positions, scratch);
  std::vector<float> altitudes(feet.size());
  std::vector<float> depths(feet.size());
  if (relief.water) batch.trait_outputs.of(Trait::water_depth) = depths;
  relief.height.sample(batch, altitudes);

  std::vector<TownProbe> probes(feet.size());
  for (std::size_t i = 0; i < feet.size(); ++i) {
    const DVec3& foot = feet[i];
    double water = sea_level_.value_or(-1e30);
    Probe own{altitudes[i], altitudes[i] > water && (space.radius == 0 || altitudes[i] > -space.radius / 2)};
    if (relief.water) {
      own = relief.water->probe_ground(foot, own);
      if (own.room < riverside && depths[i] != 0) water = std::max<double>(water, own.altitude + depths[i]);
      // The strip beside a river cannot be built on either. It counts as water, so that a road can bridge it.
      if (own.room < 0) water = std::max<double>(water, own.altitude);
      if (space.size && std::min({foot.x, foot.z, space.size->x - foot.x, space.size->y - foot.z}) < 0) water = -1e30;
    }
    const double zero = frame.height_of(foot);
    probes[i] = {zero + own.altitude, own.is_dry, zero + water};
  }
  return probes;
}

TownLand HeightLandform::land_for_towns(const std::vector<TownSettings>& /*towns*/) const {
  const Chart::Layout layout = domain_->layout();
  const double radius = domain_->space().radius;
  // High ground is stretched on a planet, and its cells with it.
  const double swell = radius > 0 ? 1 + std::max(heights().high, 0.0) / radius : 1;
  const auto prober = [this](const Relief* relief) -> TownProber {
    return
        [this, relief, scratch = std::make_shared<Scratch>()](const PlanFrame& frame, std::span<const DVec2> points) {
          return probe_for_town(*relief, frame, points, *scratch);
        };
  };
  const auto candidates = [this](const TownSettings& town, Random seed, const Path& path, Diagnostics& faults) {
    std::vector<PlanFrame> frames = town_frames(*domain_, town, seed, path, faults);
    if (!watershed_ || has_errors(faults)) return frames;
    return frames_on_gentle_land(std::move(frames), *domain_, natural_.height, sea_level_, seed);
  };
  return {.probe_ground = prober(&finished_),
          .candidates = candidates,
          .cell = layout.cell,
          .diagonal = longest_diagonal(layout) * swell,
          .has_heights = true,
          .probe_unfinished = prober(&natural_)};
}

std::shared_ptr<const Ground> HeightLandform::ground(const Earthworks& earthworks,
                                                     std::shared_ptr<const Painter> painter) const {
  Shores shores{.sea_level = sea_level_};
  if (finished_.water && finished_.water->has_water())
    shores.dryness = [water = finished_.water](const DVec3& foot) { return water->dryness_at(foot); };
  Earthworks built = earthworks;
  built.keep_out_of(std::move(shores));
  const auto base = std::make_shared<const HeightGround::Base>(HeightGround::Base{
      domain_, finished_.height, finished_.heights, sea_level_, std::move(painter), std::move(built), watershed_});
  return std::make_shared<HeightGround>(base, Edits{.earthworks = base->built});
}

RoadLand land_for_roads(const std::shared_ptr<const Ground>& ground, std::shared_ptr<const InlandWater> water,
                        std::optional<double> sea_level) {
  const HeightDomain& domain = ground->heights()->domain();
  const auto probe = [ground, water = std::move(water), sea = sea_level.value_or(-1e30),
                      scratch = std::make_shared<Scratch>()](std::span<const DVec3> feet, double spacing) {
    const Domain& own = ground->domain();
    // Land without bounds is searched on the level of erosion that suits the search, which has no distances to water.
    const double stride = own.space().size ? 1 : std::max(spacing / (4 * own.cell()), 1.0);
    const Surface surface = ground->heights()->without_sites().traits_at(feet, stride, *scratch);
    const std::vector<float> rooms =
        water && water->has_water() && stride == 1 ? water->distances_to_water(feet) : std::vector<float>();
    std::vector<RoadProbe> probes(feet.size());
    for (std::size_t i = 0; i < feet.size(); ++i) {
      const double altitude = surface.traits.of(Trait::altitude)[i];
      const double depth = surface.traits.of(Trait::water_depth)[i];
      RoadProbe& at = probes[i] = {altitude, sea, depth > 0 || altitude < sea};
      if (!rooms.empty()) at.room = rooms[i];
      if (depth > 0 || (depth < 0 && at.room < riverside / 2)) at.water = std::max(sea, altitude + depth);
    }
    return probes;
  };
  return {domain.space(), domain.cell(), longest_diagonal(domain.layout()), probe, {}, {}, {}};
}

NaturalGround ground_for_sites(const std::shared_ptr<const Ground>& ground, std::shared_ptr<const InlandWater> water,
                               std::function<double(const DVec3&)> clearance, const Settings& settings) {
  KNOLL_ASSERT(ground->heights() != nullptr);
  const HeightDomain& domain = ground->heights()->domain();
  const auto probe = [ground, water = std::move(water), clearance = std::move(clearance),
                      sea = settings.sea_level.value_or(-limits::coordinate),
                      margin = margin_round_towns(settings, domain.cell())](std::span<const DVec3> feet,
                                                                            Scratch& scratch) {
    std::vector<Probe> probes(feet.size());
    if (feet.empty()) return probes;
    const std::vector<float> altitudes = ground->heights()->without_sites().altitudes(feet, scratch);
    for (std::size_t i = 0; i < feet.size(); ++i) {
      Probe& own = probes[i] = {altitudes[i], altitudes[i] > sea};
      if (water) own = water->probe_ground(feet[i], own);
      if (!clearance) continue;
      const double room = clearance(feet[i]) - margin;
      own.room = std::min(own.room, static_cast<float>(room));
      own.is_dry = own.is_dry && room > 0;
    }
    return probes;
  };
  const auto probe_coarsely = [ground, sea = settings.sea_level.value_or(-limits::coordinate)](
                                  std::span<const DVec3> feet, double stride, Scratch& scratch) {
    const Surface surface = ground->heights()->without_sites().traits_at(feet, stride, scratch);
    std::vector<Probe> probes(feet.size());
    for (std::size_t i = 0; i < feet.size(); ++i) {
      const float altitude = surface.traits.of(Trait::altitude)[i];
      probes[i] = {altitude, altitude > sea && surface.traits.of(Trait::water_depth)[i] <= 0};
    }
    return probes;
  };
  return {domain, domain.space(), probe, ground, probe_coarsely};
}

}  // namespace knoll
