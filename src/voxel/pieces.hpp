#pragma once

#include <map>
#include <optional>

#include "base/jobs.hpp"
#include "voxel/edited.hpp"
#include "voxel/labels.hpp"

namespace knoll {

/// Solid voxels that hang together, and are joined to no others.
struct Piece {
  /// One part of a cube's Labels.
  using Part = std::pair<Voxel, std::uint32_t>;

  std::int64_t voxels = 0;
  std::array<std::int64_t, 3> moment = {};  ///< The sum of their places, doubled.
  VoxelBox box = {};
  std::vector<Part> parts = {};

  void add(const Piece& other);
  /// In voxels.
  [[nodiscard]] DVec3 centre() const;
};

/// Labels cubes as it needs them, and joins their parts across their faces.
class PieceFinder {
 public:
  PieceFinder(const Voxels& voxels, Bricks bricks) : voxels_(&voxels), bricks_(std::move(bricks)) {}

  /// The pieces that hold the seeds, less the largest. It searches from all at once, and so never through the whole of
  /// a large body to find a small piece, nor further than it takes the searches to meet.
  std::vector<Piece> loose_among(std::span<const Voxel> seeds, Scratch& scratch);
  /// Every piece in the volume. It fails only if cancelled.
  Result<std::vector<Piece>> all(const Jobs& jobs);
  /// Turns a piece that it found into air.
  void erase(const Piece& piece, Bricks& bricks, Scratch& scratch);

 private:
  struct Cube {
    std::optional<Labels> labels = {};  ///< Nothing if it is all solid, or all air.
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
