// From voxels to a chunk.

#include "base/exact.hpp"
#include "base/limits.hpp"
#include "voxel/edited.hpp"
#include "world/compiled.hpp"
#include "world/edits.hpp"
#include "world/volume.hpp"

namespace knoll {
namespace {

/// Lays the coats of the two voxels of a crossing, and of those beside them, over a vertex's weights.
void add_coats(const VoxelVertices& vertices, const Crossing& crossing, std::span<std::uint8_t> weights) {
  const auto [x, y, z] = vertices.natural.strides;
  const std::ptrdiff_t along = crossing.to - crossing.from;
  const std::ptrdiff_t one = along < y ? y : x;
  const std::ptrdiff_t other = along < z ? z : y;
  const auto around = [&](std::ptrdiff_t sample) {
    const std::uint8_t* const coat = vertices.coats + sample;
    return std::array{coat[0], coat[-one], coat[one], coat[-other], coat[other]};
  };
  const std::array ends{around(crossing.from), around(crossing.to)};
  unsigned in_all = Brick::bare;
  for (std::size_t i = 0; i < 5; ++i) in_all &= ends[0][i] & ends[1][i];
  if (in_all == Brick::bare) return;
  // The last is the share that is bare.
  std::array<float, limits::materials + 1> coated{};
  for (std::size_t end = 0; end < 2; ++end) {
    const float share = end == 0 ? 1 - crossing.share : crossing.share;
    for (std::size_t i = 0; i < 5; ++i)
      coated[std::min<std::size_t>(ends[end][i], limits::materials)] += share * (i == 0 ? 0.5F : 0.125F);
  }
  const float bare = coated.back() / 255;
  // Rounding what has been given out so far keeps the sum at 255.
  float sum = 0;
  int given = 0;
  for (std::size_t material = 0; material < weights.size(); ++material) {
    sum += coated[material] + bare * static_cast<float>(weights[material]);
    weights[material] = static_cast<std::uint8_t>(to_byte(sum) - std::exchange(given, to_byte(sum)));
  }
}

void add_ground(const World& world, Chunk& chunk, Scratch& scratch) {
  const Volume& volume = *world.volume();
  const VoxelGrid grid = grid_of(chunk.key);
  const auto natural = volume.voxels().chunk(chunk.key, scratch);
  Buffer<> edited;
  Buffer<std::uint8_t> coats;
  if (is_edited(world.edits().bricks, grid.voxels())) {
    edited = scratch.take(grid.size());
    std::ranges::copy(*natural, edited.begin());
    coats = overlay(world.edits().bricks, grid, edited, scratch);
  }
  const std::size_t first = grid.index_of(grid.box.grown(-1).low);
  const auto samples = [&](const float* all) { return CubeSamples{all + first, grid.strides()}; };
  Isosurface surface = isosurface(samples(edited.empty() ? natural->data() : edited.data()), 1, scratch);
  if (surface.crossings.empty()) return;

  // A vertex's place is exact in voxels, so that every chunk that has it paints it alike.
  const Voxel corner = cells_of(chunk.key).low;
  const double stride = 1 << chunk.key.level;
  const auto cell = static_cast<float>(world.domain().spacing(chunk.key.level));
  const Buffer<DVec3> points = scratch.take<DVec3>(surface.crossings.size());
  Vec3 low(cube_cells);
  Vec3 high(0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3& position = surface.mesh.positions[i];
    points[i] = volume.space().point_at(DVec3(corner[0], corner[1], corner[2]) + DVec3(position) * stride);
    low = {std::min(low.x, position.x), std::min(low.y, position.y), std::min(low.z, position.z)};
    high = {std::max(high.x, position.x), std::max(high.y, position.y), std::max(high.z, position.z)};
    position *= cell;
  }
  chunk.paint = paint_vertices(
      world, {points, surface.crossings, samples(natural->data()), coats.empty() ? nullptr : coats.data() + first},
      scratch);
  chunk.bounds = {chunk.origin + DVec3((low + high) * (cell / 2)), 0.501 * length(high - low) * cell};
  chunk.ground = std::move(surface.mesh);
  chunk.seams = std::move(surface.seams);
}

}  // namespace

Paint paint_vertices(const World& world, const VoxelVertices& vertices, Scratch& scratch) {
  const std::size_t count = vertices.points.size();
  const Buffer<Vec3> normals = scratch.take<Vec3>(count);
  const Buffer<> depths = scratch.take(count);
  const CubeSamples& natural = vertices.natural;
  for (std::size_t i = 0; i < count; ++i) {
    const auto [from, to, share] = vertices.crossings[i];
    normals[i] = mix(natural.outward(from), natural.outward(to), share);
    depths[i] = mix(natural.first[from], natural.first[to], share);
  }
  const OwnedPositions positions = positions_at(vertices.points, 3, scratch);
  const Surface surface = world.volume()->surface_at(positions, normals, depths, scratch);
  Batch batch(positions, surface, scratch);
  Paint paint = world.compiled().painter.paint(batch);
  for (std::size_t i = 0; i < count && vertices.coats != nullptr; ++i)
    add_coats(vertices, vertices.crossings[i], std::span(paint.weights).subspan(i * paint.stride, paint.stride));
  return paint;
}

VoxelBox cells_of(const ChunkKey& key) {
  return voxels_of({static_cast<int>(key.x), static_cast<int>(key.y), static_cast<int>(key.z)}, cube_shift + key.level);
}

std::vector<SolidVoxel> solid_voxels(const World& world, const ChunkKey& key, Scratch& scratch) {
  const Voxels& voxels = world.volume()->voxels();
  if (is_void(world, key, scratch) && voxels.fill_of(cells_of(key).cubes(cube_shift), scratch) == Voxels::Fill::air)
    return {};
  const VoxelGrid grid = grid_of(key);
  const auto natural = voxels.chunk(key, scratch);
  std::vector<float> edited = *natural;
  const Buffer<std::uint8_t> coats = overlay(world.edits().bricks, grid, edited, scratch);
  std::vector<SolidVoxel> solid;
  std::vector<DVec3> points;
  std::vector<Crossing> places;
  grid.steps_in(cells_of(key)).for_each([&](const Voxel& at) {
    const std::size_t i = grid.index_of(at);
    if (edited[i] <= 0) return;
    solid.push_back({at, coats.empty() ? Brick::bare : coats[i], 0});
    points.push_back(voxels.space().point_at(voxels_of(at, key.level).low));
    places.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(i), 0});
  });
  if (solid.empty()) return solid;
  const Paint paint = paint_vertices(world, {points, places, {natural->data(), grid.strides()}, nullptr}, scratch);
  for (std::size_t i = 0; i < solid.size(); ++i) {
    const auto weights = std::span(paint.weights).subspan(i * paint.stride, paint.stride);
    if (solid[i].material == Brick::bare)
      solid[i].material = static_cast<std::uint8_t>(std::ranges::max_element(weights) - weights.begin());
    solid[i].tone = paint.tones[i];
  }
  return solid;
}

