// Objects on voxels. A scatter rule's candidates are points strewn through space and drawn onto the surface; from there
// on it works as on any ground.

#include "base/exact.hpp"

#include <functional>
#include "place/scatter/blue_noise.hpp"
#include "place/scatter/scatter.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

/// A tile is 2^tile_shift cells a side, with one random point in each cell. That is further than one candidate can
/// influence another, so a tile depends only on its direct neighbours.
constexpr int tile_shift = 4;

struct Seat {
  DVec3 position;
  Vec3 normal;
};

/// Each point's place on the finest natural mesh, in its own cell. Nothing where that has no triangle.
std::vector<std::optional<Seat>> seats_of(const Voxels& voxels, std::span<const DVec3> points, Scratch& scratch) {
  const VoxelSpace& space = voxels.space();
  std::vector<DVec3> corners;
  corners.reserve(8 * points.size());
  for (const DVec3& point : points) {
    const VoxelBox cell{space.cell_at(point), space.cell_at(point)};
    VoxelBox{cell.low, cell.grown(1).high}.for_each(
        [&](const Voxel& corner) { corners.push_back(space.point_at(corner)); });
  }
  std::vector<float> values(corners.size());
  voxels.sample(positions_at(corners, 3, scratch), values, scratch);
  std::vector<std::optional<Seat>> seats(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const std::vector<CellVertex> vertices = cell_triangles({&values[8 * i], {1, 2, 4}});
    const DVec3 own = (points[i] - corners[8 * i]) / space.spacing;
    double nearest = 1e300;
    for (std::size_t first = 0; first < vertices.size(); first += 3) {
      const auto corner = [&](std::size_t which) { return vertices[first + which % 3].position; };
      const DVec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
      // A point beside the triangle is drawn a little way into it.
      DVec3 sum(0);
      double total = 0;
      for (std::size_t which = 0; which < 3; ++which) {
        const double share =
            std::max(dot(cross(corner(which + 1) - own, corner(which + 2) - own), normal) / dot(normal, normal), 1e-3);
        sum += corner(which) * share;
        total += share;
      }
      const double distance = length(sum / total - own);
      if (distance < nearest) seats[i] = {corners[8 * i] + sum / total * space.spacing, Vec3(unit(normal))};
      nearest = std::min(nearest, distance);
    }
  }
  return seats;
}

/// Objects are placed on the natural voxels, so one cache serves every edited copy of the ground.
class VoxelScatter {
 public:
  VoxelScatter(std::shared_ptr<const ScatterRule> rule, std::shared_ptr<const VoxelGround::Base> base)
      : rule_(std::move(rule)),
        base_(std::move(base)),
        voxels_(base_->voxels),
        cells_{{0, 0, 0}, 0.7 * rule_->settings().min_distance} {}

  [[nodiscard]] std::vector<Placement> objects_in(const Ground& ground, const CellBox& box, Scratch& scratch) const {
    const VoxelSpace& space = voxels_.space();
    const VoxelBox inside = voxel_cells_in(box).within(space.whole());
    if (inside.is_empty()) return {};
    const Scale scale = ground.domain().scale();
    std::vector<Placement> objects;
    VoxelBox{cells_.cell_at(space.point_at(inside.low)), cells_.cell_at(space.point_at(inside.grown(1).high))}
        .cubes(tile_shift)
        .for_each([&](const Voxel& tile) {
          if (!may_have_surface(tile, scratch)) return;
          const auto placed = placed_.get(tile, [&] { return rule_->place(spots_in(tile, scratch), ground, scratch); });
          std::ranges::copy_if(*placed, std::back_inserter(objects), [&](const Placement& object) {
            return inside.contains(space.cell_at(scale.to_recipe(object.position)));
          });
        });
    return objects;
  }

  [[nodiscard]] std::vector<Placement> objects_near(const Ground& ground, const Vicinity& vicinity,
                                                    Scratch& scratch) const {
    const VoxelSpace& space = voxels_.space();
    const int margin = static_cast<int>(vicinity.distance / space.spacing) + 1;
    const VoxelBox whole = voxel_cells_in(vicinity.box).within(space.whole());
    // A box that spans many tiles may have few of them near an object.
    const int width =
        std::max({whole.high[0] - whole.low[0], whole.high[1] - whole.low[1], whole.high[2] - whole.low[2]});
    if (width * space.spacing <= std::ldexp(cells_.spacing, tile_shift))
      return objects_in(ground, cell_box_of(whole.grown(margin)), scratch);
    std::vector<Placement> found;
    for (const Placement& object : vicinity.objects) {
      const Voxel cell = space.cell_at(ground.domain().scale().to_recipe(object.position));
      std::ranges::copy(objects_in(ground, cell_box_of(VoxelBox{cell, cell}.grown(margin)), scratch),
                        std::back_inserter(found));
    }
    return found;
  }

 private:
  [[nodiscard]] bool may_have_surface(const Voxel& tile, Scratch& scratch) const {
    const VoxelBox cells = voxels_of(tile, tile_shift).grown(2);
    const VoxelBox voxels{voxels_.space().cell_at(cells_.point_at(cells.low)),
                          voxels_.space().cell_at(cells_.point_at(cells.high))};
    return voxels_.fill_of(voxels.grown(2).cubes(cube_shift), scratch) == Voxels::Fill::mixed;
  }

