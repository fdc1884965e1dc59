#include "place/country/works.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "place/by_hand/drawn_roads.hpp"

namespace knoll::country {
namespace {

constexpr std::size_t section_steps = 2 * points_on_a_map;

/// Merges the vertices that are the same in all respects. Each polygon comes with corners of its own, and a viewer in a
/// city would hold several hundred thousand of those.
ModelPart welded(ModelPart part) {
  std::map<std::array<float, 9>, std::uint32_t> numbers;
  std::vector<std::uint32_t> kept;
  for (std::uint32_t& index : part.mesh.indices) {
    const auto key = std::bit_cast<std::array<float, 9>>(
        std::array{part.mesh.positions[index], part.mesh.normals[index], part.colors[index]});
    const auto [entry, is_new] = numbers.try_emplace(key, static_cast<std::uint32_t>(kept.size()));
    if (is_new) kept.push_back(index);
    index = entry->second;
  }
  part.pick_vertices(kept);
  return part;
}

}  // namespace

void Works::lay(RoadJob job, Ribbon bed, Roads& all, std::size_t first_set) {
  // A mesh needs only the beds of the roads that it meets.
  const auto earlier = std::make_shared<Roads>();
  for (RoadSet set : all.sets()) {
    set.lines = std::vector<RoadLine>();
    earlier->add(std::move(set));
  }
  job.has_mesh = false;
  const LaidRoad laid = lay_road(job, std::move(bed), all);
  const std::vector<Ribbon::Point>& points = laid.bed->points();
  for (std::size_t first = 0; first + 1 < points.size(); first += section_steps) {
    std::vector<DVec3> feet(std::min(section_steps + 1, points.size() - first));
    for (std::size_t i = 0; i < feet.size(); ++i) feet[i] = points[first + i].foot;
    const Ball ball = ball_around(feet);
    sections.push_back({{ball.centre, ball.radius + 2 * job.core()},
                        all.sets().size() - 1 - first_set,
                        first,
                        laid.bed,
                        earlier,
                        job.seed});
  }
  beds.push_back(laid.bed);
  earthworks.push_back(laid.earthwork);
}

RoadSet with_pieces(RoadSet set, std::vector<RoadPiece> pieces) {
  for (RoadPiece& piece : pieces) piece.part = welded(std::move(piece.part));
  set.pieces = std::make_shared<const std::vector<RoadPiece>>(std::move(pieces));
  set.lines = std::vector<RoadLine>();
  set.solid = std::make_shared<Memo<int, SolidRoads>>();
  return set;
}

RoadSet mesh_of(const CountryPlan& plan, const Works& works, const RoadSection& section) {
  const RoadLand land = plan.land.for_roads();
  const RoadJob job{plan.road, land, *section.earlier, section.seed};
  RoadSet set = with_pieces(works.roads[section.set], pieces_of(job, *section.bed, section.first, section_steps));
  set.bounds = section.bounds;
  return set;
}

Obstacle obstacle_at(const RoadJob& job, const DVec3& foot) {
  const RoadProbe probe = job.land.probe({&foot, 1}, 0)[0];
  return probe.is_wet || probe.room < 2 * job.core() ? Obstacle::water : Obstacle::cliffs;
}

void publish(RoadSet& set, const CountryPlan& plan, Random seed) {
  set.coarsest_cell = plan.coarsest_cell;
  for (RoadLine& line : set.lines) {
    for (std::uint32_t& junction : line.junctions) junction = junction > 0 ? junction_number(seed.with(junction)) : 0;
  }
}

}  // namespace knoll::country
