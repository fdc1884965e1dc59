#include "draws.hpp"

#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <optional>

#include "batcher.hpp"
#include "space.hpp"
#include "stream.hpp"

namespace knoll::godot {
namespace {

struct Draws : Instance {
  std::optional<Batcher> batcher;
};

/// Each level is a dictionary with the fields of a DrawnLevel.
void open_draws(Draws& self, const Value& given) {
  std::vector<DrawnLevel> levels;
  for (const Value& one : given.items()) {
    levels.push_back({one["rule"].index(), one["near"].number(), one["far"].number(), one["triangles"].index(),
                      glm::make_vec3(one["center"].vector().data()), glm::make_vec3(one["half"].vector().data()),
                      one["shadows"].index() > 0});
  }
  self.batcher.emplace(std::move(levels));
}

/// Follows the event about a chunk that the stream gave last.
void follow_event(Draws& self, const Value& stream) { self.batcher.value().take(last_event_of(stream)); }

/// Each draw that has changed, with a MultiMesh's `buffer` of transforms and colours. Each eye has seven `numbers`, as
/// the members of an Eye.
Value changed_draws(Draws& self, const Value& numbers) {
  const std::vector<Value> given = numbers.items();
  const auto three = [&](std::size_t i) {
    return glm::dvec3(given[i].number(), given[i + 1].number(), given[i + 2].number());
  };
  std::vector<Eye> eyes;
  for (std::size_t i = 0; i + 6 < given.size(); i += 7) eyes.push_back({three(i), three(i + 3), given[i + 6].number()});
  std::vector<Value> all;
  for (BatchContents& draw : self.batcher.value().update(eyes)) {
    // Godot multiplies this by the vertices' colours, which are square roots.
    for (knoll_instance& item : draw.instances) {
      for (float& channel : item.tint) channel = std::sqrt(channel);
    }
    const glm::vec3 size = draw.high - draw.low;
    all.push_back(Value::dictionary({{"id", draw.id},
                                     {"level", draw.level},
                                     {"origin", Value::packed(Packed::doubles, std::span(&draw.origin.x, 3))},
                                     {"low", vector_of(&draw.low.x)},
                                     {"size", vector_of(&size.x)},
                                     {"count", draw.instances.size()},
                                     {"buffer", Value::packed(Packed::floats, draw.instances)}}));
  }
  return Value::array(all);
}

}  // namespace

Class draws_class() {
  return {"KnollDraws",
          []() -> Instance* { return new Draws; },
          {{"open", open_draws}, {"follow", follow_event}, {"changes", changed_draws}}};
}

}  // namespace knoll::godot
