// A game's edits as it made them, which is what an edit log holds.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "place/ground_rect.hpp"
#include "voxel/brush.hpp"

namespace knoll {

/// A game's request for more sites.
struct SiteRequest {
  std::string rule;
  GroundRect area;
  std::size_t count = 0;

  bool operator==(const SiteRequest&) const = default;
};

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

/// The edits in order, as a persistent linked list. Copies share their common prefix, so copying and appending take
/// constant time.
class History {
 public:
  /// `changes` are as for `World::changes_from`.
  void add(Edit edit, std::vector<Ball> changes);

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Edit> in_order() const;
  /// The changed places of all edits that are not in the prefix that the two histories share.
  [[nodiscard]] std::vector<Ball> changes_from(const History& other) const;

 private:
  struct Entry;
  std::shared_ptr<Entry> last_;
};

}  // namespace knoll
