#pragma once

#include <cstdint>
#include <filesystem>

namespace knoll {

/// An advisory lock (flock) on a folder or a file. A missing file is created, and the holder of an exclusive lock may
/// remove it. The system releases the lock if the process dies. On Windows this class does nothing.
class FileLock {
 public:
  enum class Wait : std::uint8_t { no, yes };
  enum class Access : std::uint8_t { exclusive, shared };

  FileLock(const std::filesystem::path& path, Wait wait, Access access = Access::exclusive);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// Whether the lock was not taken because another owner holds it.
  [[nodiscard]] bool is_refused() const { return is_refused_; }

 private:
  int file_ = -1;
  bool is_refused_ = false;
};

}  // namespace knoll
