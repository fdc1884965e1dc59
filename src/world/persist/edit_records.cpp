#include "world/persist/edit_records.hpp"

#include "base/bytes.hpp"
#include "world/edit_bytes.hpp"

namespace knoll {
namespace {

constexpr Envelope log_envelope{"KNOLLLOG", 2, "edit log"};

/// What a log says before its entries. Each has all that the one before it has.
enum class LogHeader : std::uint8_t { nothing, origin, player };

}  // namespace

std::string write_edit_records(const std::optional<LogOrigin>& origin, const History& history) {
  ByteWriter header;
  const bool is_player = origin && origin->player != server_player;
  header.put(is_player ? LogHeader::player : (origin ? LogHeader::origin : LogHeader::nothing));
  if (origin) {
    header.put(origin->kind);
    header.put(origin->seed);
    header.put(origin->fingerprint);
  }
  if (is_player) {
    header.put(origin->player);
    header.put(origin->pending);
  }
  header.put<std::uint64_t>(history.size());
  const History::Bytes entries = history.bytes();
  std::vector<std::string_view> pieces{header.bytes()};
  pieces.insert(pieces.end(), entries.runs.begin(), entries.runs.end());
  pieces.emplace_back(entries.rest);
  return log_envelope.seal_pieces(pieces);
}

Result<EditRecords> read_edit_records(std::string_view log) {
  constexpr std::size_t shortest_entry = 17;
  const Result<std::string_view> content = log_envelope.open(log);
  if (!content) return failure(content);
  ByteReader reader(*content);
  EditRecords records;
  const bool is_first_version = log_envelope.version_of(log) < 2;
  if (is_first_version) {
    // This is a hash of some chunks, which any patch or correction may have changed.
    reader.get<std::uint64_t>();
  } else if (const auto header = reader.get<LogHeader>(); header != LogHeader::nothing) {
    reader.require(header <= LogHeader::player);
    records.origin = {reader.get<std::uint8_t>(), reader.get<std::uint64_t>(), reader.get<std::uint64_t>()};
    if (header == LogHeader::player) {
      records.origin->player = reader.get<std::uint32_t>();
      records.origin->pending = reader.get<std::uint64_t>();
      reader.require(records.origin->player != server_player);
    }
  }
  records.entries.resize(reader.get_count(shortest_entry));
  const std::uint64_t pending = records.origin.value_or(LogOrigin()).pending;
  reader.require(pending <= records.entries.size());
  std::uint64_t requests = 0;
  for (std::size_t i = 0; i < records.entries.size(); ++i) {
    LoggedEdit& entry = records.entries[i] = read_entry(reader, is_first_version);
    reader.require(entry.author != server_player || i + pending < records.entries.size());
    // In version 1 a request's draw was its number among the requests.
    if (auto* grant = std::get_if<SiteGrant>(&entry.edit); grant != nullptr && is_first_version)
      grant->draw = requests++;
  }
  if (!reader.is_done()) return failure("the edit log is damaged: its entries make no sense");
  return records;
}

}  // namespace knoll