  /// Moves a tile's random points onto the surface. Only points within half a cell of it are kept, which on average
  /// gives one candidate for each square cell width of surface.
  [[nodiscard]] std::vector<Spot> candidates(const Voxel& tile, Scratch& scratch) const {
    if (!may_have_surface(tile, scratch)) return {};
    std::vector<DVec3> points;
    std::vector<Random> randoms;
    voxels_of(tile, tile_shift).for_each([&](const Voxel& cell) {
      const Random random = randoms.emplace_back(rule_->seed().with(cell[0]).with(cell[1]).with(cell[2]));
      points.push_back(cells_.point_at(DVec3(cell[0] + random.with(-1).share(), cell[1] + random.with(-2).share(),
                                             cell[2] + random.with(-3).share())));
    });
    const auto keep = [&](const auto& is_kept) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_kept(i)) continue;
        points[kept] = points[i];
        randoms[kept++] = randoms[i];
      }
      points.resize(kept);
    };
    std::vector<float> depths(points.size());
    voxels_.sample(positions_at(points, 3, scratch), depths, scratch);
    keep([&](std::size_t i) { return std::fabs(depths[i]) < 0.75 * cells_.spacing; });
    const std::vector<DVec3> starts = points;
    const auto distances = project_onto_surface(voxels_, points, 3, scratch);
    keep([&](std::size_t i) {
      const Voxel cell = voxels_.space().cell_at(points[i]);
      return distances[i][0] < cells_.spacing / 2 && length(points[i] - starts[i]) < cells_.spacing &&
             voxels_.fill_of(VoxelBox{cell, cell}.cubes(cube_shift), scratch) == Voxels::Fill::mixed;
    });
    std::vector<Spot> spots;
    const std::vector<std::optional<Seat>> seats = seats_of(voxels_, points, scratch);
    for (std::size_t i = 0; i < seats.size(); ++i) {
      if (const std::optional<Seat>& seat = seats[i]) spots.push_back({{}, seat->position, randoms[i]});
    }
    return spots;
  }

  /// The candidates of a tile that keep their distance.
  [[nodiscard]] std::vector<Spot> spots_in(const Voxel& tile, Scratch& scratch) const {
    const double distance = rule_->settings().min_distance;
    const VoxelBox own = voxels_of(tile, tile_shift);
    const VoxelBox around = own.grown(static_cast<int>(blue_noise_reach * distance / cells_.spacing) + 1);
    std::vector<Spot> spots;
    VoxelBox{tile, tile}.grown(1).for_each([&](const Voxel& next) {
      const auto some = candidates_.get(next, [&] { return candidates(next, scratch); });
      std::ranges::copy_if(*some, std::back_inserter(spots),
                           [&](const Spot& spot) { return around.contains(cells_.cell_at(spot.foot)); });
    });
    spots = keep_apart(spots, distance);
    std::erase_if(spots, [&](const Spot& spot) { return !own.contains(cells_.cell_at(spot.foot)); });
    return spots;
  }

  std::shared_ptr<const ScatterRule> rule_;
  std::shared_ptr<const VoxelGround::Base> base_;
  const Voxels& voxels_;
  VoxelSpace cells_;  ///< The grid with one random point in each cell, counted from the origin.
  Memo<Voxel, std::vector<Spot>> candidates_{2048};
  Memo<Voxel, std::vector<Placement>> placed_{2048};
};

}  // namespace

Surface VoxelGround::seat(std::span<const Spot> spots, Scratch& scratch) const {
  std::vector<DVec3> feet(spots.size());
  std::ranges::transform(spots, feet.begin(), &Spot::foot);
  std::vector<Vec3> normals(feet.size());
  std::ranges::transform(seats_of(natural(), feet, scratch), normals.begin(),
                         [](const auto& found) { return found ? found->normal : Vec3(0); });
  return surface_of(positions_at(feet, 3, scratch), normals, std::vector<float>(feet.size()), scratch);
}

Compass VoxelGround::compass_at(const Spot& /*spot*/, const Vec3& up) const { return compass_for(unit(DVec3(up))); }

Scatterer VoxelGround::scatter(std::shared_ptr<const ScatterRule> rule, double /*search*/) const {
  const auto own = std::make_shared<const VoxelScatter>(std::move(rule), base_);
  return {std::bind_front(&VoxelScatter::objects_in, own), std::bind_front(&VoxelScatter::objects_near, own)};
}

std::vector<DVec3> VoxelGround::settle(std::span<const DVec3> points, Scratch& scratch) const {
  const Scale& scale = domain().scale();
  std::vector<DVec3> places(points.size());
  std::ranges::transform(points, places.begin(), [&](const DVec3& point) { return scale.to_recipe(point); });
  project_onto_surface(natural(), places, 3, scratch);
  const std::vector<std::optional<Seat>> seats = seats_of(natural(), places, scratch);
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = scale.to_game(seats[i] ? seats[i]->position : places[i]);
  return places;
}

}  // namespace knoll
