// Games of several players, whose messages pass through a network that delays, reorders and repeats them.

#include <gmock/gmock.h>

#include <algorithm>
#include <knoll/knoll.hpp>
#include <map>

#include "base/hash.hpp"

namespace knoll::test::players {
namespace {

using testing::HasSubstr;

const std::string land = R"(
height = [{type = "noise", scale = 90, octaves = 3, amplitude = 8}]
materials = [{name = "turf"}, {name = "ash", mask = 0}]
scatter = [{name = "shrubs", min_distance = 6}]
sites = [{name = "post", count = 0, min_distance = 12, max_slope = 30}]
)";
const std::string open_land = "format = 2\nkind = 'endless'" + land;

World player_in(const std::string& recipe, std::uint32_t player) {
  World world(Recipe::load(recipe));
  world.set_player(player);
  return world;
}

knoll_brush brush_at(const Point& place, double radius, std::uint32_t action = KNOLL_DIG) {
  auto brush = filled_by<knoll_brush>(knoll_brush_init);
  std::ranges::copy(place, brush.position);
  brush.radius = radius;
  brush.action = action;
  return brush;
}

void dig_at(World& world, const Point& place) { world.brush(brush_at(std::to_array(world.ground(place).position), 3)); }

std::string message_of(const World& world, std::uint64_t point = 0) { return world.edits_since(point).value(); }

/// A hash of the finest chunks round a place.
std::uint64_t bits_of(const World& world, const Point& place) {
  Digest digest;
  for (const double x : {-20, 20}) {
    for (const double z : {-20, 20}) {
      const Chunk chunk = world.chunk({place[0] + x, place[1], place[2] + z}).value();
      const knoll_mesh mesh = chunk.mesh();
      const std::size_t count = mesh.vertex_count;
      digest.add(std::span(mesh.positions, 3 * count));
      digest.add(std::span(mesh.weights, mesh.weight_stride * count));
      digest.add(std::span(chunk.info().objects, chunk.info().object_count));
    }
  }
  return digest.value();
}

/// A server and its players, who all edit the same few metres.
class Game {
 public:
  Game(std::string recipe, const Point& place) : recipe_(std::move(recipe)), place_(place) {
    for (std::uint32_t player = 0; player < 3; ++player) peers_.push_back({player_in(recipe_, player)});
  }

  void play(int frames) {
    for (int frame = 0; frame < frames; ++frame, ++frame_) {
      for (Peer& peer : peers_) {
        if (draw(2) == 0) edit(peer.world);
      }
      send();
      deliver(frame_);
    }
  }

  void join() {
    Peer late{player_in(recipe_, static_cast<std::uint32_t>(peers_.size()))};
    late.world.load_edits(peers_[KNOLL_SERVER].world.save_edits());
    late.received = late.world.edits_info().ordered;
    peers_.push_back(std::move(late));
  }

  /// A peer saves, quits and loads. Its connections are new, so both ends send again what may be missing.
  void restart(std::size_t player) {
    const std::string log = peers_[player].world.save_edits();
    peers_[player].world = World(Recipe::load(recipe_));
    peers_[player].world.load_edits(log);
    EXPECT_STREQ(knoll_message(), "");
    EXPECT_EQ(peers_[player].world.save_edits(), log);
    for (Peer& peer : peers_) {
      peer.sent = 0;
      peer.received = peer.world.edits_info().ordered;
    }
  }

  void finish() {
    for (send(); !network_.empty(); send()) deliver(INT32_MAX);
    const World& server = peers_[KNOLL_SERVER].world;
    EXPECT_EQ(server.edits_info().ordered, made_) << "each edit is ordered once";
    EXPECT_NE(bits_of(server, place_), bits_of(World(Recipe::load(recipe_)), place_));
    for (Peer& peer : peers_) {
      const knoll_edits_info info = peer.world.edits_info();
      EXPECT_EQ(info.pending + info.held, 0U);
      EXPECT_EQ(bits_of(peer.world, place_), bits_of(server, place_)) << info.player;
      peer.world.set_player(KNOLL_SERVER);
      EXPECT_TRUE(peer.world.save_edits() == server.save_edits()) << info.player;
    }
  }

 private:
  struct Peer {
    World world;
    std::uint64_t sent = 0;      ///< Its point in its own edits.
    std::uint64_t received = 0;  ///< The server's point for it.
  };
  struct Packet {
    std::uint32_t from;
    std::uint32_t to;
    std::string bytes;
  };

  std::uint32_t draw(std::uint32_t choices) {
    return static_cast<std::uint32_t>(Random{}.with(draws_++).bits % choices);
  }

