// A KnollGenerator's edits, saves and messages.

#include <algorithm>

#include "generator.hpp"

namespace knoll::godot {
namespace {

Value report_value(const Space& space, const Report& report) {
  const knoll_report_info info = report.info();
  return Value::dictionary({{"removed", Value::packed(Packed::doubles, std::span(info.removed, info.material_count))},
                            {"added", info.added},
                            {"undermined", space.value_of({info.undermined, info.undermined_count})}});
}

/// A sphere if `from` and `to` are the same, and else a capsule.
Value use_brush(Generator& self, const Value& action, const Value& from, const Value& to, const Value& radius,
                const Value& material) {
  knoll_brush brush = knoll::brush();
  brush.action = action.index();
  brush.shape = from.vector() == to.vector() ? KNOLL_SPHERE : KNOLL_CAPSULE;
  brush.material = material.index();
  brush.radius = radius.number();
  std::ranges::copy(self.space.to_world(from), brush.position);
  std::ranges::copy(self.space.to_world(to), brush.end);
  return report_value(self.space, self.world().brush(brush));
}

Value request_sites(Generator& self, const Value& rule, const Value& center, const Value& width, const Value& length,
                    const Value& count) {
  return self.space.value_of(
      self.world().request_sites(rule.text().c_str(), self.space.area_of(center, width, length), count.index()));
}

void remove_object(Generator& self, const Value& id, const Value& position) {
  knoll_object object{};
  object.id = static_cast<std::uint64_t>(id.integer());
  std::ranges::copy(self.space.to_world(position), object.position);
  self.world().remove_object(object);
}

/// Whether the cell was closed.
bool clear_cell(Generator& self, const Value& column, const Value& row) {
  return check(knoll_world_clear_cell(self.world(), column.integer(), row.integer(), nullptr));
}

Value save_edits(Generator& self) { return Value::packed(Packed::bytes, self.world().save_edits()); }

/// Gives the diagnostics. A bad save is a fact of life, and no error of the script.
Value load_edits(Generator& self, const Value& bytes) {
  const std::string log = bytes.bytes();
  knoll_world_load_edits(self.world(), log.data(), log.size());
  return last_diagnostics();
}

void set_player(Generator& self, const Value& player) { self.world().set_player(player.index()); }

/// The `message`, which is empty if there is none, and the next `point`.
Value edits_since(Generator& self, const Value& point) {
  auto next = static_cast<std::uint64_t>(point.integer());
  const std::string message = self.world().edits_since(next).value_or("");
  return Value::dictionary({{"message", Value::packed(Packed::bytes, message)}, {"point", next}});
}

/// A report, or the reason why the message was refused.
Value apply_edits(Generator& self, const Value& sender, const Value& message) {
  try {
    return report_value(self.space, self.world().apply_edits(sender.index(), message.bytes()));
  } catch (const Error& refusal) {
    return refusal.what();
  }
}

Value edits_info(Generator& self) {
  const knoll_edits_info info = self.world().edits_info();
  return Value::dictionary(
      {{"ordered", info.ordered}, {"pending", info.pending}, {"held", info.held}, {"player", info.player}});
}

}  // namespace

std::vector<Method> edit_methods() {
  return {{"brush", use_brush},       {"request_sites", request_sites}, {"remove_object", remove_object},
          {"clear_cell", clear_cell}, {"save_edits", save_edits},       {"load_edits", load_edits},
          {"set_player", set_player}, {"edits_since", edits_since},     {"apply_edits", apply_edits},
          {"edits_info", edits_info}};
}

}  // namespace knoll::godot
