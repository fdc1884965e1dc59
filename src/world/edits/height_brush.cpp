#include "world/edits/height_brush.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"
#include "world/domain/bounds.hpp"
#include "world/edits/brush_columns.hpp"
#include "world/heights/height_ground.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

/// The thickness of a coat of paint, in cells.
constexpr double coat_thickness = 0.5;

void thin(Craters::Coat& coat, double share) {
  for (std::uint8_t& cover : coat) cover = static_cast<std::uint8_t>(cover * (1 - share));
}

void lay_on(Craters::Coat& coat, std::uint32_t material, double share) {
  int covered = 0;
  for (const std::uint8_t cover : coat) covered += cover;
  const double own = coat[material];
  thin(coat, share);
  coat[material] = static_cast<std::uint8_t>(
      std::min<std::int64_t>(round_to_int(mix(own, 255.0, share)), floor_to_int(255 - (covered - own) * (1 - share))));
}

Sheet sheet_of(const HeightDomain& domain, const VertexRect& rect) {
  return {static_cast<std::size_t>(rect.last_u - rect.first_u + 1),
          static_cast<std::size_t>(rect.last_v - rect.first_v + 1), domain.spacing(0),
          [&domain, rect](const Window& window, Scratch& scratch) {
            const Buffer<DVec3> feet = scratch.take<DVec3>(window.width * window.rows);
            const auto left = static_cast<double>(rect.first_u + window.column);
            const auto top = static_cast<double>(rect.first_v + window.row);
            for (std::size_t row = 0; row < window.rows; ++row) {
              for (std::size_t column = 0; column < window.width; ++column) {
                feet[row * window.width + column] =
                    domain.foot({rect.face, left + static_cast<double>(column), top + static_cast<double>(row)});
              }
            }
            return positions_at(feet, domain.space().dimensions, scratch);
          }};
}

/// Applies a brush to the vertices of one rectangle. Each vertex's result depends on nothing but its own foot and
/// values, so the faces of a planet agree along their edges.
class BrushCarver {
 public:
  BrushCarver(const HeightGround& ground, const Brush& brush, const VertexRect& rect, BrushResult& dug,
              Scratch& scratch)
      : ground_(ground), domain_(ground.domain()), brush_(brush), columns_(brush, domain_), rect_(rect), dug_(dug) {
    const Sheet sheet = sheet_of(domain_, rect);
    whole_ = ground.without_craters().bare_patch(sheet, sheet.whole(), scratch).surface;
    if (brush.has_material()) return;
    const Surface now = ground.is_dug() ? ground.bare_patch(sheet, sheet.whole(), scratch).surface : whole_;
    const OwnedPositions positions = sheet.positions(sheet.whole(), scratch);
    Batch batch(positions, now, scratch);
    paint_ = ground.painter().paint(batch);
  }

  void carve(const ChartPoint& place, Craters::Vertex& vertex) {
    const auto i =
        static_cast<std::size_t>((floor_to_int(place.v) - rect_.first_v) * (rect_.last_u - rect_.first_u + 1) +
                                 floor_to_int(place.u) - rect_.first_u);
    const DVec3 foot = domain_.foot(place);
    const float base = whole_.traits.of(Trait::altitude)[i];
    const float altitude = base + vertex.offset;
    const BrushColumns::Effect effect = columns_.effect_at(foot, altitude);
    const double most = limits::brush_voxels * cell_;
    double target = altitude + std::clamp(effect.rise, -most, most);
    if (effect.rise < 0) {
      double lowest = ground_.edits().earthworks.lowest_cut(foot, base, whole_.traits.of(Trait::water_depth)[i], cell_);
      if (radius_ > 0) lowest = std::max(lowest, -HeightSampler::deepest * radius_);
      target = std::max(target, std::min<double>(lowest, altitude));
    }

    const Craters::Vertex before = vertex;
    // Without a least step, a brush that is held in one place would never stop making edits.
    if (std::fabs(target - altitude) > 1e-4 * cell_) vertex.offset = static_cast<float>(target - base);
    const double rise = static_cast<double>(vertex.offset) - before.offset;
    if (rise != 0) measure(place, i, before, altitude, rise);
    if (rise < 0)
      thin(vertex.coat, saturate((std::min(before.offset, 0.0F) - vertex.offset) / (coat_thickness * cell_)));
    if (effect.cover > 0) lay_on(vertex.coat, brush_.material, effect.cover);
    if (vertex != before) changed_.push_back(foot);
  }

  /// The feet of the vertices that have changed.
  [[nodiscard]] const std::vector<DVec3>& changed() const { return changed_; }

 private:
  /// The area that a vertex stands for, in square game metres at an altitude.
  [[nodiscard]] double area_at(const ChartPoint& place, double altitude) const {
    const double swell = radius_ > 0 ? 1 + altitude / radius_ : 1;
    const double side = swell * domain_.spacing(0);
    double area = side * side * domain_.cell_area(place);
    if (ends_.x == 0) return area;
    if (place.u == 0 || place.u == ends_.x) area /= 2;
    if (place.v == 0 || place.v == ends_.y) area /= 2;
    return area;
  }

