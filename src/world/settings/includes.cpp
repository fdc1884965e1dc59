#include "world/settings/includes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <map>

#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "recipe/reader.hpp"
#include "world/settings/biome_settings.hpp"
#include "world/settings/file_names.hpp"

namespace knoll {
namespace {

std::string last_step_of(std::string_view path) { return std::string(path.substr(path.find_last_of("/\\") + 1)); }

Path included_path(const std::string& file, const Path& within) {
  Path path{{"include", file}};
  path.steps.insert(path.steps.end(), within.steps.begin(), within.steps.end());
  return path;
}

/// A file's tree, made to mean the same wherever it is put. `path` is empty for the first recipe.
Tree portable_tree(const Recipe& recipe, Settings& settings, const std::string& path, std::size_t number) {
  Tree tree = tree_of(recipe.text(), number);
  const auto write = [&](const Path& place, const std::string& value) {
    if (Tree* const table = tree.at(place.parent())) table->set(place.steps.back(), value);
  };
  if (settings.format < newest_format) {
    for (const MigratedKey& key : migrate(settings, *Document::parse(recipe.text()), former_defaults()))
      write(key.path, std::string(key.value));
    tree.set("format", literal(newest_format));
  }
  const std::string file = last_step_of(path);
  const std::string salt_prefix = path.empty() ? "" : file.substr(0, file.rfind('.')) + ':';
  for_each_param(describe(settings), {}, [&](const Param& param, const Path& place) {
    const std::string moved =
        with_files_changed(param, [&](const std::string& own) { return path_through(path, own); });
    if (!moved.empty()) write(place, moved);
    // A field is never joined with another, so its layers keep their positions.
    if (param.key != "salt" || is_in_field(place)) return;
    const Path item = place.parent();
    const Tree* const table = tree.at(item);
    if (table != nullptr && tree.at(item.parent())->is_list && table->find("salt") == nullptr &&
        table->text_at("name").empty())
      write(place, in_quotes(salt_prefix + item.text()));
  });
  tree.erase("include");
  if (number > 0) {
    tree.erase("format");
    tree.erase("kind");
  }
  return tree;
}

/// Whether a path leads to or into a key of a biome. That may come from an earlier file than the biome does.
bool is_in_biome(const Path& path) { return path.steps.size() >= 3 && path.steps[0] == "biomes"; }

bool says_where(const Tree& biome) {
  return std::ranges::any_of(biome.children, [](const Tree& member) { return places_biome(member.key); });
}

/// The position of a joined biome in a file's own list, as a step of a path.
std::string position_in(const JoinedRecipe::File& file, const Tree& biome) {
  return std::to_string(std::ranges::find(file.biomes, biome.text_at("name")) - file.biomes.begin());
}

/// Reads files depth first, and joins each to the whole after all that it includes.
class Joiner {
 public:
  explicit Joiner(const Loader& loader) : loader_(loader) {}

  /// `path` is what the loader was asked for, and is empty for the first recipe.
  Status add(const Recipe& recipe, const std::string& path) {
    const std::size_t number = files.size();
    files.push_back({recipe, number == 0 ? last_step_of(recipe.file()) : plain_path(path)});
    takes_.emplace_back();
    Diagnostics faults;
    Settings settings = recipe.read(faults, {});
    for (const BiomeSettings& biome : *settings.biomes) files[number].biomes.push_back(biome.name);
    if (const Status known = recipe.check_format(faults); !known) return located(number, known.error());
    // The first recipe's other faults are found in the whole. An included file needs no `format` and no `kind`.
    std::erase_if(faults, [](const Diagnostic& fault) {
      return fault.severity == Severity::warning || fault.path.steps.empty();
    });
    const auto is_about_includes = [](const Diagnostic& fault) { return fault.path.steps[0] == "include"; };
    if (std::ranges::any_of(faults, is_about_includes)) return located(number, std::move(faults));
    // A wrong key does not stop the reading, so that one run finds those of every file.
    if (number > 0 && !faults.empty()) wrong_keys_ = located(number, faults).value();

    chain_.push_back(number);
    for (std::size_t i = 0; i < settings.include.size(); ++i) {
      const std::string& name = settings.include[i];
      const bool is_built_in = is_built_in_include(name);
      const std::string next = is_built_in ? name : path_through(path, name);
      const std::string plain = plain_path(next);
      const auto other =
          static_cast<std::size_t>(std::ranges::find(files, plain, &JoinedRecipe::File::name) - files.begin());
      Result<std::string> text = name.empty() ? failure("the path is empty") : open(next, other, is_built_in);
      if (!text) {
        Diagnostic& fault = text.error().front();
        fault.message = fmt::format("cannot include '{}': {}", name, fault.message);
        fault.path = Path{{"include"}} / i;
        if (std::string hint = hint_at_built_in(name); !hint.empty()) fault.hint = std::move(hint);
        return located(number, {fault});
      }
      if (other == files.size()) {
        if (Status status = add_text(*text, next, is_built_in); !status) return status;
      }
      takes_[number] |= takes_[other];
      takes_[number].set(other);
    }
    chain_.pop_back();
    if (!wrong_keys_.empty()) return number == 0 ? Status(located(0, std::move(faults))) : Status();
    join(tree, portable_tree(recipe, settings, path, number), {});
    return {};
  }

