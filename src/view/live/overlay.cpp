#include "view/live/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/assert.hpp"
#include "view/stills/stages.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

constexpr std::array<Color, 5> magnitudes{rgb(0x2A2A5E), rgb(0x2F6F9F), rgb(0x36B0A0), rgb(0xB4DB6A), rgb(0xFFF6C8)};

/// The range of values that a mask's colour ramp covers. For most masks it is estimated from a few sample chunks.
Range range_of(const World& world, const std::string& name, const Field& field) {
  const Range heights = world.scale().to_recipe(world.height_range());
  if (name == "altitude") return {heights.low, heights.high + 1e-6};
  if (name == "slope") return {0, 60};
  Range range{1e300, -1e300};
  Scratch scratch;
  const std::vector<ChunkKey> keys = world.domain().sample_chunks();
  for (std::size_t i = 0; i < keys.size(); i += keys.size() / 12 + 1) {
    for (const float value : sample_field(world, field, world.generate(keys[i], scratch), scratch))
      range = {std::min<double>(range.low, value), std::max<double>(range.high, value)};
  }
  if (range.low >= 0 && range.high <= 1) return {0, 1};
  return range.width() > 0 ? range : Range{std::min(range.low, 0.0), std::max(range.high, 1.0)};
}

std::optional<Coloring> mask_coloring(const World& world, const std::string& name) {
  const Result<Field> field = world.field(name);
  if (!field) return std::nullopt;
  const Range range = range_of(world, name, *field);
  const std::string_view unit = name == "altitude" ? " m" : (name == "slope" ? "°" : "");
  const auto label = [&](double share) {
    return fmt::format("{:.{}f}{}", range.at(share), range.width() < 20 ? 2 : 0, unit);
  };
  Legend legend{magnitudes, name, {label(0), label(0.5), label(1)}};
  return Coloring{std::move(legend), [field = *field, range](const World& own, Chunk& chunk, Scratch& scratch) {
                    std::ranges::transform(
                        sample_field(own, field, chunk, scratch), chunk.paint.tones.begin(),
                        [&](float value) { return to_byte(static_cast<float>((value - range.low) / range.width())); });
                    chunk.objects.clear();
                  }};
}

void color_sites(const World& world, Chunk& chunk, Scratch& scratch) {
  const std::vector<float> pads = sample_field(world, *world.field("pads"), chunk, scratch);
  const std::vector<float> lanes = sample_field(world, *world.field("lanes"), chunk, scratch);
  KNOLL_ASSERT(pads.size() == lanes.size());
  std::ranges::transform(pads, lanes, chunk.paint.tones.begin(),
                         [](float pad, float lane) { return to_byte(std::max(pad, lane / 2)); });
  std::erase_if(chunk.objects, [&](const Object& object) { return !world.rules()[object.rule].footprint; });
  // A site on ground that was already level has no pad, so colour a disc around each site as well.
  for (const Object& site : chunk.objects) {
    const double reach = length(*world.rules()[site.rule].footprint) / 2 + world.domain().spacing(chunk.key.level) / 2;
    for (std::size_t i = 0; i < pads.size(); ++i) {
      if (length(chunk.origin + DVec3(chunk.ground.positions[i]) - site.position) < reach) chunk.paint.tones[i] = 255;
    }
  }
}

/// Colours a chunk by its level of detail, and darkens its border: the edges that only one triangle uses.
void color_borders(const World& /*world*/, Chunk& chunk, Scratch& /*scratch*/) {
  std::ranges::fill(chunk.paint.tones, static_cast<std::uint8_t>(255 - 32 * std::min(chunk.key.level, 6)));
  const std::vector<std::uint32_t> corners = chunk.triangles();
  KNOLL_ASSERT(corners.size() % 3 == 0);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges(corners.size());
  for (std::size_t i = 0; i < corners.size(); ++i) edges[i] = {corners[i], corners[i % 3 == 2 ? i - 2 : i + 1]};
  std::ranges::sort(edges);
  for (const auto& [from, to] : edges) {
    if (!std::ranges::binary_search(edges, std::pair(to, from))) chunk.paint.tones[from] = 0;
  }
  chunk.objects.clear();
}

void color_stage(const World& world, Chunk& chunk, std::size_t stage) {
  KNOLL_ASSERT(stage < stage_names.size());
  constexpr std::int64_t most_cells = 1024;
  const cells::CellMap& map = *cell_map_of(world);
  const cells::Box box = map.on_map(cells_under(world, world.domain().cells_of(chunk.key)).grown(1));
  chunk.objects.clear();
  std::ranges::fill(chunk.paint.tones, std::uint8_t{128});
  if (box.is_empty() || box.size().x > most_cells) return;
  const cells::Bytes values = stage == 5 ? map.read(box).cells : std::move(map.stages(box)[stage]);
  std::ranges::transform(chunk.points(), chunk.paint.tones.begin(), [&](const DVec3& point) {
    const cells::Coord cell = cells::cell_at(DVec2(point.x, point.z) / cell_size_of(world));
    const std::uint8_t value = box.contains(cell) ? cells::at(values, cell - box.first) : cells::unbreakable;
    return to_byte(static_cast<float>(value) / 2);
  });
}

Coloring stage_coloring(std::size_t stage) {
  const auto between = [](const Color& one, const Color& other) {
    return Color{(one.red + other.red) / 2, (one.green + other.green) / 2, (one.blue + other.blue) / 2};
  };
  const std::array colors{cell_color(cells::open), cell_color(cells::breakable), cell_color(cells::unbreakable)};
  return {{{colors[0], between(colors[0], colors[1]), colors[1], between(colors[1], colors[2]), colors[2]},
           fmt::format("stage {}", stage_names[stage]),
           {"open", "breakable", "unbreakable"}},
          [stage](const World& world, Chunk& chunk, Scratch&) { color_stage(world, chunk, stage); }};
}

}  // namespace

std::optional<Coloring> coloring_for(const World& world, const OverlayChoice& overlay) {
  switch (overlay.subject) {
    case OverlayChoice::Subject::mask:
      return mask_coloring(world, overlay.mask);
    case OverlayChoice::Subject::sites:
      return Coloring{{{rgb(0x70767E), rgb(0x5690BE), rgb(0x3CAAFF), rgb(0xC8B070), rgb(0xFF9628)},
                       "sites",
                       {"ground", "lane", "site"}},
                      color_sites};
    case OverlayChoice::Subject::chunks:
      return Coloring{{{rgb(0x101018), magnitudes[1], magnitudes[2], magnitudes[3], magnitudes[4]},
                       "chunks",
                       {"border", "coarse", "finest"}},
                      color_borders};
    case OverlayChoice::Subject::stage:
      if (cell_map_of(world) != nullptr) return stage_coloring(std::min(overlay.stage, stage_names.size() - 1));
      break;
    case OverlayChoice::Subject::none:
      break;
  }
  return std::nullopt;
}

}  // namespace knoll
