#include "place/roads/paver.hpp"

#include <algorithm>
#include <bit>

#include "base/exact.hpp"
#include "base/hash.hpp"

namespace knoll {
namespace {

constexpr Vec3 asphalt(0.038F, 0.04F, 0.046F);
constexpr Vec3 kerbstone(0.42F, 0.42F, 0.41F);
constexpr Vec3 masonry(0.23F, 0.215F, 0.19F);

constexpr double kerb_height = 0.14;
constexpr double piece_side = 12;

}  // namespace

Paver::Polygon Paver::clipped(const Polygon& polygon, double limit, double side) {
  Polygon kept;
  kept.reserve(polygon.size() + 2);
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Corner& a = polygon[i];
    const Corner& b = polygon[(i + 1) % polygon.size()];
    const bool is_in = side * (a.gap - limit) <= 0;
    if (is_in) kept.push_back(a);
    if (is_in == (side * (b.gap - limit) <= 0)) continue;
    const double share = (limit - a.gap) / (b.gap - a.gap);
    kept.push_back({mix(a.point, b.point, share), mix(a.height, b.height, share),
                    mix(a.color, b.color, static_cast<float>(share)), limit});
  }
  return kept;
}

double Paver::top() const { return style_.lift + (style_.sidewalk_width > 0 ? kerb_height : 0); }

void Paver::pave(const Polygon& cell) {
  const auto [is_paved, sidewalk, lift] = style_;
  band(cell, {-1e9, 0}, {lift, lift}, is_paved ? asphalt : dirt,
       sidewalk > 0 || is_paved ? std::optional(sidewalk > 0 ? top() : -skirt) : std::nullopt);
  if (sidewalk > 0) {
    const double stone = std::min(0.3, sidewalk / 2);
    band(cell, {0, stone}, {top(), top()}, kerbstone, {});
    band(cell, {stone, sidewalk}, {top(), top()}, flagstone, -skirt);
  } else if (!is_paved) {
    band(cell, {0, 0.5}, {lift, -0.03}, dirt * Vec3(0.72F, 0.8F, 0.66F), -skirt);
  }
}

/// Meshes the part of a cell whose distance beyond the kerb is within `gaps`. `lifts` are its heights over the bed at
/// the inner and outer sides. If `wall` is set, a wall runs from the outer side to that height over the bed.
void Paver::band(const Polygon& cell, const Range& gaps, const Range& lifts, const Vec3& color,
                 std::optional<double> wall) {
  if (cell.empty()) return;
  const auto [least, most] = std::ranges::minmax(cell, {}, &Corner::gap);
  if (least.gap > gaps.high || most.gap < gaps.low) return;
  Polygon part = most.gap > gaps.high ? clipped(cell, gaps.high, 1) : cell;
  if (least.gap < gaps.low) part = clipped(part, gaps.low, -1);
  for (Corner& corner : part) {
    corner.height += lifts.at((corner.gap - gaps.low) / gaps.width());
    corner.color *= color;
  }
  add(part, true);
  const Vec3 side = style_.is_paved ? flagstone : masonry;
  for (std::size_t i = 0; i < part.size() && wall; ++i) {
    const Corner& a = part[i];
    const Corner& b = part[(i + 1) % part.size()];
    if (a.gap == gaps.high && b.gap == gaps.high) add_wall(a, b, *wall - lifts.high, *wall > 0 ? kerbstone : side);
  }
}

void Paver::mark(const Polygon& polygon) {
  is_marking_ = true;
  add(polygon, true);
  is_marking_ = false;
}

void Paver::bridge(const Strip& strip, const Range& span, double verge) {
  const Vec3 color = style_.is_paved ? kerbstone : masonry;
  for (const Range& across : {Range{-verge - 0.45, -verge + 0.2}, Range{verge - 0.2, verge + 0.45}}) {
    const Polygon coping = strip(span, across, top() + 0.9, color);
    add(coping);
    add_walls(coping, top() + 0.9 + skirt);
  }
  Polygon under = strip(span, {-verge - 0.45, verge + 0.45}, -skirt, color);
  std::ranges::reverse(under);
  add(under);
}

void Paver::pier(const Strip& strip, double along, double verge, const Heights& ground) {
  const Vec3 color = (style_.is_paved ? kerbstone : masonry) * 0.85F;
  const Polygon lid = strip({along, along + 1.2}, {-verge - 0.7, verge + 0.7}, -0.4, color);
  double depth = 0;
  for (const Corner& corner : lid) depth = std::max(depth, corner.height - ground(corner.point));
  add_walls(lid, depth + 2);
}

void Paver::add_wall(const Corner& a, const Corner& b, double rise, const Vec3& color) {
  add({{b.point, b.height, color},
       {a.point, a.height, color},
       {a.point, a.height + rise, color},
       {b.point, b.height + rise, color}});
}

void Paver::add_walls(const Polygon& lid, double depth) {
  for (std::size_t i = 0; i < lid.size(); ++i) add_wall(lid[i], lid[(i + 1) % lid.size()], -depth, lid[i].color);
}

void Paver::add(const Polygon& polygon, bool is_on_bed) {
  if (polygon.size() < 3) return;
  const DVec2& first = polygon[0].point;
  const auto [entry, is_new] =
      pieces_.try_emplace({floor_to_int(first.y / piece_side), floor_to_int(first.x / piece_side)});
  RoadPiece& piece = entry->second;
  if (is_new) piece.anchor = frame_.place(first, bed_(first));
  Mesh& mesh = piece.part.mesh;
  const auto base = static_cast<std::uint32_t>(mesh.positions.size());
  for (const Corner& corner : polygon) {
    mesh.positions.emplace_back(frame_.place(corner.point, corner.height) - piece.anchor);
    piece.part.colors.push_back(corner.color);
  }
  Vec3 facing(0);
  for (std::uint32_t i = base + 2; i < mesh.positions.size(); ++i) {
    const Vec3 area = cross(mesh.positions[i - 1] - mesh.positions[base], mesh.positions[i] - mesh.positions[base]);
    facing += area;
    if (length(area) > 1e-6F) mesh.indices.insert(mesh.indices.end(), {base, i - 1, i});
  }
  piece.is_marking.resize(mesh.indices.size() / 3, is_marking_);
  for (const Corner& corner : polygon)
    mesh.normals.push_back(is_on_bed ? bed_normal(corner.point) : unit(facing, Vec3(frame_.up)));
}

Vec3 Paver::bed_normal(const DVec2& point) {
  const Random slot = Random{std::bit_cast<std::uint64_t>(point.x)}.with(std::bit_cast<std::uint64_t>(point.y));
  auto& [place, normal] = normals_[slot.bits % known_normals];
  if (place == point) return normal;
  const auto fall = [&](const DVec2& way) { return bed_(point - way) - bed_(point + way); };
  const Compass compass = frame_.compass(point);
  place = point;
  return normal = unit(compass.up * 2.0 + compass.east * fall({1, 0}) - compass.north * fall({0, 1}));
}

std::vector<RoadPiece> Paver::take_pieces() {
  std::vector<RoadPiece> pieces;
  for (auto& entry : pieces_) {
    // A copy has no spare capacity.
    if (!entry.second.part.mesh.indices.empty()) pieces.push_back(entry.second);
    entry.second = {};
  }
  pieces_.clear();
  return pieces;
}

}  // namespace knoll
