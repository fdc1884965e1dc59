#include "view/camera/view_finder.hpp"

#include <algorithm>

#include "base/exact.hpp"
#include "scene/waters.hpp"
#include "world/domain/bounds.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/queries.hpp"
#include "world/query/settlements.hpp"

namespace knoll {
namespace {

/// Searches a height field for a scenic camera. It scores several headings at each of a few hundred positions. The
/// weights are a matter of taste, and affect only pictures, never the world.
class ViewFinder {
 public:
  ViewFinder(const World& world, bool is_on_foot)
      : world_(world),
        domain_(world.heights().domain()),
        heights_(world.height_range()),
        relief_(std::max(heights_.width(), 30 * domain_.spacing(0))),
        radius_(domain_.curvature() > 0 ? 1 / domain_.curvature() : 1e300),
        corner_(far_corner(domain_)),
        waters_(world.waters()),
        ideal_distance_(
            std::min({relief_ * (is_on_foot ? 3.5 : 5.5), (heights_.width() > 0.3 * radius_ ? 0.7 : 0.3) * radius_,
                      corner_ ? 0.2 * length(*corner_) : 1e300})),
        spacing_(ideal_distance_ / (is_on_foot ? 20 : 6)),
        is_on_foot_(is_on_foot),
        faces_sun_(domain_.curvature() > 0 && world.settings().look.sun_elevation < 10),
        pitch_(is_on_foot_ ? pitch_on_foot() : -8.5) {
    // From further than this, even a great range is a thin band on the horizon.
    if (is_on_foot) ideal_distance_ = std::min(ideal_distance_, 2500 * domain_.spacing(0));
  }

  /// Ranks all views on coarse ground, and then looks closely at the best, until no other can win.
  Shot search(double aspect) {
    std::vector<Prospect> prospects = is_on_foot_ ? prospects_of_towns() : std::vector<Prospect>();
    if (prospects.empty()) prospects = prospects_of_land();
    std::ranges::stable_sort(prospects, std::greater(), &Prospect::score);
    // A close look at endless land erodes it, and plans its towns.
    const std::size_t most_looks = corner_ || domain_.curvature() > 0 ? 400 : 12;
    Shot best;
    double best_score = -1e300;
    for (std::size_t i = 0; i < prospects.size() && prospects[i].score > best_score; ++i) {
      if (i >= most_looks && best_score > -1e300) break;
      const Prospect& own = prospects[i];
      const DVec3 stand = is_on_foot_ ? eye_above(own.place, 0) : own.eye;
      double score = own.score - (is_on_foot_ && !corner_ ? blocking_at(stand, own.heading) : 0);
      if (score <= best_score || (stand != own.eye && water_depths(std::array{stand}, 0)[0] > 0)) continue;
      if (is_on_foot_) score -= crowding_at(stand, direction(domain_.compass(stand), own.heading, 0));
      if (score <= best_score) continue;
      best_score = score;
      const Compass compass = domain_.compass(own.eye);
      // Under a low skyline the picture has the ground at one's feet in place of more sky.
      const double pitch = is_on_foot_ && !faces_sun_ && world_.settings().look.air > 0
                               ? std::clamp(own.skyline - 0.14 * field_of_view, pitch_ - 11, pitch_)
                               : pitch_;
      best = {Camera::looking(stand, direction(compass, own.heading, pitch), compass.up, field_of_view, aspect),
              {},
              own.subject};
    }
    return best;
  }

 private:
  static constexpr double field_of_view = 40;

  static constexpr int places = 400;

  struct Prospect {
    DVec3 place;
    DVec3 eye;
    double heading;
    DVec3 subject;         ///< The most striking ground in view.
    double skyline = -90;  ///< The degrees above the level of the highest.
    double score = 0;
  };

