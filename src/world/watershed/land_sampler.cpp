#include "world/watershed/land_sampler.hpp"

#include <algorithm>

#include "field/blend.hpp"
#include "hydro/landscape.hpp"
#include "world/watershed/streams.hpp"

namespace knoll {
namespace {

/// The nearest river or lake. Between two, their levels and widths are blended, so the ground has no step.
struct Waterside {
  double out = no_water;  ///< Metres from its edge, and negative in the water.
  double level = 0;
  double width = 0;
  double half = 0;  ///< From a river's middle to its edge.
  bool is_in_lake = false;
};

/// Finds and carves the water beside places, for a mesh of one stride.
class Carver {
 public:
  Carver(const LandPlan& plan, const NodeGrid& grid, double stride)
      : plan_(plan),
        // The two finest meshes share their rivers, so the chunks that a game collides with need no extra vertices.
        cell_(stride < 2.5 ? plan.domain->cell() : std::min(stride * plan.domain->cell(), grid.cell())),
        least_half_((stride < 2.5 ? least_river_cells / 2 : 0.6) * cell_),
        least_width_(stride < 2.5 ? 0 : stride * plan.domain->cell() / 10),
        least_catchment_(plan.catchment_under(least_width_)),
        reach_(bank_cells * grid.cell()),
        furthest_(reach_ + std::max(least_half_, plan.width_of(1e30))),
        banks_{plan.bank_slope, cell_} {}

  [[nodiscard]] double reach() const { return reach_; }

  /// `swell()` multiplies the widths of rivers. It is called only near one.
  template <class Swell>
  Waterside find(const LandReader& reader, const DVec3& foot, const Swell& swell) {
    near_.clear();
    if (const LandNode& node = reader.nearest_to_lake(); node.shore < reach_ && plan_.settings.has_waters()) {
      const double shore = reader.cubic(&LandNode::shore);
      if (shore < 0) return {shore, node.lake_level, 0, 0, true};
      if (shore < reach_) near_.push_back({shore, node.lake_level, reach_ / bank_cells});
    }
    for (const std::uint32_t index : reader.rivers()) {
      const StreamSegment& segment = reader.segments()[index];
      if (segment.catchment < least_catchment_) continue;
      const double share = share_along(segment, foot);
      const DVec3 aside = foot - segment.from.foot - (segment.to.foot - segment.from.foot) * share;
      if (dot(aside, aside) >= furthest_ * furthest_) continue;
      if (segment.catchment != catchment_) width_ = plan_.width_of(catchment_ = segment.catchment);
      if (width_ < least_width_) continue;
      const double half = std::max(least_half_, width_ / 2 * swell());
      if (dot(aside, aside) >= (half + reach_) * (half + reach_)) continue;
      const double level =
          std::max<double>(mix(double{segment.from.level}, double{segment.to.level}, share), plan_.sea_level);
      near_.push_back({length(aside) - half, level, width_, half});
    }
    return near_.empty() ? Waterside() : blended();
  }

  [[nodiscard]] double carved(double height, const Waterside& water) const {
    if (water.is_in_lake) return water.level - plan_.lake_depth(static_cast<float>(-water.out));
    if (water.out < 0) {
      const double bed = bed_at(water.level, plan_.settings.rivers.depth * water.width, water.out, water.half);
      // A river's bed is never much deeper than that, but the sea's is.
      return water.level > plan_.sea_level ? bed : std::min(height, bed);
    }
    double shaped = banks_.shape(height, water.level, water.out, water.width);
    // On a coarse mesh, banks as many cells wide as on the finest would make a trench of the valley.
    if (least_width_ > 0 && shaped < height) shaped = mix(shaped, height, ease(2 * water.out / reach_));
    // Banks are not built up where the river has reached the sea.
    const double above_sea = ease((water.level - plan_.sea_level) / (1e-3 * cell_));
    return mix(mix(std::min(shaped, height), shaped, above_sea), height, fade(water));
  }

  /// Rises from 0 on a bank to 1 where the water no longer shapes the ground.
  [[nodiscard]] double fade(const Waterside& water) const {
    return smoothstep(std::max(0.2 * reach_, 1.5 * cell_), reach_, water.out);
  }

  /// The trait `water_depth`.
  [[nodiscard]] float depth(const LandReader& reader, const Waterside& water, float height) const {
    if (water.out < 0) return static_cast<float>(water.level) - height;
    const double far = fade(water);
    const double level = far > 0 ? mix(water.level, double{reader.linear(&LandNode::water_level)}, far) : water.level;
    const auto away = std::min<double>({water.out, reader.linear(&LandNode::room), plan_.scale});
    return dry_depth(static_cast<float>(level) - height, static_cast<float>(away), static_cast<float>(cell_));
  }

