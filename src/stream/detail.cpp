#include "stream/detail.hpp"

#include <set>

namespace knoll {
namespace {

class Quadtree {
 public:
  Quadtree(const World& world, const DetailRequest& request) : world_(world), request_(request) {
    for (const ChunkKey& root : world.domain().roots(request.eye, request.distance)) {
      top_level_ = root.level;
      nodes_.insert(root);
      pending_.push_back(root);
    }
    while (!pending_.empty()) {
      const ChunkKey key = pending_.back();
      pending_.pop_back();
      if (wants_splitting(key)) split(key);
    }
  }

  [[nodiscard]] std::vector<ChosenChunk> leaves() const {
    std::vector<ChosenChunk> chosen;
    for (const ChunkKey& key : nodes_) {
      if (is_split(key) || too_far_.contains(key)) continue;
      CoarseSides coarse = 0;
      for (const Side side : all_sides) {
        const ChunkKey next = world_.domain().neighbour(key, side);
        if (!nodes_.contains(next) && nodes_.contains(parent_of(next))) coarse |= 1U << static_cast<unsigned>(side);
      }
      chosen.push_back({key, coarse});
    }
    return chosen;
  }

 private:
  [[nodiscard]] bool is_split(const ChunkKey& key) const {
    return key.level > 0 && nodes_.contains(children_of(key)[0]);
  }

  bool wants_splitting(const ChunkKey& key) {
    Ball ball = world_.estimate_bounds(key, scratch_);
    const double distance = length(ball.centre - request_.eye) - ball.radius;
    if (distance > request_.distance) too_far_.insert(key);
    if (distance > request_.distance || key.level == 0) return false;
    ball.radius *= 1.2;
    const double allowance = !request_.is_in_view || request_.is_in_view(ball) ? 1 : 4;
    return world_.domain().spacing(key.level) > distance * request_.cell_angle * allowance;
  }

  /// A chunk may split only once its neighbours of the same level exist.
  void split(const ChunkKey& key) {
    if (is_split(key)) return;
    for (const Side side : all_sides) make_exist(world_.domain().neighbour(key, side));
    for (const ChunkKey& child : children_of(key)) {
      nodes_.insert(child);
      pending_.push_back(child);
    }
  }

  void make_exist(const ChunkKey& key) {
    if (nodes_.contains(key) || key.level >= top_level_) return;
    make_exist(parent_of(key));
    if (nodes_.contains(parent_of(key))) split(parent_of(key));
  }

  const World& world_;
  const DetailRequest& request_;
  Scratch scratch_;
  int top_level_ = 0;
  std::set<ChunkKey> nodes_;
  std::set<ChunkKey> too_far_;
  std::vector<ChunkKey> pending_;
};

}  // namespace

std::vector<ChosenChunk> choose_chunks(const World& world, const DetailRequest& request) {
  return Quadtree(world, request).leaves();
}

}  // namespace knoll
