#include <fmt/format.h>

#include <cstddef>

#include "capi/handles.hpp"
#include "stream/viewer.hpp"
#include "world/query/queries.hpp"

using namespace knoll;
using namespace knoll::capi;

namespace {

/// A coarse chunk has tens of thousands of objects, and converting them would cost the game's thread a millisecond.
const knoll_object* lent_objects(const std::vector<Object>& objects) {
  static_assert(sizeof(Object) == sizeof(knoll_object) && offsetof(Object, id) == offsetof(knoll_object, id) &&
                offsetof(Object, position) == offsetof(knoll_object, position) &&
                offsetof(Object, rotation) == offsetof(knoll_object, rotation) &&
                offsetof(Object, scale) == offsetof(knoll_object, scale) &&
                offsetof(Object, rule) == offsetof(knoll_object, rule));
  return objects.empty() ? nullptr : reinterpret_cast<const knoll_object*>(objects.data());
}

knoll_mesh with_morphs(knoll_mesh out, const Morphs& own) {
  if (own.morphs.empty()) return out;
  static_assert(coarse_vertex_flag == KNOLL_SKIRT_COARSE);
  out.morphs = &own.morphs.front().x;
  out.morph_normals = own.morph_normals.empty() ? out.normals : &own.morph_normals.front().x;
  out.far_morphs = &own.far_morphs.front().x;
  out.far_morph_normals = own.far_morph_normals.empty() ? out.normals : &own.far_morph_normals.front().x;
  out.skirt_flags = own.skirt_flags.data();
  return out;
}

/// The mesh with the seam triangles for `coarse` appended, or for KNOLL_SEAMS_ANY the skirts. The combined index list
/// is stored in `indices`, which the result points into. The caller reuses that vector, so it seldom has to allocate.
knoll_mesh stitched_mesh(const Mesh& mesh, const Seams& seams, const Morphs& morphs, CoarseSides coarse,
                         std::vector<std::uint32_t>& indices) {
  const bool is_any = coarse == KNOLL_SEAMS_ANY;
  const std::vector<std::uint32_t> edges = stitched({}, seams, is_any ? 0 : coarse);
  indices.assign(mesh.indices.begin(), mesh.indices.end());
  indices.insert(indices.end(), edges.begin(), edges.end());
  if (is_any) indices.insert(indices.end(), morphs.skirts.begin(), morphs.skirts.end());
  knoll_mesh out = with_morphs(mesh_of(mesh), morphs);
  out.indices = indices.empty() ? nullptr : indices.data();
  out.index_count = static_cast<std::uint32_t>(indices.size());
  return out;
}

knoll_mesh ground_mesh(const Chunk& chunk, CoarseSides coarse, std::vector<std::uint32_t>& indices) {
  knoll_mesh out = stitched_mesh(chunk.ground, chunk.seams, chunk, coarse, indices);
  if (out.vertex_count == 0) return out;
  if (chunk.vertex_altitudes().size() == out.vertex_count) out.altitudes = chunk.vertex_altitudes().data();
  out.weights = chunk.paint.weights.data();
  out.tones = chunk.paint.tones.data();
  out.weight_stride = static_cast<std::uint32_t>(chunk.paint.stride);
  return out;
}

knoll_mesh with_depths(knoll_mesh water, std::span<const float> depths, std::span<const Vec3> flows = {}) {
  water.depths = depths.empty() ? nullptr : depths.data();
  water.flows = flows.empty() ? nullptr : &flows.front().x;
  return water;
}

}  // namespace

knoll_status knoll_chunk_create(const knoll_world* world, const double* point, uint32_t level, double max_error,
                                knoll_chunk** chunk) {
  return guarded([&] {
    knoll_chunk*& slot = out_handle(chunk, "chunk");
    const auto now = checked_handle(world).live->now();
    const DVec3 place = vector_of(point, "point");
    unwrap(check_points(*now, std::array{place}));
    const Domain& domain = now->domain();
    const int top = domain.root_level(domain.coordinate_limit());
    check_index(level, static_cast<std::size_t>(top) + 1, "level");
    if (!(max_error <= 1e9)) refuse(fmt::format("max_error must be negative, or from 0 to 1e9 m, not {}", max_error));
    const ChunkKey key = domain.key_at(place, static_cast<int>(level));
    if (!domain.has(key)) return KNOLL_NONE;
    Chunk made = now->generate(key, scratch(), max_error >= 0 ? std::optional(max_error) : std::nullopt);
    if (max_error >= 0) made.drop_unused_vertices();
    slot = new knoll_chunk(std::make_shared<Chunk>(std::move(made)));
    return KNOLL_OK;
  });
}

knoll_status knoll_chunk_share(const knoll_chunk* chunk, knoll_chunk** shared) {
  return guarded([&] {
    knoll_chunk*& slot = out_handle(shared, "shared");
    slot = new knoll_chunk(checked_handle(chunk).chunk);
  });
}

knoll_status knoll_chunk_destroy(knoll_chunk* chunk) {
  return guarded([&] {
    if (chunk == nullptr) return;
    if (checked_handle(chunk).is_lent) refuse("an event's chunk is the streamer's to destroy");
    delete chunk;
  });
}

knoll_status knoll_chunk_get_info(const knoll_chunk* chunk, knoll_chunk_info* info, size_t size) {
  return guarded([&] {
    const Chunk& own = *checked_handle(chunk).chunk;
    Output(info, size, "info")
        .put({.key = {own.key.x, own.key.y, own.key.z},
              .origin = {own.origin.x, own.origin.y, own.origin.z},
              .center = {own.bounds.centre.x, own.bounds.centre.y, own.bounds.centre.z},
              .radius = radius_with_water(own),
              .objects = lent_objects(own.objects),
              .object_count = static_cast<std::uint32_t>(own.objects.size()),
              .level = static_cast<std::uint32_t>(own.key.level)});
  });
}

knoll_status knoll_chunk_mesh(const knoll_chunk* chunk, uint32_t which, uint32_t seams, knoll_mesh* mesh, size_t size) {
  return guarded([&] {
    const Chunk& own = *checked_handle(chunk).chunk;
    const Output out(mesh, size, "mesh");
    check_index(which, KNOLL_MESH_ROADS + 1, "mesh");
    if (seams == KNOLL_SEAMS_ANY && own.morphs.size() != own.ground.positions.size())
      refuse("KNOLL_SEAMS_ANY needs a chunk with morphs", "set 'morphs' in the streamer's options");
    if (seams != KNOLL_SEAMS_ANY && seams >> own.seams.size() != 0)
      refuse(fmt::format("'seams' is {}, and has only {} bits", seams, own.seams.size()), "pass an event's, or 0");
    auto& [ground, sea] = chunk->stitched_indices;
    if (which == KNOLL_MESH_GROUND) out.put(ground_mesh(own, seams, ground));
    if (which == KNOLL_MESH_SEA)
      out.put(with_depths(stitched_mesh(own.sea, own.sea_seams, own.sea_morphs, seams, sea), own.sea_depths));
    if (which == KNOLL_MESH_WATER)
      out.put(with_depths(with_morphs(mesh_of(own.water), own.water_morphs), own.water_depths, own.water_flows));
    if (which == KNOLL_MESH_ROADS) out.put(with_morphs(mesh_of(own.roads), own.road_morphs));
  });
}
