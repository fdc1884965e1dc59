#include "recipe/encoding.hpp"

namespace knoll {

void append_utf8(std::string& text, std::uint32_t code_point) {
  if (code_point < 0x80) {
    text += static_cast<char>(code_point);
    return;
  }
  unsigned following = 1U + (code_point >= 0x800 ? 1U : 0U) + (code_point >= 0x10000 ? 1U : 0U);
  text += static_cast<char>(0xFF80U >> following | code_point >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80U | (code_point >> (6 * following) & 0x3FU));
}

std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.size() < 2) return std::string(bytes);
  const bool little = bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0);
  const bool big = bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0);
  if (!little && !big) return std::string(bytes);

  const auto unit = [&](std::size_t at) {
    const auto byte = [&](bool second) {
      return std::uint32_t{static_cast<unsigned char>(bytes[second ? at + 1 : at])};
    };
    return byte(little) << 8U | byte(big);
  };
  std::string text;
  for (std::size_t at = unit(0) == 0xFEFF ? 2 : 0; at + 1 < bytes.size(); at += 2) {
    std::uint32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit(at) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace knoll
