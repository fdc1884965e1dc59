#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "stream/chunk_cache.hpp"
#include "stream/viewer.hpp"

namespace knoll {

/// The tree of chunks that a streamer shows, in which neighbouring leaves are at most one level apart. It lasts from
/// frame to frame, and a change to one node is passed on only to the nodes that depend on it. So the tree is whole
/// after any part of a sweep, and a frame can stop sweeping when its time is up.
///
/// A node is demanded if a viewer wants it split, or if a finer node needs it split. A demanded node in the tree needs
/// its children from the cache, and needs the parents of its neighbours split. It splits when it has both.
class ChunkTree {
 public:
  explicit ChunkTree(ChunkCache& cache) : cache_(&cache) {}

  /// Empties the tree, and releases everything in the cache. The next roots must be of the given level.
  void reset(int root_level);
  /// The keys are sorted, and their chunks are needed by the caller and can be shown.
  void set_roots(const std::vector<ChunkKey>& keys);
  /// `look_ahead` is in seconds, and `detail_distance` is as in `StreamOptions`.
  void set_viewers(std::span<const Viewer> viewers, double look_ahead, double detail_distance);
  /// Tells the tree that the cache has a new chunk for a key.
  void note_chunk(const ChunkKey& key);

  /// Tests nodes against the viewers, from where the last call stopped, until all are done or `has_time` is false.
  /// A tree that is not large is always done in one call. Returns whether all are done.
  bool sweep(const std::function<bool()>& has_time);
  /// Whether it has more nodes than a few viewers need.
  [[nodiscard]] bool is_large() const { return nodes_.size() > 2048; }
  /// Splits and merges nodes, and returns what that shows and hides.
  ShownChanges settle();

  /// How soon a requested chunk is wanted, with lower values first. Nothing for a chunk that is no node's child.
  [[nodiscard]] std::optional<double> urgency_of(const ChunkKey& key);
  /// How often a node has been tested against a viewer, or has had its state worked out.
  [[nodiscard]] std::uint64_t steps() const { return steps_; }

 private:
  struct Sight {
    Viewer viewer;
    DVec3 way;      ///< How far it will move in the look-ahead time.
    double travel;  ///< The length of `way`.
  };
  struct Node {
    Ball ball;                   ///< Around `box`.
    std::uint64_t swept_in = 0;  ///< The last sweep that finished this node and all under it.
    int level = 0;
    bool is_root = false;
    bool is_ready = false;   ///< Its chunk is needed, and can be shown.
    bool is_placed = false;  ///< It is a root, or its parent is split.
    bool is_seen = false;
    bool is_wanted = false;
    bool is_demanded = false;
    bool is_split = false;
    bool is_queued = false;
    bool is_changed = false;
    std::vector<Node*> children;  ///< Empty unless it is placed and demanded.
    Box box;
    ChunkKey key;
    Node* parent = nullptr;
    Node* top = nullptr;            ///< Its ancestor at the level of the roots, or itself.
    std::vector<Node*> supports;    ///< The parents of its neighbours, other than its own, while it has children.
    std::vector<Node*> dependents;  ///< The nodes that need it split: demanded children, and those that it supports.
    std::optional<CoarseSides> shown;
    double urgency = 0;  ///< That of its children.
    std::uint64_t urgency_in = 0;
  };
  using Sights = std::span<const Sight* const>;

  Node& node_at(const ChunkKey& key);
  [[nodiscard]] Node* find(const ChunkKey& key);
  void read_box(Node& node);
  void enqueue(Node& node);
  void enqueue_dependents_under(const Node& node);
  void mark_changed(Node& node);

  void test(Node& node, Sights sights);
  bool sweep_under(Node& node, Sights sights, const std::function<bool()>& has_time);

  void update(Node& node);
  void open(Node& node);
  void close(Node& node);
  void set_dependent(Node& support, Node& dependent, bool is_so);
  [[nodiscard]] CoarseSides coarse_sides(const Node& leaf);
  void mark_seams_around(const Node& node);
  void collect_changes();

  ChunkCache* cache_;
  int root_level_ = 0;
  ByKey<Node> nodes_;
  std::vector<Node*> roots_;

  std::vector<Sight> sights_;
  std::vector<const Sight*> all_sights_;
  std::vector<std::vector<const Sight*>> near_;  ///< For each level, the viewers near the node that is being swept.
  std::vector<double> split_distances_;          ///< For each level, like `sides_`.
  std::vector<double> sides_;
  std::uint64_t sweep_ = 1;
  std::size_t swept_ = 0;  ///< Nodes, in this call to `sweep`.

  std::vector<std::vector<Node*>> queued_;  ///< The nodes to update, by level.
  std::vector<Node*> untested_;             ///< Nodes that have just been placed, or have a new box.
  std::vector<Node*> moved_;                ///< Nodes that have joined or left the tree.
  std::vector<Node*> changed_;              ///< Nodes that may have to be shown, hidden or erased.
  ShownChanges changes_;
  std::uint64_t steps_ = 0;
};

}  // namespace knoll
