// What an engine needs to draw objects: their instances, and the distances at which their models change.

#include "scene/instances.hpp"

#include "capi/handles.hpp"
#include "stream/detail.hpp"
#include "stream/streamer.hpp"

using namespace knoll;
using namespace knoll::capi;

knoll_status knoll_chunk_instances(const knoll_chunk* chunk, uint32_t group, knoll_instances* instances, size_t size) {
  return guarded([&] {
    const Chunk& own = *checked_handle(chunk).chunk;
    const Output out(instances, size, "instances");
    auto first = own.objects.begin();
    const auto end_of_group = [&] {
      return std::ranges::upper_bound(first, own.objects.end(), first->rule, {}, &Object::rule);
    };
    for (std::uint32_t i = 0; i < group && first != own.objects.end(); ++i) first = end_of_group();
    if (first == own.objects.end()) return KNOLL_NONE;
    if (chunk->instances.empty()) {
      chunk->instances.resize(own.objects.size());
      std::ranges::transform(own.objects, chunk->instances.begin(), [&](const Object& object) {
        knoll_instance instance{.transform = {}, .tint = {0, 0, 0, 1}};
        std::ranges::copy(object_transform(object, own.origin), instance.transform);
        put_vector(instance.tint, object_tint(object.id));
        return instance;
      });
    }
    const auto start = static_cast<std::uint32_t>(first - own.objects.begin());
    out.put({.items = &chunk->instances[start],
             .count = static_cast<std::uint32_t>(end_of_group() - first),
             .rule = first->rule,
             .first_object = start,
             .padding = 0});
    return KNOLL_OK;
  });
}

knoll_status knoll_world_model_range(const knoll_world* world, uint32_t rule, uint32_t level, double detail_distance,
                                     knoll_model_range* range, size_t size) {
  return guarded([&] {
    const World& own = checked_handle(world).live->unedited();
    const Output out(range, size, "range");
    check_index(rule, own.rules().size(), "rule");
    const StreamOptions options{.detail_distance = detail_distance < 0 ? std::nullopt : std::optional(detail_distance)};
    unwrap(check_options(own, options));
    const ModelDetail detail = model_detail(own, rule);
    if (level >= detail.level_count) return KNOLL_NONE;
    const double angle = cell_angle_for(own, options.detail_distance);
    const Range drawn = model_level_range(detail, level, angle);
    const Range fade = fade_range(detail, angle);
    out.put({{drawn.low, drawn.high}, {fade.low, fade.high}});
    return KNOLL_OK;
  });
}
