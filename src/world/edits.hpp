#pragma once

// A game's changes to a world.

#include <memory>
#include <variant>
#include <vector>

#include "voxel/bricks.hpp"
#include "voxel/brush.hpp"
#include "world/world.hpp"

namespace knoll {

struct Removal {
  std::uint64_t id = 0;
  DVec3 position{0};  ///< Tells which chunks hold it.

  bool operator==(const Removal&) const = default;
};

/// A breakable cell of a tile map, made open.
struct Clearing {
  std::int64_t column = 0;
  std::int64_t row = 0;

  bool operator==(const Clearing&) const = default;
};

using Edit = std::variant<SiteRequest, Brush, Removal, Clearing>;

/// Edits in order. Copies share their beginnings, so one more costs the same however many there are.
class History {
 public:
  /// `changes` are as for `World::changes_from`.
  void add(Edit edit, std::vector<Ball> changes);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Edit> in_order() const;
  /// The changes of the edits that only one of the two has.
  [[nodiscard]] std::vector<Ball> changes_from(const History& other) const;

 private:
  struct Entry;
  std::shared_ptr<Entry> last_;
};

/// The edits, and what they have come to.
struct Edits {
  History history;
  Commissions commissions;
  Bricks bricks;
  Trie<bool> removed;  ///< By id.
  Trie<bool> cleared;
  bool is_bare = false;  ///< See `bared`. It is no part of the history.
};

/// The world whose chunks hold no objects but sites and buildings, and so are quicker to make.
World bared(const World& world);
/// Whether the chunks of a level hold a rule's objects.
bool chunks_hold(const World& world, int level, const ObjectRule& rule);

/// The world without one of its objects. It fails if there is no object with that id at that position.
Result<World> without_object(const World& world, const Removal& removal, Scratch& scratch);

}  // namespace knoll
