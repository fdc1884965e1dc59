// Objects on voxels. A scatter rule's candidates are points strewn through space and drawn onto the surface; from there
// on it works as on any ground.

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <unordered_set>

#include "base/exact.hpp"
#include "place/scatter/blue_noise.hpp"
#include "place/scatter/scatter.hpp"
#include "world/volume/voxel_ground.hpp"
#include "world/volume/voxel_seats.hpp"

namespace knoll {
namespace {

/// A tile is 2^tile_shift cells a side, with one random point in each cell. That is further than one candidate can
/// influence another, so a tile depends only on its direct neighbours.
constexpr int tile_shift = 4;
constexpr std::size_t most_tiles = 4096;  ///< That are cached.
/// A small query, such as that of a dig, works in patches of 2^patch_shift cells a side. A tile and its neighbours can
/// take a tenth of a second.
constexpr int patch_shift = 1;
constexpr std::size_t most_cells = 1U << 16U;

struct Candidate {
  Spot spot;
  Voxel cell;  ///< The cell of the random point that it was drawn from.
};

/// Each object of a patch, after the cell of its candidate.
using PatchObjects = std::vector<std::pair<Voxel, Placement>>;

/// The objects of the patches over some cells of one tile, in the order in which the tile has them. Null if `patches`
/// has none of that tile's.
std::shared_ptr<const std::vector<Placement>> in_tile_order(const std::map<Voxel, PatchObjects>& patches,
                                                            const VoxelBox& cells) {
  if (!patches.contains(cells.cubes(patch_shift).low)) return nullptr;
  PatchObjects found;
  cells.cubes(patch_shift).for_each([&](const Voxel& patch) {
    std::ranges::copy(patches.at(patch), std::back_inserter(found));
  });
  std::ranges::sort(found, {}, [](const std::pair<Voxel, Placement>& entry) {
    const auto [x, y, z] = entry.first;
    return std::array{z >> tile_shift, y >> tile_shift, x >> tile_shift, z, y, x};
  });
  const auto objects = std::make_shared<std::vector<Placement>>(found.size());
  std::ranges::transform(found, objects->begin(), &std::pair<Voxel, Placement>::second);
  return objects;
}

/// Objects are placed on the natural voxels, so one cache serves every edited copy of the ground.
class VoxelScatter {
 public:
  VoxelScatter(std::shared_ptr<const ScatterRule> rule, std::shared_ptr<const VoxelGround::Base> base)
      : rule_(std::move(rule)),
        base_(std::move(base)),
        voxels_(base_->voxels),
        cells_{{0, 0, 0}, 0.7 * rule_->settings().min_distance} {}

  [[nodiscard]] std::vector<Placement> objects_in(const Ground& ground, const CellBox& box, Scratch& scratch) const {
    const VoxelSpace& space = voxels_.space();
    const VoxelBox inside = voxel_cells_in(box).within(space.whole());
    if (inside.is_empty()) return {};
    const Scale scale = ground.domain().scale();
    std::vector<Placement> objects;
    const VoxelBox cells{cells_.cell_at(space.point_at(inside.low)),
                         cells_.cell_at(space.point_at(inside.grown(1).high))};
    const VoxelGrid asked{voxel_cells_in(box)};
    // Chunks and large queries are quicker by whole tiles.
    const bool is_small = std::min({asked.along(0), asked.along(1), asked.along(2)}) < cube_cells &&
                          VoxelGrid{cells}.size() <= most_cells;
    std::map<Voxel, PatchObjects> patches;
    if (is_small) patches = patches_in(cells, ground, scratch);
    const VoxelBox tiles = cells.cubes(tile_shift);
    if (!is_small && VoxelGrid{tiles.grown(1)}.size() <= most_tiles / 2) prepare_around(tiles, scratch);
    tiles.for_each([&](const Voxel& tile) {
      if (!may_have_surface(tile, scratch)) return;
      auto placed = in_tile_order(patches, voxels_of(tile, tile_shift).within(cells));
      if (!placed) placed = placed_.get(tile, [&] { return rule_->place(spots_in(tile, scratch), ground, scratch); });
      std::ranges::copy_if(*placed, std::back_inserter(objects), [&](const Placement& object) {
        return inside.contains(space.cell_at(scale.to_recipe(object.position)));
      });
    });
    return objects;
  }

