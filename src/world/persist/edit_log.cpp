#include "world/persist/edit_log.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "world/edits/digging.hpp"
#include "world/edits/edits.hpp"

namespace knoll {
namespace {

constexpr Envelope log_envelope{"KNOLLLOG", 1, "edit log"};

enum class EditType : std::uint8_t { site_request = 1, brush = 2, removal = 3, clearing = 4 };

void write(ByteWriter& writer, const SiteRequest& request) {
  writer.put(EditType::site_request);
  writer.put_list(request.rule);
  writer.put(request.area.centre);
  writer.put(request.area.size);
  writer.put(static_cast<std::uint32_t>(request.count));
}

void write(ByteWriter& writer, const Removal& removal) {
  writer.put(EditType::removal);
  writer.put(removal.id);
  writer.put(removal.position);
}

void write(ByteWriter& writer, const Clearing& clearing) {
  writer.put(EditType::clearing);
  writer.put(clearing.column);
  writer.put(clearing.row);
}

/// Only what its shape uses is written.
void write(ByteWriter& writer, const Brush& brush) {
  writer.put(EditType::brush);
  writer.put(brush.action);
  writer.put(brush.shape);
  writer.put(static_cast<std::uint8_t>(brush.material));
  writer.put(static_cast<std::uint8_t>(brush.removes_loose));
  writer.put(brush.position);
  if (brush.shape == Brush::Shape::box) {
    writer.put(brush.size);
    writer.put(brush.rotation);
  } else {
    writer.put(brush.radius);
  }
  if (brush.shape == Brush::Shape::capsule) writer.put(brush.end);
}

Brush read_brush(ByteReader& reader) {
  Brush brush;
  brush.action = reader.get<Brush::Action>();
  brush.shape = reader.get<Brush::Shape>();
  brush.material = reader.get<std::uint8_t>();
  brush.removes_loose = reader.get<std::uint8_t>() != 0;
  reader.require(brush.action <= Brush::Action::paint && brush.shape <= Brush::Shape::capsule);
  brush.position = reader.get<DVec3>();
  if (brush.shape == Brush::Shape::box) {
    brush.size = reader.get<DVec3>();
    brush.rotation = reader.get<std::array<float, 4>>();
  } else {
    brush.radius = reader.get<double>();
  }
  if (brush.shape == Brush::Shape::capsule) brush.end = reader.get<DVec3>();
  return brush;
}

Edit read_edit(ByteReader& reader) {
  const auto type = reader.get<EditType>();
  if (type == EditType::brush) return read_brush(reader);
  if (type == EditType::removal) return Removal{reader.get<std::uint64_t>(), reader.get<DVec3>()};
  if (type == EditType::clearing) return Clearing{reader.get<std::int64_t>(), reader.get<std::int64_t>()};
  reader.require(type == EditType::site_request);
  return SiteRequest{
      reader.get_list<std::string>(), {reader.get<DVec3>(), reader.get<DVec2>()}, reader.get<std::uint32_t>()};
}

Result<World> replay(const World& world, const Edit& edit, Scratch& scratch) {
  if (const auto* removal = std::get_if<Removal>(&edit)) return without_object(world, *removal, scratch);
  if (const auto* brush = std::get_if<Brush>(&edit))
    return with_brush(world, *brush, scratch).map([](const BrushResult& dug) { return dug.world; });
  if (const auto* clearing = std::get_if<Clearing>(&edit)) return with_clearing(world, *clearing);
  return with_sites(world, std::get<SiteRequest>(edit), scratch).map([](const SitesAdded& added) {
    return added.world;
  });
}

}  // namespace

std::string edit_log_of(const World& world) {
  ByteWriter writer;
  writer.put(world.identity());
  writer.put<std::uint64_t>(world.history().size());
  for (const Edit& edit : world.history().in_order()) std::visit([&](const auto& one) { write(writer, one); }, edit);
  return log_envelope.seal(writer.bytes());
}

Result<World> with_edit_log(const World& world, std::string_view log) {
  constexpr std::size_t shortest_entry = 17;
  const Result<std::string_view> content = log_envelope.open(log);
  if (!content) return failure(content);
  ByteReader reader(*content);
  const auto identity = reader.get<std::uint64_t>();
  std::vector<Edit> edits(reader.get_count(shortest_entry));
  for (Edit& edit : edits) edit = read_edit(reader);
  if (!reader.is_done()) return failure("the edit log is damaged: its entries make no sense");
  if (identity != world.identity())
    return failure("the edit log is from another world",
                   "load the recipe with the seed and settings that it was saved with");

  // If the log starts with the world's own edits, only the rest are replayed. The histories then share their prefix, so
  // a streamer generates only the chunks that the new edits touch.
  const std::vector<Edit> own = world.history().in_order();
  const bool is_longer = own.size() <= edits.size() && std::ranges::equal(own, std::span(edits).first(own.size()));
  World edited = is_longer ? world : world.unedited();
  Scratch scratch;
  for (const Edit& edit : std::span(edits).subspan(is_longer ? own.size() : 0)) {
    Result<World> next = replay(edited, edit, scratch);
    if (!next) return next;
    edited = std::move(*next);
  }
  return edited;
}

}  // namespace knoll
