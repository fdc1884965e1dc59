#include "world/settings/formats.hpp"

#include <algorithm>
#include <vector>

#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "world/settings/settings.hpp"

namespace knoll {
namespace {

bool matches(const Path& pattern, const Path& path) {
  return std::ranges::equal(pattern.steps, path.steps, [](const std::string& wanted, const std::string& step) {
    return wanted == "*" || wanted == step;
  });
}

}  // namespace

std::span<const FormerDefault> former_defaults() {
  // To improve a default, change the member's initialiser and add a row here with the value that it had.
  static const std::vector<FormerDefault> table{};
  return table;
}

Status write_former_defaults(Document& document, int format, std::span<const FormerDefault> table) {
  Settings settings;
  const Params params = describe(settings);
  read(document, params);
  Status status;
  for (const FormerDefault& row : table) {
    if (row.last_format < format) continue;
    const Path pattern = parse_path(row.path);
    for_each_param(params, {}, [&](const Param& /*param*/, const Path& path) {
      if (status && matches(pattern, path) && !document.has(path)) status = document.set(path, row.value);
    });
  }
  return status;
}

}  // namespace knoll
