#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

/// Bytes of a text.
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
  std::size_t inherited = 0;         ///< How many steps come from the table that it stands in.
  std::vector<Span> keys;            ///< One for each step after those; empty for a position.
  Span whole;
  Span value;

  [[nodiscard]] bool is_position(std::size_t step) const { return (position_steps >> step & 1U) != 0; }
};

struct Index {
  std::vector<Entry> entries;  ///< In the order of the text. They stop early if the text is not TOML.
  std::optional<std::size_t> too_deep_at;
  std::optional<std::size_t> too_many_items_at;
};

Index index_toml(std::string_view text);

/// The values in the array at `array`.
std::vector<Span> elements_of(std::string_view text, Span array);

}  // namespace knoll
