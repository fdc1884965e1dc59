#include "world/persist/exchange.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/float_mode.hpp"
#include "world/edits/replay.hpp"
#include "world/edits/site_requests.hpp"

namespace knoll {
namespace {

/// The work that may wait for each sender, in full messages. One message can set all of it off.
constexpr double most_held_work = 4;

/// Takes messages into a world, and sums up what their brushes did.
class Receiver {
 public:
  Receiver(const World& world, Scratch& scratch)
      : had_(world.history()),
        membership_(world.membership()),
        scratch_(scratch),
        result_{world, std::vector<double>(world.palette().size())},
        ordered_(ordered_part_of(world)) {}

  Status receive(EditMessage message) {
    const std::uint32_t sender = message.sender;
    if (message.first > next_from(sender)) return hold(std::move(message));
    if (Status status = check_history(message); !status) return status;
    take(message);
    // The held messages are sorted, so each that can follow does so in one pass.
    std::vector<std::shared_ptr<const EditMessage>> waiting;
    for (const auto& held : membership_.held) {
      if (held->sender != sender || held->first > next_from(sender)) {
        waiting.push_back(held);
      } else if (check_history(*held)) {
        take(*held);
      }
    }
    membership_.held = std::move(waiting);
    if (!arrived_.empty()) reorder();
    return {};
  }

  BrushResult result() && {
    result_.world = result_.world.with_membership(std::move(membership_));
    return std::move(result_);
  }

 private:
  [[nodiscard]] std::uint64_t next_from(std::uint32_t sender) const {
    return sender == server_player ? ordered_.history().size() + arrived_.size()
                                   : result_.world.history().count_by(sender);
  }

  Status hold(EditMessage message) {
    double work = message.work;
    for (const auto& held : membership_.held) {
      if (held->sender != message.sender) continue;
      if (held->first <= message.first && held->first + held->entries.size() >= message.first + message.entries.size())
        return {};
      work += held->work;
    }
    if (work > most_held_work) {
      return failure("the message is too far ahead of one that is missing",
                     fmt::format("have its sender take its edits since {} again", next_from(message.sender)));
    }
    const auto place = std::ranges::upper_bound(membership_.held, message.first, {}, &EditMessage::first);
    membership_.held.insert(place, std::make_shared<const EditMessage>(std::move(message)));
    return {};
  }

  /// The digest of the first `count` edits of the server's order.
  [[nodiscard]] std::uint64_t digest_of_first(std::uint64_t count) const {
    const History& history = ordered_.history();
    const auto size = static_cast<std::size_t>(count);
    return size <= history.size() ? history.digest(size) : digests_[size - history.size() - 1];
  }

  /// A message of the server's must agree with all of the order that is known.
  [[nodiscard]] Status check_history(const EditMessage& message) const {
    if (message.sender != server_player) return {};
    const auto known = std::min<std::uint64_t>(next_from(server_player) - message.first, message.entries.size());
    std::uint64_t digest = message.digest;
    for (std::size_t i = 0; i < known; ++i) digest = digest_after(digest, message.entries[i]);
    if (digest == digest_of_first(message.first + known)) return {};
    return failure("the message continues other edits than this world has", "load the server's saved edits");
  }

  void take(const EditMessage& message) {
    for (auto i = static_cast<std::size_t>(next_from(message.sender) - message.first); i < message.entries.size();
         ++i) {
      const LoggedEdit& entry = message.entries[i];
      if (message.sender == server_player) {
        digests_.push_back(digest_after(digest_of_first(next_from(server_player)), entry));
        arrived_.push_back(entry);
      } else {
        result_.world = with_received(result_.world, entry, true);
      }
    }
  }

  World with_received(const World& world, const LoggedEdit& received, bool needs_answer) {
    const std::uint64_t earlier = world.history().count_by(received.author);
    Edit edit = received.edit;
    if (auto* grant = std::get_if<SiteGrant>(&edit); grant != nullptr && received.author != server_player) {
      grant->draw = draw_of(received.author, earlier);
      if (needs_answer) *grant = grant_for(world, grant->request, grant->draw, scratch_);
    }
    LoggedEdit entry = world.entry_of(std::move(edit));
    entry.author = received.author;
    const Result<BrushResult> outcome = redo(world, entry, scratch_);
    if (outcome && (entry.author == server_player || earlier >= had_.count_by(entry.author))) report(*outcome);
    return with_entry(world, outcome, std::move(entry));
  }

  void report(const BrushResult& dug) {
    for (std::size_t material = 0; material < dug.removed.size(); ++material)
      result_.removed[material] += dug.removed[material];
    result_.added += dug.added;
    result_.undermined.insert(result_.undermined.end(), dug.undermined.begin(), dug.undermined.end());
    result_.loose.insert(result_.loose.end(), dug.loose.begin(), dug.loose.end());
  }

