// What a message may ask for, and what a player has to redo. tests/capi/exchange_test.cpp plays whole games.

#include <gmock/gmock.h>

#include "base/bytes.hpp"
#include "support/volumes.hpp"
#include "world/persist/exchange.hpp"

namespace knoll::test {
namespace {

using testing::HasSubstr;

const std::string meadow = endless + "height = [{type = 'constant'}]\nsites = [{name = 'post', count = 0}]\n";

KnownWorld known(const World& world) { return {world, world.fingerprint()}; }

World dug_at(const World& world, double x) {
  Scratch scratch;
  return must(with_brush(world, ball({x, 0, 0}, 3), scratch)).world;
}

/// Player 1's message with one edit, which no call has checked.
std::string message_with(const World& world, const Edit& edit) {
  const LoggedEdit entry{.edit = edit, .author = 1};
  return write_edit_message(known(as_player(world, 1)), 0, std::array{&entry}, most_message_bytes).bytes;
}

TEST(Messages, AWellFormedMessageCannotAskForMoreThanOneLargestEdit) {
  const World world = world_of(meadow);
  const auto refusal = [&](const std::string& bytes) {
    const Result<EditMessage> message = read_edit_message(known(world), bytes);
    return message ? std::string("accepted") : all_text(message.error());
  };
  // A player's header has 7 bytes here, and the checksum 4.
  const auto repeated = [&](const Edit& edit, int times) {
    const std::string one = message_with(world, edit);
    std::string bytes = one.substr(0, 7);
    for (int i = 0; i < times; ++i) bytes += one.substr(7, one.size() - 11);
    Digest digest;
    digest.add(bytes);
    ByteWriter checksum;
    checksum.put(static_cast<std::uint32_t>(digest.value()));
    return bytes + checksum.bytes();
  };
  const SiteGrant wide{{"post", {DVec3(0), {3000, 3000}}, 1}};
  for (const auto& [edit, most] : std::vector<std::pair<Edit, int>>{
           {ball(DVec3(0), 2), 256}, {ball(DVec3(0), 100), 1}, {Removal{}, 256}, {wide, 1}}) {
    EXPECT_EQ(refusal(repeated(edit, most)), "accepted");
    EXPECT_THAT(refusal(repeated(edit, most + 1)), HasSubstr("more work"));
  }
  EXPECT_THAT(refusal(message_with(world, ball(DVec3(0), 1e6))), HasSubstr("over the limit"));
  EXPECT_THAT(refusal(message_with(world, ball(DVec3(std::nan("")), 1))), HasSubstr("no sense"));
  EXPECT_THAT(refusal(message_with(world, SiteGrant{{"post", {DVec3(0), {1e7, 1}}, 1}})), HasSubstr("impossible"));
  EXPECT_THAT(refusal(message_with(world, SiteGrant{{"post", {DVec3(0), {9, 9}}, 1001}})), HasSubstr("no sense"));
  EXPECT_THAT(refusal(message_with(world, Clearing{})), HasSubstr("no cells"));
}

TEST(Messages, OnlySoMuchWaitsForAMissingMessageAndOnePlayerCannotUseUpAnothersRoom) {
  World server = world_of(meadow);
  Scratch scratch;
  const auto send = [&](std::uint32_t player, std::uint64_t first) {
    const LoggedEdit entry{.edit = ball(DVec3(0), 128), .author = player};
    const std::string bytes = write_edit_message(known(as_player(server, player)), first, std::array{&entry}, 99).bytes;
    const Result<BrushResult> result = with_message(known(server), player, bytes, scratch);
    if (result) server = result->world;
    return result.has_value();
  };
  for (const std::uint64_t first : {1U, 2U, 2U, 3U, 4U}) EXPECT_TRUE(send(1, first));
  EXPECT_FALSE(send(1, 5));
  EXPECT_TRUE(send(2, 5));
  EXPECT_EQ(server.history().size(), 0U);
}

TEST(Messages, TheServersOrderChangesOnlyTheChunksWhereItDiffersFromThePlayers) {
  const World start = world_of(meadow);
  const World player = dug_at(dug_at(as_player(start, 1), 0), 500);
  Scratch scratch;
  const auto receive = [&](const World& to, const World& from) {
    const std::string bytes = must(edits_since(known(from), 0)).bytes;
    return must(with_message(known(to), from.membership().player, bytes, scratch)).world;
  };
  EXPECT_TRUE(receive(player, receive(start, player)).changes_from(player).empty());
  const World server = dug_at(start, 502);
  for (const World& after : {receive(player, server), receive(player, receive(server, player))}) {
    EXPECT_EQ(after.history().size(), 3U);
    EXPECT_FALSE(after.changes_from(player).empty());
    for (const Change& change : after.changes_from(player)) EXPECT_NEAR(change.centre.x, 501, 1);
  }
}

TEST(Messages, AHistoryFindsAnyOfItsEntries) {
  History history;
  for (std::uint32_t i = 0; i < 700; ++i) history.add({.edit = Removal{i}, .author = i % 3}, {});
  for (std::size_t i = 0; i < 700; ++i) ASSERT_EQ(std::get<Removal>(history.slice(i, i + 1).at(0)->edit).id, i);
  EXPECT_EQ(history.first(301).count_by(1), 100U);
  EXPECT_EQ(std::get<Removal>(history.made_by(2, 200).at(0)->edit).id, 602U);
}

}  // namespace
}  // namespace knoll::test
