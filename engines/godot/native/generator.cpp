#include "generator.hpp"

#include <algorithm>

namespace knoll::godot {
namespace {

/// `source` is a recipe's text or a pack, or empty for the preset called `name`. `settings` are pairs of a path and a
/// value. It gives the diagnostics.
Value open_world(Generator& self, const Value& source, const Value& name, const Value& settings) {
  try {
    const std::string bytes = source.bytes();
    Recipe recipe = bytes.empty() ? Recipe::preset(name.text().c_str()) : Recipe::load(bytes, name.text().c_str());
    for (const Value& setting : settings.items()) {
      const std::vector<Value> pair = setting.items();
      recipe.set(pair.at(0).text().c_str(), pair.at(1).text());
    }
    self.opened = World(recipe);
    self.made_look.reset();
  } catch (const Error&) {
    self.opened.reset();
  }
  return last_diagnostics();
}

bool is_open(Generator& self) { return self.opened.has_value(); }

Value world_info(Generator& self) {
  const World& world = self.world();
  const knoll_world_info info = world.info();
  std::vector<Value> materials;
  std::vector<Value> rules;
  for (std::uint32_t i = 0; i < info.material_count; ++i)
    materials.emplace_back(result_of<const char*>(knoll_world_material_name, world, i));
  for (std::uint32_t i = 0; i < info.rule_count; ++i) rules.emplace_back(world.rule(i).name);
  return Value::dictionary({{"kind", info.kind},
                            {"spacing", info.spacing},
                            {"radius", info.radius},
                            {"home", self.space.from_world(info.home)},
                            {"center", self.space.from_world(Point{}.data())},
                            {"has_sea", info.has_sea != 0},
                            {"sea_level", info.sea_level},
                            {"materials", Value::array(materials)},
                            {"rules", Value::array(rules)}});
}

std::uint64_t world_hash(Generator& self) { return self.world().hash(); }
std::uint64_t world_fingerprint(Generator& self) { return self.world().fingerprint(); }

void set_origin(Generator& self, const Value& x, const Value& y, const Value& z) {
  self.space.origin = {x.number(), y.number(), z.number()};
}

}  // namespace

const Look& Generator::look() {
  constexpr std::uint32_t largest_texture = 1024;
  return made_look ? *made_look : made_look.emplace(world(), largest_texture);
}

Value last_diagnostics() {
  std::vector<Value> all;
  for (knoll_diagnostic one{}; knoll_diagnostic_at(all.size(), &one, sizeof one) == KNOLL_OK;) {
    all.push_back(Value::dictionary({{"message", one.message},
                                     {"hint", one.hint},
                                     {"file", one.file},
                                     {"line", one.line},
                                     {"is_warning", one.is_warning != 0}}));
  }
  return Value::array(all);
}

Class generator_class() {
  Class own{"KnollGenerator",
            []() -> Instance* { return new Generator; },
            {{"open", open_world},
             {"is_open", is_open},
             {"info", world_info},
             {"world_hash", world_hash},
             {"fingerprint", world_fingerprint},
             {"set_origin", set_origin}}};
  for (const auto topic : {appearance_methods, query_methods, edit_methods})
    std::ranges::move(topic(), std::back_inserter(own.methods));
  return own;
}

}  // namespace knoll::godot
