#include "base/bytes.hpp"

#include <fmt/format.h>

#include "base/assert.hpp"
#include "base/hash.hpp"

namespace knoll {
namespace {

constexpr std::size_t header_bytes = 20;
constexpr std::size_t digest_bytes = 8;

std::uint64_t digest_of(std::string_view bytes) {
  Digest digest;
  digest.add(bytes);
  return digest.value();
}

}  // namespace

std::string Envelope::seal_pieces(std::span<const std::string_view> content) const {
  KNOLL_ASSERT(magic.size() == 8);
  std::size_t size = 0;
  for (const std::string_view piece : content) size += piece.size();
  ByteWriter header;
  header.put(version);
  header.put<std::uint64_t>(size);
  std::string bytes;
  bytes.reserve(header_bytes + size + digest_bytes);
  bytes.append(magic).append(header.bytes());
  for (const std::string_view piece : content) bytes += piece;
  ByteWriter digest;
  digest.put(digest_of(bytes));
  bytes += digest.bytes();
  return bytes;
}

Result<std::string_view> Envelope::open(std::string_view bytes) const {
  KNOLL_ASSERT(magic.size() == 8);
  if (bytes.empty() || !magic.starts_with(bytes.substr(0, magic.size())))
    return failure(fmt::format("this is not a Knoll {}", noun));
  if (bytes.size() < header_bytes + digest_bytes) return failure(fmt::format("the {} is cut short", noun));
  ByteReader header(bytes.substr(magic.size()));
  if (const auto written = header.get<std::uint32_t>(); written > version) {
    return failure(
        fmt::format("the {} is of version {}, and this Knoll reads up to version {}", noun, written, version),
        "use a newer Knoll");
  }
  const auto size = header.get<std::uint64_t>();
  const std::size_t present = bytes.size() - header_bytes - digest_bytes;
  if (size > present) return failure(fmt::format("the {} is cut short by {} bytes", noun, size - present));
  if (size < present) return failure(fmt::format("the {} has {} bytes after its end", noun, present - size));
  const std::string_view sealed = bytes.substr(0, header_bytes + present);
  if (ByteReader(bytes.substr(sealed.size())).get<std::uint64_t>() != digest_of(sealed))
    return failure(fmt::format("the {} is damaged: its checksum is wrong", noun));
  return sealed.substr(header_bytes);
}

std::uint32_t Envelope::version_of(std::string_view bytes) const {
  return ByteReader(bytes.substr(magic.size())).get<std::uint32_t>();
}

}  // namespace knoll
