#include "bake/volume_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/limits.hpp"
#include "io/vox.hpp"
#include "scene/color.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

constexpr int shades = 15;

int level_of(const World& world, const Atlas& atlas) {
  int level = 0;
  while (world.domain().spacing(level) < atlas.map.spacing) ++level;
  return level;
}

std::vector<ChunkKey> keys_at(const World& world, int level) {
  std::vector<ChunkKey> keys;
  world.volume()->space().inner().cubes(cube_shift + level).for_each([&](const Voxel& cube) {
    keys.push_back(key_of(cube, level));
  });
  return keys;
}

/// Without the vertices that only seams use.
SceneGraph::Geometry piece_of(Chunk chunk, const GroundColor& colors) {
  SceneGraph::Geometry piece{std::move(chunk.ground)};
  const std::size_t count = piece.mesh.indices.empty() ? 0 : std::ranges::max(piece.mesh.indices) + 1;
  piece.mesh.positions.resize(count);
  piece.mesh.normals.resize(count);
  Surface surface{std::vector<DVec3>(count), piece.mesh.normals, std::vector<Vec3>(count, Vec3(0, 1, 0)), {}};
  piece.colors.resize(count);
  for (std::size_t i = 0; i < count; ++i) {
    piece.mesh.positions[i] = surface.positions[i] = chunk.origin + DVec3(piece.mesh.positions[i]);
    const Vec3 color = colors.at(surface, chunk.paint, i, surface.positions[i].y);
    piece.colors[i] = {std::min(color.x, 1.0F), std::min(color.y, 1.0F), std::min(color.z, 1.0F)};
  }
  return piece;
}

std::vector<std::array<std::uint8_t, 3>> vox_colors(const World& world) {
  const GroundColor colors(world.palette().materials(), 1e30);
  const Surface level{{DVec3(0)}, {Vec3(0, 1, 0)}, {Vec3(0, 1, 0)}, {}};
  std::vector<std::array<std::uint8_t, 3>> palette(shades * world.palette().size());
  for (std::size_t i = 0; i < palette.size(); ++i) {
    Paint paint{limits::materials,
                std::vector<std::uint8_t>(limits::materials),
                {static_cast<std::uint8_t>(72 + 8 * (i % shades))}};
    paint.weights[i / shades] = 255;
    const Vec3 color = colors.at(level, paint, 0, 0);
    palette[i] = {to_srgb(color.x), to_srgb(color.y), to_srgb(color.z)};
  }
  return palette;
}

}  // namespace

Result<VolumeSize> estimate_volume(const World& world, const Atlas& atlas, bool with_vox) {
  const int level = level_of(world, atlas);
  const Voxel sides = world.volume()->space().inner().cubes(level).high;
  if (with_vox && (std::max(sides[0], sides[2]) >= largest_vox_scene[0] || sides[1] >= largest_vox_scene[2])) {
    return failure(fmt::format("{} x {} x {} voxels is over the limit of 2000 x 2000 x 1000 for a .vox", sides[0] + 1,
                               sides[2] + 1, sides[1] + 1),
                   "ask for a lower --resolution, or leave it out with --only mesh,objects");
  }
  const int coarse = std::max(world.domain().root_level(0) - 1, level);
  const double finer = std::ldexp(1, coarse - level);
  Scratch scratch;
  double vertices = 0;
  double solid = 0;
  for (const ChunkKey& key : keys_at(world, coarse)) {
    const auto samples = world.volume()->voxels().chunk(key, scratch);
    for (std::size_t i = 1; i < samples->size(); ++i) {
      solid += (*samples)[i] > 0 ? 0.8 : 0;
      vertices += ((*samples)[i] > 0) != ((*samples)[i - 1] > 0) ? 3 : 0;
    }
  }
  VolumeSize size{.glb_bytes = 50 * vertices * finer * finer,
                  .vox_bytes = with_vox ? 4 * solid * finer * finer * finer : 0};
  const double cell = std::ldexp(world.settings().spacing, coarse);
  for (const ScatterSettings& rule : world.settings().scatter)
    size.objects += 0.4 * vertices * cell * cell / (rule.min_distance * rule.min_distance);
  if (size.vox_bytes > 0x1p31)
    return failure("the .vox file would be over that format's limit of 2 GiB",
                   "ask for a lower --resolution, or leave it out with --only mesh,objects");
  return size;
}

