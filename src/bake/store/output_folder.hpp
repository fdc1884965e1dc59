#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bake/store/file_lock.hpp"
#include "base/diagnostic.hpp"

namespace knoll {

/// Where a bake goes. Files are written into a hidden draft folder, and take the place of the earlier bake's only
/// when all are complete. Files that the earlier manifest does not list are not Knoll's, and are left alone.
/// Names are relative to the folder, with `/` between their steps.
class OutputFolder {
 public:
  explicit OutputFolder(std::filesystem::path folder);
  /// Drops the draft, and the folder too if this made it and nothing was committed.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Checks that these files and a manifest can be written. Unless `force`, it fails if that would replace a file that
  /// is not from an earlier bake.
  [[nodiscard]] Status check(const std::vector<std::string>& names, bool force) const;
  /// Locks the folder, rolls back any interrupted commit, runs `check`, and creates the draft folder.
  Status open(const std::vector<std::string>& names, bool force);
  [[nodiscard]] std::filesystem::path draft_of(std::string_view name) const { return draft_ / "new" / name; }
  /// The files that are in the draft, sorted.
  [[nodiscard]] std::vector<std::string> drafted() const;
  /// Moves the drafted files into place, then the manifest. Then removes the files of the earlier bake that the new
  /// manifest does not list.
  Status commit(const std::string& manifest);

 private:
  /// Takes back the moves of a commit that failed or was killed.
  void roll_back() const;
  void drop_draft() const;

  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::optional<FileLock> lock_;
  bool force_ = false;
  bool made_folder_ = false;
  bool owns_draft_ = false;
};

/// Removes files of a bake, and the folders within it that this leaves empty. It follows no link.
void remove_baked(const std::filesystem::path& folder, const std::vector<std::string>& names);

}  // namespace knoll
