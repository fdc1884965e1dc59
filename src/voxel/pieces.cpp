#include "voxel/pieces.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "base/assert.hpp"

namespace knoll {
namespace {

/// One flood fill: the piece gathered so far, and the frontier of parts whose neighbours are still to be visited.
struct Search {
  Piece piece;
  std::deque<Piece::Part> open;
};

Piece piece_of(const VoxelBox& box) {
  Piece piece{.voxels = static_cast<std::int64_t>(VoxelGrid{box}.size()), .box = box};
  for (std::size_t axis = 0; axis < 3; ++axis) piece.moment[axis] = piece.voxels * (box.low[axis] + box.high[axis]);
  return piece;
}

std::vector<Piece> pieces_of(const ComponentLabels& labels) {
  std::vector<Piece> parts(labels.parts());
  labels.for_each([&](const ComponentLabels::Run& run, const Voxel& first) {
    parts[run.part].add(piece_of({first, {run.last, first[1], first[2]}}));
  });
  return parts;
}

/// The smallest unfinished search. Null if all are finished, or if the only unfinished one is already the largest.
Search* next_of(std::vector<Search>& searches) {
  Search* smallest = nullptr;
  std::size_t open = 0;
  std::int64_t largest_over = 0;
  for (Search& search : searches) {
    if (search.open.empty()) {
      largest_over = std::max(largest_over, search.piece.voxels);
      continue;
    }
    ++open;
    if (smallest == nullptr || search.piece.voxels < smallest->piece.voxels) smallest = &search;
  }
  return open == 1 && smallest->piece.voxels > largest_over ? nullptr : smallest;
}

}  // namespace

void Piece::add(const Piece& other) {
  box = voxels == 0 ? other.box : box.joined(other.box);
  voxels += other.voxels;
  for (std::size_t axis = 0; axis < 3; ++axis) moment[axis] += other.moment[axis];
  parts.insert(parts.end(), other.parts.begin(), other.parts.end());
}

DVec3 Piece::centre() const { return DVec3(moment[0], moment[1], moment[2]) / (2 * static_cast<double>(voxels)); }

std::optional<std::vector<Piece>> loose_within(const ComponentLabels& labels, std::span<const Voxel> seeds) {
  const std::vector<Piece> parts = pieces_of(labels);
  std::vector<Piece> loose;
  for (const Voxel& seed : seeds) {
    Piece& piece = loose.emplace_back(parts[labels.part_at(seed)]);
    piece.parts = {{Voxel{}, labels.part_at(seed)}};
    piece.within = &labels;
  }
  const auto largest = std::ranges::max_element(loose, {}, &Piece::voxels);
  const std::int64_t most = largest->voxels;
  loose.erase(largest);
  const auto is_loose = [&, inner = labels.box().grown(-1)](const Piece& piece) {
    return piece.voxels < most && inner.contains(piece.box.low) && inner.contains(piece.box.high);
  };
  if (!std::ranges::all_of(loose, is_loose)) return {};
  return loose;
}

PieceFinder::Cube PieceFinder::label(const Voxel& cube, Scratch& scratch) const {
  const VoxelBox box = voxels_of(cube, cube_shift);
  const Voxels::Fill fill = is_edited(bricks_, box) ? Voxels::Fill::mixed : voxels_->fill_of({cube, cube}, scratch);
  Cube made;
  if (fill == Voxels::Fill::solid) made.parts.push_back(piece_of(box));
  if (fill == Voxels::Fill::mixed) {
    const Slab slab(*voxels_, bricks_, box, scratch);
    made.parts = pieces_of(made.labels.emplace(slab.grid, slab.density));
  }
  for (std::uint32_t part = 0; part < made.parts.size(); ++part) made.parts[part].parts = {{cube, part}};
  return made;
}

const PieceFinder::Cube& PieceFinder::cube_at(const Voxel& cube, Scratch& scratch) {
  const auto found = cubes_.find(cube);
  return found != cubes_.end() ? found->second : cubes_.emplace(cube, label(cube, scratch)).first->second;
}

std::vector<Piece::Part> PieceFinder::neighbours_of(const Piece::Part& part, Scratch& scratch) {
  const VoxelBox box = voxels_of(part.first, cube_shift);
  const Cube& own = cube_at(part.first, scratch);
  KNOLL_ASSERT(part.second < own.parts.size());
  std::set<Piece::Part> found;
  for (std::size_t side = 0; side < 6; ++side) {
    const std::size_t axis = side / 2;
    const int step = side % 2 == 0 ? -1 : 1;
    const int level = (step < 0 ? box.low : box.high)[axis];
    if ((step < 0 ? own.parts[part.second].box.low : own.parts[part.second].box.high)[axis] != level) continue;
    Voxel next = part.first;
    next[axis] += step;
    const Cube& other = cube_at(next, scratch);
    if (other.parts.empty()) continue;
    if (!other.labels) {
      found.emplace(next, 0);
      continue;
    }
    VoxelBox face = box;
    face.low[axis] = face.high[axis] = level;
    face.high[0] = face.low[0];
    const std::array whole{
        ComponentLabels::Run{static_cast<std::int16_t>(box.low[0]), static_cast<std::int16_t>(box.high[0]), 0}};
    face.for_each([&](Voxel at) {
      const std::span<const ComponentLabels::Run> near = own.labels ? own.labels->row(at[1], at[2]) : whole;
      at[axis] += step;
      const std::span<const ComponentLabels::Run> far = other.labels->row(at[1], at[2]);
      const auto meet = [&](const ComponentLabels::Run& mine, const ComponentLabels::Run& theirs) {
        if (mine.part == part.second) found.emplace(next, theirs.part);
      };
      if (axis != 0) {
        for_each_contact(near, far, meet);
      } else if (!near.empty() && !far.empty()) {
        if (step > 0 && near.back().last + 1 == far.front().first) meet(near.back(), far.front());
        if (step < 0 && near.front().first - 1 == far.back().last) meet(near.front(), far.back());
      }
    });
  }
  return {found.begin(), found.end()};
}

std::vector<Piece> PieceFinder::loose_among(std::span<const Voxel> seeds, Scratch& scratch) {
  KNOLL_ASSERT(!seeds.empty());
  std::vector<Search> searches(seeds.size());
  std::map<Piece::Part, std::uint32_t> owners;
  UnionFind unions(seeds.size());
  const auto reach = [&](std::uint32_t search, const Piece::Part& part) {
    const auto [entry, is_new] = owners.try_emplace(part, search);
    const std::uint32_t one = unions.find(search);
    const std::uint32_t other = unions.find(entry->second);
    if (is_new) {
      searches[one].piece.add(cube_at(part.first, scratch).parts[part.second]);
      searches[one].open.push_back(part);
    } else if (one != other) {
      unions.join(one, other);
      const Search joined = std::exchange(searches[std::max(one, other)], {});
      Search& kept = searches[std::min(one, other)];
      if (joined.piece.voxels > 0) kept.piece.add(joined.piece);
      kept.open.insert(kept.open.end(), joined.open.begin(), joined.open.end());
    }
  };
  for (std::uint32_t seed = 0; seed < seeds.size(); ++seed) {
    const Voxel cube = VoxelBox{seeds[seed], seeds[seed]}.cubes(cube_shift).low;
    const std::optional<ComponentLabels>& labels = cube_at(cube, scratch).labels;
    reach(seed, {cube, labels ? labels->part_at(seeds[seed]) : 0});
  }
  while (Search* const search = next_of(searches)) {
    const Piece::Part part = search->open.front();
    search->open.pop_front();
    for (const Piece::Part& next : neighbours_of(part, scratch))
      reach(static_cast<std::uint32_t>(search - searches.data()), next);
  }
  std::ranges::max_element(searches, {}, [](const Search& search) { return search.piece.voxels; })->piece = {};
  std::vector<Piece> loose;
  for (Search& search : searches) {
    std::ranges::sort(search.piece.parts);
    if (search.piece.voxels > 0) loose.push_back(std::move(search.piece));
  }
  return loose;
}

Result<std::vector<Piece>> PieceFinder::all(const Jobs& jobs) {
  std::vector<std::pair<Voxel, Cube>> made;
  voxels_->space().inner().cubes(cube_shift).for_each([&](const Voxel& cube) { made.emplace_back(cube, Cube()); });
  const Status status = jobs.for_each("Finding crumbs", made.size(), [&](std::size_t i, Scratch& scratch) {
    made[i].second = label(made[i].first, scratch);
  });
  if (!status) return failure(status);
  std::set<Piece::Part> left;
  for (auto& [cube, labelled] : made) {
    for (const Piece& part : labelled.parts) left.insert(part.parts[0]);
    cubes_.emplace(cube, std::move(labelled));
  }
  Scratch scratch;
  std::vector<Piece> pieces;
  while (!left.empty()) {
    Piece& piece = pieces.emplace_back();
    const auto take = [&](Piece::Part part) {
      if (left.erase(part) > 0) piece.add(cube_at(part.first, scratch).parts[part.second]);
    };
    take(*left.begin());
    // The list grows as it is read.
    for (std::size_t next = 0; next < piece.parts.size();)
      std::ranges::for_each(neighbours_of(piece.parts[next++], scratch), take);
  }
  return pieces;
}

void PieceFinder::erase(const Piece& piece, Bricks& bricks, Scratch& scratch) {
  for (const auto& [cube, part] : piece.parts) {
    const ComponentLabels* labels = piece.within;
    VoxelBox box = piece.box;
    if (labels == nullptr) {
      const Cube& labelled = cube_at(cube, scratch);
      KNOLL_ASSERT(part < labelled.parts.size());
      if (labelled.labels) labels = &*labelled.labels;
      box = labelled.parts[part].box;
    }
    Slab slab(*voxels_, bricks, box, scratch);
    const auto clear = [&](const Voxel& at) {
      float& density = slab.density[slab.grid.index_of(at)];
      density = std::min(0 - density, static_cast<float>(-voxels_->space().spacing));
    };
    if (labels != nullptr) {
      labels->for_each([&, wanted = part](const ComponentLabels::Run& run, const Voxel& first) {
        if (run.part == wanted) VoxelBox{first, {run.last, first[1], first[2]}}.for_each(clear);
      });
    } else {
      slab.grid.box.for_each(clear);
    }
    slab.store(*voxels_, slab.grid.box, bricks, scratch);
  }
}

}  // namespace knoll