  Tree tree;
  std::vector<JoinedRecipe::File> files;
  Diagnostics clashes;

 private:
  [[nodiscard]] tl::unexpected<Diagnostics> located(std::size_t number, Diagnostics faults) const {
    files[number].recipe.locate(faults);
    for (Diagnostic& fault : faults) {
      if (number > 0) fault.path = included_path(files[number].name, fault.path);
    }
    faults.insert(faults.begin(), wrong_keys_.begin(), wrong_keys_.end());
    return tl::unexpected(std::move(faults));
  }

  /// The bytes of the file that has the number `other`, or will have it. They are empty if it has been added.
  Result<std::string> open(const std::string& path, std::size_t other, bool is_built_in) {
    if (const auto start = std::ranges::find(chain_, other); start != chain_.end()) {
      std::string circle;
      for (auto link = start; link != chain_.end(); ++link) circle += files[*link].name + " -> ";
      return failure("the includes form a cycle: " + circle + files[other].name,
                     "move what both files need into another that includes neither");
    }
    if (other < files.size()) return std::string();
    if (chain_.size() > deepest_include)
      return failure(fmt::format("includes nest deeper than the limit of {}", deepest_include));
    if (files.size() > most_included_files)
      return failure(fmt::format("more files are included than the limit of {}", most_included_files));
    if (!is_built_in && !loader_.text) return failure("the host gave no loader for included files");
    Result<std::string> text = is_built_in ? built_in_include(path) : loader_.text(path);
    bytes_ += text ? text->size() : 0;
    if (bytes_ + files[0].recipe.text().size() <= limits::recipe_bytes) return text;
    return failure(
        fmt::format("with its includes the recipe is larger than the limit of {} MB", limits::recipe_bytes >> 20U));
  }

  Status add_text(const std::string& text, const std::string& path, bool is_built_in) {
    Result<Recipe> recipe =
        Recipe::parse(text, is_built_in ? path : plain_path(path_through(files[0].recipe.file(), path)));
    if (recipe) return add(*recipe, path);
    recipe.error().front().path = included_path(plain_path(path), {});
    return failure(recipe);
  }

  /// A file means to replace what it has itself included. Between other files it may be an accident.
  void replace(Tree& earlier, Tree later, const Path& path, const std::string& name) {
    if (takes_[later.source][earlier.source]) {
      std::erase_if(clashes, [&](const Diagnostic& clash) { return clash.path == path; });
    } else if (value_text(earlier) != value_text(later)) {
      clashes.push_back({.message = fmt::format("this '{}' replaces another in '{}'", name, files[earlier.source].name),
                         .hint = "rename one, or write the one that you want in the recipe that includes both",
                         .path = path,
                         .about_key = true,
                         .severity = Severity::warning});
    }
    earlier = std::move(later);
  }

  void join_lists(Tree& whole, Tree part, const Path& path) {
    std::map<std::string, std::size_t> positions;
    for (std::size_t i = 0; i < whole.children.size(); ++i) positions[whole.children[i].text_at("name")] = i;
    for (Tree& item : part.children) {
      const std::string name = item.text_at("name");
      const auto earlier = name.empty() ? positions.end() : positions.find(name);
      if (earlier == positions.end()) {
        whole.children.push_back(std::move(item));
        continue;
      }
      // A biome can be placed anew without repeating what it holds, and changed without repeating where it lies.
      const bool is_placed_anew = says_where(item);
      for (const Tree& content : whole.children[earlier->second].children) {
        if (path == Path{{"biomes"}} && (!is_placed_anew || is_biome_content(content.key)) &&
            item.find(content.key) == nullptr)
          item.children.push_back(content);
      }
      replace(whole.children[earlier->second], std::move(item), path / earlier->second, name);
      // If one file has the name twice, both stay, for the reader to report.
      positions.erase(earlier);
    }
  }

  void join(Tree& whole, Tree part, const Path& path) {
    if (is_in_field(path)) return replace(whole, std::move(part), path, path.steps.back());
    if (whole.is_list && part.value == "[]") return;
    if (!whole.value.empty() || !part.value.empty() || whole.is_list != part.is_list) {
      whole = std::move(part);
      return;
    }
    whole.source = part.source;
    if (whole.is_list) return join_lists(whole, std::move(part), path);
    for (Tree& member : part.children) {
      if (Tree* const earlier = whole.find(member.key)) {
        join(*earlier, std::move(member), path / earlier->key);
      } else {
        whole.children.push_back(std::move(member));
      }
    }
  }

