#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <tl/expected.hpp>
#include <vector>

namespace knoll {

/// The location of a value in a recipe. Each step is a key, or a position in a list written as a decimal number.
struct Path {
  std::vector<std::string> steps;

  [[nodiscard]] Path operator/(std::string_view key) const;
  [[nodiscard]] Path operator/(std::size_t position) const;
  [[nodiscard]] Path first(std::size_t count) const;
  /// The parent of the empty path is the empty path.
  [[nodiscard]] Path parent() const { return first(steps.size() - 1); }
  [[nodiscard]] bool starts_with(const Path& prefix) const;
  /// The steps joined by dots, as `--set` takes them.
  [[nodiscard]] std::string text() const;
  bool operator==(const Path&) const = default;
};

enum class Severity : std::uint8_t { error, warning };

struct Diagnostic {
  std::string message;
  std::string hint = {};  ///< What is allowed, or the nearest valid spelling.
  Path path = {};         ///< Where in the recipe; the recipe turns it into a line and column.
  /// Whether the message should point at the key at `path` rather than at its value.
  bool about_key = false;
  Severity severity = Severity::error;
  std::string file = {};
  int line = 0;  ///< From 1, like `column`, which counts code points. 0 if unknown.
  int column = 0;
};

using Diagnostics = std::vector<Diagnostic>;

template <class T>
using Result = tl::expected<T, Diagnostics>;
using Status = Result<void>;

tl::unexpected<Diagnostics> failure(std::string message, std::string hint = {});

/// Forwards the diagnostics of a failed result, so that a function with another result type can return them.
template <class T>
tl::unexpected<Diagnostics> failure(const Result<T>& failed) {
  return tl::unexpected(failed.error());
}

bool has_errors(const Diagnostics& diagnostics);

/// `file:line:column: error: message`, with the hint on a second line.
std::string to_text(const Diagnostic& diagnostic);

/// The candidate that `word` is most likely a misspelling of; empty if none is close.
std::string nearest_spelling(std::string_view word, std::span<const std::string> candidates);

/// A hint for a `word` that is not among `allowed`: the nearest spelling, then the choices.
std::string suggest(std::string_view word, std::span<const std::string> allowed);

std::string lower_case(std::string_view text);

}  // namespace knoll
