#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "recipe/index.hpp"

namespace knoll {

/// A valid TOML text that is edited in place: comments, order, spacing and line endings stay as they are.
/// In a path an item of a list goes by its position or its `name`. An edit that fails changes nothing.
class Document {
 public:
  /// Pairs of a key and a value written as TOML.
  using Members = std::vector<std::pair<std::string, std::string>>;

  static Result<Document> parse(std::string_view bytes);

  [[nodiscard]] const std::string& text() const { return text_; }

  /// The same path with each list item's name replaced by its position. The path's last keys need not exist, but every
  /// list item on the way must.
  [[nodiscard]] Result<Path> resolve(const Path& path) const;
  [[nodiscard]] bool has(const Path& path) const { return first_under(path) != nullptr; }
  /// A value as it is written.
  [[nodiscard]] std::optional<std::string_view> find(const Path& path) const;
  [[nodiscard]] std::size_t list_size(const Path& list) const;
  /// Gives the diagnostic the line and column of its path, or of the nearest table around it.
  void locate(Diagnostic& diagnostic) const;

  Status set(const Path& path, std::string_view value);
  Status remove(const Path& path);
  Status rename(const Path& path, std::string_view key);
  Status insert(const Path& list, std::size_t position, const Members& members);
  /// Afterwards the item is at position `to`. Its comments go with it.
  Status move(const Path& list, std::size_t from, std::size_t to);

 private:
  struct Splice {
    Span span;
    std::string text;
  };

  Document() = default;

  /// The first entry at or under a path; null if there is none.
  [[nodiscard]] const Entry* first_under(const Path& path) const;
  [[nodiscard]] std::optional<Span> value_span(const Path& path) const;
  [[nodiscard]] std::string newline() const;
  [[nodiscard]] Span lines_of(Span span) const;
  /// A header's lines: the comments right above it, itself, and its assignments.
  [[nodiscard]] Span section_of(const Entry& header) const;
  /// The offset just after the last section under `path`, where a new section can be inserted.
  [[nodiscard]] std::size_t after_sections(const Path& path) const;
  [[nodiscard]] Splice new_lines(std::size_t at, const std::string& lines) const;
  [[nodiscard]] Splice add_key(const Path& path, std::string_view value) const;
  [[nodiscard]] Splice removal(const Entry& entry) const;
  Status apply(std::vector<Splice> splices, const Path& about);

  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace knoll
