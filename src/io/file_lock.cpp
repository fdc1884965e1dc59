#include "io/file_lock.hpp"

#include <cerrno>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace knoll {

#ifdef _WIN32
FileLock::FileLock(const std::filesystem::path& /*path*/, Wait /*wait*/, Access /*access*/) {}
FileLock::~FileLock() = default;
#else
FileLock::FileLock(const std::filesystem::path& path, Wait wait, Access access) {
  std::error_code ignored;
  // A network file system locks only what is open for writing.
  const int flags = std::filesystem::is_directory(path, ignored) ? O_RDONLY : O_RDWR | O_CREAT | O_NOFOLLOW;
  const int operation = (access == Access::shared ? LOCK_SH : LOCK_EX) | (wait == Wait::yes ? 0 : LOCK_NB);
  while ((file_ = open(path.c_str(), flags | O_CLOEXEC, 0666)) >= 0) {
    if (flock(file_, operation) != 0) {
      is_refused_ = errno == EWOULDBLOCK;
      if (errno != EINTR) return;
    } else {
      // If the last holder removed the file, then a lock on it keeps nobody out, and a new file must be locked.
      struct stat held{};
      struct stat named{};
      if (fstat(file_, &held) != 0 || (stat(path.c_str(), &named) == 0 && held.st_ino == named.st_ino)) return;
    }
    close(file_);
  }
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}
#endif

}  // namespace knoll
