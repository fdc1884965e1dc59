#include "recipe/index.hpp"

#include <algorithm>
#include <map>

#include "base/assert.hpp"
#include "base/limits.hpp"
#include "recipe/literal.hpp"
#include "recipe/syntax.hpp"

namespace knoll {
namespace {

/// Finds the pieces of a TOML text, and leaves validation to toml++. A method that scans a piece returns false if the
/// text is malformed or over a limit, which ends the scan.
class Scanner {
 public:
  Scanner(std::string_view text, std::size_t start) : text_(text), at_(start) {}

  Index scan() {
    Entry section;
    for (skip_blank(); at_ < text_.size(); skip_blank()) {
      if (!(peek() == '[' ? header(section) : assignment(section, false, 0))) break;
    }
    return std::move(index_);
  }

  /// Reads an array. Its inline tables become entries if it has an `owner`.
  bool array(const Entry* owner, std::size_t depth, std::vector<Span>* spans) {
    ++at_;
    for (std::size_t position = 0; skip_blank(), !take(']'); ++position) {
      const std::size_t begin = at_;
      if (++items_ > most_items) {
        index_.too_many_items_at = at_;
        return false;
      }
      if (owner != nullptr && peek() == '{') {
        Entry element = child_of(*owner, Entry::Form::element, true);
        add_position(element, position);
        if (!value_of(std::move(element), depth + 1) || ++tables_ > most_tables) return false;
      } else if (!value(nullptr, depth + 1)) {
        return false;
      }
      if (spans != nullptr) spans->push_back({begin, at_});
      skip_blank();
      take(',');
    }
    return true;
  }

 private:
  [[nodiscard]] char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
  bool take(char wanted) { return peek() == wanted && (++at_, true); }
  void skip_until(std::string_view stops) { at_ = std::min(text_.find_first_of(stops, at_), text_.size()); }
  void skip_any(std::string_view these) { at_ = std::min(text_.find_first_not_of(these, at_), text_.size()); }

  void skip_blank() {
    for (skip_any(" \t\r\n"); peek() == '#'; skip_any(" \t\r\n")) skip_until("\n");
  }

  bool within_limit(std::size_t depth) {
    if (depth > limits::nesting) index_.too_deep_at = at_;
    return depth <= limits::nesting;
  }

  [[nodiscard]] bool can_keep(const Entry& last) const {
    return index_.entries.size() <= most_keys && last.path.text().size() <= longest_path;
  }

  [[nodiscard]] Entry child_of(const Entry& parent, Entry::Form form, bool is_inline) const {
    return {form, is_inline, parent.path, parent.position_steps, parent.path.steps.size(), {}, {at_, at_}, {}};
  }

  static void add_position(Entry& entry, std::size_t position) {
    KNOLL_ASSERT(entry.path.steps.size() < 64);
    entry.position_steps |= std::uint64_t{1} << entry.path.steps.size();
    entry.path.steps.push_back(std::to_string(position));
    entry.keys.emplace_back();
  }

  bool string() {
    const char quote = peek();
    const std::string fence(text_.substr(at_, 3) == std::string(3, quote) ? 3 : 1, quote);
    for (at_ += fence.size(); at_ < text_.size(); at_ += quote == '"' && peek() == '\\' ? 2U : 1U) {
      if (text_.substr(at_, fence.size()) != fence) continue;
      at_ += fence.size();
      if (fence.size() == 3) skip_any(fence);
      return true;
    }
    return false;
  }

  bool key_step(Entry& entry) {
    skip_any(" \t");
    const std::size_t begin = at_;
    if (peek() == '"' || peek() == '\'') {
      if (!string()) return false;
    } else {
      skip_until(" \t\r\n.=]#,{}[");
    }
    entry.keys.push_back({begin, at_});
    entry.path.steps.push_back(unquoted(entry.keys.back().in(text_)));
    const bool found = at_ > begin;
    skip_any(" \t");
    return found && within_limit(entry.path.steps.size());
  }

  bool header(Entry& section) {
    section = child_of({}, Entry::Form::header, false);
    ++at_;
    const bool is_list = take('[');
    for (bool more = true; more;) {
      if (!key_step(section)) return false;
      more = take('.');
      if (is_list && !more) ++list_sizes_[section.path.steps];
      const auto list = list_sizes_.find(section.path.steps);
      if (list != list_sizes_.end()) add_position(section, list->second - 1);
    }
    if (!take(']') || (is_list && !take(']'))) return false;
    section.whole.end = at_;
    index_.entries.push_back(section);
    return ++tables_ <= most_tables && can_keep(section);
  }

  bool assignment(const Entry& table, bool is_inline, std::size_t depth, bool record = true) {
    Entry entry = child_of(table, Entry::Form::assignment, is_inline);
    for (bool more = true; more; more = take('.')) {
      if (!key_step(entry)) return false;
    }
    if (!take('=')) return false;
    skip_any(" \t");
    depth += entry.keys.size();
    return record ? value_of(std::move(entry), depth) : value(nullptr, depth);
  }

  /// Scans an entry's value. The entry's slot is reserved first, so that it precedes the entries nested in the value.
  bool value_of(Entry entry, std::size_t depth) {
    const std::size_t slot = index_.entries.size();
    index_.entries.emplace_back();
    entry.value.begin = at_;
    const bool read = can_keep(entry) && value(&entry, depth);
    entry.value.end = entry.whole.end = at_;
    index_.entries[slot] = std::move(entry);
    return read;
  }

  bool value(const Entry* owner, std::size_t depth) {
    if (!within_limit(depth)) return false;
    if (peek() == '"' || peek() == '\'') return string();
    if (peek() == '[') return array(owner, depth, nullptr);
    if (take('{')) {
      for (skip_blank(); !take('}'); skip_blank()) {
        if (!assignment(owner != nullptr ? *owner : Entry{}, true, depth, owner != nullptr)) return false;
        skip_blank();
        take(',');
      }
      return true;
    }
    const std::size_t begin = at_;
    skip_until(",]}#\r\n");
    while (at_ > begin && (text_[at_ - 1] == ' ' || text_[at_ - 1] == '\t')) --at_;
    return at_ > begin;
  }

  std::string_view text_;
  std::size_t at_;
  Index index_;
  std::size_t tables_ = 0;
  std::size_t items_ = 0;
  std::map<std::vector<std::string>, std::size_t> list_sizes_;
};

}  // namespace

Index index_toml(std::string_view text) { return Scanner(text, 0).scan(); }

std::vector<Span> elements_of(std::string_view text, Span array) {
  KNOLL_ASSERT(array.begin < text.size() && text[array.begin] == '[');
  std::vector<Span> spans;
  Scanner(text, array.begin).array(nullptr, 0, &spans);
  return spans;
}

}  // namespace knoll
