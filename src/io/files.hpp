#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>

#include "base/diagnostic.hpp"

namespace knoll {

/// Refuses a file of more than `limit` bytes without reading it all.
Result<std::string> read_file(const std::filesystem::path& path, std::size_t limit);

using Fill = std::function<Status(std::ostream&)>;

/// Writes what `fill` gives straight to the path, and waits until it is on the disk.
Status write_stream(const std::filesystem::path& path, const Fill& fill);
Status write_file(const std::filesystem::path& path, std::string_view bytes);

/// Writes beside the path and then renames, so that a failure or a kill leaves the earlier file whole.
/// Missing folders are made.
Status save_file(const std::filesystem::path& path, std::string_view bytes);

/// "cannot write 'a/b': No space left on device"
tl::unexpected<Diagnostics> file_failure(std::string_view verb, const std::filesystem::path& path,
                                         std::error_code error);

}  // namespace knoll
