#include "world/color_map/map_tile.hpp"

#include <algorithm>

#include "base/exact.hpp"

namespace knoll {
namespace {

/// How far a shadow falls to the east, and as far to the south, for each metre of height.
constexpr double shadow_slant = 0.3;
constexpr float shadow_light = 0.55F;
/// Ground reflects little of the light that falls on it, so a map of its plain colours would be dull.
constexpr float map_exposure = 1.3F;
constexpr Vec3 cut_rock(0.012F);

/// Brightens a colour, and bends what is near white so that snow and sand keep their relief.
Vec3 exposed(const Vec3& color) {
  constexpr float knee = 0.45F;
  const float brightest = map_exposure * std::max({color.x, color.y, color.z});
  if (brightest <= knee) return color * map_exposure;
  const float over = (brightest - knee) / (1 - knee);
  return color * (map_exposure * (knee + (1 - knee) * over / (1 + over)) / brightest);
}

}  // namespace

float hillshade(const DVec3& normal, const Compass& compass, double relief) {
  const DVec3 local = unit(DVec3(dot(normal, compass.east) * relief, std::fabs(dot(normal, compass.up)),
                                 dot(normal, compass.north) * relief));
  // The sky lights level ground most, so that even a slope which lies along the sun's rays shows.
  const double sky = 0.22 + 0.16 * local.y;
  return static_cast<float>(sky + 0.62 * std::max(local.y + 0.72 * (local.z - local.x), 0.0));
}

Vec3 color_of_corner(const ModelPart& part, std::size_t first, std::size_t corner) {
  const std::uint32_t* const indices = &part.mesh.indices[first];
  const Vec3 color = part.colors.empty() ? part.color : part.color * part.colors[indices[corner]];
  if (!part.texture || part.uvs.empty()) return color;
  // The middle of a triangle is inside its patch of the texture, where a corner may be on the edge of another.
  const Vec2 uv = (part.uvs[indices[0]] + part.uvs[indices[1]] + part.uvs[indices[2]]) / 3.0F;
  return color * sample_tiled(*part.texture, uv.x, uv.y, Encoding::srgb);
}

MapTile::MapTile(const MapView& view, const Domain& domain, const Window& pixels)
    : window(pixels), view_(view), domain_(domain) {}

template <class Visit>
void MapTile::rasterise(const std::array<DVec3, 3>& corners, const Visit& visit) {
  const DVec3& a = corners[0];
  const DVec3& b = corners[1];
  const DVec3& c = corners[2];
  const auto width = static_cast<double>(window.width * samples_a_side);
  const double left = std::max(std::ceil(std::min({a.x, b.x, c.x}) - 0.5), 0.0);
  const double right = std::min(std::max({a.x, b.x, c.x}) - 0.5, width - 1);
  if (!(left <= right)) return;
  const double top = std::max(std::ceil(std::min({a.y, b.y, c.y}) - 0.5), 0.0);
  const double bottom =
      std::min(std::max({a.y, b.y, c.y}) - 0.5, static_cast<double>(window.rows * samples_a_side) - 1);
  const double area = cross(b - a, c - a).z;
  // A corner on the far side of a planet makes the area huge.
  if (!(top <= bottom) || area == 0 || !(std::fabs(area) < 1e20)) return;
  // The shares of the corners change by a fixed step from each sample to the next.
  const DVec2 step_b = DVec2(c.y - a.y, a.x - c.x) / area;
  const DVec2 step_c = DVec2(a.y - b.y, b.x - a.x) / area;
  for (double y = top; y <= bottom; ++y) {
    const DVec2 from_a(left + 0.5 - a.x, y + 0.5 - a.y);
    double toward_b = dot(from_a, step_b);
    double toward_c = dot(from_a, step_c);
    const auto row = std::span(samples_).subspan(static_cast<std::size_t>(y * width + left),
                                                 static_cast<std::size_t>(right - left) + 1);
    for (Sample& sample : row) {
      // Triangles overlap by a hair, so that no sample slips between two.
      const DVec3 shares(1 - toward_b - toward_c, toward_b, toward_c);
      if (std::min({shares.x, shares.y, shares.z}) >= -1e-4) visit(sample, shares);
      toward_b += step_b.x;
      toward_c += step_c.x;
    }
  }
}

void MapTile::draw(const MapItem& item) {
  samples_.resize(window.width * window.rows * samples_a_side * samples_a_side);
  const Object& pose = item.pose;
  const Compass compass = domain_.compass(pose.position);
  const std::array axes{rotated({1, 0, 0}, pose.rotation), rotated({0, 1, 0}, pose.rotation),
                        rotated({0, 0, 1}, pose.rotation)};
  const auto turned = [&](const DVec3& v) { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; };
  const auto map_width = static_cast<double>(view_.width);
  // Where a map wraps, the copy of the item that is nearest to this tile is drawn.
  const auto nearest_copy = [&](double x, double to) {
    return view_.wraps() ? x - map_width * std::floor((x - to) / map_width + 0.5) : x;
  };
  DVec3 base = view_.project(pose.position);
  base.x = nearest_copy(base.x, static_cast<double>(window.column) + static_cast<double>(window.width) / 2);
  const DVec3 fall(view_.pixels_a_metre(pose.position) * (shadow_slant * samples_a_side), 0);

  for (const ModelPart& part : item.parts) {
    const Mesh& mesh = part.mesh;
    places_.resize(mesh.positions.size());
    shades_.assign(mesh.positions.size(), 1);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const DVec3 at = view_.project(pose.position + turned(mesh.positions[i] * pose.scale));
      const DVec2 pixel = DVec2(nearest_copy(at.x, base.x), at.y) - DVec2(window.column, window.row);
      places_[i] = {pixel * double{samples_a_side}, at.z};
      if (!mesh.normals.empty()) shades_[i] = hillshade(turned(mesh.normals[i]), compass);
    }
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
      const std::uint32_t* const indices = &mesh.indices[first];
      std::array corners{places_[indices[0]], places_[indices[1]], places_[indices[2]]};
      const DVec3 altitudes(corners[0].z, corners[1].z, corners[2].z);
      const auto is_from_behind = [&] { return cross(corners[1] - corners[0], corners[2] - corners[0]).z > 0; };
      const auto is_culled = [&] { return item.is_object && !part.is_double_sided && is_from_behind(); };
      const auto lit = [&](std::size_t corner) {
        return !item.is_object && is_from_behind() ? cut_rock
                                                   : color_of_corner(part, first, corner) * shades_[indices[corner]];
      };
      std::optional<std::array<Vec3, 3>> colors;
      const auto paint = [&](Sample& sample, const DVec3& shares) {
        const auto altitude = static_cast<float>(dot(altitudes, shares));
        if (altitude <= sample.altitude || altitude > view_.ceiling) return;
        if (!colors) colors = {lit(0), lit(1), lit(2)};
        const Vec3 share = shares;
        sample.color = (*colors)[0] * share.x + (*colors)[1] * share.y + (*colors)[2] * share.z;
        sample.altitude = altitude;
      };
      if (!is_culled()) rasterise(corners, paint);
      if (!item.is_object || base.z > view_.ceiling) continue;
      for (DVec3& corner : corners) corner += fall * std::max(corner.z - base.z, 0.0);
      if (is_culled()) continue;
      // The shadow is laid on level ground, so it reaches only a little way up whatever stands there.
      const auto shadow = static_cast<float>(base.z + 0.1 * item.reach);
      rasterise(corners,
                [&](Sample& sample, const DVec3& /*shares*/) { sample.shadow = std::max(sample.shadow, shadow); });
    }
  }
}

