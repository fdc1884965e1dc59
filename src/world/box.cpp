// The domain of volumes: an octree of cubes, from the low corner of the box.

#include <algorithm>

#include "base/exact.hpp"
#include "voxel/voxels.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// What has to do with grids and maps it leaves to a plane through its middle.
class Octree final : public Domain {
 public:
  Octree(const VoxelSpace& voxels, double world_scale, const DVec3& up)
      : voxels_(voxels), scale_(world_scale), up_(up), plane_(make_plane(voxels.spacing, world_scale)) {}

  [[nodiscard]] Space space() const override {
    return {.dimensions = 3, .up = up_, .box = voxels_.point_at(voxels_.cells) * 2.0};
  }
  [[nodiscard]] double curvature() const override { return 0; }
  [[nodiscard]] double spacing(int level) const override { return plane_->spacing(level); }
  [[nodiscard]] DVec3 home() const override { return {0, 0, 0}; }
  [[nodiscard]] double altitude(const DVec3& point) const override { return point.y; }
  [[nodiscard]] Compass compass(const DVec3& point) const override { return plane_->compass(point); }

  [[nodiscard]] ChunkKey key_at(const DVec3& point, int level) const override {
    const Voxel cell = voxels_.cell_at(point / scale_);
    return key_of(VoxelBox{cell, cell}.cubes(std::min(cube_shift + level, 30)).low, level);
  }
  [[nodiscard]] bool has(const ChunkKey& key) const override {
    if (key.level < 0 || key.level > root_level(0)) return false;
    const Voxel last = voxels_.inner().cubes(cube_shift + key.level).high;
    return std::min({key.x, key.y, key.z}) >= 0 && key.x <= last[0] && key.y <= last[1] && key.z <= last[2];
  }
  [[nodiscard]] ChunkKey neighbour(const ChunkKey& key, Side side) const override { return step_from(key, side); }
  [[nodiscard]] std::span<const Side> sides() const override { return cube_sides; }
  [[nodiscard]] std::int64_t cells() const override { return cube_cells; }

  [[nodiscard]] std::vector<ChunkKey> children(const ChunkKey& key) const override {
    std::vector<ChunkKey> keys(8);
    for (std::int64_t i = 0; i < 8; ++i)
      keys[static_cast<std::size_t>(i)] = {2 * key.x + i % 2, 2 * key.y + i / 2 % 2, 2 * key.z + i / 4, key.level - 1};
    return keys;
  }
  [[nodiscard]] ChunkKey parent(const ChunkKey& key) const override {
    return {floor_div(key.x, 2), floor_div(key.y, 2), floor_div(key.z, 2), key.level + 1};
  }
  [[nodiscard]] DVec3 middle(const ChunkKey& key) const override {
    return voxels_.point_at((DVec3(key.x, key.y, key.z) + 0.5) * std::ldexp(cube_cells, key.level)) * scale_;
  }
  /// The ball stands for the cube around it.
  [[nodiscard]] bool is_touched(const ChunkKey& key, const Ball& change) const override {
    const DVec3 apart = change.centre - middle(key);
    return std::max({std::fabs(apart.x), std::fabs(apart.y), std::fabs(apart.z)}) <
           change.radius + (0.5 * cube_cells + 1.01) * spacing(key.level);
  }

  /// One chunk holds the whole box.
  [[nodiscard]] int root_level(double /*distance*/) const override {
    int level = 0;
    while (cube_cells << level < std::ranges::max(voxels_.cells)) ++level;
    return level;
  }
  [[nodiscard]] std::vector<ChunkKey> cover(const DVec3& /*point*/, double /*distance*/, int level) const override {
    return {{0, 0, 0, level}};
  }
  [[nodiscard]] std::vector<ChunkKey> witnesses() const override { return roots(home(), 0); }

  [[nodiscard]] OwnedPositions project(std::span<const DVec3> points, Scratch& scratch) const override {
    return unscaled_positions(points, scale_, 3, scratch);
  }
  /// Only its map's size and spacing mean anything: those of the finest level that `resolution` allows.
  [[nodiscard]] Result<Atlas> atlas(std::optional<Area> area, std::optional<std::size_t> resolution) const override {
    if (area) return failure("a volume is baked whole", "leave out --area");
    int level = 0;
    const auto samples = [&](int cells) { return static_cast<std::size_t>((cells - 1) >> level) + 2; };
    while (resolution && level < root_level(0) && samples(std::ranges::max(voxels_.cells)) > *resolution) ++level;
    const DVec3 half = voxels_.point_at(voxels_.cells) * scale_;
    return Atlas{{{-half.x, half.x}, {-half.z, half.z}},
                 DVec3(0),
                 {samples(voxels_.cells[0]), samples(voxels_.cells[2]), spacing(level)},
                 {},
                 {},
                 {}};
  }

  [[nodiscard]] Layout layout() const override { return plane_->layout(); }
  [[nodiscard]] DVec3 foot(const ChartPoint& point) const override { return plane_->foot(point); }
  [[nodiscard]] ChartPoint place_of(const DVec3& point) const override { return plane_->place_of(point); }
  [[nodiscard]] double cell_area(const ChartPoint& point) const override { return plane_->cell_area(point); }
  [[nodiscard]] std::vector<ChartRect> around(const ChartRect& rect, double distance) const override {
    return plane_->around(rect, distance);
  }
  [[nodiscard]] Sheet sheet(const ChunkKey& key, std::int64_t cells) const override {
    return plane_->sheet(key, cells);
  }
  void lift(const Positions& positions, std::span<const float> heights, std::span<DVec3> points,
            std::span<Vec3> ups) const override {
    plane_->lift(positions, heights, points, ups);
  }

 private:
  VoxelSpace voxels_;
  double scale_;
  Vec3 up_;
  std::unique_ptr<Domain> plane_;
};

}  // namespace

std::unique_ptr<Domain> make_box(const Settings& settings) {
  return std::make_unique<Octree>(voxel_space_of(settings), settings.world_scale,
                                  unit(vector_of(settings.volume.up.value_or(Axes{})), DVec3(0, 1, 0)));
}

}  // namespace knoll
