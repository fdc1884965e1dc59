#include "world/edit_ground.hpp"

#include <algorithm>
#include <cmath>

#include "base/float_mode.hpp"
#include "world/stages.hpp"

namespace knoll {
namespace {

/// Where an edit's ground is sampled. Saved logs hold the values at these points, so they must never change.
struct GroundProbes {
  std::vector<DVec3> points = {};
  double depth = 1e300;  ///< Voxels further than this from the surface are all alike to the edit.
};

/// The middle of a brush, and a tetrahedron round that.
GroundProbes probes_in(const Brush& brush) {
  const bool is_capsule = brush.shape == Brush::Shape::capsule;
  const DVec3 middle = is_capsule ? (brush.position + brush.end) / 2.0 : brush.position;
  const double radius = brush.shape == Brush::Shape::box ? length(brush.size) / 2 : brush.radius;
  GroundProbes probes{{middle}, radius + length(middle - brush.position)};
  for (const DVec3& way : {DVec3(1, 1, 1), DVec3(1, -1, -1), DVec3(-1, 1, -1), DVec3(-1, -1, 1)}) {
    const DVec3 end = is_capsule && way.x < 0 ? brush.end : brush.position;
    probes.points.push_back(end + way * (radius / 2));
  }
  return probes;
}

/// A cleared cell has none, since it names its target and cares nothing for its height.
GroundProbes probes_in(const Edit& edit) {
  if (const auto* brush = std::get_if<Brush>(&edit)) return probes_in(*brush);
  if (const auto* removal = std::get_if<Removal>(&edit)) return {{removal->position}};
  GroundProbes probes;
  if (const auto* grant = std::get_if<SiteGrant>(&edit)) {
    for (const GrantedSite& site : grant->sites) probes.points.push_back(site.foot);
  }
  return probes;
}

std::vector<float> natural_at(const World& world, std::vector<DVec3> points, Scratch& scratch) {
  const ExactFloatMode mode;
  std::vector<float> values(points.size());
  if (points.empty()) return values;
  const double limit = world.domain().coordinate_limit();
  for (DVec3& point : points) {
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = std::isnan(point[axis]) ? 0 : std::clamp(point[axis], -limit, limit);
  }
  world.compiled().shape.landform->field().sample(world.domain().project(points, scratch), values, scratch);
  return values;
}

}  // namespace

std::vector<float> ground_under(const World& world, const Edit& edit, Scratch& scratch) {
  return natural_at(world, probes_in(edit).points, scratch);
}

std::optional<DVec3> where_ground_differs(const World& world, const LoggedEdit& entry, Scratch& scratch) {
  const GroundProbes probes = probes_in(entry.edit);
  const std::vector<float> now = natural_at(world, probes.points, scratch);
  const auto felt = [depth = world.abilities().has_voxels ? world.scale().to_recipe(probes.depth) : 1e300](
                        double value) { return std::max(std::min(value, depth), -depth); };
  for (std::size_t i = 0; i < std::min(now.size(), entry.ground.size()); ++i) {
    if (std::fabs(felt(now[i]) - felt(entry.ground[i])) > world.domain().cell() / 2) return probes.points[i];
  }
  return std::nullopt;
}

}  // namespace knoll
