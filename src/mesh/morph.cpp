#include "mesh/morph.hpp"

#include <cmath>
#include <utility>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// A coarse vertex's position, normal, morph and morphed normal. Each has a fourth number, so that blending them
/// compiles to vector instructions.
using BlendedVertex = std::array<float, 16>;

std::vector<BlendedVertex> interleaved(const CoarseLevel& level, const Morphs& own) {
  std::vector<BlendedVertex> vertices(level.positions.size());
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const Vec3& p = level.positions[i];
    const Vec3& n = level.normals[i];
    const Vec3& m = own.morphs[i];
    const Vec3& o = own.morph_normals[i];
    vertices[i] = {p.x, p.y, p.z, 0, n.x, n.y, n.z, 0, m.x, m.y, m.z, 0, o.x, o.y, o.z, 0};
  }
  return vertices;
}

/// Adding a trace of the vertex's own normal keeps a blend of opposite normals from having no direction.
void normalise(std::span<Vec3> blends, std::span<const Vec3> own) {
  for (std::size_t i = 0; i < blends.size(); ++i) {
    const Vec3 blend = blends[i] + own[i] * 1e-12F;
    blends[i] = blend * (1 / std::sqrt(dot(blend, blend) + 1e-36F));
  }
}

/// The morphs of some vertices onto `next`, whose own morphs are `onward`. The lists have room for `spare` more.
Morphs morphs_onto(std::span<const Vec3> positions, std::span<const Vec3> normals, const CoarseLevel& next,
                   const Morphs& onward, std::size_t spare = 0) {
  KNOLL_ASSERT(next.places.size() <= positions.size());
  Morphs own;
  for (std::vector<Vec3>* list : {&own.morphs, &own.morph_normals, &own.far_morphs, &own.far_morph_normals}) {
    list->reserve(positions.size() + spare);
    list->resize(positions.size());
  }
  const std::vector<BlendedVertex> coarse = interleaved(next, onward);
  for (std::size_t i = 0; i < next.places.size(); ++i) {
    const auto [vertices, weights] = next.places[i];
    const BlendedVertex& a = coarse[vertices[0]];
    const BlendedVertex& b = coarse[vertices[1]];
    const BlendedVertex& c = coarse[vertices[2]];
    BlendedVertex sum;
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] = a[k] * weights[0] + b[k] * weights[1] + c[k] * weights[2];
    own.morphs[i] = Vec3(sum[0], sum[1], sum[2]) - positions[i];
    own.morph_normals[i] = {sum[4], sum[5], sum[6]};
    own.far_morphs[i] = {sum[8], sum[9], sum[10]};
    own.far_morph_normals[i] = {sum[12], sum[13], sum[14]};
  }
  // A vertex without a place has zeros so far, and so keeps its own normal.
  normalise(own.morph_normals, normals);
  normalise(own.far_morph_normals, normals);
  return own;
}

struct SkirtVertex {
  SkirtCorner source;
  Side side;
};

/// Lists the vertices that the skirts need, and fills `indices` with their triangles. They are numbered from `first`.
std::vector<SkirtVertex> number_skirts(std::span<const Skirt> skirts, std::size_t first,
                                       std::vector<std::uint32_t>& indices) {
  std::vector<SkirtVertex> vertices;
  std::vector<std::uint32_t> numbers;
  for (const Skirt& skirt : skirts) {
    numbers.assign(2 * first, 0);
    for (const SkirtCorner& corner : skirt.corners) {
      std::uint32_t& number = numbers[corner.vertex + (corner.is_coarse ? first : 0)];
      if (number == 0) {
        number = static_cast<std::uint32_t>(first + vertices.size());
        vertices.push_back({corner, skirt.side});
      }
      indices.push_back(number);
    }
  }
  indices.shrink_to_fit();
  return vertices;
}

}  // namespace

bool is_outer_side(const ChunkKey& key, Side side) {
  return side == ((key.x & 1) != 0 ? Side::east : Side::west) ||
         side == ((key.z & 1) != 0 ? Side::south : Side::north) ||
         side == ((key.y & 1) != 0 ? Side::above : Side::below);
}

std::vector<std::uint32_t> add_morphs(Mesh& mesh, std::span<const CoarseLevel> levels, std::span<const Skirt> skirts,
                                      Morphs& out) {
  const CoarseLevel none;
  const CoarseLevel* parent = &none;
  Morphs onward;
  for (std::size_t i = levels.size(); i-- > 0; parent = &levels[i])
    onward = morphs_onto(levels[i].positions, levels[i].normals, *parent, onward);

  const std::size_t count = mesh.positions.size();
  std::vector<std::uint32_t> indices;
  const std::vector<SkirtVertex> added =
      number_skirts(skirts.first(levels.empty() ? 0 : skirts.size()), count, indices);
  out = morphs_onto(mesh.positions, mesh.normals, *parent, onward, added.size());
  out.skirts = std::move(indices);
  out.skirt_flags.resize(count + added.size());
  mesh.positions.reserve(count + added.size());
  mesh.normals.reserve(count + added.size());
  std::vector<std::uint32_t> sources;
  for (const auto& [source, side] : added) {
    const auto [vertex, is_coarse] = source;
    KNOLL_ASSERT(!is_coarse || parent->places[vertex].weights[0] == 1);
    const std::uint32_t i = is_coarse ? parent->places[vertex].vertices[0] : vertex;
    const Morphs& from = is_coarse ? onward : out;
    out.skirt_flags[mesh.positions.size()] =
        static_cast<std::uint8_t>(1U << static_cast<unsigned>(side) | (is_coarse ? coarse_vertex_flag : 0U));
    mesh.positions.push_back((is_coarse ? parent->positions : mesh.positions)[i]);
    mesh.normals.push_back((is_coarse ? parent->normals : mesh.normals)[i]);
    out.morphs.push_back(from.morphs[i]);
    out.morph_normals.push_back(from.morph_normals[i]);
    out.far_morphs.push_back(from.far_morphs[i]);
    out.far_morph_normals.push_back(from.far_morph_normals[i]);
    sources.push_back(vertex);
  }
  return sources;
}

}  // namespace knoll