  const Loader& loader_;
  Diagnostics wrong_keys_;          ///< Of the included files so far. Every failure starts with them.
  std::vector<std::size_t> chain_;  ///< The files that are being read, each included by the one before.
  std::vector<std::bitset<most_included_files + 1>> takes_;  ///< What each file includes, at any depth.
  std::size_t bytes_ = 0;
};

}  // namespace

bool is_included(const Path& written) {
  return written.steps.size() >= 2 && written.steps[0] == "include" && !parse_position(written.steps[1]);
}

bool is_in_field(const Path& path) {
  return path.steps.size() >= 2 && (path.steps[0] == "fields" || path.steps[0] == "zones");
}

JoinedRecipe::JoinedRecipe(Recipe joined, Tree tree, std::vector<File> files, Diagnostics clashes)
    : joined_(std::move(joined)), tree_(std::move(tree)), files_(std::move(files)), clashes_(std::move(clashes)) {}

Result<JoinedRecipe> JoinedRecipe::of(const Recipe& recipe, const Loader& loader) {
  Joiner joiner(loader);
  if (const Status status = joiner.add(recipe, {}); !status) return failure(status);
  Result<Recipe> joined = Recipe::parse(document_text(joiner.tree), recipe.file());
  if (joined)
    return JoinedRecipe(std::move(*joined), std::move(joiner.tree), std::move(joiner.files), std::move(joiner.clashes));
  // Each file was within the limits, but all together are not.
  joined.error().front().path = {{"include"}};
  recipe.locate(joined.error());
  return failure(joined);
}

std::pair<std::size_t, Path> JoinedRecipe::origin_of(const Path& joined) const {
  std::pair origin(std::size_t{0}, joined);
  const Tree* node = &tree_;
  for (std::string& step : origin.second.steps) {
    node = node->find(step);
    if (node == nullptr) break;
    step = node->key;
    origin.first = node->source;
  }
  const Tree* const biome = is_in_biome(joined) ? tree_.at(joined.first(2)) : nullptr;
  if (biome != nullptr && biome->source != origin.first)
    origin.second.steps[1] = position_in(files_[origin.first], *biome);
  return origin;
}

Path JoinedRecipe::written_path(const Path& joined) const {
  const auto [number, path] = origin_of(joined);
  return number == 0 ? path : included_path(files_[number].name, path);
}

std::optional<Path> JoinedRecipe::joined_path(const Path& written) const {
  const bool is_own = !is_included(written);
  const auto is_its_file = [&](const Tree& node) {
    return is_own ? node.source == 0 : node.source > 0 && files_[node.source].name == written.steps[1];
  };
  Path joined;
  const Tree* node = &tree_;
  for (std::size_t i = is_own ? 0 : 2; i < written.steps.size(); ++i) {
    const bool is_one_of_many = node->is_list || is_in_field(joined / "");
    const auto child = std::ranges::find_if(node->children, [&](const Tree& own) {
      const bool may_be_kept = joined == Path{{"biomes"}} && i + 1 < written.steps.size() && !is_its_file(own);
      if (const Tree* const kept = may_be_kept ? own.find(written.steps[i + 1]) : nullptr)
        return is_its_file(*kept) && position_in(files_[kept->source], own) == written.steps[i];
      return own.key == written.steps[i] && (!is_one_of_many || is_its_file(own));
    });
    if (child == node->children.end()) return std::nullopt;
    joined = node->is_list ? joined / static_cast<std::size_t>(child - node->children.begin()) : joined / child->key;
    node = &*child;
  }
  return joined;
}

std::optional<Path> JoinedRecipe::settable_path(const Path& joined) const {
  auto [number, path] = origin_of(joined);
  const Tree* node = &tree_;
  for (std::size_t i = 0; number > 0 && !is_in_field(path) && node != nullptr && i < path.steps.size(); ++i) {
    const bool is_item = node->is_list;
    node = node->find(joined.steps[i]);
    if (!is_item || node == nullptr) continue;
    path.steps[i] = node->text_at("name");
    if (path.steps[i].empty() || parse_position(path.steps[i])) return std::nullopt;
    break;
  }
  return path;
}

void JoinedRecipe::locate(Diagnostics& faults) const {
  std::vector<Diagnostics> by_file(files_.size());
  for (Diagnostic& fault : faults) {
    const auto [number, path] = origin_of(fault.path);
    fault.path = path;
    by_file[number].push_back(std::move(fault));
  }
  faults.clear();
  for (std::size_t number = 0; number < files_.size(); ++number) {
    files_[number].recipe.locate(by_file[number]);
    for (Diagnostic& fault : by_file[number]) {
      if (number > 0) fault.path = included_path(files_[number].name, fault.path);
      faults.push_back(std::move(fault));
    }
  }
}

}  // namespace knoll
