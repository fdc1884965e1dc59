#include "io/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <memory>
#include <tuple>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace knoll {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::error_code last_error() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

/// Writes the file and syncs it. A fault names `shown`.
Status write_through(const fs::path& path, const fs::path& shown, const Fill& fill) {
  errno = 0;
  std::ofstream stream(path, std::ios::binary);
  Status status = stream ? fill(stream) : Status();
  if (stream) stream.close();
  if (!stream) return file_failure("write", shown, last_error());
  if (!status) return status;
#ifndef _WIN32
  // A pipe or a device has nothing to sync, and opening it again might wait for ever.
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return {};
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0 || (fsync(file) != 0 && errno != EINVAL)) error = last_error();
  if (file >= 0) close(file);
  if (error) return file_failure("write", shown, error);
#endif
  return {};
}

/// Gives a file the owner and permissions of the one that it will replace, if there is one and as far as is allowed.
void copy_access(const fs::path& from, const fs::path& to) {
  std::error_code error;
  const fs::file_status status = fs::status(from, error);
  if (error) return;
#ifndef _WIN32
  if (struct stat old{}; stat(from.c_str(), &old) == 0) std::ignore = chown(to.c_str(), old.st_uid, old.st_gid);
#endif
  fs::permissions(to, status.permissions(), error);
}

Fill with_bytes(std::string_view bytes) {
  return [bytes](std::ostream& stream) {
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    return Status();
  };
}

}  // namespace

tl::unexpected<Diagnostics> file_failure(std::string_view verb, const fs::path& path, std::error_code error) {
  return failure(fmt::format("cannot {} '{}': {}", verb, path.string(), error.message()));
}

Result<std::string> read_file(const fs::path& path, std::size_t limit) {
  const auto too_large = [&] {
    return failure(fmt::format("'{}' is larger than the limit of {} MB", path.string(), limit >> 20U));
  };
  std::error_code unknown_size;
  if (const std::uintmax_t size = fs::file_size(path, unknown_size); !unknown_size && size > limit) return too_large();
  const File file(std::fopen(path.string().c_str(), "rb"));
  if (!file) return file_failure("read", path, last_error());
  std::string bytes;
  std::array<char, 65536> piece{};
  while (std::feof(file.get()) == 0) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (std::ferror(file.get()) != 0) return file_failure("read", path, last_error());
    if (bytes.size() > limit) return too_large();
  }
  return bytes;
}

Status write_stream(const fs::path& path, const Fill& fill) { return write_through(path, path, fill); }

Status write_file(const fs::path& path, std::string_view bytes) { return write_stream(path, with_bytes(bytes)); }

Status save_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // A device or a pipe is written to, not replaced; a link keeps pointing where it does.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) return write_file(path, bytes);
  const fs::path target = fs::exists(path, error) ? fs::canonical(path, error) : path;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) return file_failure("write", path, error);

  const fs::path draft = target.parent_path() / ("." + target.filename().string() + ".knoll-draft");
  Status status = write_through(draft, path, with_bytes(bytes));
  if (status) copy_access(target, draft);
  if (status) fs::rename(draft, target, error);
  if (error) status = file_failure("write", path, error);
  if (!status) fs::remove(draft, error);
  return status;
}

}  // namespace knoll
