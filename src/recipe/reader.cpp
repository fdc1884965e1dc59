#include "recipe/reader.hpp"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <array>

#include "base/assert.hpp"
#include "recipe/literal.hpp"
#include "recipe/read_value.hpp"

namespace knoll {
namespace {

/// Whether a list looks as if it has decimal commas, as in `[0,5, 3]`: one comma stands between two integers with no
/// space, while another comma is followed by a space.
bool has_decimal_commas(const toml::node& node) {
  const toml::array* array = node.as_array();
  if (array == nullptr) return false;
  bool has_tight = false;
  bool has_spaced = false;
  for (std::size_t i = 1; i < array->size(); ++i) {
    const toml::node& before = (*array)[i - 1];
    const toml::node& after = (*array)[i];
    const toml::source_position end = before.source().end;
    const bool is_tight = after.source().begin == toml::source_position{end.line, end.column + 1};
    has_tight = has_tight || (is_tight && before.is_integer() && after.is_integer() && after.value_or(0.0) >= 0);
    has_spaced = has_spaced || !is_tight;
  }
  return (has_tight && has_spaced) || std::any_of(array->begin(), array->end(), has_decimal_commas);
}

/// Copies the values of a parsed TOML tree into parameters, and collects a diagnostic for each that does not fit.
class Reader {
 public:
  Diagnostics faults;

  /// `owner` names the table in messages.
  void table(const toml::table& table, const Params& params, const Path& path, const std::string& owner,
             bool has_type = false) {
    std::vector<std::string> keys;
    for (const Param& param : params) keys.emplace_back(param.key);
    if (has_type) keys.emplace_back("type");
    for (const auto& [key, node] : table) {
      if (const Param* param = find_param(params, key.str())) {
        member(node, *param, path / key.str());
      } else if (!has_type || key != "type") {
        unknown_key(key.str(), keys, path, owner);
      }
    }
    for (const Param& param : params) {
      if (param.is_required && !table.contains(param.key)) {
        report(path, fmt::format("{} lacks '{}'", owner, param.key), example_of(param));
      }
      if (!param.companions.empty() && table.contains(param.key)) warn_if_idle(table, params, param, path);
    }
  }

  std::vector<std::string> top_keys;

 private:
  static constexpr std::size_t most_faults = 200;
  std::size_t warnings_ = 0;

  [[nodiscard]] bool is_full() const { return faults.size() - warnings_ >= most_faults; }

  void report(const Path& path, std::string message, std::string hint, bool about_key = false) {
    if (is_full()) return;
    faults.push_back({.message = std::move(message), .hint = std::move(hint), .path = path, .about_key = about_key});
  }

  /// Warnings are counted apart, so that they never crowd out an error.
  void warn(Diagnostic warning) {
    if (warnings_ >= most_faults) return;
    ++warnings_;
    warning.severity = Severity::warning;
    faults.push_back(std::move(warning));
  }

  static std::string example_of(const Param& param) {
    if (param.type == ParamType::integer) return fmt::format("add the line: {} = {}", param.key, literal(param.get()));
    return fmt::format("add the line {} = ..., with {}", param.key, expectation(param));
  }

  void unknown_key(std::string_view key, const std::vector<std::string>& keys, const Path& path,
                   const std::string& owner) {
    if (is_full()) return;
    const bool belongs_on_top = std::ranges::find(top_keys, key) != top_keys.end();
    std::string hint =
        belongs_on_top ? "it is a setting of the whole world; move it above the first [table]" : suggest(key, keys);
    if (key == "seed" && std::ranges::count(keys, "salt") > 0) hint += ", or write 'salt' to change this part alone";
    report(path / key, fmt::format("{} has no key '{}'", owner, key), hint, true);
  }

  void member(const toml::node& node, const Param& param, const Path& path) {
    if (param.type == ParamType::list) {
      list(node, param, path);
    } else if (param.type != ParamType::table && param.type != ParamType::named) {
      Result<Value> value = read_value(node, param);
      if (value) param.set(std::move(*value));
      if (!value) report(path, value.error()[0].message, value.error()[0].hint);
      if (has_decimal_commas(node)) warn_of_commas(param, path);
    } else if (!node.is_table()) {
      report(path, fmt::format("'{}' must be a table, not {}", param.key, kind_of(node)),
             param.type == ParamType::table ? fmt::format("write [{}], with single brackets", path.text())
                                            : fmt::format("give each a name: [[{}.NAME]]", path.text()));
    } else if (param.type == ParamType::table) {
      table(*node.as_table(), param.members(), path, fmt::format("[{}]", path.text()));
    } else if (within_count(node.as_table()->size(), param, path)) {
      for (const auto& [name, child] : *node.as_table())
        member(child, param.by_name(std::string(name.str())), path / name.str());
    }
  }

