#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace knoll {

bool is_utf8(std::string_view text);

/// A text file's bytes as UTF-8 with no byte order mark. UTF-16 is known by its mark or by its zero bytes.
/// Bytes that are not valid in either are returned as they are.
std::string to_utf8(std::string_view bytes);

/// Parses the whole of `text` as a number, whatever the locale, ignoring white space around it. The result may be
/// infinite or NaN.
std::optional<double> parse_float(std::string_view text);
/// Like `parse_float`, but rejects infinities and NaN.
std::optional<double> parse_number(std::string_view text);

}  // namespace knoll
