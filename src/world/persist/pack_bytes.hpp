// The plain values in a pack.
#pragma once

#include <optional>

#include "base/bytes.hpp"
#include "scene/image.hpp"

namespace knoll {

/// Each `put_` function of a pack mirrors a `get_` function. Change them together.
class PackWriter : public ByteWriter {
 public:
  void put_flag(bool flag) { put<std::uint8_t>(flag ? 1 : 0); }

  template <class T>
  void put_optional(const std::optional<T>& value) {
    put_flag(value.has_value());
    if (value) put(*value);
  }

  template <class T>
  void put_grid(const Grid<T>& grid) {
    for (const std::size_t size : {grid.width, grid.rows, grid.channels}) put(static_cast<std::uint32_t>(size));
    put_list(grid.values);
  }
};

class PackReader : public ByteReader {
 public:
  PackReader(std::string_view bytes, std::uint32_t written_in) : ByteReader(bytes), version(written_in) {}

  bool get_flag() { return get<std::uint8_t>() != 0; }

  template <class T>
  std::optional<T> get_optional() {
    return get_flag() ? std::optional(get<T>()) : std::nullopt;
  }

  template <class T>
  Grid<T> get_grid() {
    Grid<T> grid;
    for (std::size_t* size : {&grid.width, &grid.rows, &grid.channels}) *size = get<std::uint32_t>();
    grid.values = get_list<std::vector<T>>();
    const std::uint64_t samples = std::uint64_t{grid.width} * grid.rows;
    require(samples > 0 && samples <= grid.values.size() && grid.channels <= 4 &&
            samples * grid.channels == grid.values.size());
    return grid;
  }

  std::uint32_t version;  ///< Of the pack that is being read.
};

}  // namespace knoll
