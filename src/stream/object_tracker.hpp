#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "stream/job_queue.hpp"
#include "stream/key_index.hpp"

namespace knoll {

/// An object has `entered` and `left` by turns. In between it has `moved` each time that an edit shifts it.
struct ObjectEvent {
  enum class Kind : std::uint8_t { entered, left, moved };

  Kind kind;
  Object object;
  bool is_gone = false;  ///< For `left`: an edit has removed or undermined it.
};

/// The greatest range within which a rule's objects can be watched, in game metres.
double widest_watch(const World& world, std::size_t rule);

/// Says when objects come within a range of any viewer, and when they leave that of all. It finds them in tiles of its
/// own, so its events depend on no chunk's level and on no viewer's frustum.
///
/// A pass first brings each viewer's tiles up to date, and then visits the tiles in which something may have changed.
/// It is done in small steps, and may last several frames.
class ObjectTracker {
 public:
  /// An object leaves at this multiple of the range, so that a viewer on the threshold does not make it flicker.
  static constexpr double hysteresis = 1.1;

  /// The queue must outlive the tracker's last step.
  ObjectTracker(std::shared_ptr<const World> world, JobQueue& queue) : world_(std::move(world)), queue_(&queue) {}

  /// `range` is at most `widest_watch`. With 0, all the rule's objects leave.
  void watch(std::size_t rule, double range);
  void set_world(std::shared_ptr<const World> world, std::span<const Change> changes);
  /// Begins a frame, in which at most one pass begins.
  void set_viewers(std::span<const Viewer> viewers);

  /// Does a little work, which may queue events. Returns false if there is no more to do in this frame.
  bool step();
  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  std::optional<ObjectEvent> take_event();

  [[nodiscard]] bool is_settled() const;
  /// Whether any object has entered and not yet left, as far as the events that have been taken tell.
  [[nodiscard]] bool has_objects() const;

 private:
  struct Held {
    Object object;
    bool is_inside = false;
  };
  struct Tile {
    std::vector<Held> objects;  ///< In the order of their ids.
    Ball ball;                  ///< Around their positions.
    std::shared_ptr<ObjectJob> job;
    std::size_t inside = 0;
    int needs = 0;
    bool needs_job = true;      ///< It is new, or its ground has changed since its last job began.
    bool has_removals = false;  ///< Objects in it may have been removed since its last scan.
    double due_at = 0;          ///< The value of `travel_` before which no object can enter or leave.
    double distance = 0;        ///< From the viewer that first needed it.
  };
  /// The tiles around one viewer.
  struct Cover {
    std::optional<DVec3> centre;
    std::vector<ChunkKey> keys;
  };
  struct Watch {
    Watch(const World& world, std::size_t index_of_rule);

    std::size_t rule;
    int level;  ///< Its tiles are as wide as the chunks of this level.
    double range = 0;
    ByKey<Tile> tiles;
    KeyIndex index;
    std::vector<Cover> covers;
    std::unordered_set<std::uint64_t> entered;
  };
  enum class Stage : std::uint8_t { idle, covering, visiting };

  /// How far a viewer may move before its cover is worked out again.
  [[nodiscard]] double leeway(const Watch& watch) const;
  void begin_pass();
  void update_cover(Watch& watch, std::size_t viewer);
  void list_due_tiles();
  void visit(Watch& watch, const ChunkKey& key);
  /// Takes the objects that a tile's job has found, in place of those that it had.
  void merge(Watch& watch, Tile& tile);
  void scan(Watch& watch, Tile& tile);
  void enter(Watch& watch, Tile& tile, Held& held);
  void leave(Watch& watch, Tile& tile, Held& held, bool is_gone);

  std::shared_ptr<const World> world_;
  JobQueue* queue_;
  Scratch scratch_;
  std::map<std::size_t, Watch> watches_;
  std::vector<DVec3> viewers_;
  double travel_ = 0;  ///< The sum, over all frames, of the longest move of any viewer.
  double travel_at_pass_ = 0;
  Stage stage_ = Stage::idle;
  bool may_begin_ = false;
  bool has_work_ = false;  ///< There is a reason for a pass other than travel.
  std::vector<std::pair<Watch*, std::size_t>> due_covers_;
  std::vector<std::pair<Watch*, ChunkKey>> due_tiles_;  ///< The nearest is last.
  std::deque<ObjectEvent> events_;
};

}  // namespace knoll
