#include "recipe/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "recipe/literal.hpp"
#include "recipe/reader.hpp"

namespace knoll {
namespace {

std::string table_of(const Params& params) {
  if (std::ranges::none_of(params, [](const Param& param) { return param.get != nullptr; })) return {};
  std::string text = "| Key | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const Param& param : params) {
    if (!param.get) continue;
    const std::string usual = literal_of(param);
    std::string shown = usual.empty() || usual == "\"\"" ? "none" : "`" + usual + "`";
    if (param.is_required) shown = "required";
    text += fmt::format("| `{}` | {} | {} | {} |\n", param.key, shown, expectation(param), param.summary);
  }
  return text;
}

/// The rows that all variants have alike come first, and once.
std::string variants_of(const ListAccess& items) {
  const auto is_common = [&](const Param& row) {
    for (std::size_t variant = 0; variant < items.variants.size(); ++variant) {
      const Params rows = items.append(variant);
      const Param* twin = find_param(rows, row.key);
      if (twin == nullptr || twin->summary != row.summary) return false;
    }
    return true;
  };
  std::set<std::string_view> common;
  for (const Param& row : items.append(0)) {
    if (is_common(row)) common.insert(row.key);
  }
  const auto rows_of = [&](std::size_t variant, bool shared) {
    Params rows = items.append(variant);
    std::erase_if(rows, [&](const Param& row) { return common.contains(row.key) != shared; });
    return table_of(rows);
  };
  std::string text =
      fmt::format("\nEvery {} has a `type`, that type's keys, and these:\n\n{}", items.noun(), rows_of(0, true));
  for (std::size_t variant = 0; variant < items.variants.size(); ++variant) {
    const Variant& about = items.variants[variant];
    text += fmt::format("\n### `type = \"{}\"`\n\n{}.\n\n{}", about.name, about.summary, rows_of(variant, false));
  }
  return text;
}

void add_sections(std::string& text, const Params& params, const std::string& prefix,
                  std::set<std::string_view>& nouns) {
  for (const Param& param : params) {
    const std::string path = prefix + std::string(param.key);
    if (param.type == ParamType::table) {
      text += fmt::format("\n## `[{}]`\n\n{}.\n\n{}", path, param.summary, table_of(param.members()));
      add_sections(text, param.members(), path + ".", nouns);
    } else if (param.type == ParamType::list || param.type == ParamType::named) {
      const bool is_named = param.type == ParamType::named;
      const ListAccess items = is_named ? param.by_name("NAME").items : param.items;
      text += fmt::format("\n## `[[{}{}]]`\n\n{}. At most {}.\n", path, is_named ? ".NAME" : "", param.summary,
                          param.hard.high);
      if (!nouns.insert(items.noun()).second) continue;
      text += items.variants.empty() ? "\n" + table_of(items.append(0)) : variants_of(items);
      for (std::size_t variant = 0; variant < std::max<std::size_t>(items.variants.size(), 1); ++variant) {
        add_sections(text, items.append(variant), path + ".", nouns);
      }
    }
  }
}

}  // namespace

std::string reference_tables(const Params& params) {
  std::string text = "## The world\n\n" + table_of(params);
  std::set<std::string_view> nouns;
  add_sections(text, params, "", nouns);
  return text;
}

}  // namespace knoll
