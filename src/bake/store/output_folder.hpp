#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bake/store/listing.hpp"
#include "bake/store/replacing.hpp"
#include "base/diagnostic.hpp"
#include "io/file_lock.hpp"

namespace knoll {

/// Where a bake goes. Files are written into a hidden draft folder, and take the place of the earlier bake's only
/// when all are complete. Files that the earlier manifest does not list are not Knoll's, and are left alone.
/// Names are relative to the folder, with `/` between their steps.
class OutputFolder {
 public:
  OutputFolder(std::filesystem::path folder, ReplaceRules rules);
  /// Drops the draft, and the folder too if this made it and nothing was committed.
  ~OutputFolder();
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  /// Makes the folder, and keeps other bakes out of it for as long as this object lives.
  Status lock(FileLock::Wait wait);
  /// Rolls back any interrupted commit, checks that these files may be written, and creates the draft folder. Call
  /// `lock` first, unless other bakes are kept out in another way.
  Status open(const std::vector<std::string>& names);
  [[nodiscard]] std::filesystem::path draft_of(std::string_view name) const { return draft_ / "new" / name; }
  /// The files that are in the draft, sorted.
  [[nodiscard]] Result<std::vector<BakedFile>> drafted() const;
  /// Moves the drafted files into place, then the manifest. Then removes the files of the earlier bake that the new
  /// manifest does not list.
  Status commit(const std::string& manifest);

 private:
  [[nodiscard]] std::filesystem::path backup_of(std::string_view name) const { return draft_ / "earlier" / name; }
  /// Whether a file can take its place by a rename. If not, a link or an owner would be lost, and it must be copied.
  [[nodiscard]] bool can_rename(const std::filesystem::path& from, const std::string& name) const;
  [[nodiscard]] Status move_in(const std::filesystem::path& from, const std::string& name) const;
  /// Takes back the moves of a commit that failed or was killed. If this fails too, the draft is kept for the next
  /// bake.
  Status roll_back();
  void drop_draft() const;

  std::filesystem::path folder_;
  std::filesystem::path draft_;
  std::optional<FileLock> lock_;
  ReplaceRules rules_;
  bool made_folder_ = false;
  bool owns_draft_ = false;
};

/// The fault of a bake that finds another at work in its folder.
tl::unexpected<Diagnostics> another_bake_in(const std::filesystem::path& folder);

/// Removes files of a bake, and the folders within it that this leaves empty. It follows no link.
void remove_baked(const std::filesystem::path& folder, const std::vector<std::string>& names);

}  // namespace knoll
