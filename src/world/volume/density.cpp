#include "world/volume/density.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"

namespace knoll {
namespace {

const Path density_path{{"density"}};

DVec3 cells_wanted(const Settings& settings) {
  const DVec3 usual(256 * settings.spacing);
  const DVec3 cells = (settings.size ? vector_of(*settings.size) : usual) / settings.spacing;
  return {std::floor(cells.x + 0.5), std::floor(cells.y + 0.5), std::floor(cells.z + 0.5)};
}

std::vector<DVec3> surface_points_of(const Voxels& shape, const Jobs& jobs) {
  std::vector<DVec3> points(4096);
  const DVec3 half = shape.space().point_at(shape.space().cells);
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int axis = 0; axis < 3; ++axis) points[i][axis] = half[axis] * Random{}.with(i).with(axis).between(-1, 1);
  }
  constexpr std::size_t at_once = 512;
  std::vector<std::array<float, 2>> distances(points.size());
  // This is too short to report or cancel.
  (void)Jobs{jobs.threads, jobs.run_workers}.for_each(
      "", points.size() / at_once, [&](std::size_t part, Scratch& scratch) {
        std::ranges::copy(project_onto_surface(shape, std::span(points).subspan(part * at_once, at_once), 6, scratch),
                          &distances[part * at_once]);
      });
  std::vector<DVec3> found;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (distances[i][1] < shape.space().spacing / 4) found.push_back(points[i]);
  }
  return found;
}

}  // namespace

VoxelSpace voxel_space_of(const Settings& settings) {
  const DVec3 wanted = cells_wanted(settings);
  const auto allowed = [](double cells) {
    return static_cast<int>(std::clamp<double>(cells, 2, limits::voxels_a_side));
  };
  return {{allowed(wanted.x), allowed(wanted.y), allowed(wanted.z)}, settings.spacing};
}

void check_volume(const Settings& settings, Diagnostics& faults) {
  const auto refuse = [&](bool is_there, const char* key, std::string message, std::string hint) {
    const Path path{{key}};
    if (is_there && std::ranges::count(faults, path, &Diagnostic::path) == 0)
      faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path, .about_key = true});
  };
  const VolumeSettings& own = settings.volume;
  if (settings.kind != Kind::volume) {
    refuse(!settings.density.empty(), "density", "only a volume has [[density]]",
           "write [[height]], or kind = \"volume\"");
    refuse(own.up || own.crumbs > 0 || !own.strokes.empty(), "volume", "only a volume has [volume]",
           "remove it, or write kind = \"volume\"");
    return;
  }
  refuse(!settings.height.empty(), "height", "a volume has no [[height]]", "its shape comes from [[density]]");
  refuse(settings.density.empty() && settings.height.empty(), "density", "the recipe gives the volume no shape",
         "add a layer: the line [[density]], then type = \"ellipsoid\"");
  refuse(settings.sea_level.has_value(), "sea_level", "a volume has no sea", "remove it");
  refuse(!settings.sites.empty(), "sites", "sites need a height field, and a volume has none",
         "use [[towns]], or [[scatter]] with a slope");
  refuse(settings.lanes.width.has_value(), "lanes", "lanes need a height field, and a volume has none", "remove them");
  refuse(own.up && length(vector_of(*own.up)) == 0, "volume", "'up' has no direction",
         "write [0, 1, 0], or leave it out");
  const DVec3 cells = cells_wanted(settings);
  const double most = std::max({cells.x, cells.y, cells.z});
  refuse(settings.size && settings.size->y == 0, "size", "a volume's size is three numbers", "write [x, y, z]");
  refuse(most > limits::voxels_a_side, "size",
         fmt::format("{:.0f} voxels a side is over the limit of {}", most, limits::voxels_a_side),
         "make the size smaller, or the spacing larger");
  refuse(std::min({cells.x, cells.y, cells.z}) < 2, "size", "a volume needs at least 2 voxels a side",
         "make the size larger, or the spacing smaller");
  for (std::size_t rule = 0; rule < settings.scatter.size(); ++rule) {
    if (settings.scatter[rule].min_distance >= settings.spacing) continue;
    faults.push_back({.message = "in a volume 'min_distance' cannot be under the spacing",
                      .hint = fmt::format("make it at least {:g}, or make 'spacing' finer", settings.spacing),
                      .path = Path{{"scatter"}} / rule / "min_distance"});
  }
}

std::vector<std::array<float, 2>> project_onto_surface(const Voxels& shape, std::span<DVec3> points, int rounds,
                                                       Scratch& scratch) {
  const double step = shape.space().spacing / 2;
  const double longest = length(shape.space().point_at(shape.space().cells));
  std::vector<std::array<float, 2>> distances(points.size());
  std::array<Buffer<>, 4> values{scratch.take(points.size()), scratch.take(points.size()), scratch.take(points.size()),
                                 scratch.take(points.size())};
  for (int round = 0; round < rounds && !points.empty(); ++round) {
    const OwnedPositions positions = positions_at(points, 3, scratch);
    shape.sample(positions, values[3], scratch);
    for (std::size_t axis = 0; axis < 3; ++axis)
      shape.sample(shifted(positions, axis, step, scratch), values[axis], scratch);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const DVec3 rise = (DVec3(values[0][i], values[1][i], values[2][i]) - static_cast<double>(values[3][i])) / step;
      const double depth = std::clamp(values[3][i] / std::max(length(rise), 1e-12), -longest, longest);
      points[i] -= unit(rise) * depth;
      distances[i][1] = static_cast<float>(std::fabs(depth));
      if (round == 0) distances[i][0] = distances[i][1];
    }
  }
  return distances;
}

Density::Density(const Settings& settings, FieldCompiler& fields, const Jobs& jobs)
    : field(fields.stack(settings.density, density_path, Stage::shape)),
      solids(solids_of(settings.volume.up ? Program{.space = fields.space} : *field.program())),
      natural(voxel_space_of(settings), [shape = field](const Positions& positions, std::span<float> out,
                                                        Scratch& scratch) { shape.sample(positions, out, scratch); }),
      surface_points(surface_points_of(natural, jobs)) {
  if (surface_points.empty()) {
    if (!has_errors(fields.diagnostics)) {
      fields.diagnostics.push_back({.message = "no surface was found in the volume",
                                    .hint = "rock is where the density is above 0; the box is centred on (0, 0, 0)",
                                    .path = density_path,
                                    .severity = Severity::warning});
    }
    return;
  }
  Scratch scratch;
  const SolidDepths bearings = solid_depths_at(solids, positions_at(surface_points, 3, scratch), scratch);
  std::ranges::sort(bearings.depths);
  const std::size_t strays = surface_points.size() / 100;
  altitudes = {0.0 - bearings.depths[surface_points.size() - 1 - strays], 0.0 - bearings.depths[strays]};
}

DVec3 Density::up_at(const DVec3& point, Scratch& scratch) const {
  const SolidDepths bearings = solid_depths_at(solids, positions_at(std::span(&point, 1), 3, scratch), scratch);
  return unit(DVec3(bearings.ups[0][0], bearings.ups[1][0], bearings.ups[2][0]), DVec3(0, 1, 0));
}

}  // namespace knoll
