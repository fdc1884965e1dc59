#include "bake/store/inputs.hpp"

#include <fmt/format.h>

#include "base/param.hpp"
#include "io/files.hpp"
#include "io/images/raster_file.hpp"
#include "io/loader/file_loader.hpp"
#include "recipe/reader.hpp"
#include "scene/texture_names.hpp"
#include "world/settings/recipe.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

tl::unexpected<Diagnostics> input_failure(const fs::path& path, const fs::path& input) {
  const bool is_same_name = path.lexically_normal() == input.lexically_normal();
  return failure(fmt::format("'{}' is {}an input of this world, and would be lost", path.string(),
                             is_same_name ? "" : fmt::format("'{}', ", input.string())),
                 "write somewhere else, or move the input; not even --force replaces it");
}

}  // namespace

std::vector<std::string> files_named_by(const Param& param) {
  const Value value = param.get ? param.get() : Value();
  if (param.takes_list && std::holds_alternative<Names>(value)) return std::get<Names>(value);
  const std::string* text = std::get_if<std::string>(&value);
  if (text == nullptr || text->empty()) return {};
  const bool is_model_file = param.key.ends_with("model") && text->find_first_of("./\\") != std::string::npos;
  return param.type == ParamType::file || is_model_file ? Names{*text} : Names();
}

void InputFiles::add_named_in(const Recipe& recipe, const fs::path& folder) {
  Diagnostics ignored;
  Settings settings = recipe.read(ignored);
  for_each_param(describe(settings), {}, [&](const Param& param, const Path& /*path*/) {
    for (const std::string& name : files_named_by(param)) {
      const fs::path file = path_beside(folder, name);
      for (fs::path& own : param.type == ParamType::file ? files_of_raster(file) : files_of_model(file))
        add(std::move(own));
      if (!param.key.ends_with("_map")) continue;
      for (const auto& [role, sibling] : texture_set_of(name, file_loader(folder).neighbours(name)))
        add(path_beside(folder, sibling));
    }
  });
}

Status InputFiles::check_not_input(const fs::path& path) const {
  std::error_code ignored;
  const fs::path reached = reached_path(path);
  for (const fs::path& input : files_) {
    if (fs::equivalent(reached, input, ignored)) return input_failure(path, input);
  }
  return {};
}

Status InputFiles::check_none_within(const fs::path& folder) const {
  std::error_code ignored;
  for (const fs::path& input : files_) {
    for (fs::path above = fs::canonical(input, ignored); above.has_relative_path(); above = above.parent_path()) {
      if (fs::equivalent(above, folder, ignored)) return input_failure(input, input);
    }
  }
  return {};
}

Status check_output(const fs::path& path, const FileKind& kind, const InputFiles& inputs, bool force) {
  std::error_code ignored;
  if (Status status = inputs.check_not_input(path); !status) return status;
  const fs::path reached = reached_path(path);
  if (force || !fs::is_regular_file(reached, ignored)) return {};
  const Result<std::string> start = read_start(reached, 64);
  // An empty file, such as `mktemp` makes, holds nothing that could be lost.
  if (start && (start->empty() || kind.matches(*start))) return {};
  return failure(fmt::format("'{}' exists, and is not {}", path.string(), kind.name),
                 "choose another name, or replace it with --force");
}

}  // namespace knoll
