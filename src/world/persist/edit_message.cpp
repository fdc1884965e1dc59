// A message is: a byte for its version, 4 bytes of the world's fingerprint, the sender, the point of its first edit,
// from the server 4 bytes of `History::digest`, the edits, and a checksum of 4 bytes.

#include "world/persist/edit_message.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

#include "base/bytes.hpp"
#include "base/limits.hpp"
#include "world/edits/replay.hpp"
#include "world/edits/site_requests.hpp"
#include "world/heights/height_ground.hpp"
#include "world/query/cells.hpp"
#include "world/query/queries.hpp"

namespace knoll {
namespace {

constexpr std::uint8_t message_version = 0xE1;
constexpr std::size_t checksum_bytes = 4;
constexpr double largest_index = 1e15;  ///< Of a cell. Doubles hold every whole number up to this.

std::uint32_t checksum_of(std::string_view bytes) {
  Digest digest;
  digest.add(bytes);
  return static_cast<std::uint32_t>(digest.value());
}

/// What an edit may take, as a share of what a message may: that is one edit of the largest size, or many small ones.
double work_of(const World& world, const Edit& edit) {
  double work = 0;
  if (const auto* brush = std::get_if<Brush>(&edit)) work = brush_share(world, *brush).value_or(0);
  if (const auto* grant = std::get_if<SiteGrant>(&edit)) {
    const SiteRequest& request = grant->request;
    // Even a small search tries thousands of places, and a wide one plans the ground under it.
    const DVec2 sides = request.area.size / (2048 * world.domain().spacing(0));
    const double search = std::max({1.0 / 16, static_cast<double>(request.count) / limits::sites, sides.x, sides.y});
    const auto placed = static_cast<double>(grant->sites.size() + grant->displaced.size());
    work = grant->sites.empty() && request.count > 0 ? search : placed / limits::sites;
  }
  return std::clamp(work, 1.0 / most_message_edits, 1.0);
}

/// Refuses a player's edit that the call for it would have refused on any ground.
Status check_proposed(const World& world, const Edit& edit) {
  if (const auto* brush = std::get_if<Brush>(&edit)) return brush_share(world, *brush).map([](double /*share*/) {});
  if (const auto* removal = std::get_if<Removal>(&edit)) return check_points(world, std::array{removal->position});
  if (const auto* grant = std::get_if<SiteGrant>(&edit)) return check_request(world, grant->request);
  const cells::Coord cell{std::get<Clearing>(edit).column, std::get<Clearing>(edit).row};
  return check_cells(world, {cell, cell});
}

DVec3 foot_at(const World& world, const ChartPoint& place) {
  return world.scale().to_game(world.heights().domain().foot(place));
}

/// How a number is stored. Most of an edit's numbers are round, or come from an engine's floats.
enum class NumberForm : std::uint8_t { zero, one, single, full };

NumberForm form_of(double number) {
  if (std::bit_cast<std::uint64_t>(number) == 0) return NumberForm::zero;
  if (number == 1) return NumberForm::one;
  const bool is_single = std::fabs(number) <= std::numeric_limits<float>::max() && static_cast<float>(number) == number;
  return is_single ? NumberForm::single : NumberForm::full;
}

/// Each `put_` function mirrors a `get_` function of `MessageReader`. Change them together.
class MessageWriter : public ByteWriter {
 public:
  /// Seven bits to a byte, the lowest first.
  void put_whole(std::uint64_t number) {
    for (; number >= 128; number >>= 7U) put(static_cast<std::uint8_t>(number | 128U));
    put(static_cast<std::uint8_t>(number));
  }

  /// A byte with the forms of four numbers, and then those that need more.
  void put_numbers(const DVec3& three, double fourth = 0) {
    const std::array numbers{three.x, three.y, three.z, fourth};
    unsigned forms = 0;
    for (std::size_t i = 0; i < 4; ++i) forms |= static_cast<unsigned>(form_of(numbers[i])) << (2 * i);
    put(static_cast<std::uint8_t>(forms));
    for (const double number : numbers) {
      if (form_of(number) == NumberForm::single) put(static_cast<float>(number));
      if (form_of(number) == NumberForm::full) put(number);
    }
  }

  /// The first byte has the index of the edit's type in its lowest two bits, and a brush's choices in the rest.
  void put_edit(const Edit& edit) {
    const auto type = static_cast<unsigned>(edit.index());
    if (const auto* brush = std::get_if<Brush>(&edit)) return put_brush(type, *brush);
    put(static_cast<std::uint8_t>(type));
    if (const auto* removal = std::get_if<Removal>(&edit)) {
      put(removal->id);
      put_numbers(removal->position);
    } else if (const auto* clearing = std::get_if<Clearing>(&edit)) {
      put_numbers(DVec3(clearing->column, clearing->row, 0));
    } else {
      const SiteRequest& request = std::get<SiteGrant>(edit).request;
      put_whole(request.rule.size());
      for (const char letter : request.rule) put(letter);
      put_numbers(request.area.centre);
      put_numbers(DVec3(request.area.size, 0));
      put_whole(request.count);
    }
  }

