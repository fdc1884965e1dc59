// Gathers the objects of the shown chunks into few instanced draws.
#pragma once

#include <glm/vec3.hpp>
#include <knoll/knoll.hpp>
#include <map>
#include <vector>

namespace knoll::godot {

/// One level of one rule's model.
struct DrawnLevel {
  std::uint32_t rule = 0;
  double nearest = 0;  ///< It is drawn from this distance to the next.
  double furthest = 0;
  std::size_t triangles = 0;
  glm::vec3 center{0};  ///< Of the model's box.
  glm::vec3 half{0};
  bool casts_shadows = true;  ///< If not, what no eye looks at is left out.
};

/// A camera, and the cone that holds its picture.
struct Eye {
  glm::dvec3 position{0};
  glm::dvec3 forward{0, 0, -1};
  double half_angle = 0;  ///< In radians.
};

/// What a draw now holds. One with no instances is gone for good.
struct BatchContents {
  std::uint64_t id = 0;
  std::size_t level = 0;  ///< Its place among the DrawnLevels.
  glm::dvec3 origin{0};   ///< The instances and their box are measured from here.
  glm::vec3 low{0};
  glm::vec3 high{0};
  std::vector<knoll_instance> instances;
};

/// A draw for each rule and level of each chunk would be thousands in a city, and most of their triangles would be out
/// of range. So each level takes from each chunk only the objects that are in range or nearly so, and neighbouring
/// chunks share a draw while it stays small. A change then costs one small upload.
class Batcher {
 public:
  explicit Batcher(std::vector<DrawnLevel> levels) : levels_(std::move(levels)), batches_(levels_.size()) {}

  /// Follows a streamer's events about chunks.
  void take(const knoll_event& event);
  /// The draws that have changed since the last call.
  std::vector<BatchContents> update(std::span<const Eye> eyes);

 private:
  struct Batch;

  /// The objects of one rule in one chunk, for one level.
  struct Member {
    std::size_t level = 0;
    std::span<const knoll_instance> all;
    glm::dvec3 origin{0};
    glm::dvec3 center{0};  ///< Of a ball that holds their positions.
    double radius = 0;
    std::vector<std::uint32_t> in_range = {};
    std::vector<std::uint32_t> chosen = {};  ///< Those of `in_range` that are drawn.
    double due_at = -1;                      ///< The first list is made again once `travelled_` has passed this.
    double turn_due_at = -1;                 ///< The second is also made again once `turned_` has passed this.
    double gap = 0;                          ///< From the nearest eye to the ball.
    bool is_distant = false;
    Batch* batch = nullptr;
  };

  struct Batch {
    std::vector<Member*> members;
    std::size_t count = 0;
    bool has_changed = false;
  };

  struct HeldChunk {
    Chunk chunk;
    std::vector<Member> members = {};
    bool is_shown = false;
  };

  void add(const knoll_event& event);
  void find_in_range(Member& member, std::span<const Eye> eyes) const;
  void choose(Member& member, std::span<const Eye> eyes);
  void join(Member& member);
  void leave(Member& member);
  /// The nearest batch that has room for all the members of another, if there is one.
  Batch* batch_with_room(const Batch& guests);
  [[nodiscard]] BatchContents contents_of(std::uint64_t id, std::size_t level, const Batch& batch) const;

  std::vector<DrawnLevel> levels_;
  std::map<std::uint64_t, HeldChunk> chunks_;
  std::vector<std::map<std::uint64_t, Batch>> batches_;  ///< For each level, by id.
  std::vector<Eye> eyes_;
  double travelled_ = 0;  ///< The sum of each frame's longest move of an eye.
  double turned_ = 0;     ///< The same for the radians by which a cone has turned or widened.
  std::uint64_t last_id_ = 0;
  bool has_changes_ = false;
};

}  // namespace knoll::godot