  /// A coat is as deep as the heap that it lies on, or else a skin. Under it are the recipe's materials at the surface.
  void measure(const ChartPoint& place, std::size_t i, const Craters::Vertex& before, double altitude, double rise) {
    const double volume = area_at(place, altitude + rise / 2) * domain_.scale().to_game(std::fabs(rise));
    if (rise > 0) {
      dug_.added += volume;
      return;
    }
    const double coated = saturate(std::max<double>(before.offset, coat_thickness * cell_) / -rise);
    double bare = 1;
    for (const std::uint8_t cover : before.coat) bare -= coated * cover / 255;
    for (std::size_t material = 0; material < dug_.removed.size(); ++material) {
      const double weight =
          coated * before.coat[material] + std::max(bare, 0.0) * paint_.weights[i * paint_.stride + material];
      dug_.removed[material] += volume * weight / 255;
    }
  }

  /// The last grid lines of a face or a bounded map, or zeros if it is endless.
  [[nodiscard]] DVec2 last_lines() const {
    if (!domain_.space().size) return DVec2(domain_.layout().face_cells);
    const ChartRect map = *on_map(domain_, {0, {0, 1e300}, {0, 1e300}});
    return {map.u.high, map.v.high};
  }

  const HeightGround& ground_;
  const HeightDomain& domain_;
  const Brush& brush_;
  BrushColumns columns_;
  VertexRect rect_;
  BrushResult& dug_;
  double cell_ = domain_.cell();
  double radius_ = domain_.space().radius;
  DVec2 ends_ = last_lines();
  Surface whole_;  ///< The ground without craters.
  Paint paint_;    ///< The recipe's materials on the ground as it is. Empty for a brush that takes nothing away.
  std::vector<DVec3> changed_;
};

}  // namespace

Result<double> height_brush_share(const World& world, const Brush& brush) {
  const HeightDomain& domain = world.heights().domain();
  const BrushColumns columns(brush, domain);
  // The soft edge adds just over half to the widest brush. Only near a planet's centre can it add more.
  const double cells = 2 * std::max(columns.outline().radius, columns.footprint().radius / 1.6) / domain.cell();
  if (cells > limits::brush_voxels) {
    return failure(fmt::format("this brush is {:.0f} cells across, over the limit of {:.0f}", std::ceil(cells),
                               limits::brush_voxels),
                   "use several smaller ones");
  }
  return cells * cells / (limits::brush_voxels * limits::brush_voxels);
}

std::vector<ChartRect> rects_under(const World& world, const Ball& feet, double margin) {
  const HeightDomain& domain = world.heights().domain();
  const ChartPoint middle = domain.place_of(feet.centre);
  std::vector<ChartRect> rects;
  for (const ChartRect& rect :
       domain.around({middle.face, {middle.u, middle.u}, {middle.v, middle.v}}, feet.radius + margin)) {
    if (const std::optional<ChartRect> kept = on_map(domain, rect)) rects.push_back(*kept);
  }
  return rects;
}

std::optional<Ball> apply_to_heights(const World& world, const Brush& brush, Edits& edits, BrushResult& dug,
                                     Scratch& scratch) {
  const HeightGround& ground = world.heights();
  const HeightDomain& domain = ground.domain();
  Craters craters = ground.craters();
  if (const std::optional<DVec2> corner = far_corner(domain); corner && craters.is_empty())
    craters = Craters(domain.scale().to_recipe(*corner));
  std::vector<DVec3> changed;
  for (const ChartRect& rect : rects_under(world, BrushColumns(brush, domain).footprint())) {
    const VertexRect vertices = vertices_under(domain, rect);
    BrushCarver carver(ground, brush, vertices, dug, scratch);
    craters.change(domain, vertices, std::bind_front(&BrushCarver::carve, &carver));
    changed.insert(changed.end(), carver.changed().begin(), carver.changed().end());
  }
  if (changed.empty()) return std::nullopt;
  edits.earthworks.set_craters(std::move(craters));
  // The centre has to be a foot, and on a planet that of a ball around feet is below them.
  Ball feet{BrushColumns(brush, domain).outline().centre, 0};
  for (const DVec3& foot : changed) feet.radius = std::max(feet.radius, length(foot - feet.centre));
  return feet;
}

std::vector<Change> changes_around(const World& world, const Ball& feet) {
  const HeightDomain& domain = world.heights().domain();
  const Scale& scale = world.scale();
  std::vector<Change> changes{{scale.to_game(feet.centre), scale.to_game(feet.radius)}};
  const Roads& roads = *world.compiled().roads;
  if (roads.is_empty()) return changes;
  // A piece of road belongs to the chunk that holds its anchor, and reaches a few of its 12 metres beyond that.
  constexpr double longest_piece = 64;
  for (const ChartRect& rect : rects_under(world, feet, longest_piece)) {
    const Selection selection = domain.select({rect});
    const RoadSets sets = roads.sets_near(rect, selection.around, domain.cell());
    for (const PlacedRoad& road : roads.pieces(sets, selection, domain.cell())) {
      double reach = 2 * domain.cell();
      for (const Vec3& position : road.part->mesh.positions)
        reach = std::max(reach, length(DVec3(position)) + 2 * domain.cell());
      if (feet.touches({domain.foot_under(road.anchor), reach}))
        changes.emplace_back(scale.to_game(domain.foot_under(road.anchor)), 0);
    }
  }
  return changes;
}

}  // namespace knoll