  std::vector<Prospect> prospects_of_land() {
    std::vector<Prospect> prospects;
    for (const DVec3& place : corner_ ? places_on_map() : places_round_home()) {
      const DVec3 eye = eye_above(place, spacing_);
      const double footing = is_on_foot_ ? standpoint_score(eye) : valley_score(place);
      for (const double from_sun : turns_from_sun()) {
        Prospect& own =
            prospects.emplace_back(Prospect{place, eye, world_.settings().look.sun_azimuth + from_sun, eye});
        own.score = footing + score_of(own);
      }
    }
    return prospects;
  }

  /// Where towns repeat, one of them is the subject. It is best seen from a little higher, with the sun to one side.
  std::vector<Prospect> prospects_of_towns() {
    std::vector<Prospect> prospects;
    if (std::ranges::none_of(world_.settings().towns, [](const auto& town) { return town.every.has_value(); }))
      return prospects;
    for (const SettlementInfo& town :
         nearest_settlements(world_, domain_.home(), 1e12, 8).value_or(std::vector<SettlementInfo>())) {
      const Compass compass = domain_.compass(town.position);
      for (const double from_sun : {-140, -120, -100, -80, 80, 100, 120, 140}) {
        const double heading = world_.settings().look.sun_azimuth + from_sun;
        const DVec3 place = town.position - direction(compass, heading, 0) * (1.15 * town.radius + 25 * eye_height());
        const DVec3 eye = eye_above(place, 0);
        if (domain_.altitude(eye) < world_.sea_level().value_or(-1e300) + 1.1 * eye_height()) continue;
        Prospect& own = prospects.emplace_back(Prospect{place, eye, heading, eye});
        const double rise = dot(eye - town.position, compass.up) / town.radius;
        own.score = 0.5 * score_of(own) - 150 * std::fabs(rise - 0.1) +
                    std::min(0.5 * static_cast<double>(town.buildings), 25.0);
        own.subject = town.position;
      }
    }
    return prospects;
  }

  /// Candidate positions on a golden-angle spiral around home. On a small planet it reaches most of the way round.
  [[nodiscard]] std::vector<DVec3> places_round_home() const {
    const Compass home = domain_.compass(domain_.home());
    std::vector<DVec3> found;
    found.reserve(places);
    for (int i = 0; i < places; ++i) {
      const double along = std::min(relief_, radius_ / 8) * std::sqrt(i);
      const double arc = along / radius_ * 180 / pi;
      const DVec3 away = direction(home, 137.508 * i, 0);
      found.push_back(domain_.curvature() > 0 ? home.up * cos_degrees(arc) + away * sin_degrees(arc)
                                              : domain_.home() + away * along);
    }
    return found;
  }

  /// Candidate positions spread over a bounded map, and along the shores of its lakes.
  [[nodiscard]] std::vector<DVec3> places_on_map() const {
    std::vector<DVec3> found;
    found.reserve(std::size_t{2} * places);
    for (int i = 0; i < places; ++i) {
      const double golden = 0.618034 * i;
      found.emplace_back(corner_->x * mix(0.1, 0.9, (i + 0.5) / places), 0,
                         corner_->y * mix(0.1, 0.9, golden - std::floor(golden)));
    }
    for (std::size_t i = 0; i < places / 2 && !waters_.lakes.empty(); ++i) {
      const std::vector<DVec2>& shore = waters_.lakes[i % waters_.lakes.size()].outline;
      const std::size_t at = i * shore.size() / (places / 2);
      const DVec2 along = unit(shore[(at + 4) % shore.size()] - shore[at]);
      const DVec2 place = shore[at] + DVec2(along.y, -along.x) * (3 * domain_.spacing(0));
      found.emplace_back(place.x, 0, place.y);
    }
    return found;
  }

  [[nodiscard]] std::vector<double> turns_from_sun() const {
    if (faces_sun_) return {-24, -14, 14, 24};
    if (corner_) return {-115, -95, -75, 75, 95, 115};
    // Without air, whatever faces away from the sun is black.
    if (world_.settings().look.air == 0) return {-145, -120, 120, 145};
    return {-115, -90, 90, 115};
  }