  void edit(World& world) {
    const auto count = [&] { return world.edits_info().ordered + world.edits_info().pending; };
    const std::uint64_t before = count();
    const Point near{place_[0] + draw(160) / 10.0 - 8, place_[1], place_[2] + draw(160) / 10.0 - 8};
    const knoll_area area{{place_[0], place_[1], place_[2]}, {40, 40}};
    const std::uint32_t choice = draw(8);
    if (choice < 4) {
      knoll_brush brush = brush_at(std::to_array(world.ground(near).position), 2 + draw(3), choice);
      brush.shape = draw(3);
      brush.material = 1;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        brush.end[axis] = brush.position[axis] + draw(4);
        brush.box_size[axis] = 3 + draw(3);
      }
      world.brush(brush);
    } else if (choice == 4 && world.info().kind != std::string("volume")) {
      world.request_sites("post", area, 2);
    } else if (choice == 5 && world.info().kind == std::string("tiles")) {
      for (std::int64_t cell = 0; cell < 1024 && count() == before; ++cell)
        knoll_world_clear_cell(world, cell % 32 - 16, cell / 32 - 16, nullptr);
    } else if (const std::vector<knoll_object> objects = world.objects(area); !objects.empty()) {
      world.remove_object(choice == 6 ? objects.front() : objects.back());
    }
    made_ += count() - before;
  }

  void post(std::uint32_t from, std::uint32_t to, std::uint64_t& point) {
    while (const std::optional<std::string> bytes = peers_[from].world.edits_since(point, 120)) {
      for (std::uint32_t copies = 1 + draw(2); copies > 0; --copies)
        network_.emplace(frame_ + static_cast<int>(draw(7)), Packet{from, to, *bytes});
    }
  }

  void send() {
    for (std::uint32_t player = 1; player < peers_.size(); ++player) {
      post(player, KNOLL_SERVER, peers_[player].sent);
      post(KNOLL_SERVER, player, peers_[player].received);
    }
  }

  void deliver(int until) {
    for (; !network_.empty() && network_.begin()->first <= until; network_.erase(network_.begin())) {
      const Packet& packet = network_.begin()->second;
      peers_[packet.to].world.apply_edits(packet.from, packet.bytes);
    }
  }

  std::string recipe_;
  Point place_;
  std::vector<Peer> peers_;
  std::multimap<int, Packet> network_;  ///< By the frame in which each arrives.
  int frame_ = 0;
  std::uint64_t draws_ = 0;
  std::uint64_t made_ = 0;
};

TEST(Players, AllEndWithTheServersBitsThroughABadNetworkALateJoinAndRestarts) {
  for (const auto& [recipe, place] : std::vector<std::pair<std::string, Point>>{
           {open_land + "world_scale = 0.7", {0, 0, 0}},
           {"format = 2\nkind = 'planet'\nradius = 150" + land, {87, 87, 87}},
           {"format = 2\nkind = 'tiles'\ntiles.tile_size = 16" + land, {0, 0, 0}},
           {"format = 2\nkind = 'volume'\nsize = [64, 64, 64]\ndensity = [{type = 'ellipsoid', size = [50, 40, 50]}]\n"
            "materials = [{}, {mask = 0}]\nscatter = [{min_distance = 5}]",
            {0, 20, 0}}}) {
    SCOPED_TRACE(recipe);
    Game game(recipe, place);
    game.play(12);
    game.join();
    game.play(8);
    game.restart(1);
    game.play(8);
    game.restart(KNOLL_SERVER);
    game.play(8);
    game.finish();
  }
}

TEST(Players, ARepeatedMessageDoesNothingButTheSameDigByTwoPlayersOrTwiceByOneCountsEachTime) {
  World server = player_in(open_land, KNOLL_SERVER);
  World one = player_in(open_land, 1);
  World two = player_in(open_land, 2);
  // The ground over a buried ball sinks by its diameter each time.
  const knoll_brush mine = brush_at({0, -100, 0}, 5);
  for (World* world : {&one, &one, &two}) world->brush(mine);
  const double before = server.ground({}).altitude;
  EXPECT_NEAR(server.apply_edits(1, message_of(one)).info().removed[0], 2 * 523.6, 10);
  EXPECT_EQ(server.apply_edits(1, message_of(one)).info().removed[0], 0);
  server.apply_edits(2, message_of(two));
  EXPECT_NEAR(server.ground({}).altitude, before - 30, 0.3);
  EXPECT_NEAR(one.apply_edits(KNOLL_SERVER, message_of(server)).info().removed[0], 523.6, 5)
      << "only player 2's is new";
  EXPECT_EQ(one.ground({}).altitude, server.ground({}).altitude);
  std::uint64_t point = 0;
  EXPECT_FALSE(one.edits_since(point)) << "the server has them all";
  EXPECT_EQ(point, 2U);
}