Result<std::vector<Object>> gather_volume_objects(const World& world, const Jobs& jobs) {
  constexpr int level = 2;
  const std::vector<ChunkKey> keys = keys_at(world, level);
  std::vector<std::vector<Object>> found(keys.size() * world.rules().size());
  const Status status = jobs.for_each("Scattering", found.size(), [&](std::size_t i, Scratch& scratch) {
    found[i] = objects_among(world, i / keys.size(), cells_of(keys[i % keys.size()]), scratch);
  });
  if (!status) return failure(status);
  std::vector<Object> objects;
  for (const std::vector<Object>& some : found) objects.insert(objects.end(), some.begin(), some.end());
  if (static_cast<double>(objects.size()) > limits::objects)
    return failure(fmt::format("the bake would hold {}, over the limit of 20 million objects", objects.size()),
                   "raise 'min_distance', or leave the objects out with --only");
  return objects;
}

Result<SceneGraph> volume_scene(const Baking& baking) {
  const World& world = baking.world;
  const std::vector<ChunkKey> keys = keys_at(world, level_of(world, baking.atlas));
  const GroundColor colors(baking.materials, baking.atlas.map.spacing);
  std::vector<SceneGraph::Geometry> pieces(keys.size());
  std::vector<SceneGraph::Geometry> roads(keys.size());
  const Status status = baking.jobs.for_each("Meshing", keys.size(), [&](std::size_t i, Scratch& scratch) {
    Chunk chunk = world.generate(keys[i], scratch);
    roads[i] = {std::move(chunk.roads.mesh), {}, std::move(chunk.roads.colors)};
    for (Vec3& position : roads[i].mesh.positions) position = chunk.origin + DVec3(position);
    pieces[i] = piece_of(std::move(chunk), colors);
  });
  if (!status) return failure(status);
  SceneGraph scene;
  std::map<std::string, int> finishes;
  const auto add = [&](const std::string& kind, std::size_t number, SceneGraph::Geometry piece) {
    if (piece.mesh.indices.empty()) return;
    if (!finishes.contains(kind)) finishes[kind] = scene.add(SceneGraph::Finish{.name = kind});
    scene.add_node(fmt::format("{}_{}", kind, number), {std::move(piece), finishes[kind]});
  };
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    add("ground", i, std::move(pieces[i]));
    add("roads", i, std::move(roads[i]));
  }
  return scene;
}

Result<std::string> make_vox(const World& world, const Atlas& atlas, const Jobs& jobs) {
  constexpr int model_shift = 8;
  const int level = level_of(world, atlas);
  const VoxelBox whole{{0, 0, 0}, world.volume()->space().inner().cubes(level).high};
  std::vector<VoxModel> models;
  Status status;
  whole.cubes(model_shift).for_each([&](const Voxel& block) {
    const VoxelBox box = voxels_of(block, model_shift).within(whole);
    std::vector<Voxel> cubes;
    box.cubes(cube_shift).for_each([&](const Voxel& cube) { cubes.push_back(cube); });
    std::vector<std::vector<SolidVoxel>> found(cubes.size());
    status = status.and_then([&] {
      return jobs.for_each("Listing voxels", cubes.size(), [&](std::size_t i, Scratch& scratch) {
        found[i] = solid_voxels(world, key_of(cubes[i], level), scratch);
      });
    });
    // The format's Y is north, so it runs against Z. The whole is centred.
    VoxModel model{
        .corner = {box.low[0] - whole.high[0] / 2, whole.high[2] / 2 - box.high[2], box.low[1] - whole.high[1] / 2},
        .size = {box.high[0] - box.low[0] + 1, box.high[2] - box.low[2] + 1, box.high[1] - box.low[1] + 1}};
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    for (const std::vector<SolidVoxel>& some : found) {
      for (const auto& [at, material, tone] : some) {
        const int shade = std::clamp((tone - 68) / 8, 0, shades - 1);
        model.voxels.push_back({byte(at[0] - box.low[0]), byte(box.high[2] - at[2]), byte(at[1] - box.low[1]),
                                byte(1 + shades * material + shade)});
      }
    }
    if (!model.voxels.empty()) models.push_back(std::move(model));
  });
  if (models.empty()) models.push_back({.size = {1, 1, 1}});
  return status.and_then([&] { return encode_vox(models, vox_colors(world)); });
}

}  // namespace knoll
