#include "world/domain.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/exact.hpp"
#include "base/limits.hpp"

namespace knoll {

ChunkKey step_from(const ChunkKey& key, Side side) {
  const auto toward = [&](Side more, Side less) {
    return static_cast<int>(side == more) - static_cast<int>(side == less);
  };
  return {key.x + toward(Side::east, Side::west), key.y + toward(Side::above, Side::below),
          key.z + toward(Side::south, Side::north), key.level};
}

ChartRect rect_of(const ChunkKey& key) {
  const auto cells = [&](std::int64_t index) {
    return Range{std::ldexp(static_cast<double>(index * chunk_cells), key.level),
                 std::ldexp(static_cast<double>((index + 1) * chunk_cells), key.level)};
  };
  return {key.y, cells(key.x), cells(key.z)};
}

std::array<ChunkKey, 4> children_of(const ChunkKey& key) {
  const auto child = [&](int x, int z) { return ChunkKey{2 * key.x + x, key.y, 2 * key.z + z, key.level - 1}; };
  return {child(0, 0), child(1, 0), child(0, 1), child(1, 1)};
}

ChunkKey parent_of(const ChunkKey& key) { return {floor_div(key.x, 2), key.y, floor_div(key.z, 2), key.level + 1}; }

std::vector<ChunkKey> Domain::children(const ChunkKey& key) const {
  const std::array keys = children_of(key);
  return {keys.begin(), keys.end()};
}

ChunkKey Domain::parent(const ChunkKey& key) const { return parent_of(key); }

DVec3 Domain::middle(const ChunkKey& key) const { return foot(rect_of(key).middle()) * (spacing(0) / layout().cell); }

bool Domain::is_touched(const ChunkKey& key, const Ball& change) const {
  return length(change.centre - middle(key)) < change.radius + 0.8 * chunk_cells * spacing(key.level);
}

Result<std::array<std::size_t, 2>> fit_samples(double width, double depth, double spacing,
                                               std::optional<std::size_t> resolution) {
  const double longer = std::max(width, depth);
  const double cells = resolution ? static_cast<double>(*resolution) - 1 : std::floor(longer / spacing + 0.5);
  if (cells + 1 > limits::samples_a_side) {
    return failure(fmt::format("{:.0f} samples a side is over the limit of {}", cells + 1, limits::samples_a_side),
                   "ask for a smaller area or a lower resolution");
  }
  const auto samples = [&](double side) {
    return static_cast<std::size_t>(std::max<std::int64_t>(round_to_int(cells * side / longer), 1)) + 1;
  };
  return std::array{samples(width), samples(depth)};
}

}  // namespace knoll
