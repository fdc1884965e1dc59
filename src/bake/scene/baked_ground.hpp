#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "bake/job/bake_context.hpp"
#include "bake/scene/nearest_ground.hpp"
#include "io/meshes/scene_graph.hpp"

namespace knoll {

/// The diagonal along which an engine cuts every cell of its terrain. `falling` runs from north-west to south-east.
enum class Diagonal : std::uint8_t { falling, rising };

/// The triangles of a grid whose cells are all cut the same way.
std::vector<std::uint32_t> uniform_triangles(std::size_t width, std::size_t rows, Diagonal diagonal);

/// The ground that one file of a bake holds. The world stands everything on its finest mesh, so whatever is baked with
/// another ground has to be moved onto that one.
class BakedGround {
 public:
  /// The ground of the bake's own mesh, before any simplifying. It is sampled piece by piece, and never held whole.
  static BakedGround of_atlas(const BakeContext& context);
  /// The ground nodes of a scene.
  static BakedGround of_scene(const BakeContext& context, const SceneGraph& scene);
  /// An engine's terrain.
  static BakedGround of_terrain(const BakeContext& context, const Sheet& sheet, Diagonal diagonal);

  /// Whether it is known to be the finest mesh, so that nothing needs to move.
  [[nodiscard]] bool is_finest() const { return pieces_.empty(); }

  /// The place on this ground above or below each point, or in a volume the nearest place. It is the point itself if
  /// that is on the ground already, and empty if there is no ground for it. A height field is continued a little way
  /// beyond the area, as a neighbouring tile would have it.
  [[nodiscard]] Result<std::vector<std::optional<DVec3>>> seat(std::span<const DVec3> points) const;
  /// Moves objects onto this ground. Those that have none, as in a cave that a coarse volume has lost, are left out.
  [[nodiscard]] Result<std::vector<Object>> seated(std::vector<Object> objects) const;

 private:
  /// It may return no triangles if the search says that no point is near.
  using Piece = std::function<GroundTriangles(const GroundSearch&, Scratch&)>;
  enum class Part : std::uint8_t { inside, border };

  explicit BakedGround(const BakeContext& context);
  void add_windows(const Sheet& sheet, Part part, std::optional<Diagonal> diagonal = {});

  const BakeContext* context_;
  std::vector<Piece> pieces_;
  double tolerance_;  ///< A point that is at most so many metres off the ground keeps its exact values.
};

}  // namespace knoll
