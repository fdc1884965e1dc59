#include "io/meshes/stl_writer.hpp"

#include <bit>
#include <ostream>

#include "base/assert.hpp"

namespace knoll {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class T>
void put(const T& value, std::ostream& stream) {
  stream.write(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

void write_stl(std::span<const Mesh* const> meshes, std::ostream& stream) {
  std::size_t triangles = 0;
  for (const Mesh* mesh : meshes) triangles += mesh->indices.size() / 3;
  put(std::array<char, 80>{"Knoll: metres, X east, Y north, Z up"}, stream);
  put(static_cast<std::uint32_t>(triangles), stream);
  for (const Mesh* mesh : meshes) {
    KNOLL_ASSERT(mesh->indices.size() % 3 == 0);
    for (std::size_t i = 0; i < mesh->indices.size(); i += 3) {
      const auto corner = [&](std::size_t k) {
        const Vec3& point = mesh->positions[mesh->indices[i + k]];
        // Unlike negation, subtracting from 0 never gives -0.
        return Vec3(point.x, 0 - point.z, point.y);
      };
      put(std::array{unit(cross(corner(1) - corner(0), corner(2) - corner(0))), corner(0), corner(1), corner(2)},
          stream);
      put(std::uint16_t{0}, stream);
    }
  }
}

}  // namespace knoll