 private:
  [[nodiscard]] Waterside blended() const {
    Waterside nearest = std::ranges::min(near_, {}, &Waterside::out);
    const double softness = 0.5 * std::max(nearest.out, 0.0) + 0.1 * cell_;
    DVec3 sums(0);
    for (const Waterside& other : near_) {
      const double share = saturate(1 - (other.out - nearest.out) / softness);
      sums +=
          DVec3(other.level - nearest.level, other.width - nearest.width, 1) * (share * share * (reach_ - other.out));
    }
    if (sums.z <= 0) return nearest;
    nearest.level += sums.x / sums.z;
    nearest.width += sums.y / sums.z;
    return nearest;
  }

  const LandPlan& plan_;
  double cell_;  ///< Of the mesh.
  /// A river is drawn wide enough for the mesh to show it unbroken, and not at all if that would be far too wide.
  double least_half_;
  double least_width_;
  float least_catchment_;  ///< Rules out most rivers of a coarse mesh before their width is worked out.
  double reach_;
  double furthest_;  ///< No river shapes the ground further than this from its line.
  Banks banks_;
  std::vector<Waterside> near_;
  float catchment_ = -1;  ///< Of the last segment, whose width the next often has.
  double width_ = 0;
};

Buffer<> noise_at(const Noise& noise, const Batch& batch) {
  Buffer<> values = batch.scratch.take(batch.size());
  noise.sample(batch.positions, values, batch.scratch);
  return values;
}

Noise shore_noise_of(const LandPlan& plan, double scale) {
  return {{.scale = scale, .octaves = 4}, plan.domain->space().dimensions, plan.seed.with("shore")};
}

/// The eroded land with the stack's finer detail, which waves smooth away on gentle beaches.
float uncarved(const LandPlan& plan, const LandReader& reader, float stack) {
  const float even = reader.smooth(&LandNode::ground);
  const float height = even + (stack - reader.smooth(&LandNode::stack)) * (reader.linear(&LandNode::roughness) / 255);
  const ShoreSettings& shore = plan.settings.shore;
  if (shore.smoothing == 0 || reader.linear(&LandNode::coast) > 3 * shore.beach_width) return height;
  const Seaside place{height - plan.sea_level, reader.linear(&LandNode::coast), reader.slope(), 1};
  return smoothed_beach(height, even, plan.sea_level, place, shore);
}

}  // namespace

LandSampler::LandSampler(const ErodedLand& land)
    : land_(land),
      plan_(land.plan()),
      edge_noise_({.scale = std::max(4 * plan_.grid(plan_.finest).cell(), 8 * plan_.domain->cell()), .octaves = 3},
                  plan_.domain->space().dimensions, plan_.seed.with("banks")),
      beach_noise_(shore_noise_of(plan_, 3 * plan_.settings.shore.beach_width)),
      bank_noise_(shore_noise_of(plan_, 5 * plan_.settings.shore.bank_width)) {}

template <class Visit>
bool LandSampler::for_each_foot(const Batch& batch, const Visit& visit, std::span<const float> wanted) const {
  const std::optional<int> level = land_.level_for(batch.stride);
  if (!level) return false;
  LandReader reader(land_, *level);
  const Buffer<DVec3> feet = points_at(batch.positions, batch.scratch);
  Carver carver(plan_, reader.grid(), batch.stride);
  Buffer<> edges;
  const std::size_t width = batch.positions.is_grid && !feet.empty() ? batch.positions.axes[0].size() : 0;
  const Buffer<LandReader::Axis> columns = batch.scratch.take<LandReader::Axis>(width);
  for (std::size_t i = 0; i < width; ++i) columns[i] = reader.locate(feet[i]).across;
  LandReader::Place place{};
  for (std::size_t i = 0, column = 0; i < feet.size(); ++i, column = column + 1 < width ? column + 1 : 0) {
    if (column > 0) {
      place.across = columns[column];
    } else {
      place = reader.locate(feet[i]);
    }
    if (!wanted.empty() && wanted[i] <= 0) continue;
    reader.move_to(place);
    const auto swell = [&] {
      if (edges.empty()) edges = noise_at(edge_noise_, batch);
      return 1 + std::clamp(1.2 * plan_.settings.rivers.bank_noise * edges[i], -0.7, 0.7);
    };
    const auto waterside = [&] { return carver.find(reader, feet[i], swell); };
    visit(i, reader, carver, waterside);
  }
  return true;
}

void LandSampler::ground(const LayerWork& work) const {
  plan_.fields.stack.sample(work.batch, work.out);
  const std::span<float> depths = work.batch.trait_outputs.of(Trait::water_depth);
  const bool wants_depths = !depths.empty() && plan_.settings.has_waters();
  for_each_foot(work.batch, [&](std::size_t i, const LandReader& reader, const Carver& carver, const auto& waterside) {
    float height = uncarved(plan_, reader, work.out[i]);
    const Waterside water = waterside();
    if (water.out < carver.reach()) height = static_cast<float>(carver.carved(height, water));
    work.out[i] = height;
    if (wants_depths) depths[i] = carver.depth(reader, water, height);
  });
}

void LandSampler::stored_mask(std::uint8_t LandNode::* mask, float low, const LayerWork& work) const {
  std::ranges::fill(work.out, 0.0F);
  for_each_foot(work.batch, [&](std::size_t i, const LandReader& reader, const Carver&, const auto&) {
    work.out[i] = low + reader.linear(mask) * ((1 - low) / 255);
  });
}

void LandSampler::beach(const LayerWork& work) const {
  std::ranges::fill(work.out, 0.0F);
  const std::span<const float> altitudes = work.batch.traits.of(Trait::altitude);
  const ShoreSettings& shore = plan_.settings.shore;
  if (altitudes.empty() || std::ranges::min(altitudes) > plan_.sea_level + 4 * shore.beach_height) return;
  const Buffer<> noise = noise_at(beach_noise_, work.batch);
  const auto share = [&](std::size_t i, float away, float slope) {
    return beach_share({altitudes[i] - plan_.sea_level, away, slope, shore_factor(noise[i], shore)}, 1, shore);
  };
  const bool is_eroded =
      for_each_foot(work.batch, [&](std::size_t i, const LandReader& reader, const Carver&, const auto&) {
        const auto away = static_cast<float>(reader.linear(&LandNode::coast) - reader.grid().cell() / 2);
        work.out[i] = share(i, altitudes[i] <= plan_.sea_level ? 0 : away, reader.slope());
      });
  for (std::size_t i = 0; !is_eroded && i < work.out.size(); ++i) work.out[i] = share(i, 0, 0);
}

void LandSampler::banks(const LayerWork& work) const {
  std::ranges::fill(work.out, 0.0F);
  const std::span<const float> depths = work.batch.traits.of(Trait::water_depth);
  const ShoreSettings& shore = plan_.settings.shore;
  // Noise at most trebles a bank's height and width.
  const Buffer<> low = work.batch.scratch.take(depths.size());
  std::ranges::transform(depths, low.begin(),
                         [&](float depth) { return depth > -4 * shore.bank_height ? 1.0F : 0.0F; });
  if (!plan_.settings.has_waters() || !has_any(low)) return;
  const Buffer<> noise = noise_at(bank_noise_, work.batch);
  const auto share = [&](std::size_t i, const LandReader& reader, const Carver& carver, const auto& waterside) {
    const double far = std::max<double>(reader.linear(&LandNode::room), carver.reach());
    const Waterside water = waterside();
    const double away = mix(std::min(water.out, far), far, carver.fade(water));
    work.out[i] = bank_share(-depths[i], static_cast<float>(away), shore_factor(noise[i], shore), shore);
  };
  for_each_foot(work.batch, share, low);
}

void LandSampler::distances_to_water(std::span<const DVec3> feet, std::span<float> out) const {
  LandReader reader(land_, *land_.level_for(1));
  Carver carver(plan_, reader.grid(), 1);
  const auto swell = [&] { return 1 + std::min(0.8 * plan_.settings.rivers.bank_noise, 0.7); };
  const Chart::Layout layout = plan_.domain->layout();
  const double cell = plan_.domain->cell();
  for (std::size_t i = 0; i < feet.size(); ++i) {
    reader.move_to(feet[i]);
    const double near = carver.find(reader, feet[i], swell).out;
    // Beyond the banks there is only the rough distance that coarser levels have handed down. They had no small rivers.
    const double rough = reader.linear(&LandNode::room);
    const double far = std::max(carver.reach(), std::min(0.6 * rough, 6 * reader.grid().cell() + 0.2 * rough));
    out[i] = static_cast<float>(std::min(near, far) * layout.narrowest - cell);
  }
}

}  // namespace knoll
