// Objects on voxels. A scatter rule's candidates are points strewn through space and drawn onto the surface; from there
// on it works as on any ground.

#include "base/exact.hpp"
#include "voxel/edited.hpp"
#include "world/compiled.hpp"
#include "world/edits.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// A tile is 2^this cells a side, each with one point. That is wider than all that can bear on a candidate.
constexpr int tile_shift = 4;

struct Seat {
  DVec3 position;
  Vec3 normal;
};

/// Each point's place on the finest natural mesh, in its own cell. Nothing where that has no triangle.
std::vector<std::optional<Seat>> seats_of(const Volume& volume, std::span<const DVec3> points, Scratch& scratch) {
  const VoxelSpace& space = volume.space();
  std::vector<DVec3> corners;
  corners.reserve(8 * points.size());
  for (const DVec3& point : points) {
    const VoxelBox cell{space.cell_at(point), space.cell_at(point)};
    VoxelBox{cell.low, cell.grown(1).high}.for_each(
        [&](const Voxel& corner) { corners.push_back(space.point_at(corner)); });
  }
  std::vector<float> values(corners.size());
  volume.voxels().sample(positions_at(corners, 3, scratch), values, scratch);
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

class Strewer {
 public:
  Strewer(const World& world, std::size_t rule)
      : world_(world),
        volume_(*world.volume()),
        index_(rule),
        rule_(world.compiled().scatter[rule]),
        cells_{{0, 0, 0}, 0.7 * rule_.settings().min_distance} {}

  [[nodiscard]] std::vector<Object> objects_in(const VoxelBox& voxels, Scratch& scratch) const {
    const VoxelSpace& space = volume_.space();
    std::vector<Object> objects;
    VoxelBox{cells_.cell_at(space.point_at(voxels.low)), cells_.cell_at(space.point_at(voxels.grown(1).high))}
        .cubes(tile_shift)
        .for_each([&](const Voxel& tile) {
          if (!may_have_surface(tile, scratch)) return;
          const auto placed = volume_.placed.get({index_, tile}, [&] { return place(tile, scratch); });
          std::ranges::copy_if(*placed, std::back_inserter(objects), [&](const Object& object) {
            return voxels.contains(space.cell_at(object.position / world_.settings().world_scale));
          });
        });
    return objects;
  }

 private:
  [[nodiscard]] bool may_have_surface(const Voxel& tile, Scratch& scratch) const {
    const VoxelBox cells = voxels_of(tile, tile_shift).grown(2);
    const VoxelBox voxels{volume_.space().cell_at(cells_.point_at(cells.low)),
                          volume_.space().cell_at(cells_.point_at(cells.high))};
    return volume_.voxels().fill_of(voxels.grown(2).cubes(cube_shift), scratch) == Voxels::Fill::mixed;
  }

  /// Those within half a cell of the surface are one to each cell's width squared.
  [[nodiscard]] std::vector<Spot> candidates(const Voxel& tile, Scratch& scratch) const {
    if (!may_have_surface(tile, scratch)) return {};
    std::vector<DVec3> points;
    std::vector<Random> randoms;
    voxels_of(tile, tile_shift).for_each([&](const Voxel& cell) {
      const Random random = randoms.emplace_back(rule_.seed().with(cell[0]).with(cell[1]).with(cell[2]));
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
    volume_.voxels().sample(positions_at(points, 3, scratch), depths, scratch);
    keep([&](std::size_t i) { return std::fabs(depths[i]) < 0.75 * cells_.spacing; });
    const std::vector<DVec3> starts = points;
    const auto distances = settle_onto(volume_.voxels(), points, 3, scratch);
    keep([&](std::size_t i) {
      const Voxel cell = volume_.space().cell_at(points[i]);
      return distances[i][0] < cells_.spacing / 2 && length(points[i] - starts[i]) < cells_.spacing &&
             volume_.voxels().fill_of(VoxelBox{cell, cell}.cubes(cube_shift), scratch) == Voxels::Fill::mixed;
    });
    std::vector<Spot> spots;
    const std::vector<std::optional<Seat>> seats = seats_of(volume_, points, scratch);
    for (std::size_t i = 0; i < seats.size(); ++i) {
      if (const std::optional<Seat>& seat = seats[i]) spots.push_back({{}, seat->position, randoms[i]});
    }
    return spots;
  }

  [[nodiscard]] std::vector<Object> place(const Voxel& tile, Scratch& scratch) const {
    const double distance = rule_.settings().min_distance;
    const VoxelBox own = voxels_of(tile, tile_shift);
    const VoxelBox around = own.grown(static_cast<int>(blue_noise_reach * distance / cells_.spacing) + 1);
    std::vector<Spot> spots;
    VoxelBox{tile, tile}.grown(1).for_each([&](const Voxel& next) {
      const auto some = volume_.candidates.get({index_, next}, [&] { return candidates(next, scratch); });
      std::ranges::copy_if(*some, std::back_inserter(spots),
                           [&](const Spot& spot) { return around.contains(cells_.cell_at(spot.foot)); });
    });
    spots = keep_apart(spots, distance);
    std::erase_if(spots, [&](const Spot& spot) { return !own.contains(cells_.cell_at(spot.foot)); });
    const auto seat = [this](std::span<const Spot> taken, Scratch& memory) {
      std::vector<DVec3> feet(taken.size());
      std::ranges::transform(taken, feet.begin(), &Spot::foot);
      std::vector<Vec3> normals(feet.size());
      std::ranges::transform(seats_of(volume_, feet, memory), normals.begin(),
                             [](const auto& found) { return found ? found->normal : Vec3(0); });
      return volume_.surface_at(positions_at(feet, 3, memory), normals, std::vector<float>(feet.size()), memory);
    };
    return rule_.place(std::move(spots), {seat, world_.compiled().painter}, scratch);
  }

  const World& world_;
  const Volume& volume_;
  std::size_t index_;
  const ScatterRule& rule_;
  VoxelSpace cells_;  ///< Those that hold the points, counted from the origin.
};

/// Whether edits have moved the ground at a point of the finished world by over a tenth of a voxel.
bool is_disturbed(const World& world, const DVec3& point, Scratch& scratch) {
  const Volume& volume = *world.volume();
  const DVec3 place = point / world.settings().world_scale;
  const VoxelBox cell{volume.space().cell_at(place), volume.space().cell_at(place)};
  const VoxelGrid grid{{cell.low, cell.grown(1).high}};
  // Edited voxels are told from the rest by writing them over a value that none can have.
  constexpr float untouched = 3e38F;
  std::array<float, 8> edited{};
  edited.fill(untouched);
  overlay(world.edits().bricks, grid, edited, scratch);
  if (std::ranges::count(edited, untouched) == 8) return false;
  const Buffer<> natural = volume.voxels().read(grid.box, scratch);
  const DVec3 within = volume.space().voxel_at(place) - DVec3(cell.low[0], cell.low[1], cell.low[2]);
  double moved = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    double share = edited[corner] == untouched ? 0 : 1;
    for (int axis = 0; axis < 3; ++axis) share *= (corner >> axis & 1U) != 0 ? within[axis] : 1 - within[axis];
    moved += share * (static_cast<double>(edited[corner]) - natural[corner]);
  }
  return std::fabs(moved) > 0.1 * volume.space().spacing;
}

}  // namespace

bool is_standing(const World& world, const Object& object, Scratch& scratch) {
  const std::optional<DVec2>& footprint = world.rules()[object.rule].footprint;
  if (!footprint) return !is_disturbed(world, object.position, scratch);
  // A building falls once a third of the ground under it has gone.
  const DVec3 axis(object.rotation[0], object.rotation[1], object.rotation[2]);
  int lost = 0;
  for (const double x : {-0.4, 0.0, 0.4}) {
    for (const double z : {-0.4, 0.0, 0.4}) {
      const DVec3 v(x * footprint->x, 0, z * footprint->y);
      const DVec3 turned = v + cross(axis, cross(axis, v) + v * static_cast<double>(object.rotation[3])) * 2.0;
      lost += is_disturbed(world, object.position + turned, scratch) ? 1 : 0;
    }
  }
  return lost < 3;
}

void drop_undermined(const World& world, const DVec3& origin, Mesh& road, Scratch& scratch) {
  std::size_t kept = 0;
  for (std::size_t first = 0; first < road.indices.size(); first += 3) {
    DVec3 middle = origin;
    for (std::size_t corner = 0; corner < 3; ++corner)
      middle += DVec3(road.positions[road.indices[first + corner]]) / 3.0;
    if (is_disturbed(world, middle, scratch)) continue;
    for (std::size_t corner = 0; corner < 3; ++corner) road.indices[kept++] = road.indices[first + corner];
  }
  road.indices.resize(kept);
}

std::vector<Object> objects_among(const World& world, std::size_t rule, const VoxelBox& cells, Scratch& scratch) {
  const Volume& volume = *world.volume();
  const VoxelBox inside = cells.within(volume.space().whole());
  if (inside.is_empty()) return {};
  std::vector<Object> objects =
      rule < world.compiled().scatter.size()
          ? Strewer(world, rule).objects_in(inside, scratch)
          : volume.towns().objects(
                rule, [&](const DVec3& place) { return inside.contains(volume.space().cell_at(place)); });
  std::erase_if(objects, [&](const Object& object) {
    return world.edits().removed.find(object.id) != nullptr || !is_standing(world, object, scratch);
  });
  return objects;
}

}  // namespace knoll