TEST(Players, WithoutAServerEachKeepsItsOwnEditsAndGainsTheOthers) {
  World one = player_in(open_land, 1);
  World two = player_in(open_land, 2);
  dig_at(one, {-9, 0, 0});
  dig_at(two, {9, 0, 0});
  two.request_sites("post", {{30, 0, 30}, {20, 20}}, 1);
  one.apply_edits(2, message_of(two));
  two.apply_edits(1, message_of(one));
  one.apply_edits(1, message_of(one));
  EXPECT_EQ(one.edits_info().pending, 3U);
  EXPECT_EQ(bits_of(one, {}), bits_of(two, {}));
}

TEST(Players, TwoRequestsForOnePlaceGiveOneSite) {
  World server = player_in(open_land, KNOLL_SERVER);
  std::array players{player_in(open_land, 1), player_in(open_land, 2)};
  const knoll_area area{{}, {12, 12}};
  for (World& player : players) {
    ASSERT_EQ(player.request_sites("post", area, 1).size(), 1U);
    server.apply_edits(player.edits_info().player, message_of(player));
  }
  const std::uint64_t winner = players[0].objects(area, "post").at(0).id;
  players[1].apply_edits(KNOLL_SERVER, message_of(server));
  ASSERT_EQ(players[1].objects(area, "post").size(), 1U);
  EXPECT_EQ(players[1].objects(area, "post")[0].id, winner);
}

TEST(Players, OneEditTakesTensOfBytesHoweverLongTheLog) {
  World server = player_in(open_land, KNOLL_SERVER);
  for (int i = 0; i < 300; ++i) server.brush(brush_at({1000.0 + i, -50, 0}, 1));
  const auto last = [&] { return message_of(server, server.edits_info().ordered - 1).size(); };
  dig_at(server, {1.1, 0, 2.3});
  EXPECT_LE(last(), 50U);
  server.remove_object(server.objects({{}, {60, 60}}).at(0));
  EXPECT_LE(last(), 55U);
  server.request_sites("post", {{50, 0, 50}, {30, 30}}, 1);
  EXPECT_LE(last(), 90U);

  World late = player_in(open_land, 7);
  for (std::uint64_t point = 0; const auto message = server.edits_since(point);)
    late.apply_edits(KNOLL_SERVER, *message);
  EXPECT_EQ(late.edits_info().ordered, 303U);
  EXPECT_EQ(bits_of(late, {30, 0, 30}), bits_of(server, {30, 0, 30}));
}

TEST(Players, ABadMessageIsRefusedWithTheCauseAndChangesNothing) {
  World server = player_in(open_land, KNOLL_SERVER);
  World player = player_in(open_land, 1);
  dig_at(server, {});
  dig_at(player, {5, 0, 0});
  const auto refusal = [](World& world, std::uint32_t sender, const std::string& bytes) {
    const std::string before = world.save_edits();
    EXPECT_EQ(knoll_world_apply_edits(world, sender, bytes.data(), bytes.size(), nullptr), KNOLL_ERROR_DATA);
    std::string cause = knoll_message();
    EXPECT_TRUE(world.save_edits() == before);
    return cause;
  };
  const std::string message = message_of(server);
  for (std::size_t bit = 0; bit < 8 * message.size(); ++bit) {
    std::string damaged = message;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ (1 << (bit % 8)));
    EXPECT_THAT(refusal(player, KNOLL_SERVER, damaged), HasSubstr("damaged"));
    EXPECT_THAT(refusal(player, KNOLL_SERVER, message.substr(0, bit / 8)), HasSubstr("damaged"));
  }
  EXPECT_THAT(refusal(player, KNOLL_SERVER, std::string(KNOLL_MAX_MESSAGE_BYTES + 1, 'a')),
              HasSubstr("over the limit"));
  EXPECT_THAT(refusal(server, 2, message_of(player)), HasSubstr("not from player 2"));
  EXPECT_THAT(refusal(player, 2, message), HasSubstr("not from player 2"));
  EXPECT_THAT(refusal(server, KNOLL_SERVER, message), HasSubstr("a number of its own"));
  World elsewhere = player_in(open_land + "seed = 2", 1);
  EXPECT_THAT(refusal(elsewhere, KNOLL_SERVER, message), HasSubstr("another world"));
  World loner = player_in(open_land, KNOLL_SERVER);
  dig_at(loner, {9, 0, 9});
  loner.set_player(3);
  EXPECT_THAT(refusal(loner, KNOLL_SERVER, message), HasSubstr("other edits"));

  std::uint64_t point = 2;
  knoll_array* array = nullptr;
  EXPECT_EQ(knoll_world_edits_since(server, &point, 0, &array), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_edits_since(server, nullptr, 0, &array), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_edits_since(server, &point, 0, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_apply_edits(server, 1, nullptr, 9, nullptr), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_set_player(nullptr, 1), KNOLL_ERROR_ARGUMENT);
  EXPECT_EQ(knoll_world_get_edits_info(server, nullptr, 0), KNOLL_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace knoll::test::players
