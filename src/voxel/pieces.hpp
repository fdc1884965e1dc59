#pragma once

#include <map>
#include <optional>

#include "base/jobs.hpp"
#include "voxel/edited.hpp"
#include "voxel/labels.hpp"

namespace knoll {

/// A connected component of solid voxels.
struct Piece {
  /// A connected component within one cube: the cube, and the component's number among that cube's labels.
  using Part = std::pair<Voxel, std::uint32_t>;

  std::int64_t voxels = 0;
  std::array<std::int64_t, 3> moment = {};  ///< Twice the sum of the voxels' coordinates.
  VoxelBox box = {};
  std::vector<Part> parts = {};
  /// Set for a piece from `loose_within`. Its one part is then a number among these labels, and has no cube.
  const ComponentLabels* within = nullptr;

  void add(const Piece& other);
  /// The centre of mass, in voxel coordinates.
  [[nodiscard]] DVec3 centre() const;
};

/// Gives what `PieceFinder::loose_among` would, if the labels of one box are enough to tell. They are when the seeds'
/// largest part is the only one that reaches the sides of the box. The labels must outlive the pieces.
std::optional<std::vector<Piece>> loose_within(const ComponentLabels& labels, std::span<const Voxel> seeds);

/// Finds the connected components of a volume. It labels each cube on demand, and joins the parts of neighbouring cubes
/// where they touch across a face.
class PieceFinder {
 public:
  PieceFinder(const Voxels& voxels, Bricks bricks) : voxels_(&voxels), bricks_(std::move(bricks)) {}

  /// The pieces that contain the seeds, except the largest. The seeds are solid voxels, and there is at least one. A
  /// flood fill starts from each seed, the smallest fill always advances next, and fills merge when they meet. So a
  /// large body is never traversed in full just to find that a small piece is loose.
  std::vector<Piece> loose_among(std::span<const Voxel> seeds, Scratch& scratch);
  /// Every piece in the volume. It fails only if cancelled.
  Result<std::vector<Piece>> all(const Jobs& jobs);
  /// Turns a piece from this finder or from `loose_within` into air.
  void erase(const Piece& piece, Bricks& bricks, Scratch& scratch);

 private:
  struct Cube {
    std::optional<ComponentLabels> labels = {};  ///< Nothing if it is all solid, or all air.
    std::vector<Piece> parts = {};
  };

  [[nodiscard]] Cube label(const Voxel& cube, Scratch& scratch) const;
  const Cube& cube_at(const Voxel& cube, Scratch& scratch);
  std::vector<Piece::Part> neighbours_of(const Piece::Part& part, Scratch& scratch);

  const Voxels* voxels_;
  Bricks bricks_;
  std::map<Voxel, Cube> cubes_;
};

}  // namespace knoll
