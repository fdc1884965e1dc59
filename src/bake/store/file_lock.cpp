#include "bake/store/file_lock.hpp"

#include <cerrno>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace knoll {

#ifdef _WIN32
FileLock::FileLock(const std::filesystem::path& /*path*/, Wait /*wait*/) {}
FileLock::~FileLock() = default;
#else
FileLock::FileLock(const std::filesystem::path& path, Wait wait) {
  std::error_code ignored;
  // A network file system locks only what is open for writing.
  const int access = std::filesystem::is_directory(path, ignored) ? O_RDONLY : O_RDWR | O_CREAT;
  file_ = open(path.c_str(), access | O_CLOEXEC, 0666);
  is_refused_ =
      file_ >= 0 && flock(file_, wait == Wait::yes ? LOCK_EX : LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

FileLock::~FileLock() {
  if (file_ >= 0) close(file_);
}
#endif

}  // namespace knoll
