#include "world/open_cells.hpp"

#include <fmt/format.h>

#include "field/strokes/stroke.hpp"
#include "place/roads/curve.hpp"
#include "world/tiles/tile_map.hpp"

namespace knoll {
namespace {

/// Trees keep this many metres off the level ground of a road or a pad.
constexpr double treeless_margin = 1.5;
constexpr double widest_opening = 1024;  ///< In cells.

/// Clears the breakable cells in a ball for which `is_covered` holds. Returns the middle of an unbreakable one, if any.
template <class IsCovered>
std::optional<DVec3> open_under(const cells::CellMap& map, const Ball& ball, const IsCovered& is_covered,
                                Edits& edits) {
  const double size = map.design().settings.cell_size;
  const DVec2 middle = DVec2(ball.centre.x, ball.centre.z) / size;
  const double reach = std::min(ball.radius / size + 1, widest_opening / 2);
  const cells::Box box = map.on_map({cells::cell_at(middle - reach), cells::cell_at(middle + reach + 1.0)});
  if (box.size().x <= 0 || box.size().y <= 0) return {};
  const cells::Layers layers = map.read(box);
  std::optional<DVec3> blocked;
  cells::box_of(layers.cells).for_each([&](cells::Coord cell) {
    const DVec2 place = (to_vector(box.first + cell) + 0.5) * size;
    const DVec3 foot(place.x, 0, place.y);
    const std::uint8_t value = cells::at(layers.cells, cell);
    if (value == cells::open || !is_covered(foot)) return;
    if (value == cells::breakable) edits.cleared.set(cell_key(box.first + cell), true);
    if (value == cells::unbreakable) blocked = foot;
  });
  return blocked;
}

}  // namespace

void open_cells(const cells::CellMap& map, const Settings& settings, std::span<const PlacedObject> objects,
                std::span<const std::shared_ptr<const Ribbon>> roads, FieldCompiler& fields, Edits& edits) {
  if (has_errors(fields.diagnostics)) return;
  for (const std::shared_ptr<const Ribbon>& road : roads) {
    std::optional<DVec3> blocked;
    for (const Ribbon::Point& point : road->points()) {
      const Ball ball{point.foot, point.half + treeless_margin};
      const auto is_covered = [&](const DVec3& foot) { return road->distance_to(foot, ball.radius) < ball.radius; };
      if (const std::optional<DVec3> cell = open_under(map, ball, is_covered, edits); !blocked) blocked = cell;
    }
    if (!blocked) continue;
    fields.diagnostics.push_back(
        {.message = fmt::format("a road runs through unbreakable cells at {}, which stay closed",
                                place_text(fields.space, *blocked)),
         .hint = "lead it round them, or open them with [[tiles.marks]]",
         .path = {{"roads"}},
         .severity = Severity::warning});
  }
  for (const PlacedObject& object : objects) {
    const Plot& plot = object.model.plot;
    const double margin =
        object.pad ? cell_diagonal * settings.spacing + treeless_margin : map.design().settings.cell_size / 2;
    if (!object.settings.mute && plot.reach() > 0)
      open_under(
          map, {plot.origin, plot.reach() + margin}, [&](const DVec3& foot) { return plot.distance_to(foot) < margin; },
          edits);
  }
  Scratch scratch;
  for (const ClearingSettings& clearing : settings.by_hand->clearings) {
    if (clearing.mute || !clearing.rules.empty()) continue;
    // A small clearing still takes the cell that it is in.
    const double radius = std::max(clearing.radius.value_or(0), 0.71 * map.design().settings.cell_size);
    const Stroke stroke({clearing.points, radius, 0, 1}, fields.space, {}, fields.diagnostics);
    const auto is_covered = [&](const DVec3& foot) {
      const OwnedPositions position = positions_at({&foot, 1}, 2, scratch);
      Batch batch(position, scratch);
      float cover = 0;
      apply_strokes({&stroke, 1}, batch, {&cover, 1});
      return cover > 0;
    };
    std::vector<Ball> balls;
    stroke.add_footprint(2, balls);
    for (const Ball& ball : balls) open_under(map, ball, is_covered, edits);
  }
}

}  // namespace knoll