bool is_void(const World& world, const ChunkKey& key, Scratch& scratch) {
  if (!world.domain().has(key)) return true;
  return !is_edited(world.edits().bricks, cells_of(key).grown(1)) &&
         world.volume()->voxels().fill_of(cells_of(key).cubes(cube_shift), scratch) != Voxels::Fill::mixed;
}

Chunk generate_cube(const World& world, const ChunkKey& key, Scratch& scratch) {
  const Domain& domain = world.domain();
  Chunk chunk{.key = key,
              .origin = domain.middle(key) - domain.spacing(key.level) * cube_cells / 2,
              .bounds = {domain.middle(key), 0},
              .ground = {},
              .seams = {},
              .paint = {.stride = (world.palette().size() + 3) / 4 * 4, .weights = {}, .tones = {}},
              .heights = {}};
  if (is_void(world, key, scratch)) return chunk;
  const Volume& volume = *world.volume();
  const VoxelBox cells = cells_of(key);
  chunk.origin = volume.space().point_at(cells.low) * world.settings().world_scale;
  // Finer chunks may have a surface where this has none.
  chunk.bounds.radius = 0.87 * cube_cells * domain.spacing(key.level);
  add_ground(world, chunk, scratch);

  for (std::size_t rule = 0; rule < world.rules().size(); ++rule) {
    if (!chunks_hold(world, key.level, world.rules()[rule])) continue;
    for (const Object& object : objects_among(world, rule, cells, scratch)) {
      chunk.objects.push_back(object);
      chunk.bounds.radius =
          std::max(chunk.bounds.radius, length(object.position - chunk.bounds.centre) + world.rules()[rule].reach);
    }
  }
  const double cell = std::ldexp(volume.space().spacing, key.level);
  if (volume.towns().touches({domain.middle(key) / world.settings().world_scale, cube_cells * cell})) {
    chunk.roads = volume.towns().roads(
        [&](const DVec3& place) { return cells.contains(volume.space().cell_at(place)); }, chunk.origin, cell);
    if (!world.edits().bricks.by_place.is_empty()) drop_undermined(world, chunk.origin, chunk.roads.mesh, scratch);
    for (const Vec3& position : chunk.roads.mesh.positions)
      chunk.bounds.radius = std::max(chunk.bounds.radius, length(chunk.origin + DVec3(position) - chunk.bounds.centre));
  }
  return chunk;
}

}  // namespace knoll
