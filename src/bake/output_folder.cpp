#include "bake/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "io/files.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

/// The files of the bake that is in a folder; none if there is no manifest of ours.
std::vector<std::string> files_of_bake(const fs::path& folder) {
  const std::string text = read_file(folder / OutputFolder::manifest_name, std::size_t{64} << 20U).value_or("");
  const nlohmann::json manifest = nlohmann::json::parse(text, nullptr, false);
  if (!manifest.is_object() || !manifest.contains("format") || !manifest.contains("files")) return {};
  std::vector<std::string> names{std::string(OutputFolder::manifest_name)};
  for (const nlohmann::json& file : manifest["files"]) {
    const std::string name = file.is_string() ? file.get<std::string>() : "";
    if (!name.empty() && name[0] != '.' && name.find_first_of("/\\:") == std::string::npos) names.push_back(name);
  }
  return names;
}

bool contains(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)), draft_(folder_ / ".knoll-draft") {}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  if (owns_draft_) fs::remove_all(draft_, ignored);
  if (made_folder_) fs::remove(folder_, ignored);
#ifndef _WIN32
  if (lock_ >= 0) close(lock_);
#endif
}

Status OutputFolder::open(std::vector<std::string> names, bool force) {
  names_ = std::move(names);
  std::error_code error;
  made_folder_ = fs::create_directories(folder_, error);
  if (error) return file_failure("make the folder", folder_, error);
#ifndef _WIN32
  lock_ = ::open(folder_.c_str(), O_RDONLY | O_CLOEXEC);
  if (lock_ >= 0 && flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return failure(fmt::format("another bake is writing to '{}'", folder_.string()),
                   "wait for it, or choose another folder");
  }
#endif
  earlier_ = files_of_bake(folder_);
  for (const std::string& name : names_) {
    const fs::path path = folder_ / name;
    if (fs::is_directory(path, error))
      return file_failure("write", path, std::make_error_code(std::errc::is_a_directory));
    if (!force && fs::exists(path, error) && !contains(earlier_, name)) {
      return failure(fmt::format("'{}' exists, and is not from a bake", path.string()),
                     "move it, choose another folder, or replace it with --force");
    }
  }
  owns_draft_ = true;
  fs::remove_all(draft_, error);
  fs::create_directories(draft_ / "earlier", error);
  if (error) return file_failure("write in", folder_, error);
  return {};
}

Status OutputFolder::commit() {
  // With a second link to each earlier file, a rename has nothing to free and takes microseconds, and can be undone.
  std::error_code error;
  for (const std::string& name : names_) fs::create_hard_link(folder_ / name, draft_ / "earlier" / name, error);
  for (auto name = names_.begin(); name != names_.end(); ++name) {
    fs::rename(draft_ / *name, folder_ / *name, error);
    if (!error) continue;
    std::error_code ignored;
    for (auto done = names_.begin(); done != name; ++done) {
      if (!contains(earlier_, *done)) fs::remove(folder_ / *done, ignored);
      fs::rename(draft_ / "earlier" / *done, folder_ / *done, ignored);
    }
    return file_failure("write", folder_ / *name, error);
  }
  for (const std::string& name : earlier_) {
    if (!contains(names_, name) && fs::is_regular_file(folder_ / name, error)) fs::remove(folder_ / name, error);
  }
  made_folder_ = false;
  return {};
}

}  // namespace knoll
