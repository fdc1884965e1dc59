// The bytes of an edit log.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "world/history.hpp"

namespace knoll {

/// What a log says of the world that it was saved from.
struct LogOrigin {
  std::uint8_t kind = 0;
  std::uint64_t seed = 0;
  std::uint64_t fingerprint = 0;  ///< Only tells whether there has been a patch.
  std::uint32_t player = server_player;
  std::uint64_t pending = 0;  ///< So many of a player's last entries have yet to be ordered by the server.
};

struct EditRecords {
  std::optional<LogOrigin> origin;  ///< A log of version 1 has none, and no entry of it knows its ground or material.
  std::vector<LoggedEdit> entries;
};

std::string write_edit_records(const std::optional<LogOrigin>& origin, const History& history);

/// Reads a log of any version. Fails if it is damaged.
Result<EditRecords> read_edit_records(std::string_view log);

}  // namespace knoll
