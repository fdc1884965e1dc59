// The domain of planets: a cube whose faces are bent onto a sphere so that their grid lines are evenly spaced in
// angle. Cells then differ in area by at most 1.41 to 1.

#include <algorithm>

#include "base/assert.hpp"
#include "base/exact.hpp"
#include "mesh/points.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll {
namespace {

/// The usual order and orientation of a cube map, which is unmirrored from outside.
struct Face {
  std::string_view name;
  DVec3 out;
  DVec3 right;
  DVec3 down;
};

constexpr std::array<Face, 6> faces{{{"px", {1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
                                     {"nx", {-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
                                     {"py", {0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
                                     {"ny", {0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
                                     {"pz", {0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
                                     {"nz", {0, 0, -1}, {-1, 0, 0}, {0, -1, 0}}}};

const Face& face_of(std::int64_t index) { return faces[static_cast<std::size_t>(index)]; }

/// The tangent of 45 degrees times `t`, within 2e-8, by a Padé approximant. It is odd, and exactly 1 at 1.
double bend(double t) {
  constexpr auto numerator = [](double xx) { return 945 + xx * (xx - 105); };
  constexpr auto denominator = [](double xx) { return 945 + xx * (15 * xx - 420); };
  constexpr double edge = pi * pi / 16;
  const double xx = t * t * edge;
  return t * ((numerator(xx) * denominator(edge)) / (denominator(xx) * numerator(edge)));
}

/// The inverse of `bend`: the arctangent, refined by one step of Newton's method.
double unbend(double tangent) {
  const double guess = atan2_degrees(tangent, 1) / 45;
  return guess - (bend(guess) - tangent) / (pi / 4 * (1 + tangent * tangent));
}

/// A grid line's position on the cube from -1 to 1. `across` runs along the face, and `out` along its normal. `out` is
/// 1 on the face, and less for a line that has wrapped over the edge onto the next face.
struct Line {
  double across;
  double out = 1;
};

/// The grid line `index` of a face that is `cells` wide. The two faces at an edge compute its points from the same
/// whole numbers, and so get identical bits.
Line line_at(double index, double cells) {
  const double from_middle = 2 * index - cells;
  if (std::fabs(from_middle) <= cells) return {bend(from_middle / cells)};
  return {from_middle < 0 ? -1.0 : 1.0, bend((2 * cells - std::fabs(from_middle)) / cells)};
}

inline DVec3 on_cube(const Face& face, const Line& column, const Line& row) {
  return face.out * std::min(column.out, row.out) + face.right * column.across + face.down * row.across;
}

DVec3 direction_on(const Face& face, const Line& column, const Line& row) { return unit(on_cube(face, column, row)); }

/// The area of the cell where two grid lines cross, against that in the middle of the face.
double area_between(double a, double b) {
  const double squared = 1 + a * a + b * b;
  return (1 + a * a) * (1 + b * b) / (squared * std::sqrt(squared));
}

/// Makes the `positions` function of a sheet on the sphere. `columns(index)` and `rows(index)` are evaluated once for
/// each grid line, and `point_at(column, row)` combines their results.
template <class Columns, class Rows, class Point>
auto sphere_positions(Columns columns, Rows rows, Point point_at) {
  return [=](const Window& window, Scratch& scratch) {
    OwnedPositions points{{.dimensions = 3, .row_length = window.width}};
    for (std::size_t axis = 0; axis < 3; ++axis) points.allocate(axis, window.width * window.rows, scratch);
    std::vector<decltype(columns(0))> lines;
    lines.reserve(window.width);
    for (std::size_t i = 0; i < window.width; ++i)
      lines.push_back(columns(window.column + static_cast<std::int64_t>(i)));
    for (std::size_t row = 0, i = 0; row < window.rows; ++row) {
      const auto down = rows(window.row + static_cast<std::int64_t>(row));
      for (const auto& across : lines) {
        const DVec3 point = point_at(across, down);
        for (std::size_t axis = 0; axis < 3; ++axis) points.storage[axis][i] = point[static_cast<int>(axis)];
        ++i;
      }
    }
    return points;
  };
}

class Sphere final : public HeightDomain {
 public:
  Sphere(double radius, double spacing, Scale scale)
      : HeightDomain(scale), radius_(radius), game_radius_(scale.to_game(radius)) {
    while (quarter() / face_cells() > spacing) ++top_level_;
  }

  [[nodiscard]] Space space() const override { return {.dimensions = 3, .radius = radius_}; }
  [[nodiscard]] double curvature() const override { return 1 / game_radius_; }
  [[nodiscard]] double spacing(int level) const override {
    return std::ldexp(scale().to_game(quarter()) / face_cells(), level);
  }
  [[nodiscard]] DVec3 home() const override { return {0, 0, game_radius_}; }
  [[nodiscard]] double altitude(const DVec3& point) const override { return length(point) - game_radius_; }
  [[nodiscard]] Layout layout() const override { return {quarter() / face_cells(), 0.7, face_cells()}; }

  [[nodiscard]] Compass compass(const DVec3& point) const override {
    const DVec3 up = unit(point, DVec3(0, 0, 1));
    const DVec3 east = unit(DVec3(up.z, 0, -up.x), DVec3(1, 0, 0));
    return {east, up, cross(up, east)};
  }

  [[nodiscard]] DVec3 foot(const ChartPoint& point) const override {
    return direction_on(face_of(point.face), line_at(point.u, face_cells()), line_at(point.v, face_cells())) * radius_;
  }

  [[nodiscard]] ChartPoint place_of(const DVec3& point) const override {
    const auto face = std::ranges::max_element(faces, {}, [&](const Face& other) { return dot(point, other.out); });
    const auto cells = [&](const DVec3& axis) {
      return saturate((unbend(dot(point, axis) / std::max(dot(point, face->out), 1e-300)) + 1) / 2) * face_cells();
    };
    return {face - faces.begin(), cells(face->right), cells(face->down)};
  }

  /// The ring of columns goes over the poles at longitude 0, and the ring of rows along the equator.
  [[nodiscard]] bool is_on_ring(std::int64_t face, bool is_down) const override {
    return (is_down ? face_of(face).out.x : face_of(face).out.y) == 0;
  }

  [[nodiscard]] double cell_area(const ChartPoint& point) const override {
    return area_between(line_at(point.u, face_cells()).across, line_at(point.v, face_cells()).across);
  }

  /// Each loop touches few arrays, so that the compiler can prove them apart and use vectors.
  void locate(const PlaceList& places) const override {
    const auto& [x, y, z] = places.feet;
    // The number of cells is a power of two, so its reciprocal is exact.
    const auto across = [cells = face_cells(), per_cell = 1 / face_cells()](double index) {
      return bend((2 * index - cells) * per_cell);
    };
    std::ranges::transform(places.u, x.begin(), across);
    std::ranges::transform(places.v, z.begin(), across);
    std::ranges::transform(x, z, places.cell_areas.begin(), [](double a, double b) { return area_between(a, b); });
    const Face face = face_of(places.face);
    for (std::size_t i = 0; i < x.size(); ++i) {
      const DVec3 point = on_cube(face, {x[i]}, {z[i]});
      x[i] = point.x;
      y[i] = point.y;
      z[i] = point.z;
    }
    onto_sphere(places.feet, radius_);
  }

  /// The part of `rect`, which is on another face, that is within `cells` of the edge that it shares with `face`.
  [[nodiscard]] ChartRect beside(const Face& face, const ChartRect& rect, double cells) const {
    const auto cut = [&](const Range& range, const DVec3& axis) {
      const double toward = dot(axis, face.out);
      return Range{toward > 0 ? std::max(range.low, face_cells() - cells) : range.low,
                   toward < 0 ? std::min(range.high, cells) : range.high};
    };
    const Face& other = face_of(rect.face);
    if (dot(other.out, face.out) < 0) return {rect.face, {0, 0}, {0, 0}};
    return {rect.face, cut(rect.u, other.right), cut(rect.v, other.down)};
  }

  [[nodiscard]] double cells_spanned(double distance) const override {
    return longest_arc(distance) / (layout().cell * layout().narrowest);
  }

  [[nodiscard]] std::vector<ChartRect> around(const ChartRect& rect, double distance) const override {
    const double arc = longest_arc(distance);
    const double margin = cells_spanned(distance);
    const ChartRect own = rect.grown(margin);
    if (std::min(own.u.low, own.v.low) >= 0 && std::max(own.u.high, own.v.high) <= face_cells()) return {own};
    const double reach = (0.51 * (rect.u.width() + rect.v.width()) * layout().cell + arc) / radius_;
    std::vector<ChartRect> rects = under_cap(unit(foot(rect.middle())), reach * 180 / pi);
    std::erase_if(rects, [&](const ChartRect& other) { return other.face == rect.face; });
    if (margin < face_cells() / 4) {
      for (ChartRect& other : rects) other = beside(face_of(rect.face), other, 1.1 * margin);
      std::erase_if(rects, [](const ChartRect& other) { return other.u.width() <= 0 || other.v.width() <= 0; });
    }
    rects.push_back(own);
    return rects;
  }

  [[nodiscard]] ChunkKey key_at(const DVec3& point, int level) const override {
    const ChartPoint place = place_of(point);
    const std::int64_t chunks = std::int64_t{1} << std::max(top_level_ - level, 0);
    const auto index = [&](double cells) {
      return std::min(floor_to_int(cells / face_cells() * static_cast<double>(chunks)), chunks - 1);
    };
    return {index(place.u), place.face, index(place.v), std::min(level, top_level_)};
  }

  [[nodiscard]] ChunkKey neighbour(const ChunkKey& key, Side side) const override {
    const ChunkKey next = Domain::neighbour(key, side);
    const std::int64_t chunks = std::int64_t{1} << (top_level_ - key.level);
    if (std::min(next.x, next.z) >= 0 && std::max(next.x, next.z) < chunks) return next;
    const auto middle = [&](std::int64_t index) {
      return line_at(static_cast<double>(index) + 0.49, static_cast<double>(chunks));
    };
    return key_at(direction_on(face_of(key.y), middle(next.x), middle(next.z)), key.level);
  }

  [[nodiscard]] int root_level(double /*distance*/) const override { return top_level_; }

  [[nodiscard]] std::vector<ChunkKey> cover(const DVec3& /*point*/, double /*distance*/, int /*level*/) const override {
    std::vector<ChunkKey> keys(faces.size());
    for (std::size_t face = 0; face < faces.size(); ++face)
      keys[face] = {0, static_cast<std::int64_t>(face), 0, top_level_};
    return keys;
  }

  [[nodiscard]] std::vector<ChunkKey> sample_chunks() const override {
    std::vector<ChunkKey> keys = roots({}, 0);
    keys.push_back(key_at({-0.3, -1, 0.6}, top_level_ / 2));
    for (const DVec3 way : {DVec3(0, 0, 1), DVec3(1, 1, 1), DVec3(-0.4, 0.2, -1), DVec3(-1, -0.5, 0.3)})
      keys.push_back(key_at(way, 0));
    return keys;
  }

  [[nodiscard]] Sheet sheet(const ChunkKey& key, std::int64_t cells) const override {
    KNOLL_ASSERT(cells > 0 && chunk_cells % cells == 0);
    return face_sheet(key.y, key.x * cells, key.z * cells, cells, cells << (top_level_ - key.level));
  }

  [[nodiscard]] Result<Atlas> atlas(std::optional<Area> area, std::optional<std::size_t> resolution) const override {
    return area ? part_atlas(*area, resolution) : whole_atlas(resolution);
  }

  [[nodiscard]] DVec3 foot_under(const DVec3& place) const override { return unit(place) * radius_; }

  [[nodiscard]] Sheet map_sheet(const Area& area, std::size_t width, std::size_t rows) const override {
    const auto angles = [](Range range, std::size_t count) {
      return [=](std::int64_t index) {
        const double angle = range.at(static_cast<double>(index) / static_cast<double>(count - 1));
        return DVec2(cos_degrees(angle), sin_degrees(angle));
      };
    };
    return {width, rows, scale().to_game(quarter()) * area.down.width() / 90 / static_cast<double>(rows - 1),
            sphere_positions(angles(area.across, width), angles({area.down.high, area.down.low}, rows),
                             [radius = radius_](const DVec2& longitude, const DVec2& latitude) {
                               return (DVec3(latitude.x * longitude.y, latitude.y, latitude.x * longitude.x) + 0.0) *
                                      radius;
                             })};
  }

  [[nodiscard]] OwnedPositions project(std::span<const DVec3> points, Scratch& scratch) const override {
    const Buffer<DVec3> feet = scratch.take<DVec3>(points.size());
    std::ranges::transform(points, feet.begin(),
                           [&](const DVec3& point) { return unit(point, DVec3(0, 0, 1)) * radius_; });
    return positions_at(feet, 3, scratch);
  }

  void lift(const Positions& positions, std::span<const float> heights, std::span<DVec3> points,
            std::span<Vec3> ups) const override {
    KNOLL_ASSERT(heights.size() == points.size() && ups.size() == points.size());
    const Scale units = scale();
    const double per_radius = 1 / radius_;
    for (std::size_t i = 0; i < points.size(); ++i) {
      const DVec3 up = DVec3(positions.axes[0][i], positions.axes[1][i], positions.axes[2][i]) * per_radius;
      points[i] = up * units.to_game(radius_ + heights[i]);
      ups[i] = up;
    }
  }

 private:
  static constexpr std::int64_t usual_face_cells = 512;

  [[nodiscard]] double quarter() const { return pi / 2 * radius_; }
  /// A chord is shorter than its arc by at most pi / 2, and by next to nothing when it is short.
  [[nodiscard]] double longest_arc(double chord) const { return chord * std::min(1.001 + chord / radius_, pi / 2); }
  [[nodiscard]] double face_cells() const { return static_cast<double>(chunk_cells << top_level_); }

  /// A square sheet that is `cells` wide and starts at cell (`left`, `top`), on a face that is `face_total` cells wide.
  [[nodiscard]] Sheet face_sheet(std::int64_t face, std::int64_t left, std::int64_t top, std::int64_t cells,
                                 std::int64_t face_total) const {
    const auto total = static_cast<double>(face_total);
    const auto lines = [total](std::int64_t first) {
      return [first, total](std::int64_t index) { return line_at(static_cast<double>(first + index), total); };
    };
    const auto side = static_cast<std::size_t>(cells + 1);
    const auto cube = sphere_positions(
        lines(left), lines(top),
        [own = face_of(face)](const Line& column, const Line& row) { return on_cube(own, column, row); });
    const auto positions = [cube, radius = radius_](const Window& window, Scratch& scratch) {
      OwnedPositions points = cube(window, scratch);
      onto_sphere({points.storage[0], points.storage[1], points.storage[2]}, radius);
      return points;
    };
    return {side, side, scale().to_game(quarter()) / total, positions, face_of(face).name};
  }

  [[nodiscard]] Result<Atlas> whole_atlas(std::optional<std::size_t> resolution) const {
    const std::int64_t cells =
        resolution ? static_cast<std::int64_t>(*resolution) - 1 : std::min(chunk_cells << top_level_, usual_face_cells);
    const auto samples = fit_samples(2, 1, 1, static_cast<std::size_t>(4 * cells + 1));
    if (!samples)
      return failure(samples.error()[0].message,
                     "a planet's maps are four faces wide, so a face has at most 4097 samples a side");
    const Area globe{{-180, 180}, {-90, 90}};
    Atlas atlas{
        globe, DVec3(0), map_sheet(globe, (*samples)[0], (*samples)[1]), {}, boxes_of(under_cap({0, 0, 1}, 180)), {}};
    for (std::int64_t face = 0; face < 6; ++face) atlas.meshes.push_back(face_sheet(face, 0, 0, cells, cells));
    return atlas;
  }

  [[nodiscard]] Result<Atlas> part_atlas(const Area& area, std::optional<std::size_t> resolution) const {
    if (area.down.low < -90 || area.down.high > 90 || area.across.width() > 360 || std::fabs(area.across.low) > 360) {
      return failure(
          "on a planet the area is in degrees: west longitude, south latitude, east longitude, north latitude",
          "latitudes run from -90 to 90, and longitudes span at most 360");
    }
    const double metres_a_degree = scale().to_game(quarter()) / 90;
    const double width =
        area.across.width() * metres_a_degree * cos_degrees(std::clamp(0.0, area.down.low, area.down.high));
    const double depth = area.down.width() * metres_a_degree;
    const auto samples =
        fit_samples(width, depth, std::max(spacing(0), std::max(width, depth) / usual_face_cells), resolution);
    if (!samples) return failure(samples);
    const Sheet map = map_sheet(area, (*samples)[0], (*samples)[1]);
    const DVec3 centre = direction_at(area.across.at(0.5), area.down.at(0.5));
    const auto contains = [area](const DVec3& point) {
      const double latitude = atan2_degrees(point.y, std::sqrt(point.x * point.x + point.z * point.z));
      const double eastward = atan2_degrees(point.x, point.z) - area.across.low;
      return latitude >= area.down.low && latitude < area.down.high &&
             eastward - 360 * std::floor(eastward / 360) < area.across.width();
    };
    return Atlas{area,
                 centre * game_radius_,
                 map,
                 {map},
                 boxes_of(under_cap(centre, (width + depth) / (2 * metres_a_degree))),
                 contains};
  }

  /// Returns a bounding rectangle on each face that a spherical cap may touch. `degrees` is the cap's angular radius.
  [[nodiscard]] std::vector<ChartRect> under_cap(const DVec3& centre, double degrees) const {
    std::vector<ChartRect> rects;
    for (std::int64_t index = 0; index < 6; ++index) {
      const Face& face = face_of(index);
      // Grid lines are planes through one axis, so the cap spans an angle round that axis.
      const auto span = [&](const DVec3& axis) {
        const DVec2 seen(dot(centre, face.out), dot(centre, axis));
        const double sine = sin_degrees(degrees) / std::max(std::sqrt(seen.x * seen.x + seen.y * seen.y), 1e-12);
        if (degrees >= 90 || sine >= 1) return Range{0, face_cells()};
        const double half = atan2_degrees(sine, std::sqrt(1 - sine * sine)) + 1e-5;
        const double middle = atan2_degrees(seen.y, seen.x) + 45;
        return Range{saturate((middle - half) / 90) * face_cells(), saturate((middle + half) / 90) * face_cells()};
      };
      const ChartRect rect{index, span(face.right), span(face.down)};
      if (rect.u.width() > 0 && rect.v.width() > 0) rects.push_back(rect);
    }
    return rects;
  }

  double radius_;
  double game_radius_;
  int top_level_ = 0;  ///< The level at which each face is one chunk.
};

}  // namespace

std::unique_ptr<HeightDomain> make_sphere(double radius, double spacing, Scale scale) {
  return std::make_unique<Sphere>(radius, spacing, scale);
}

}  // namespace knoll
