#pragma once

#include <span>
#include <vector>

#include "place/earthworks/earthworks.hpp"
#include "world/domain/height_domain.hpp"

namespace knoll {

/// One cell of the finest mesh.
struct MeshCell {
  using Triangle = std::array<std::size_t, 3>;

  std::array<DVec3, 4> corners;  ///< North-west, north-east, south-west, south-east.
  bool is_falling;               ///< See `is_cut_falling`.

  [[nodiscard]] std::array<Triangle, 2> triangles() const;
};

/// Where a vertical line meets a cell.
struct Contact {
  MeshCell::Triangle triangle;
  DVec3 shares;  ///< The barycentric weights of the triangle's corners.
  DVec3 position;
  DVec3 normal;
  double altitude;

  template <class At>
  [[nodiscard]] auto blend(const At& at) const {
    return at(triangle[0]) * shares.x + at(triangle[1]) * shares.y + at(triangle[2]) * shares.z;
  }
};

/// Intersects a cell with the line from `foot` along `up`. `foot` is at altitude 0, in the same units as the corners.
Contact contact_with(const MeshCell& cell, const DVec3& foot, const DVec3& up);

/// A finest chunk's vertices, which need not be sampled again.
struct KnownVertices {
  ChartRect cells;
  const Surface* surface = nullptr;  ///< Null if none are known.
  Range altitudes = {};              ///< Holds every point of their triangles.
};

/// Samples a height field that is laid on a domain and levelled by earthworks. Its points are in game metres.
class HeightSampler {
 public:
  /// The domain, the earthworks and the known surface must outlive the sampler.
  HeightSampler(const HeightDomain& domain, Field height, const Earthworks& earthworks, KnownVertices known = {})
      : domain_(&domain), height_(std::move(height)), earthworks_(&earthworks), known_(known) {}

  /// Normals come from an apron of samples round the window, so they are the same from both sides of a border.
  [[nodiscard]] Surface survey(const Sheet& sheet, const Window& window, Scratch& scratch) const;
  /// The point on the ground at each position, without normals or traits. `stride` is as in a `Batch`.
  [[nodiscard]] std::vector<DVec3> points(const Positions& positions, Scratch& scratch, double stride = 1) const;
  /// The altitude of the ground at each foot, in recipe metres.
  [[nodiscard]] std::vector<float> altitudes(std::span<const DVec3> feet, Scratch& scratch) const;
  /// The same at any positions, into `out`. It works out nothing else, so it is the quickest way to the finished
  /// ground.
  void altitudes(const Positions& positions, std::span<float> out, Scratch& scratch) const;
  /// The altitude and the shaping traits at each foot, and nothing else of a surface.
  [[nodiscard]] Surface traits_at(std::span<const DVec3> feet, double stride, Scratch& scratch) const;
  /// The cell that holds each place. Needs no chunk, like `seat`.
  [[nodiscard]] std::vector<MeshCell> cells(std::span<const ChartPoint> places, Scratch& scratch) const;
  /// The finest mesh at each spot, with the normal of its triangle.
  [[nodiscard]] Surface seat(std::span<const Spot> spots, Scratch& scratch) const;

  /// No ground is lower than this share of a planet's radius below altitude 0.
  static constexpr double deepest = 0.9;

 private:
  struct Samples {
    PerTrait<Buffer<>> traits;  ///< All but the slope.
    Buffer<DVec3> points;
    Buffer<Vec3> ups;
  };
  class Corners;

  /// `stride` is the vertex spacing, in finest cells, of the mesh that the samples are for. See also `Sheet`.
  [[nodiscard]] Samples sample(const Positions& positions, double stride, Scratch& scratch,
                               bool shows_plans = true) const;
  /// Samples the field and levels it. Of the traits, it writes those that the batch has outputs for.
  void shape(Batch& batch, bool shows_plans, std::span<float> heights) const;

  const HeightDomain* domain_;
  Field height_;
  const Earthworks* earthworks_;
  KnownVertices known_;
};

}  // namespace knoll
