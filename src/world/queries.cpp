#include "world/queries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/float_mode.hpp"
#include "mesh/grid_mesh.hpp"
#include "world/bounds.hpp"
#include "world/volume_queries.hpp"

namespace knoll {
namespace {

/// Long lists are answered in pieces, so that the memory in use does not grow with them.
constexpr std::size_t points_at_once = 256;

Spot spot_at(const World& world, const DVec3& point) {
  const Domain& domain = world.domain();
  const double radius = domain.space().radius;
  DVec3 foot =
      radius > 0 ? domain.compass(point).up * radius : DVec3(point.x, 0, point.z) / world.settings().world_scale;
  const std::optional<DVec2> size = domain.space().size;
  if (size) foot = {std::clamp(foot.x, 0.0, size->x), 0, std::clamp(foot.z, 0.0, size->y)};
  ChartPoint place = domain.place_of(foot);
  if (size) {
    const DVec2 last = *size / domain.layout().cell - 1e-3;
    place = {0, std::min(place.u, last.x), std::min(place.v, last.y)};
  }
  // The far edges of a face belong to its last cells.
  if (const double cells = domain.layout().face_cells; cells > 0)
    place = {place.face, std::min(place.u, cells - 1e-3), std::min(place.v, cells - 1e-3)};
  return {place, foot, {}};
}

/// The cell of each spot with its apron, one below the other, so that a single patch shapes and paints them all.
/// The corners of cell n are in rows 4n and 4n + 1.
Sheet stacked_cells(const Domain& domain, std::span<const Spot> spots) {
  return {2, 4 * spots.size() - 2, domain.spacing(0), [&domain, spots](const Window& window, Scratch& scratch) {
            const Buffer<DVec3> feet = scratch.take<DVec3>(window.width * window.rows);
            for (std::size_t i = 0; i < feet.size(); ++i) {
              const std::int64_t column = window.column + static_cast<std::int64_t>(i % window.width);
              const auto row = static_cast<std::size_t>(window.row + 1) + i / window.width;
              const ChartPoint& place = spots[row / 4].place;
              feet[i] = domain.foot({place.face, std::floor(place.u) + static_cast<double>(column),
                                     std::floor(place.v) + static_cast<double>(row % 4) - 1});
            }
            return positions_at(feet, domain.space().dimensions, scratch);
          }};
}

GroundPoint ground_in(const World& world, const Patch& patch, std::size_t index, const Spot& spot) {
  const std::array<std::size_t, 4> samples{8 * index, 8 * index + 1, 8 * index + 2, 8 * index + 3};
  MeshCell cell{};
  std::array<float, 4> heights{};
  for (std::size_t corner = 0; corner < 4; ++corner) {
    cell.corners[corner] = patch.surface.positions[samples[corner]];
    heights[corner] = patch.recipe_heights.values[samples[corner]];
  }
  cell.is_falling = is_cut_falling(floor_to_int(spot.place.u), floor_to_int(spot.place.v), heights);
  const Contact contact =
      contact_with(cell, spot.foot * world.settings().world_scale, world.domain().compass(spot.foot).up);
  GroundPoint point{.position = contact.position, .normal = contact.normal, .altitude = contact.altitude};
  const double fresh =
      contact.blend([&](std::size_t corner) { return patch.surface.traits.of(Trait::water_depth)[samples[corner]]; });
  point.water_depth = std::max(
      {0.0, world.sea_level().value_or(point.altitude) - point.altitude, fresh * world.settings().world_scale});
  for (std::uint32_t material = 0; material < world.palette().size(); ++material) {
    point.weights[material] = static_cast<float>(contact.blend([&](std::size_t corner) {
      return patch.paint.weights[samples[corner] * patch.paint.stride + material] / 255.0;
    }));
    if (point.weights[material] > point.weights[point.material]) point.material = material;
  }
  return point;
}

std::string where_is(const World& world, const ChartRect& rect) {
  const DVec3 middle = world.domain().foot(rect.middle()) * world.settings().world_scale;
  const double side = rect.u.width() * world.domain().spacing(0);
  if (world.domain().curvature() == 0)
    return fmt::format("the {:.6g} m square around x = {:.12g}, z = {:.12g}", side, middle.x, middle.z);
  return fmt::format("the {:.3g} m square around longitude {:.6g}, latitude {:.6g}", side,
                     atan2_degrees(middle.x, middle.z), 90 - acos_degrees(unit(middle).y));
}

}  // namespace

Status check_points(const World& world, std::span<const DVec3> points) {
  const double limit = limits::coordinate * std::min(world.settings().world_scale, 1.0);
  for (const DVec3& point : points) {
    if (std::fabs(point.x) <= limit && std::fabs(point.y) <= limit && std::fabs(point.z) <= limit) continue;
    return failure(fmt::format("the point ({:g}, {:g}, {:g}) is not within the limit of {:g} m from the origin",
                               point.x, point.y, point.z, limit));
  }
  return {};
}

std::vector<GroundPoint> ground_at(const World& world, std::span<const DVec3> points, Scratch& scratch) {
  const ExactFloatMode mode;
  std::vector<GroundPoint> found;
  found.reserve(points.size());
  for (std::size_t i = 0; i < points.size() && !world.has_heights(); ++i)
    found.push_back(voxel_ground_at(world, points[i], scratch));
  while (found.size() < points.size()) {
    std::vector<Spot> spots(std::min(points_at_once, points.size() - found.size()));
    for (std::size_t i = 0; i < spots.size(); ++i) spots[i] = spot_at(world, points[found.size() + i]);
    const Sheet sheet = stacked_cells(world.domain(), spots);
    const Patch patch = world.patch(sheet, sheet.whole(), scratch);
    for (std::size_t i = 0; i < spots.size(); ++i) found.push_back(ground_in(world, patch, i, spots[i]));
  }
  return found;
}

void sample_field(const World& world, const Field& field, std::span<const DVec3> points, std::span<float> out,
                  Scratch& scratch) {
  const ExactFloatMode mode;
  for (std::size_t first = 0; first < points.size(); first += 16 * points_at_once) {
    const std::span<const DVec3> piece = points.subspan(first, std::min(16 * points_at_once, points.size() - first));
    const OwnedPositions positions = world.domain().project(piece, scratch);
    const bool reads_traits = field.program()->reads_traits;
    std::vector<Spot> spots(reads_traits && world.has_heights() ? piece.size() : 0);
    for (std::size_t i = 0; i < spots.size(); ++i) spots[i] = spot_at(world, piece[i]);
    Surface surface;
    if (reads_traits)
      surface = spots.empty() ? voxel_surface_at(world, positions, scratch) : world.ground().seat(spots, scratch);
    Batch batch(positions, surface, scratch);
    field.sample(batch, out.subspan(first, piece.size()));
  }
}

Result<Tract> unscaled(const World& world, const Tract& tract) {
  if (const Status status = check_points(world, std::array{tract.centre}); !status) return failure(status);
  const double widest = limits::query_cells * world.domain().spacing(0);
  const auto is_side = [&](double side) { return side > 0 && side <= widest; };
  if (!is_side(tract.size.x) || !is_side(tract.size.y)) {
    return failure(fmt::format("an area of {:g} by {:g} m cannot be used", tract.size.x, tract.size.y),
                   fmt::format("each side must be over 0, and at most {:g} m", widest));
  }
  const double scale = world.settings().world_scale;
  // A tract stays where it is, even if its middle is off the map.
  return Tract{
      far_corner(world.domain()) ? DVec3(tract.centre.x, 0, tract.centre.z) / scale : spot_at(world, tract.centre).foot,
      tract.size / scale};
}

Result<std::vector<Object>> objects_in(const World& world, const Tract& tract, std::optional<std::size_t> rule,
                                       Scratch& scratch) {
  const ExactFloatMode mode;
  const Result<Tract> wanted = unscaled(world, tract);
  if (!wanted) return failure(wanted);
  const Domain& domain = world.domain();
  const double radius = domain.space().radius;
  std::vector<Object> objects;
  for (std::size_t index = rule.value_or(0); index < (rule ? *rule + 1 : world.rules().size()); ++index) {
    const double distance = world.rules()[index].min_distance;
    if (wanted->size.x * wanted->size.y > limits::objects * distance * distance)
      return failure(fmt::format("the area may hold over 20 million objects of '{}'", world.rules()[index].name),
                     "ask about a smaller one");
    if (!world.has_heights()) {
      std::ranges::copy(voxel_objects_in(world, *wanted, index, scratch), std::back_inserter(objects));
      continue;
    }
    const PlanGrid tiles(domain, 96 * distance / domain.layout().cell);
    for (const ChartRect& rect : wanted->cover(domain, radius)) {
      for (const PlanCell& cell : tiles.cells_under(rect)) {
        const ChartRect tile = tiles.rect_of(cell);
        const ChartRect part{rect.face,
                             {std::max(tile.u.low, rect.u.low), std::min(tile.u.high, rect.u.high)},
                             {std::max(tile.v.low, rect.v.low), std::min(tile.v.high, rect.v.high)}};
        if (part.u.width() <= 0 || part.v.width() <= 0) continue;
        std::ranges::copy_if(world.objects(index, part, scratch), std::back_inserter(objects),
                             [&](const Object& object) {
                               return wanted->contains(object.position / world.settings().world_scale, domain, radius);
                             });
      }
    }
  }
  return objects;
}

std::vector<std::vector<DVec3>> lanes_under(const World& world, std::span<const ChartRect> rects, Scratch& scratch) {
  const ExactFloatMode mode;
  std::vector<std::vector<DVec3>> lines;
  const Lanes* const lanes = world.earthworks().lanes();
  for (const ChartRect& rect : lanes != nullptr ? rects : std::span<const ChartRect>()) {
    for (const std::vector<ChartPoint>& line : lanes->lines(rect, scratch)) {
      std::vector<Spot> spots(line.size());
      std::ranges::transform(line, spots.begin(), [&](const ChartPoint& place) {
        return spot_at(world, world.domain().foot(place) * world.settings().world_scale);
      });
      lines.push_back(world.ground().seat(spots, scratch).positions);
    }
  }
  return lines;
}

Diagnostics shortfalls_under(const World& world, std::span<const ChartRect> rects, Scratch& scratch) {
  const ExactFloatMode mode;
  Diagnostics warnings;
  for (const ChartRect& rect : rects) {
    for (const Shortfall& shortfall : world.earthworks().shortfalls(rect, scratch)) {
      warnings.push_back({.message = fmt::format("{} in {}", shortfall.what, where_is(world, shortfall.where)),
                          .hint = shortfall.why,
                          .severity = Severity::warning});
    }
  }
  return warnings;
}

}  // namespace knoll
