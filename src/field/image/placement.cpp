#include "field/image/placement.hpp"

#include <algorithm>
#include <cmath>

#include "base/assert.hpp"
#include "base/axes_param.hpp"
#include "base/exact.hpp"
#include "base/limits.hpp"
#include "field/image/poles.hpp"

namespace knoll::imagery {
namespace {

/// Like `ease`, with no jump in curvature at its ends.
double ease_gently(double share) {
  const double t = saturate(share);
  return t * t * t * (10 + t * (6 * t - 15));
}

/// The image's width and depth in metres.
DVec2 size_of(const PlacementSettings& settings, const Raster& raster, const Space& space) {
  const double shared = settings.repeat == Repeat::tile ? 0 : 1;
  const DVec2 cells(std::max(static_cast<double>(raster.width()) - shared, 1.0),
                    std::max(static_cast<double>(raster.rows()) - shared, 1.0));
  const DVec2 natural = cells * raster.cell.value_or(DVec2(1));
  const DVec2 given = settings.size ? DVec2(settings.size->x, settings.size->z) : DVec2(0);
  constexpr double least = 1e-6;
  if (given.x > least && given.y > least) return given;
  if (given.x > least) return natural * (given.x / natural.x);
  if (given.y > least) return natural * (given.y / natural.y);
  return space.size && (settings.is_default() || !raster.cell) ? *space.size : natural;
}

DVec2 centre_of(const PlacementSettings& settings, const Space& space) {
  return settings.position ? DVec2(settings.position->x, settings.position->z) : space.size.value_or(DVec2(0)) * 0.5;
}

}  // namespace

Params describe(PlacementSettings& placement) {
  return {pair_param("position", placement.position)
              .limits(-limits::coordinate, limits::coordinate)
              .slider(-5000, 5000)
              .help("Where its middle lies: [x, z] in metres, or on a planet [longitude, latitude] in degrees"),
          pair_param("size", placement.size)
              .unit("m")
              .limits(0, limits::coordinate)
              .slider(0, 10'000)
              .automatic()
              .help("Its width and depth. A 0 keeps the proportions. By default the file's own, else a metre a pixel"),
          param("turn", placement.turn)
              .unit("°")
              .limits(-360, 360)
              .help("Turns it anticlockwise as seen from above, or eastward round a planet that it wraps"),
          param("softness", placement.softness)
              .limits(0, 1)
              .help("How far towards its middle a stamp's edge fades: 0 is a sheer edge"),
          choice("repeat", placement.repeat, {"none", "stamp", "tile", "mirror"})
              .help("Repeats it without end: with its soft edge, edge to edge, or with every other copy mirrored"),
          param("gap", placement.gap)
              .unit("m")
              .limits(0, limits::coordinate)
              .slider(0, 5000)
              .works_with("repeat", "stamp")
              .help("The space between repeated stamps")};
}

Georeference frame_under(const PlacementSettings& settings, const Raster& raster, const Space& space) {
  const DVec2 size = size_of(settings, raster, space);
  const DVec2 cells(std::max<std::size_t>(raster.width(), 2) - 1, std::max<std::size_t>(raster.rows(), 2) - 1);
  const DVec2 centre = centre_of(settings, space);
  const DVec2 turn(cos_degrees(settings.turn), sin_degrees(-settings.turn));
  Georeference frame = *raster.place;
  const DVec2 east = frame.across * (cells.x / size.x);
  const DVec2 south = frame.down * (cells.y / size.y);
  frame.across = east * turn.x - south * turn.y;
  frame.down = east * turn.y + south * turn.x;
  frame.origin = raster.place->to_map(cells * 0.5) - frame.across * centre.x - frame.down * centre.y;
  return frame;
}

Placement::Placement(const PlacementSettings& settings, const Raster& raster, const Georeference* frame,
                     LayerContext& context)
    : settings_(settings),
      radius_(context.space.radius),
      samples_(static_cast<double>(raster.width()), static_cast<double>(raster.rows())),
      size_(size_of(settings, raster, context.space)),
      centre_(centre_of(settings, context.space)),
      turn_(cos_degrees(settings.turn), sin_degrees(-settings.turn)) {
  if (radius_ == 0) {
    if (settings.repeat == Repeat::tile || settings.repeat == Repeat::mirror) shape_ = Shape::pattern;
    if (context.space.size && settings.is_default()) shape_ = Shape::bounds;
    if (frame != nullptr) follow_coordinates(*raster.place, *frame);
    return;
  }
  if (settings.repeat != Repeat::none) {
    context.report("repeat", "an image cannot repeat on a planet", "remove 'repeat', or give each stamp a layer");
  }
  if (std::fabs(centre_.x) > 360 || std::fabs(centre_.y) > 90) {
    context.report("position", "on a planet a place is [longitude, latitude] in degrees",
                   "longitudes run from -360 to 360, and latitudes from -90 to 90");
  }
  if (!settings.position && !settings.size) {
    shape_ = Shape::globe;
    size_ = DVec2(2, 1) * (pi * radius_);
  }
  compass_ = {.east = direction_at(centre_.x + 90, 0),
              .up = direction_at(centre_.x, centre_.y),
              .north = direction_at(centre_.x, centre_.y + 90)};
  if (frame != nullptr) follow_coordinates(*raster.place, *frame);
}

void Placement::follow_coordinates(const Georeference& place, const Georeference& frame) {
  if (radius_ > 0) {
    const DVec2 span = samples_ * DVec2(place.across.x, -place.down.y);
    const bool goes_around = span.x > 360 - place.across.x / 2;
    const bool on_edges =
        has_samples_on_edges(static_cast<std::size_t>(samples_.x), static_cast<std::size_t>(samples_.y)) &&
        span.x > 360 + place.across.x / 2;
    if (goes_around && span.y > 180 + place.down.y / 2) {
      // Files round their corners, and a map that starts at -180 must lie exactly as one with no coordinates does.
      const double shift = place.to_map(DVec2(on_edges ? 0 : -0.5)).x + 180;
      if (std::fabs(shift) > 0.01 * place.across.x) settings_.turn += shift;
      return;
    }
    if (goes_around) columns_around_ = 360 / place.across.x;
    centre_ = place.to_map((samples_ - 1.0) * 0.5);
  }
  shape_ = Shape::mapped;
  const Georeference steps{.across = place.across, .down = place.down};
  pixels_ = {.origin = place.to_pixel(frame.origin),
             .across = steps.to_pixel(frame.across),
             .down = steps.to_pixel(frame.down)};
}

DVec2 Placement::pixel_at(const Positions& points, std::size_t index) const {
  const double x = points.axes[0][index];
  const double z = points.axes[points.dimensions - 1][index];
  if (radius_ == 0) return pixels_.to_map({x, z});
  const double longitude = atan2_degrees(x, z) - settings_.turn;
  return pixels_.to_map({longitude - 360 * std::floor((longitude - centre_.x) / 360 + 0.5),
                         atan2_degrees(points.axes[1][index], std::sqrt(x * x + z * z))});
}

void Placement::sample_mapped(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const {
  const Positions& points = batch.points();
  const double last = samples_.x - 1;
  for (std::size_t i = 0; i < out.size(); ++i) {
    const DVec2 pixel = pixel_at(points, i);
    if (columns_around_ > last && (pixel.x < 0 || pixel.x > last) && how != Interpolation::nearest) {
      const double share = ((pixel.x < 0 ? pixel.x + columns_around_ : pixel.x) - last) / (columns_around_ - last);
      out[i] = mix(spline.at(last, pixel.y, how), spline.at(0, pixel.y, how), static_cast<float>(saturate(share)));
    } else {
      out[i] = spline.at(pixel.x, pixel.y, how);
    }
  }
}

Edges Placement::edges() const {
  if (shape_ == Shape::pattern) return settings_.repeat == Repeat::tile ? Edges::tile : Edges::mirror;
  return shape_ == Shape::globe ? Edges::globe : Edges::extend;
}

OwnedPositions Placement::to_image_space(Batch& batch) const {
  const std::size_t dimensions = batch.positions.dimensions;
  const bool is_grid = batch.positions.is_grid && dimensions == 2 && turn_.y == 0;
  const Positions& world = is_grid ? batch.positions : batch.points();
  const std::span<const double> x = world.axes[0];
  const std::span<const double> z = world.axes[dimensions - 1];
  OwnedPositions own{{.is_grid = is_grid}};
  const std::span<double> across = own.allocate(0, x.size(), batch.scratch);
  const std::span<double> down = own.allocate(1, z.size(), batch.scratch);
  const DVec2 half = size_ * 0.5;
  if (is_grid) {
    for (std::size_t i = 0; i < x.size(); ++i) across[i] = (x[i] - centre_.x) * turn_.x + half.x;
    for (std::size_t i = 0; i < z.size(); ++i) down[i] = (z[i] - centre_.y) * turn_.x + half.y;
    return own;
  }
  for (std::size_t i = 0; i < x.size(); ++i) {
    DVec2 offset = DVec2(x[i], z[i]) - centre_;
    if (radius_ > 0) {
      // The stereographic projection, which keeps shapes, and sends the far side of the planet out of any stamp.
      const DVec3 point(x[i], world.axes[1][i], z[i]);
      const double nearness = length(point) + dot(point, compass_.up);
      offset = nearness > 1e-9 * radius_
                   ? DVec2(dot(point, compass_.east), -dot(point, compass_.north)) * (2 * radius_ / nearness)
                   : size_ + size_.x + size_.y;
    }
    across[i] = (offset.x * turn_.x + offset.y * turn_.y) + half.x;
    down[i] = (offset.y * turn_.x - offset.x * turn_.y) + half.y;
  }
  return own;
}

OwnedPositions Placement::local(Batch& batch) const {
  OwnedPositions own = to_image_space(batch);
  for (int axis = 0; axis < 2 && settings_.repeat != Repeat::none; ++axis) {
    const double size = size_[axis];
    const bool mirrors = settings_.repeat == Repeat::mirror;
    const double period = mirrors ? 2 * size : size + (settings_.repeat == Repeat::stamp ? settings_.gap : 0);
    for (double& metres : own.storage[static_cast<std::size_t>(axis)]) {
      metres -= std::floor(metres / period) * period;
      if (mirrors && metres > size) metres = period - metres;
    }
  }
  return own;
}

void Placement::cover(Batch& batch, std::span<float> out) const {
  if (shape_ == Shape::mapped) {
    const Positions& points = batch.points();
    for (std::size_t i = 0; i < out.size(); ++i) {
      const DVec2 pixel = pixel_at(points, i) + 0.5;
      const bool is_across = columns_around_ > 0 || (pixel.x >= 0 && pixel.x <= samples_.x);
      out[i] = is_across && pixel.y >= 0 && pixel.y <= samples_.y ? 1 : 0;
    }
    return;
  }
  const OwnedPositions own = local(batch);
  const double border = settings_.softness * std::min(size_.x, size_.y) / 2;
  for (int axis = 0; axis < 2; ++axis) {
    for (double& place : own.storage[static_cast<std::size_t>(axis)]) {
      const double inside = std::min(place, size_[axis] - place);
      // A sheer stamp keeps the samples on its edge, however their positions were rounded.
      place = border > 0 ? ease_gently(inside / border) : static_cast<double>(inside >= -1e-9 * size_[axis]);
    }
  }
  const OwnedPositions shares = to_points(own, batch.scratch);
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<float>(shares.axes[0][i] * shares.axes[1][i]);
}

void Placement::sample(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const {
  KNOLL_ASSERT(out.size() == batch.size());
  if (shape_ == Shape::mapped) {
    sample_mapped(spline, how, batch, out);
    return;
  }
  if (shape_ == Shape::globe) {
    sample_globe(spline, how, batch, out);
    return;
  }
  const OwnedPositions own = local(batch);
  const DVec2 per_metre = (samples_ - (settings_.repeat == Repeat::tile ? 0.0 : 1.0)) / size_;
  for (double& across : own.storage[0]) across *= per_metre.x;
  for (double& down : own.storage[1]) down *= per_metre.y;
  if (own.is_grid) {
    spline.on_grid(own.axes[0], own.axes[1], how, out, batch.scratch);
    return;
  }
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = spline.at(own.axes[0][i], own.axes[1][i], how);
}

void Placement::sample_globe(const Spline& spline, Interpolation how, Batch& batch, std::span<float> out) const {
  KNOLL_ASSERT(batch.positions.dimensions == 3);
  const bool on_edges =
      has_samples_on_edges(static_cast<std::size_t>(samples_.x), static_cast<std::size_t>(samples_.y));
  const DVec2 cells = samples_ - (on_edges ? 1.0 : 0.0);
  const double inset = on_edges ? 0 : 0.5;
  const Positions& points = batch.points();
  for (std::size_t i = 0; i < out.size(); ++i) {
    const DVec3 point(points.axes[0][i], points.axes[1][i], points.axes[2][i]);
    const double turns = (atan2_degrees(point.x, point.z) - settings_.turn + 180) / 360;
    const double from_north = atan2_degrees(std::sqrt(point.x * point.x + point.z * point.z), point.y) / 180 * cells.y;
    const double column = (turns - std::floor(turns)) * cells.x - inset;
    out[i] = spline.at(column, from_north - inset, how);
    const double from_pole = std::min(from_north, cells.y - from_north);
    if (from_pole >= inset || how == Interpolation::nearest) continue;
    // No sample lies on the pole, so each meridian would reach it at a different height. Near the pole, each is shifted
    // toward their mean so that they meet.
    const double pole = (from_north < cells.y / 2 ? 0 : cells.y) - inset;
    float sum = 0;
    constexpr int meridians = 8;
    for (int k = 0; k < meridians; ++k) sum += spline.at(cells.x * k / meridians - inset, pole, how);
    out[i] += (sum / meridians - spline.at(column, pole, how)) * static_cast<float>(1 - ease_gently(from_pole / inset));
  }
}

}  // namespace knoll::imagery
