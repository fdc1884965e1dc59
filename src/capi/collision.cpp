// What a physics engine needs: the shapes of objects, and chunks of collision meshes.

#include "capi/handles.hpp"
#include "world/collision/collision_chunk.hpp"
#include "world/query/queries.hpp"

using namespace knoll;
using namespace knoll::capi;

knoll_status knoll_world_collision_shape(const knoll_world* world, uint32_t rule, uint32_t index,
                                         knoll_collision_shape* shape, size_t size) {
  return guarded([&] {
    const std::vector<ObjectRule>& rules = checked_handle(world).live->unedited().rules();
    const Output out(shape, size, "shape");
    check_index(rule, rules.size(), "rule");
    if (index >= rules[rule].collision_shapes.size()) return KNOLL_NONE;
    const CollisionShape& own = rules[rule].collision_shapes[index];
    static_assert(static_cast<int>(Collider::capsule) == KNOLL_COLLIDER_CAPSULE &&
                  static_cast<int>(Collider::box) == KNOLL_COLLIDER_BOX &&
                  static_cast<int>(Collider::hull) == KNOLL_COLLIDER_HULL &&
                  static_cast<int>(Collider::mesh) == KNOLL_COLLIDER_MESH);
    const knoll_mesh mesh = mesh_of(own.mesh);
    out.put({.positions = mesh.positions,
             .indices = mesh.indices,
             .vertex_count = mesh.vertex_count,
             .index_count = mesh.index_count,
             .type = static_cast<std::uint32_t>(own.type),
             .center = {own.centre.x, own.centre.y, own.centre.z},
             .rotation = {own.rotation[0], own.rotation[1], own.rotation[2], own.rotation[3]},
             .half_extents = {own.half_extents.x, own.half_extents.y, own.half_extents.z},
             .radius = own.radius,
             .half_height = own.half_height,
             .padding = 0});
    return KNOLL_OK;
  });
}

knoll_status knoll_chunk_create_collision(const knoll_world* world, const double* point, knoll_chunk** chunk) {
  return guarded([&] {
    knoll_chunk*& slot = out_handle(chunk, "chunk");
    const auto now = checked_handle(world).live->now();
    const DVec3 place = vector_of(point, "point");
    unwrap(check_points(*now, std::array{place}));
    const ChunkKey key = now->domain().key_at(place, 0);
    if (!now->domain().has(key)) return KNOLL_NONE;
    slot = new knoll_chunk(std::make_shared<Chunk>(collision_chunk(*now, key, scratch())));
    return KNOLL_OK;
  });
}
