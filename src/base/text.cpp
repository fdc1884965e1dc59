#include "base/text.hpp"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace knoll {

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.size() < 2) return std::string(bytes);
  const bool is_little = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  const bool is_big = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  if (!is_little && !is_big) return std::string(bytes);

  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t i = 0; i < units.size(); ++i) {
    const auto byte = [&](bool is_second) { return static_cast<unsigned char>(bytes[2 * i + (is_second ? 1 : 0)]); };
    units[i] = static_cast<char16_t>(256 * byte(is_little) + byte(is_big));
  }
  try {
    std::string text;
    utf8::utf16to8(units.begin() + (units[0] == u'\uFEFF' ? 1 : 0), units.end(), std::back_inserter(text));
    return text;
  } catch (const utf8::exception&) {
    return std::string(bytes);
  }
}

std::optional<double> parse_float(std::string_view text) {
  constexpr std::string_view space = " \t\n\v\f\r";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  text = text.substr(0, text.find_last_not_of(space) + 1);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = fast_float::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  const std::optional<double> number = parse_float(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

}  // namespace knoll