  /// A player's draw follows from its number, and a site's foot from its place unless a patch has changed the chart.
  void put_answer(const World& world, const SiteGrant& grant, std::uint32_t author) {
    if (author == server_player) put(grant.draw);
    put_whole(grant.sites.size());
    for (const GrantedSite& site : grant.sites) {
      const bool has_foot = !is_on_chart(world, site.place) || site.foot != foot_at(world, site.place);
      put(site.id);
      put_whole(static_cast<std::uint64_t>(site.place.face) << 2U | (has_foot ? 2U : 0U) | (site.pad ? 1U : 0U));
      put_numbers({site.place.u, site.place.v, site.spread}, site.pad.value_or(0));
      put_numbers(site.right);
      if (has_foot) put_numbers(site.foot);
    }
    put_whole(grant.displaced.size());
    for (const std::uint64_t id : grant.displaced) put(id);
  }

  static bool is_on_chart(const World& world, const ChartPoint& place) {
    if (!world.abilities().has_maps) return false;
    const double side = world.heights().domain().layout().face_cells;
    const auto fits = [side](double at) { return side > 0 ? at >= 0 && at <= side : std::fabs(at) <= largest_index; };
    return place.face >= 0 && place.face < (side > 0 ? 6 : 1) && fits(place.u) && fits(place.v);
  }

 private:
  void put_brush(unsigned type, const Brush& brush) {
    put(static_cast<std::uint8_t>(type | static_cast<unsigned>(brush.action) << 2U |
                                  static_cast<unsigned>(brush.shape) << 4U | (brush.removes_loose ? 64U : 0U)));
    if (brush.has_material()) put(static_cast<std::uint8_t>(brush.material));
    put_numbers(brush.position, brush.radius);
    if (brush.shape == Brush::Shape::capsule) put_numbers(brush.end);
    if (brush.shape != Brush::Shape::box) return;
    put_numbers(brush.size);
    put_numbers({brush.rotation[0], brush.rotation[1], brush.rotation[2]}, brush.rotation[3]);
  }
};

class MessageReader : public ByteReader {
 public:
  using ByteReader::ByteReader;

  std::uint64_t get_whole(std::uint64_t most) {
    std::uint64_t number = 0;
    unsigned byte = 128;
    for (unsigned shift = 0; byte >= 128 && require(shift < 63); shift += 7) {
      byte = get<std::uint8_t>();
      number |= std::uint64_t{byte & 127U} << shift;
    }
    return require(number <= most) ? number : 0;
  }

  std::uint32_t get_player() { return static_cast<std::uint32_t>(get_whole(UINT32_MAX)); }

  /// No number is further than `most` from 0.
  std::pair<DVec3, double> get_numbers(double most = std::numeric_limits<float>::max()) {
    const unsigned forms = get<std::uint8_t>();
    std::array<double, 4> numbers{};
    for (std::size_t i = 0; i < 4; ++i) {
      const auto form = static_cast<NumberForm>(forms >> (2 * i) & 3U);
      if (form == NumberForm::one) numbers[i] = 1;
      if (form == NumberForm::single) numbers[i] = get<float>();
      if (form == NumberForm::full) numbers[i] = get<double>();
      if (!require(std::fabs(numbers[i]) <= most)) numbers[i] = 0;
    }
    return {{numbers[0], numbers[1], numbers[2]}, numbers[3]};
  }

  Edit get_edit() {
    const unsigned first = get<std::uint8_t>();
    if ((first & 3U) == Edit(Brush()).index()) return get_brush(first);
    require(first < 4);
    if (first == Edit(Removal()).index()) return Removal{get<std::uint64_t>(), get_numbers().first};
    if (first == Edit(Clearing()).index()) {
      const DVec3 cell = get_numbers(largest_index).first;
      return Clearing{static_cast<std::int64_t>(cell.x), static_cast<std::int64_t>(cell.y)};
    }
    SiteGrant grant;
    grant.request.rule.resize(get_size(bytes_left()));
    for (char& letter : grant.request.rule) letter = get<char>();
    grant.request.area.centre = get_numbers().first;
    grant.request.area.size = DVec2(get_numbers().first);
    grant.request.count = get_size(limits::sites);
    return grant;
  }

  void get_answer(const World& world, SiteGrant& grant, std::uint32_t author) {
    if (author == server_player) grant.draw = get<std::uint64_t>();
    grant.sites.resize(get_size(std::min<std::size_t>(limits::sites, bytes_left() / 8)));
    for (GrantedSite& site : grant.sites) {
      site.id = get<std::uint64_t>();
      const std::size_t choices = get_size(23);
      const auto [numbers, pad] = get_numbers();
      site.place = {static_cast<std::int64_t>(choices >> 2U), numbers.x, numbers.y};
      site.spread = numbers.z;
      if ((choices & 1U) != 0) site.pad = static_cast<float>(pad);
      site.right = get_numbers().first;
      if ((choices & 2U) != 0) {
        site.foot = get_numbers().first;
      } else if (require(MessageWriter::is_on_chart(world, site.place))) {
        site.foot = foot_at(world, site.place);
      }
    }
    grant.displaced.resize(get_size(bytes_left() / 8));
    for (std::uint64_t& id : grant.displaced) id = get<std::uint64_t>();
  }

