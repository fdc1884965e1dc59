#include "bake/maps/vox_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.hpp"
#include "io/grids/vox.hpp"
#include "scene/color.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

constexpr int shades = 15;

std::vector<std::array<std::uint8_t, 3>> vox_colors(const World& world) {
  const GroundColor colors(world.materials(), 1e30);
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
  const int level = world.voxels().level_of(atlas);
  const Voxel sides = world.voxels().space().inner().cubes(level).high;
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
  for (const ChunkKey& key : cubes_at(world.voxels().space(), coarse)) {
    const auto samples = world.voxels().natural().chunk(key, scratch);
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

Result<std::string> make_vox(const World& world, const Atlas& atlas, const Jobs& jobs) {
  constexpr int model_shift = 8;
  const int level = world.voxels().level_of(atlas);
  const VoxelBox whole{{0, 0, 0}, world.voxels().space().inner().cubes(level).high};
  std::vector<VoxModel> models;
  Status status;
  whole.cubes(model_shift).for_each([&](const Voxel& block) {
    const VoxelBox box = voxels_of(block, model_shift).within(whole);
    std::vector<Voxel> cubes;
    box.cubes(cube_shift).for_each([&](const Voxel& cube) { cubes.push_back(cube); });
    std::vector<std::vector<SolidVoxel>> found(cubes.size());
    status = status.and_then([&] {
      return jobs.for_each("Listing voxels", cubes.size(), [&](std::size_t i, Scratch& scratch) {
        found[i] = world.voxels().solid_voxels(key_of(cubes[i], level), scratch);
      });
    });
    // The format's Y points north, opposite to Knoll's Z. The volume is centred on the scene's origin.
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
