#include "world/domain/octree.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"
#include "voxel/voxels.hpp"

namespace knoll {
namespace {

class Octree final : public Domain {
 public:
  Octree(const VoxelSpace& voxels, Scale scale, const DVec3& up) : Domain(scale), voxels_(voxels), up_(up) {}

  [[nodiscard]] Space space() const override {
    return {.dimensions = 3, .up = up_, .box = voxels_.point_at(voxels_.cells) * 2.0};
  }
  [[nodiscard]] double cell() const override { return voxels_.spacing; }
  [[nodiscard]] double curvature() const override { return 0; }
  [[nodiscard]] double spacing(int level) const override { return std::ldexp(scale().to_game(cell()), level); }
  [[nodiscard]] DVec3 home() const override { return {0, 0, 0}; }
  [[nodiscard]] double altitude(const DVec3& point) const override { return point.y; }
  [[nodiscard]] Compass compass(const DVec3& /*point*/) const override { return {{1, 0, 0}, {0, 1, 0}, {0, 0, -1}}; }
  [[nodiscard]] DVec3 anchor(const DVec3& point) const override { return point; }

  [[nodiscard]] ChunkKey key_at(const DVec3& point, int level) const override {
    const Voxel own = voxels_.cell_at(scale().to_recipe(point));
    return key_of(VoxelBox{own, own}.cubes(std::min(cube_shift + level, 30)).low, level);
  }
  [[nodiscard]] bool has(const ChunkKey& key) const override {
    if (key.level < 0 || key.level > root_level(0)) return false;
    const Voxel last = voxels_.inner().cubes(cube_shift + key.level).high;
    return std::min({key.x, key.y, key.z}) >= 0 && key.x <= last[0] && key.y <= last[1] && key.z <= last[2];
  }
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
    return scale().to_game(voxels_.point_at((DVec3(key.x, key.y, key.z) + 0.5) * std::ldexp(cube_cells, key.level)));
  }
  /// Tests the ball's bounding cube against the chunk and its apron of one cell.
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
  [[nodiscard]] std::vector<ChunkKey> sample_chunks() const override { return roots(home(), 0); }

  [[nodiscard]] CellBox cells_of(const ChunkKey& key) const override { return cell_box_of(voxel_cells_of(key)); }

  [[nodiscard]] std::vector<CellBox> cells_under(const GroundRect& area) const override {
    const DVec3 half(area.size.x / 2, limits::coordinate, area.size.y / 2);
    return {cell_box_of({voxels_.cell_at(area.centre - half), voxels_.cell_at(area.centre + half)})};
  }

  /// Scatter on voxels already works in small tiles.
  [[nodiscard]] std::vector<CellBox> split(const CellBox& box, double /*side*/) const override { return {box}; }

  [[nodiscard]] Selection select(const CellBox& box) const override {
    const VoxelBox inside = voxel_cells_in(box).within(voxels_.whole());
    const DVec3 low = voxels_.point_at(inside.low);
    const DVec3 high = voxels_.point_at(inside.grown(1).high);
    return {{(low + high) / 2.0, 0.58 * length(high - low)},
            [this, inside](const DVec3& place) { return inside.contains(voxels_.cell_at(place)); }};
  }

  /// The atlas's map has the size and spacing of the finest level that `resolution` allows.
  [[nodiscard]] Result<Atlas> atlas(std::optional<Area> area, std::optional<std::size_t> resolution) const override {
    if (area) return failure("a volume is baked whole", "leave out --area");
    int level = 0;
    const auto samples = [&](int along) { return static_cast<std::size_t>((along - 1) >> level) + 2; };
    while (resolution && level < root_level(0) && samples(std::ranges::max(voxels_.cells)) > *resolution) ++level;
    const DVec3 half = *bounds().box / 2.0;
    Atlas atlas{.area = {{-half.x, half.x}, {-half.z, half.z}},
                .map = {samples(voxels_.cells[0]), samples(voxels_.cells[2]), spacing(level)},
                .meshes = {},
                .cover = {},
                .contains = {}};
    // Boxes of this level are enough work for one job each.
    constexpr int cover_level = 2;
    for (const ChunkKey& key : cubes_at(voxels_, cover_level)) atlas.cover.push_back(cells_of(key));
    return atlas;
  }

 private:
  VoxelSpace voxels_;
  Vec3 up_;
};

}  // namespace

std::unique_ptr<Domain> make_octree(const VoxelSpace& voxels, Scale scale, const DVec3& up) {
  return std::make_unique<Octree>(voxels, scale, up);
}

std::vector<ChunkKey> cubes_at(const VoxelSpace& voxels, int level) {
  std::vector<ChunkKey> keys;
  voxels.inner().cubes(cube_shift + level).for_each([&](const Voxel& cube) { keys.push_back(key_of(cube, level)); });
  return keys;
}

VoxelBox voxel_cells_of(const ChunkKey& key) {
  return voxels_of({static_cast<int>(key.x), static_cast<int>(key.y), static_cast<int>(key.z)}, cube_shift + key.level);
}

VoxelBox voxel_cells_in(const CellBox& box) {
  const auto first = [](double at) { return static_cast<int>(std::ceil(std::clamp(at, -0x1p30, 0x1p30))); };
  return {{first(box.u.low), first(box.layers.low), first(box.v.low)},
          {first(box.u.high) - 1, first(box.layers.high) - 1, first(box.v.high) - 1}};
}

CellBox cell_box_of(const VoxelBox& cells) {
  const auto along = [&](std::size_t axis) { return Range{cells.low[axis] + 0.0, cells.high[axis] + 1.0}; };
  return {{0, along(0), along(2)}, along(1)};
}

}  // namespace knoll
