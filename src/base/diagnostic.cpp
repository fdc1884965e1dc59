#include "base/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace knoll {
namespace {

/// Counts the insertions, deletions, replacements and swaps of adjacent letters that turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<std::size_t>> cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      const std::size_t replace = cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      cost[i][j] = std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

Path Path::operator/(std::string_view key) const {
  Path longer = *this;
  longer.steps.emplace_back(key);
  return longer;
}

Path Path::operator/(std::size_t position) const { return *this / std::to_string(position); }

Path Path::first(std::size_t count) const {
  return {{steps.begin(), steps.begin() + static_cast<std::ptrdiff_t>(std::min(count, steps.size()))}};
}

bool Path::starts_with(const Path& prefix) const {
  return prefix.steps.size() <= steps.size() && std::equal(prefix.steps.begin(), prefix.steps.end(), steps.begin());
}

std::string Path::text() const {
  std::string joined;
  for (const std::string& step : steps) {
    if (&step != steps.data()) joined += '.';
    joined += step.find('.') == std::string::npos ? step : '"' + step + '"';
  }
  return joined;
}

tl::unexpected<Diagnostics> failure(std::string message, std::string hint) {
  return tl::unexpected(Diagnostics{{.message = std::move(message), .hint = std::move(hint)}});
}

bool has_errors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

std::string to_text(const Diagnostic& diagnostic) {
  std::string text = diagnostic.file;
  if (diagnostic.line > 0) text += fmt::format(":{}:{}", diagnostic.line, diagnostic.column);
  if (!text.empty()) text += ": ";
  text += diagnostic.severity == Severity::error ? "error: " : "warning: ";
  text += diagnostic.message;
  if (!diagnostic.hint.empty()) text += "\n  " + diagnostic.hint;
  return text;
}

std::string nearest_spelling(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest = 64;
  const std::string lower = lower_case(word.substr(0, longest));
  std::string nearest;
  std::size_t least = lower.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    const std::string other = lower_case(std::string_view(candidate).substr(0, longest));
    std::size_t distance = edit_distance(lower, other);
    const bool contained = other.find(lower) != std::string::npos || lower.find(other) != std::string::npos;
    if (contained && std::min(lower.size(), other.size()) >= 4) distance = std::min<std::size_t>(distance, 2);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string> allowed) {
  constexpr std::size_t most_listed = 40;
  const std::string nearest = nearest_spelling(word, allowed);
  std::string hint = nearest.empty() ? "allowed: " : fmt::format("did you mean '{}'? Allowed: ", nearest);
  for (std::size_t i = 0; i < std::min(allowed.size(), most_listed); ++i) hint += (i > 0 ? ", " : "") + allowed[i];
  if (allowed.size() > most_listed) hint += ", ...";
  return hint;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

}  // namespace knoll
