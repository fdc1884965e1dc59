#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

/// A range of byte offsets in a text. It includes `begin` and not `end`.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

/// Something written in a TOML text, and where. toml++ keeps no comments and no byte offsets, which edits need.
struct Entry {
  enum class Form : std::uint8_t {
    header,      ///< `[table]` or `[[list]]`
    assignment,  ///< `key = value`, on a line of its own or in an inline table
    element,     ///< An inline table in an array
  };

  Form form = Form::header;
  bool is_inline = false;
  Path path;
  std::uint64_t position_steps = 0;  ///< Bit n is set if step n of the path is a position in a list.
  std::size_t inherited = 0;         ///< How many leading steps come from the enclosing table.
  std::vector<Span> keys;            ///< The key of each later step; empty for a position.
  Span whole;
  Span value;

  [[nodiscard]] bool is_position(std::size_t step) const { return (position_steps >> step & 1U) != 0; }
};

struct Index {
  std::vector<Entry> entries;  ///< In the order of the text. They stop early if the text is not TOML.
  std::optional<std::size_t> too_deep_at;
  std::optional<std::size_t> too_many_items_at;
};

/// Finds the byte ranges of all headers, assignments and inline tables. It does not validate the text.
Index index_toml(std::string_view text);

/// The range of each value in an array. `array` starts at the opening bracket.
std::vector<Span> elements_of(std::string_view text, Span array);

}  // namespace knoll
