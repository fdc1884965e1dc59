// The bytes of one entry of an edit log.
#pragma once

#include "base/bytes.hpp"
#include "world/history.hpp"

namespace knoll {

void write_entry(ByteWriter& writer, const LoggedEdit& entry);

/// An entry of version 1 has only its edit, and a site request there has no answer.
LoggedEdit read_entry(ByteReader& reader, bool is_first_version);

}  // namespace knoll
