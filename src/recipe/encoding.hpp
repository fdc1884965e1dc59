#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace knoll {

void append_utf8(std::string& text, std::uint32_t code_point);

/// A text file's bytes as UTF-8 with no byte order mark. UTF-16 is known by its mark or by its zero bytes.
std::string to_utf8(std::string_view bytes);

}  // namespace knoll
