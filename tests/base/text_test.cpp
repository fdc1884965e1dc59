#include "base/text.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace knoll::test {
namespace {

TEST(Text, EachEncodingThatEditorsSaveBecomesUtf8) {
  using namespace std::string_view_literals;
  const std::string_view expected = "a\xC3\xAA\xF0\x9F\x8C\x8B";  // U+0061, U+00EA and U+1F30B.
  for (const std::string_view saved :
       {expected, "\xEF\xBB\xBF\x61\xC3\xAA\xF0\x9F\x8C\x8B"sv, "\xFF\xFE\x61\0\xEA\0\x3C\xD8\x0B\xDF"sv,
        "\xFE\xFF\0\x61\0\xEA\xD8\x3C\xDF\x0B"sv, "a\0\xEA\0\x3C\xD8\x0B\xDF"sv})
    EXPECT_EQ(to_utf8(saved), expected);
  for (const std::string_view broken : {"for\xEAt", "\xC0\x80", "\xED\xA0\x80", "\xF0\x9F"}) {
    EXPECT_FALSE(is_utf8(broken));
    EXPECT_EQ(to_utf8(broken), broken);
  }
}

TEST(Text, ANumberIsAllOfItsText) {
  EXPECT_EQ(parse_number(" -1.5e3 "), -1500);
  EXPECT_EQ(parse_number("0.1"), 0.1);
  for (const char* text : {"", " ", "1,5", "3 m", "nan", "inf", "1e999"}) EXPECT_FALSE(parse_number(text)) << text;
  EXPECT_TRUE(std::isnan(parse_float("nan").value_or(0)));
}

}  // namespace
}  // namespace knoll::test