  [[nodiscard]] std::vector<Placement> objects_near(const Ground& ground, const Vicinity& vicinity,
                                                    Scratch& scratch) const {
    const VoxelSpace& space = voxels_.space();
    const int margin = static_cast<int>(vicinity.distance / space.spacing) + 1;
    const VoxelBox whole = voxel_cells_in(vicinity.box).within(space.whole());
    // A chunk is quicker as a whole. In a smaller or a much larger box, few of the cells are near an object.
    const int width =
        std::max({whole.high[0] - whole.low[0], whole.high[1] - whole.low[1], whole.high[2] - whole.low[2]});
    if (width + 1 >= cube_cells && width * space.spacing <= std::ldexp(cells_.spacing, tile_shift))
      return objects_in(ground, cell_box_of(whole.grown(margin)), scratch);
    std::vector<Placement> found;
    for (const Placement& object : vicinity.objects) {
      const Voxel cell = space.cell_at(ground.domain().scale().to_recipe(object.position));
      std::ranges::copy(objects_in(ground, cell_box_of(VoxelBox{cell, cell}.grown(margin)), scratch),
                        std::back_inserter(found));
    }
    return found;
  }

 private:
  [[nodiscard]] bool may_have_surface(const Voxel& tile, Scratch& scratch) const {
    const VoxelBox cells = voxels_of(tile, tile_shift).grown(2);
    const VoxelBox voxels{voxels_.space().cell_at(cells_.point_at(cells.low)),
                          voxels_.space().cell_at(cells_.point_at(cells.high))};
    return voxels_.fill_of(voxels.grown(2).cubes(cube_shift), scratch) == Voxels::Fill::mixed;
  }

  [[nodiscard]] Random random_of(const Voxel& cell) const {
    return rule_->seed().with(cell[0]).with(cell[1]).with(cell[2]);
  }

  [[nodiscard]] DVec3 start_of(const Voxel& cell, const Random& random) const {
    return cells_.point_at(
        DVec3(cell[0] + random.with(-1).share(), cell[1] + random.with(-2).share(), cell[2] + random.with(-3).share()));
  }

  /// No candidate is further than this from its random point: a cell onto the surface, and a voxel onto the mesh.
  [[nodiscard]] double drift() const { return cells_.spacing + 1.74 * voxels_.space().spacing; }

  /// Moves the random points of some cells onto the surface. Only points within half a cell of it are kept, which on
  /// average gives one candidate for each square cell width of surface.
  [[nodiscard]] std::vector<Candidate> candidates(std::vector<Voxel> cells, Scratch& scratch) const {
    if (cells.empty()) return {};
    std::vector<DVec3> points(cells.size());
    std::ranges::transform(cells, points.begin(), [&](const Voxel& cell) { return start_of(cell, random_of(cell)); });
    const auto keep = [&](const auto& is_kept) {
      std::size_t kept = 0;
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_kept(i)) continue;
        points[kept] = points[i];
        cells[kept++] = cells[i];
      }
      points.resize(kept);
    };
    std::vector<float> depths(points.size());
    voxels_.sample(positions_at(points, 3, scratch), depths, scratch);
    keep([&](std::size_t i) { return std::fabs(depths[i]) < 0.75 * cells_.spacing; });
    const auto distances = project_onto_surface(voxels_, points, 1, scratch);
    keep([&](std::size_t i) { return distances[i][0] < cells_.spacing / 2; });
    project_onto_surface(voxels_, points, 2, scratch);
    keep([&](std::size_t i) {
      const Voxel cell = voxels_.space().cell_at(points[i]);
      return length(points[i] - start_of(cells[i], random_of(cells[i]))) < cells_.spacing &&
             voxels_.fill_of(VoxelBox{cell, cell}.cubes(cube_shift), scratch) == Voxels::Fill::mixed;
    });
    std::vector<Candidate> found;
    const std::vector<std::optional<Seat>> seats = seats_of(voxels_, points, scratch);
    for (std::size_t i = 0; i < seats.size(); ++i) {
      if (const std::optional<Seat>& seat = seats[i])
        found.push_back({{{}, seat->position, random_of(cells[i])}, cells[i]});
    }
    return found;
  }

