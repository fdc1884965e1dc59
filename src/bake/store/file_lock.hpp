#pragma once

#include <cstdint>
#include <filesystem>

namespace knoll {

/// Keeps other bakes off a folder, or off whatever a file stands for; a missing file is made. It ends with the process.
/// Where the system has no such locks it does nothing.
class FileLock {
 public:
  enum class Wait : std::uint8_t { no, yes };

  FileLock(const std::filesystem::path& path, Wait wait);
  ~FileLock();
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

  /// Whether another holds it.
  [[nodiscard]] bool is_refused() const { return is_refused_; }

 private:
  int file_ = -1;
  bool is_refused_ = false;
};

}  // namespace knoll
