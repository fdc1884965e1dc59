#include "world/ground/object_rule.hpp"

#include "models/collision_shapes.hpp"

namespace knoll {

ObjectRule::ObjectRule(RuleInfo info, const Scale& scale, Producer producer)
    : name(std::move(info.name)),
      model(std::move(info.model)),
      reach(scale.to_game(info.reach)),
      min_distance(info.min_distance),
      levels(info.levels),
      footprint(info.footprint ? std::optional(scale.to_game(*info.footprint)) : std::nullopt),
      bulk(info.bulk),
      produce(std::move(producer)),
      collision_shapes(collision_shapes_of(model, {.largest_scale = info.reach > 0 ? info.reach / model.reach() : 1,
                                                   .has_footprint = footprint.has_value()})) {}

}  // namespace knoll