  [[nodiscard]] std::vector<Spot> tile_candidates(const Voxel& tile, Scratch& scratch) const {
    if (!may_have_surface(tile, scratch)) return {};
    std::vector<Voxel> cells;
    voxels_of(tile, tile_shift).for_each([&](const Voxel& cell) { cells.push_back(cell); });
    const std::vector<Candidate> found = candidates(std::move(cells), scratch);
    std::vector<Spot> spots(found.size());
    std::ranges::transform(found, spots.begin(), &Candidate::spot);
    return spots;
  }

  /// Threads that make neighbouring chunks need the same candidates, and share the work here.
  void prepare_around(const VoxelBox& tiles, Scratch& scratch) const {
    tiles.for_each([&](const Voxel& tile) {
      if (placed_.find(tile) || !may_have_surface(tile, scratch)) return;
      VoxelBox{tile, tile}.grown(1).for_each(
          [&](const Voxel& next) { candidates_.prepare(next, [&] { return tile_candidates(next, scratch); }); });
    });
  }

  /// Appends the cells whose random points are within `reach` of a box of places and rank at least `rank`, unless they
  /// are `known`.
  void add_cells(const DVec3& low, const DVec3& high, double reach, std::uint64_t rank,
                 std::unordered_set<std::uint64_t>& known, std::vector<Voxel>& cells) const {
    VoxelBox{cells_.cell_at(low - reach), cells_.cell_at(high + reach)}.for_each([&](const Voxel& cell) {
      const Random random = random_of(cell);
      if (random.bits < rank) return;
      const DVec3 start = start_of(cell, random);
      DVec3 apart;
      for (int axis = 0; axis < 3; ++axis) apart[axis] = start[axis] - std::clamp(start[axis], low[axis], high[axis]);
      if (dot(apart, apart) <= reach * reach && known.insert(random.bits).second) cells.push_back(cell);
    });
  }

  /// Places the objects of some patches, exactly as their tiles would. Only a rival of higher rank can refuse a
  /// candidate, so this follows chains of rising rank from the patches, and samples few of the cells around them.
  [[nodiscard]] std::map<Voxel, PatchObjects> place_patches(const std::set<Voxel>& patches, const Ground& ground,
                                                            Scratch& scratch) const {
    std::map<Voxel, VoxelBox> by_tile;
    for (const Voxel& patch : patches) {
      const VoxelBox box = voxels_of(patch, patch_shift);
      VoxelBox& all = by_tile.try_emplace(box.cubes(tile_shift).low, box).first->second;
      all = all.joined(box);
    }
    std::unordered_set<std::uint64_t> known;
    std::vector<Voxel> cells;
    for (const auto& [tile, all] : by_tile)
      add_cells(cells_.point_at(all.low), cells_.point_at(all.grown(1).high), drift(), 0, known, cells);
    const auto patch_of = [&](const Spot& spot) {
      return VoxelBox{cells_.cell_at(spot.foot), cells_.cell_at(spot.foot)}.cubes(patch_shift).low;
    };
    std::vector<Spot> unreached;
    std::vector<Spot> own;
    std::map<std::uint64_t, Candidate> by_id;
    for (const Candidate& candidate : candidates(std::move(cells), scratch)) {
      unreached.push_back(candidate.spot);
      if (!patches.contains(patch_of(candidate.spot))) continue;
      own.push_back(candidate.spot);
      by_id.emplace(candidate.spot.random.bits, candidate);
    }
    const std::vector<Placement> objects = rule_->place(std::move(own), ground, scratch);

    std::vector<Spot> reached;
    const auto reach = [&](const auto& is_reached) {
      const auto rest = std::ranges::partition(unreached, is_reached);
      reached.insert(reached.end(), unreached.begin(), rest.begin());
      unreached.erase(unreached.begin(), rest.begin());
    };
    reach([&](const Spot& spot) { return std::ranges::count(objects, spot.random.bits, &Placement::id) > 0; });
    const double distance = rule_->settings().min_distance;
    for (std::size_t round = 0, first = 0; round < blue_noise_reach && first < reached.size(); ++round) {
      const std::span<const Spot> latest = std::span(reached).subspan(std::exchange(first, reached.size()));
      std::vector<Voxel> more;
      for (const Spot& spot : latest)
        add_cells(spot.foot, spot.foot, distance + drift(), spot.random.bits, known, more);
      for (const Candidate& candidate : candidates(std::move(more), scratch)) unreached.push_back(candidate.spot);
      reach([&](const Spot& rival) {
        return std::ranges::any_of(latest, [&](const Spot& spot) {
          const DVec3 apart = rival.foot - spot.foot;
          return rival.random.bits > spot.random.bits && dot(apart, apart) < distance * distance;
        });
      });
    }
    const std::vector<Spot> taken = keep_apart(reached, distance, scratch);
    std::map<Voxel, PatchObjects> placed;
    for (const Placement& object : objects) {
      const auto& [spot, cell] = by_id.at(object.id);
      if (std::ranges::any_of(taken, [&](const Spot& one) { return one.random.bits == object.id; }))
        placed[patch_of(spot)].emplace_back(cell, object);
    }
    return placed;
  }

