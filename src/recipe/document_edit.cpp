// Each edit of a Document is a few splices of its text, which is then read again.

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "recipe/document.hpp"
#include "recipe/literal.hpp"

namespace knoll {
namespace {

constexpr std::size_t none = std::string::npos;

/// The steps of a path from `first` on as a dotted key. Positions are left out, as a header leaves them out.
std::string dotted(const Path& path, std::size_t first, std::uint64_t position_steps = 0) {
  std::string key;
  for (std::size_t step = first; step < path.steps.size(); ++step) {
    if (step < 64 && (position_steps >> step & 1U) != 0) continue;
    key += (key.empty() ? "" : ".") + key_literal(path.steps[step]);
  }
  return key;
}

tl::unexpected<Diagnostics> missing(const Path& path) {
  return failure(fmt::format("the recipe has no '{}'", path.text()));
}

bool is_header(const Entry& entry) { return entry.form == Entry::Form::header; }

/// From the end of an array's element to the end of its line, if only a comma and a comment stand there.
std::optional<Span> comment_after(std::string_view text, Span element) {
  std::size_t begin = text.find_first_not_of(" \t", element.end);
  begin = text[begin] == ',' ? begin + 1 : element.end;
  if (std::string_view("#\r\n").find(text[text.find_first_not_of(" \t", begin)]) == none) return std::nullopt;
  return Span{begin, text.find_first_of("\r\n", begin)};
}

}  // namespace

std::string Document::newline() const { return text_.find("\r\n") == none ? "\n" : "\r\n"; }

Span Document::lines_of(Span span) const {
  const std::size_t end = text_.find('\n', span.end);
  return {span.begin == 0 ? 0 : text_.rfind('\n', span.begin - 1) + 1, end == none ? text_.size() : end + 1};
}

Span Document::section_of(const Entry& header) const {
  KNOLL_ASSERT(&header >= entries_.data() && &header < entries_.data() + entries_.size());
  const auto place = entries_.begin() + (&header - entries_.data());
  Span span = header.whole;
  for (auto next = place + 1; next != entries_.end() && !is_header(*next); ++next) {
    span.end = std::max(span.end, next->whole.end);
  }
  span = lines_of(span);
  const auto is_comment = [&](std::size_t line) {
    const std::size_t first = text_.find_first_not_of(" \t", line);
    return first != none && text_[first] == '#';
  };
  std::size_t earlier_end = 0;
  for (auto earlier = entries_.begin(); earlier != place; ++earlier)
    earlier_end = std::max(earlier_end, earlier->whole.end);
  while (span.begin > 0) {
    const std::size_t above = lines_of({span.begin - 1, span.begin - 1}).begin;
    if (above < earlier_end || !is_comment(above)) break;
    span.begin = above;
  }
  // Comments that follow the last key belong to the section too, unless they lead straight into the next header.
  std::size_t end = span.end;
  while (is_comment(end)) end = lines_of({end, end}).end;
  const std::size_t after = text_.find_first_not_of(" \t", end);
  if (after == none || text_[after] != '[') span.end = end;
  return span;
}

std::size_t Document::after_sections(const Path& path) const {
  const auto last = std::find_if(entries_.rbegin(), entries_.rend(),
                                 [&](const Entry& entry) { return is_header(entry) && entry.path.starts_with(path); });
  return last == entries_.rend() ? text_.size() : section_of(*last).end;
}

Document::Splice Document::new_lines(std::size_t at, const std::string& lines) const {
  std::string text = at == 0 || text_[at - 1] == '\n' ? "" : newline();
  for (const char letter : lines) text += letter == '\n' ? newline() : std::string(1, letter);
  return {{at, at}, text};
}

Document::Splice Document::add_key(const Path& path, std::string_view value) const {
  KNOLL_ASSERT(!path.steps.empty());
  Path table = path.parent();
  while (!table.steps.empty() && first_under(table) == nullptr) table = table.parent();
  const std::size_t depth = table.steps.size();

  // The new key goes after this anchor: the table's last key or, if it has no keys, its header or its braces.
  const Entry* anchor = nullptr;
  for (const Entry& entry : entries_) {
    if (entry.path == table || (entry.path.starts_with(table) && !is_header(entry) && entry.inherited <= depth)) {
      anchor = &entry;
    }
  }
  const bool wants_section = depth == 0 ? path.steps.size() > 1 : anchor == nullptr;
  if (wants_section) {
    const std::uint64_t positions =
        depth == 0 ? 0 : first_under(table)->position_steps & ((std::uint64_t{1} << depth) - 1);
    return new_lines(
        depth == 0 ? text_.size() : after_sections(table),
        fmt::format("\n[{}]\n{} = {}\n", dotted(path.parent(), 0, positions), key_literal(path.steps.back()), value));
  }
  if (anchor == nullptr) return new_lines(0, fmt::format("{} = {}\n", dotted(path, 0), value));

  const bool is_table = anchor->path == table;
  const std::string pair = fmt::format("{} = {}", dotted(path, is_table ? depth : anchor->inherited), value);
  if (is_table && !is_header(*anchor)) return {anchor->value, "{ " + pair + " }"};
  if (anchor->is_inline) return {{anchor->whole.end, anchor->whole.end}, ", " + pair};
  const Span line = lines_of(anchor->whole);
  return new_lines(line.end, std::string(Span{line.begin, anchor->whole.begin}.in(text_)) + pair + "\n");
}

Document::Splice Document::removal(const Entry& entry) const {
  if (is_header(entry)) {
    Span span = section_of(entry);
    const std::string gap = newline() + newline();
    if (Span{0, span.begin}.in(text_).ends_with(gap)) span.begin -= newline().size();
    return {span, ""};
  }
  const Span lines = lines_of(entry.whole);
  const bool starts_line = text_.find_first_not_of(" \t", lines.begin) == entry.whole.begin;
  const bool has_own_lines = !entry.is_inline || (starts_line && comment_after(text_, entry.whole));
  const std::size_t next = text_.find_first_not_of(" \t", entry.whole.end);
  if (has_own_lines) return {lines, ""};
  if (text_[next] == ',') return {{entry.whole.begin, text_.find_first_not_of(" \t", next + 1)}, ""};
  const std::size_t previous = text_.find_last_not_of(" \t", entry.whole.begin - 1);
  return {{text_[previous] == ',' ? previous : entry.whole.begin, entry.whole.end}, ""};
}

Status Document::apply(std::vector<Splice> splices, const Path& about) {
  // Splicing from the end backwards keeps the offsets of the remaining splices valid.
  std::ranges::sort(splices, std::greater(), [](const Splice& splice) { return splice.span.begin; });
  std::string edited = text_;
  for (const Splice& splice : splices)
    edited.replace(splice.span.begin, splice.span.end - splice.span.begin, splice.text);
  Result<Document> result = parse(edited);
  if (!result) {
    const Diagnostic& cause = result.error().front();
    return failure(fmt::format("cannot change '{}': {}", about.text(), cause.message), cause.hint);
  }
  *this = std::move(*result);
  return {};
}

Status Document::set(const Path& path, std::string_view value) {
  const Result<Path> target = resolve(path);
  if (!target) return failure(target);
  if (target->steps.empty()) return failure("the path is empty");
  const std::string alone = "value = " + std::string(value);
  if (const Index index = index_toml(alone); index.entries.empty() || index.entries[0].value.end != alone.size()) {
    return failure(fmt::format("cannot set '{}': {} is not one TOML value", path.text(), value));
  }
  if (const std::optional<Span> span = value_span(*target)) return apply({{*span, std::string(value)}}, path);
  if (const Entry* entry = first_under(*target)) {
    if (entry->is_position(target->steps.size() - 1)) {
      return failure(fmt::format("'{}' is a table", path.text()),
                     fmt::format("set one of its keys: {}.KEY", path.text()));
    }
    Document emptied = *this;
    Status status = emptied.remove(*target).and_then([&] { return emptied.set(*target, value); });
    if (status) *this = std::move(emptied);
    return status;
  }
  for (Path outer = target->parent(); !outer.steps.empty(); outer = outer.parent()) {
    if (const std::optional<std::string_view> written = find(outer); written && !written->starts_with('{')) {
      return failure(fmt::format("cannot set '{}': '{}' is not a table", path.text(), outer.text()));
    }
    if (first_under(outer) != nullptr) break;
  }
  return apply({add_key(*target, value)}, path);
}

Status Document::remove(const Path& path) {
  const Result<Path> target = resolve(path);
  if (!target) return failure(target);
  if (target->steps.empty() || first_under(*target) == nullptr) return missing(path);
  // Entries are removed from last to first, so that no removal shifts an entry that is still to be removed.
  Document edited = *this;
  const auto is_outermost = [&](const Entry& entry) {
    return entry.path.starts_with(*target) && entry.inherited < target->steps.size();
  };
  for (std::size_t i = entries_.size(); i-- > 0;) {
    if (!is_outermost(entries_[i])) continue;
    if (Status status = edited.apply({edited.removal(edited.entries_[i])}, path); !status) return status;
  }
  *this = std::move(edited);
  return {};
}

Status Document::rename(const Path& path, std::string_view key) {
  const Result<Path> target = resolve(path);
  if (!target) return failure(target);
  if (target->steps.empty() || first_under(*target) == nullptr) return missing(path);
  const std::size_t step = target->steps.size() - 1;
  if (first_under(*target)->is_position(step)) return set(*target / "name", in_quotes(key));
  if (key != target->steps.back() && first_under(target->parent() / key) != nullptr) {
    return failure(fmt::format("the recipe already has '{}'", (target->parent() / key).text()));
  }
  std::vector<Splice> splices;
  for (const Entry& entry : entries_) {
    if (entry.path.starts_with(*target) && entry.inherited <= step) {
      splices.push_back({entry.keys[step - entry.inherited], key_literal(key)});
    }
  }
  return apply(splices, path);
}

Status Document::insert(const Path& list, std::size_t position, const Members& members) {
  const Result<Path> target = resolve(list);
  if (!target) return failure(target);
  const std::size_t size = list_size(*target);
  if (position > size) return failure(fmt::format("'{}' has only {} items", list.text(), size));
  std::string lines;
  std::string braced;
  for (const auto& [key, value] : members) {
    lines += fmt::format("{} = {}\n", key_literal(key), value);
    braced += fmt::format("{} {} = {}", braced.empty() ? "" : ",", key_literal(key), value);
  }
  braced = "{" + braced + " }";

  Path outer = *target;
  while (!outer.steps.empty() && first_under(outer) == nullptr) outer = outer.parent();
  const Entry* known = outer.steps.empty() ? nullptr : first_under(outer);
  Splice splice;
  if (const std::optional<Span> last = size > 0 ? value_span(*target / (size - 1)) : std::nullopt) {
    const Span line = lines_of(*last);
    const std::string indent(Span{line.begin, last->begin}.in(text_));
    const bool own_line = indent.find_first_not_of(" \t") == none;
    const std::optional<Span> comment = own_line ? comment_after(text_, *last) : std::nullopt;
    splice = {{last->end, last->end}, ", " + braced};
    if (comment)
      splice = {{last->end, comment->end}, "," + std::string(comment->in(text_)) + newline() + indent + braced + ","};
  } else if (size == 0 && known != nullptr && !is_header(*known)) {
    return set(*target, "[" + braced + "]");
  } else {
    const std::uint64_t positions =
        known == nullptr ? 0 : known->position_steps & ((std::uint64_t{1} << outer.steps.size()) - 1);
    splice = new_lines(known == nullptr ? text_.size() : after_sections(outer),
                       fmt::format("\n[[{}]]\n{}", dotted(*target, 0, positions), lines));
  }
  Document edited = *this;
  Status status = edited.apply({splice}, list).and_then([&] { return edited.move(*target, size, position); });
  if (status) *this = std::move(edited);
  return status;
}

Status Document::move(const Path& list, std::size_t from, std::size_t to) {
  const Result<Path> target = resolve(list);
  if (!target) return failure(target);
  const std::size_t size = list_size(*target);
  if (std::max(from, to) >= size) return failure(fmt::format("'{}' has only {} items", list.text(), size));

  // The texts of the items from `from` to `to` rotate by one place. Whatever stands between them stays.
  std::vector<Span> items;
  std::vector<Span> comments;
  for (std::size_t item = std::min(from, to); item <= std::max(from, to); ++item) {
    if (const std::optional<Span> value = value_span(*target / item)) {
      items.push_back(*value);
      if (const std::optional<Span> comment = comment_after(text_, *value)) comments.push_back(*comment);
      continue;
    }
    const Span lines{section_of(*first_under(*target / item)).begin, after_sections(*target / item)};
    if (std::ranges::any_of(entries_, [&](const Entry& entry) {
          return entry.whole.begin > lines.begin && entry.whole.begin < lines.end &&
                 !entry.path.starts_with(*target / item);
        })) {
      return failure(fmt::format("cannot move '{}': other tables stand among its own", (*target / item).text()));
    }
    items.push_back({lines.begin, text_.find_last_not_of("\r\n", lines.end - 1) + 1});
  }
  if (comments.size() != items.size()) comments.clear();
  std::vector<Splice> splices;
  for (const std::vector<Span>& spans : {items, comments}) {
    for (std::size_t i = 0; i < spans.size(); ++i) {
      const std::size_t source = (i + (from < to ? 1 : spans.size() - 1)) % spans.size();
      splices.push_back({spans[i], std::string(spans[source].in(text_))});
    }
  }
  return apply(splices, list);
}

}  // namespace knoll
