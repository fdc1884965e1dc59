// From voxels to a chunk.

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "mesh/voxel_morph.hpp"
#include "voxel/edited.hpp"
#include "world/volume/voxel_ground.hpp"

namespace knoll {
namespace {

/// Blends coats, the materials that edits have painted on voxels, into a vertex's weights. It reads the two voxels of
/// the vertex's crossing, and the four neighbours of each across the crossing's direction.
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
  // The share of each material. The last element is the share with no coat.
  std::array<float, limits::materials + 1> coated{};
  for (std::size_t end = 0; end < 2; ++end) {
    const float share = end == 0 ? 1 - crossing.share : crossing.share;
    for (std::size_t i = 0; i < 5; ++i)
      coated[std::min<std::size_t>(ends[end][i], limits::materials)] += share * (i == 0 ? 0.5F : 0.125F);
  }
  const float bare = coated.back() / 255;
  // Rounding the running total, rather than each weight, keeps the sum at exactly 255.
  float sum = 0;
  int given = 0;
  for (std::size_t material = 0; material < weights.size(); ++material) {
    sum += coated[material] + bare * static_cast<float>(weights[material]);
    weights[material] = static_cast<std::uint8_t>(to_byte(sum) - std::exchange(given, to_byte(sum)));
  }
}

/// The samples of a chunk, before and after edits.
class ChunkVoxels {
 public:
  ChunkVoxels(const VoxelGround& ground, const ChunkKey& key, Scratch& scratch)
      : grid_(grid_of(key)),
        first_(grid_.index_of(grid_.box.grown(-1).low)),
        natural_(ground.natural().chunk(key, scratch)) {
    if (!is_edited(ground.edits().bricks, grid_.voxels())) return;
    edited_ = scratch.take(grid_.size());
    std::ranges::copy(*natural_, edited_.begin());
    coats_ = overlay(ground.edits().bricks, grid_, edited_, scratch);
  }

  [[nodiscard]] CubeSamples natural() const { return {natural_->data() + first_, grid_.strides()}; }
  [[nodiscard]] CubeSamples edited() const {
    return edited_.empty() ? natural() : CubeSamples{edited_.data() + first_, grid_.strides()};
  }
  [[nodiscard]] const std::uint8_t* coats() const { return coats_.empty() ? nullptr : coats_.data() + first_; }

 private:
  VoxelGrid grid_;
  std::size_t first_;
  std::shared_ptr<const std::vector<float>> natural_;
  Buffer<> edited_;
  Buffer<std::uint8_t> coats_;
};

void add_ground(const VoxelGround& ground, Chunk& chunk, Scratch& scratch) {
  const ChunkVoxels voxels(ground, chunk.key, scratch);
  Isosurface surface = isosurface(voxels.edited(), 1, scratch);
  if (surface.crossings.empty()) return;

  // A vertex's place is exact in voxels, so that every chunk that has it paints it alike.
  const Voxel corner = voxel_cells_of(chunk.key).low;
  const double stride = 1 << chunk.key.level;
  const auto cell = static_cast<float>(ground.domain().spacing(chunk.key.level));
  const Buffer<DVec3> points = scratch.take<DVec3>(surface.crossings.size());
  Vec3 low(cube_cells);
  Vec3 high(0);
  for (std::size_t i = 0; i < points.size(); ++i) {
    Vec3& position = surface.mesh.positions[i];
    points[i] = ground.space().point_at(DVec3(corner[0], corner[1], corner[2]) + DVec3(position) * stride);
    low = {std::min(low.x, position.x), std::min(low.y, position.y), std::min(low.z, position.z)};
    high = {std::max(high.x, position.x), std::max(high.y, position.y), std::max(high.z, position.z)};
    position *= cell;
  }
  chunk.paint = ground.paint({points, surface.crossings, voxels.natural(), voxels.coats()}, scratch);
  chunk.bounds = {chunk.origin + DVec3((low + high) * (cell / 2)), 0.501 * length(high - low) * cell};
  chunk.ground = std::move(surface.mesh);
  chunk.seams = std::move(surface.seams);
}

}  // namespace

Paint VoxelGround::paint(const VoxelVertices& vertices, Scratch& scratch) const {
  KNOLL_ASSERT(vertices.crossings.size() == vertices.points.size());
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
  const Surface surface = surface_of(positions, normals, depths, scratch);
  Batch batch(positions, surface, scratch);
  Paint paint = painter().paint(batch);
  for (std::size_t i = 0; i < count && vertices.coats != nullptr; ++i)
    add_coats(vertices, vertices.crossings[i], std::span(paint.weights).subspan(i * paint.stride, paint.stride));
  return paint;
}

