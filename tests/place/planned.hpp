#pragma once

// What the tests of sites and lanes share.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/exact.hpp"
#include "stream/detail.hpp"
#include "support/meshes.hpp"
#include "support/plumb.hpp"
#include "support/worlds.hpp"
#include "world/edits/site_requests.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/queries.hpp"
#include "world/settings/presets.hpp"

namespace knoll::test::planned {

using testing::HasSubstr;

inline const std::string hills = "height = [{type = 'noise', scale = 180, octaves = 4, amplitude = 22}]\n";
inline const std::string globe = planet + "radius = 500\nspacing = 2\n";
inline const GroundRect square{{0, 0, 0}, {1024, 1024}};

inline std::vector<Object> objects_of(const World& world, std::size_t rule, const GroundRect& area = square) {
  Scratch scratch;
  return must(objects_in(world, area, rule, scratch));
}

inline std::vector<GroundPoint> ground_under(const World& world, const std::vector<DVec3>& points) {
  Scratch scratch;
  return ground_at(world, points, scratch);
}

inline std::vector<std::vector<DVec3>> lanes_of(const World& world, const GroundRect& area = square) {
  Scratch scratch;
  return lanes_under(world, world.domain().cells_under(area), scratch);
}

inline Diagnostics shortfalls_of(const World& world, const ChartRect& rect) {
  Scratch scratch;
  return shortfalls_under(world, std::array{CellBox{rect}}, scratch);
}

/// Seven by seven points, out to the corners.
inline std::vector<DVec3> footprint_of(const Object& site, const DVec2& size) {
  std::vector<DVec3> points;
  for (int x = -3; x <= 3; ++x) {
    for (int z = -3; z <= 3; ++z)
      points.push_back(site.position + rotated(DVec3(x * size.x, 0, z * size.y) / 6.0, site.rotation));
  }
  return points;
}

inline double slope_of(const World& world, const GroundPoint& point) {
  const DVec3 up = world.domain().compass(point.position).up;
  return atan2_degrees(length(cross(DVec3(point.normal), up)), dot(DVec3(point.normal), up));
}

inline double least_level_distance(const std::vector<Object>& objects) {
  double least = 1e300;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j)
      least = std::min(least, length((objects[i].position - objects[j].position) * DVec3(1, 0, 1)));
  }
  return least;
}

/// The triangles of the finest chunks under some points.
inline Plumb mesh_under(const World& world, const std::vector<DVec3>& points) {
  std::set<ChunkKey> keys;
  for (const DVec3& point : points) keys.insert(world.domain().key_at(point, 0));
  std::vector<DVec3> corners;
  for (const ChunkKey& key : keys) {
    const Chunk chunk = chunk_of(world, key);
    for (const std::uint32_t index : chunk.triangles())
      corners.push_back(chunk.origin + DVec3(chunk.ground.positions[index]));
  }
  return {std::move(corners), world.domain().curvature() > 0};
}

inline std::vector<CellBox> all_faces(const World& world) {
  const Range whole{0, world.heights().domain().layout().face_cells};
  std::vector<CellBox> faces;
  faces.reserve(6);
  for (std::int64_t face = 0; face < 6; ++face) faces.push_back({{face, whole, whole}});
  return faces;
}

}  // namespace knoll::test::planned