  /// The patches over some cells, but for those in tiles that are placed already or have no surface.
  [[nodiscard]] std::map<Voxel, PatchObjects> patches_in(const VoxelBox& cells, const Ground& ground,
                                                         Scratch& scratch) const {
    std::map<Voxel, PatchObjects> found;
    std::set<Voxel> missing;
    cells.cubes(tile_shift).for_each([&](const Voxel& tile) {
      if (placed_.find(tile) || !may_have_surface(tile, scratch)) return;
      voxels_of(tile, tile_shift).within(cells).cubes(patch_shift).for_each([&](const Voxel& patch) {
        if (const auto known = patches_.find(patch)) {
          found[patch] = *known;
        } else {
          missing.insert(patch);
        }
      });
    });
    if (missing.empty()) return found;
    found.merge(place_patches(missing, ground, scratch));
    for (const Voxel& patch : missing) patches_.prepare(patch, [&objects = found[patch]] { return objects; });
    return found;
  }

  /// The candidates of a tile that keep their distance.
  [[nodiscard]] std::vector<Spot> spots_in(const Voxel& tile, Scratch& scratch) const {
    const double distance = rule_->settings().min_distance;
    const VoxelBox own = voxels_of(tile, tile_shift);
    const VoxelBox around = own.grown(static_cast<int>(blue_noise_reach * distance / cells_.spacing) + 1);
    std::vector<Spot> spots;
    VoxelBox{tile, tile}.grown(1).for_each([&](const Voxel& next) {
      const auto some = candidates_.get(next, [&] { return tile_candidates(next, scratch); });
      std::ranges::copy_if(*some, std::back_inserter(spots),
                           [&](const Spot& spot) { return around.contains(cells_.cell_at(spot.foot)); });
    });
    spots = keep_apart(spots, distance, scratch);
    std::erase_if(spots, [&](const Spot& spot) { return !own.contains(cells_.cell_at(spot.foot)); });
    return spots;
  }

  std::shared_ptr<const ScatterRule> rule_;
  std::shared_ptr<const VoxelGround::Base> base_;
  const Voxels& voxels_;
  VoxelSpace cells_;  ///< The grid with one random point in each cell, counted from the origin.
  Memo<Voxel, std::vector<Spot>> candidates_{most_tiles};
  Memo<Voxel, std::vector<Placement>> placed_{most_tiles};
  Memo<Voxel, PatchObjects> patches_{16384};
};

}  // namespace

Scatterer VoxelGround::scatter(std::shared_ptr<const ScatterRule> rule, double /*search*/) const {
  const auto own = std::make_shared<const VoxelScatter>(std::move(rule), base_);
  return {std::bind_front(&VoxelScatter::objects_in, own), std::bind_front(&VoxelScatter::objects_near, own)};
}

}  // namespace knoll
