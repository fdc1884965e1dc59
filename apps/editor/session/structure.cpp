#include "session/structure.hpp"

#include <fmt/format.h>

#include <QDir>
#include <algorithm>
#include <cmath>

#include "bake/store/inputs.hpp"
#include "base/assert.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "style/text.hpp"
#include "world/query/editing.hpp"

namespace knoll::editor {
namespace {

Settings settings_of(const Recipe& recipe) {
  Diagnostics ignored;
  return recipe.read(ignored);
}

std::string text_in(const Params& rows, std::string_view key) {
  const Param* row = find_param(rows, key);
  const Value value = row != nullptr ? row->get() : Value();
  return std::holds_alternative<std::string>(value) ? std::get<std::string>(value) : "";
}

/// The initial values of a new list item. With the defaults alone it could cover everything, be too small to see, or
/// lack a required key.
Document::Members first_values(const Settings& settings, const Path& list, const Params& rows, double relief) {
  const std::string& top = list.steps.front();

  if (list.text() == "materials") return {{"texture", R"("dirt")"}, {"slope", "[18, 30]"}};
  if (list.text() == "scatter") return {{"model", R"("broadleaf")"}, {"min_distance", "24"}};
  if (list.text() == "sites") return {{"footprint", "[12, 12]"}, {"count", "3"}};
  if (list.text() == "tiles.marks") return {{"points", "[[0, 0]]"}};
  if (list.text() == "towns" && settings.radius) {
    const double widest = std::max(std::floor(*settings.radius / 2), 20.0);
    if (widest < std::get<double>(find_param(rows, "radius")->get())) return {{"radius", literal(widest)}};
  }
  Document::Members members;
  if ((top == "height" || top == "density") && list.steps.size() == 1 && find_param(rows, "amplitude") != nullptr)
    members.emplace_back("amplitude", literal(std::max(std::round(relief / 8), 2.0)));
  for (const Param& row : rows) {
    if (row.is_required && row.type == ParamType::places) members.emplace_back(row.key, "[[0, 0]]");
    if (row.is_required && row.type == ParamType::axes) members.emplace_back(row.key, "[0, 0]");
    if (row.is_required && row.type == ParamType::input) members.emplace_back(row.key, "1");
    const Names words = row.is_required ? suggestions_for(settings, list / row.key) : Names();
    if (!words.empty()) members.emplace_back(row.key, in_quotes(words.front()));
  }
  return members;
}

}  // namespace

const Variant* Node::variant() const {
  return position && !param->items.variants.empty() ? &param->items.variants[param->items.variant(*position)] : nullptr;
}

std::string Node::label() const {
  if (!position) return param ? std::string(param->key) : "world";
  if (std::string name = text_in(rows, "name"); !name.empty()) return name;
  return variant() != nullptr ? variant()->name : fmt::format("{} {}", param->items.noun(), *position + 1);
}

std::optional<Node> node_at(Settings& settings, const Path& path) {
  Node node{.param = {}, .position = {}, .rows = describe(settings)};
  for (const std::string& step : path.steps) {
    if (node.is_list()) {
      const std::optional<std::size_t> position = parse_position(step);
      if (!position || *position >= node.param->items.size()) return std::nullopt;
      node = {node.param, position, node.param->items.item(*position)};
    } else if (node.param && node.param->type == ParamType::named) {
      if (std::ranges::count(node.param->names(), step) == 0) return std::nullopt;
      node = {node.param->by_name(step), {}, {}, true};
    } else {
      const Param* row = find_param(node.rows, step);
      if (row == nullptr || row->get) return std::nullopt;
      node = Node{*row, {}, row->type == ParamType::table ? row->members() : Params()};
    }
  }
  return node;
}

Path node_around(Settings& settings, Path path) {
  while (!node_at(settings, path)) path = path.parent();
  return path;
}

std::string unused_name(Settings& settings, const Path& list, const std::string& stem) {
  const std::optional<Node> node = node_at(settings, list);
  const auto is_taken = [&](const std::string& name) {
    for (std::size_t i = 0; node && node->is_list() && i < node->param->items.size(); ++i) {
      if (text_in(node->param->items.item(i), "name") == name) return true;
    }
    return settings.fields.contains(name) || settings.zones.contains(name);
  };
  std::string name = stem;
  for (int number = 2; is_taken(name); ++number) name = fmt::format("{} {}", stem, number);
  return name;
}

Result<Path> add_item(Recipe& recipe, const Path& list, std::size_t position, std::size_t variant, double relief) {
  Settings settings = settings_of(recipe);
  if (list.text() == "zones") {
    Path zone = list / unused_name(settings, list, "zone");
    return recipe.set(zone, "[]").map([&] { return zone; });
  }
  if (list.text() == "fields") {
    Path field = list / unused_name(settings, list, "field");
    return recipe.insert(field, 0, {{"type", R"("noise")"}}).map([&] { return field; });
  }
  const ListAccess items = node_at(settings, list)->param->items;
  KNOLL_ASSERT(items.variants.empty() || variant < items.variants.size());
  Document::Members members;
  if (!items.variants.empty()) members.emplace_back("type", in_quotes(items.variants[variant].name));
  const std::string name =
      unused_name(settings, list, fmt::format("new {}", items.item_type.substr(0, items.item_type.find('_'))));
  const Params rows = items.append(variant);
  if (items.variants.empty() && find_param(rows, "name") != nullptr) members.emplace_back("name", in_quotes(name));
  for (auto& member : first_values(settings, list, rows, relief)) members.push_back(std::move(member));
  return recipe.insert(list, position, members).map([&] { return list / position; });
}

std::optional<bool> is_muted(Settings& settings, const Path& path) {
  const std::optional<Node> node = node_at(settings, path);
  if (node && node->is_named && node->param->items.size() > 0) {
    for (std::size_t i = 0; i < node->param->items.size(); ++i) {
      if (!std::get<bool>(find_param(node->param->items.item(i), "mute")->get())) return false;
    }
    return true;
  }
  const Param* mute = node ? find_param(node->rows, "mute") : nullptr;
  return mute != nullptr ? std::optional(std::get<bool>(mute->get())) : std::nullopt;
}

Status set_muted(Recipe& recipe, const Path& path, bool mute) {
  KNOLL_ASSERT(!path.steps.empty());
  const auto set = [&](const Path& item) {
    if (mute) return recipe.set(item / "mute", "true");
    return recipe.has(item / "mute") ? recipe.remove(item / "mute") : Status();
  };
  if (parse_position(path.steps.back()) && path.parent().text() != "fields" && path.parent().text() != "zones")
    return set(path);
  Status status;
  for (std::size_t i = 0; status && recipe.has(path / i); ++i) status = set(path / i);
  return status;
}

Status solo(Recipe& recipe, const Path& item) {
  Status status;
  for (std::size_t i = 0; status && recipe.has(item.parent() / i); ++i)
    status = set_muted(recipe, item.parent() / i, item.parent() / i != item);
  return status;
}

std::optional<UnknownKey> unknown_key_at(Settings& settings, const Recipe& recipe, const Path& fault) {
  if (fault.steps.empty() || !recipe.has(fault)) return std::nullopt;
  if (!takes_key(settings, fault.steps.front())) return UnknownKey{fault.first(1), {}};
  const std::optional<Node> table = node_at(settings, fault.parent());
  const std::string& key = fault.steps.back();
  if (!table || table->rows.empty() || find_param(table->rows, key) != nullptr) return std::nullopt;
  if (key == "type" && table->variant() != nullptr) return std::nullopt;
  Names unset;
  for (const Param& row : table->rows) {
    if (row.get && !recipe.has(fault.parent() / row.key)) unset.emplace_back(row.key);
  }
  return UnknownKey{fault, nearest_spelling(key, unset)};
}

Status move_files(Recipe& recipe, const std::string& from, const std::string& to) {
  Settings settings = settings_of(recipe);
  Status status;
  for_each_param(describe(settings), {}, [&](const Param& param, const Path& path) {
    const Names written = files_named_by(param);
    Names moved;
    for (const std::string& file : written)
      moved.push_back(QDir(qt(to)).relativeFilePath(QDir(qt(from)).absoluteFilePath(qt(file))).toStdString());
    if (status && moved != written) status = recipe.set(path, moved.size() == 1 ? in_quotes(moved[0]) : literal(moved));
  });
  return status;
}

}  // namespace knoll::editor
