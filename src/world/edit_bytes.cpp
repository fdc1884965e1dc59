#include "world/edit_bytes.hpp"

namespace knoll {
namespace {

/// `author` is no edit. It comes before each one that is not the server's.
enum class EditType : std::uint8_t { sites = 1, brush = 2, removal = 3, clearing = 4, author = 5 };

void write(ByteWriter& writer, const SiteGrant& grant) {
  writer.put(EditType::sites);
  writer.put_list(grant.request.rule);
  writer.put(grant.request.area.centre);
  writer.put(grant.request.area.size);
  writer.put(static_cast<std::uint32_t>(grant.request.count));
  writer.put(grant.draw);
  writer.put<std::uint64_t>(grant.sites.size());
  for (const GrantedSite& site : grant.sites) {
    writer.put(site.id);
    writer.put(site.foot);
    writer.put(site.place);
    writer.put(site.right);
    writer.put<std::uint8_t>(site.pad ? 1 : 0);
    writer.put(site.pad.value_or(0));
    writer.put(site.spread);
  }
  writer.put_list(grant.displaced);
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
  reader.require(brush.action <= Brush::Action::flatten && brush.shape <= Brush::Shape::capsule);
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

void read_answer(ByteReader& reader, SiteGrant& grant) {
  constexpr std::size_t site_bytes = 93;
  grant.draw = reader.get<std::uint64_t>();
  grant.sites.resize(reader.get_count(site_bytes));
  for (GrantedSite& site : grant.sites) {
    site = {reader.get<std::uint64_t>(), reader.get<DVec3>(), reader.get<ChartPoint>(), reader.get<DVec3>()};
    const bool has_pad = reader.get<std::uint8_t>() != 0;
    if (const auto pad = reader.get<float>(); has_pad) site.pad = pad;
    site.spread = reader.get<double>();
  }
  grant.displaced = reader.get_list<std::vector<std::uint64_t>>();
}

/// Reads the part of an entry that all versions have.
Edit read_edit(ByteReader& reader, EditType type) {
  if (type == EditType::brush) return read_brush(reader);
  if (type == EditType::removal) return Removal{reader.get<std::uint64_t>(), reader.get<DVec3>()};
  if (type == EditType::clearing) return Clearing{reader.get<std::int64_t>(), reader.get<std::int64_t>()};
  reader.require(type == EditType::sites);
  SiteGrant grant;
  grant.request = {
      reader.get_list<std::string>(), {reader.get<DVec3>(), reader.get<DVec2>()}, reader.get<std::uint32_t>()};
  return grant;
}

bool has_material(const Edit& edit) {
  const Brush* const brush = std::get_if<Brush>(&edit);
  return brush != nullptr && brush->has_material();
}

}  // namespace

void write_entry(ByteWriter& writer, const LoggedEdit& entry) {
  if (entry.author != server_player) {
    writer.put(EditType::author);
    writer.put(entry.author);
  }
  std::visit([&](const auto& edit) { write(writer, edit); }, entry.edit);
  writer.put(static_cast<std::uint16_t>(entry.ground.size()));
  for (const float value : entry.ground) writer.put(value);
  if (has_material(entry.edit)) writer.put_list(entry.material);
}

LoggedEdit read_entry(ByteReader& reader, bool is_first_version) {
  LoggedEdit entry;
  auto type = reader.get<EditType>();
  if (type == EditType::author && !is_first_version) {
    entry.author = reader.get<std::uint32_t>();
    type = reader.get<EditType>();
  }
  entry.edit = read_edit(reader, type);
  if (is_first_version) return entry;
  if (auto* grant = std::get_if<SiteGrant>(&entry.edit)) read_answer(reader, *grant);
  entry.ground.resize(reader.get<std::uint16_t>());
  for (float& value : entry.ground) value = reader.get<float>();
  if (has_material(entry.edit)) entry.material = reader.get_list<std::string>();
  return entry;
}

}  // namespace knoll
