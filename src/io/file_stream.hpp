#pragma once

// For files that are too large to put together in memory.

#include <filesystem>
#include <functional>
#include <iosfwd>

#include "base/diagnostic.hpp"

namespace knoll {

/// Like `write_file`, with the bytes that `fill` writes.
Status write_stream(const std::filesystem::path& path, const std::function<Status(std::ostream&)>& fill);

/// Waits until what has been written to a file is on the disk.
Status sync_file(const std::filesystem::path& path);

}  // namespace knoll
