#include "world/ground/object_rule.hpp"

namespace knoll {

ObjectRule::ObjectRule(RuleInfo info, const Scale& scale, Producer producer)
    : name(std::move(info.name)),
      model(std::move(info.model)),
      reach(scale.to_game(info.reach)),
      min_distance(info.min_distance),
      levels(info.levels),
      footprint(info.footprint ? std::optional(scale.to_game(*info.footprint)) : std::nullopt),
      bulk(info.bulk),
      produce(std::move(producer)) {}

}  // namespace knoll
