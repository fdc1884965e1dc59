#include "bake/maps/maps.hpp"

#include <algorithm>

#include "bake/maps/ground_roughness.hpp"
#include "base/assert.hpp"
#include "base/exact.hpp"
#include "scene/color.hpp"
#include "world/heights/height_ground.hpp"

namespace knoll {

Range widened(const Range& range, std::span<const float> heights) {
  KNOLL_ASSERT(!heights.empty());
  const auto [low, high] = std::ranges::minmax(heights);
  // Adding zero drops the sign of a zero, which would depend on the order of the samples.
  return {std::min(range.low, low + 0.0), std::max(range.high, high + 0.0)};
}

Result<Maps> make_maps(const World& world, const std::vector<Material>& materials, const Sheet& sheet, MapChoice wanted,
                       const Jobs& jobs) {
  KNOLL_ASSERT(!wanted.color || materials.size() == world.palette().size());
  Maps maps{.heights = {sheet.width, sheet.rows}, .color = {}, .normals = {}, .splats = {}};
  if (wanted.color) maps.color = Image(sheet.width, sheet.rows, 3);
  if (wanted.color && GroundRoughness::varies(materials)) maps.roughness = Image(sheet.width, sheet.rows);
  if (wanted.normals) maps.normals = Image(sheet.width, sheet.rows, 3);
  if (wanted.splats) maps.splats.assign((world.palette().size() + 3) / 4, Image(sheet.width, sheet.rows, 4));
  const HeightGround& ground = world.heights();
  const GroundColor ground_color(wanted.color ? materials : std::vector<Material>(), sheet.spacing);
  const GroundRoughness roughness(wanted.color ? materials : std::vector<Material>());

  const std::vector<Window> windows = sheet.windows(126, 0);
  const Status status = jobs.for_each("Sampling", windows.size(), [&](std::size_t index, Scratch& scratch) {
    const Window& window = windows[index];
    const Patch patch = wanted.color || wanted.splats ? ground.patch(sheet, window, scratch)
                                                      : ground.bare_patch(sheet, window, scratch);
    for (std::size_t i = 0; i < patch.surface.size(); ++i) {
      const std::size_t column = static_cast<std::size_t>(window.column) + i % window.width;
      const std::size_t row = static_cast<std::size_t>(window.row) + i / window.width;
      const float height = maps.heights.at(column, row) = patch.heights.values[i];
      if (wanted.color)
        set_color(maps.color, column, row, ground_color.at(patch.surface, patch.paint, i, height), Encoding::srgb);
      if (!maps.roughness.empty()) maps.roughness.at(column, row) = to_byte(roughness.at(patch.paint, i));
      if (wanted.normals) {
        const Compass compass = world.domain().compass(patch.surface.positions[i]);
        const DVec3 normal = patch.surface.normals[i];
        const Vec3 local(dot(normal, compass.east), dot(normal, compass.north), dot(normal, compass.up));
        set_color(maps.normals, column, row, local * 0.5F + 0.5F, Encoding::linear);
      }
      for (std::size_t group = 0; group < maps.splats.size(); ++group) {
        std::copy_n(&patch.paint.weights[i * patch.paint.stride + 4 * group], 4, &maps.splats[group].at(column, row));
      }
    }
  });
  return status.map([&] { return std::move(maps); });
}

Grid<std::uint16_t> to_sixteen_bits(const Grid<float>& heights, const Range& range) {
  Grid<std::uint16_t> grey(heights.width, heights.rows);
  const double steps_per_metre = range.width() > 0 ? 65535 / range.width() : 0;
  std::ranges::transform(heights.values, grey.values.begin(), [&](float height) {
    return static_cast<std::uint16_t>(round_to_int((height - range.low) * steps_per_metre));
  });
  return grey;
}

}  // namespace knoll