std::vector<SolidVoxel> VoxelGround::solid_voxels(const ChunkKey& key, Scratch& scratch) const {
  if (is_void(key, scratch) && natural().fill_of(voxel_cells_of(key).cubes(cube_shift), scratch) == Voxels::Fill::air)
    return {};
  const VoxelGrid grid = grid_of(key);
  const auto before = natural().chunk(key, scratch);
  std::vector<float> edited = *before;
  const Buffer<std::uint8_t> coats = overlay(edits_.bricks, grid, edited, scratch);
  std::vector<SolidVoxel> solid;
  std::vector<DVec3> points;
  std::vector<Crossing> places;
  grid.steps_in(voxel_cells_of(key)).for_each([&](const Voxel& at) {
    const std::size_t i = grid.index_of(at);
    if (edited[i] <= 0) return;
    solid.push_back({at, coats.empty() ? Brick::bare : coats[i], 0});
    points.push_back(space().point_at(voxels_of(at, key.level).low));
    places.push_back({static_cast<std::int32_t>(i), static_cast<std::int32_t>(i), 0});
  });
  if (solid.empty()) return solid;
  const Paint painted = paint({points, places, {before->data(), grid.strides()}, nullptr}, scratch);
  for (std::size_t i = 0; i < solid.size(); ++i) {
    const auto weights = std::span(painted.weights).subspan(i * painted.stride, painted.stride);
    if (solid[i].material == Brick::bare)
      solid[i].material = static_cast<std::uint8_t>(std::ranges::max_element(weights) - weights.begin());
    solid[i].tone = painted.tones[i];
  }
  return solid;
}

bool VoxelGround::is_void(const ChunkKey& key, Scratch& scratch) const {
  if (!domain().has(key)) return true;
  return !is_edited(edits_.bricks, voxel_cells_of(key).grown(1)) &&
         natural().fill_of(voxel_cells_of(key).cubes(cube_shift), scratch) != Voxels::Fill::mixed;
}

Ball VoxelGround::estimate_bounds(const ChunkKey& key, Scratch& /*scratch*/) const {
  // Finer chunks may have a surface anywhere in the cube.
  return {domain().middle(key), 0.87 * cube_cells * domain().spacing(key.level)};
}

Chunk VoxelGround::mesh(const ChunkKey& key, const SimplifyOptions& /*simplifying*/, Scratch& scratch) const {
  Chunk chunk;
  chunk.key = key;
  chunk.origin = domain().middle(key) - domain().spacing(key.level) * cube_cells / 2;
  chunk.bounds = {domain().middle(key), 0};
  chunk.paint.stride = painter().stride();
  if (is_void(key, scratch)) return chunk;
  chunk.origin = domain().scale().to_game(space().point_at(voxel_cells_of(key).low));
  chunk.bounds = estimate_bounds(key, scratch);
  add_ground(*this, chunk, scratch);
  return chunk;
}

void VoxelGround::add_morphs(Chunk& chunk, int coarser_levels, Scratch& scratch) const {
  if (chunk.ground.positions.empty()) return;
  const ChunkVoxels voxels(*this, chunk.key, scratch);
  add_voxel_morphs(chunk, voxels.edited(), static_cast<float>(domain().spacing(chunk.key.level)), coarser_levels);
}

int VoxelGround::level_of(const Atlas& atlas) const {
  int level = 0;
  while (domain().spacing(level) < atlas.map.spacing) ++level;
  return level;
}

std::vector<PieceMaker> VoxelGround::pieces(const Atlas& atlas, const SimplifyOptions& /*simplifying*/) const {
  std::vector<PieceMaker> makers;
  for (const ChunkKey& key : cubes_at(space(), level_of(atlas))) {
    makers.emplace_back([this, key](Scratch& scratch) {
      Chunk chunk = mesh(key, {}, scratch);
      // The last vertices are used only by the seams to coarser chunks.
      const std::size_t count = chunk.ground.indices.empty() ? 0 : std::ranges::max(chunk.ground.indices) + 1;
      chunk.ground.normals.resize(count);
      Surface surface{
          std::vector<DVec3>(count), std::move(chunk.ground.normals), std::vector(count, Vec3(0, 1, 0)), {}};
      for (std::size_t i = 0; i < count; ++i) surface.positions[i] = chunk.origin + DVec3(chunk.ground.positions[i]);
      return GroundPiece{{std::move(surface), std::move(chunk.paint)}, std::move(chunk.ground.indices)};
    });
  }
  return makers;
}

}  // namespace knoll
