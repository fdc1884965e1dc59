#include "io/gltf/binary_chunk.hpp"

#include <fmt/format.h>

#include <array>
#include <ostream>
#include <utility>

namespace knoll::gltf {
namespace {

/// Chunks and their parts start at multiples of four bytes.
std::size_t padded_length(std::size_t length) { return (length + 3) / 4 * 4; }

void write_padded(std::ostream& stream, std::span<const std::byte> bytes) {
  stream.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  stream.write("\0\0\0", static_cast<std::streamsize>(padded_length(bytes.size()) - bytes.size()));
}

void write_word(std::ostream& stream, std::size_t number) {
  const std::array word{static_cast<std::uint32_t>(number)};
  write_padded(stream, std::as_bytes(std::span(word)));
}

}  // namespace

BinaryChunk::Place BinaryChunk::add(Part part, std::size_t length) {
  parts_.push_back(std::move(part));
  return {std::exchange(size_, size_ + padded_length(length)), length};
}

BinaryChunk::Place BinaryChunk::borrow(std::span<const std::byte> bytes) {
  return add({.borrowed = bytes}, bytes.size());
}

BinaryChunk::Place BinaryChunk::borrow_as_shorts(std::span<const std::uint32_t> indices) {
  return add({.indices = indices}, 2 * indices.size());
}

BinaryChunk::Place BinaryChunk::copy(std::span<const std::byte> bytes) {
  return add({.own = {bytes.begin(), bytes.end()}}, bytes.size());
}

void BinaryChunk::write_glb(std::string json, std::ostream& stream) const {
  if (size_ > 0) json.insert(json.rfind('}'), fmt::format(R"(,"buffers":[{{"byteLength":{}}}])", size_));
  json.resize(padded_length(json.size()), ' ');
  stream << "glTF";
  write_word(stream, 2);
  write_word(stream, 20 + json.size() + (size_ > 0 ? 8 + size_ : 0));
  write_word(stream, json.size());
  stream << "JSON" << json;
  if (size_ == 0) return;
  write_word(stream, size_);
  stream.write("BIN", 4);
  std::vector<std::uint16_t> shorts;
  for (const Part& part : parts_) {
    shorts.assign(part.indices.begin(), part.indices.end());
    write_padded(stream, part.borrowed);
    write_padded(stream, std::as_bytes(std::span(shorts)));
    write_padded(stream, part.own);
  }
}

}  // namespace knoll::gltf