 private:
  std::size_t get_size(std::size_t most) { return static_cast<std::size_t>(get_whole(most)); }

  Brush get_brush(unsigned first) {
    Brush brush{.action = static_cast<Brush::Action>(first >> 2U & 3U),
                .shape = static_cast<Brush::Shape>(first >> 4U & 3U),
                .removes_loose = (first & 64U) != 0};
    require(first < 128 && brush.shape <= Brush::Shape::capsule);
    if (brush.has_material()) brush.material = get<std::uint8_t>();
    std::tie(brush.position, brush.radius) = get_numbers();
    if (brush.shape == Brush::Shape::capsule) brush.end = get_numbers().first;
    if (brush.shape != Brush::Shape::box) return brush;
    require(brush.radius == 0);
    brush.size = get_numbers().first;
    const auto [axis, w] = get_numbers();
    const Vec3 narrow(axis);
    brush.rotation = {narrow.x, narrow.y, narrow.z, static_cast<float>(w)};
    return brush;
  }
};

/// An edit as it travels: with the material that it has in this world, and from a player without its answer.
Edit as_sent(const World& world, const LoggedEdit& entry) {
  Edit edit = entry.edit;
  if (auto* brush = std::get_if<Brush>(&edit); brush != nullptr && brush->has_material())
    brush->material = material_of(world, *brush, entry.material);
  if (auto* grant = std::get_if<SiteGrant>(&edit); grant != nullptr && world.membership().player != server_player)
    *grant = {grant->request};
  return edit;
}

}  // namespace

SentEdits write_edit_message(const KnownWorld& from, std::uint64_t first, std::span<const LoggedEdit* const> entries,
                             std::size_t max_bytes) {
  const World& world = from.world;
  const bool is_server = world.membership().player == server_player;
  MessageWriter header;
  header.put(message_version);
  header.put(static_cast<std::uint32_t>(from.fingerprint));
  header.put_whole(world.membership().player);
  header.put_whole(first);
  if (is_server) header.put(static_cast<std::uint32_t>(world.history().digest(static_cast<std::size_t>(first))));
  SentEdits sent{header.bytes(), first};
  double work = 0;
  for (const LoggedEdit* entry : entries) {
    const Edit edit = as_sent(world, *entry);
    MessageWriter writer;
    if (is_server) writer.put_whole(entry->author);
    writer.put_edit(edit);
    if (const auto* grant = std::get_if<SiteGrant>(&edit); grant != nullptr && is_server)
      writer.put_answer(world, *grant, entry->author);
    work += work_of(world, edit);
    const std::size_t size = sent.bytes.size() + writer.bytes().size() + checksum_bytes;
    if (sent.next > first && (work > 1 || size > std::min(max_bytes, most_message_bytes))) break;
    sent.bytes += writer.bytes();
    ++sent.next;
  }
  ByteWriter checksum;
  checksum.put(checksum_of(sent.bytes));
  sent.bytes += checksum.bytes();
  return sent;
}

Result<EditMessage> read_edit_message(const KnownWorld& to, std::string_view bytes) {
  if (bytes.size() > most_message_bytes)
    return failure(fmt::format("the message has {} bytes, over the limit of {}", bytes.size(), most_message_bytes));
  const std::string_view content = bytes.substr(0, bytes.size() - std::min(bytes.size(), checksum_bytes));
  if (content.empty() || ByteReader(bytes.substr(content.size())).get<std::uint32_t>() != checksum_of(content))
    return failure("the message is damaged: its checksum is wrong");
  MessageReader reader(content);
  if (reader.get<std::uint8_t>() != message_version) return failure("the message is from another version of Knoll");
  if (reader.get<std::uint32_t>() != static_cast<std::uint32_t>(to.fingerprint))
    return failure("the message is from another world", "all players need the same recipe, files and version of Knoll");

  EditMessage message{reader.get_player(), reader.get_whole(std::uint64_t{1} << 53U)};
  const bool is_server = message.sender == server_player;
  if (is_server) message.digest = reader.get<std::uint32_t>();
  while (reader.bytes_left() > 0) {
    LoggedEdit entry{.edit = {}, .author = is_server ? reader.get_player() : message.sender};
    entry.edit = reader.get_edit();
    if (auto* grant = std::get_if<SiteGrant>(&entry.edit); grant != nullptr && is_server)
      reader.get_answer(to.world, *grant, entry.author);
    message.work += work_of(to.world, entry.edit);
    if (message.work > 1) return failure("the message asks for more work than one may");
    message.entries.push_back(std::move(entry));
  }
  if (!reader.is_done() || message.entries.empty()) return failure("the message is damaged: its edits make no sense");
  // The server's log may hold edits that a patch has made impossible. They do nothing, but they keep their places.
  for (const LoggedEdit& entry : message.entries) {
    if (const Status status = is_server ? Status() : check_proposed(to.world, entry.edit); !status)
      return failure(fmt::format("the message has an impossible edit: {}", status.error()[0].message));
  }
  return message;
}

}  // namespace knoll
