#pragma once

// Little-endian binary records, and the envelope that Knoll's own files come in.

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/assert.hpp"
#include "base/diagnostic.hpp"

namespace knoll {

static_assert(std::endian::native == std::endian::little);

/// Appends values to a byte string. A value must have no padding: a number, or a plain group of numbers of one type.
class ByteWriter {
 public:
  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  /// Writes the length of a string or vector, and then its items.
  template <class List>
  void put_list(const List& items) {
    put<std::uint64_t>(items.size());
    if (!items.empty()) bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reads what a ByteWriter wrote. Reading past the end gives zeros and empty lists and marks the reader as failed, so a
/// caller can read a whole record and check `is_done` once at the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    static_assert(std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool>);
    T value{};
    if (require(sizeof value <= rest_.size())) take(&value, sizeof value);
    return value;
  }

  /// Reads a count of items that take at least `bytes_each` bytes each. If so many cannot fit in the remaining bytes,
  /// the reader fails and the result is 0, so that a damaged file cannot cause a huge allocation.
  std::size_t get_count(std::size_t bytes_each) {
    KNOLL_ASSERT(bytes_each > 0);
    const auto count = get<std::uint64_t>();
    return require(count <= rest_.size() / bytes_each) ? static_cast<std::size_t>(count) : 0;
  }

  template <class List>
  List get_list() {
    List items;
    items.resize(get_count(sizeof(typename List::value_type)));
    if (!items.empty()) take(items.data(), items.size() * sizeof items[0]);
    return items;
  }

  /// Marks the reader as failed unless `condition` holds, and returns `condition`.
  bool require(bool condition) {
    if (!condition) rest_ = {};
    is_valid_ = is_valid_ && condition;
    return condition;
  }

  /// None are left after a failure.
  [[nodiscard]] std::size_t bytes_left() const { return rest_.size(); }
  /// Whether every byte has been read without a failure.
  [[nodiscard]] bool is_done() const { return is_valid_ && rest_.empty(); }

 private:
  void take(void* target, std::size_t size) {
    std::memcpy(target, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

/// The container format of Knoll's binary files: 8 bytes of magic, a 4-byte version, an 8-byte content length, the
/// content, and an 8-byte Digest of everything before it.
struct Envelope {
  std::string_view magic;
  std::uint32_t version;
  std::string_view noun;  ///< What error messages call this kind of file.

  /// Returns the bytes of a file that holds `content`.
  [[nodiscard]] std::string seal(std::string_view content) const { return seal_pieces({&content, 1}); }
  [[nodiscard]] std::string seal_pieces(std::span<const std::string_view> content) const;
  /// Returns a view of the content, or an error if `bytes` are not a complete, undamaged file of this kind.
  [[nodiscard]] Result<std::string_view> open(std::string_view bytes) const;
  /// The version of a file that `open` has accepted.
  [[nodiscard]] std::uint32_t version_of(std::string_view bytes) const;
};

}  // namespace knoll
