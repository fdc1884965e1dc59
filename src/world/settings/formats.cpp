#include "world/settings/formats.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "world/settings/checks.hpp"
#include "world/settings/settings.hpp"

namespace knoll {
namespace {

bool matches(const Path& pattern, const Path& path) {
  return std::ranges::equal(pattern.steps, path.steps, [](const std::string& wanted, const std::string& step) {
    return wanted == "*" || wanted == step;
  });
}

/// Whether the key at `path` has any of the keys or choices that it works with. `values` are by path.
bool has_companion(const Document& document, const std::map<std::string, Value>& values, const Param& param,
                   const Path& path) {
  return param.companions.empty() || std::ranges::any_of(param.companions, [&](const Companion& companion) {
           const Path other = path.first(path.steps.size() - 1) / companion.key;
           if (companion.choice.empty()) return document.has(other);
           const auto* chosen = std::get_if<std::string>(&values.at(other.text()));
           return chosen != nullptr && *chosen == companion.choice;
         });
}

}  // namespace

std::span<const FormerDefault> former_defaults() {
  // To improve a default, change the member's initialiser and add a row here with the value that it had.
  static const std::vector<FormerDefault> table{};
  return table;
}

Status write_former_defaults(Document& document, int format, std::span<const FormerDefault> table) {
  for (const FormerDefault& row : table) {
    if (row.last_format < format) continue;
    // It is read anew for each row, since an earlier row may have written what this one works with.
    Settings settings;
    const Params params = describe(settings);
    read(document, params);
    std::map<std::string, Value> values;
    for_each_param(params, {}, [&](const Param& param, const Path& path) {
      if (param.get) values.emplace(path.text(), param.get());
    });

    const Path pattern = parse_path(row.path);
    Status status;
    for_each_param(params, {}, [&](const Param& param, const Path& path) {
      if (!status || !matches(pattern, path) || document.has(path) || !takes_key(settings, path.steps[0])) return;
      if (!row.only_with.empty() && !document.has(path.first(path.steps.size() - 1) / row.only_with)) return;
      if (has_companion(document, values, param, path)) status = document.set(path, row.value);
    });
    if (!status) return status;
  }
  return {};
}

}  // namespace knoll
