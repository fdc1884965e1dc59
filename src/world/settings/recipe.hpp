#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recipe/document.hpp"
#include "world/settings/formats.hpp"
#include "world/settings/settings.hpp"

namespace knoll {

/// A recipe's text, which is the only truth about a world. Undo is an earlier copy.
///
/// Its edits are those of a Document, made safe for the world: before anything gets another name or place, the salt
/// that came from the old one is written out, and what refers to a renamed field, zone or material follows it.
class Recipe {
 public:
  /// Fails only if the text is not TOML. `file` is what messages call it.
  static Result<Recipe> parse(std::string_view bytes, std::string file);

  [[nodiscard]] const std::string& text() const { return document_.text(); }
  /// Whether the text gives a value there.
  [[nodiscard]] bool has(const Path& path) const { return document_.has(path); }
  /// Whatever has a fault keeps its default. The faults have paths, which `locate` turns into places.
  /// A recipe of an older format is migrated as it is read, and its text stays as it is.
  [[nodiscard]] Settings read(Diagnostics& faults, std::span<const FormerDefault> migrations = former_defaults()) const;
  /// Rewrites it in the newest format, with its comments and its world. It fails if a value cannot be read.
  Status upgrade(std::span<const FormerDefault> migrations = former_defaults());
  /// Adds file, line and column, and sorts by them.
  void locate(Diagnostics& faults) const;

  /// `value` is TOML, or else is taken as text.
  Status set(const Path& path, std::string_view value);
  /// Like `set`, for a change that is not in the file: a fault in it is reported under `origin`, and other faults
  /// keep the file's line numbers.
  Status set_from(const std::string& origin, const Path& path, std::string_view value);
  Status insert(const Path& list, std::size_t position, Document::Members members);
  Status remove(const Path& path);
  Status move(const Path& list, std::size_t from, std::size_t to);
  /// Renames a field, a zone, or an item of a list.
  Status rename(const Path& path, std::string_view name);

 private:
  Recipe(Document document, std::string file) : document_(std::move(document)), file_(std::move(file)) {}

  template <class Edit>
  Status edit(const Path& path, const Edit& change);

  Document document_;
  std::string file_;
  std::optional<Document> as_in_file_;
  std::vector<std::pair<Path, std::string>> origins_;
};

}  // namespace knoll
