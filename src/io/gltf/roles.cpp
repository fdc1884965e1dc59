#include "io/gltf/roles.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <set>
#include <utility>

#include "base/diagnostic.hpp"

namespace knoll::gltf {
namespace {

constexpr std::string_view separators = " _-.";
/// A node that is in every level is copied into each, so there may not be many.
constexpr std::size_t most_levels = 8;

/// The nodes of each level, the finest first.
std::vector<std::vector<const NodeParts*>> levels_among(const std::vector<NodeParts>& nodes) {
  std::set<unsigned> numbers;
  for (const NodeParts& node : nodes) {
    if (node.role.is_drawn && node.role.level) numbers.insert(*node.role.level);
  }
  if (numbers.empty()) numbers.insert(0);
  std::vector<std::vector<const NodeParts*>> levels;
  std::set<std::string> earlier_stems;
  for (const unsigned number : numbers) {
    std::set<std::string> stems;
    for (const NodeParts& node : nodes) {
      if (node.role.is_drawn && node.role.level == number) stems.insert(node.role.stem);
    }
    // A trunk may have more levels than its leaves, which then stay as they are. But a level with a new name, such as a
    // billboard, stands for all that came before.
    std::set<const NodeParts*> staying;
    if (!levels.empty() && std::ranges::includes(earlier_stems, stems)) {
      for (const NodeParts* node : levels.back()) {
        if (!stems.contains(node->role.stem)) staying.insert(node);
      }
    }
    levels.emplace_back();
    for (const NodeParts& node : nodes) {
      if (node.role.is_drawn && (node.role.level.value_or(number) == number || staying.contains(&node)))
        levels.back().push_back(&node);
    }
    earlier_stems.merge(stems);
    if (levels.size() == most_levels) break;
  }
  return levels;
}

}  // namespace

Role role_in_name(std::string_view name) {
  // Blender tells copies apart by a suffix such as ".001".
  if (const std::size_t dot = name.find_last_not_of("0123456789");
      dot < name.size() && dot + 4 == name.size() && name[dot] == '.')
    name = name.substr(0, dot);
  const std::string lower = lower_case(name);
  const auto ends_with_any = [&](std::initializer_list<std::string_view> endings) {
    return std::ranges::any_of(endings, [&](std::string_view ending) { return ("_" + lower).ends_with(ending); });
  };
  Role role{.stem = lower};
  const std::string prefix = lower.substr(0, 4);
  role.is_drawn = prefix != "ucx_" && prefix != "ubx_" && prefix != "usp_" && prefix != "ucp_" &&
                  !ends_with_any({"-colonly", "_colonly", "-convcolonly", "_convcolonly", "_collider", "_collision"});
  role.is_collider = !role.is_drawn || ends_with_any({"-col", "-convcol"});

  const std::size_t mark = lower.rfind("lod");
  if (mark == std::string::npos) return role;
  const bool is_word = mark == 0 || separators.find(lower[mark - 1]) != std::string_view::npos ||
                       name.find("LOD") != std::string_view::npos;
  const std::size_t digits = lower.find_first_not_of(separators, mark + 3);
  if (!is_word || digits == std::string::npos) return role;
  unsigned level = 0;
  if (std::from_chars(&lower[digits], std::to_address(lower.end()), level).ec != std::errc()) return role;
  role.level = level;
  role.stem.resize(mark);
  role.stem.resize(role.stem.find_last_not_of(separators) + 1);
  return role;
}

Model model_from(std::vector<NodeParts> nodes) {
  // A file of nothing but colliders is meant to be seen.
  if (std::ranges::none_of(nodes, [](const NodeParts& node) { return node.role.is_drawn; })) {
    for (NodeParts& node : nodes) node.role.is_drawn = true;
  }
  // Beside "Tree_LOD1", a plain "Tree" is level 0.
  std::set<std::string> levelled;
  for (const NodeParts& node : nodes) {
    if (node.role.level && node.role.is_drawn) levelled.insert(node.role.stem);
  }
  Model model;
  for (NodeParts& node : nodes) {
    if (!node.role.level && levelled.contains(node.role.stem)) node.role.level = 0;
    if (!node.role.is_collider) continue;
    for (const ModelPart& part : node.parts) model.colliders.push_back({part.mesh.positions, {}, part.mesh.indices});
  }
  const auto levels = levels_among(nodes);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    std::vector<ModelPart>* parts = &model.parts;
    if (i > 0) parts = i + 1 == levels.size() ? &model.distant : &model.middle_levels.emplace_back();
    for (const NodeParts* node : levels[i]) std::ranges::copy(node->parts, std::back_inserter(*parts));
  }
  return model;
}

}  // namespace knoll::gltf
