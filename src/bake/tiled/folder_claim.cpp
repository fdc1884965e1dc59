#include "bake/tiled/folder_claim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "bake/store/output_folder.hpp"
#include "io/files.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

/// Each process of a bake holds a shared lock on this file in the bake's hidden folder.
constexpr std::string_view running_name = "running";
/// A process holds this lock while it tries the locks of others, so that two such tries never get in each other's way.
constexpr std::string_view gate_name = "gate";

bool is_running(const fs::path& hidden) { return FileLock(hidden / running_name, FileLock::Wait::no).is_refused(); }

std::string record_name(const Shard& shard) { return fmt::format("{}_of_{}", shard.index, shard.count); }

}  // namespace

FolderClaim::FolderClaim(fs::path folder, const std::string& bake)
    : folder_(std::move(folder)), hidden_(folder_ / ".knoll-tiles" / bake) {}

Status FolderClaim::take() {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) return file_failure("make the folder", folder_, error);
  is_refused_ = against_untiled_.emplace(folder_, FileLock::Wait::no, FileLock::Access::shared).is_refused();
  if (is_refused_) return another_bake_in(folder_);
  const fs::path all = hidden_.parent_path();
  fs::create_directories(all, error);
  const FileLock gate(all / gate_name, FileLock::Wait::yes);
  for (fs::directory_iterator entry(all, error); !error && entry != fs::directory_iterator(); entry.increment(error)) {
    is_refused_ = entry->path() != hidden_ && is_running(entry->path());
    if (is_refused_) return another_bake_in(folder_);
  }
  fs::create_directories(hidden_, error);
  if (error) return file_failure("write in", folder_, error);
  running_.emplace(hidden_ / running_name, FileLock::Wait::yes, FileLock::Access::shared);
  return {};
}

void FolderClaim::release() {
  if (!running_) return;
  const fs::path all = hidden_.parent_path();
  const FileLock gate(all / gate_name, FileLock::Wait::yes);
  running_.reset();
  std::error_code ignored;
  if (!is_running(hidden_)) fs::remove(hidden_ / running_name, ignored);
  for (const fs::path& path : {hidden_, all / gate_name, all}) fs::remove(path, ignored);
}

void FolderClaim::sign_in(const Shard& shard) const {
  std::error_code ignored;
  fs::create_directory(hidden_ / "shards", ignored);
  const std::ofstream record(hidden_ / "shards" / record_name(shard));
}

bool FolderClaim::has_other_shards(const Shard& shard) const {
  std::error_code ignored;
  return std::ranges::any_of(fs::directory_iterator(hidden_ / "shards", ignored),
                             [&](const fs::directory_entry& entry) {
                               const std::string name = entry.path().filename().string();
                               return name != record_name(shard) && name.ends_with(fmt::format("_of_{}", shard.count));
                             });
}

}  // namespace knoll
