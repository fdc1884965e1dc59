// Reading a Document and finding things in it. Its edits are in document_edit.cpp.

#include "recipe/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "recipe/syntax.hpp"

namespace knoll {
namespace {

void set_position(Diagnostic& diagnostic, std::string_view text, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto starts_code_point = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80; };
  diagnostic.line = 1 + static_cast<int>(std::ranges::count(before, '\n'));
  diagnostic.column = 1 + static_cast<int>(std::ranges::count_if(line, starts_code_point));
}

}  // namespace

Result<Document> Document::parse(std::string_view bytes) {
  if (bytes.size() > limits::recipe_bytes) {
    return failure(fmt::format("the recipe is larger than the limit of {} MB", limits::recipe_bytes >> 20U));
  }
  Document document;
  document.text_ = to_utf8(bytes);
  // The limits are checked on the index before toml++ runs, because toml++ recurses once for each level of a dotted key
  // and could overflow the stack.
  Index index = index_toml(document.text_);
  const auto refuse = [&](std::size_t offset, Diagnostic fault) {
    set_position(fault, document.text_, offset);
    return tl::unexpected(Diagnostics{fault});
  };
  if (index.too_deep_at) {
    return refuse(*index.too_deep_at,
                  {.message = fmt::format("tables and lists nest deeper than the limit of {}", limits::nesting)});
  }
  if (index.too_many_items_at) {
    return refuse(*index.too_many_items_at,
                  {.message = fmt::format("the recipe's lists have more items than the limit of {}", most_items),
                   .hint = "give strokes fewer points, or paint an image in their place"});
  }
  const auto is_table = [](const Entry& entry) { return entry.form != Entry::Form::assignment; };
  if (std::cmp_greater(std::ranges::count_if(index.entries, is_table), most_tables)) {
    return refuse(
        index.entries.back().whole.begin,
        {.message = fmt::format("the recipe has more tables than the limit of {}", most_tables),
         .hint = fmt::format("there is also a limit of {} layers in a stack, {} fields, and {} strokes in a list",
                             limits::layers, limits::fields, limits::strokes)});
  }
  if (index.entries.size() > most_keys) {
    return refuse(index.entries.back().whole.begin,
                  {.message = fmt::format("the recipe has more keys than the limit of {}", most_keys)});
  }
  if (!index.entries.empty() && index.entries.back().path.text().size() > longest_path) {
    return refuse(
        index.entries.back().whole.begin,
        {.message = fmt::format("this key, with its table's name, is longer than the limit of {} bytes", longest_path),
         .hint = "choose a shorter name"});
  }
  if (const auto table = parse_toml(document.text_); !table) return failure(table);
  document.entries_ = std::move(index.entries);
  return document;
}

const Entry* Document::first_under(const Path& path) const {
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) { return entry.path.starts_with(path); });
  return found == entries_.end() ? nullptr : &*found;
}

std::optional<Span> Document::value_span(const Path& path) const {
  if (path.steps.empty()) return std::nullopt;
  if (const Entry* entry = first_under(path)) {
    return entry->path == path && entry->form != Entry::Form::header ? std::optional(entry->value) : std::nullopt;
  }
  const std::optional<std::size_t> position = parse_position(path.steps.back());
  const std::optional<Span> array = position ? value_span(path.parent()) : std::nullopt;
  if (!position || !array || text_[array->begin] != '[') return std::nullopt;
  const std::vector<Span> elements = elements_of(text_, *array);
  return *position < elements.size() ? std::optional(elements[*position]) : std::nullopt;
}

std::optional<std::string_view> Document::find(const Path& path) const {
  const std::optional<Span> span = value_span(path);
  return span ? std::optional(span->in(text_)) : std::nullopt;
}

std::size_t Document::list_size(const Path& list) const {
  if (const std::optional<Span> value = value_span(list)) {
    return text_[value->begin] == '[' ? elements_of(text_, *value).size() : 0;
  }
  const std::size_t depth = list.steps.size();
  return static_cast<std::size_t>(std::ranges::count_if(entries_, [&](const Entry& entry) {
    return entry.path.steps.size() == depth + 1 && entry.is_position(depth) && entry.path.starts_with(list);
  }));
}

Result<Path> Document::resolve(const Path& path) const {
  Path resolved;
  for (const std::string& step : path.steps) {
    const std::size_t size = list_size(resolved);
    std::optional<std::size_t> position = parse_position(step);
    if (size == 0 && (!position || first_under(resolved / step) != nullptr)) {
      resolved = resolved / step;
      continue;
    }
    std::vector<std::string> allowed;
    for (std::size_t item = 0; item < size && position.value_or(size) >= size; ++item) {
      const std::optional<std::string_view> name = find(resolved / item / "name");
      allowed.push_back(name ? unquoted(*name) : std::to_string(item));
      if (allowed.back() == step) position = item;
    }
    if (!position || *position >= size) {
      return failure(fmt::format("'{}' has no item '{}'", resolved.text(), step),
                     size == 0 ? "the recipe has no such list, or it is empty" : suggest(step, allowed));
    }
    resolved = resolved / *position;
  }
  return resolved;
}

void Document::locate(Diagnostic& diagnostic) const {
  std::size_t offset = 0;
  for (Path path = diagnostic.path; !path.steps.empty(); path = path.parent()) {
    const std::optional<Span> value = value_span(path);
    const Entry* entry = first_under(path);
    if (value && (entry == nullptr || !diagnostic.about_key)) {
      offset = value->begin;
      break;
    }
    if (entry != nullptr) {
      const std::size_t step = path.steps.size() - 1;
      offset = entry->is_position(step) ? entry->whole.begin : entry->keys[step - entry->inherited].begin;
      break;
    }
  }
  set_position(diagnostic, text_, offset);
}

}  // namespace knoll