  /// The depth of rivers and lakes in recipe metres. It is negative on dry ground, and 0 in a world without rivers.
  std::vector<float> water_depths(std::span<const DVec3> points, double spacing) {
    std::vector<float> depths(points.size());
    if (!waters_.rivers.empty()) sample_field(world_, *world_.field("water_depth"), points, depths, scratch_);
    if (corner_ || !world_.abilities().has_inland_water) return depths;
    const OwnedPositions positions = domain_.project(points, scratch_);
    Batch batch(positions, scratch_);
    batch.stride = spacing / domain_.spacing(0);
    batch.trait_outputs.of(Trait::water_depth) = depths;
    world_.field("height")->sample(batch, scratch_.take(points.size()));
    return depths;
  }

  [[nodiscard]] double eye_height() const { return world_.scale().to_game(1.8) + 0.1 * domain_.spacing(0); }
  /// The pitch of a ground view, in degrees. It follows the horizon down on a small planet, and is lower still without
  /// an atmosphere, where the sky is empty.
  [[nodiscard]] double pitch_on_foot() const {
    return (world_.settings().look.air > 0 ? 7 : 0) - 32 * std::min(ideal_distance_ / radius_, 0.3) -
           std::max(dip_at(eye_height()) - 6, 0.0);
  }
  /// How many degrees below the level the horizon lies.
  [[nodiscard]] double dip_at(double height) const { return acos_degrees(radius_ / (radius_ + height)); }

  DVec3 eye_above(const DVec3& place, double spacing) {
    const DVec3 ground = world_.heights().drop(std::array{place}, scratch_, spacing)[0];
    const double altitude = domain_.altitude(ground);
    const double dry = std::max(altitude, world_.sea_level().value_or(altitude));
    const double wanted =
        is_on_foot_ ? dry + eye_height() : std::max(dry + 0.3 * relief_, heights_.low + 0.95 * relief_);
    return ground + domain_.compass(ground).up * (wanted - altitude);
  }

  /// Scores a view by walking outward along a fan of seven lines. Each visible ground sample counts by the angle that
  /// it adds above the skyline so far. It sets the prospect's subject and skyline.
  double score_of(Prospect& prospect) {
    const DVec3& eye = prospect.eye;
    constexpr std::size_t steps = 26;
    const Compass compass = domain_.compass(eye);
    const double first = std::min(is_on_foot_ ? 3 * domain_.spacing(0) : 0.5 * relief_, 0.1 * ideal_distance_);
    const double growth = exact_pow(4 * ideal_distance_ / first, 1.0 / steps);
    std::vector<DVec3> points;
    for (int fan = -3; fan <= 3; ++fan) {
      const DVec3 along = direction(compass, prospect.heading + 9.0 * fan, 0);
      double distance = first;
      for (std::size_t step = 0; step < steps; ++step, distance *= growth) points.push_back(eye + along * distance);
    }
    points = world_.heights().drop(points, scratch_, spacing_);
    const std::vector<float> depths = water_depths(points, spacing_);
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (depths[i] > 0) points[i] += domain_.compass(points[i]).up * world_.scale().to_game(depths[i]);
    }

