// Standing things on the finest mesh of a volume, without making a chunk.

#include "world/volume/voxel_seats.hpp"

#include <algorithm>

#include "world/volume/voxel_ground.hpp"

namespace knoll {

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

Surface VoxelGround::seat(std::span<const Spot> spots, Scratch& scratch) const {
  std::vector<DVec3> feet(spots.size());
  std::ranges::transform(spots, feet.begin(), &Spot::foot);
  std::vector<Vec3> normals(feet.size());
  std::ranges::transform(seats_of(natural(), feet, scratch), normals.begin(),
                         [](const auto& found) { return found ? found->normal : Vec3(0); });
  return surface_of(positions_at(feet, 3, scratch), normals, std::vector<float>(feet.size()), scratch);
}

Compass VoxelGround::compass_at(const Spot& /*spot*/, const Vec3& up) const { return compass_for(unit(DVec3(up))); }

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
