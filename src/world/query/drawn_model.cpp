#include "world/query/drawn_model.hpp"

#include "models/natural_plant.hpp"
#include "world/world.hpp"

namespace knoll {
namespace {

bool is_drawn_natural(const World& world, const Model& model) {
  return model.natural && world.look().plants == PlantStyle::natural;
}

}  // namespace

const Model& drawn_model(const World& world, std::size_t rule) {
  const Model& own = world.rules()[rule].model;
  return is_drawn_natural(world, own) ? own.natural() : own;
}

std::vector<std::size_t> drawn_part_counts(const World& world, std::size_t rule) {
  const Model& own = world.rules()[rule].model;
  // A textured rock has the levels and parts of the faceted one.
  const bool is_natural = is_drawn_natural(world, own) && own.form != NaturalForm::rock;
  std::vector<std::size_t> counts(is_natural && own.form == NaturalForm::plant ? natural_plant_levels
                                                                               : own.level_count());
  for (std::size_t level = 0; level < counts.size(); ++level) counts[level] = is_natural ? 1 : own.level(level).size();
  return counts;
}

}  // namespace knoll