    double score = 0;
    double skyline = 0;
    double land = 0;
    // Ground that towers over the eye is rare on endless land, and worth a poorer place to stand.
    const double grandeur = is_on_foot_ && !corner_ && domain_.curvature() == 0 ? 3 : 1;
    double most_striking = 0;
    const Look& look = world_.settings().look;
    const DVec3 sun = direction(compass, look.sun_azimuth, look.sun_elevation);
    const double lowest_sun = is_on_foot_ ? std::min(sin_degrees(look.sun_elevation) - 0.01, 0.1) : -2;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i % steps == 0) skyline = pitch_ - field_of_view / 2;
      const double distance = length(points[i] - eye);
      const double angle = 90 - acos_degrees(dot(points[i] - eye, compass.up) / distance);
      if (angle <= skyline) continue;
      // On a small planet the night side may be in view, and it renders black.
      if (!faces_sun_ && dot(domain_.compass(points[i]).up, sun) < lowest_sun) score -= std::min(angle - skyline, 8.0);
      const double altitude = domain_.altitude(points[i]);
      const double height = altitude < world_.sea_level().value_or(altitude) ? 0 : (altitude - heights_.low) / relief_;
      const double off_ideal = exact_log2(distance / ideal_distance_);
      const double off_centre = std::fabs(static_cast<double>(i / steps) - 3) / 3;  // NOLINT(bugprone-integer-division)
      score += std::min(angle - skyline, 8.0) *
               (0.15 + (angle > 2 ? grandeur : 1) * height * height * (1.2 - 0.7 * off_centre)) /
               (1 + off_ideal * off_ideal);
      if (height > 0) land += std::min(angle - skyline, 1.0);
      if (faces_sun_ && height == 0) score += 0.12 * std::min(angle - skyline, 3.0);
      if (depths[i] > 0 || (corner_ && height == 0)) score += 0.35 * std::min(angle - skyline, 1.0) + 0.1;
      const double striking = height * (1.2 - off_centre) / (1 + 0.5 * off_ideal * off_ideal);
      if (striking > most_striking) prospect.subject = points[i];
      most_striking = std::max(most_striking, striking);
      // Nothing should leave the top of the picture, or block the view from close by.
      score -= 0.6 * std::max(angle - (pitch_ + 0.38 * field_of_view), 0.0);
      if (distance < 0.5 * ideal_distance_) score -= 0.3 * std::max(angle - (is_on_foot_ ? pitch_ - 5.5 : pitch_), 0.0);
      skyline = angle;
      prospect.skyline = std::max(prospect.skyline, angle);
    }
    // A view of nothing but water says little about a world.
    return score - (faces_sun_ ? 80 * saturate(1 - land / 10) : 200 * saturate(1 - land / 20));
  }

  /// A penalty for rises and drops in the foreground, which the coarse ground of the search lacks.
  double blocking_at(const DVec3& eye, double heading) {
    const Compass compass = domain_.compass(eye);
    double blocking = 0;
    for (const double fan : {-18.0, 0.0, 18.0}) {
      std::array<DVec3, 8> line{};
      for (std::size_t i = 0; i < line.size(); ++i)
        line[i] = eye + direction(compass, heading + fan, 0) * (spacing_ * exact_exp2(-0.7 * static_cast<double>(i)));
      double highest = -0.02;
      for (const DVec3& point : world_.heights().drop(line, scratch_))
        highest = std::max(highest, dot(unit(point - eye), compass.up));
      blocking += 200 * (highest + 0.02);
    }
    // Ground that falls away in front leaves nothing near in the picture.
    const DVec3 step = direction(compass, heading, 0) * (4 * eye_height());
    const DVec3 ahead = world_.heights().drop(std::array{eye + step}, scratch_)[0];
    return blocking + 60 * saturate(-dot(ahead - eye, compass.up) / length(step) - 0.37);
  }

  /// A penalty for tall objects that block the view or stand too close, and for having too few of them in view.
  double crowding_at(const DVec3& ground, const DVec3& ahead) {
    const ChartRect chunk = domain_.cells_of(domain_.key_at(ground, 0));
    double crowding = 0;
    std::optional<int> in_sight;
    for (std::size_t index = 0; index < world_.rules().size(); ++index) {
      const ObjectRule& rule = world_.rules()[index];
      if (rule.reach < world_.scale().to_game(3.0)) continue;
      in_sight = in_sight.value_or(0);
      const double margin = std::min(world_.scale().to_recipe(10 * rule.reach), 20 * rule.min_distance);
      for (const ChartRect& rect : domain_.around(chunk, margin)) {
        for (const Object& object : world_.objects(index, {rect}, scratch_)) {
          const DVec3 offset = object.position - ground;
          const bool is_in_view = dot(unit(offset), ahead) > 0.85;
          crowding += 10 * saturate(1 - length(offset) / ((is_in_view ? 3 : 0.8) * rule.reach));
          if (dot(unit(offset), ahead) > 0.96) crowding += 14 * saturate(1 - length(offset) / (6 * rule.reach));
          if (dot(unit(offset), ahead) > 0.5 && length(offset) < 1.3 * rule.reach) crowding += 30;
          *in_sight += is_in_view && length(offset) < 10 * rule.reach ? 1 : 0;
        }
      }
    }
    return crowding + (in_sight ? 22 * saturate(1 - *in_sight / 18.0) : 0);
  }

  /// Land with rivers looks best from above a valley, with the ranges beyond.
  double valley_score(const DVec3& place) {
    if (corner_ || !world_.abilities().has_inland_water) return 0;
    const DVec3 ground = world_.heights().drop(std::array{place}, scratch_, spacing_)[0];
    return -120 * std::max(domain_.altitude(ground) - world_.sea_level().value_or(heights_.low), 0.0) / relief_;
  }

  /// Scores a place to stand. A good one is dry, low, level and in the sun.
  double standpoint_score(const DVec3& eye) {
    const Compass compass = domain_.compass(eye);
    const Look& look = world_.settings().look;
    std::vector<DVec3> points{eye, eye + compass.east * (8 * domain_.spacing(0)),
                              eye + compass.north * (8 * domain_.spacing(0))};
    for (int step = 0; step < 24; ++step)
      points.push_back(eye + direction(compass, look.sun_azimuth, 0) * (relief_ * exact_exp2(3 - 0.4 * step)));
    points = world_.heights().drop(points, scratch_, spacing_);
    const double altitude = domain_.altitude(points[0]);
    const double slope = acos_degrees(dot(unit(cross(points[1] - points[0], points[2] - points[0])), compass.up));
    const bool is_shaded = std::any_of(points.begin() + 3, points.end(), [&](const DVec3& point) {
      return dot(unit(point - points[0]), compass.up) > sin_degrees(0.8 * look.sun_elevation);
    });
    const double dry = std::max(altitude, world_.sea_level().value_or(altitude));
    const bool is_wet = altitude < dry || water_depths(std::array{eye}, spacing_)[0] > 0;
    const double dislike_of_height = faces_sun_ || corner_ ? 150 : (domain_.curvature() > 0 && look.air == 0 ? 0 : 80);
    // A planet with air has ice round its poles.
    const double polar = domain_.curvature() > 0 && look.air > 0 ? saturate(5 * (std::fabs(compass.up.y) - 0.6)) : 0;
    return -30 * polar - dislike_of_height * (dry - heights_.low) / relief_ - 1.5 * std::max(slope - 6, 0.0) -
           (is_shaded ? 20 : 0) - (is_wet ? 100 : 0);
  }

  const World& world_;
  const HeightDomain& domain_;
  Range heights_;
  double relief_;
  double radius_;
  std::optional<DVec2> corner_;
  Waters waters_;
  double ideal_distance_;  ///< The distance at which high ground looks best.
  double spacing_;         ///< Of the ground that is searched; see `HeightGround::drop`.
  bool is_on_foot_;
  bool faces_sun_;  ///< Whether to look toward the sun, which is the main subject when it is setting on a planet.
  double pitch_;
  Scratch scratch_;
};

}  // namespace

Shot find_view(const World& world, bool is_on_foot, double aspect) {
  return ViewFinder(world, is_on_foot).search(aspect);
}

}  // namespace knoll
