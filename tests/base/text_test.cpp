#include "base/text.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "base/unicode.hpp"
#include "support/system.hpp"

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

/// The lines are each character alone, then decomposed, and then among accents that are out of order.
TEST(Text, ComposingAgreesWithJavaScriptForEveryCharacterThatDecomposes) {
  const Outcome outcome = Folder().run(R"(node -e '
    for (let code = 0xC0; code < 0x30000; ++code) {
      const one = String.fromCodePoint(code), apart = one.normalize("NFD");
      // Later versions of Unicode have added characters in this range.
      if (apart === one || (code > 0xFFFF && code < 0x1D000)) continue;
      for (const text of [one, apart, `a${one}\u0301\u0323\u11A8`]) console.log(`${text}\n${text.normalize("NFC")}`);
    }')");
  std::istringstream lines(outcome.out);
  int count = 0;
  for (std::string text, expected; std::getline(lines, text) && std::getline(lines, expected); ++count)
    ASSERT_EQ(composed(text), expected) << text;
  EXPECT_GT(count, 39'000) << outcome.err;
}

TEST(Text, ANumberIsAllOfItsText) {
  EXPECT_EQ(parse_number(" -1.5e3 "), -1500);
  EXPECT_EQ(parse_number("0.1"), 0.1);
  for (const char* text : {"", " ", "1,5", "3 m", "nan", "inf", "1e999"}) EXPECT_FALSE(parse_number(text)) << text;
  EXPECT_TRUE(std::isnan(parse_float("nan").value_or(0)));
}

}  // namespace
}  // namespace knoll::test
