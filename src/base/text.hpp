#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace knoll {

bool is_utf8(std::string_view text);

/// A text file's bytes as UTF-8 with no byte order mark. UTF-16 is known by its mark or by its zero bytes.
/// Bytes that are not valid in either are returned as they are.
std::string to_utf8(std::string_view bytes);

/// The number that all of `text` is, apart from white space around it, in any locale. It may be infinite or NaN.
std::optional<double> parse_float(std::string_view text);
/// The same, for a finite number only.
std::optional<double> parse_number(std::string_view text);

}  // namespace knoll