  /// Warns of a key that has no effect, because the table has none of the companion keys or choices that it works with.
  void warn_if_idle(const toml::table& table, const Params& params, const Param& param, const Path& path) {
    std::vector<std::string> wanted;
    for (const auto& [key, choice] : param.companions) {
      KNOLL_ASSERT(find_param(params, key) != nullptr);
      const Value value = find_param(params, key)->get();
      const std::string* chosen = std::get_if<std::string>(&value);
      if (choice.empty() ? table.contains(key) : chosen != nullptr && *chosen == choice) return;
      if (choice.empty()) {
        wanted.push_back(fmt::format("'{}'", key));
      } else {
        wanted.push_back(wanted.empty() ? fmt::format(R"({} = "{}")", key, choice) : in_quotes(choice));
      }
    }
    warn({.message = fmt::format("'{}' does nothing without {}", param.key, fmt::join(wanted, " or ")),
          .hint = fmt::format("add that, or remove '{}'", param.key),
          .path = path / param.key,
          .about_key = true});
  }

  void warn_of_commas(const Param& param, const Path& path) {
    warn({.message = fmt::format("'{}' seems to have a decimal comma, which is read as parting two numbers", param.key),
          .hint = "write 0.5 for a half; or, if they are two numbers, put a space after the comma",
          .path = path});
  }

  bool within_count(std::size_t count, const Param& param, const Path& path) {
    if (static_cast<double>(count) <= param.hard.high) return true;
    report(path, fmt::format("'{}' has {} entries, over the limit of {}", path.text(), count, param.hard.high),
           "remove some, or merge them", true);
    return false;
  }

  void list(const toml::node& node, const Param& param, const Path& path) {
    const toml::array* array = node.as_array();
    if (array == nullptr) {
      report(path, fmt::format("'{}' must be a list of {}s, not {}", path.text(), param.items.noun(), kind_of(node)),
             fmt::format("begin each {} with [[{}]], in double brackets", param.items.noun(), path.text()));
      return;
    }
    if (!within_count(array->size(), param, path)) return;
    std::vector<std::string> names;
    for (std::size_t position = 0; position < array->size(); ++position) {
      const toml::table* item = array->get_as<toml::table>(position);
      if (item == nullptr) {
        report(path / position,
               fmt::format("a {} must be a table, not {}", param.items.noun(), kind_of((*array)[position])),
               fmt::format("begin each with [[{}]]", path.text()));
      }
      const std::optional<std::size_t> variant =
          item != nullptr ? variant_of(*item, param, path / position) : std::nullopt;
      // An invalid item is still appended, with default values, so that later items keep their positions.
      const Params members = param.items.append(variant.value_or(0));
      if (!variant) continue;
      KNOLL_ASSERT(param.items.variants.empty() || *variant < param.items.variants.size());
      const bool typed = !param.items.variants.empty();
      const std::string kind = typed ? param.items.variants[*variant].name + " " : "";
      table(*item, members, path / position, fmt::format("this {}{}", kind, param.items.noun()), typed);

      const std::string name = (*item)["name"].value_or(std::string());
      if (!name.empty() && std::ranges::find(names, name) != names.end()) {
        report(path / position / "name", fmt::format("an earlier {} is also named '{}'", param.items.noun(), name),
               "give each its own name");
      }
      names.push_back(name);
    }
  }

  std::optional<std::size_t> variant_of(const toml::table& item, const Param& param, const Path& path) {
    if (param.items.variants.empty()) return 0;
    Param type{.key = "type", .type = ParamType::choice};
    for (const Variant& variant : param.items.variants) type.choices.push_back(variant.name);
    const toml::node* node = item.get("type");
    if (node == nullptr) {
      report(path, fmt::format("this {} lacks 'type'", param.items.noun()), example_of(type));
      return std::nullopt;
    }
    const Result<Value> name = read_value(*node, type);
    if (!name) {
      report(path / "type", name.error()[0].message, name.error()[0].hint);
      return std::nullopt;
    }
    return std::ranges::find(type.choices, std::get<std::string>(*name)) - type.choices.begin();
  }
};

}  // namespace

void for_each_param(const Params& params, const Path& path, const ParamVisitor& visit) {
  for (const Param& param : params) {
    const Path own = path / param.key;
    visit(param, own);
    if (param.type == ParamType::table) for_each_param(param.members(), own, visit);
    if (param.type == ParamType::list) {
      for (std::size_t i = 0; i < param.items.size(); ++i) for_each_param(param.items.item(i), own / i, visit);
    }
    if (param.type == ParamType::named) {
      for (const std::string& name : param.names()) for_each_param({param.by_name(name)}, own, visit);
    }
  }
}

Diagnostics read(const Document& document, const Params& params) {
  const Result<toml::table> root = parse_toml(document.text());
  if (!root) return root.error();
  Reader reader;
  for (const Param& param : params) {
    if (param.get) reader.top_keys.emplace_back(param.key);
  }
  reader.table(*root, params, {}, "the recipe");
  return reader.faults;
}

}  // namespace knoll
