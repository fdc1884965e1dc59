#include "io/file_stream.hpp"

#include <cerrno>
#include <fstream>

#ifndef _WIN32
#include <fcntl.h>
#include <unistd.h>
#endif

#include "io/files.hpp"

namespace knoll {

Status write_stream(const std::filesystem::path& path, const std::function<Status(std::ostream&)>& fill) {
  errno = 0;
  std::ofstream stream(path, std::ios::binary);
  const Status status = stream ? fill(stream) : Status();
  if (stream) stream.close();
  if (!stream) return file_failure("write", path, {errno != 0 ? errno : EIO, std::generic_category()});
  return status.and_then([&] { return sync_file(path); });
}

Status sync_file([[maybe_unused]] const std::filesystem::path& path) {
#ifndef _WIN32
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  const int error = file < 0 || (fsync(file) != 0 && errno != EINVAL) ? errno : 0;
  if (file >= 0) close(file);
  if (error != 0) return file_failure("write", path, {error, std::generic_category()});
#endif
  return {};
}

}  // namespace knoll
