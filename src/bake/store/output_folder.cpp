#include "bake/store/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/store/listing.hpp"
#include "base/assert.hpp"
#include "io/files.hpp"

namespace knoll {
namespace {

namespace fs = std::filesystem;

/// The files of the bake that is in a folder, its manifest last; none if there is no manifest of ours.
std::vector<std::string> files_of_bake(const fs::path& folder) {
  std::optional<Listing> listing = read_listing(folder);
  if (!listing) return {};
  listing->files.emplace_back(manifest_name);
  return listing->files;
}

std::set<std::string> set_of(const std::vector<std::string>& names) { return {names.begin(), names.end()}; }

bool passes_a_link(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  for (fs::path within = name.parent_path(); !within.empty(); within = within.parent_path()) {
    if (fs::is_symlink(folder / within, error)) return true;
  }
  return false;
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)), draft_(folder_ / ".knoll-draft") {}

OutputFolder::~OutputFolder() {
  if (owns_draft_) drop_draft();
  std::error_code ignored;
  if (made_folder_) fs::remove(folder_, ignored);
}

Status OutputFolder::check(const std::vector<std::string>& names, bool force) const {
  const std::set<std::string> earlier = set_of(files_of_bake(folder_));
  std::vector<std::string> all = names;
  all.emplace_back(manifest_name);
  std::error_code error;
  for (const std::string& name : all) {
    const fs::path path = folder_ / name;
    if (fs::is_directory(path, error))
      return file_failure("write", path, std::make_error_code(std::errc::is_a_directory));
    if (!force && fs::exists(path, error) && !earlier.contains(name)) {
      return failure(fmt::format("'{}' exists, and is not from a bake", path.string()),
                     "move it, choose another folder, or replace it with --force");
    }
  }
  return {};
}

Status OutputFolder::open(const std::vector<std::string>& names, bool force) {
  KNOLL_ASSERT(!owns_draft_);
  force_ = force;
  std::error_code error;
  made_folder_ = fs::create_directories(folder_, error);
  if (error) return file_failure("make the folder", folder_, error);
  if (lock_.emplace(folder_, FileLock::Wait::no).is_refused()) {
    return failure(fmt::format("another bake is writing to '{}'", folder_.string()),
                   "wait for it, or choose another folder");
  }
  owns_draft_ = true;
  roll_back();
  drop_draft();
  if (Status status = check(names, force); !status) return status;
  fs::create_directories(draft_ / "new", error);
  for (auto name = names.begin(); name != names.end() && !error; ++name)
    fs::create_directories(draft_of(*name).parent_path(), error);
  if (error) return file_failure("write in", folder_, error);
  return {};
}

std::vector<std::string> OutputFolder::drafted() const {
  KNOLL_ASSERT(owns_draft_);
  const fs::path root = draft_ / "new";
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
    if (entry.is_regular_file()) names.push_back(entry.path().lexically_relative(root).generic_string());
  }
  std::ranges::sort(names);
  return names;
}

Status OutputFolder::commit(const std::string& manifest) {
  KNOLL_ASSERT(owns_draft_);
  std::vector<std::string> names = drafted();
  if (Status status = check(names, force_); !status) return status;
  std::vector<std::string> stale = files_of_bake(folder_);
  // Hard-link each file that is about to be replaced into the draft. The renames then free no disk blocks, so they take
  // microseconds, and `roll_back` can undo them. The file "moves" is the journal of those renames.
  std::error_code error;
  std::string moves;
  for (const std::string& name : names) {
    fs::create_directories((folder_ / name).parent_path(), error);
    fs::create_directories((draft_ / "earlier" / name).parent_path(), error);
    fs::create_hard_link(folder_ / name, draft_ / "earlier" / name, error);
    moves.append(name).append("\n");
  }
  if (Status status =
          write_file(draft_of(manifest_name), manifest).and_then([&] { return write_file(draft_ / "moves", moves); });
      !status)
    return status;
  names.emplace_back(manifest_name);
  for (const std::string& name : names) {
    fs::rename(draft_of(name), folder_ / name, error);
    if (!error) continue;
    roll_back();
    return file_failure("write", folder_ / name, error);
  }
  const std::set<std::string> listed = set_of(files_of_bake(folder_));
  std::erase_if(stale, [&](const std::string& name) { return listed.contains(name); });
  remove_baked(folder_, stale);
  made_folder_ = false;
  return {};
}

void OutputFolder::roll_back() const {
  std::error_code ignored;
  // The manifest moves last, so a commit is incomplete only while the manifest is still in the draft.
  if (!fs::exists(draft_of(manifest_name), ignored)) return;
  const std::string moves = read_file(draft_ / "moves", std::size_t{1} << 20U).value_or("");
  const std::set<std::string> earlier = set_of(files_of_bake(folder_));
  for (std::size_t start = 0, end = 0; (end = moves.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string name = moves.substr(start, end - start);
    if (!is_inner_path(name) || fs::exists(draft_of(name), ignored)) continue;
    if (!earlier.contains(name)) remove_baked(folder_, {name});
    fs::rename(draft_ / "earlier" / name, folder_ / name, ignored);
  }
}

void OutputFolder::drop_draft() const {
  // Remove the journal first. Otherwise, after a kill, a half-removed draft would look like a half-done commit.
  std::error_code ignored;
  if (!fs::is_symlink(draft_, ignored)) fs::remove(draft_ / "moves", ignored);
  fs::remove_all(draft_, ignored);
}

void remove_baked(const fs::path& folder, const std::vector<std::string>& names) {
  std::error_code ignored;
  for (const fs::path name : names) {
    if (passes_a_link(folder, name) || !fs::is_regular_file(folder / name, ignored)) continue;
    for (fs::path rest = name; !rest.empty() && fs::remove(folder / rest, ignored);) rest = rest.parent_path();
  }
}

}  // namespace knoll
