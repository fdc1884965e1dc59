#include "view/camera/tile_shots.hpp"

#include "view/camera/view_finder.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/cells.hpp"

namespace knoll {
namespace {

using cells::Coord;

/// Looks for a sunny place on a trail, with a glade ahead and a passage that leads on from it.
class TrailViewFinder {
 public:
  TrailViewFinder(const World& world, const cells::Box& box)
      : world_(world), box_(box), layers_(cells_in(world, box)) {}

  /// Returns the best position, in cells, and its heading, in degrees clockwise from north.
  [[nodiscard]] std::pair<DVec2, double> search() const {
    const double sun = world_.settings().look.sun_azimuth;
    std::pair best{to_vector(box_.first + box_.end) / 2.0, sun + 90};
    double best_score = -1e300;
    cells::box_of(layers_.cells).for_each([&](Coord cell) {
      if (cells::at(layers_.cells, cell) != cells::open || (cell.x + cell.y) % 2 != 0) return;
      const DVec2 place = middle_of(cell);
      const double footing =
          2.5 * std::min(trace(place, sun).distance, 3.5) + cells::at(layers_.trails, cell) / 255.0 * 6;
      for (const double from_sun : {-135.0, -115.0, -95.0, -75.0, 75.0, 95.0, 115.0, 135.0}) {
        const double score = footing + score_of(place, sun + from_sun);
        if (score > best_score) best = {place + to_vector(box_.first), sun + from_sun};
        best_score = std::max(best_score, score);
      }
    });
    return best;
  }

 private:
  struct SightLine {
    double distance = 0;
    double trail = 0;  ///< How much trail the line runs along. Near cells weigh more.
    bool is_resource = false;
  };

  /// Follows a line of sight until it meets a cell that is not open. A line that leaves the box counts as empty.
  [[nodiscard]] SightLine trace(const DVec2& from, double heading) const {
    const DVec2 way(sin_degrees(heading), -cos_degrees(heading));
    SightLine sight;
    for (; sight.distance < 32; sight.distance += 0.5) {
      const Coord cell = cells::cell_at(from + way * sight.distance);
      if (!cells::box_of(layers_.cells).contains(cell)) return {};
      sight.is_resource = cells::at(layers_.resources, cell) != 0;
      if (cells::at(layers_.cells, cell) != cells::open) break;
      sight.trail += cells::at(layers_.trails, cell) / 255.0 / (4 + sight.distance);
    }
    return sight;
  }

  [[nodiscard]] double score_of(const DVec2& place, double heading) const {
    double score = 0;
    double deepest = 0;
    bool sees_resource = false;
    for (int fan = -4; fan <= 4; ++fan) {
      const SightLine sight = trace(place, heading + 8 * fan);
      // The middle rays should reach far, and the outer ones should meet near trees that frame the picture.
      score += std::abs(fan) < 2 ? std::min(sight.distance, 12.0) + 3 * sight.trail
                                 : -std::min(std::fabs(sight.distance - (std::abs(fan) == 2 ? 8 : 5)), 6.0) * 1.5;
      if (std::abs(fan) < 3) deepest = std::max(deepest, sight.distance);
      sees_resource =
          sees_resource || (sight.is_resource && sight.distance > 4 && sight.distance < 10 && std::abs(fan) < 4);
    }
    return score + 0.3 * deepest + (sees_resource ? 7 : 0);
  }

  const World& world_;
  cells::Box box_;
  cells::Layers layers_;
};

}  // namespace

std::optional<Shot> tile_map_shot(const World& world, View view, double aspect) {
  const cells::CellMap* const map = cell_map_of(world);
  if (map == nullptr || (view != View::ground && map->design().tiles)) return std::nullopt;
  const Look& look = world.settings().look;
  const Compass compass = world.domain().compass(world.domain().home());
  const double size = cell_size_of(world);
  Scratch scratch;
  const auto ground_at = [&](const DVec2& place) {
    return world.heights().drop(std::array{DVec3(place.x, 0, place.y) * size}, scratch)[0];
  };
  const Coord home = map->starts().empty() ? Coord{} : map->starts().front();
  Shot shot{.camera = {}, .sun = direction(compass, look.sun_azimuth, look.sun_elevation)};
  if (view == View::ground) {
    const auto [place, heading] = TrailViewFinder(world, map->on_map(cells::Box::square(home, 1).grown(80))).search();
    shot.subject = ground_at(place);
    const DVec3 eye = *shot.subject + compass.up * (world.scale().to_game(1.9));
    const DVec3 ahead = direction(compass, heading, 0) * (8 * size);
    const double rise = ground_at(place + DVec2(ahead.x, ahead.z) / size).y - shot.subject->y;
    shot.camera = Camera::looking(eye, unit(ahead + compass.up * (rise + 0.9 * size)), compass.up, 48, aspect);
    return shot;
  }
  shot.subject = ground_at(middle_of(home));
  const double tile = size * static_cast<double>(std::max<std::int64_t>(map->design().side, 24));
  const bool is_top = view == View::top;
  const DVec3 ahead = is_top ? -compass.up : direction(compass, look.sun_azimuth + 115, -52);
  shot.camera = Camera::looking(*shot.subject - ahead * (tile * (is_top ? 8 : 3.3)), ahead,
                                is_top ? compass.north : compass.up, is_top ? 26 : 40, aspect);
  return shot;
}

}  // namespace knoll
