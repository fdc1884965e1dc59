// Puts a chunk together from the ground, the rules' objects and the roads, for every kind of world.

#include <algorithm>
#include <utility>

#include "base/assert.hpp"
#include "base/float_mode.hpp"
#include "world/broken_roads.hpp"
#include "world/heights/height_ground.hpp"
#include "world/stages.hpp"
#include "world/tiles/tile_map.hpp"
#include "world/water/inland_water.hpp"

namespace knoll {
namespace {

void append(ModelPart& whole, const ModelPart& piece, const DVec3& offset, const Scale& scale) {
  const auto base = static_cast<std::uint32_t>(whole.mesh.positions.size());
  for (const DVec3 position : piece.mesh.positions) whole.mesh.positions.emplace_back(offset + scale.to_game(position));
  for (const std::uint32_t index : piece.mesh.indices) whole.mesh.indices.push_back(base + index);
  whole.mesh.normals.insert(whole.mesh.normals.end(), piece.mesh.normals.begin(), piece.mesh.normals.end());
  whole.colors.insert(whole.colors.end(), piece.colors.begin(), piece.colors.end());
}

/// A road has the same shape at every level, but lies higher over coarser ground. One that a level leaves out sinks
/// into the ground instead.
void add_road_morphs(const World& world, Chunk& chunk) {
  const Mesh& mesh = chunk.roads.mesh;
  if (mesh.positions.empty()) return;
  const Domain& domain = world.domain();
  const CellBox box = domain.cells_of(chunk.key);
  const Selection selection = domain.select(box);
  const Roads& roads = *world.compiled().roads;
  const RoadSets sets = roads.sets_near(box, selection.around, std::ldexp(domain.cell(), chunk.key.level));
  const auto roads_above = [&](int levels) {
    return roads.pieces(sets, selection, std::ldexp(domain.cell(), chunk.key.level + levels));
  };
  Morphs& out = chunk.road_morphs;
  out.skirt_flags.assign(mesh.positions.size(), 0);
  const std::vector<PlacedRoad> own = roads_above(0);
  for (const int step : {0, 1}) {
    std::vector<Vec3>& offsets = step == 0 ? out.morphs : out.far_morphs;
    offsets.assign(mesh.positions.size(), Vec3(0));
    // Each level's roads are some of those of the level below, in the same order.
    const std::vector<PlacedRoad> from = roads_above(step);
    const std::vector<PlacedRoad> to = roads_above(step + 1);
    auto before = from.begin();
    auto after = to.begin();
    const auto depth = static_cast<float>(domain.spacing(chunk.key.level + step) / 2);
    std::size_t end = 0;
    for (const PlacedRoad& road : own) {
      const std::size_t first = std::exchange(end, end + road.part->mesh.positions.size());
      if (before == from.end() || before->part != road.part) continue;
      const bool stays = after != to.end() && after->part == road.part;
      for (std::size_t i = first; i < end; ++i)
        offsets[i] = stays ? Vec3(world.scale().to_game(after->anchor - before->anchor)) : mesh.normals[i] * -depth;
      ++before;
      if (stays) ++after;
    }
  }
}

void add_flows(const InlandWater& water, const Domain& domain, Chunk& chunk) {
  std::vector<DVec3> points(chunk.water.positions.size());
  std::ranges::transform(chunk.water.positions, points.begin(), [&](const DVec3 at) { return chunk.origin + at; });
  const std::vector<DVec3> flows = currents_at(water, domain, points, std::ldexp(1.0, chunk.key.level));
  chunk.water_flows.assign(flows.begin(), flows.end());
}

/// No vertex moves further than this.
double morph_reach(const Morphs& own) {
  const auto longest = [](const std::vector<Vec3>& offsets) {
    float squared = 0;
    for (const Vec3& offset : offsets) squared = std::max(squared, dot(offset, offset));
    return std::sqrt(double{squared});
  };
  return longest(own.morphs) + longest(own.far_morphs);
}

/// One rule's objects in a box whose ground is still there, including those that a game has removed.
std::vector<Object> standing_objects(const World& world, const Ground& ground, std::size_t rule, const CellBox& box,
                                     Scratch& scratch) {
  KNOLL_ASSERT(rule < world.rules().size());
  std::vector<Object> found = world.objects_of(rule, ground.produce(world.rules()[rule].produce, box, scratch));
  std::erase_if(found, [&](const Object& object) { return !world.is_standing(object, scratch); });
  return found;
}

}  // namespace

Chunk World::generate(const ChunkKey& key, Scratch& scratch, std::optional<double> max_error) const {
  const ExactFloatMode mode;
  if (ground_->is_void(key, scratch)) return ground_->mesh(key, {}, scratch);
  const CellBox box = domain().cells_of(key);
  std::vector<Object> standing;
  const auto populate = [&](const Ground& ground) {
    for (std::size_t index = 0; index < rules().size(); ++index) {
      const ObjectRule& rule = rules()[index];
      if (key.level >= rule.levels || !(rule.footprint || rule.placed || has_scatter_)) continue;
      const std::vector<Object> own = standing_objects(*this, ground, index, box, scratch);
      standing.insert(standing.end(), own.begin(), own.end());
    }
    // Objects stand on the finest triangles. Keeping coarser ones under them would leave a wood's ground unsimplified.
    return std::span<const Object>(standing).first(key.level == 0 ? standing.size() : 0);
  };
  Chunk chunk = ground_->heights() != nullptr ? heights().wooded_mesh(key, max_error, populate, rules(), scratch)
                                              : ground_->mesh(key, {max_error, populate(*ground_)}, scratch);
  KNOLL_ASSERT(chunk.ground.normals.size() == chunk.ground.positions.size());
  KNOLL_ASSERT(chunk.paint.weights.size() == chunk.paint.stride * chunk.ground.positions.size());
  if (compiled_->shape.water) add_flows(*compiled_->shape.water, domain(), chunk);
  chunk.objects = std::move(standing);
  // A copy has no spare capacity.
  const ModelPart paving = roads(box, chunk.origin, key.level, scratch);
  chunk.roads = paving;
  if (compiled_->shape.cells && key.level == 0) chunk.grids = cell_grids(*compiled_->shape.cells, *ground_, key);

  const auto include = [&](const DVec3& point, double reach) {
    chunk.bounds.radius = std::max(chunk.bounds.radius, length(point - chunk.bounds.centre) + reach);
  };
  for (const Object& object : chunk.objects) include(object.position, rules()[object.rule].reach);
  for (const DVec3 position : chunk.roads.mesh.positions) include(chunk.origin + position, 0);
  // Removed objects are taken out last. The meshes and bounds are then the same whether an object was removed before
  // its chunk was made or after.
  std::erase_if(chunk.objects, [&](const Object& object) { return is_removed(object); });
  chunk.objects.shrink_to_fit();
  return chunk;
}

void World::add_morphs(Chunk& chunk, Scratch& scratch) const {
  const ExactFloatMode mode;
  ground_->add_morphs(chunk, domain().root_level(domain().coordinate_limit()) - chunk.key.level, scratch);
  add_road_morphs(*this, chunk);
  chunk.bounds.radius += std::max(morph_reach(chunk), morph_reach(chunk.road_morphs));
}

bool World::is_removed(const Object& object) const {
  return edits().removed.find(object.id) != nullptr ||
         (rules()[object.rule].fills_cells && is_cleared_at(*compiled_->shape.cells, *ground_, object.position));
}

std::optional<Chunk> World::without_removed(const Chunk& chunk, const Ball& where) const {
  if (edits().removed.is_empty() && edits().cleared.is_empty()) return {};
  const ExactFloatMode mode;
  // Distance is quicker to test than the lists of edits. A cleared cell's corners lie outside its ball.
  const double reach = 1.5 * where.radius + domain().spacing(0);
  const auto is_gone = [&, &domain = domain()](const Object& object) {
    const DVec3 apart = domain.anchor(object.position) - where.centre;
    return dot(apart, apart) <= reach * reach && is_removed(object);
  };
  const auto first = std::ranges::find_if(chunk.objects, is_gone);
  std::vector<NamedGrid> grids;
  if (!chunk.grids.empty() && !edits().cleared.is_empty())
    grids = cell_grids(*compiled_->shape.cells, *ground_, chunk.key);
  const bool has_new_cells = !grids.empty() && grids[0].cells.values != chunk.grids[0].cells.values;
  if (first == chunk.objects.end() && !has_new_cells) return {};
  Chunk edited = chunk;
  std::vector<Object>& objects = edited.objects;
  objects.erase(std::remove_if(objects.begin() + (first - chunk.objects.begin()), objects.end(), is_gone),
                objects.end());
  if (has_new_cells) edited.grids = std::move(grids);
  return edited;
}

Ball World::estimate_bounds(const ChunkKey& key, Scratch& scratch) const {
  const ExactFloatMode mode;
  if (ground_->is_void(key, scratch)) return {domain().middle(key), -limits::coordinate};
  return ground_->estimate_bounds(key, scratch);
}

std::vector<Object> World::objects(std::size_t rule, const CellBox& box, Scratch& scratch) const {
  const ExactFloatMode mode;
  std::vector<Object> found = standing_objects(*this, *ground_, rule, box, scratch);
  std::erase_if(found, [&](const Object& object) { return is_removed(object); });
  return found;
}

std::vector<Object> World::objects_of(std::size_t rule, std::span<const Placement> placements) const {
  std::vector<Object> made(placements.size());
  std::ranges::transform(placements, made.begin(), [rule, units = scale()](const Placement& placement) {
    return Object{placement.id, placement.position, placement.rotation,
                  static_cast<float>(units.to_game(placement.size)), static_cast<std::uint32_t>(rule)};
  });
  return made;
}

bool World::is_standing(const Object& object, Scratch& scratch) const {
  if (!ground_->is_dug()) return true;
  // An object may be placed on ground that the recipe itself has dug.
  if (rules()[object.rule].placed && compiled_->ground->is_dug_at(object.position, scratch)) return true;
  const std::optional<DVec2>& footprint = rules()[object.rule].footprint;
  if (!footprint) return !ground_->is_dug_at(object.position, scratch);
  // A height field has no ground above or beside a hole to carry what stands over it.
  if (ground_->heights() != nullptr && ground_->is_dug_at(object.position, scratch)) return false;
  // A building falls once a third of the ground under it has gone.
  int lost = 0;
  for (const double x : {-0.4, 0.0, 0.4}) {
    for (const double z : {-0.4, 0.0, 0.4}) {
      const DVec3 offset = rotated({x * footprint->x, 0, z * footprint->y}, object.rotation);
      lost += ground_->is_dug_at(object.position + offset, scratch) ? 1 : 0;
    }
  }
  return lost < 3;
}

ModelPart World::roads(const CellBox& box, const DVec3& origin, int level, Scratch& scratch) const {
  const ExactFloatMode mode;
  ModelPart whole;
  if (compiled_->roads->is_empty()) return whole;
  const Selection selection = domain().select(box);
  const double cell = std::ldexp(domain().cell(), level);
  const RoadSets sets = compiled_->roads->sets_near(box, selection.around, cell);
  for (const PlacedRoad& road : compiled_->roads->pieces(sets, selection, cell))
    append(whole, *road.part, scale().to_game(road.anchor) - origin, scale());
  if (ground_->is_dug()) drop_broken_triangles(*ground_, origin, whole.mesh, scratch);
  return whole;
}

}  // namespace knoll
