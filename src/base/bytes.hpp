#pragma once

// Little-endian binary records, and the envelope that Knoll's own files come in.

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/diagnostic.hpp"

namespace knoll {

static_assert(std::endian::native == std::endian::little);

/// Values are numbers, or plain groups of one type of number.
class ByteWriter {
 public:
  template <class T>
  void put(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  /// A string or a vector, after its length.
  template <class List>
  void put_list(const List& items) {
    put<std::uint64_t>(items.size());
    if (!items.empty()) bytes_.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof items[0]);
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Reading past the end gives zeros and empty lists, and spoils the reader.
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

  /// A number of items, each of which takes at least `bytes_each` of what is left.
  std::size_t get_count(std::size_t bytes_each) {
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

  /// Spoils the reader unless what was read makes sense.
  bool require(bool is_so) {
    if (!is_so) rest_ = {};
    is_sound_ = is_sound_ && is_so;
    return is_so;
  }

  /// Whether everything has been read, and nothing was amiss.
  [[nodiscard]] bool is_done() const { return is_sound_ && rest_.empty(); }

 private:
  void take(void* target, std::size_t size) {
    std::memcpy(target, rest_.data(), size);
    rest_.remove_prefix(size);
  }

  std::string_view rest_;
  bool is_sound_ = true;
};

/// Eight bytes of magic, the version in four, the length of the content in eight, the content, and a Digest of all
/// that.
struct Envelope {
  std::string_view magic;
  std::uint32_t version;
  std::string_view noun;  ///< What messages call it.

  [[nodiscard]] std::string seal(std::string_view content) const;
  /// The content, or why the bytes are not a whole one of this kind.
  [[nodiscard]] Result<std::string_view> open(std::string_view bytes) const;
};

}  // namespace knoll
