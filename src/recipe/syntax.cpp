#include "recipe/syntax.hpp"

#include <algorithm>

#include "recipe/literal.hpp"

namespace knoll {
namespace {

std::string_view line_of(std::string_view text, std::size_t number) {
  for (; number > 1 && text.find('\n') != text.npos; --number) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// A comment may hold anything. A `#` right after `=` stays, since it is likely a colour without its quotes.
std::string_view without_comment(std::string_view line) {
  char quote = 0;
  char last = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char letter = line[i];
    if (quote == 0 && letter == '#' && last != '=' && i > 0 && (line[i - 1] == ' ' || line[i - 1] == '\t'))
      return line.substr(0, i);
    if ((letter == '"' || letter == '\'') && (quote == 0 || quote == letter)) quote = quote == 0 ? letter : '\0';
    if (letter != ' ') last = letter;
  }
  return line;
}

std::string likely_cause(std::string_view whole_line, std::string_view description) {
  const std::string_view line = without_comment(whole_line);
  const auto has = [&](std::string_view part) { return line.find(part) != line.npos; };
  if (description.find("utf-8") != description.npos)
    return "the file is not text in UTF-8; if it is a recipe, save it again as UTF-8";
  if (whole_line.substr(0, whole_line.size() - 1).find('\r') != line.npos)
    return "the lines end in CR alone; save the file with LF or CRLF";
  if (has("“") || has("”") || has("‘") || has("’") || has("„")) return "these are curly quotes; use straight ones: \"";
  if (has("\u00A0")) return "the line has a no-break space; use a plain space";
  if (has("−") || has("–")) return "the line has a typographic dash; write a minus sign as -";
  if (description.find("redefine") != description.npos) {
    return "a key or [table] may stand only once; each layer or material begins with its own [[name]] line";
  }
  if (has("\\")) return "a backslash in double quotes starts an escape; write paths with / or in 'single quotes'";
  const std::size_t equals = line.find('=');
  if (equals == line.npos) return "a line is `key = value`, a [table], a [[list item]] or a # comment";

  std::string_view value = line.substr(equals + 1);
  value.remove_prefix(std::min(value.find_first_not_of(" \t"), value.size()));
  if (value.starts_with('#')) return "# starts a comment; put a colour in quotes, as in \"#c08040\"";
  value = value.substr(0, value.find_first_of("#\r"));
  value = value.substr(0, value.find_last_not_of(" \t") + 1);
  if (value.empty()) return "the value is missing";
  if (lower_case(value) == "true" || lower_case(value) == "false")
    return "write " + lower_case(value) + " in lower case";
  if (value.ends_with('%')) return "put a share in quotes: " + in_quotes(value);
  const bool is_bracketed = value[0] == '[' || value[0] == '{';
  for (std::size_t i = 0; i < value.size() && value[0] != '"'; ++i) {
    const bool digit_before = i > 0 && is_digit(value[i - 1]);
    const bool digit_after = i + 1 < value.size() && is_digit(value[i + 1]);
    if (value[i] == ';' && is_bracketed)
      return "commas part the items of a list, and a number has a decimal point: write [0.5, 2]";
    if (value[i] == ',' && digit_before && digit_after &&
        (!is_bracketed || description.find("leading zero") != description.npos)) {
      return "a number has a decimal point, not a decimal comma, and no separators: write 0.5 or 1500";
    }
    if (value[i] == '.' && digit_before != digit_after) {
      return "a decimal point needs a digit on both sides: write 0.5 or 5.0";
    }
  }
  if (is_digit(value[0]) || value[0] == '-') return "write a number alone: no unit, no spaces and no leading zeros";
  if (!is_bracketed && value[0] != '"' && value[0] != '\'') return "put text in quotes: " + in_quotes(value);
  return "check that quotes and brackets are closed, and that commas stand between the items";
}

}  // namespace

Result<toml::table> parse_toml(std::string_view text) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const toml::source_position where = error.source().begin;
    std::string_view description = error.description();
    if (const std::size_t colon = description.find(": "); colon != description.npos)
      description.remove_prefix(colon + 2);
    return tl::unexpected(Diagnostics{{.message = "this is not valid TOML: " + std::string(description),
                                       .hint = likely_cause(line_of(text, where.line), description),
                                       .line = static_cast<int>(where.line),
                                       .column = static_cast<int>(where.column)}});
  }
}

}  // namespace knoll