void MapTile::finish(Image& image) const {
  constexpr std::size_t count = samples_a_side * samples_a_side;
  for (std::size_t i = 0; i < window.width * window.rows; ++i) {
    const std::size_t x = i % window.width;
    const std::size_t y = i / window.width;
    const Vec3 under = ground.empty() ? Vec3(0) : ground[i];
    Vec3 sum = samples_.empty() ? under * float{count} : Vec3(0);
    float covered = ground.empty() ? 0 : count;
    for (std::size_t k = 0; k < count && !samples_.empty(); ++k) {
      const Sample& sample = samples_[((y * samples_a_side + k / samples_a_side) * window.width + x) * samples_a_side +
                                      k % samples_a_side];
      const bool is_drawn = sample.altitude > nothing;
      sum += (is_drawn ? sample.color : under) * (sample.shadow > sample.altitude ? shadow_light : 1);
      if (is_drawn && ground.empty()) ++covered;
    }
    const std::size_t column = static_cast<std::size_t>(window.column) + x;
    const std::size_t row = static_cast<std::size_t>(window.row) + y;
    const std::uint8_t alpha = image.at(column, row, 3) = to_byte(covered / count * view_.coverage(column, row));
    if (alpha > 0) set_color(image, column, row, exposed(sum / covered), Encoding::srgb);
  }
}

}  // namespace knoll