  /// Whether the server ordered an edit just as it was applied here.
  static bool confirms(const LoggedEdit& ordered, const LoggedEdit* pending) {
    Edit edit = ordered.edit;
    const auto* const early = std::get_if<SiteGrant>(&pending->edit);
    if (auto* grant = std::get_if<SiteGrant>(&edit); grant != nullptr && early != nullptr) grant->draw = early->draw;
    return ordered.author == pending->author && edit == pending->edit;
  }

  /// Puts the edits that have arrived from the server under those that are still pending.
  void reorder() {
    World& world = result_.world;
    const History before = ordered_.history();
    const std::vector<const LoggedEdit*> pending = had_.slice(before.size(), had_.size());
    const auto confirmed =
        static_cast<std::size_t>(std::ranges::mismatch(arrived_, pending, confirms).in1 - arrived_.begin());
    // If the order starts with all that is pending, the ground is already as the server had it then.
    const bool is_all_confirmed = confirmed == pending.size();
    if (is_all_confirmed) ordered_ = world;
    for (const LoggedEdit& entry : std::span(arrived_).subspan(is_all_confirmed ? confirmed : 0))
      ordered_ = with_received(ordered_, entry, false);

    if (confirmed == arrived_.size()) {
      membership_.ordered = had_.first(ordered_.history().size());
    } else {
      membership_.ordered = ordered_.history();
      world = ordered_;
      std::map<std::uint32_t, std::uint64_t> counts;
      for (const LoggedEdit* entry : pending) {
        std::uint64_t& count = counts.try_emplace(entry->author, before.count_by(entry->author)).first->second;
        if (++count > ordered_.history().count_by(entry->author))
          world = with_entry(world, redo(world, *entry, scratch_), *entry);
      }
    }
    membership_.ordered_edits = std::make_shared<const Edits>(ordered_.edits());
  }

  History had_;  ///< The history before the message.
  Membership membership_;
  Scratch& scratch_;
  BrushResult result_;
  World ordered_;
  std::vector<LoggedEdit> arrived_;     ///< What comes after `ordered_` in the server's order.
  std::vector<std::uint64_t> digests_;  ///< The order's digest after each of those.
};

}  // namespace

World as_player(const World& world, std::uint32_t player) {
  Membership membership = world.membership();
  if (player == membership.player) return world;
  if (player == server_player) return world.with_membership({});
  if (membership.player == server_player)
    membership = {.ordered = world.history(), .ordered_edits = std::make_shared<const Edits>(world.edits())};
  membership.player = player;
  return world.with_membership(std::move(membership));
}

World ordered_part_of(const World& world) {
  const Membership& membership = world.membership();
  World server = world.with_membership({});
  if (membership.player == server_player) return server;
  return server.with(*membership.ordered_edits).with_history(membership.ordered);
}

Result<SentEdits> edits_since(const KnownWorld& from, std::uint64_t point, std::size_t max_bytes) {
  const ExactFloatMode mode;
  const History& history = from.world.history();
  const Membership& membership = from.world.membership();
  const bool is_server = membership.player == server_player;
  const std::uint64_t end = is_server ? history.size() : history.count_by(membership.player);
  if (point > end) return failure(fmt::format("there is no point {}, since the edits end at {}", point, end));
  const std::uint64_t first = std::max(point, membership.ordered.count_by(membership.player));
  if (first == end) return SentEdits{{}, end};
  const auto start = static_cast<std::size_t>(first);
  return write_edit_message(from, first,
                            is_server ? history.slice(start, std::min(start + most_message_edits, history.size()))
                                      : history.made_by(membership.player, first),
                            max_bytes);
}

Result<BrushResult> with_message(const KnownWorld& to, std::uint32_t sender, std::string_view bytes, Scratch& scratch) {
  const ExactFloatMode mode;
  Result<EditMessage> message = read_edit_message(to, bytes);
  if (!message) return failure(message);
  if (message->sender != sender)
    return failure(fmt::format("the message is from player {}, and not from player {}", message->sender, sender));
  // A player may be sent its own message back, which has nothing new.
  const bool is_echo =
      sender != server_player && message->first + message->entries.size() <= to.world.history().count_by(sender);
  if (sender == to.world.membership().player && !is_echo) {
    return failure(fmt::format("the message is from player {}, and so is this world", sender),
                   "give each player a number of its own; only the server has 0, which is the default");
  }
  Receiver receiver(to.world, scratch);
  if (const Status status = receiver.receive(std::move(*message)); !status) return failure(status);
  return std::move(receiver).result();
}

}  // namespace knoll
