// A game's edits as it made them, which is what an edit log holds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/trie.hpp"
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

/// One site that a request got.
struct GrantedSite {
  std::uint64_t id = 0;
  DVec3 foot{0};
  ChartPoint place = {};  ///< The same as `foot`, but exact. It means nothing once the recipe has another spacing.
  DVec3 right{0};         ///< This and what follows are as in `Site`.
  std::optional<float> pad = {};
  double spread = 1;

  bool operator==(const GrantedSite&) const = default;
};

/// A request with its answer, so that no later change to the recipe moves the sites.
struct SiteGrant {
  SiteRequest request;
  std::uint64_t draw = 0;  ///< See `SitePlanner::request`.
  /// Empty if the request has yet to be answered, as in a log of version 1.
  std::vector<GrantedSite> sites = {};
  std::vector<std::uint64_t> displaced = {};  ///< Sites that give way to these, with their pads.

  bool operator==(const SiteGrant&) const = default;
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

using Edit = std::variant<SiteGrant, Brush, Removal, Clearing>;

/// The player who orders everyone's edits. A game without other players is its own server.
constexpr std::uint32_t server_player = 0;

/// An edit with what it needs to find its target again in a world whose recipe has been patched.
struct LoggedEdit {
  Edit edit;
  std::vector<float> ground = {};  ///< See `ground_under`. Empty if it is not known.
  std::string material = {};       ///< The name of a brush's material. Empty if it has none, or it is not known.
  /// It comes from a log of version 1, and nothing has yet shown that this is the world that it was made in.
  bool is_unproven = false;
  std::uint32_t author = server_player;  ///< An edit is known by this, and by how many its author made before it.

  bool operator==(const LoggedEdit&) const = default;
};

/// The `History::digest` after one more entry. It fits in 32 bits.
std::uint64_t digest_after(std::uint64_t before, const LoggedEdit& entry);

/// What an edit does to the chunks that it touches.
enum class Effect : std::uint8_t {
  reshapes,  ///< They have to be generated again.
  removes    ///< They keep their meshes, and `World::without_removed` brings them up to date.
};

/// A place where two worlds may differ, as a ball for `Domain::is_touched`.
struct Change : Ball {
  Change(const DVec3& middle, double reach, Effect how = Effect::reshapes) : Ball{middle, reach}, effect(how) {}

  bool operator==(const Change& other) const {
    return centre == other.centre && radius == other.radius && effect == other.effect;
  }

  Effect effect;
};

/// The edits in order, as a persistent linked list. Copies share their common prefix, so copying and appending take
/// constant time.
class History {
 public:
  /// `changes` are as for `World::changes_from`.
  void add(LoggedEdit edit, std::vector<Change> changes);

  [[nodiscard]] std::size_t size() const;
  /// The number of a player's edits. The server's are not counted.
  [[nodiscard]] std::uint64_t count_by(std::uint32_t author) const;
  /// Whether it has entries, and each `is_unproven`.
  [[nodiscard]] bool is_unproven() const;
  /// A hash of the first `count` edits, by which two peers can tell that they have the same.
  [[nodiscard]] std::uint64_t digest(std::size_t count) const;
  /// The history of the first `count` edits. It takes time for each of the others.
  [[nodiscard]] History first(std::size_t count) const;

  // The entries that these give last as long as this history.
  [[nodiscard]] std::vector<const LoggedEdit*> in_order() const { return slice(0, size()); }
  [[nodiscard]] std::vector<const LoggedEdit*> slice(std::size_t first, std::size_t end) const;
  /// A player's edits but for the `first` that it made. It looks no further back than the earliest of them.
  [[nodiscard]] std::vector<const LoggedEdit*> made_by(std::uint32_t author, std::uint64_t first) const;

  /// All entries as `write_entry` writes them. Nearly all were written as they were added, so saving only copies.
  struct Bytes {
    std::vector<std::string_view> runs;  ///< They last as long as this history.
    std::string rest;
  };
  [[nodiscard]] Bytes bytes() const;

  /// The changed places of all edits that are not in the prefix that the two histories share. An edit that
  /// only `other` has is being undone, so its effect is `reshapes`.
  [[nodiscard]] std::vector<Change> changes_from(const History& other) const;

 private:
  struct Entry;

  /// The last of the first `count` entries, or null for none.
  [[nodiscard]] const Entry* last_of(std::size_t count) const;

  std::shared_ptr<Entry> last_;
  Trie<std::uint64_t> counts_;  ///< By author.
};

}  // namespace knoll
