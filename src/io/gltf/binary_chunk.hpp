#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

namespace knoll::gltf {

/// The one buffer of a .glb file, as a list of parts that are put together only as the file is written.
class BinaryChunk {
 public:
  struct Place {
    std::size_t offset;
    std::size_t length;
  };

  /// What is borrowed must last until `write_glb`.
  Place borrow(std::span<const std::byte> bytes);
  Place borrow_as_shorts(std::span<const std::uint32_t> indices);
  Place copy(std::span<const std::byte> bytes);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// `json` is a glTF without `buffers`. The whole must be under 4 GiB.
  void write_glb(std::string json, std::ostream& stream) const;

 private:
  /// Only one member is not empty.
  struct Part {
    std::span<const std::byte> borrowed = {};
    std::span<const std::uint32_t> indices = {};
    std::vector<std::byte> own = {};
  };
  Place add(Part part, std::size_t length);

  std::vector<Part> parts_;
  std::size_t size_ = 0;
};

}  // namespace knoll::gltf
