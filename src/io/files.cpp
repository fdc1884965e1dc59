#include "io/files.hpp"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace knoll {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Closer>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code write_bytes(const fs::path& path, std::string_view bytes) {
  const File file(std::fopen(path.string().c_str(), "wb"));
  if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() || std::fflush(file.get()) != 0) {
    return last_error();
  }
#ifndef _WIN32
  if (fsync(fileno(file.get())) != 0 && errno != EINVAL) return last_error();
#endif
  return {};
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

Status write_file(const fs::path& path, std::string_view bytes) {
  if (const std::error_code error = write_bytes(path, bytes)) return file_failure("write", path, error);
  return {};
}

Status save_file(const fs::path& path, std::string_view bytes) {
  std::error_code error;
  // A device or a pipe is written to, not replaced; a link keeps pointing where it does.
  if (fs::exists(path, error) && !fs::is_regular_file(path, error)) return write_file(path, bytes);
  const fs::path target = fs::exists(path, error) ? fs::canonical(path, error) : path;
  if (target.has_parent_path()) fs::create_directories(target.parent_path(), error);
  if (error) return file_failure("write", path, error);

  const fs::path draft = target.parent_path() / ("." + target.filename().string() + ".knoll-draft");
  error = write_bytes(draft, bytes);
  if (!error) fs::rename(draft, target, error);
  if (!error) return {};
  std::error_code ignored;
  fs::remove(draft, ignored);
  return file_failure("write", path, error);
}

}  // namespace knoll
