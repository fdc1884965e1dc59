// ICU and utf8proc would have to be built for each target, and the runtime cross-compiles from headers alone. So the
// tables come from the Unicode Character Database, through cmake/Unicode.cmake.

#include "base/unicode.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <map>

namespace knoll {
namespace {

struct Character {
  char32_t code;
  int order;       ///< Its canonical combining class. A letter has 0.
  char32_t first;  ///< With `second`, what it decomposes into. Either may be 0.
  char32_t second;
};

// Defines `characters`, sorted by code, and `never_composed`.
#include "unicode_tables.inc"

// Hangul syllables are composed by arithmetic.
constexpr char32_t first_syllable = 0xAC00;
constexpr char32_t first_lead = 0x1100;
constexpr char32_t first_vowel = 0x1161;
constexpr char32_t no_tail = 0x11A7;
constexpr char32_t leads = 19;
constexpr char32_t vowels = 21;
constexpr char32_t tails = 28;

Character character_of(char32_t code) {
  const auto* const found = std::ranges::lower_bound(characters, code, {}, &Character::code);
  return found != std::end(characters) && found->code == code ? *found : Character{code, 0, 0, 0};
}

int order_of(char32_t code) { return character_of(code).order; }

void decompose(char32_t code, std::u32string& codes) {
  const Character character = character_of(code);
  if (character.first == 0) return codes.push_back(code);
  decompose(character.first, codes);
  if (character.second != 0) decompose(character.second, codes);
}

/// The one character that stands for two, or 0.
char32_t composite_of(char32_t first, char32_t second) {
  if (first - first_lead < leads && second - first_vowel < vowels)
    return first_syllable + ((first - first_lead) * vowels + second - first_vowel) * tails;
  const char32_t syllable = first - first_syllable;
  if (syllable < leads * vowels * tails && syllable % tails == 0 && second - no_tail - 1 < tails - 1)
    return first + second - no_tail;
  static const auto composites = [] {
    std::map<std::pair<char32_t, char32_t>, char32_t> all;
    for (const Character& character : characters) {
      if (character.second != 0 && std::ranges::count(never_composed, character.code) == 0)
        all[{character.first, character.second}] = character.code;
    }
    return all;
  }();
  const auto found = composites.find({first, second});
  return found == composites.end() ? 0 : found->second;
}

}  // namespace

std::string composed(std::string_view text) {
  // Nothing below U+0300, whose first byte is 0xCC, is ever changed.
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0xCC; })) return std::string(text);
  std::u32string codes;
  for (auto next = text.begin(); next != text.end();) decompose(utf8::next(next, text.end()), codes);
  for (auto run = codes.begin(); run != codes.end();) {
    const auto end = std::find_if(run + 1, codes.end(), [](char32_t code) { return order_of(code) == 0; });
    std::ranges::stable_sort(run, end, {}, order_of);
    run = end;
  }

  std::u32string joined;
  std::size_t letter = std::u32string::npos;
  for (const char32_t code : codes) {
    const bool reaches_letter =
        letter != std::u32string::npos && (letter + 1 == joined.size() || order_of(joined.back()) < order_of(code));
    if (const char32_t composite = reaches_letter ? composite_of(joined[letter], code) : 0) {
      joined[letter] = composite;
      continue;
    }
    if (order_of(code) == 0) letter = joined.size();
    joined.push_back(code);
  }
  std::string result;
  utf8::utf32to8(joined.begin(), joined.end(), std::back_inserter(result));
  return result;
}

}  // namespace knoll
